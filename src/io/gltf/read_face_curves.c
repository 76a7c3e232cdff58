// The named curves that a face takes its input from, and a VRM animation's tracks for them. There
// an expression's weight is a node's translation along x, and the gaze is a node's rotation.
#include "author/channel.h"
#include "io/gltf/extensions.h"
#include "io/gltf/read.h"
#include <ossa/face.h>
#include <stdio.h>
#include <string.h>

// Seconds between the gaze's keys at most, since angles and rotations interpolate differently.
#define GAZE_STEP (1.0f / 30)

static uint32_t expression_curve(ossa_gltf_reader *reader, const char *expression) {
    char name[OSSA_EXPRESSION_NAME_CAPACITY + sizeof OSSA_EXPRESSION_SUFFIX];
    snprintf(name, sizeof name, "%.*s" OSSA_EXPRESSION_SUFFIX, OSSA_EXPRESSION_NAME_CAPACITY - 1,
             expression);
    return ossa_gltf_find_curve(reader->scene, &reader->root, name);
}

static void add_inputs(ossa_gltf_reader *reader) {
    uint32_t index = ossa_scene_find_attachment(reader->scene, OSSA_FACE_TAG);
    ossa_face_setup setup = {0};
    if (index != OSSA_NONE) {
        ossa_face_setup_unpack(&reader->scene->attachments[index], &setup, NULL);
    }
    for (uint32_t e = 0; e < setup.expression_count; e++) {
        expression_curve(reader, setup.expressions[e].name);
    }
    if (setup.eyes.kind != OSSA_EYES_FIXED) {
        ossa_gltf_find_curve(reader->scene, &reader->root, OSSA_GAZE_YAW);
        ossa_gltf_find_curve(reader->scene, &reader->root, OSSA_GAZE_PITCH);
    }
}

// Marks the node that the object names as the track of a curve.
static void note_track(ossa_gltf_reader *reader, const ossa_json *object, uint32_t curve,
                       ossa_channel_path path) {
    uint32_t node = ossa_gltf_get_index(object, "node");
    if (node < reader->document->face_track_count && curve != OSSA_NONE) {
        reader->document->face_tracks[node] = (ossa_gltf_face_track){true, path, curve};
    }
}

static void note_tracks(ossa_gltf_reader *reader, const ossa_json *animation) {
    static const char *const groups[] = {"preset", "custom"};
    for (size_t g = 0; g < OSSA_COUNT_OF(groups); g++) {
        const ossa_json *group =
            ossa_json_member_of(ossa_json_member_of(animation, "expressions"), groups[g]);
        for (const char *name = NULL;
             (name = ossa_json_next_key(group, name)) && ossa_gltf_ok(&reader->root);) {
            note_track(reader, ossa_json_member_of(group, name), expression_curve(reader, name),
                       OSSA_PATH_TRANSLATION);
        }
    }
    const ossa_json *gaze = ossa_json_member_of(animation, "lookAt");
    if (ossa_json_member_of(gaze, "node")) {
        note_track(reader, gaze, ossa_gltf_find_curve(reader->scene, &reader->root, OSSA_GAZE_YAW),
                   OSSA_PATH_ROTATION);
    }
}

static ossa_scene_channel to_weights(ossa_gltf_reader *reader, ossa_scene_channel channel,
                                     uint32_t curve) {
    channel.float_count /= 3;
    float *weights = ossa_gltf_new_numbers(reader, &reader->root, channel.float_count);
    for (size_t i = 0; weights && i < channel.float_count; i++) {
        weights[i] = channel.values[i * 3];
    }
    channel.target = curve;
    channel.path = OSSA_PATH_CURVE;
    channel.values = weights;
    return channel;
}

// The keys that stand for the span which ends at this key.
static uint32_t steps_to(const ossa_scene_channel *channel, uint32_t key) {
    bool jumps = key == 0 || channel->interpolation == OSSA_INTERPOLATION_STEP;
    return jumps ? 1
                 : (uint32_t)ossa_clamp(
                       ceilf((channel->times[key] - channel->times[key - 1]) / GAZE_STEP - 0.01f),
                       1, 16);
}

