// From a path or from memory to a scene or a model.
#include "asset/model.h"
#include "base/options.h"
#include "io/formats.h"

#include <string.h>

static ossa_result read_scene(const ossa_input *input, ossa_scene **scene, ossa_report *report) {
    const ossa_format *format;
    OSSA_TRY(ossa_find_format(input, &format, report));
    OSSA_TRY(ossa_scene_create(&input->options.allocator, scene, report));
    return format->read(input, *scene, report);
}

// The caller's data is only borrowed, and need not be aligned, so the model gets a copy.
static ossa_result open_baked(ossa_input *input, ossa_model **model, ossa_report *report) {
    ossa_bytes bytes = input->owned;
    input->owned = (ossa_bytes){0};
    if (!bytes.data) {
        bytes = (ossa_bytes){ossa_allocate(&input->options.allocator, input->size, 1), input->size,
                             input->options.allocator};
        if (!bytes.data) {
            return OSSA_OUT_OF_MEMORY(report);
        }
        memcpy(bytes.data, input->data, input->size);
    }
    return ossa_model_adopt(&bytes, input->options.expansion_budget, model, report);
}

static ossa_result unbake(ossa_input *input, ossa_scene **scene, ossa_report *report) {
    ossa_model *model;
    input->options.expansion_budget = 0;
    OSSA_TRY(open_baked(input, &model, report));
    ossa_result result = ossa_scene_from_model(model, &input->options.allocator, scene, report);
    ossa_model_destroy(model);
    return result;
}

ossa_result ossa_load_scene(const char *path, const ossa_load_options *options, ossa_scene **scene,
                            ossa_report *report) {
    *scene = NULL;
    ossa_input input;
    OSSA_TRY(ossa_input_open(path, options, &input, report));
    ossa_result result = ossa_input_is_baked(&input) ? unbake(&input, scene, report)
                                                     : read_scene(&input, scene, report);
    ossa_input_close(&input);
    if (result == OSSA_OK) {
        result = ossa_scene_validate(*scene, report);
    }
    if (result != OSSA_OK) {
        ossa_scene_destroy(*scene);
        *scene = NULL;
    }
    return result;
}

static ossa_result import_and_bake(const ossa_input *input, ossa_model **model,
                                   ossa_report *report) {
    ossa_bake_options bake = ossa_bake_defaults();
    OSSA_TRY(ossa_read_options(input->options.bake, &bake, sizeof bake, report));
    bake.expansion_budget = input->options.expansion_budget;
    if (!bake.allocator.allocate) {
        bake.allocator = input->options.allocator;
    }
    ossa_scene *scene = NULL;
    ossa_result result = read_scene(input, &scene, report);
    if (result == OSSA_OK) {
        result = ossa_bake_model(scene, &bake, model, report);
    }
    ossa_scene_destroy(scene);
    return result;
}

ossa_result ossa_load_model(const char *path, const ossa_load_options *options, ossa_model **model,
                            ossa_report *report) {
    *model = NULL;
    ossa_input input;
    OSSA_TRY(ossa_input_open(path, options, &input, report));
    ossa_result result = ossa_input_is_baked(&input) ? open_baked(&input, model, report)
                                                     : import_and_bake(&input, model, report);
    ossa_input_close(&input);
    return result;
}
