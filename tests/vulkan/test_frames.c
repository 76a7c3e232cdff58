// What lasts across frames: the ring, readbacks, previous positions, and things that come and go.
#include "vulkan/fixture.h"

#include <ossa/vulkan_animation.h>
#include <string.h>

static ossa_model *model;

// The GPU runs only once the CPU has recorded three frames, and has gone on to other poses.
TEST(frames_in_flight_keep_their_own_poses) {
    enum { IN_FLIGHT = 3 };
    ossa_vulkan_options options = fixture_options();
    options.frames_in_flight = IN_FLIGHT;
    troupe t = troupe_create(options, model, 2);
    VkCommandBuffer waiting[IN_FLIGHT];
    for (uint64_t frame = 1; frame <= 3 * IN_FLIGHT; frame++) {
        if (frame > IN_FLIGHT) {
            OK(gpu_submit(gpu, waiting[frame % IN_FLIGHT], &report));
        }
        troupe_begin(&t);
        assert_int_equal(t.frame, frame);
        troupe_shuffle(&t, &(test_random){frame}, false);
        troupe_pose(&t, 0, 2);
        troupe_record(&t);
        waiting[frame % IN_FLIGHT] = t.commands;
        uint64_t arrived = troupe_fetch(&t);
        assert_int_equal(arrived, frame > IN_FLIGHT ? frame - IN_FLIGHT : 0);
        ossa_stream in_place;
        assert_int_equal(ossa_vulkan_readback_peek(t.readback, &in_place), arrived);
        if (arrived > 0) {
            troupe_shuffle(&t, &(test_random){arrived}, false);
            troupe_check(&t);
            assert_memory_equal((const char *)in_place.data + 9 * in_place.stride, &t.positions[9],
                                sizeof(ossa_vec3));
        }
    }
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, IN_FLIGHT, waiting);
    troupe_destroy(&t);
}

TEST(chosen_ranges_arrive_one_after_another) {
    troupe t = troupe_create(fixture_options(), model, 2);
    const ossa_vulkan_range ranges[] = {{t.vertex_stride + 7, 2}, {0, 0}, {3, 1}};
    ossa_vulkan_readback_options options = ossa_vulkan_readback_defaults();
    options.range_count = 3;
    options.ranges = ranges;
    ossa_vulkan_readback *readback;
    OK(ossa_vulkan_readback_create(t.gpu, &options, &readback, &report));
    troupe_shuffle(&t, &(test_random){1}, false);
    troupe_begin(&t);
    troupe_pose(&t, 0, 2);
    troupe_record(&t);
    ossa_vulkan_readback_record(readback, t.commands);
    troupe_finish(&t);
    assert_string_equal(spy.labels, "[ossa deform][ossa readback][ossa readback]");

    ossa_vec3 points[3][2] = {0}; // the second of each is a normal, which was not asked for
    ossa_stream positions = {&points[0][0], sizeof *points},
                normals = {&points[0][1], sizeof *points};
    assert_int_equal(ossa_vulkan_readback_fetch(readback, positions, normals, (ossa_stream){0}), 1);
    assert_vec3_near(points[0][0], t.positions[t.vertex_stride + 7], 0);
    assert_vec3_near(points[1][0], t.positions[t.vertex_stride + 8], 0);
    assert_vec3_near(points[2][0], t.positions[3], 0);
    assert_near(ossa_vec3_length(points[2][1]), 0, 0);
    ossa_vulkan_readback_destroy(readback);

    options.range_count = 1;
    options.ranges = &(ossa_vulkan_range){UINT32_MAX, 2};
    assert_refused(ossa_vulkan_readback_create(t.gpu, &options, &readback, &report),
                   OSSA_ERROR_ARGUMENT, "ranges[0]");
    troupe_destroy(&t);
}

// Moves a character to that height, and nowhere for a negative one.
static void lift(troupe *t, uint32_t character, float height) {
    uint32_t slot_count = ossa_model_slot_count(model);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        t->palettes[character * slot_count + slot].m[1][3] = height;
    }
    if (height >= 0) {
        troupe_pose(t, character, 1);
    }
}

