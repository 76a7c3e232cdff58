// One small file of each format that ossa parses itself, in memory.
#ifndef TESTS_ROBUSTNESS_FILES_H
#define TESTS_ROBUSTNESS_FILES_H

#include "support/support.h"
#include <ossa/io.h>

typedef struct test_files {
    ossa_bytes gltf, glb, bvh, baked, graph, program;
    ossa_scene *scene; // of the glTF file
    ossa_model *model;
} test_files;

extern test_files files;

// For cmocka_run_group_tests.
int test_files_load(void **state);
int test_files_release(void **state);

ossa_load_options test_options_for(ossa_bytes file, test_memory *memory);

#endif
