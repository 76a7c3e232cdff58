// Acceleration structures: that rays see what everyone else sees, and what the policy decides.
#include "vulkan/depth.h"

#include <ossa/pose.h>
#include <ossa/raycast.h>
#include <ossa/vulkan_rays.h>
#include <string.h>

enum { SIDE = 48 };

static void assert_counts(ossa_vulkan_ray_counts counts, uint32_t skipped, uint32_t refitted,
                          uint32_t rebuilt) {
    assert_int_equal(counts.skipped, skipped);
    assert_int_equal(counts.refitted, refitted);
    assert_int_equal(counts.rebuilt, rebuilt);
}

// The raised arm

// From the front, over the upper half of the character's left side and the air above it.
static const gpu_probe_grid front = {{-0.2f, 1, 1}, {1.2f, 0, 0}, {0, 1.2f, 0}, {0, 0, -2}};

typedef struct studio {
    troupe t;
    depth_pass depth;
    gpu_buffer hits;
    gpu_probe *probe;
} studio;

static void raise_arm(troupe *t, float angle) {
    const ossa_model *model = t->model;
    ossa_context context = ossa_context_fastest();
    ossa_pose *pose = ossa_pose_init(model, fixture_allocate(ossa_pose_size(model), 1));
    uint32_t arm = ossa_model_find_joint(model, "left_upper_arm");
    ossa_transform local = ossa_pose_joint(pose, arm);
    local.rotation = ossa_quat_from_axis_angle(ossa_vec3_make(0, 0, 1), angle);
    ossa_pose_set_joint(pose, arm, local);
    ossa_matrix *joints = NEW(ossa_matrix, ossa_model_joint_count(model));
    ossa_compose(&context, model, pose, NULL, joints);
    ossa_write_palette(&context, model, joints, t->palettes);
}

static ossa_vulkan_ray_counts shoot(studio *s, float arm_angle, bool update_structures) {
    ossa_vulkan_policy policy = ossa_vulkan_policy_defaults();
    policy.rebuild_budget = 0;
    ossa_vulkan_ray_counts counts = {0};
    raise_arm(&s->t, arm_angle);
    troupe_begin(&s->t);
    troupe_pose(&s->t, 0, 1);
    OK(ossa_vulkan_record(s->t.gpu, s->t.commands, &report));
    depth_record(&s->depth, &s->t, &front);
    if (update_structures) {
        OK(ossa_vulkan_record_rays(s->t.gpu, s->t.commands, &policy, &counts, &report));
    }
    assert_false(spy.builds_exposed); // validation cannot follow an instance to its structure
    ossa_vulkan_write_instances(s->t.group, NULL, NULL, gpu_probe_instances(s->probe));
    gpu_probe_build(s->probe, s->t.commands);
    gpu_probe_trace(s->probe, s->t.commands, &front, SIDE);
    ossa_vulkan_readback_record(s->t.readback, s->t.commands);
    troupe_finish(&s->t);
    return counts;
}

// In lengths of the grid's direction, from the point (x, y) of it, counted in pixels.
static float cast(const troupe *t, const ossa_vec3 *positions, float x, float y) {
    ossa_context context = ossa_context_fastest();
    ossa_raycast_job job = ossa_raycast_defaults();
    job.mesh = 0;
    job.positions = positions;
    job.origin = ossa_vec3_add_scaled(ossa_vec3_add_scaled(front.corner, front.across, x / SIDE),
                                      front.up, y / SIDE);
    job.direction = front.direction;
    ossa_ray_hit hit = {.distance = 2};
    void *scratch = test_malloc(ossa_raycast_scratch_size(t->model));
    ossa_raycast(&context, t->model, &job, &hit, scratch);
    test_free(scratch);
    return hit.distance / 2;
}

// A rasterizer moves each vertex by up to 1/256 of a pixel, which counts on steep slopes and edges.
static bool depth_agrees(const troupe *t, const ossa_vec3 *positions, float x, float y,
                         float depth) {
    float low = INFINITY, high = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        float near = cast(t, positions, x + (corner & 1 ? 0.004f : -0.004f),
                          y + (corner & 2 ? 0.004f : -0.004f));
        low = fminf(low, near);
        high = fmaxf(high, near);
    }
    return depth >= low - 1e-5f && depth <= high + 1e-5f;
}

// The pixels at which each differs from the CPU's kernel by more than 0.02 mm.
typedef struct survey {
    uint32_t depth, rays, readback;
    uint32_t arm; // where the CPU finds something above the shoulder and beside the head
} survey;

