// A level of detail in time: poses a character now and then, and interpolates in between.
//
// The caller keeps two keys for each character: palettes, usually, and curves. Playback runs up to
// one interval ahead of the frame, so that the character does not lag. Its events come that much
// early. Nothing here allocates or fails.
#ifndef OSSA_PACER_H
#define OSSA_PACER_H

#include <ossa/base.h>

OSSA_BEGIN_DECLARATIONS

// Plain bytes, which only these calls change.
typedef struct ossa_pacer {
    double now;   // seconds
    double ahead; // from now to the newer key
    double span;  // from the older key to the newer
    float phase;  // where in each interval its keys fall
    uint16_t newer, has_key;
} ossa_pacer;

// Characters with different numbers update in different frames, which keeps the load even.
OSSA_API ossa_pacer ossa_pacer_make(uint32_t character);

typedef struct ossa_pace {
    bool is_due;  // then advance playback by `seconds`, and pose it into the key
    uint32_t key; // 0 or 1
    double seconds;
} ossa_pace;

// Call it in each frame. `interval` is the seconds between keys, and may change at any time; 0
// makes every frame a key. Either number counts as 0 unless it is positive and finite.
OSSA_API ossa_pace ossa_pacer_step(ossa_pacer *pacer, double seconds, double interval);

// How far the frame is from the older key, at 0, to the newer, at 1.
OSSA_API float ossa_pacer_progress(const ossa_pacer *pacer);

// Writes the frame's value of `size` bytes of floats, such as a palette. Between two palettes every
// skinned vertex moves in a straight line.
OSSA_API void ossa_pacer_blend(const ossa_context *context, const ossa_pacer *pacer,
                               const void *key_0, const void *key_1, size_t size, void *result);

OSSA_END_DECLARATIONS

#endif
