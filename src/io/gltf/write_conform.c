// Changes the writer's copy of the scene where glTF asks more of a skin than ossa does, without
// moving any vertex.
#include "io/gltf/write.h"

const uint32_t *ossa_gltf_sort_nodes(ossa_gltf_writer *writer) {
    uint32_t *order = ossa_gltf_scratch(writer, writer->scene->node_count, sizeof *order);
    if (!order || ossa_scene_sort_nodes(writer->scene, order, NULL) != OSSA_OK) {
        ossa_gltf_out_of_memory(&writer->root);
        return NULL;
    }
    return order;
}

const ossa_gltf_lineage *ossa_gltf_trace_nodes(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    const uint32_t *order = ossa_gltf_sort_nodes(writer);
    ossa_gltf_lineage *lineage = ossa_gltf_scratch(writer, scene->node_count, sizeof *lineage);
    if (!order || !lineage) {
        return NULL;
    }
    for (uint32_t rank = 0; rank < scene->node_count; rank++) {
        uint32_t node = order[rank], parent = scene->nodes[node].parent;
        lineage[node] =
            (ossa_gltf_lineage){parent == OSSA_NONE ? node : lineage[parent].root, rank, rank};
    }
    for (uint32_t rank = scene->node_count; rank-- > 0;) {
        uint32_t node = order[rank], parent = scene->nodes[node].parent;
        if (parent != OSSA_NONE) {
            lineage[parent].last_rank =
                ossa_max_u32(lineage[parent].last_rank, lineage[node].last_rank);
        }
    }
    return lineage;
}

// Returns the new slot, whose inverse bind is the identity.
static uint16_t add_slot(ossa_gltf_writer *writer, uint32_t index, uint32_t node,
                         size_t *capacity) {
    ossa_scene_skin *skin = &writer->scene->skins[index];
    uint32_t slot = skin->slot_count;
    if (slot == UINT16_MAX) {
        ossa_json_fail(&writer->root, NULL, OSSA_ERROR_LIMIT,
                       "skins[%u]: has no room for nodes[%u], whose mesh lacks weights", index,
                       node);
        return 0;
    }
    ossa_arena *arena = ossa_gltf_arena(writer);
    ossa_matrix *binds = (ossa_matrix *)skin->inverse_binds;
    if (!binds) {
        binds = ossa_gltf_lasting(writer, slot, sizeof *binds);
        for (uint32_t s = 0; binds && s < slot; s++) {
            binds[s] = ossa_matrix_identity();
        }
    }
    size_t same_capacity = *capacity;
    uint32_t *nodes = ossa_arena_grow(arena, (void *)skin->nodes, slot, capacity, sizeof *nodes);
    binds = binds ? ossa_arena_grow(arena, binds, slot, &same_capacity, sizeof *binds) : NULL;
    if (!nodes || !binds) {
        ossa_gltf_out_of_memory(&writer->root);
        return 0;
    }
    nodes[slot] = node;
    binds[slot] = ossa_matrix_identity();
    *skin = (ossa_scene_skin){skin->name, slot + 1, nodes, binds};
    return (uint16_t)slot;
}

static void weight_to_slot(ossa_gltf_writer *writer, ossa_scene_primitive *primitive,
                           uint16_t slot) {
    uint16_t *slots = ossa_gltf_lasting(writer, primitive->vertex_count, sizeof *slots);
    float *weights = ossa_gltf_lasting(writer, primitive->vertex_count, sizeof *weights);
    for (uint32_t v = 0; weights && v < primitive->vertex_count; v++) {
        slots[v] = slot;
        weights[v] = 1;
    }
    primitive->influence_count = 1;
    primitive->slots = slots;
    primitive->weights = weights;
}

// A primitive without weights follows its node. In a skinned mesh glTF wants it weighted to that.
static void weight_rigid_primitives(ossa_gltf_writer *writer, uint32_t n, uint32_t *user_counts,
                                    uint16_t slot) {
    ossa_scene *scene = writer->scene;
    ossa_scene_node *node = &scene->nodes[n];
    if (user_counts[node->mesh] > 1) {
        user_counts[node->mesh]--;
        ossa_scene_mesh shared = scene->meshes[node->mesh];
        uint32_t own = ossa_scene_add_mesh(scene, &(ossa_scene_mesh){0});
        if (own == OSSA_NONE) {
            return;
        }
        scene->meshes[node->mesh = own] = shared;
    }
    ossa_scene_mesh *mesh = &scene->meshes[node->mesh];
    mesh->primitives =
        ossa_scene_copy(scene, mesh->primitives, mesh->primitive_count, sizeof *mesh->primitives);
    for (uint32_t p = 0; mesh->primitives && p < mesh->primitive_count; p++) {
        if (mesh->primitives[p].influence_count == 0) {
            weight_to_slot(writer, &mesh->primitives[p], slot);
        }
    }
}

