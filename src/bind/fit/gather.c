#include "bind/fit/gather.h"

#include "author/scene.h"

static ossa_vec3 place_vertex(const ossa_scene *scene, const ossa_matrix *worlds, uint32_t node,
                              const ossa_scene_primitive *part, size_t vertex) {
    if (scene->nodes[node].skin == OSSA_NONE || part->influence_count == 0) {
        return ossa_matrix_apply_point(&worlds[node], part->positions[vertex]);
    }
    const ossa_scene_skin *skin = &scene->skins[scene->nodes[node].skin];
    ossa_vec3 sum = {0};
    for (size_t i = vertex * part->influence_count; i < (vertex + 1) * part->influence_count; i++) {
        ossa_matrix inverse_bind = ossa_inverse_bind(skin, part->slots[i]);
        ossa_vec3 local = ossa_matrix_apply_point(&inverse_bind, part->positions[vertex]);
        sum = ossa_vec3_add_scaled(
            sum, ossa_matrix_apply_point(&worlds[skin->nodes[part->slots[i]]], local),
            part->weights[i]);
    }
    return sum;
}

// Counts the triangles and vertices, and with arrays to fill also copies them.
static void gather(const ossa_scene *scene, bool skinned, const ossa_matrix *worlds,
                   ossa_bind_mesh *mesh, ossa_vec3 *positions, uint32_t *indices) {
    *mesh = (ossa_bind_mesh){.positions = positions, .indices = indices};
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        bool wanted =
            node->mesh != OSSA_NONE && !node->hidden && (node->skin != OSSA_NONE) == skinned;
        for (uint32_t p = 0; wanted && p < scene->meshes[node->mesh].primitive_count; p++) {
            const ossa_scene_primitive *part = &scene->meshes[node->mesh].primitives[p];
            for (uint32_t v = 0; positions && v < part->vertex_count; v++) {
                positions[mesh->vertex_count + v] = place_vertex(scene, worlds, n, part, v);
            }
            for (size_t i = 0; indices && i < 3 * (size_t)part->triangle_count; i++) {
                indices[3 * (size_t)mesh->triangle_count + i] =
                    mesh->vertex_count + part->indices[i];
            }
            mesh->vertex_count += part->vertex_count;
            mesh->triangle_count += part->triangle_count;
        }
    }
}

ossa_result ossa_gather_meshes(ossa_bind_job *job, const ossa_scene *scene, bool skinned,
                               ossa_bind_mesh *mesh) {
    gather(scene, skinned, NULL, mesh, NULL, NULL);
    if (!skinned && scene->skin_count > 0) {
        return OSSA_FAIL(job->report, OSSA_ERROR_UNSUPPORTED,
                         "it has a skeleton already: export the mesh alone");
    }
    if (mesh->triangle_count == 0) {
        return OSSA_FAIL(job->report, OSSA_ERROR_UNSUPPORTED, "%s",
                         skinned ? "the template needs a skinned mesh, to compare shapes with"
                                 : "it has no triangles");
    }
    ossa_matrix *worlds = OSSA_ARENA_NEW(&job->arena, ossa_matrix, scene->node_count);
    ossa_vec3 *positions = OSSA_ARENA_NEW(&job->arena, ossa_vec3, mesh->vertex_count);
    uint32_t *indices = ossa_arena_allocate(&job->arena, mesh->triangle_count, sizeof(uint32_t[3]));
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    OSSA_TRY(ossa_scene_compose(scene, NULL, worlds, job->report));
    gather(scene, skinned, worlds, mesh, positions, indices);
    return OSSA_OK;
}
