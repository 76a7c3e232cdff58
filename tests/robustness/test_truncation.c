// Cuts each kind of file at every length: a clean error, and no leak.
#include "robustness/files.h"

#include "fuzz/exercise.h"
#include <ossa/graph_file.h>
#include <stdlib.h>
#include <string.h>

typedef ossa_result loader(const char *name, const ossa_load_options *options, ossa_report *report);

static ossa_result load_model(const char *name, const ossa_load_options *options,
                              ossa_report *report) {
    ossa_model *model;
    ossa_result result = ossa_load_model(name, options, &model, report);
    if (model) {
        exercise_model(model);
    }
    ossa_model_destroy(model);
    return result;
}

static ossa_result load_graph(const char *name, const ossa_load_options *options,
                              ossa_report *report) {
    ossa_bytes program;
    ossa_result result = ossa_load_graph(name, options, &program, report);
    ossa_bytes_release(&program);
    return result;
}

// Returns the shortest length that loads without a warning. Each cut is a block of its own, so
// that overruns show.
static size_t cut_everywhere(const char *name, ossa_bytes file, loader *load) {
    size_t shortest = file.size;
    for (size_t size = file.size; size-- > 0;) {
        ossa_bytes cut = {.data = memcpy(exercise_memory(size, 1), file.data, size), .size = size};
        test_memory memory = {0};
        ossa_load_options options = test_options_for(cut, &memory);
        ossa_report report = {0};
        ossa_result result = load(name, &options, &report);
        free(cut.data);
        assert_int_equal(memory.live_count, 0);
        if (result == OSSA_OK) {
            shortest = report.warning_count == 0 ? size : shortest;
        } else {
            assert_int_equal(result, OSSA_ERROR_MALFORMED);
            assert_true(report.message[0] != '\0');
        }
    }
    return shortest;
}

// Parsing is quadratic over all the cuts, so this file is a small one.
TEST(gltf_text) {
    static char text[] =
        "\xEF\xBB\xBF{\"asset\":{\"version\":\"2.0\"},"
        "\"nodes\":[{\"name\":\"\\u00e9\xC3\xA9\",\"mesh\":0,\"scale\":[1e0,-2.5,3]}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"mode\":0}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5120,\"type\":\"VEC3\",\"count\":1}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":3}],"
        "\"buffers\":[{\"byteLength\":3,\"uri\":\"data:;base64,AQID\"}]}\n";
    ossa_bytes file = {.data = (uint8_t *)text, .size = strlen(text)};
    assert_int_equal(cut_everywhere("a.gltf", file, load_model), file.size - 1);
}

TEST(binary_gltf) {
    assert_int_equal(cut_everywhere("a.glb", files.glb, load_model), files.glb.size);
}

// A tool may have cut the binary data and then written the right sizes around it.
TEST(binary_gltf_with_a_short_buffer) {
    uint32_t json_size;
    memcpy(&json_size, files.glb.data + 12, sizeof json_size);
    size_t start = 20 + json_size + 8;
    for (uint32_t length = 0; start + length < files.glb.size; length += 4) {
        ossa_bytes cut = {.size = start + length};
        cut.data = memcpy(exercise_memory(cut.size, 1), files.glb.data, cut.size);
        memcpy(cut.data + 8, &(uint32_t){(uint32_t)cut.size}, sizeof length);
        memcpy(cut.data + start - 8, &length, sizeof length);
        test_memory memory = {0};
        ossa_load_options options = test_options_for(cut, &memory);
        ossa_report report = {0};
        assert_int_equal(load_model(NULL, &options, &report), OSSA_ERROR_MALFORMED);
        assert_contains(report.message, "buffers[0]: the data is cut short");
        free(cut.data);
    }
}

TEST(baked_file) {
    assert_int_equal(cut_everywhere("a.ossa", files.baked, load_model), files.baked.size);
}

// A BVH file has no end mark, so a cut inside its last number cannot be seen.
TEST(bvh) {
    assert_int_equal(cut_everywhere("a.bvh", files.bvh, load_model),
                     files.bvh.size - strlen(".4\n"));
}

TEST(graph_text) {
    assert_int_equal(cut_everywhere("a.json", files.graph, load_graph), files.graph.size - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_text),
        cmocka_unit_test(binary_gltf),
        cmocka_unit_test(binary_gltf_with_a_short_buffer),
        cmocka_unit_test(baked_file),
        cmocka_unit_test(bvh),
        cmocka_unit_test(graph_text),
    };
    return cmocka_run_group_tests(tests, test_files_load, test_files_release);
}
