// Poses, bounds and culling on the GPU against the CPU's.
#include "vulkan/fixture.h"

#include <ossa/pose.h>
#include <ossa/vulkan_animation.h>

typedef struct scene {
    troupe t;
    ossa_vulkan_crowd *crowd;
    ossa_vulkan_crowd_info info;
    ossa_vulkan_character *characters;
    ossa_matrix *joints; // the CPU's, like the troupe's palettes and curves
} scene;

static scene scene_create(const ossa_model *model, uint32_t count, bool joints) {
    ossa_vulkan_options room = fixture_options();
    room.upload_capacity = OSSA_VULKAN_MAX_VIEWS * sizeof(ossa_vulkan_view);
    scene s = {.t = troupe_create(room, model, count),
               .characters = NEW(ossa_vulkan_character, count),
               .joints = NEW(ossa_matrix, count * ossa_model_joint_count(model))};
    ossa_vulkan_crowd_options options = ossa_vulkan_crowd_defaults();
    options.character_count = count;
    options.joints = joints;
    OK(ossa_vulkan_crowd_create(s.t.vulkan, model, &options, &s.crowd, &report));
    s.info = ossa_vulkan_crowd_describe(s.crowd);
    return s;
}

static void scene_destroy(scene *s) {
    ossa_vulkan_crowd_destroy(s->crowd);
    troupe_destroy(&s->t);
}

// Includes times on keys, outside the clip and NaN; clips out of range; and no weight at all.
static void shuffle(scene *s, test_random *random) {
    static const float odd_times[] = {0, 0.3f, 1, 2, -1, 1e9f, NAN, INFINITY};
    for (uint32_t i = 0; i < s->t.count; i++) {
        ossa_vulkan_character *character = &s->characters[i];
        character->position = test_random_vec3(random, -2, 2);
        character->scale = test_random_float(random, 0.5f, 1.5f);
        character->rotation = test_random_rotation(random);
        for (uint32_t layer = 0; layer < OSSA_VULKAN_LAYER_COUNT; layer++) {
            uint32_t kind = test_random_below(random, 24);
            ossa_vulkan_layer *made = &character->layers[layer];
            made->time = kind < 8 ? odd_times[kind] : test_random_float(random, 0, 2);
            made->clip = (uint16_t)test_random_below(random, ossa_model_clip_count(s->t.model) + 1);
            made->weight = (uint16_t)((i >> layer & 1) * (1 + test_random_below(random, 65535)));
        }
    }
}

