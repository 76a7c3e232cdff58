// One scripted minute of the built-in character: graph, root motion, feet, IK, springs, morphs and
// skinning. In a deterministic context, every bit of it is the same on every platform.
#include "base/hash.h"
#include "demo/demo.h"
#include "demo/graph.h"
#include "support/support.h"
#include <ossa/ossa.h>
#include <stdlib.h>

// A change to the character, to baking or to any of those stages changes this. Take the new value
// from the failure, and run scripts/test-platforms to see that all platforms agree on it.
#define GOLDEN_HASH 0x79be80866744d141ULL

enum { FRAMES = 3600, FRAMES_PER_SKIN = 40, PONYTAIL_BONES = 4 };

typedef struct game {
    ossa_context context;
    const ossa_model *model;
    ossa_graph *graph;
    ossa_springs *springs;
    ossa_leg legs[2];

    ossa_animator *animator;
    ossa_springs_state *swing;
    ossa_feet_state feet;
    ossa_transform place;
    ossa_pose *pose;
    ossa_matrix *joints, *palette;
    ossa_vec4 *vertices;
    void *scratch;

    uint32_t event_count;
    uint64_t hash;
} game;

static void note(game *g, const void *data, size_t size) {
    g->hash = ossa_hash(g->hash, data, size);
}

static uint32_t joint(const game *g, const char *name) {
    uint32_t index = ossa_model_find_joint(g->model, name);
    assert_true(index != OSSA_NONE);
    return index;
}

static void create_springs(game *g) {
    ossa_spring_bone bones[PONYTAIL_BONES];
    for (uint32_t i = 0; i < PONYTAIL_BONES; i++) {
        bones[i] = ossa_spring_bone_defaults();
        bones[i].node = ossa_model_joint(g->model, joint(g, "ponytail_1") + i).node;
        bones[i].tail = (ossa_vec3){0, -0.08f, -0.02f};
        bones[i].gravity = (ossa_vec3){0, -0.3f, 0};
        bones[i].radius = 0.02f;
        bones[i].obstacle_count = 1;
    }
    ossa_spring_collider back = {
        ossa_model_joint(g->model, joint(g, "chest")).node, {0, 0, 0}, {0, 0.3f, 0}, 0.13f};
    ossa_spring_setup setup = {PONYTAIL_BONES, 1, 1, bones, &back, (const uint32_t[]){0}};
    ossa_report report = {0};
    assert_ok(ossa_springs_create(g->model, &setup, NULL, &g->springs, &report), &report);
}

static game create_game(const ossa_model *model, ossa_context context) {
    game g = {.context = context, .model = model, .place = ossa_transform_identity()};
    ossa_report report = {0};
    ossa_bytes program;
    assert_ok(demo_compile_graph(&program, &report), &report);
    assert_ok(ossa_graph_create(model, &program, NULL, &g.graph, &report), &report);
    ossa_bytes_release(&program);
    create_springs(&g);
    g.legs[0] = ossa_leg_of(model, joint(&g, "left_foot"));
    g.legs[1] = ossa_leg_of(model, joint(&g, "right_foot"));
    g.animator = ossa_animator_init(g.graph, malloc(ossa_animator_size(g.graph)));
    g.swing = ossa_springs_state_init(g.springs, malloc(ossa_springs_state_size(g.springs)));
    g.pose = ossa_pose_init(model, malloc(ossa_pose_size(model)));
    g.joints = calloc(ossa_model_joint_count(model), sizeof *g.joints);
    g.palette = calloc(ossa_model_slot_count(model), sizeof *g.palette);
    g.vertices = calloc(ossa_model_mesh(model, 0).vertex_count, 3 * sizeof *g.vertices);
    g.scratch = malloc(ossa_graph_scratch_size(g.graph) + ossa_springs_scratch_size(g.springs) +
                       ossa_deform_scratch_size(model));
    return g;
}

static void destroy_game(game *g) {
    void *blocks[] = {g->animator, g->swing,    g->pose,   g->joints,
                      g->palette,  g->vertices, g->scratch};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
    ossa_springs_destroy(g->springs);
    ossa_graph_destroy(g->graph);
}

