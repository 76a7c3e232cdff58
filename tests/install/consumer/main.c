// The main job: prints where the first mesh's vertices are, half a second into the first clip.
#include <ossa/ossa.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    ossa_report report = {0};
    ossa_model *model;
    if (count != 2 || ossa_load_model(words[1], NULL, &model, &report) != OSSA_OK) {
        fprintf(stderr, "%s\n", report.message);
        return 1;
    }
    ossa_context context = ossa_context_fastest();
    ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    void *scratch = malloc(ossa_animate_scratch_size(model) + ossa_deform_scratch_size(model));
    ossa_vec3 *positions = calloc(mesh.vertex_count, sizeof *positions);

    ossa_batch batch = ossa_batch_defaults();
    batch.layers = &(ossa_clip_layer){ossa_model_clip(model, 0), 0.5f, 1};
    batch.palettes = calloc(ossa_model_slot_count(model), sizeof(ossa_matrix));
    ossa_animate(&context, model, &batch, 0, 1, scratch);

    ossa_deform_job job = ossa_deform_defaults();
    job.palette = batch.palettes;
    job.positions.data = positions;
    ossa_deform(&context, model, &job, scratch);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        printf("%u %f %f %f\n", mesh.source_vertices[i], positions[i].x, positions[i].y,
               positions[i].z);
    }
    free(batch.palettes);
    free(positions);
    free(scratch);
    ossa_model_destroy(model);
    return 0;
}
