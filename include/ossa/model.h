// The immutable model that the runtime plays: skeleton, curves, skins, materials and clips.
// ossa_load_model and ossa_bake_model make one; ossa_model_open uses baked bytes in place.
//
// Three indices are kept apart. A node is a place in the source file. A joint is the same thing
// in the model's order, parents first. A slot is a place in the palette that skinning reads.
//
// Every call here only reads, so threads may share a model. Pointers that a model gives out live
// as long as it does. An index out of range gives NULL, OSSA_NONE or a zeroed struct.
#ifndef OSSA_MODEL_H
#define OSSA_MODEL_H

#include <ossa/material.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_model ossa_model;
typedef struct ossa_clip ossa_clip;

// Keys can be expanded into floats when a model is made. They then sample faster, to the same
// result, and take about six times their bytes. A budget limits these bytes, and clips past it
// stay packed. Loading and baking have this one by default.
#define OSSA_EXPANSION_BUDGET ((size_t)16 << 20)

typedef struct ossa_open_options {
    uint32_t size;
    ossa_allocator allocator; // for one small handle, and any expanded keys
    bool verify_checksum;     // on by default; without it a damaged file is still safe to use
    size_t expansion_budget;  // bytes; 0 by default, which leaves all keys where they are
} ossa_open_options;

OSSA_DEFAULTS(ossa_open_options, ossa_open_defaults, ossa_open_fill_defaults);

// Validates the bytes of a .ossa file once, and then uses them where they are. They must be
// aligned to 16 bytes (64 is faster), and stay unchanged until the model is destroyed.
OSSA_API ossa_result ossa_model_open(const void *data, size_t size,
                                     const ossa_open_options *options, ossa_model **model,
                                     ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_model_destroy(ossa_model *model);

// The bytes that its expanded keys take, beside those of its file.
OSSA_API size_t ossa_model_expanded_size(const ossa_model *model);

// The model as a .ossa file, ready to be saved.
OSSA_API const void *ossa_model_bytes(const ossa_model *model, size_t *size);

// The box around the rest pose's meshes, or around its joints when there are none.
OSSA_API ossa_bounds ossa_model_rest_bounds(const ossa_model *model);

// Joints. Every node of the source becomes one.

typedef struct ossa_joint_info {
    const char *name; // "" when it has none
    uint32_t parent;  // less than the joint's own index, or OSSA_NONE
    uint32_t node;
    ossa_transform rest; // relative to the parent
} ossa_joint_info;

OSSA_API uint32_t ossa_model_joint_count(const ossa_model *model);
OSSA_API ossa_joint_info ossa_model_joint(const ossa_model *model, uint32_t joint);
OSSA_API uint32_t ossa_model_find_joint(const ossa_model *model, const char *name);
OSSA_API uint32_t ossa_model_joint_of_node(const ossa_model *model, uint32_t node);

// Each joint's parent. Joints are in depth-first order, so a subtree is one run of indices.
OSSA_API const uint32_t *ossa_model_parents(const ossa_model *model);

// Curves: the floats of a pose. The morph weights come first, joint by joint, and then the
// scene's named curves.

typedef struct ossa_curve_info {
    const char *name;
    uint32_t joint; // whose mesh this weight morphs; OSSA_NONE for a named curve
    float rest;
} ossa_curve_info;

OSSA_API uint32_t ossa_model_curve_count(const ossa_model *model);
OSSA_API ossa_curve_info ossa_model_curve(const ossa_model *model, uint32_t curve);

// The first curve of that name. Several meshes may each have a morph of one name.
OSSA_API uint32_t ossa_model_find_curve(const ossa_model *model, const char *name);

// Skins. A character has one palette: its skins' slots, one after another. The source's skins
// keep their indices, and each rigid mesh adds a skin of one slot.

typedef struct ossa_skin_info {
    const char *name;
    uint32_t first_slot;
    uint32_t slot_count;
    const uint32_t *joints;           // one for each slot
    const ossa_matrix *inverse_binds; // one for each slot
} ossa_skin_info;

OSSA_API uint32_t ossa_model_skin_count(const ossa_model *model);
OSSA_API ossa_skin_info ossa_model_skin(const ossa_model *model, uint32_t skin);

// The number of matrices in a palette.
OSSA_API uint32_t ossa_model_slot_count(const ossa_model *model);

// Materials

OSSA_API uint32_t ossa_model_material_count(const ossa_model *model);

// Gives the defaults for OSSA_NONE.
OSSA_API ossa_material ossa_model_material(const ossa_model *model, uint32_t material);
OSSA_API uint32_t ossa_model_image_count(const ossa_model *model);
OSSA_API ossa_image ossa_model_image(const ossa_model *model, uint32_t image);

// Clips

typedef enum ossa_event_kind {
    OSSA_EVENT_NOTIFY, // reported to the game when playback crosses it
    OSSA_EVENT_MARKER  // lines up the phases of blended clips
} ossa_event_kind;

typedef struct ossa_event {
    const char *name;
    float time;     // seconds into the clip
    float duration; // seconds; 0 for a point
    ossa_event_kind kind;
} ossa_event;

typedef struct ossa_clip_info {
    const char *name;
    float duration;  // seconds; 0 for a single key at time 0
    float error;     // metres: the furthest that compression moved the skin
    float tolerance; // metres: the error that baking aimed to stay under
    size_t bytes;
    uint32_t event_count;
} ossa_clip_info;

OSSA_API uint32_t ossa_model_clip_count(const ossa_model *model);
OSSA_API const ossa_clip *ossa_model_clip(const ossa_model *model, uint32_t clip);
OSSA_API uint32_t ossa_model_find_clip(const ossa_model *model, const char *name);
OSSA_API ossa_clip_info ossa_clip_describe(const ossa_clip *clip);

// Events are sorted by time.
OSSA_API ossa_event ossa_clip_event(const ossa_clip *clip, uint32_t event);

// Whether a clip of any model, a clip-only file's for instance, was baked for this skeleton: the
// same joint names, hierarchy, rest pose and curves. <ossa/library.h> binds those that were not.
OSSA_API bool ossa_model_accepts_clip(const ossa_model *model, const ossa_clip *clip);

// Extras: the JSON that an artist or a tool put on things in the source. A material has its own.

typedef enum ossa_extras_owner {
    OSSA_EXTRAS_OF_MODEL, // at index 0
    OSSA_EXTRAS_OF_JOINT,
    OSSA_EXTRAS_OF_MESH,
    OSSA_EXTRAS_OF_CLIP
} ossa_extras_owner;

// JSON text, or NULL.
OSSA_API const char *ossa_model_extras(const ossa_model *model, ossa_extras_owner owner,
                                       uint32_t index);

// Attachments: tagged data that travels from a scene into its baked file, for the module or the
// engine that knows the tag. It names joints by node index. Its reader must validate it.

#define OSSA_TAG(a, b, c, d)                                                                       \
    ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

typedef struct ossa_attachment {
    uint32_t tag; // from OSSA_TAG; tags in capitals are ossa's own
    uint32_t version;
    const void *data; // aligned to 16 bytes
    size_t size;
} ossa_attachment;

OSSA_API uint32_t ossa_model_attachment_count(const ossa_model *model);
OSSA_API ossa_attachment ossa_model_attachment(const ossa_model *model, uint32_t attachment);

// The first attachment with that tag.
OSSA_API uint32_t ossa_model_find_attachment(const ossa_model *model, uint32_t tag);

OSSA_END_DECLARATIONS

#endif
