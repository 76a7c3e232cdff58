// A model's own floor, height and facing.
#include "author/edit/body.h"
#include "play/sides.h"

#include <ossa/deform.h>
#include <ossa/review.h>

#define ON_THE_FLOOR 0.03f // of the height

typedef struct gauge {
    const ossa_model *model;
    ossa_context context;
    ossa_matrix *joints, *palette;
    bool *in_figure; // bones, and whatever hangs from them
    ossa_vec3 *positions;
    void *scratch;
} gauge;

static ossa_bounds measure_figure(const gauge *g, bool *skinned) {
    ossa_write_palette(&g->context, g->model, g->joints, g->palette);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = g->palette;
    job.positions.data = g->positions;
    ossa_bounds box = ossa_bounds_empty();
    for (job.mesh = 0; job.mesh < ossa_model_mesh_count(g->model); job.mesh++) {
        ossa_mesh_info mesh = ossa_model_mesh(g->model, job.mesh);
        *skinned = *skinned || !mesh.rigid;
        if (!mesh.rigid || g->in_figure[mesh.joint]) {
            ossa_deform(&g->context, g->model, &job, g->scratch);
            for (uint32_t v = 0; v < mesh.vertex_count; v++) {
                box = ossa_bounds_add_point(box, g->positions[v]);
            }
        }
    }
    return box;
}

static void measure(const gauge *g, const ossa_humanoid *humanoid, ossa_standing *standing) {
    const uint32_t *parents = ossa_model_parents(g->model);
    ossa_mark_bones(g->model, g->in_figure);
    for (uint32_t joint = 0; joint < ossa_model_joint_count(g->model); joint++) {
        g->in_figure[joint] =
            g->in_figure[joint] || (parents[joint] != OSSA_NONE && g->in_figure[parents[joint]]);
    }
    bool skinned = false;
    ossa_bounds box = measure_figure(g, &skinned);
    if (!ossa_bounds_is_empty(box)) {
        standing->floor = box.min.y;
        standing->height = box.max.y - box.min.y;
    }
    standing->stands =
        humanoid || (skinned && fabsf(standing->floor) < ON_THE_FLOOR * standing->height);
    if (humanoid && standing->height > 0) {
        ossa_vec3 left =
            ossa_span_of(g->joints, humanoid->sides[1].upper_leg, humanoid->sides[0].upper_leg);
        standing->heading = roundf(ossa_atan2(-left.z, left.x) / (OSSA_PI / 2)) * (OSSA_PI / 2);
    }
}

ossa_result ossa_measure_standing(const ossa_model *model, const ossa_allocator *allocator,
                                  ossa_standing *standing, ossa_report *report) {
    *standing = (ossa_standing){0};
    ossa_humanoid humanoid;
    ossa_result found = ossa_find_humanoid(model, allocator, &humanoid, NULL);
    ossa_arena arena = {.allocator = allocator ? *allocator : (ossa_allocator){0}};
    gauge g = {.model = model,
               .context = {.isa = OSSA_ISA_SCALAR},
               .joints = OSSA_ARENA_NEW(&arena, ossa_matrix, ossa_model_joint_count(model)),
               .palette = OSSA_ARENA_NEW(&arena, ossa_matrix, ossa_model_slot_count(model)),
               .in_figure = OSSA_ARENA_NEW(&arena, bool, ossa_model_joint_count(model)),
               .positions = OSSA_ARENA_NEW(&arena, ossa_vec3, ossa_model_vertex_count(model)),
               .scratch = ossa_arena_allocate(&arena, 1, ossa_deform_scratch_size(model))};
    bool ready = !arena.failed && found != OSSA_ERROR_OUT_OF_MEMORY;
    if (ready) {
        ossa_compose_rest(model, g.joints);
        measure(&g, found == OSSA_OK ? &humanoid : NULL, standing);
    }
    ossa_arena_release(&arena);
    return ready ? OSSA_OK : OSSA_OUT_OF_MEMORY(report);
}
