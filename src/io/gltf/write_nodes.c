// Nodes, the scenes that list them, and skins.
#include "io/gltf/write.h"

static void write_transform(ossa_gltf_writer *writer, ossa_json *object, ossa_transform rest) {
    const ossa_transform identity = ossa_transform_identity();
    const float rotation[] = {
        ossa_clamp(rest.rotation.x, -1, 1), ossa_clamp(rest.rotation.y, -1, 1),
        ossa_clamp(rest.rotation.z, -1, 1), ossa_clamp(rest.rotation.w, -1, 1)};
    ossa_json_remove(object, "matrix"); // which no clip may animate
    ossa_gltf_set_floats(writer, object, "translation", 3, &rest.translation,
                         &identity.translation);
    ossa_gltf_set_floats(writer, object, "rotation", 4, rotation, &identity.rotation);
    ossa_gltf_set_floats(writer, object, "scale", 3, &rest.scale, &identity.scale);
}

static void write_node(ossa_gltf_writer *writer, ossa_json *object, uint32_t n) {
    const ossa_scene_node *node = &writer->scene->nodes[n];
    uint32_t mesh = node->mesh == OSSA_NONE ? OSSA_NONE : writer->mesh_places[node->mesh];
    ossa_gltf_set_text(writer, object, "name", node->name);
    ossa_gltf_write_extras(writer, object, node->extras);
    write_transform(writer, object, node->rest);
    ossa_gltf_set_index(writer, object, "mesh", mesh);
    ossa_gltf_set_index(writer, object, "skin", mesh == OSSA_NONE ? OSSA_NONE : node->skin);
    ossa_gltf_set_floats(writer, object, "weights", node->morph_weight_count,
                         mesh == OSSA_NONE ? NULL : node->morph_weights, NULL);
}

// Children keep the order that they had, and new ones follow.
static void write_children(ossa_gltf_writer *writer, ossa_json *list) {
    const ossa_scene *scene = writer->scene;
    bool *listed = ossa_gltf_scratch(writer, scene->node_count, sizeof *listed);
    for (uint32_t n = 0; listed && n < scene->node_count; n++) {
        ossa_json *object = ossa_json_element_of(list, n);
        ossa_json *children = ossa_json_member_of(object, "children");
        size_t count = 0;
        OSSA_GLTF_EACH (item, object, "children") {
            uint32_t child = ossa_gltf_index_of(item);
            if (child < scene->node_count && scene->nodes[child].parent == n && !listed[child]) {
                listed[child] = true;
                ossa_json_replace(children, count++, item);
            }
        }
        ossa_gltf_trim(object, "children", count);
    }
    for (uint32_t n = 0; listed && n < scene->node_count; n++) {
        if (scene->nodes[n].parent != OSSA_NONE && !listed[n]) {
            ossa_json *parent = ossa_json_element_of(list, scene->nodes[n].parent);
            ossa_gltf_append(writer, ossa_gltf_list(writer, parent, "children"),
                             ossa_gltf_number(writer, n));
        }
    }
}

// For each root, whether the default scene needs its tree.
static const bool *find_shown_roots(ossa_gltf_writer *writer, const ossa_gltf_lineage *lineage) {
    const ossa_scene *scene = writer->scene;
    bool *shown = ossa_gltf_scratch(writer, scene->node_count, sizeof *shown);
    for (uint32_t n = 0; shown && n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        shown[lineage[n].root] |= !node->hidden;
        if (!node->hidden && node->skin != OSSA_NONE) {
            shown[lineage[scene->skins[node->skin].nodes[0]].root] = true;
        }
    }
    return shown;
}

