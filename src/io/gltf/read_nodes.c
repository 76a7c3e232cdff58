// Nodes, the default scene and skins.
#include "io/gltf/read.h"

#include <string.h>

static ossa_matrix from_columns(const float columns[16]) {
    ossa_matrix matrix;
    for (int i = 0; i < 12; i++) {
        matrix.m[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    }
    return matrix;
}

static uint64_t instance_cost(const ossa_scene_mesh *mesh) {
    uint64_t cost = mesh->morph_count;
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        cost += OSSA_GLTF_INSTANCED_PRIMITIVE_COST +
                mesh->primitives[p].vertex_count / OSSA_GLTF_REPEATED_ELEMENTS_PER_NUMBER;
    }
    for (uint32_t m = 0; mesh->morph_names && m < mesh->morph_count; m++) {
        cost += strlen(mesh->morph_names[m]);
    }
    return cost;
}

static ossa_scene_node read_node(ossa_gltf_reader *reader, const ossa_json_cursor *object) {
    ossa_scene_node node = ossa_scene_node_defaults();
    node.name = ossa_gltf_name(object);
    node.extras = ossa_gltf_read_extras(reader->scene, object->value);
    node.mesh = ossa_json_index(object, "mesh", reader->scene->mesh_count);
    node.skin = ossa_json_index(object, "skin", ossa_json_array(&reader->root, "skins").count);
    ossa_json_floats(object, "translation", 3, &node.rest.translation);
    ossa_json_floats(object, "rotation", 4, &node.rest.rotation);
    ossa_json_floats(object, "scale", 3, &node.rest.scale);
    uint32_t morph_count = 0;
    if (node.mesh != OSSA_NONE) {
        morph_count = reader->scene->meshes[node.mesh].morph_count;
        ossa_gltf_use(reader, object, instance_cost(&reader->scene->meshes[node.mesh]));
    }
    node.morph_weights = ossa_gltf_read_morph_weights(reader, object, morph_count);
    node.morph_weight_count = node.morph_weights ? morph_count : 0;
    ossa_json_cursor extensions = ossa_json_member(object, "extensions");
    if (ossa_json_has(&extensions, "EXT_mesh_gpu_instancing")) {
        ossa_json_warn(&extensions, "EXT_mesh_gpu_instancing", "is not read; the mesh shows once");
    }
    return node;
}

static void adopt_children(ossa_scene *scene, const ossa_json_cursor *object) {
    ossa_json_cursor children = ossa_json_array(object, "children");
    for (uint32_t c = 0; c < children.count; c++) {
        ossa_json_cursor item = ossa_json_item(&children, c);
        ossa_json_require(&item, NULL);
        uint32_t child = ossa_json_index(&item, NULL, scene->node_count);
        if (child == OSSA_NONE) {
            return;
        }
        uint32_t *parent = &scene->nodes[child].parent;
        if (*parent != OSSA_NONE && *parent != object->index) {
            ossa_json_fail(&item, NULL, OSSA_ERROR_MALFORMED,
                           "nodes[%u] is already a child of nodes[%u]", child, *parent);
        }
        *parent = object->index;
    }
}

// Shows and stacks those of the listed nodes that are still hidden.
static void reveal(ossa_scene *scene, const ossa_json_cursor *list, uint32_t *stack,
                   uint32_t *depth) {
    for (uint32_t i = 0; i < list->count; i++) {
        ossa_json_cursor item = ossa_json_item(list, i);
        uint32_t node = ossa_json_index(&item, NULL, scene->node_count);
        if (node != OSSA_NONE && scene->nodes[node].hidden) {
            scene->nodes[node].hidden = false;
            stack[(*depth)++] = node;
        }
    }
}

// A file without scenes shows all its nodes.
static void hide_other_scenes(ossa_gltf_reader *reader, const ossa_json_cursor *nodes) {
    ossa_scene *scene = reader->scene;
    ossa_json_cursor scenes = ossa_json_array(&reader->root, "scenes");
    uint32_t *stack = ossa_gltf_allocate(&reader->scratch, nodes, nodes->count, sizeof *stack);
    if (scenes.count == 0 || !stack) {
        return;
    }
    for (uint32_t n = 0; n < scene->node_count; n++) {
        scene->nodes[n].hidden = true;
    }
    uint32_t chosen = ossa_json_index(&reader->root, "scene", scenes.count), depth = 0;
    ossa_json_cursor shown = ossa_json_item(&scenes, chosen == OSSA_NONE ? 0 : chosen);
    ossa_json_cursor roots = ossa_json_array(&shown, "nodes");
    reveal(scene, &roots, stack, &depth);
    while (depth > 0) {
        ossa_json_cursor node = ossa_json_item(nodes, stack[--depth]);
        ossa_json_cursor children = ossa_json_array(&node, "children");
        reveal(scene, &children, stack, &depth);
    }
}

