// Hidden meshes inside a hierarchy that shows, by KHR_node_visibility. That hides a node with all
// below it, where a scene hides each node's own mesh.
#include "io/gltf/write.h"

bool ossa_gltf_is_invisible(const ossa_json *node) {
    const ossa_json *visible =
        ossa_json_member_of(ossa_gltf_find_extension(node, OSSA_GLTF_VISIBILITY), "visible");
    return ossa_json_type_of(visible) == OSSA_JSON_BOOLEAN && ossa_json_number_of(visible) == 0;
}

// For each node, whether it or one below it is not hidden.
static const bool *find_showing(ossa_gltf_writer *writer, const uint32_t *order) {
    const ossa_scene *scene = writer->scene;
    bool *showing = ossa_gltf_scratch(writer, scene->node_count, sizeof *showing);
    for (uint32_t rank = scene->node_count; showing && rank-- > 0;) {
        const ossa_scene_node *node = &scene->nodes[order[rank]];
        showing[order[rank]] |= !node->hidden;
        if (node->parent != OSSA_NONE) {
            showing[node->parent] |= showing[order[rank]];
        }
    }
    return showing;
}

void ossa_gltf_conform_hidden_meshes(ossa_gltf_writer *writer) {
    ossa_scene *scene = writer->scene;
    uint32_t count = scene->node_count;
    const bool *showing = find_showing(writer, ossa_gltf_sort_nodes(writer));
    writer->mesh_holders = ossa_gltf_lasting(writer, count, sizeof *writer->mesh_holders);
    for (uint32_t n = 0; writer->mesh_holders && n < count; n++) {
        ossa_scene_node node = scene->nodes[n], child = node;
        writer->mesh_holders[n] = n;
        if (node.hidden && node.mesh != OSSA_NONE && showing[n]) {
            child.name = child.extras = NULL;
            child.parent = n;
            child.rest = ossa_transform_identity();
            writer->mesh_holders[n] = ossa_scene_add_node(scene, &child);
            scene->nodes[n].mesh = scene->nodes[n].skin = OSSA_NONE;
        }
    }
}

void ossa_gltf_write_visibility(ossa_gltf_writer *writer, const ossa_gltf_lineage *lineage,
                                const bool *shown_roots) {
    const ossa_scene *scene = writer->scene;
    const uint32_t *order = ossa_gltf_sort_nodes(writer);
    const bool *showing = find_showing(writer, order);
    bool *invisible = ossa_gltf_scratch(writer, scene->node_count, sizeof *invisible);
    for (uint32_t rank = 0; invisible && rank < scene->node_count; rank++) {
        uint32_t n = order[rank], parent = scene->nodes[n].parent;
        ossa_json *object = ossa_json_element_of(ossa_json_member_of(writer->json, "nodes"), n);
        bool has_switch = n < writer->source->switch_count && writer->source->switches[n];
        if ((showing[n] || has_switch) && ossa_gltf_is_invisible(object)) {
            ossa_gltf_set_bool(writer, ossa_gltf_find_extension(object, OSSA_GLTF_VISIBILITY),
                               "visible", true, true);
        }
        invisible[n] = ossa_gltf_is_invisible(object) || (parent != OSSA_NONE && invisible[parent]);
        if (!showing[n] && !invisible[n] && shown_roots[lineage[n].root] &&
            ossa_json_member_of(object, "mesh")) {
            ossa_gltf_set_bool(writer, ossa_gltf_extension(writer, object, OSSA_GLTF_VISIBILITY),
                               "visible", false, true);
            invisible[n] = true;
        }
    }
}