// Writes the yaw's channel and the pitch's.
static void to_angles(ossa_gltf_reader *reader, ossa_scene_channel channel,
                      ossa_scene_channel *angles) {
    uint32_t count = 0;
    for (uint32_t key = 0; key < channel.key_count; key++) {
        count += steps_to(&channel, key);
    }
    float *times = ossa_gltf_new_numbers(reader, &reader->root, count * 3ULL);
    for (uint32_t key = 0, made = 0; times && key < channel.key_count; key++) {
        uint32_t steps = steps_to(&channel, key);
        for (uint32_t step = steps; step-- > 0; made++) {
            float span = step ? channel.times[key] - channel.times[key - 1] : 0, q[4];
            times[made] = channel.times[key] - span * (float)step / (float)steps;
            ossa_scene_sample_channel(&channel, times[made], q);
            ossa_vec3 sight =
                ossa_quat_rotate((ossa_quat){q[0], q[1], q[2], q[3]}, (ossa_vec3){0, 0, 1});
            times[count + made] = ossa_atan2(sight.x, sight.z);
            times[2 * count + made] =
                ossa_atan2(-sight.y, sqrtf(sight.x * sight.x + sight.z * sight.z));
        }
    }
    bool stepped = channel.interpolation == OSSA_INTERPOLATION_STEP;
    for (size_t a = 0; a < 2; a++) {
        angles[a] =
            (ossa_scene_channel){ossa_gltf_find_curve(reader->scene, &reader->root,
                                                      a == 0 ? OSSA_GAZE_YAW : OSSA_GAZE_PITCH),
                                 OSSA_PATH_CURVE,
                                 stepped ? OSSA_INTERPOLATION_STEP : OSSA_INTERPOLATION_LINEAR,
                                 count,
                                 times,
                                 count,
                                 times ? times + (a + 1) * count : NULL};
    }
}

// A clip that ossa wrote has the curves in its extras, perhaps edited, and then those count.
static void convert_tracks(ossa_gltf_reader *reader, ossa_scene_clip *clip) {
    const ossa_scene_channel *old = clip->channels, *end = old + clip->channel_count;
    bool has_curves = false;
    size_t room = clip->channel_count;
    for (const ossa_scene_channel *channel = old; channel < end; channel++) {
        has_curves |= channel->path == OSSA_PATH_CURVE &&
                      ossa_gltf_is_face_curve(reader->scene->curves[channel->target].name);
        room += channel->path == OSSA_PATH_ROTATION;
    }
    ossa_scene_channel *next = clip->channels = ossa_gltf_new(reader, room, sizeof *next);
    for (clip->channel_count = 0; next && old < end; old++) {
        if (!ossa_gltf_is_face_track(reader->document, old->target, old->path) ||
            old->key_count == 0) {
            next[clip->channel_count++] = *old;
        } else if (!has_curves && old->path == OSSA_PATH_TRANSLATION) {
            next[clip->channel_count++] =
                to_weights(reader, *old, reader->document->face_tracks[old->target].curve);
        } else if (!has_curves) {
            to_angles(reader, *old, next + clip->channel_count);
            clip->channel_count += 2;
        }
    }
}

bool ossa_gltf_is_face_curve(const char *name) {
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && (strcmp(dot, OSSA_EXPRESSION_SUFFIX) == 0 || strcmp(name, OSSA_GAZE_YAW) == 0 ||
                   strcmp(name, OSSA_GAZE_PITCH) == 0);
}

void ossa_gltf_read_face_curves(ossa_gltf_reader *reader) {
    add_inputs(reader);
    ossa_gltf_document *document = reader->document;
    const ossa_json *animation = ossa_gltf_find_extension(document->json, OSSA_GLTF_VRM_ANIMATION);
    uint32_t count = animation ? reader->scene->node_count : 0;
    document->face_tracks =
        ossa_gltf_allocate(&document->arena, &reader->root, count, sizeof *document->face_tracks);
    if (!animation || !document->face_tracks) {
        return;
    }
    document->face_track_count = count;
    note_tracks(reader, animation);
    for (uint32_t c = 0; c < reader->scene->clip_count && ossa_gltf_ok(&reader->root); c++) {
        convert_tracks(reader, &reader->scene->clips[c]);
    }
}
