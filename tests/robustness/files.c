#include "robustness/files.h"

#include "base/memory.h"
#include <ossa/graph_file.h>
#include <stdio.h>
#include <string.h>

#define SEEDS TEST_DATA_DIR "/../../fuzz/seeds"

enum { LARGEST_FILE = 1 << 16 };

test_files files;

static ossa_bytes read_file(const char *path) {
    ossa_bytes bytes = {.data = ossa_allocate(NULL, LARGEST_FILE, 1)};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    bytes.size = fread(bytes.data, 1, LARGEST_FILE, file);
    fclose(file);
    return bytes;
}

ossa_load_options test_options_for(ossa_bytes file, test_memory *memory) {
    ossa_load_options options = ossa_load_defaults();
    options.allocator = test_allocator(memory);
    options.data = file.data;
    options.data_size = file.size;
    return options;
}

int test_files_load(void **state) {
    (void)state;
    static const char path[] = TEST_DATA_DIR "/gltf/everything.gltf";
    ossa_report report = {0};
    files.gltf = read_file(path);
    files.bvh = read_file(SEEDS "/walk.bvh");
    files.graph = read_file(SEEDS "/everything.json");
    assert_ok(ossa_load_graph(SEEDS "/everything.json", NULL, &files.program, &report), &report);
    assert_ok(ossa_load_scene(path, NULL, &files.scene, &report), &report);
    assert_ok(ossa_write_glb(files.scene, &files.glb, &report), &report);
    assert_ok(ossa_bake_model(files.scene, NULL, &files.model, &report), &report);
    const void *baked = ossa_model_bytes(files.model, &files.baked.size);
    files.baked.data = ossa_allocate(NULL, files.baked.size, 1);
    memcpy(files.baked.data, baked, files.baked.size);
    return 0;
}

int test_files_release(void **state) {
    (void)state;
    ossa_bytes *all[] = {&files.gltf,  &files.glb,   &files.bvh,
                         &files.baked, &files.graph, &files.program};
    for (size_t i = 0; i < OSSA_COUNT_OF(all); i++) {
        ossa_bytes_release(all[i]);
    }
    ossa_scene_destroy(files.scene);
    ossa_model_destroy(files.model);
    return 0;
}
