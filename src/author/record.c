// From a series of poses to the channels of a clip.
#include "author/scene.h"
#include <ossa/record.h>
#include <string.h>

typedef struct recorder {
    ossa_scene *scene;
    const ossa_model *model;
    const ossa_recording *recording;
    uint32_t clip;
    bool spans_clip; // some channel has a key for every frame
    float *values;   // of the channel in hand
} recorder;

static const ossa_pose *pose_at(const recorder *r, uint32_t frame) {
    const uint8_t *poses = r->recording->poses;
    return (const ossa_pose *)(poses + frame * ossa_pose_size(r->model));
}

// Closer than sampling's own rounding, and far closer than anyone sees.
static bool same_values(const float *a, const float *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!(fabsf(a[i] - b[i]) <= 3e-7f * fabsf(b[i]) + 1e-9f)) {
            return false;
        }
    }
    return true;
}

// A value that never changes takes one key, and none when it is `rest`.
static void add_channel(recorder *r, uint32_t target, ossa_channel_path path, uint32_t width,
                        const float *rest) {
    uint32_t key_count = 1;
    for (uint32_t f = 1; f < r->recording->frame_count && key_count == 1; f++) {
        if (!same_values(&r->values[f * width], r->values, width)) {
            key_count = r->recording->frame_count;
        }
    }
    // Formats that have no duration of their own take it from the keys, so one channel is whole.
    if (!r->spans_clip) {
        key_count = r->recording->frame_count;
        r->spans_clip = true;
    } else if (key_count == 1 && same_values(r->values, rest, width)) {
        return;
    }
    ossa_scene_channel channel = {.target = target,
                                  .path = path,
                                  .interpolation = OSSA_INTERPOLATION_LINEAR,
                                  .key_count = key_count,
                                  .times = r->recording->times,
                                  .float_count = key_count * width,
                                  .values = r->values};
    ossa_scene_add_channel(r->scene, r->clip, &channel);
}

static void record_vector(recorder *r, uint32_t joint, ossa_channel_path path) {
    ossa_joint_info info = ossa_model_joint(r->model, joint);
    bool is_scale = path == OSSA_PATH_SCALE;
    for (uint32_t f = 0; f < r->recording->frame_count; f++) {
        ossa_transform local = ossa_pose_joint(pose_at(r, f), joint);
        memcpy(&r->values[f * 3], is_scale ? &local.scale : &local.translation, sizeof(ossa_vec3));
    }
    ossa_vec3 rest = is_scale ? info.rest.scale : info.rest.translation;
    add_channel(r, info.node, path, 3, (const float[]){rest.x, rest.y, rest.z});
}

// Keeps each key in the hemisphere of the one before, for players that do not.
static void record_rotation(recorder *r, uint32_t joint) {
    ossa_joint_info info = ossa_model_joint(r->model, joint);
    ossa_quat rest = info.rest.rotation;
    ossa_quat previous = rest;
    for (uint32_t f = 0; f < r->recording->frame_count; f++) {
        ossa_quat q = ossa_quat_normalize(ossa_pose_joint(pose_at(r, f), joint).rotation);
        previous = ossa_quat_dot(q, previous) < 0 ? ossa_quat_make(-q.x, -q.y, -q.z, -q.w) : q;
        memcpy(&r->values[f * 4], &previous, sizeof previous);
    }
    add_channel(r, info.node, OSSA_PATH_ROTATION, 4,
                (const float[]){rest.x, rest.y, rest.z, rest.w});
}

static void record_curves(recorder *r, uint32_t first, uint32_t width, uint32_t target,
                          ossa_channel_path path) {
    uint32_t frame_count = r->recording->frame_count;
    for (uint32_t f = 0; f < frame_count; f++) {
        memcpy(&r->values[f * width], ossa_pose_curves(pose_at(r, f)) + first,
               width * sizeof(float));
    }
    float *rest = &r->values[frame_count * width];
    for (uint32_t c = 0; c < width; c++) {
        rest[c] = ossa_model_curve(r->model, first + c).rest;
    }
    add_channel(r, target, path, width, rest);
}

// The number of curves from `first` on that morph the same joint's mesh.
static uint32_t morphs_from(const ossa_model *model, uint32_t first) {
    uint32_t joint = ossa_model_curve(model, first).joint;
    uint32_t end = first;
    while (end < ossa_model_curve_count(model) && ossa_model_curve(model, end).joint == joint) {
        end++;
    }
    return end - first;
}

static void record_channels(recorder *r) {
    for (uint32_t joint = 0; joint < ossa_model_joint_count(r->model); joint++) {
        record_vector(r, joint, OSSA_PATH_TRANSLATION);
        record_rotation(r, joint);
        record_vector(r, joint, OSSA_PATH_SCALE);
    }
    uint32_t named = 0;
    for (uint32_t curve = 0; curve < ossa_model_curve_count(r->model);) {
        uint32_t joint = ossa_model_curve(r->model, curve).joint;
        if (joint == OSSA_NONE) {
            record_curves(r, curve++, 1, named++, OSSA_PATH_CURVE);
        } else {
            uint32_t width = morphs_from(r->model, curve);
            uint32_t node = ossa_model_joint(r->model, joint).node;
            record_curves(r, curve, width, node, OSSA_PATH_WEIGHTS);
            curve += width;
        }
    }
}

ossa_result ossa_scene_add_recording(ossa_scene *scene, const ossa_model *model,
                                     const ossa_recording *recording, ossa_report *report) {
    if (recording->frame_count == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the recording has no frames");
    }
    if (scene->node_count != ossa_model_joint_count(model)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the model was not baked from this scene");
    }
    // One more row holds the rest values.
    uint64_t value_count =
        ((uint64_t)recording->frame_count + 1) * ossa_max_u32(4, ossa_model_curve_count(model));
    if (value_count > INT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "%u frames are too many to record",
                         recording->frame_count);
    }
    ossa_allocator allocator = ossa_scene_allocator(scene);
    recorder r = {.scene = scene, .model = model, .recording = recording};
    r.values = ossa_allocate(&allocator, (size_t)value_count, sizeof(float));
    if (!r.values) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_scene_clip clip = {.name = recording->name,
                            .duration = recording->times[recording->frame_count - 1]};
    r.clip = ossa_scene_add_clip(scene, &clip);
    record_channels(&r);
    ossa_release(&allocator, r.values);
    return ossa_scene_status(scene, report);
}
