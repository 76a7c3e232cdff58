// Joins a figure's primitives into one mesh, and hands the weights back to them.
#include "bind/scene.h"

#include <string.h>

static bool has_skin(const ossa_bind_pose *pose, uint32_t number, uint32_t skin) {
    if (skin == OSSA_NONE) {
        return number == OSSA_ALL_MESHES;
    }
    return pose->figure_of[skin] != OSSA_NONE &&
           (pose->figure_of[skin] == number || number >= OSSA_ALL_MESHES);
}

static ossa_scene_primitive *primitive_of(const ossa_figure *figure, ossa_piece piece) {
    const ossa_scene *scene = figure->pose->scene;
    return &scene->meshes[scene->nodes[piece.node].mesh].primitives[piece.primitive];
}

void ossa_figure_add_joint(ossa_figure *figure, uint32_t node) {
    if (figure->joint_of[node] == OSSA_NONE) {
        figure->joint_of[node] = figure->joint_count;
        figure->nodes[figure->joint_count++] = node;
    }
}

ossa_result ossa_figure_start(ossa_bind_job *job, const ossa_bind_pose *pose, uint32_t number,
                              ossa_figure *figure) {
    const ossa_scene *scene = pose->scene;
    *figure = (ossa_figure){.pose = pose};
    figure->nodes = OSSA_ARENA_NEW(&job->arena, uint32_t, scene->node_count);
    figure->joint_of = OSSA_ARENA_NEW(&job->arena, uint32_t, scene->node_count);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    memset(figure->joint_of, 0xFF, scene->node_count * sizeof *figure->joint_of);
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        for (uint32_t slot = 0; has_skin(pose, number, s) && slot < scene->skins[s].slot_count;
             slot++) {
            ossa_figure_add_joint(figure, scene->skins[s].nodes[slot]);
        }
    }
    if (figure->joint_count > UINT16_MAX) {
        return OSSA_FAIL(job->report, OSSA_ERROR_LIMIT, "the skins have more than 65,535 joints");
    }
    return OSSA_OK;
}

static ossa_result list_pieces(ossa_bind_job *job, uint32_t number, ossa_figure *figure) {
    const ossa_scene *scene = figure->pose->scene;
    size_t capacity = 0, seen = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        for (uint32_t p = 0; ossa_shows_mesh(node) && p < scene->meshes[node->mesh].primitive_count;
             p++) {
            ossa_piece piece = {n, p, figure->mesh.vertex_count, seen};
            const ossa_scene_primitive *primitive = primitive_of(figure, piece);
            seen += primitive->vertex_count;
            if (!has_skin(figure->pose, number, node->skin)) {
                continue;
            }
            if (primitive->vertex_count > OSSA_BIND_MAX_ELEMENTS - figure->mesh.vertex_count ||
                primitive->triangle_count > OSSA_BIND_MAX_ELEMENTS - figure->mesh.triangle_count) {
                return OSSA_FAIL(job->report, OSSA_ERROR_LIMIT,
                                 "more than %u vertices or triangles", OSSA_BIND_MAX_ELEMENTS);
            }
            figure->pieces = ossa_arena_grow(&job->arena, figure->pieces, figure->piece_count,
                                             &capacity, sizeof piece);
            if (!figure->pieces) {
                return OSSA_OUT_OF_MEMORY(job->report);
            }
            figure->pieces[figure->piece_count++] = piece;
            figure->mesh.vertex_count += primitive->vertex_count;
            figure->mesh.triangle_count += primitive->triangle_count;
        }
    }
    return OSSA_OK;
}

static ossa_result join_meshes(ossa_bind_job *job, ossa_figure *figure) {
    ossa_vec3 *positions = OSSA_ARENA_NEW(&job->arena, ossa_vec3, figure->mesh.vertex_count);
    uint32_t *indices = OSSA_ARENA_NEW(&job->arena, uint32_t, figure->mesh.triangle_count * 3);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    figure->mesh.positions = positions;
    figure->mesh.indices = indices;
    for (uint32_t p = 0; p < figure->piece_count; p++) {
        ossa_piece piece = figure->pieces[p];
        const ossa_scene_primitive *primitive = primitive_of(figure, piece);
        ossa_matrix placement = ossa_placement_of(figure->pose, piece.node);
        for (uint32_t v = 0; v < primitive->vertex_count; v++) {
            *positions++ = ossa_matrix_apply_point(&placement, primitive->positions[v]);
        }
        for (uint32_t i = 0; i < primitive->triangle_count * 3; i++) {
            *indices++ = piece.first_vertex + primitive->indices[i];
        }
    }
    return OSSA_OK;
}

// A primitive without weights counts as hanging on its skin's first joint.
static void read_weights(const ossa_figure *figure, ossa_piece piece) {
    const ossa_scene *scene = figure->pose->scene;
    const ossa_scene_primitive *primitive = primitive_of(figure, piece);
    const uint32_t *nodes = scene->skins[scene->nodes[piece.node].skin].nodes;
    uint32_t count = primitive->influence_count;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        size_t row = (piece.first_vertex + v) * figure->weights.influence_count;
        for (uint32_t i = 0; i < ossa_max_u32(count, 1); i++) {
            uint32_t slot = count ? primitive->slots[v * count + i] : 0;
            figure->weights.slots[row + i] = (uint16_t)figure->joint_of[nodes[slot]];
            figure->weights.weights[row + i] = count ? primitive->weights[v * count + i] : 1;
        }
    }
}