static survey compare(const studio *s) {
    const troupe *t = &s->t;
    ossa_context context = ossa_context_fastest();
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = t->palettes;
    job.positions.data = NEW(ossa_vec3, t->vertex_stride);
    ossa_deform(&context, t->model, &job, fixture_allocate(ossa_deform_scratch_size(t->model), 1));
    const float *depths = s->depth.depths.mapped;
    const gpu_probe_hit *hits = s->hits.mapped;
    survey found = {0};
    for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
        uint32_t row = pixel / SIDE, column = pixel % SIDE;
        float x = (float)column + 0.5f, y = (float)row + 0.5f;
        float expected = cast(t, job.positions.data, x, y);
        found.depth += !(fabsf(depths[pixel] - expected) <= 1e-5f) &&
                       !depth_agrees(t, job.positions.data, x, y, depths[pixel]);
        found.rays += !(fabsf(hits[pixel].distance - expected) <= 1e-5f);
        found.readback += !(fabsf(cast(t, t->positions, x, y) - expected) <= 1e-5f);
        found.arm += expected < 1 && column > SIDE / 3 && row > SIDE / 2;
    }
    return found;
}

static void check_growing_and_hiding(studio *s) {
    ossa_gpu_capacity capacity = ossa_gpu_describe(s->t.gpu).capacity;
    ossa_gpu_reserve(&capacity, s->t.model, 1);
    troupe_begin(&s->t);
    OK(ossa_gpu_grow(s->t.gpu, capacity, s->t.commands, &report));
    troupe_record(&s->t);
    troupe_finish(&s->t);
    assert_counts(shoot(s, 1.6f, true), 0, 1, 0);
    assert_int_equal(compare(s).rays, 0);

    OK(ossa_gpu_group_show(s->t.group, 0, &(uint32_t){0}, &report));
    assert_counts(shoot(s, 1.6f, true), 0, 0, 1);
    const gpu_probe_hit *hits = s->hits.mapped;
    for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
        assert_near(hits[pixel].distance, 1, 0);
    }
    OK(ossa_gpu_group_show(s->t.group, 0, NULL, &report));
    assert_counts(shoot(s, 1.6f, true), 0, 0, 1);
    assert_int_equal(compare(s).rays, 0);
}

TEST(depth_rays_readback_and_cpu_agree_on_a_raised_arm) {
    ossa_model *model = creature_create_human();
    ossa_vulkan_options options = fixture_options();
    options.reader_stages =
        VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR;
    options.reader_access = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT;
    studio s = {.t = troupe_create(options, model, 1)};
    s.depth = depth_create(&s.t, SIDE);
    OK(gpu_buffer_create(gpu, sizeof(gpu_probe_hit) * SIDE * SIDE,
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_MEMORY_DOWNLOAD, &s.hits,
                         &report));
    OK(gpu_probe_create(gpu, 1, s.hits.buffer, &s.probe, &report));
    assert_counts(shoot(&s, 0, true), 0, 0, 1);

    // Without the refit, rays go on seeing the lowered arm.
    shoot(&s, 1.8f, false);
    survey stale = compare(&s);
    assert_in_range(stale.arm, 20, SIDE * SIDE / 8);
    assert_in_range(stale.rays, stale.arm, SIDE * SIDE);

    assert_counts(shoot(&s, 1.8f, true), 0, 1, 0);
    survey fresh = compare(&s);
    assert_int_equal(fresh.depth, 0);
    assert_int_equal(fresh.rays, 0);
    assert_int_equal(fresh.readback, 0);
    assert_int_equal(gpu->message_count, 0);

    check_growing_and_hiding(&s);
    gpu_probe_destroy(s.probe);
    gpu_buffer_destroy(gpu, &s.hits);
    depth_destroy(&s.depth);
    troupe_destroy(&s.t);
    ossa_model_destroy(model);
}

// The policy

static const creature_plan small = {.joint_count = 6, .vertex_count = 60, .influence_count = 2};
enum { TRIANGLES = (60 + 45) / 3 };

static ossa_vulkan_ray_counts update(troupe *t, const ossa_vulkan_policy *policy) {
    ossa_vulkan_ray_counts counts;
    troupe_begin(t);
    troupe_pose(t, 0, t->count);
    troupe_record(t);
    spy.build_count = 0;
    OK(ossa_vulkan_record_rays(t->gpu, t->commands, policy, &counts, &report));
    troupe_finish(t);
    return counts;
}

