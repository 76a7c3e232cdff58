// Loads a file, plays its first clip, and prints where one vertex goes.
//
//     example_play_file FILE
#include <ossa/ossa.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    ossa_report report = {0};
    ossa_model *model;
    if (count != 2 || ossa_load_model(words[1], NULL, &model, &report) != OSSA_OK) {
        fprintf(stderr, "%s\n", count != 2 ? "usage: example_play_file FILE" : report.message);
        return 1;
    }
    ossa_context context = ossa_context_fastest();
    void *scratch = malloc(ossa_animate_scratch_size(model) + ossa_deform_scratch_size(model));

    ossa_clip_layer layer = {.clip = ossa_model_clip(model, 0), .weight = 1};
    ossa_batch batch = ossa_batch_defaults();
    batch.layers = &layer;
    batch.palettes = calloc(ossa_model_slot_count(model), sizeof(ossa_matrix));
    batch.curves = calloc(ossa_model_curve_count(model), sizeof(float));

    ossa_vec3 *positions = calloc(ossa_model_mesh(model, 0).vertex_count + 1, sizeof *positions);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = batch.palettes;
    job.curves = batch.curves;
    job.positions.data = positions;

    // Nothing allocates from here on.
    for (int frame = 0; frame <= 4; frame++) {
        layer.time = ossa_clip_describe(layer.clip).duration * (float)frame / 4;
        ossa_animate(&context, model, &batch, 0, 1, scratch);
        ossa_deform(&context, model, &job, scratch);
        printf("%.3f s: %.4f %.4f %.4f\n", layer.time, positions->x, positions->y, positions->z);
    }

    free(positions);
    free(batch.palettes);
    free(batch.curves);
    free(scratch);
    ossa_model_destroy(model);
    return 0;
}