TEST(previous_positions_trail_by_one_frame) {
    ossa_vulkan_options options = fixture_options();
    options.previous_positions = true;
    troupe t = troupe_create(options, model, 2);
    ossa_vulkan_info info = ossa_vulkan_describe(t.gpu);
    // The second character appears in the third frame, and the first rests in the next two.
    const float heights[][2] = {{1, -1}, {3, -1}, {7, 5}, {-1, 6}, {-1, -1}, {15, 6}};
    const float motions[][2] = {{0, NAN}, {2, NAN}, {4, 0}, {0, 1}, {0, 0}, {8, 0}};
    for (size_t frame = 0; frame < sizeof heights / sizeof *heights; frame++) {
        troupe_begin(&t);
        lift(&t, 1, heights[frame][1]);
        lift(&t, 0, heights[frame][0]);
        troupe_record(&t);
        troupe_finish(&t);
        const ossa_vec4 *previous =
            fixture_download(info.output_buffer, info.previous_positions.offset,
                             2 * sizeof *previous * t.vertex_stride);
        for (uint32_t i = 0; i < 2 && !isnan(motions[frame][i]); i++) {
            uint32_t v = i * t.vertex_stride + 100;
            assert_near(t.positions[v].y - previous[v].y, motions[frame][i], 1e-5);
        }
    }
    troupe_destroy(&t);
}

TEST(memory_is_reused_only_when_its_frames_have_finished) {
    ossa_model *other = creature_create((creature_plan){5, 500, 2, true});
    ossa_vulkan_options options = fixture_options();
    ossa_vulkan_reserve(&options, other, 3);
    troupe stays = troupe_create(options, model, 2);
    test_random random = {2};
    for (int round = 0; round < 3; round++) {
        troupe_begin(&stays);
        troupe visitor = troupe_join(stays.gpu, other, 3);
        troupe_shuffle(&stays, &random, false);
        troupe_shuffle(&visitor, &random, true);
        troupe_pose(&visitor, 2, 1);
        troupe_pose(&stays, 0, 2);
        troupe_pose(&visitor, 0, 2);
        spy.dispatch_count = 0;
        troupe_record(&stays);
        assert_int_equal(spy.dispatch_count, 1);
        ossa_vulkan_readback_record(visitor.readback, stays.commands);
        if (round == 1) {
            troupe_leave(&visitor); // with its commands not yet submitted
            ossa_vulkan_model *refused;
            assert_refused(ossa_vulkan_model_create(stays.gpu, other, &refused, &report),
                           OSSA_ERROR_LIMIT, "static capacity");
            ossa_vulkan_group *no_room;
            assert_refused(ossa_vulkan_group_create(stays.uploaded, NULL, &no_room, &report),
                           OSSA_ERROR_LIMIT, "vertex capacity");
        }
        troupe_finish(&stays);
        troupe_check(&stays);
        if (round != 1) {
            troupe_fetch(&visitor);
            troupe_check(&visitor);
            troupe_leave(&visitor);
        }
    }
    troupe_destroy(&stays);
    ossa_model_destroy(other);
}

TEST(wrong_poses_are_refused) {
    troupe t = troupe_create(fixture_options(), model, 3);
    ossa_vulkan_poses poses = ossa_vulkan_poses_defaults();
    assert_refused(ossa_vulkan_pose(t.group, &poses, &report), OSSA_ERROR_ARGUMENT, "begin_frame");
    troupe_begin(&t);
    assert_refused(ossa_vulkan_pose(t.group, &poses, &report), OSSA_ERROR_ARGUMENT, "palettes");
    troupe_pose(&t, 1, 1);
    troupe_pose(&t, 1, 1);
    poses.palettes = t.palettes;
    assert_refused(ossa_vulkan_pose(t.group, &poses, &report), OSSA_ERROR_LIMIT, "upload capacity");
    assert_refused(ossa_vulkan_record(t.gpu, t.commands, &report), OSSA_ERROR_ARGUMENT,
                   "character 1 of a group is posed twice");
    OK(gpu_submit(gpu, t.commands, &report));
    assert_int_equal(ossa_vulkan_group_mesh(t.group, 3, 0).vertex_count, 0);
    troupe_destroy(&t);
}

