// Assimp has its own memory; this fails each of the allocations that ossa makes around it.
#include "support/support.h"

#include <ossa/io.h>

TEST(survives_running_out_of_memory) {
    static const char *const paths[] = {TEST_DATA_DIR "/formats/rig.fbx",
                                        TEST_DATA_DIR "/formats/slide.dae"};
    for (size_t p = 0; p < sizeof paths / sizeof *paths; p++) {
        ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
        for (size_t failing = 1; result != OSSA_OK; failing++) {
            test_memory memory = {.fail_at = failing};
            ossa_load_options options = ossa_load_defaults();
            options.allocator = test_allocator(&memory);
            ossa_scene *scene;
            result = ossa_load_scene(paths[p], &options, &scene, NULL);
            assert_int_equal(result, memory.allocation_count < failing ? OSSA_OK
                                                                       : OSSA_ERROR_OUT_OF_MEMORY);
            ossa_scene_destroy(scene);
            assert_int_equal(memory.live_count, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(survives_running_out_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
