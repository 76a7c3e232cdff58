// Each run takes its input from the stages before it only, and hashes no opaque bytes.
#include "platforms/stages.h"

#include "base/hash.h"
#include "support/support.h"
#include <ossa/ossa.h>
#include <stdlib.h>

enum { FRAMES = 600, CROWD = 37, LAYERS = 3, PONYTAIL_BONES = 4 };

static void note(stage *s, const void *data, size_t size) {
    s->hash = ossa_hash(s->hash, data, size);
}

// NaN would hash differently from one processor to the next.
static void note_floats(stage *s, const void *data, size_t size) {
    bool finite = true;
    for (size_t i = 0; i < size / sizeof(float); i++) {
        finite &= isfinite(((const float *)data)[i]) != 0;
    }
    assert_true(finite);
    note(s, data, size);
}

static void note_pose(stage *s) {
    for (uint32_t j = 0; j < ossa_model_joint_count(s->model); j++) {
        ossa_transform local = ossa_pose_joint(s->pose, j);
        note_floats(s, &local, sizeof local);
    }
    note_floats(s, ossa_pose_curves(s->pose), ossa_model_curve_count(s->model) * sizeof(float));
}

static void note_joints(stage *s) {
    note_floats(s, s->joints, ossa_model_joint_count(s->model) * sizeof *s->joints);
}

static uint32_t joint(const stage *s, const char *name) {
    uint32_t index = ossa_model_find_joint(s->model, name);
    assert_true(index != OSSA_NONE);
    return index;
}

static float frame_seconds(uint32_t frame) {
    return (float)(12 + frame * 7 % 10) / 1000;
}

// Some clip at some time, a little past either end now and then.
static ossa_clip_layer any_layer(const stage *s, uint32_t number) {
    const ossa_clip *clip = ossa_model_clip(s->model, number % ossa_model_clip_count(s->model));
    float fraction = (float)(number * 37 % 211) / 200 - 0.02f;
    return (ossa_clip_layer){clip, fraction * ossa_clip_describe(clip).duration,
                             (float)(number * 5 % 7) / 4};
}

static void sample_any(const stage *s, uint32_t number, ossa_pose *pose) {
    ossa_clip_layer layer = any_layer(s, number);
    ossa_sample(&s->context, s->model, layer.clip, layer.time, pose);
}

static ossa_matrix placement_at(uint32_t frame) {
    ossa_transform place = ossa_transform_identity();
    place.translation = (ossa_vec3){(float)frame * 0.004f, 0, (float)frame * 0.002f};
    place.rotation = ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, (float)frame * 0.007f);
    return ossa_matrix_from_transform(place);
}

// A walk that never jumps, for the stages that remember the frame before.
static ossa_matrix walk(stage *s, uint32_t frame) {
    const ossa_clip *clip = ossa_model_clip(s->model, ossa_model_find_clip(s->model, "walk"));
    ossa_sample(&s->context, s->model, clip, (float)(frame % 60) / 60, s->pose);
    ossa_pose_set_joint(s->pose, joint(s, "root"), ossa_transform_identity());
    ossa_matrix placement = placement_at(frame);
    ossa_compose(&s->context, s->model, s->pose, &placement, s->joints);
    return placement;
}

void run_sampling(stage *s) {
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        sample_any(s, frame, s->pose);
        note_pose(s);
        ossa_clip_layer layer = any_layer(s, frame);
        ossa_transform one = ossa_sample_joint(s->model, layer.clip, layer.time,
                                               frame % ossa_model_joint_count(s->model));
        note_floats(s, &one, sizeof one);
    }
}

static float *create_mask(const stage *s) {
    size_t count = ossa_model_joint_count(s->model) + ossa_model_curve_count(s->model);
    float *mask = calloc(count, sizeof *mask);
    for (size_t i = 0; i < count; i++) {
        mask[i] = (float)(i % 5) / 4;
    }
    return mask;
}

void run_blending(stage *s) {
    float *mask = create_mask(s);
    void *scratch = malloc(ossa_animate_scratch_size(s->model));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        ossa_clip_layer clips[] = {any_layer(s, frame), any_layer(s, frame * 3 + 1),
                                   any_layer(s, frame + 4)};
        ossa_sample_layers(&s->context, s->model, clips, 1 + frame % LAYERS, s->pose, scratch);
        note_pose(s);
        sample_any(s, frame + 2, s->other);
        ossa_pose_layer layers[] = {{s->pose, 0.7f, NULL},
                                    {s->other, clips[1].weight / 2, frame % 2 ? mask : NULL}};
        if (frame % 4 < 2) {
            ossa_blend(&s->context, s->model, layers, 2, s->pose);
        } else {
            ossa_blend_override(&s->context, &layers[1], s->pose);
        }
        note_pose(s);
    }
    free(scratch);
    free(mask);
}