static void match_meshes_to_skins(ossa_gltf_writer *writer) {
    ossa_scene *scene = writer->scene;
    uint32_t *user_counts = ossa_gltf_scratch(writer, scene->mesh_count, sizeof *user_counts);
    size_t *capacities = ossa_gltf_scratch(writer, scene->skin_count, sizeof *capacities);
    for (uint32_t n = 0; user_counts && n < scene->node_count; n++) {
        if (scene->nodes[n].mesh != OSSA_NONE) {
            user_counts[scene->nodes[n].mesh]++;
        }
    }
    for (uint32_t n = 0; user_counts && n < scene->node_count && ossa_gltf_writing(writer); n++) {
        ossa_scene_node *node = &scene->nodes[n];
        bool weighted = false, rigid = false;
        if (node->mesh != OSSA_NONE && node->skin != OSSA_NONE) {
            const ossa_scene_mesh *mesh = &scene->meshes[node->mesh];
            for (uint32_t p = 0; p < mesh->primitive_count; p++) {
                const ossa_scene_primitive *primitive = &mesh->primitives[p];
                weighted |= primitive->vertex_count > 0 && primitive->influence_count > 0;
                rigid |= primitive->vertex_count > 0 && primitive->influence_count == 0;
            }
        }
        if (!weighted) {
            node->skin = OSSA_NONE;
        } else if (rigid) {
            weight_rigid_primitives(writer, n, user_counts,
                                    add_slot(writer, node->skin, n, &capacities[node->skin]));
        }
    }
}

// A joint that a skin lists again is replaced by a child that stands in the same place.
static void separate_repeated_joints(ossa_gltf_writer *writer) {
    ossa_scene *scene = writer->scene;
    uint32_t *last_skins = ossa_gltf_scratch(writer, scene->node_count, sizeof *last_skins);
    for (uint32_t s = 0; last_skins && s < scene->skin_count; s++) {
        ossa_scene_skin *skin = &scene->skins[s];
        uint32_t *nodes = ossa_scene_copy(scene, skin->nodes, skin->slot_count, sizeof *nodes);
        for (uint32_t slot = 0; nodes && slot < skin->slot_count; slot++) {
            uint32_t joint = nodes[slot];
            if (last_skins[joint] == s + 1) {
                ossa_scene_node twin = ossa_scene_node_defaults();
                twin.parent = joint;
                twin.hidden = scene->nodes[joint].hidden;
                nodes[slot] = ossa_scene_add_node(scene, &twin);
            }
            last_skins[joint] = s + 1;
        }
        skin->nodes = nodes;
    }
    if (ossa_scene_status(scene, NULL) != OSSA_OK) {
        ossa_gltf_out_of_memory(&writer->root);
    }
}

static void give_joints_one_root(ossa_gltf_writer *writer) {
    ossa_scene *scene = writer->scene;
    const ossa_gltf_lineage *lineage = ossa_gltf_trace_nodes(writer);
    uint32_t common = OSSA_NONE;
    for (uint32_t s = 0; lineage && s < scene->skin_count; s++) {
        const ossa_scene_skin *skin = &scene->skins[s];
        uint32_t first = lineage[skin->nodes[0]].root;
        for (uint32_t slot = 1; slot < skin->slot_count; slot++) {
            uint32_t root = lineage[skin->nodes[slot]].root;
            if (root == first) {
                continue;
            }
            if (common == OSSA_NONE) {
                ossa_scene_node node = ossa_scene_node_defaults();
                node.hidden = true; // until a node under it is shown
                common = ossa_scene_add_node(scene, &node);
            }
            scene->nodes[first].parent = scene->nodes[root].parent = common;
        }
    }
}

void ossa_gltf_conform_skins(ossa_gltf_writer *writer) {
    match_meshes_to_skins(writer);
    separate_repeated_joints(writer);
    give_joints_one_root(writer);
}
