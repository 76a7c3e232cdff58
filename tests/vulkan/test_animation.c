// Crowds against the limits of the device and of the frame.
#include "gpu/scene.h"
#include "vulkan/fixture.h"

#include <ossa/vulkan_animation.h>

TEST(a_chain_longer_than_a_workgroup_is_composed_in_passes) {
    ossa_model *model = creature_create((creature_plan){300, 60, 3, true});
    spy.max_threads = 128;
    check_poses(model, scene_options(16, false));
    ossa_model_destroy(model);
}

TEST(a_crowd_past_the_devices_limits_is_split) {
    ossa_model *model = creature_create((creature_plan){30, 60, 3, false});
    spy.max_storage_range = 1 << 20;
    spy.max_workgroups = 5;
    check_poses(model, scene_options(1400, true));
    assert_true(spy.dispatch_count >= 9); // three to change, three to animate, and more to deform
    ossa_model_destroy(model);
}

// The first character is posed by the CPU, the others by the GPU, in the same group and frame.
TEST(a_character_changes_sides_without_a_pop) {
    ossa_model *model = creature_create_human();
    scene s = scene_create(model, scene_options(4, false));
    scene_shuffle(&s, &(test_random){3});
    s.characters[0] = s.characters[3];
    scene_animate_on_the_cpu(&s);
    troupe_begin(&s.t);
    troupe_pose(&s.t, 0, 1);
    ossa_vulkan_crowd_job job = ossa_vulkan_crowd_job_defaults();
    job.first = 1;
    scene_animate(&s, job);
    troupe_record(&s.t);
    troupe_finish(&s.t);
    troupe_check(&s.t);
    assert_string_equal(spy.labels, "[ossa animate][ossa deform][ossa readback]");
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
    job.characters = NEW(ossa_vulkan_character, 100);
    OK(ossa_vulkan_animate(crowd, commands, &job, NULL, &report));
    job.count = 1;
    assert_refused(ossa_vulkan_animate(crowd, commands, &job, NULL, &report), OSSA_ERROR_LIMIT,
                   "upload capacity");
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &commands);
    ossa_vulkan_crowd_destroy(crowd);
    ossa_vulkan_destroy(vulkan);
    ossa_model_destroy(stranger);
    ossa_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_chain_longer_than_a_workgroup_is_composed_in_passes),
        GPU_TEST(a_crowd_past_the_devices_limits_is_split),
        GPU_TEST(a_character_changes_sides_without_a_pop),
        GPU_TEST(a_frame_uploads_64_bytes_a_character)};
    return RUN_GPU_TESTS(tests, false);
}
