// Poses, clocks, bounds and culling on the GPU against the CPU's. It runs on each back end.
#include "gpu/scene.h"

#include "demo/demo.h"
#include <ossa/bake.h>
#include <ossa/library.h>

static ossa_model *model;

TEST(poses_match_the_cpus_from_expanded_and_compressed_clips) {
    ossa_gpu_crowd_options options = scene_options(67, true);
    check_poses(model, options);
    options.expansion_budget = 0;
    check_poses(model, options);
}

TEST(a_skeleton_larger_than_a_workgroup_is_composed_in_passes) {
    ossa_model *large = creature_create((creature_plan){300, 60, 3, false});
    check_poses(large, scene_options(16, false));
    ossa_model_destroy(large);
}

// The library's skeleton has one more joint, before all others, and another rest pose.
TEST(clips_bound_from_a_library_play) {
    ossa_scene *edited;
    OK(demo_create_character(NULL, &edited, &report));
    uint32_t stand = ossa_scene_add_joint(edited, "stand", OSSA_NONE, (ossa_vec3){0, 0, 0});
    for (uint32_t node = 0; node < stand; node++) {
        ossa_scene_node *own = &edited->nodes[node];
        own->parent = own->parent == OSSA_NONE ? stand : own->parent;
        own->rest.rotation = ossa_quat_mul(
            own->rest.rotation, ossa_quat_from_axis_angle(ossa_vec3_make(1, 0, 0), 0.02f));
    }
    ossa_model *source, *human = creature_create_human();
    OK(ossa_bake_model(edited, NULL, &source, &report));
    ossa_library *library;
    OK(ossa_library_bind(human, source, NULL, &library, &report));
    ossa_gpu_crowd_options options = scene_options(32, false);
    options.clips = ossa_library_clips(library);
    options.clip_count = ossa_library_clip_count(library);
    check_poses(human, options);
    ossa_library_destroy(library);
    ossa_model_destroy(human);
    ossa_model_destroy(source);
    ossa_scene_destroy(edited);
}

static void expect_times(scene *s, ossa_gpu_crowd_job job, const float times[5]) {
    for (int i = 0; i < 5; i++) {
        s->characters[i].layers[1].time = times[i];
    }
    scene_run(s, job);
    scene_check(s);
}

// The clips last two seconds.
TEST(clocks_run_on_the_device_and_changes_reach_only_their_own) {
    scene s = scene_create(model, scene_options(5, false));
    s.stays = true;
    for (int i = 0; i < 5; i++) {
        s.characters[i] = (ossa_gpu_character){.scale = 1, .rotation = ossa_quat_identity()};
    }
    ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
    expect_times(&s, job, (float[5]){0});

    const ossa_gpu_layer play = {0.5f, 2, 7};
    job.cue_count = 5;
    job.cues = (ossa_gpu_cue[]){{0, 1, 0, play, 1},
                                {1, 1, OSSA_GPU_CUE_ONCE, play, 1},
                                {2, 1, 0, play, -1},
                                {3, 1, 0, play, 0},
                                {4, 1, 0, play, 0.5f}};
    job.seconds = 0.75f;
    for (int i = 0; i < 5; i++) {
        s.characters[i].layers[1] = play;
    }
    expect_times(&s, job, (float[]){1.25f, 1.25f, 1.75f, 0.5f, 0.875f});

    job.cue_count = job.move_count = 1;
    job.cues = &(ossa_gpu_cue){4, 1, OSSA_GPU_CUE_KEEP_TIME, {0, 1, 7}, 2};
    job.moves = &(ossa_gpu_move){2, {1, 2, 3}, 1.5f, {0, 1, 0, 0}};
    job.seconds = 1;
    s.characters[4].layers[1].clip = 1;
    s.characters[2] = (ossa_gpu_character){{1, 2, 3}, 1.5f, {0, 1, 0, 0}, {{0, 0, 0}, play}};
    expect_times(&s, job, (float[]){0.25f, 2, 0.75f, 0.5f, 0.875f});

    // Whole characters loop at a speed of 1, and those outside the job stand still.
    job = ossa_gpu_crowd_job_defaults();
    job.first = 1;
    job.count = 3;
    s.stays = false;
    expect_times(&s, job, (float[]){0.25f, 1.5f, 0, 0.125f, 0.875f});
    s.stays = true;
    job.seconds = 4.75f;
    expect_times(&s, job, (float[]){0.25f, 0.25f, 0.75f, 0.875f, 0.875f});
    scene_destroy(&s);
}

TEST(changes_that_cannot_be_made_are_refused_by_place) {
    scene s = scene_create(model, scene_options(4, false));
    troupe_begin(&s.t);
    ossa_gpu_cue cues[] = {{.character = 1, .layer = 2}, {.character = 1, .layer = 2}};
    ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
    job.cues = cues;
    job.cue_count = 2;
#define assert_job_refused(text)                                                                   \
    assert_refused(ossa_gpu_animate(s.crowd, s.t.commands, &job, NULL, &report),                   \
                   OSSA_ERROR_ARGUMENT, text)
    assert_job_refused("cues[1]: an earlier one");
    cues[1].layer = 4;
    assert_job_refused("cues[1]: there is no such layer");
    cues[1].layer = 3;
    job.moves = &(ossa_gpu_move){.character = 4};
    job.move_count = 1;
    assert_job_refused("moves[0]: its character");
    job.move_count = 0;
    job.seconds = NAN;
    assert_job_refused("seconds");
    job.seconds = 0;
    OK(ossa_gpu_animate(s.crowd, s.t.commands, &job, NULL, &report));
    backend_submit(s.t.commands);
    scene_destroy(&s);
}