// The other tests rest on this: that validation would notice.
TEST(validation_sees_missing_barriers) {
    troupe t = troupe_create(fixture_options(), model, 1);
    gpu->quiet = true;
    spy.dropped_stages = VK_PIPELINE_STAGE_TRANSFER_BIT;
    troupe_begin(&t);
    troupe_pose(&t, 0, 1);
    troupe_record(&t);
    assert_true(gpu->message_count > 0);
    gpu->message_count = 0;
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &(VkCommandBuffer){t.commands});
    troupe_destroy(&t);
}

static ossa_result make_everything(ossa_vulkan *vulkan, const test_memory *memory) {
    ossa_vulkan_model *uploaded = NULL;
    ossa_vulkan_group *group = NULL;
    ossa_vulkan_readback *readback = NULL;
    ossa_vulkan_crowd *crowd = NULL;
    bool made = ossa_vulkan_model_create(vulkan, model, &uploaded, &report) == OSSA_OK &&
                ossa_vulkan_group_create(uploaded, NULL, &group, &report) == OSSA_OK &&
                ossa_vulkan_readback_create(vulkan, NULL, &readback, &report) == OSSA_OK &&
                ossa_vulkan_crowd_create(vulkan, model, NULL, &crowd, &report) == OSSA_OK;
    if (made) {
        size_t before = memory->allocation_count;
        ossa_vulkan_crowd_job job = ossa_vulkan_crowd_job_defaults();
        job.characters = &(ossa_vulkan_character){.scale = 1};
        ossa_vulkan_poses poses;
        VkCommandBuffer commands = fixture_begin();
        ossa_vulkan_begin_frame(vulkan);
        OK(ossa_vulkan_animate(crowd, commands, &job, &poses, &report));
        OK(ossa_vulkan_pose(group, &poses, &report));
        OK(ossa_vulkan_record(vulkan, commands, &report));
        ossa_vulkan_readback_record(readback, commands);
        vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &commands);
        assert_int_equal(memory->allocation_count, before);
    }
    ossa_vulkan_crowd_destroy(crowd);
    ossa_vulkan_readback_destroy(readback);
    ossa_vulkan_group_destroy(group);
    ossa_vulkan_model_destroy(uploaded);
    return made ? OSSA_OK : report.result;
}

TEST(any_allocation_may_fail_and_a_frame_makes_none) {
    ossa_vulkan_device handles = fixture_handles();
    ossa_vulkan_options options = fixture_options();
    options.previous_positions = true;
    ossa_vulkan_reserve(&options, model, 1);
    test_memory memory = {0};
    options.allocator = test_allocator(&memory);
    ossa_vulkan *vulkan = NULL;
    for (size_t step = 1; !vulkan; step++) {
        assert_int_equal(memory.live_count, 0);
        memory.fail_at = memory.allocation_count + step;
        ossa_result result = ossa_vulkan_create(&handles, &options, &vulkan, &report);
        assert_int_equal(result, vulkan ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
    }
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t step = 1; result == OSSA_ERROR_OUT_OF_MEMORY; step++) {
        memory.fail_at = memory.allocation_count + step;
        result = make_everything(vulkan, &memory);
    }
    OK(result);
    ossa_vulkan_destroy(vulkan);
    assert_int_equal(memory.live_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(frames_in_flight_keep_their_own_poses),
        GPU_TEST(chosen_ranges_arrive_one_after_another),
        GPU_TEST(previous_positions_trail_by_one_frame),
        GPU_TEST(memory_is_reused_only_when_its_frames_have_finished),
        GPU_TEST(wrong_poses_are_refused),
        GPU_TEST(validation_sees_missing_barriers),
        GPU_TEST(any_allocation_may_fail_and_a_frame_makes_none)};
    model = creature_create((creature_plan){8, 150, 3, false});
    int status = RUN_GPU_TESTS(tests, false);
    ossa_model_destroy(model);
    return status;
}