void run_additive(stage *s) {
    float *mask = create_mask(s);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        sample_any(s, frame, s->pose);
        sample_any(s, frame + 2, s->other);
        ossa_blend_subtract(&s->context, s->pose, s->other);
        sample_any(s, frame + 1, s->pose);
        ossa_pose_layer layer = {s->other, any_layer(s, frame).weight, frame % 2 ? mask : NULL};
        ossa_blend_add(&s->context, &layer, s->pose);
        note_pose(s);
    }
    free(mask);
}

// A crowd that is no multiple of any vector's width, with and without placements.
static void animate_crowd(stage *s, uint32_t round) {
    size_t joints = ossa_model_joint_count(s->model), slots = ossa_model_slot_count(s->model);
    ossa_clip_layer layers[CROWD * LAYERS];
    ossa_matrix placements[CROWD];
    for (uint32_t i = 0; i < CROWD * LAYERS; i++) {
        layers[i] = any_layer(s, i * 3 + round);
        placements[i / LAYERS] = placement_at(i * 11);
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.layers = layers;
    batch.layers_per_character = 1 + round % LAYERS;
    batch.placements = round % 2 ? placements : NULL;
    batch.palettes = calloc(CROWD * slots, sizeof(ossa_matrix));
    batch.joints = round % 4 < 2 ? calloc(CROWD * joints, sizeof(ossa_matrix)) : NULL;
    void *scratch = malloc(ossa_animate_scratch_size(s->model));
    ossa_animate(&s->context, s->model, &batch, 0, CROWD, scratch);
    note_floats(s, batch.palettes, CROWD * slots * sizeof(ossa_matrix));
    if (batch.joints) {
        note_floats(s, batch.joints, CROWD * joints * sizeof(ossa_matrix));
    }
    free(scratch);
    free(batch.joints);
    free(batch.palettes);
}

void run_hierarchy(stage *s) {
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        sample_any(s, frame, s->pose);
        ossa_transform chest = ossa_pose_joint(s->pose, joint(s, "chest"));
        chest.scale.y *= frame % 3 ? 1 : 1.25f;
        ossa_pose_set_joint(s->pose, joint(s, "chest"), chest);
        ossa_matrix placement = placement_at(frame);
        ossa_compose(&s->context, s->model, s->pose, frame % 2 ? &placement : NULL, s->joints);
        ossa_write_palette(&s->context, s->model, s->joints, s->palette);
        note_joints(s);
        note_floats(s, s->palette, ossa_model_slot_count(s->model) * sizeof *s->palette);
    }
    for (uint32_t round = 0; round < 12; round++) {
        animate_crowd(s, round);
    }
}

// Each method, with and without a stretched slot, tangents and unit length.
void run_skinning(stage *s) {
    size_t count = ossa_model_mesh(s->model, 0).vertex_count;
    void *scratch = malloc(ossa_deform_scratch_size(s->model));
    for (uint32_t turn = 0; turn < 32; turn++) {
        ossa_vec4 *vertices = calloc(count, 3 * sizeof *vertices);
        sample_any(s, turn, s->pose);
        ossa_matrix placement = placement_at(turn * 20);
        ossa_compose(&s->context, s->model, s->pose, &placement, s->joints);
        ossa_write_palette(&s->context, s->model, s->joints, s->palette);
        s->palette[joint(s, "head")].m[1][1] *= turn & 2 ? 1.1f : 1;
        ossa_deform_job job = ossa_deform_defaults();
        job.palette = s->palette;
        job.curves = ossa_pose_curves(s->pose);
        job.skinning = turn & 1 ? OSSA_SKINNING_DUAL_QUATERNION : OSSA_SKINNING_LINEAR;
        job.positions.data = vertices;
        job.normals.data = vertices + count;
        job.tangents.data = turn & 4 ? vertices + 2 * count : NULL;
        job.unit_length = turn & 8;
        ossa_deform(&s->context, s->model, &job, scratch);
        note_floats(s, vertices, 3 * count * sizeof *vertices);
        free(vertices);
    }
    free(scratch);
}

void run_graph(stage *s) {
    static const float speeds[] = {0, 1.3f, 2.2f, 3.4f, 0.6f, 0, 2.9f};
    ossa_report report = {0};
    ossa_graph *graph;
    assert_ok(ossa_graph_create(s->model, NULL, NULL, &graph, &report), &report);
    ossa_animator *animator = ossa_animator_init(graph, malloc(ossa_animator_size(graph)));
    void *scratch = malloc(ossa_graph_scratch_size(graph));
    uint32_t event_count = 0;
    for (uint32_t frame = 0; frame < 6 * FRAMES; frame++) {
        ossa_animator_set(graph, animator, ossa_graph_find_parameter(graph, "speed"),
                          speeds[frame / 130 % 7]);
        if (frame % 470 == 60) {
            ossa_animator_set(graph, animator, ossa_graph_find_parameter(graph, "wave"), 1);
        }
        ossa_fired_event fired[8];
        ossa_event_buffer events = {.events = fired, .capacity = 8};
        ossa_motion motion = ossa_animator_advance(&s->context, graph, animator,
                                                   frame_seconds(frame), &events, scratch);
        note_floats(s, &motion, sizeof motion);
        for (uint32_t i = 0; i < events.count; i++, event_count++) {
            note(s, &fired[i].offset, sizeof fired[i].offset);
        }
        ossa_animator_pose(&s->context, graph, animator, s->pose, scratch);
        note_pose(s);
    }
    assert_true(event_count > 50);
    free(scratch);
    free(animator);
    ossa_graph_destroy(graph);
}

