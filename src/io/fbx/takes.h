// Takes: which curves move which properties, on which layers. A track evaluates one property.
#ifndef OSSA_IO_FBX_TAKES_H
#define OSSA_IO_FBX_TAKES_H

#include "io/fbx/keys.h"
#include "io/fbx/objects.h"

enum { OSSA_FBX_COMPONENT_COUNT = 4 };

typedef enum ossa_fbx_blend_mode {
    OSSA_FBX_ADD,
    OSSA_FBX_OVERRIDE,
    OSSA_FBX_MIX // overrides as far as its weight goes
} ossa_fbx_blend_mode;

typedef struct ossa_fbx_layer {
    ossa_fbx_object *object; // NULL in version 6
    ossa_fbx_blend_mode mode;
    float weight;           // in percent, when it has no curve
    bool composes_rotation; // rather than blending each angle alone
    bool multiplies_scale;
} ossa_fbx_layer;

// What one layer does to one property.
typedef struct ossa_fbx_binding {
    ossa_fbx_object *target;
    ossa_text property;
    const ossa_fbx_layer *layer;
    bool keyed;
    const ossa_fbx_record *curves[OSSA_FBX_COMPONENT_COUNT];
    float constants[OSSA_FBX_COMPONENT_COUNT]; // where there is no curve; NaN for no effect
    struct ossa_fbx_binding *next;             // on the same target, while the take is selected
} ossa_fbx_binding;

typedef struct ossa_fbx_take_info {
    const char *name;
    double start, end;                    // seconds
    OSSA_LIST(ossa_fbx_binding) bindings; // lowest layer first
} ossa_fbx_take_info;

typedef struct ossa_fbx_animation {
    ossa_fbx_file *file;
    ossa_fbx_timeline timeline;
    OSSA_LIST(ossa_fbx_take_info) takes;
    ossa_fbx_take_info *selected;
} ossa_fbx_animation;

ossa_fbx_animation ossa_fbx_read_takes(ossa_fbx_file *file);

// Gives objects that take's bindings. NULL leaves them at rest.
void ossa_fbx_select_take(ossa_fbx_animation *animation, ossa_fbx_take_info *take);

// The order in which a rotation's three angles apply, as the file numbers them.
typedef enum ossa_fbx_order { OSSA_FBX_XYZ, OSSA_FBX_ORDER_COUNT = 6 } ossa_fbx_order;

ossa_quat ossa_fbx_rotation_of_angles(ossa_vec3 degrees, ossa_fbx_order order);
ossa_vec3 ossa_fbx_angles_of_rotation(ossa_quat rotation, ossa_fbx_order order);

// Layers blend each of these in its own way.
typedef enum ossa_fbx_quantity {
    OSSA_FBX_PLAIN,
    OSSA_FBX_ANGLES,
    OSSA_FBX_SCALE
} ossa_fbx_quantity;

typedef struct ossa_fbx_track {
    ossa_vec4 rest;
    ossa_fbx_quantity quantity;
    ossa_fbx_order order;
    OSSA_LIST(struct ossa_fbx_stratum) strata; // one for each layer that moves it
} ossa_fbx_track;

// Loads the property's curves in the selected take, into the import's scratch and a track that has
// its first three fields. One that does not move is left with only its `rest`, which is its value.
// Returns whether the take has anything for the property.
bool ossa_fbx_load_track(ossa_fbx_animation *animation, const ossa_fbx_object *object,
                         ossa_text property, ossa_fbx_track *track);

ossa_vec4 ossa_fbx_track_value(const ossa_fbx_track *track, double time);
void ossa_fbx_add_breaks(ossa_import *import, const ossa_fbx_track *track, ossa_breaks *breaks);

#endif
