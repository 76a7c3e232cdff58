#include "fuzz/exercise.h"

#include <stdlib.h>
#include <string.h>

static void convert(const ossa_model *model) {
    ossa_allocator allocator = exercise_allocator();
    ossa_scene *scene;
    if (ossa_scene_from_model(model, &allocator, &scene, NULL) == OSSA_OK) {
        exercise_writing(scene);
        ossa_scene_destroy(scene);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ossa_open_options options = ossa_open_defaults();
    options.verify_checksum = false; // which would hide every other check
    void *aligned = memcpy(exercise_memory(size, 1), data, size);
    ossa_model *model;
    if (ossa_model_open(aligned, size, &options, &model, NULL) == OSSA_OK) {
        exercise_model(model);
        convert(model);
        ossa_model_destroy(model);
    }
    free(aligned);
    return 0;
}