// A refit may not change which triangles are NaN, and the CPU cannot see these palettes.
TEST(poses_from_the_device_give_rays_no_nan) {
    ossa_model *model = creature_create(small);
    troupe t = troupe_create(fixture_options(), model, 1);
    update(&t, NULL);
    t.palettes[0].m[0][0] = NAN;
    t.palettes[1].m[0][3] = INFINITY;
    gpu_buffer palettes;
    OK(gpu_buffer_upload(gpu, t.palettes, sizeof *t.palettes * ossa_model_slot_count(model),
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &palettes, &report));
    ossa_vulkan_poses poses = ossa_vulkan_poses_defaults();
    poses.device_palettes.buffer = palettes.buffer;
    ossa_vulkan_ray_counts counts;
    troupe_begin(&t);
    OK(ossa_vulkan_pose(t.group, &poses, &report));
    troupe_record(&t);
    OK(ossa_vulkan_record_rays(t.gpu, t.commands, NULL, &counts, &report));
    troupe_finish(&t);
    assert_counts(counts, 0, 1, 0);
    for (uint32_t v = 0; v < 3 * TRIANGLES; v++) {
        assert_true(isfinite(ossa_vec3_length(t.positions[v])));
    }
    gpu_buffer_destroy(gpu, &palettes);
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

static bool validation_follows_builds(void) {
    uint32_t count = 0;
    vkEnumerateInstanceLayerProperties(&count, NULL);
    VkLayerProperties *layers = NEW(VkLayerProperties, count);
    vkEnumerateInstanceLayerProperties(&count, layers);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(layers[i].layerName, "VK_LAYER_KHRONOS_validation") == 0) {
            return layers[i].specVersion >= VK_MAKE_API_VERSION(0, 1, 4, 313);
        }
    }
    return false;
}

// A race need not change the picture, so it is validation that has to see a missing barrier.
TEST(validation_sees_a_missing_barrier_before_the_refit) {
    if (!validation_follows_builds()) {
        print_message("skipped: this validation layer does not follow structure builds\n");
        skip();
    }
    ossa_model *model = creature_create(small);
    troupe t = troupe_create(fixture_options(), model, 1);
    update(&t, NULL);
    assert_int_equal(gpu->message_count, 0);
    t.curves[0] = 1;
    troupe_begin(&t);
    troupe_pose(&t, 0, 1);
    gpu->quiet = true;
    spy.dropped_stages = VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR;
    OK(ossa_vulkan_record(t.gpu, t.commands, &report));
    OK(ossa_vulkan_record_rays(t.gpu, t.commands, NULL, NULL, &report));
    assert_true(gpu->message_count > 0);
    gpu->message_count = 0;
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &(VkCommandBuffer){t.commands});
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

static void shift(troupe *t, uint32_t character, uint32_t slot_count, float distance) {
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        t->palettes[character * ossa_model_slot_count(t->model) + slot].m[0][3] += distance;
    }
}

static ossa_vulkan_action rebuild_the_second(void *user, const ossa_vulkan_candidate *candidate) {
    assert_int_equal(candidate->triangle_count, TRIANGLES);
    ((ossa_vulkan_action *)user)[candidate->character] = candidate->proposal;
    return candidate->character == 1 ? OSSA_VULKAN_ACTION_REBUILD : OSSA_VULKAN_ACTION_SKIP;
}

