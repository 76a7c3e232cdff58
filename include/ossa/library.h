// Clips that were baked for one skeleton, played on another with the same joint names: a sibling
// character, a reduced model, or the same one with sockets added. Any model can be the source,
// a clip-only file's for instance. For skeletons of another build, see <ossa/retarget.h>.
//
// Binding happens once. It gives ordinary clips for every call that takes one, which cost what the
// model's own do. Models may have any number of libraries, which come and go independently.
#ifndef OSSA_LIBRARY_H
#define OSSA_LIBRARY_H

#include <ossa/model.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_library ossa_library;

typedef struct ossa_library_options {
    uint32_t size;
    ossa_allocator allocator;
    size_t expansion_budget; // bytes, for keys that are not shared with the source; see model.h
} ossa_library_options;

OSSA_DEFAULTS(ossa_library_options, ossa_library_defaults, ossa_library_fill_defaults);

// Binds all of the source's clips to `model`, matching joints, morphs and curves by name. Keys are
// shared where they can be, so the source must outlive the library.
//
// - A bone that a clip leaves alone takes the source's rest, as it would on the source.
// - Joints that match nothing keep the model's rest. So do props and sockets that no clip moves.
// - The two may differ in units, in size, and in the nodes around and between the matched joints.
//   A bone keeps the length that the model's skin was bound with.
//
// Warnings name what is unmatched. Fails with OSSA_ERROR_ARGUMENT when the source has no clips, or
// nothing that they animate matches. The result has the same bits on every platform.
OSSA_API ossa_result ossa_library_bind(const ossa_model *model, const ossa_model *source,
                                       const ossa_library_options *options, ossa_library **library,
                                       ossa_report *report);

// Its clips end with it. Accepts NULL.
OSSA_API void ossa_library_destroy(ossa_library *library);

// The clips have the source's order, names and events.
OSSA_API uint32_t ossa_library_clip_count(const ossa_library *library);
OSSA_API const ossa_clip *ossa_library_clip(const ossa_library *library, uint32_t clip);
OSSA_API uint32_t ossa_library_find_clip(const ossa_library *library, const char *name);

// All of them, for the options of graphs and GPU crowds.
OSSA_API const ossa_clip *const *ossa_library_clips(const ossa_library *library);

typedef struct ossa_library_info {
    uint32_t matched_joints, matched_curves;     // of the model's
    uint32_t unmatched_joints, unmatched_curves; // of those that the source's clips animate
    size_t bytes, expanded_bytes;                // of keys that are not shared with the source
} ossa_library_info;

OSSA_API ossa_library_info ossa_library_describe(const ossa_library *library);

// The source's match for one of the model's joints or curves, or OSSA_NONE.
OSSA_API uint32_t ossa_library_source_joint(const ossa_library *library, uint32_t joint);
OSSA_API uint32_t ossa_library_source_curve(const ossa_library *library, uint32_t curve);

OSSA_END_DECLARATIONS

#endif
