// One property through time: its rest value, with each layer's curves blended over it in turn.
#include "io/fbx/takes.h"

typedef struct ossa_fbx_stratum {
    const ossa_fbx_binding *binding;
    ossa_curve *curves[OSSA_FBX_COMPONENT_COUNT], *weight; // NULL where it is constant
} stratum;

// A flat curve becomes the binding's constant, and is not read again.
static ossa_curve *load_curve(ossa_fbx_animation *animation, ossa_fbx_binding *binding,
                              uint32_t component) {
    const ossa_fbx_record *record = binding->curves[component];
    ossa_curve *curve =
        record ? ossa_fbx_read_curve(&animation->timeline, record, binding->target->name, true)
               : NULL;
    if (curve && curve->key_count > 1) {
        return curve;
    }
    binding->curves[component] = NULL;
    binding->constants[component] = curve ? curve->keys->value : binding->constants[component];
    return NULL;
}

static ossa_fbx_binding *find_binding(const ossa_fbx_animation *animation,
                                      ossa_fbx_binding *binding, ossa_text property) {
    uint64_t steps = 0;
    for (; binding && !ossa_text_equals(binding->property, property); binding = binding->next) {
        steps++;
    }
    return ossa_import_spend(animation->file->document.import, steps) ? binding : NULL;
}

static ossa_curve *load_weight(ossa_fbx_animation *animation, const ossa_fbx_layer *layer) {
    ossa_fbx_binding *binding =
        layer->object ? find_binding(animation, layer->object->bindings, ossa_text_of("Weight"))
                      : NULL;
    const ossa_fbx_record *record = binding ? binding->curves[0] : NULL;
    return record ? ossa_fbx_read_curve(&animation->timeline, record, binding->target->name, true)
                  : NULL;
}

bool ossa_fbx_load_track(ossa_fbx_animation *animation, const ossa_fbx_object *object,
                         ossa_text property, ossa_fbx_track *track) {
    bool bound = false, moves = false;
    for (ossa_fbx_binding *binding = find_binding(animation, object->bindings, property); binding;
         binding = find_binding(animation, binding->next, property)) {
        stratum added = {.binding = binding, .weight = load_weight(animation, binding->layer)};
        for (uint32_t c = 0; c < OSSA_FBX_COMPONENT_COUNT; c++) {
            added.curves[c] = load_curve(animation, binding, c);
            moves |= added.curves[c] || added.weight;
        }
        OSSA_LIST_ADD(&animation->file->document.import->scratch, track->strata, added);
        bound = true;
    }
    if (!moves) {
        track->rest = ossa_fbx_track_value(track, 0);
        track->strata.count = 0;
    }
    return bound;
}

// A share of a turn, the shorter way round. Half a turn goes the way that its angles do, whichever
// way rounding tips it.
static ossa_quat share_of(ossa_quat turn, float share) {
    ossa_vec3 axis = ossa_vec3_make(turn.x, turn.y, turn.z);
    float angle = 2 * ossa_atan2(ossa_vec3_length(axis), fabsf(turn.w));
    return ossa_quat_from_axis_angle(ossa_vec3_normalize(axis, ossa_vec3_make(1, 0, 0)),
                                     turn.w < -1e-6f ? -angle * share : angle * share);
}

static void compose_rotation(const ossa_fbx_track *track, bool adds, const float *own, float weight,
                             float *value) {
    ossa_quat below =
        ossa_fbx_rotation_of_angles(ossa_vec3_make(value[0], value[1], value[2]), track->order);
    ossa_quat turn =
        ossa_fbx_rotation_of_angles(ossa_vec3_make(own[0], own[1], own[2]), track->order);
    turn = adds ? turn : ossa_quat_mul(ossa_quat_inverse(below), turn);
    ossa_vec3 angles =
        ossa_fbx_angles_of_rotation(ossa_quat_mul(below, share_of(turn, weight)), track->order);
    memcpy(value, &angles, sizeof angles);
}

static float signed_power(float base, float exponent) {
    return exponent == 0 ? 1 : copysignf(powf(fabsf(base), exponent), base);
}

static void blend(const ossa_fbx_track *track, const stratum *part, double time, float *value) {
    const ossa_fbx_layer *layer = part->binding->layer;
    bool adds = layer->mode == OSSA_FBX_ADD;
    bool multiplies = track->quantity == OSSA_FBX_SCALE && layer->multiplies_scale;
    float own[OSSA_FBX_COMPONENT_COUNT];
    for (uint32_t c = 0; c < OSSA_FBX_COMPONENT_COUNT; c++) {
        own[c] =
            part->curves[c] ? ossa_curve_value(part->curves[c], time) : part->binding->constants[c];
        own[c] = !isnan(own[c]) ? own[c] : !adds ? value[c] : multiplies ? 1 : 0;
    }
    if (layer->mode == OSSA_FBX_OVERRIDE) {
        memcpy(value, own, sizeof own);
        return;
    }
    float weight = ossa_clamp(
        (part->weight ? ossa_curve_value(part->weight, time) : layer->weight) / 100, 0, 1);
    if (track->quantity == OSSA_FBX_ANGLES && layer->composes_rotation) {
        compose_rotation(track, adds, own, weight, value);
        return;
    }
    float kept = adds ? 1 : 1 - weight;
    for (uint32_t c = 0; c < OSSA_FBX_COMPONENT_COUNT; c++) {
        value[c] = multiplies ? signed_power(value[c], kept) * signed_power(own[c], weight)
                              : value[c] * kept + own[c] * weight;
    }
}

// Nearly every track is the base layer alone, and this is blend() for that.
static float base_value(const stratum *base, uint32_t component, float rest, double time) {
    float constant = base->binding->constants[component];
    return base->curves[component] ? ossa_curve_value(base->curves[component], time)
           : isnan(constant)       ? rest
                                   : constant;
}

ossa_vec4 ossa_fbx_track_value(const ossa_fbx_track *track, double time) {
    const stratum *base = track->strata.items;
    if (track->strata.count == 1 && base->binding->layer->mode == OSSA_FBX_OVERRIDE) {
        return (ossa_vec4){
            base_value(base, 0, track->rest.x, time), base_value(base, 1, track->rest.y, time),
            base_value(base, 2, track->rest.z, time), base_value(base, 3, track->rest.w, time)};
    }
    float value[OSSA_FBX_COMPONENT_COUNT] = {track->rest.x, track->rest.y, track->rest.z,
                                             track->rest.w};
    for (uint32_t s = 0; s < track->strata.count; s++) {
        blend(track, &track->strata.items[s], time, value);
    }
    return (ossa_vec4){value[0], value[1], value[2], value[3]};
}

void ossa_fbx_add_breaks(ossa_import *import, const ossa_fbx_track *track, ossa_breaks *breaks) {
    float most_change = track->quantity == OSSA_FBX_ANGLES ? OSSA_MOST_DEGREES : INFINITY;
    for (uint32_t s = 0; s < track->strata.count; s++) {
        const stratum *part = &track->strata.items[s];
        for (uint32_t c = 0; c < OSSA_FBX_COMPONENT_COUNT; c++) {
            if (part->curves[c]) {
                ossa_breaks_add(import, breaks, part->curves[c], most_change);
            }
        }
        if (part->weight) {
            ossa_breaks_add(import, breaks, part->weight, most_change);
        }
        breaks->curved |= s > 0 || part->weight;
    }
}
