// A program that test_programs.py compiles against headers whose structs are each one field
// shorter than the library's. Every struct ends at a page that cannot be touched.
#include <ossa/ossa.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void *before_guard_page(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) {
        abort();
    }
    return pages + page - size;
}

#define GUARDED(type, name, fill)                                                                  \
    type *name = before_guard_page(sizeof(type));                                                  \
    fill(name, sizeof(type))

static void fill_each(void) {
#include "each_struct.h"
}

int main(int count, char **words) {
    fill_each();
    GUARDED(ossa_load_options, load, ossa_load_fill_defaults);
    GUARDED(ossa_context_options, choice, ossa_context_fill_defaults);
    GUARDED(ossa_batch, batch, ossa_batch_fill_defaults);
    GUARDED(ossa_deform_job, job, ossa_deform_fill_defaults);
    ossa_model *model;
    ossa_context context;
    if (count != 2 || ossa_load_model(words[1], load, &model, NULL) != OSSA_OK ||
        ossa_context_init(choice, &context, NULL) != OSSA_OK) {
        return 1;
    }
    void *scratch = malloc(ossa_animate_scratch_size(model) + ossa_deform_scratch_size(model));
    ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    ossa_vec3 *positions = calloc(mesh.vertex_count, sizeof *positions);
    batch->layers = &(ossa_clip_layer){ossa_model_clip(model, 0), 0.5f, 1};
    job->palette = batch->palettes = calloc(ossa_model_slot_count(model), sizeof(ossa_matrix));
    job->positions.data = positions;
    ossa_animate(&context, model, batch, 0, 1, scratch);
    ossa_deform(&context, model, job, scratch);
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        printf("%u %f %f %f\n", mesh.source_vertices[v], positions[v].x, positions[v].y,
               positions[v].z);
    }
    return 0;
}
