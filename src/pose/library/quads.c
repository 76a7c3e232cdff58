// Each quad of the model's pose, in terms of the source's.
#include "pose/library/binder.h"
#include "pose/sample.h"

#define VALUE_NOISE 2e-6f

typedef struct place {
    ossa_pose_plane plane;
    uint32_t index; // of its joint, or of its first curve
} place;

static place place_of(const ossa_binder *binder, uint32_t quad) {
    const ossa_pose_layout *layout = &binder->model->skeleton->layout;
    uint32_t curves = ossa_quad_index(layout, OSSA_PLANE_CURVES, 0);
    return quad >= curves
               ? (place){OSSA_PLANE_CURVES, 4 * (quad - curves)}
               : (place){(ossa_pose_plane)(quad / layout->plane_quads), quad % layout->plane_quads};
}

// NULL for curves, padding and joints that keep their rest.
static const ossa_joint_rule *rule_at(const ossa_binder *binder, place at) {
    bool follows = at.plane != OSSA_PLANE_CURVES &&
                   at.index < ossa_model_joint_count(binder->model) &&
                   binder->rules[at.index].source != OSSA_NONE;
    return follows ? &binder->rules[at.index] : NULL;
}

// A curve that no clip moves keeps the model's value, which may be part of its look.
static uint32_t followed_curve(const ossa_binder *binder, uint32_t curve) {
    uint32_t source =
        curve < ossa_model_curve_count(binder->model) ? binder->source_of_curve[curve] : OSSA_NONE;
    return source != OSSA_NONE && binder->animated[ossa_model_joint_count(binder->source) + source]
               ? source
               : OSSA_NONE;
}

static uint32_t source_quad(const ossa_binder *binder, ossa_pose_plane plane, uint32_t index) {
    return ossa_quad_index(&binder->source->skeleton->layout, plane, index);
}

static uint32_t list_path(const ossa_binder *binder, uint32_t fork, uint32_t joint,
                          uint32_t count) {
    for (; joint != fork; joint = ossa_model_parents(binder->source)[joint]) {
        for (ossa_pose_plane p = 0; binder->animated[joint] && p < OSSA_PLANE_CURVES; p++) {
            binder->inputs[count++] = source_quad(binder, p, joint);
        }
    }
    return count;
}

uint32_t ossa_list_inputs(const ossa_binder *binder, uint32_t quad) {
    place at = place_of(binder, quad);
    const ossa_joint_rule *rule = rule_at(binder, at);
    uint32_t count = 0;
    for (uint32_t c = 0; at.plane == OSSA_PLANE_CURVES && c < 4; c++) {
        uint32_t curve = followed_curve(binder, at.index + c);
        if (curve != OSSA_NONE) {
            binder->inputs[count++] = source_quad(binder, OSSA_PLANE_CURVES, curve / 4);
        }
    }
    for (ossa_pose_plane plane = 0; rule && plane < OSSA_PLANE_CURVES; plane++) {
        if (rule->rebased || plane == at.plane) {
            binder->inputs[count++] = source_quad(binder, plane, rule->source);
        }
    }
    if (rule && rule->rebased) {
        count =
            list_path(binder, rule->fork, ossa_model_parents(binder->source)[rule->source], count);
        count = list_path(binder, rule->fork, rule->anchor, count);
    }
    return count;
}

// The last quad of curves is padded with zeros.
static float rest_of(const ossa_model *model, uint32_t curve) {
    return curve < ossa_model_curve_count(model) ? ossa_model_curve(model, curve).rest : 0;
}

// Four curves are one of the source's quads when each is in its place there, or else is at rest in
// both models, at the same value.
static uint32_t copied_curves(const ossa_binder *binder, uint32_t first) {
    uint32_t source_first = OSSA_NONE;
    for (uint32_t c = 0; c < 4; c++) {
        uint32_t curve = followed_curve(binder, first + c);
        source_first = curve == OSSA_NONE ? source_first : curve / 4 * 4;
    }
    const bool *animated = binder->animated + ossa_model_joint_count(binder->source);
    for (uint32_t c = 0; c < 4 && source_first != OSSA_NONE; c++) {
        uint32_t curve = followed_curve(binder, first + c), other = source_first + c;
        bool both_rest = curve == OSSA_NONE &&
                         !(other < ossa_model_curve_count(binder->source) && animated[other]) &&
                         rest_of(binder->source, other) == rest_of(binder->model, first + c);
        source_first = curve == other || both_rest ? source_first : OSSA_NONE;
    }
    return source_first == OSSA_NONE ? OSSA_NONE
                                     : source_quad(binder, OSSA_PLANE_CURVES, source_first / 4);
}

uint32_t ossa_copied_quad(const ossa_binder *binder, uint32_t quad) {
    place at = place_of(binder, quad);
    if (at.plane == OSSA_PLANE_CURVES) {
        return copied_curves(binder, at.index);
    }
    const ossa_joint_rule *rule = rule_at(binder, at);
    bool copied = rule && !rule->rebased &&
                  (at.plane != OSSA_PLANE_TRANSLATIONS ||
                   (rule->axis_ratio == 1 && ossa_vec3_length(rule->offset) == 0));
    return copied ? source_quad(binder, at.plane, rule->source) : OSSA_NONE;
}

