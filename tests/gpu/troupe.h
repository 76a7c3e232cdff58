// What the GPU tests share on every back end: a group of characters, and the comparison of their
// vertices with the CPU's.
#ifndef TESTS_GPU_TROUPE_H
#define TESTS_GPU_TROUPE_H

#include "gpu/creature.h"
#include <ossa/gpu_readback.h>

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
void fixture_free_all(void);

// Each back end has these, and fixture_open, fixture_close and fixture_end_test.
ossa_gpu *backend_create(const ossa_gpu_options *options);
bool backend_traces_rays(void);
void *backend_begin(void);
void backend_submit(void *commands); // and waits
void backend_wait(void);
const void *backend_download(ossa_gpu_handle buffer, uint64_t offset, uint64_t size);

// Options with no room, which ossa_gpu_reserve then has to get right.
ossa_gpu_options troupe_options(void);

// Characters of one model, and a readback of all their vertices.
typedef struct troupe {
    ossa_gpu *gpu;
    const ossa_model *model;
    ossa_gpu_model *uploaded;
    ossa_gpu_group *group;
    ossa_gpu_readback *readback;
    uint32_t count, vertex_stride;
    uint64_t frame;
    void *commands;

    // For each character: the pose that it is expected to have, and the vertices that came back.
    ossa_matrix *palettes;
    float *curves;
    ossa_skinning skinning;
    ossa_vec3 *positions, *normals;
    ossa_vec4 *tangents;
} troupe;

// Joins an ossa_gpu that the caller destroys. The poses start as identities.
troupe troupe_join(ossa_gpu *gpu, const ossa_model *model, uint32_t count);
void troupe_leave(troupe *t);

// The same with an ossa_gpu of its own, whose capacities grow by what it needs.
troupe troupe_open(ossa_gpu_options options, const ossa_model *model, uint32_t count);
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
