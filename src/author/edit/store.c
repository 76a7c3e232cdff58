// Writes a take back to its clip. Only the channels that changed get new keys.
#include "author/edit/take.h"

#include <string.h>

// Values this close, in proportion to their size, differ only by rounding.
#define ROUNDING 2e-6f

typedef struct changes {
    uint8_t *of_nodes; // a bit for each ossa_channel_path
    bool *of_named_curves;
    uint32_t first_named_curve;
} changes;

static const ossa_pose *original_pose(const ossa_take *take, uint32_t frame) {
    return (const ossa_pose *)(take->originals + frame * ossa_pose_size(take->body->model));
}

static bool vectors_differ(ossa_vec3 a, ossa_vec3 b) {
    return ossa_vec3_distance(a, b) > ROUNDING * ossa_vec3_length(a);
}

static bool rotations_differ(ossa_quat a, ossa_quat b) {
    ossa_quat turn = ossa_quat_mul(a, ossa_quat_inverse(b));
    return ossa_vec3_length(ossa_vec3_make(turn.x, turn.y, turn.z)) > ROUNDING;
}

static void find_changes(const ossa_take *take, uint32_t frame, const changes *changed) {
    const ossa_model *model = take->body->model;
    const ossa_pose *now = ossa_take_pose(take, frame), *before = original_pose(take, frame);
    for (uint32_t node = 0; node < take->body->joint_count; node++) {
        uint32_t joint = ossa_model_joint_of_node(model, node);
        ossa_transform a = ossa_pose_joint(now, joint), b = ossa_pose_joint(before, joint);
        changed->of_nodes[node] |=
            (uint8_t)(vectors_differ(a.translation, b.translation) << OSSA_PATH_TRANSLATION |
                      rotations_differ(a.rotation, b.rotation) << OSSA_PATH_ROTATION |
                      vectors_differ(a.scale, b.scale) << OSSA_PATH_SCALE);
    }
    for (uint32_t curve = 0; curve < ossa_model_curve_count(model); curve++) {
        if (ossa_pose_curves(now)[curve] == ossa_pose_curves(before)[curve]) {
            continue;
        }
        if (curve >= changed->first_named_curve) {
            changed->of_named_curves[curve - changed->first_named_curve] = true;
        } else {
            uint32_t node = ossa_model_joint(model, ossa_model_curve(model, curve).joint).node;
            changed->of_nodes[node] |= 1U << OSSA_PATH_WEIGHTS;
        }
    }
}

static bool has_changed(const changes *changed, ossa_channel_path path, uint32_t target) {
    return path == OSSA_PATH_CURVE ? changed->of_named_curves[target]
                                   : (changed->of_nodes[target] >> path & 1) != 0;
}

static void drop_old_channels(ossa_scene_clip *clip, const changes *changed) {
    uint32_t kept = 0;
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        if (!has_changed(changed, clip->channels[c].path, clip->channels[c].target)) {
            clip->channels[kept++] = clip->channels[c];
        }
    }
    clip->channel_count = kept;
}

// A part that is given at rest gets no channel, so its old one stands.
static void store_node(const ossa_take *take, uint32_t node, const changes *changed,
                       ossa_transform *keys) {
    uint32_t joint = ossa_model_joint_of_node(take->body->model, node);
    ossa_transform rest = take->body->scene->nodes[node].rest;
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        ossa_transform local = ossa_pose_joint(ossa_take_pose(take, frame), joint);
        keys[frame] = (ossa_transform){
            has_changed(changed, OSSA_PATH_TRANSLATION, node) ? local.translation
                                                              : rest.translation,
            has_changed(changed, OSSA_PATH_ROTATION, node) ? ossa_quat_normalize(local.rotation)
                                                           : rest.rotation,
            has_changed(changed, OSSA_PATH_SCALE, node) ? local.scale : rest.scale};
    }
    ossa_scene_add_motion(take->body->scene, take->clip, node, &take->times, keys);
}

static void store_curves(ossa_take *take, const changes *changed) {
    const ossa_model *model = take->body->model;
    ossa_scene *scene = take->body->scene;
    for (uint32_t curve = 0, width; curve < ossa_model_curve_count(model); curve += width) {
        bool named = curve >= changed->first_named_curve;
        ossa_channel_path path = named ? OSSA_PATH_CURVE : OSSA_PATH_WEIGHTS;
        uint32_t target = named
                              ? curve - changed->first_named_curve
                              : ossa_model_joint(model, ossa_model_curve(model, curve).joint).node;
        width = named ? 1 : ossa_node_morph_count(scene, target);
        float *values =
            has_changed(changed, path, target)
                ? ossa_arena_allocate(&take->arena, take->frame_count, width * sizeof(float))
                : NULL;
        for (uint32_t frame = 0; values && frame < take->frame_count; frame++) {
            memcpy(values + (size_t)frame * width,
                   ossa_pose_curves(ossa_take_pose(take, frame)) + curve, width * sizeof(float));
        }
        if (values) {
            ossa_scene_add_values(scene, take->clip, path, target, &take->times, values, width);
        }
    }
}

ossa_result ossa_take_store(ossa_take *take) {
    ossa_scene *scene = take->body->scene;
    changes changed = {OSSA_ARENA_NEW(&take->arena, uint8_t, scene->node_count),
                       OSSA_ARENA_NEW(&take->arena, bool, scene->curve_count),
                       ossa_model_curve_count(take->body->model) - scene->curve_count};
    ossa_transform *keys = OSSA_ARENA_NEW(&take->arena, ossa_transform, take->frame_count);
    OSSA_TRY(ossa_take_status(take));
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        find_changes(take, frame, &changed);
    }
    drop_old_channels(ossa_take_clip(take), &changed);
    for (uint32_t node = 0; node < scene->node_count; node++) {
        if (changed.of_nodes[node]) {
            store_node(take, node, &changed, keys);
        }
    }
    store_curves(take, &changed);
    OSSA_TRY(ossa_take_status(take));
    return ossa_scene_status(scene, take->report);
}
