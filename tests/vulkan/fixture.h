// What the Vulkan tests share: a device with synchronization validation, a group of characters on
// it, and the comparison of their vertices with the CPU's.
#ifndef TESTS_VULKAN_FIXTURE_H
#define TESTS_VULKAN_FIXTURE_H

#include "gpu/gpu.h"
#include "vulkan/creature.h"
#include "vulkan/spy.h"
#include <ossa/vulkan_readback.h>

extern gpu_device *gpu;
extern ossa_report report;

#define OK(call) assert_ok(call, &report)

#define assert_refused(call, result, text)                                                         \
    do {                                                                                           \
        assert_int_equal(call, result);                                                            \
        assert_contains(report.message, text);                                                     \
    } while (0)

// Any validation message fails the test that caused it, and so does a leaked Vulkan object.
#define GPU_TEST(name) cmocka_unit_test_teardown(name, fixture_end_test)
#define RUN_GPU_TESTS(tests, ray_tracing)                                                          \
    (fixture_open(ray_tracing) ? fixture_close(cmocka_run_group_tests(tests, NULL, NULL))          \
                               : TEST_SKIPPED)

bool fixture_open(bool ray_tracing);
int fixture_close(int failure_count);
int fixture_end_test(void **state);

// Zeroed, and freed when the test ends.
void *fixture_allocate(size_t count, size_t element_size);
#define NEW(type, count) ((type *)fixture_allocate(count, sizeof(type)))

// The device's handles, with the spy as the loader.
ossa_vulkan_device fixture_handles(void);

// Options with no room, which ossa_vulkan_reserve then has to get right, and with debug labels.
ossa_vulkan_options fixture_options(void);

VkCommandBuffer fixture_begin(void);

// Copies part of a buffer to the CPU, and waits for it.
const void *fixture_download(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);

// Characters of one model, and a readback of all their vertices.
typedef struct troupe {
    ossa_vulkan *vulkan;
    const ossa_model *model;
    ossa_vulkan_model *uploaded;
    ossa_vulkan_group *group;
    ossa_vulkan_readback *readback;
    uint32_t count, vertex_stride;
    uint64_t frame;
    VkCommandBuffer commands;

    // For each character: the pose that it is expected to have, and the vertices that came back.
    ossa_matrix *palettes;
    float *curves;
    ossa_skinning skinning;
    ossa_vec3 *positions, *normals;
    ossa_vec4 *tangents;
} troupe;

// Joins an ossa_vulkan that the caller destroys. The poses start as identities.
troupe troupe_join(ossa_vulkan *vulkan, const ossa_model *model, uint32_t count);
void troupe_leave(troupe *t);

// The same with an ossa_vulkan of its own, whose capacities grow by what it needs.
troupe troupe_create(ossa_vulkan_options options, const ossa_model *model, uint32_t count);
void troupe_destroy(troupe *t);

// Gives each slot a random motion and each curve a random value. A distorted palette also has
// uneven scales and mirrors.
void troupe_shuffle(troupe *t, test_random *random, bool distorted);

void troupe_begin(troupe *t);
void troupe_pose(troupe *t, uint32_t first, uint32_t count);

// Records the deformation and the readback. Finishing submits them, waits and fetches.
void troupe_record(troupe *t);
void troupe_finish(troupe *t);
uint64_t troupe_fetch(troupe *t);

// All of the above for the whole group.
void troupe_run(troupe *t);

// The fetched vertices must be those that the CPU makes of the troupe's poses.
void troupe_check_character(const troupe *t, uint32_t character);
void troupe_check(const troupe *t);

#endif
