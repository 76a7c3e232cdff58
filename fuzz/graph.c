// Graphs for the built-in character: as JSON, or compiled as a baked file would carry them.
#include "fuzz/exercise.h"

#include "demo/demo.h"
#include <ossa/graph_file.h>

static ossa_model *bake_character(void) {
    ossa_report report = {0};
    ossa_scene *scene;
    ossa_model *model = NULL;
    ossa_bake_options options = ossa_bake_defaults();
    options.tolerance = 0.01f; // quicker
    bool baked = demo_create_character(NULL, &scene, &report) == OSSA_OK &&
                 ossa_bake_model(scene, &options, &model, &report) == OSSA_OK;
    exercise_expect(baked, report.message);
    ossa_scene_destroy(scene);
    return model;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static ossa_model *model;
    model = model ? model : bake_character();
    ossa_load_options options = exercise_options(data, size);
    ossa_bytes program;
    if (ossa_load_graph(NULL, &options, &program, NULL) == OSSA_OK) {
        exercise_graph(model, &program);
        ossa_bytes_release(&program);
    } else {
        exercise_graph(model, &(ossa_bytes){.data = (uint8_t *)data, .size = size});
    }
    return 0;
}