TEST(the_policy_skips_refits_and_rebuilds_within_its_budget) {
    ossa_model *model = creature_create(small);
    troupe t = troupe_create(fixture_options(), model, 5);
    ossa_vulkan_policy policy = ossa_vulkan_policy_defaults();
    policy.rebuild_budget = 2 * TRIANGLES;
    assert_counts(update(&t, &policy), 0, 0, 5);
    assert_counts(update(&t, &policy), 5, 0, 0);
    assert_int_equal(spy.build_count, 0);

    shift(&t, 0, ossa_model_slot_count(model), 100); // walking away is no deformation
    shift(&t, 1, 3, 0.01f);
    t.curves[2 * ossa_model_curve_count(model)] = 0.5f;
    shift(&t, 3, 3, 5);
    assert_counts(update(&t, &policy), 1, 3, 1);
    assert_int_equal(spy.build_count, 1);

    for (uint32_t character = 0; character < t.count; character++) {
        shift(&t, character, 3, 5);
    }
    assert_counts(update(&t, &policy), 0, 3, 2);
    assert_counts(update(&t, &policy), 3, 0, 2);
    assert_counts(update(&t, &policy), 4, 0, 1);
    assert_counts(update(&t, &policy), 5, 0, 0);

    ossa_vulkan_action proposals[5];
    policy.decide = rebuild_the_second;
    policy.user = proposals;
    shift(&t, 4, 3, 0.01f);
    assert_counts(update(&t, &policy), 4, 0, 1);
    assert_int_equal(proposals[1], OSSA_VULKAN_ACTION_SKIP);
    assert_int_equal(proposals[4], OSSA_VULKAN_ACTION_REFIT);
    assert_counts(update(&t, NULL), 4, 1, 0); // what was skipped is still owed
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

// Each character is built with a call of its own, in the one scratch that the limit allows.
TEST(instances_carry_their_placement_and_index) {
    ossa_model *model = creature_create(small);
    ossa_vulkan_options options = fixture_options();
    options.layout = OSSA_VULKAN_LAYOUT_COMPACT;
    options.ray_scratch_limit = 1;
    troupe t = troupe_create(options, model, 2);
    gpu_buffer hits;
    gpu_probe *probe;
    OK(gpu_buffer_create(gpu, sizeof(gpu_probe_hit) * SIDE * SIDE,
                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, GPU_MEMORY_DOWNLOAD, &hits, &report));
    OK(gpu_probe_create(gpu, 2, hits.buffer, &probe, &report));
    VkAccelerationStructureInstanceKHR *instances = gpu_probe_instances(probe);
    assert_int_equal(ossa_vulkan_write_instances(t.group, NULL, NULL, instances), 2);
    assert_int_equal(instances[1].accelerationStructureReference, 0);
    update(&t, NULL);
    assert_int_equal(spy.build_count, 2);

    const ossa_matrix placements[2] = {{{{1, 0, 0, -2}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                       {{{1, 0, 0, 2}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    VkAccelerationStructureInstanceKHR pattern = {.instanceCustomIndex = 40, .mask = 1};
    ossa_vulkan_write_instances(t.group, &pattern, placements, instances);
    VkCommandBuffer commands = fixture_begin();
    gpu_probe_build(probe, commands);
    gpu_probe_trace(probe, commands,
                    &(gpu_probe_grid){{-4, -2, 2}, {8, 0, 0}, {0, 4, 0}, {0, 0, -4}}, SIDE);
    OK(gpu_submit(gpu, commands, &report));
    uint32_t meshes_seen = 0;
    for (uint32_t pixel = 0; pixel < SIDE * SIDE; pixel++) {
        gpu_probe_hit hit = ((const gpu_probe_hit *)hits.mapped)[pixel];
        uint32_t character = pixel % SIDE >= SIDE / 2;
        if (hit.distance < 1) {
            assert_int_equal(hit.custom_index, 40 + character);
            assert_true(hit.triangle < ossa_model_mesh(model, hit.geometry).triangle_count);
            meshes_seen |= 1U << (2 * character + hit.geometry);
        }
    }
    assert_int_equal(meshes_seen, 0xF);
    gpu_probe_destroy(probe);
    gpu_buffer_destroy(gpu, &hits);
    troupe_destroy(&t);
    ossa_model_destroy(model);
}

TEST(traced_groups_come_and_go_with_frames_in_flight) {
    ossa_model *model = creature_create(small);
    ossa_vulkan_options options = fixture_options();
    ossa_vulkan_reserve(&options, model, 4);
    troupe stays = troupe_create(options, model, 1);
    ossa_vulkan_ray_counts counts;
    troupe_begin(&stays);
    troupe_pose(&stays, 0, 1);
    troupe_record(&stays);
    OK(ossa_vulkan_record_rays(stays.gpu, stays.commands, NULL, &counts, &report));
    VkCommandBuffer earlier = stays.commands;

    troupe_begin(&stays);
    troupe visitors = troupe_join(stays.gpu, model, 4); // replaces the scratch
    troupe_pose(&visitors, 1, 3);
    assert_refused(ossa_vulkan_record_rays(stays.gpu, stays.commands, NULL, NULL, &report),
                   OSSA_ERROR_ARGUMENT, "ossa_vulkan_record");
    troupe_record(&stays);
    OK(ossa_vulkan_record_rays(stays.gpu, stays.commands, NULL, &counts, &report));
    assert_counts(counts, 2, 0, 3);
    troupe_leave(&visitors);
    OK(gpu_submit(gpu, earlier, &report));
    troupe_finish(&stays);
    assert_counts(update(&stays, NULL), 1, 0, 0);
    troupe_destroy(&stays);
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(depth_rays_readback_and_cpu_agree_on_a_raised_arm),
        GPU_TEST(poses_from_the_device_give_rays_no_nan),
        GPU_TEST(validation_sees_a_missing_barrier_before_the_refit),
        GPU_TEST(the_policy_skips_refits_and_rebuilds_within_its_budget),
        GPU_TEST(instances_carry_their_placement_and_index),
        GPU_TEST(traced_groups_come_and_go_with_frames_in_flight)};
    return RUN_GPU_TESTS(tests, true);
}
