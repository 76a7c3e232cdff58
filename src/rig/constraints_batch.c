// Playing clips on characters that have constraints, and nothing else to do between the steps.
#include "base/memory.h"
#include "base/options.h"
#include <ossa/constraints.h>

#include <string.h>

size_t ossa_constraints_scratch_size(const ossa_model *model) {
    return ossa_scratch_size(ossa_pose_size(model), 1) +
           ossa_scratch_size(ossa_model_joint_count(model), sizeof(ossa_matrix)) + OSSA_CACHE_LINE +
           ossa_animate_scratch_size(model);
}

static void write_outputs(const ossa_context *context, const ossa_model *model,
                          const ossa_batch *batch, size_t character, const ossa_pose *pose,
                          ossa_matrix *spare) {
    size_t curve_count = ossa_model_curve_count(model);
    ossa_matrix *joints =
        batch->joints ? batch->joints + character * ossa_model_joint_count(model) : spare;
    ossa_compose(context, model, pose, batch->placements ? &batch->placements[character] : NULL,
                 joints);
    if (batch->palettes) {
        ossa_write_palette(context, model, joints,
                           batch->palettes + character * ossa_model_slot_count(model));
    }
    if (batch->curves && curve_count > 0) {
        memcpy(batch->curves + character * curve_count, ossa_pose_curves(pose),
               curve_count * sizeof(float));
    }
}

void ossa_constraints_animate(const ossa_context *context, const ossa_model *model,
                              const ossa_constraints *constraints, const ossa_batch *batch,
                              uint32_t first, uint32_t count, void *scratch) {
    ossa_batch whole = ossa_batch_defaults();
    if (!constraints || ossa_read_options(batch, &whole, sizeof whole, NULL) != OSSA_OK) {
        ossa_animate(context, model, batch, first, count, scratch);
        return;
    }
    ossa_pose *pose = ossa_pose_init(model, ossa_scratch_take(&scratch, ossa_pose_size(model), 1));
    ossa_matrix *spare = ossa_scratch_take(&scratch, ossa_model_joint_count(model), sizeof *spare);
    uint32_t layer_count = whole.layers ? whole.layers_per_character : 0;
    for (size_t character = first; character < (size_t)first + count; character++) {
        ossa_sample_layers(context, model,
                           whole.layers ? whole.layers + character * layer_count : NULL,
                           layer_count, pose, scratch);
        ossa_constraints_apply(constraints, pose, NULL);
        write_outputs(context, model, &whole, character, pose, spare);
    }
}