static void read_quad(const ossa_binder *binder, uint32_t quad, float time, float value[4]) {
    const ossa_quad_keys *keys = &binder->keys[quad];
    const ossa_clip_group *group = keys->group;
    if (!group) {
        const float *rest = ossa_rest_quads(binder->source->skeleton) + 4 * (size_t)quad;
        memcpy(value, keys->constant ? keys->constant : rest, 4 * sizeof *value);
        return;
    }
    ossa_sample_clip_track(group, keys->track, time, value);
    // Interpolating a component that holds still would add rounding to it.
    for (uint32_t c = 0; keys->track >= group->rotation_count && c < 4; c++) {
        uint32_t at = c * group->track_count + keys->track;
        value[c] = ossa_field_width(group->fields[at]) == 0 ? group->bases[at] : value[c];
    }
}

static const ossa_pose_layout one_joint = {.joint_count = 1, .plane_quads = 1, .quad_count = 3};

static ossa_matrix read_path(const ossa_binder *binder, uint32_t fork, uint32_t joint, float time) {
    ossa_matrix path = ossa_matrix_identity();
    for (; joint != fork; joint = ossa_model_parents(binder->source)[joint]) {
        float quads[3 * 4];
        for (ossa_pose_plane plane = 0; plane < OSSA_PLANE_CURVES; plane++) {
            read_quad(binder, source_quad(binder, plane, joint), time, quads + 4 * (size_t)plane);
        }
        ossa_matrix local = ossa_matrix_from_transform(ossa_read_joint(&one_joint, quads, 0));
        path = ossa_matrix_mul(&local, &path);
    }
    return path;
}

ossa_matrix ossa_rebased_frame(const ossa_binder *binder, const ossa_joint_rule *rule, float time) {
    uint32_t parent = ossa_model_parents(binder->source)[rule->source];
    ossa_matrix to_anchor = read_path(binder, rule->fork, rule->anchor, time), frame;
    ossa_matrix to_parent = read_path(binder, rule->fork, parent, time);
    ossa_matrix_invert(&to_anchor, &frame);
    frame = ossa_matrix_mul(&frame, &to_parent);
    return ossa_matrix_mul(&rule->frame, &frame);
}

static ossa_transform rebase(const ossa_binder *binder, const ossa_joint_rule *rule, float time) {
    uint32_t parent = ossa_model_parents(binder->source)[rule->source];
    ossa_matrix frame = ossa_rebased_frame(binder, rule, time);
    ossa_matrix local = read_path(binder, parent, rule->source, time);
    local = ossa_matrix_mul(&frame, &local);
    ossa_transform rebased = ossa_matrix_to_transform(&local);
    rebased.scale = ossa_vec3_scale(rebased.scale, rule->axis_ratio);
    return rebased;
}

void ossa_evaluate_quad(const ossa_binder *binder, uint32_t quad, float time, float value[4]) {
    place at = place_of(binder, quad);
    const ossa_joint_rule *rule = rule_at(binder, at);
    float quads[3 * 4];
    if (!rule) {
        memcpy(value, ossa_rest_quads(binder->model->skeleton) + 4 * (size_t)quad,
               4 * sizeof *value);
        for (uint32_t c = 0; at.plane == OSSA_PLANE_CURVES && c < 4; c++) {
            uint32_t curve = followed_curve(binder, at.index + c);
            if (curve != OSSA_NONE) {
                read_quad(binder, source_quad(binder, OSSA_PLANE_CURVES, curve / 4), time, quads);
                value[c] = quads[curve % 4];
            }
        }
    } else if (rule->rebased) {
        ossa_write_joint(&one_joint, quads, 0, rebase(binder, rule, time));
        memcpy(value, quads + 4 * (size_t)at.plane, 4 * sizeof *value);
    } else {
        read_quad(binder, source_quad(binder, at.plane, rule->source), time, value);
        if (at.plane == OSSA_PLANE_TRANSLATIONS) {
            ossa_vec3 t = ossa_vec3_make(value[0], value[1], value[2]);
            t = ossa_vec3_add_scaled(rule->offset, t, 1 / rule->axis_ratio);
            ossa_write_quad(value, t.x, t.y, t.z, 0);
        }
    }
}

bool ossa_quads_agree(const ossa_binder *binder, uint32_t quad, const float *a, const float *b) {
    place at = place_of(binder, quad);
    bool translation = at.plane == OSSA_PLANE_TRANSLATIONS && rule_at(binder, at);
    bool same = true, opposite = at.plane == OSSA_PLANE_ROTATIONS;
    for (int c = 0; c < 4; c++) {
        float noise = VALUE_NOISE * (translation                        ? binder->reaches[at.index]
                                     : at.plane == OSSA_PLANE_ROTATIONS ? 1
                                                                        : fabsf(a[c]));
        same = same && fabsf(a[c] - b[c]) <= noise;
        opposite = opposite && fabsf(a[c] + b[c]) <= noise;
    }
    return same || opposite;
}