static void animate_on_the_cpu(scene *s) {
    const ossa_model *model = s->t.model;
    ossa_clip_layer *layers = NEW(ossa_clip_layer, OSSA_VULKAN_LAYER_COUNT * s->t.count);
    ossa_matrix *placements = NEW(ossa_matrix, s->t.count);
    for (uint32_t i = 0; i < s->t.count; i++) {
        const ossa_vulkan_character *c = &s->characters[i];
        placements[i] = ossa_matrix_from_transform(
            (ossa_transform){c->position, c->rotation, {c->scale, c->scale, c->scale}});
        for (uint32_t j = 0; j < OSSA_VULKAN_LAYER_COUNT; j++) {
            layers[OSSA_VULKAN_LAYER_COUNT * i + j] = (ossa_clip_layer){
                ossa_model_clip(model, c->layers[j].clip), c->layers[j].time, c->layers[j].weight};
        }
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.layers_per_character = OSSA_VULKAN_LAYER_COUNT;
    batch.layers = layers;
    batch.placements = placements;
    batch.palettes = s->t.palettes;
    batch.joints = s->joints;
    batch.curves = s->t.curves;
    ossa_context context = ossa_context_fastest();
    ossa_animate(&context, model, &batch, 0, s->t.count,
                 fixture_allocate(ossa_animate_scratch_size(model), 1));
}

static void animate(scene *s, ossa_vulkan_crowd_job job) {
    ossa_vulkan_poses poses;
    job.characters = s->characters + job.first;
    job.skinning = s->t.skinning;
    OK(ossa_vulkan_animate(s->crowd, s->t.commands, &job, &poses, &report));
    OK(ossa_vulkan_pose(s->t.group, &poses, &report));
}

static void run(scene *s, ossa_vulkan_crowd_job job) {
    animate_on_the_cpu(s);
    troupe_begin(&s->t);
    animate(s, job);
    troupe_record(&s->t);
    troupe_finish(&s->t);
}

static void check_floats(VkBuffer buffer, const void *expected, size_t count, double tolerance) {
    const float *actual = fixture_download(buffer, 0, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        assert_near(actual[i], ((const float *)expected)[i], tolerance);
    }
}

static void check_poses(const ossa_model *model, uint32_t count, bool joints) {
    scene s = scene_create(model, count, joints);
    shuffle(&s, &(test_random){count});
    run(&s, ossa_vulkan_crowd_job_defaults());
    double tolerance = ossa_clip_describe(ossa_model_clip(model, 0)).tolerance / 4;
    check_floats(s.info.palettes, s.t.palettes, 12 * count * ossa_model_slot_count(model),
                 tolerance);
    check_floats(s.info.curves, s.t.curves, count * ossa_model_curve_count(model), 1e-6);
    if (joints) {
        check_floats(s.info.joints, s.joints, 12 * count * ossa_model_joint_count(model),
                     tolerance);
    }
    scene_destroy(&s);
}

TEST(poses_match_the_cpus) {
    ossa_model *model = creature_create((creature_plan){30, 60, 3, false});
    check_poses(model, 67, true);
    ossa_model_destroy(model);
}

TEST(a_chain_longer_than_a_workgroup_is_composed_in_passes) {
    ossa_model *model = creature_create((creature_plan){300, 60, 3, true});
    spy.max_threads = 128;
    check_poses(model, 16, false);
    ossa_model_destroy(model);
}

TEST(a_crowd_past_the_devices_limits_is_split) {
    ossa_model *model = creature_create((creature_plan){30, 60, 3, false});
    spy.max_storage_range = 512 << 10;
    spy.max_workgroups = 5;
    check_poses(model, 700, true);
    assert_true(spy.dispatch_count >= 6); // three to animate, and more to deform
    ossa_model_destroy(model);
}

// The first character is posed by the CPU, the others by the GPU, in the same group and frame.
TEST(a_character_changes_sides_without_a_pop) {
    ossa_model *model = creature_create_human();
    scene s = scene_create(model, 4, false);
    shuffle(&s, &(test_random){3});
    s.characters[0] = s.characters[3];
    animate_on_the_cpu(&s);
    troupe_begin(&s.t);
    troupe_pose(&s.t, 0, 1);
    ossa_vulkan_crowd_job job = ossa_vulkan_crowd_job_defaults();
    job.first = 1;
    animate(&s, job);
    troupe_record(&s.t);
    troupe_finish(&s.t);
    troupe_check(&s.t);
    assert_string_equal(spy.labels, "[ossa animate][ossa deform][ossa readback]");
    scene_destroy(&s);
    ossa_model_destroy(model);
}

// A box of 20 metres a side around the point (x, 0, 0).
static ossa_vulkan_view view_around(float x) {
    return ossa_vulkan_view_from_matrix(
        (float[16]){0.1f, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0, 0.05f, 0, -0.1f * x, 0, 0.5f, 1});
}

static void check_bounds(const scene *s) {
    const troupe *t = &s->t;
    const ossa_bounds *boxes = fixture_download(s->info.bounds, 0, t->count * sizeof *boxes);
    for (uint32_t i = 0; i < t->count; i++) {
        ossa_bounds expected = ossa_deformed_bounds(
            t->model, OSSA_NONE, t->palettes + i * ossa_model_slot_count(t->model),
            t->curves + i * ossa_model_curve_count(t->model), t->skinning);
        assert_vec3_near(boxes[i].min, expected.min, 1e-4);
        assert_vec3_near(boxes[i].max, expected.max, 1e-4);
    }
}

TEST(characters_that_no_view_sees_are_not_skinned) {
    ossa_model *model = creature_create((creature_plan){30, 60, 3, false});
    // The last two stand outside, but reach in.
    const ossa_vec3 places[] = {{-5, 0, 0},  {8, 0, 0},      {20, 0, 0},   {-20, 0, 0},
                                {35, 0, 0},  {0, 20, 0},     {0, -20, 0},  {0, 0, 20},
                                {0, 0, -20}, {-10.2f, 0, 0}, {0, 0, 10.2f}};
    const uint32_t seen_by[] = {1, 3, 2, 0, 0, 0, 0, 0, 0, 1, 1};
    const uint32_t count = sizeof places / sizeof *places;
    scene s = scene_create(model, count, false);
    ossa_vulkan_crowd_job job = ossa_vulkan_crowd_job_defaults();
    run(&s, job); // a scale of zero puts every vertex at the origin
    shuffle(&s, &(test_random){4});
    for (uint32_t i = 0; i < count; i++) {
        s.characters[i].position = places[i];
    }
    job.view_count = 2;
    job.views = (ossa_vulkan_view[]){view_around(0), view_around(15)};
    for (int skinning = 0; skinning < 2; skinning++) {
        s.t.skinning = (ossa_skinning)skinning;
        run(&s, job);
        check_bounds(&s);
        assert_memory_equal(fixture_download(s.info.visibility, 0, sizeof seen_by), seen_by,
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
    ossa_model_destroy(model);
}

TEST(a_frame_uploads_64_bytes_a_character) {
    ossa_model *model = creature_create((creature_plan){30, 60, 3, false});
    ossa_model *stranger = creature_create((creature_plan){4, 60, 3, false});
    ossa_vulkan_device handles = fixture_handles();
    ossa_vulkan_options room = fixture_options();
    room.upload_capacity = 100 * 64;
    ossa_vulkan *vulkan;
    OK(ossa_vulkan_create(&handles, &room, &vulkan, &report));
    ossa_vulkan_crowd_options options = ossa_vulkan_crowd_defaults();
    options.character_count = 100;
    options.clips = (const ossa_clip *[]){ossa_model_clip(model, 2), ossa_model_clip(stranger, 0)};
    options.clip_count = 2;
    ossa_vulkan_crowd *crowd;
    assert_refused(ossa_vulkan_crowd_create(vulkan, model, &options, &crowd, &report),
                   OSSA_ERROR_ARGUMENT, "clips[1]");
    options.clip_count = 1;
    OK(ossa_vulkan_crowd_create(vulkan, model, &options, &crowd, &report));

    ossa_vulkan_begin_frame(vulkan);
    VkCommandBuffer commands = fixture_begin();
    ossa_vulkan_crowd_job job = ossa_vulkan_crowd_job_defaults();
    assert_refused(ossa_vulkan_animate(crowd, commands, &job, NULL, &report), OSSA_ERROR_ARGUMENT,
                   "characters");
    job.characters = NEW(ossa_vulkan_character, 100);
    OK(ossa_vulkan_animate(crowd, commands, &job, NULL, &report));
    job.count = 1;
    assert_refused(ossa_vulkan_animate(crowd, commands, &job, NULL, &report), OSSA_ERROR_LIMIT,
                   "upload_capacity");
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &commands);
    ossa_vulkan_crowd_destroy(crowd);
    ossa_vulkan_destroy(vulkan);
    ossa_model_destroy(stranger);
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(poses_match_the_cpus),
        GPU_TEST(a_chain_longer_than_a_workgroup_is_composed_in_passes),
        GPU_TEST(a_crowd_past_the_devices_limits_is_split),
        GPU_TEST(a_character_changes_sides_without_a_pop),
        GPU_TEST(characters_that_no_view_sees_are_not_skinned),
        GPU_TEST(a_frame_uploads_64_bytes_a_character)};
    return RUN_GPU_TESTS(tests, false);
}