static void write_scenes(ossa_gltf_writer *writer, const ossa_gltf_lineage *lineage,
                         const bool *shown) {
    uint32_t node_count = writer->scene->node_count;
    uint32_t *last_scenes = ossa_gltf_scratch(writer, node_count, sizeof *last_scenes);
    ossa_json *scenes = ossa_gltf_list(writer, writer->json, "scenes");
    const ossa_json *nodes = ossa_json_member_of(writer->json, "nodes");
    uint32_t chosen = ossa_gltf_get_index(writer->json, "scene");
    chosen = chosen < ossa_json_length_of(scenes) ? chosen : 0;
    ossa_gltf_set_index(writer, writer->json, "scene", chosen);
    ossa_gltf_item(writer, scenes, chosen);
    for (uint32_t s = 0; last_scenes && s < ossa_json_length_of(scenes); s++) {
        ossa_json *object = ossa_gltf_item(writer, scenes, s);
        const ossa_json *old = ossa_json_member_of(object, "nodes");
        ossa_json *roots =
            ossa_gltf_set(writer, object, "nodes", ossa_gltf_make(writer, OSSA_JSON_ARRAY));
        // The default scene also gets every shown root that it did not list.
        size_t old_count = ossa_json_length_of(old);
        for (size_t i = 0; i < old_count + (s == chosen ? node_count : 0); i++) {
            size_t node =
                i < old_count ? ossa_gltf_index_of(ossa_json_element_of(old, i)) : i - old_count;
            uint32_t root = node < node_count ? lineage[node].root : OSSA_NONE;
            if (root != OSSA_NONE && last_scenes[root] != s + 1 &&
                (s != chosen || shown[root] ||
                 (i < old_count && ossa_gltf_is_invisible(ossa_json_element_of(nodes, root))))) {
                last_scenes[root] = s + 1;
                ossa_gltf_append(writer, roots, ossa_gltf_number(writer, root));
            }
        }
        ossa_gltf_trim(object, "nodes", SIZE_MAX);
    }
}

static const float *to_columns(ossa_gltf_writer *writer, const ossa_scene_skin *skin) {
    float *columns = ossa_gltf_scratch(writer, skin->slot_count, 16 * sizeof *columns);
    for (size_t i = 0; columns && i < (size_t)skin->slot_count * 16; i++) {
        size_t row = i % 4, column = i / 4 % 4;
        columns[i] = row < 3 ? skin->inverse_binds[i / 16].m[row][column] : (float)(column == 3);
    }
    return columns;
}

static void write_skin(ossa_gltf_writer *writer, ossa_json *object, const ossa_scene_skin *skin,
                       const ossa_gltf_lineage *lineage) {
    ossa_gltf_set_text(writer, object, "name", skin->name);
    ossa_json *joints =
        ossa_gltf_set(writer, object, "joints", ossa_gltf_make(writer, OSSA_JSON_ARRAY));
    uint32_t skeleton = ossa_gltf_get_index(object, "skeleton");
    bool is_above_all = skeleton < writer->scene->node_count;
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        uint32_t rank = lineage[skin->nodes[slot]].rank;
        is_above_all =
            is_above_all && rank >= lineage[skeleton].rank && rank <= lineage[skeleton].last_rank;
        ossa_gltf_append(writer, joints, ossa_gltf_number(writer, skin->nodes[slot]));
    }
    ossa_gltf_set_index(writer, object, "skeleton", is_above_all ? skeleton : OSSA_NONE);
    ossa_gltf_put(writer, object, "inverseBindMatrices",
                  (ossa_gltf_array){OSSA_GLTF_MATRICES, OSSA_GLTF_MAT4, skin->slot_count,
                                    skin->inverse_binds ? to_columns(writer, skin) : NULL});
}

void ossa_gltf_write_nodes(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    const ossa_gltf_lineage *lineage = ossa_gltf_trace_nodes(writer);
    const bool *shown = lineage ? find_shown_roots(writer, lineage) : NULL;
    if (!shown) {
        return;
    }
    ossa_gltf_trim(writer->json, "nodes", scene->node_count);
    ossa_json *nodes = ossa_gltf_list(writer, writer->json, "nodes");
    for (uint32_t n = 0; n < scene->node_count; n++) {
        write_node(writer, ossa_gltf_item(writer, nodes, n), n);
    }
    write_children(writer, nodes);
    ossa_gltf_write_visibility(writer, lineage, shown);
    write_scenes(writer, lineage, shown);
    ossa_gltf_trim(writer->json, "skins", scene->skin_count);
    ossa_json *skins = ossa_gltf_list(writer, writer->json, "skins");
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        write_skin(writer, ossa_gltf_item(writer, skins, s), &scene->skins[s], lineage);
    }
}