static void play(game *g, uint32_t frame, float seconds) {
    static const float speeds[] = {0, 1.3f, 2.2f, 3.4f, 0.6f, 0, 2.9f};
    uint32_t speed = ossa_graph_find_parameter(g->graph, "speed");
    ossa_animator_set(g->graph, g->animator, speed, speeds[frame / 130 % 7]);
    if (frame % 470 == 60) {
        ossa_animator_set(g->graph, g->animator, ossa_graph_find_parameter(g->graph, "wave"), 1);
    }
    ossa_fired_event fired[8];
    ossa_event_buffer events = {.events = fired, .capacity = 8};
    ossa_motion motion =
        ossa_animator_advance(&g->context, g->graph, g->animator, seconds, &events, g->scratch);
    motion.yaw += 0.4f * seconds;
    g->place = ossa_motion_apply(g->place, motion);
    ossa_animator_pose(&g->context, g->graph, g->animator, g->pose, g->scratch);
    for (uint32_t i = 0; i < events.count; i++, g->event_count++) {
        note(g, &fired[i].offset, sizeof fired[i].offset);
    }
    note(g, g->animator, ossa_animator_size(g->graph));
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

static void adjust(game *g, uint32_t frame, float seconds) {
    ossa_matrix placement = ossa_matrix_from_transform(g->place);
    ossa_compose(&g->context, g->model, g->pose, &placement, g->joints);
    ossa_feet_options feet = ossa_feet_defaults();
    feet.pelvis = joint(g, "hips");
    feet.legs = g->legs;
    feet.leg_count = 2;
    feet.cast_ray = cast_at_ground;
    ossa_place_feet(g->model, &feet, &placement, seconds, &g->feet, g->pose, g->joints);

    float angle = (float)frame * 0.03f;
    ossa_vec3 ahead = {0.3f + 0.3f * ossa_cos(angle), 1.3f + 0.3f * ossa_sin(angle), 0.35f};
    ossa_vec3 target = ossa_matrix_apply_point(&placement, ahead);
    ossa_limb arm = ossa_limb_of(g->model, joint(g, "left_hand"));
    ossa_limb_goal reach = ossa_limb_goal_defaults();
    ossa_chain chain = {(const uint32_t[]){arm.root, arm.middle, arm.end}, NULL, 3};
    ossa_chain_goal pull = ossa_chain_goal_defaults();
    reach.target = pull.target = target;
    reach.softness = 0.05f;
    if (frame % 3 == 0) {
        ossa_ik_two_bone(g->model, &arm, &reach, g->pose, g->joints);
    } else {
        (frame % 3 == 1 ? ossa_ik_fabrik : ossa_ik_ccd)(g->model, &chain, &pull, g->pose,
                                                        g->joints);
    }

    const ossa_gaze_joint turning[] = {{joint(g, "neck"), 1, 0.4f}, {joint(g, "head"), 2, 0.9f}};
    ossa_gaze gaze = ossa_gaze_of(g->model, turning, 2);
    ossa_gaze_goal look = ossa_gaze_goal_defaults();
    look.target = target;
    ossa_ik_look_at(g->model, &gaze, &look, g->pose, g->joints);
    ossa_springs_update(g->springs, NULL, seconds, g->swing, g->pose, g->joints, g->scratch);
    note(g, g->joints, ossa_model_joint_count(g->model) * sizeof *g->joints);
}

// Takes each method in turn, with and without a stretched slot.
static void skin(game *g, uint32_t turn) {
    ossa_write_palette(&g->context, g->model, g->joints, g->palette);
    g->palette[joint(g, "head")].m[1][1] *= turn % 4 < 2 ? 1 : 1.1f;
    size_t count = ossa_model_mesh(g->model, 0).vertex_count;
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = g->palette;
    job.curves = ossa_pose_curves(g->pose);
    job.skinning = turn % 2 ? OSSA_SKINNING_DUAL_QUATERNION : OSSA_SKINNING_LINEAR;
    job.positions.data = g->vertices;
    job.normals.data = g->vertices + count;
    job.tangents.data = g->vertices + 2 * count;
    ossa_deform(&g->context, g->model, &job, g->scratch);
    note(g, g->vertices, 3 * count * sizeof *g->vertices);

    // NaN would hash differently from one processor to the next, and a lost mesh proves nothing.
    assert_vec3_near(*(const ossa_vec3 *)job.positions.data, g->place.translation, 3);
}

static uint64_t run_script(const ossa_model *model, ossa_context context) {
    game g = create_game(model, context);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        float seconds = (float)(12 + frame * 7 % 10) / 1000;
        play(&g, frame, seconds);
        adjust(&g, frame, seconds);
        if (frame % FRAMES_PER_SKIN == 0) {
            skin(&g, frame / FRAMES_PER_SKIN);
        }
    }
    assert_true(g.event_count > 50);
    destroy_game(&g);
    return g.hash;
}

TEST(every_deterministic_context_gives_the_golden_hash) {
    ossa_report report = {0};
    ossa_scene *scene;
    ossa_model *model;
    assert_ok(demo_create_character(NULL, &scene, &report), &report);
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    size_t size;
    const void *bytes = ossa_model_bytes(model, &size);
    print_message("baked file: %016llx\n", (unsigned long long)ossa_hash(0, bytes, size));

    ossa_context_options options = ossa_context_defaults();
    options.deterministic = true;
    uint32_t run_count = 0;
    for (options.isa = OSSA_ISA_SCALAR; ossa_isa_name(options.isa); options.isa++) {
        ossa_context context;
        if (ossa_context_init(&options, &context, NULL) == OSSA_OK) {
            unsigned long long hash = run_script(model, context);
            print_message("%s: %016llx\n", ossa_isa_name(options.isa), hash);
            assert_true(hash == GOLDEN_HASH);
            run_count++;
        }
    }
    assert_true(run_count > 0);
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_deterministic_context_gives_the_golden_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