// A box of 20 metres a side around the point (x, 0, 0).
static ossa_gpu_view view_around(float x) {
    return ossa_gpu_view_from_matrix(
        (float[16]){0.1f, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0, 0.05f, 0, -0.1f * x, 0, 0.5f, 1});
}

static void check_bounds(const scene *s) {
    const troupe *t = &s->t;
    const ossa_bounds *boxes = backend_download(s->info.bounds, 0, t->count * sizeof *boxes);
    for (uint32_t i = 0; i < t->count; i++) {
        ossa_bounds expected = ossa_deformed_bounds(
            t->model, OSSA_NONE, t->palettes + i * ossa_model_slot_count(t->model),
            t->curves + i * ossa_model_curve_count(t->model), t->skinning);
        assert_vec3_near(boxes[i].min, expected.min, 1e-4);
        assert_vec3_near(boxes[i].max, expected.max, 1e-4);
    }
}

TEST(characters_that_no_view_sees_are_not_skinned) {
    // The last two stand outside, but reach in.
    const ossa_vec3 places[] = {{-5, 0, 0},  {8, 0, 0},      {20, 0, 0},   {-20, 0, 0},
                                {35, 0, 0},  {0, 20, 0},     {0, -20, 0},  {0, 0, 20},
                                {0, 0, -20}, {-10.2f, 0, 0}, {0, 0, 10.2f}};
    const uint32_t seen_by[] = {1, 3, 2, 0, 0, 0, 0, 0, 0, 1, 1};
    const uint32_t count = sizeof places / sizeof *places;
    scene s = scene_create(model, scene_options(count, false));
    ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
    scene_run(&s, job); // a scale of zero puts every vertex at the origin
    scene_shuffle(&s, &(test_random){4});
    for (uint32_t i = 0; i < count; i++) {
        s.characters[i].position = places[i];
    }
    job.view_count = 2;
    job.views = (ossa_gpu_view[]){view_around(0), view_around(15)};
    for (int skinning = 0; skinning < 2; skinning++) {
        s.t.skinning = (ossa_skinning)skinning;
        scene_run(&s, job);
        check_bounds(&s);
        assert_memory_equal(backend_download(s.info.visibility, 0, sizeof seen_by), seen_by,
                            sizeof seen_by);
        for (uint32_t i = 0; i < count; i++) {
            if (seen_by[i]) {
                troupe_check_character(&s.t, i);
            } else {
                assert_near(ossa_vec3_length(s.t.positions[i * s.t.vertex_stride]), 0, 0);
            }
        }
    }
    scene_destroy(&s);
}

TEST(a_character_that_comes_back_into_view_has_no_motion) {
    scene s = scene_create(model, scene_options(2, false));
    ossa_gpu_attribute previous = ossa_gpu_describe(s.t.gpu).previous_positions;
    const ossa_gpu_view view = view_around(0);
    // The first leaves and returns twice, the second time in a frame without views. The second
    // starts out of view.
    const float places[][2] = {{0, 50}, {1, 1}, {50, 2}, {3, 4}, {4, 4}, {50, 5}, {7, 7}, {8, 9}};
    const float motions[][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 2}, {1, 0}, {0, 1}, {0, 2}, {1, 2}};
    for (size_t frame = 0; frame < sizeof places / sizeof *places; frame++) {
        ossa_gpu_crowd_job job = ossa_gpu_crowd_job_defaults();
        job.view_count = frame != 6;
        job.views = &view;
        for (int i = 0; i < 2; i++) {
            s.characters[i] = (ossa_gpu_character){.position.x = places[frame][i], .scale = 1};
        }
        scene_run(&s, job);
        const ossa_vec4 *before = backend_download(previous.buffer, previous.offset,
                                                   2 * sizeof *before * s.t.vertex_stride);
        for (uint32_t i = 0; i < 2; i++) {
            uint32_t v = i * s.t.vertex_stride + 70;
            if (places[frame][i] < 50) {
                assert_near(s.t.positions[v].x - before[v].x, motions[frame][i], 1e-5);
            }
        }
    }
    scene_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(poses_match_the_cpus_from_expanded_and_compressed_clips),
        GPU_TEST(a_skeleton_larger_than_a_workgroup_is_composed_in_passes),
        GPU_TEST(clips_bound_from_a_library_play),
        GPU_TEST(clocks_run_on_the_device_and_changes_reach_only_their_own),
        GPU_TEST(changes_that_cannot_be_made_are_refused_by_place),
        GPU_TEST(characters_that_no_view_sees_are_not_skinned),
        GPU_TEST(a_character_that_comes_back_into_view_has_no_motion)};
    model = creature_create((creature_plan){30, 60, 3, false});
    int status = RUN_GPU_TESTS(tests, false);
    ossa_model_destroy(model);
    return status;
}
