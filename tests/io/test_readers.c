// The FBX, COLLADA and OBJ readers, with each file cut at every length and each allocation failed.
#include "support/support.h"

#include <ossa/io.h>
#include <stdlib.h>
#include <string.h>

#define SEEDS TEST_DATA_DIR "/../../fuzz/seeds/"

typedef struct outcome {
    ossa_result result;
    ossa_report report;
    uint32_t parts; // nodes, meshes and channels
} outcome;

// Each cut is a block of its own, so that overruns show.
static outcome load(const char *path, test_file file, size_t size, test_memory *memory) {
    void *cut = malloc(size + (size == 0));
    assert_non_null(cut);
    ossa_load_options options = ossa_load_defaults();
    options.allocator = test_allocator(memory);
    options.data = memcpy(cut, file.data, size);
    options.data_size = size;
    outcome got = {0};
    ossa_scene *scene;
    got.result = ossa_load_scene(path, &options, &scene, &got.report);
    got.parts = scene ? scene->node_count + scene->mesh_count : 0;
    for (uint32_t c = 0; scene && c < scene->clip_count; c++) {
        got.parts += scene->clips[c].channel_count;
    }
    ossa_scene_destroy(scene);
    free(cut);
    assert_int_equal(memory->live_count, 0);
    return got;
}

static void fail_each_allocation(const char *path) {
    test_file file = test_read_file(path);
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; result != OSSA_OK; failing++) {
        test_memory memory = {.fail_at = failing};
        outcome got = load(path, file, file.size, &memory);
        result = got.result;
        if (result != (memory.allocation_count < failing ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY)) {
            fail_msg("%s: allocation %zu gave %d: %s", path, failing, result, got.report.message);
        }
    }
    free(file.block);
}

// A format with an end must say that the file is cut short, warn, or have lost nothing.
static void cut_everywhere(const char *path, bool has_end) {
    test_file file = test_read_file(path);
    outcome whole = load(path, file, file.size, &(test_memory){0});
    assert_ok(whole.result, &whole.report);
    for (size_t size = 1; size < file.size; size++) {
        outcome got = load(path, file, size, &(test_memory){0});
        if (got.result != OSSA_OK) {
            assert_int_equal(got.result, OSSA_ERROR_MALFORMED);
            assert_contains(got.report.message, has_end ? "cut short" : " ");
        } else if (has_end && got.report.warning_count == whole.report.warning_count) {
            assert_int_equal(got.parts, whole.parts);
        }
    }
    free(file.block);
}

TEST(every_allocation_may_fail) {
    static const char *const paths[] = {
        SEEDS "everything.fbx",
        SEEDS "binary.fbx",
        SEEDS "version-6.fbx",
        SEEDS "everything.dae",
        SEEDS "archive.zae",
        SEEDS "everything.obj",
#ifdef TEST_HAS_ASSIMP
        TEST_DATA_DIR "/legacy/slide.smd",
#endif
    };
    for (size_t p = 0; p < sizeof paths / sizeof *paths; p++) {
        fail_each_allocation(paths[p]);
    }
}

TEST(fbx_is_seen_to_be_cut_short) {
    cut_everywhere(SEEDS "everything.fbx", true);
    cut_everywhere(SEEDS "binary.fbx", true);
    cut_everywhere(SEEDS "version-6.fbx", true);
    cut_everywhere(SEEDS "version-6-big-endian.fbx", true);
}

TEST(collada_is_seen_to_be_cut_short) {
    cut_everywhere(SEEDS "everything.dae", true);
    cut_everywhere(SEEDS "archive.zae", true);
}

// Any line of an OBJ file may be its last.
TEST(obj_survives_every_cut) {
    cut_everywhere(SEEDS "everything.obj", false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(fbx_is_seen_to_be_cut_short),
        cmocka_unit_test(collada_is_seen_to_be_cut_short),
        cmocka_unit_test(obj_survives_every_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
