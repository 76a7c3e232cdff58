// Fails every allocation in turn. A call must then say so, and hold on to nothing.
#include "robustness/files.h"

#include "demo/demo.h"
#include <ossa/attach.h>
#include <ossa/graph_file.h>
#include <ossa/ragdoll.h>
#include <ossa/retarget.h>
#include <ossa/springs.h>
#include <stdlib.h>

// Does something with memory from the allocator, and frees what that gave.
typedef ossa_result job(test_memory *memory, ossa_report *report);

static ossa_model *character;

static void fail_each_allocation(job *run) {
    for (size_t fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        ossa_report report = {0};
        ossa_result result = run(&memory, &report);
        assert_int_equal(memory.live_count, 0);
        if (memory.allocation_count < fail_at) {
            assert_ok(result, &report);
            assert_true(fail_at > 1);
            return;
        }
        if (result != OSSA_ERROR_OUT_OF_MEMORY || report.result != result) {
            fail_msg("allocation %zu failed, but the result is %d: %s", fail_at, result,
                     report.message);
        }
    }
}

static ossa_result load_model(ossa_bytes file, test_memory *memory, ossa_report *report) {
    ossa_bake_options bake = ossa_bake_defaults();
    bake.tolerance = 0.05f;
    bake.generate_tangents = true;
    ossa_load_options options = test_options_for(file, memory);
    options.bake = &bake;
    ossa_model *model;
    ossa_result result = ossa_load_model(NULL, &options, &model, report);
    assert_true((result == OSSA_OK) == (model != NULL));
    ossa_model_destroy(model);
    return result;
}

static ossa_result import_gltf(test_memory *memory, ossa_report *report) {
    return load_model(files.gltf, memory, report);
}

static ossa_result import_bvh(test_memory *memory, ossa_report *report) {
    return load_model(files.bvh, memory, report);
}

static ossa_result open_baked(test_memory *memory, ossa_report *report) {
    return load_model(files.baked, memory, report);
}

static ossa_result convert(const char *path, ossa_bytes file, test_memory *memory,
                           ossa_report *report) {
    ossa_load_options options = test_options_for(file, memory);
    ossa_scene *scene;
    ossa_bytes glb = {0};
    ossa_result result = ossa_load_scene(path, &options, &scene, report);
    if (result == OSSA_OK) {
        scene->skins[0].inverse_binds = NULL;
        scene->clips[0].duration = 9;
        result = ossa_write_glb(scene, &glb, report);
    }
    assert_true((result == OSSA_OK) == (glb.data != NULL));
    ossa_bytes_release(&glb);
    ossa_scene_destroy(scene);
    return result;
}

static ossa_result convert_glb(test_memory *memory, ossa_report *report) {
    return convert(NULL, files.glb, memory, report);
}

static ossa_result convert_baked(test_memory *memory, ossa_report *report) {
    return convert(NULL, files.baked, memory, report);
}

static ossa_result convert_from_disk(test_memory *memory, ossa_report *report) {
    return convert(TEST_DATA_DIR "/cases/buffer-name-is-escaped.gltf", (ossa_bytes){0}, memory,
                   report);
}

// The writer's copy of the scene needs a twin joint, a common root and a weighted prop.
static ossa_result write_unusual_skin(test_memory *memory, ossa_report *report) {
    ossa_load_options options = test_options_for(files.glb, memory);
    ossa_scene *scene;
    ossa_bytes glb = {0};
    ossa_result result = ossa_load_scene(NULL, &options, &scene, report);
    if (result == OSSA_OK) {
        scene->skins[0] = (ossa_scene_skin){"", 3, (const uint32_t[]){1, 5, 1}, NULL};
        scene->meshes[1].primitives[0] = scene->meshes[0].primitives[0];
        scene->meshes[1].primitives[0].morph_count = 0;
        scene->nodes[3].skin = 0;
        result = ossa_write_glb(scene, &glb, report);
    }
    ossa_bytes_release(&glb);
    ossa_scene_destroy(scene);
    return result;
}

static ossa_result attach_clips(test_memory *memory, ossa_report *report) {
    ossa_load_options options = test_options_for(files.glb, memory);
    ossa_scene *scene;
    ossa_result result = ossa_load_scene(NULL, &options, &scene, report);
    if (result == OSSA_OK) {
        result = ossa_scene_attach_clips(scene, files.scene, "again", report);
    }
    ossa_scene_destroy(scene);
    return result;
}

static ossa_result load_and_bind_graph(test_memory *memory, ossa_report *report) {
    ossa_load_options load = test_options_for(files.graph, memory);
    ossa_graph_options options = ossa_graph_defaults();
    options.allocator = load.allocator;
    ossa_bytes program;
    ossa_graph *graph = NULL;
    ossa_result result = ossa_load_graph(NULL, &load, &program, report);
    if (result == OSSA_OK) {
        result = ossa_graph_create(character, &program, &options, &graph, report);
    }
    ossa_graph_destroy(graph);
    ossa_bytes_release(&program);
    return result;
}

static ossa_result create_springs(test_memory *memory, ossa_report *report) {
    ossa_allocator allocator = test_allocator(memory);
    ossa_springs *springs;
    ossa_result result = ossa_springs_create(files.model, NULL, &allocator, &springs, report);
    ossa_springs_destroy(springs);
    return result;
}

static ossa_result fit_ragdoll(test_memory *memory, ossa_report *report) {
    ossa_allocator allocator = test_allocator(memory);
    ossa_ragdoll *ragdoll;
    ossa_result result = ossa_ragdoll_create(character, NULL, &allocator, &ragdoll, report);
    ossa_ragdoll_destroy(ragdoll);
    return result;
}

static ossa_result create_retargeter(test_memory *memory, ossa_report *report) {
    ossa_retarget_options options = ossa_retarget_defaults();
    options.allocator = test_allocator(memory);
    ossa_retargeter *retargeter;
    ossa_result result =
        ossa_retargeter_create(character, character, &options, &retargeter, report);
    ossa_retargeter_destroy(retargeter);
    return result;
}

static void run_job(void **state) {
    fail_each_allocation(*(job **)*state);
}

static int set_up(void **state) {
    ossa_scene *scene;
    ossa_bake_options options = ossa_bake_defaults();
    options.tolerance = 0.05f;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    assert_int_equal(ossa_bake_model(scene, &options, &character, NULL), OSSA_OK);
    ossa_scene_destroy(scene);
    return test_files_load(state);
}

static int tear_down(void **state) {
    ossa_model_destroy(character);
    return test_files_release(state);
}

#define JOB(name)                                                                                  \
    {                                                                                              \
#name, run_job, NULL, NULL, &(job *) {                                                     \
            name                                                                                   \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB(import_gltf),        JOB(import_bvh),    JOB(open_baked),
        JOB(convert_glb),        JOB(convert_baked), JOB(convert_from_disk),
        JOB(write_unusual_skin), JOB(attach_clips),  JOB(load_and_bind_graph),
        JOB(create_springs),     JOB(fit_ragdoll),   JOB(create_retargeter),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