static void read_matrix(ossa_scene *scene, const ossa_json_cursor *object) {
    float columns[16];
    if (!ossa_json_floats(object, "matrix", 16, columns)) {
        return;
    }
    uint32_t index = object->index;
    ossa_matrix matrix = from_columns(columns);
    ossa_scene_node helper = ossa_scene_node_defaults();
    if (ossa_gltf_split_matrix(&matrix, &helper.rest, &scene->nodes[index].rest)) {
        helper.parent = scene->nodes[index].parent;
        helper.hidden = scene->nodes[index].hidden;
        uint32_t parent = ossa_scene_add_node(scene, &helper);
        scene->nodes[index].parent = parent;
        ossa_json_warn(object, "matrix", "is sheared; an added parent, nodes[%u], keeps it exact",
                       parent);
    }
}

void ossa_gltf_read_nodes(ossa_gltf_reader *reader) {
    ossa_json_cursor list = ossa_json_array(&reader->root, "nodes");
    for (uint32_t n = 0; n < list.count; n++) {
        ossa_json_cursor object = ossa_json_item(&list, n);
        ossa_scene_node node = read_node(reader, &object);
        if (!ossa_gltf_ok(&list) || ossa_scene_add_node(reader->scene, &node) == OSSA_NONE) {
            return;
        }
    }
    for (uint32_t n = 0; n < list.count; n++) {
        ossa_json_cursor object = ossa_json_item(&list, n);
        adopt_children(reader->scene, &object);
    }
    hide_other_scenes(reader, &list);
    for (uint32_t n = 0; n < list.count && ossa_gltf_ok(&list); n++) {
        ossa_json_cursor object = ossa_json_item(&list, n);
        read_matrix(reader->scene, &object);
    }
}

static const ossa_matrix *read_inverse_binds(ossa_gltf_reader *reader,
                                             const ossa_json_cursor *object, uint32_t count) {
    ossa_json_cursor member = ossa_json_member(object, "inverseBindMatrices");
    const ossa_gltf_accessor *accessor =
        ossa_gltf_find_accessor(reader, &member, NULL, OSSA_GLTF_MAT4, OSSA_NONE);
    if (accessor && accessor->count < count) {
        ossa_json_fail(&member, NULL, OSSA_ERROR_MALFORMED, "%u matrices for %u joints",
                       accessor->count, count);
    }
    const float *columns = ossa_gltf_floats(reader, &member, accessor);
    ossa_matrix *matrices =
        columns ? ossa_gltf_new_numbers(reader, &member, (uint64_t)count * 12) : NULL;
    for (size_t m = 0; matrices && m < count; m++) {
        matrices[m] = from_columns(columns + m * 16);
    }
    return matrices;
}

static void read_skin(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                      ossa_scene_skin *skin) {
    ossa_json_require(object, "joints");
    ossa_json_cursor joints = ossa_json_array(object, "joints");
    uint32_t node_count = ossa_json_array(&reader->root, "nodes").count;
    uint32_t *nodes = ossa_gltf_new(reader, joints.count, sizeof *nodes);
    for (uint32_t j = 0; nodes && j < joints.count; j++) {
        ossa_json_cursor joint = ossa_json_item(&joints, j);
        ossa_json_require(&joint, NULL);
        nodes[j] = ossa_json_index(&joint, NULL, node_count);
    }
    skin->slot_count = joints.count;
    skin->nodes = nodes;
    skin->inverse_binds = read_inverse_binds(reader, object, joints.count);
}

void ossa_gltf_read_skins(ossa_gltf_reader *reader) {
    ossa_json_cursor list = ossa_json_array(&reader->root, "skins");
    for (uint32_t s = 0; s < list.count && ossa_gltf_ok(&list); s++) {
        ossa_json_cursor object = ossa_json_item(&list, s);
        ossa_scene_skin empty = {.name = ossa_gltf_name(&object)};
        if (ossa_scene_add_skin(reader->scene, &empty) == OSSA_NONE) {
            return;
        }
        read_skin(reader, &object, &reader->scene->skins[s]);
    }
}