ossa_result ossa_figure_gather(ossa_bind_job *job, const ossa_bind_pose *pose, uint32_t number,
                               bool with_weights, ossa_figure *figure) {
    OSSA_TRY(ossa_figure_start(job, pose, number, figure));
    OSSA_TRY(list_pieces(job, number, figure));
    OSSA_TRY(join_meshes(job, figure));
    uint32_t width = job->options.max_influences, count = figure->mesh.vertex_count;
    for (uint32_t p = 0; with_weights && p < figure->piece_count; p++) {
        width = ossa_max_u32(width, primitive_of(figure, figure->pieces[p])->influence_count);
    }
    figure->weights = (ossa_bind_weights){
        width, ossa_arena_allocate(&job->arena, count, width * sizeof(uint16_t)),
        ossa_arena_allocate(&job->arena, count, width * sizeof(float))};
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t p = 0; with_weights && p < figure->piece_count; p++) {
        read_weights(figure, figure->pieces[p]);
    }
    return OSSA_OK;
}

// Weights belong to a mesh, so one that is also shown with another skin has to be copied first.
static void unshare_mesh(ossa_scene *scene, ossa_scene_node *node) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        if (scene->nodes[n].mesh == node->mesh && scene->nodes[n].skin != node->skin) {
            ossa_scene_mesh mesh = scene->meshes[node->mesh];
            uint32_t copy = ossa_scene_add_mesh(scene, &mesh);
            node->mesh = copy == OSSA_NONE ? node->mesh : copy;
            return;
        }
    }
}

ossa_result ossa_figure_store_piece(const ossa_figure *figure, ossa_piece piece,
                                    const uint32_t *slot_of, ossa_report *report) {
    ossa_scene *scene = figure->pose->scene;
    if (piece.primitive == 0) {
        unshare_mesh(scene, &scene->nodes[piece.node]);
    }
    OSSA_TRY(ossa_scene_status(scene, report));
    ossa_scene_primitive *primitive = primitive_of(figure, piece);
    size_t width = figure->weights.influence_count;
    size_t first = piece.first_vertex * width, count = primitive->vertex_count * width;
    uint16_t *slots = ossa_scene_copy(scene, figure->weights.slots + first, count, sizeof *slots);
    float *weights = ossa_scene_copy(scene, figure->weights.weights + first, count, sizeof(float));
    OSSA_TRY(ossa_scene_status(scene, report));
    for (size_t i = 0; slot_of && i < count; i++) {
        slots[i] = weights[i] > 0 ? (uint16_t)slot_of[slots[i]] : 0;
    }
    primitive->influence_count = (uint32_t)width;
    primitive->slots = slots;
    primitive->weights = weights;
    return OSSA_OK;
}

// Marks a joint that a piece uses and its skin lacks.
#define WANTED (OSSA_NONE - 1)

static ossa_result extend_skin(const ossa_figure *figure, uint32_t index, uint32_t added_count,
                               uint32_t *slot_of, ossa_report *report) {
    ossa_scene *scene = figure->pose->scene;
    ossa_scene_skin *skin = &scene->skins[index];
    uint32_t *nodes = ossa_scene_alloc(scene, skin->slot_count + added_count, sizeof *nodes);
    ossa_matrix *inverses =
        ossa_scene_alloc(scene, skin->slot_count + added_count, sizeof *inverses);
    OSSA_TRY(ossa_scene_status(scene, report));
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        nodes[slot] = skin->nodes[slot];
        inverses[slot] = skin->inverse_binds ? skin->inverse_binds[slot] : ossa_matrix_identity();
    }
    for (uint32_t j = 0; j < figure->joint_count; j++) {
        if (slot_of[j] == WANTED) {
            ossa_matrix inverse;
            ossa_matrix_invert(&figure->pose->frames[figure->nodes[j]], &inverse);
            nodes[skin->slot_count] = figure->nodes[j];
            inverses[skin->slot_count] =
                ossa_matrix_mul(&inverse, &figure->pose->placements[index]);
            slot_of[j] = skin->slot_count++;
        }
    }
    skin->nodes = nodes;
    skin->inverse_binds = inverses;
    return OSSA_OK;
}

static ossa_result find_slots(const ossa_figure *figure, ossa_piece piece, uint32_t *slot_of,
                              ossa_report *report) {
    uint32_t index = figure->pose->scene->nodes[piece.node].skin, added_count = 0;
    const ossa_scene_skin *skin = &figure->pose->scene->skins[index];
    memset(slot_of, 0xFF, figure->joint_count * sizeof *slot_of);
    for (uint32_t slot = skin->slot_count; slot-- > 0;) {
        slot_of[figure->joint_of[skin->nodes[slot]]] = slot;
    }
    size_t width = figure->weights.influence_count, first = piece.first_vertex * width;
    for (size_t i = first; i < first + primitive_of(figure, piece)->vertex_count * width; i++) {
        if (figure->weights.weights[i] > 0 && slot_of[figure->weights.slots[i]] == OSSA_NONE) {
            slot_of[figure->weights.slots[i]] = WANTED;
            added_count++;
        }
    }
    return added_count > 0 ? extend_skin(figure, index, added_count, slot_of, report) : OSSA_OK;
}

ossa_result ossa_figure_store(ossa_bind_job *job, const ossa_figure *figure) {
    uint32_t *slot_of = OSSA_ARENA_NEW(&job->arena, uint32_t, figure->joint_count);
    if (!slot_of) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t p = 0; p < figure->piece_count; p++) {
        OSSA_TRY(find_slots(figure, figure->pieces[p], slot_of, job->report));
        OSSA_TRY(ossa_figure_store_piece(figure, figure->pieces[p], slot_of, job->report));
    }
    return OSSA_OK;
}
