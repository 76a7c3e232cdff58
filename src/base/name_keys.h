// A name as a number, which is the same for the spellings that are to count as one.
#ifndef OSSA_BASE_NAME_KEYS_H
#define OSSA_BASE_NAME_KEYS_H

#include "base/names.h"

// What a key overlooks. The rest imply the first two.
enum {
    OSSA_ANY_CASE = 1,
    OSSA_ANY_SEPARATORS = 2, // "upper_arm.L" is "upper_armL", and "a:b" is "ab"
    OSSA_ANY_NAMESPACE = 4,
    OSSA_ANY_SHARED_WORD = 8,  // the caller's to strip, since it takes the whole list
    OSSA_ANY_COPY_NUMBER = 16, // Blender's ".001"
    OSSA_ANY_LAST_NUMBER = 32, // "Hips_01", as sites that number every node have it
    OSSA_ANY_SIDE_WORD = 64,   // "blink_L" is "blinkLeft"
    OSSA_ANY_DEFORMER = 128,   // Maya's "blendShape1."
    OSSA_ANY_OWNER = 256       // whatever stands before a dot: "Face.blink"
};

uint64_t ossa_name_key(const char *name, unsigned overlooked);

// Whether it is only what a tool calls a new morph, such as "Key 1", and says nothing of a shape.
bool ossa_name_is_placeholder(const char *name);

#endif