static ossa_vec3 circling_target(const ossa_matrix *placement, uint32_t frame) {
    float angle = (float)frame * 0.03f;
    return ossa_matrix_apply_point(placement, (ossa_vec3){0.3f + 0.3f * ossa_cos(angle),
                                                          1.3f + 0.3f * ossa_sin(angle), 0.35f});
}

void run_ik(stage *s) {
    ossa_limb arm = ossa_limb_of(s->model, joint(s, "left_hand"));
    ossa_chain chain = {(const uint32_t[]){arm.root, arm.middle, arm.end}, NULL, 3};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        ossa_matrix placement = walk(s, frame);
        ossa_limb_goal reach = ossa_limb_goal_defaults();
        ossa_chain_goal pull = ossa_chain_goal_defaults();
        reach.target = pull.target = circling_target(&placement, frame);
        reach.softness = 0.05f;
        if (frame % 3 == 0) {
            ossa_ik_two_bone(s->model, &arm, &reach, s->pose, s->joints);
        } else {
            (frame % 3 == 1 ? ossa_ik_fabrik : ossa_ik_ccd)(s->model, &chain, &pull, s->pose,
                                                            s->joints);
        }
        note_joints(s);
    }
}

void run_look_at(stage *s) {
    const ossa_gaze_joint turning[] = {{joint(s, "neck"), 1, 0.4f}, {joint(s, "head"), 2, 0.9f}};
    ossa_gaze gaze = ossa_gaze_of(s->model, turning, 2);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        ossa_matrix placement = walk(s, frame);
        ossa_gaze_goal look = ossa_gaze_goal_defaults();
        look.target = circling_target(&placement, frame);
        ossa_ik_look_at(s->model, &gaze, &look, s->pose, s->joints);
        note_joints(s);
    }
}

// Gentle waves, for rays that point down.
static bool cast_at_ground(void *user, ossa_vec3 origin, ossa_vec3 direction, float length,
                           ossa_ground_hit *hit) {
    (void)user, (void)direction;
    ossa_vec3 slope = {-0.16f * ossa_cos(2 * origin.x), 1, 0};
    *hit = (ossa_ground_hit){{origin.x, 0.08f * ossa_sin(2 * origin.x), origin.z},
                             ossa_vec3_normalize(slope, slope)};
    return origin.y - hit->point.y <= length;
}

void run_feet(stage *s) {
    const ossa_leg legs[] = {ossa_leg_of(s->model, joint(s, "left_foot")),
                             ossa_leg_of(s->model, joint(s, "right_foot"))};
    ossa_feet_options feet = ossa_feet_defaults();
    feet.pelvis = joint(s, "hips");
    feet.legs = legs;
    feet.leg_count = 2;
    feet.cast_ray = cast_at_ground;
    ossa_feet_state state = {0};
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        ossa_matrix placement = walk(s, frame);
        ossa_place_feet(s->model, &feet, &placement, frame_seconds(frame), &state, s->pose,
                        s->joints);
        note_joints(s);
    }
}

static ossa_springs *create_ponytail(const stage *s) {
    ossa_spring_bone bones[PONYTAIL_BONES];
    for (uint32_t i = 0; i < PONYTAIL_BONES; i++) {
        bones[i] = ossa_spring_bone_defaults();
        bones[i].node = ossa_model_joint(s->model, joint(s, "ponytail_1") + i).node;
        bones[i].tail = (ossa_vec3){0, -0.08f, -0.02f};
        bones[i].gravity = (ossa_vec3){0, -0.3f, 0};
        bones[i].radius = 0.02f;
        bones[i].obstacle_count = 1;
    }
    ossa_spring_collider back = {.node = ossa_model_joint(s->model, joint(s, "chest")).node,
                                 .end = {0, 0.3f, 0},
                                 .radius = 0.13f};
    ossa_spring_setup setup = {PONYTAIL_BONES, 1, 1, bones, &back, (const uint32_t[]){0}, NULL};
    ossa_report report = {0};
    ossa_springs *springs;
    assert_ok(ossa_springs_create(s->model, &setup, NULL, &springs, &report), &report);
    return springs;
}

void run_springs(stage *s) {
    ossa_springs *springs = create_ponytail(s);
    ossa_springs_state *swing =
        ossa_springs_state_init(springs, malloc(ossa_springs_state_size(springs)));
    void *scratch = malloc(ossa_springs_scratch_size(springs));
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        walk(s, frame);
        ossa_springs_update(springs, NULL, frame_seconds(frame), swing, s->pose, s->joints,
                            scratch);
        note_joints(s);
    }
    free(scratch);
    free(swing);
    ossa_springs_destroy(springs);
}
