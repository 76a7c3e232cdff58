// The visual scene's hierarchy, with its instances of nodes written out.
#include "io/collada/reader.h"

#include <stdio.h>

static const ossa_xml *find_scene(const ossa_collada_document *document) {
    const ossa_xml *instance =
        ossa_xml_child(ossa_xml_child(document->root, "scene"), "instance_visual_scene");
    const ossa_xml *scene =
        ossa_collada_find(document, "visual_scene", ossa_xml_attribute(instance, "url"));
    return scene ? scene
                 : ossa_xml_child(ossa_xml_child(document->root, "library_visual_scenes"),
                                  "visual_scene");
}

static const ossa_xml *instanced_node(ossa_collada_reader *reader, const ossa_xml *instance,
                                      uint32_t parent) {
    const ossa_xml *element = ossa_collada_follow(&reader->document, instance, "url", "node");
    for (uint32_t n = parent; n != OSSA_NONE && ossa_import_spend(reader->import, 1);
         n = reader->nodes.items[n].parent) {
        if (reader->nodes.items[n].element == element) {
            ossa_collada_fail(&reader->document, instance, "node \"%s\" contains itself",
                              ossa_collada_name(element));
        }
    }
    return element;
}

static void list_node(ossa_collada_reader *reader, const ossa_xml *element, uint32_t parent) {
    ossa_arena *arena = &reader->import->arena;
    uint32_t earlier = ossa_lookup_find(&reader->by_element, ossa_collada_key(element));
    ossa_collada_node node = {.element = element};
    if (earlier < reader->nodes.count) {
        node = reader->nodes.items[earlier];
    } else {
        ossa_collada_read_transforms(reader, &node);
        ossa_lookup_add(&reader->by_element, arena, ossa_collada_key(element), reader->nodes.count);
    }
    node.parent = parent;
    OSSA_LIST_ADD(arena, reader->nodes, node);
}

static void walk(ossa_collada_reader *reader, const ossa_xml *scene) {
    ossa_import *import = reader->import;
    OSSA_LIST(const ossa_xml *) pending = {0}; // the next child at each depth
    uint32_t open = OSSA_NONE;
    OSSA_LIST_ADD(&import->arena, pending, scene->children);
    while (pending.count > 0 && ossa_import_spend(import, 512)) {
        const ossa_xml *child = pending.items[pending.count - 1];
        if (!child) {
            if (--pending.count > 0) {
                reader->nodes.items[open].end = reader->nodes.count;
                open = reader->nodes.items[open].parent;
            }
            continue;
        }
        pending.items[pending.count - 1] = child->next;
        const ossa_xml *element =
            ossa_xml_is(child, "instance_node") ? instanced_node(reader, child, open) : child;
        if (ossa_xml_is(element, "node")) {
            list_node(reader, element, open);
            open = reader->nodes.count - 1;
            OSSA_LIST_ADD(&import->arena, pending, element->children);
        } else if (ossa_xml_is(child, "instance_camera") || ossa_xml_is(child, "instance_light")) {
            ossa_import_leave_out(import,
                                  ossa_xml_is(child, "instance_camera") ? "cameras" : "lights");
        }
    }
}

static bool names_repeat(ossa_collada_reader *reader) {
    ossa_lookup seen = {0};
    for (uint32_t n = 0; n < reader->nodes.count; n++) {
        ossa_text name = ossa_text_of(ossa_xml_attribute(reader->nodes.items[n].element, "name"));
        if (name.length > 0 && ossa_lookup_find(&seen, ossa_key_of_text(name)) != OSSA_NONE) {
            return true;
        }
        ossa_lookup_add(&seen, &reader->import->scratch, ossa_key_of_text(name), n);
    }
    return false;
}

void ossa_collada_list_nodes(ossa_collada_reader *reader) {
    const ossa_xml *scene = find_scene(&reader->document);
    if (!scene) {
        ossa_collada_fail(&reader->document, reader->document.root, "there is no <visual_scene>");
        return;
    }
    walk(reader, scene);
    reader->uses_ids = names_repeat(reader);
    ossa_import_clear_scratch(reader->import);
}

static void find_shears(ossa_collada_reader *reader) {
    for (uint32_t c = 0; c <= reader->clips.count && ossa_import_ok(reader->import); c++) {
        ossa_collada_select_clip(reader, c < reader->clips.count ? &reader->clips.items[c] : NULL);
        for (uint32_t n = 0; n < reader->nodes.count; n++) {
            ossa_collada_node *node = &reader->nodes.items[n];
            node->sheared = node->sheared || ossa_collada_shears(reader, node);
            ossa_import_clear_scratch(reader->import);
        }
    }
}

static const char *name_of(const ossa_collada_reader *reader, const ossa_xml *element) {
    const char *const choices[] = {reader->uses_ids ? "id" : "name", "id", "sid", "name"};
    const char *name = "";
    for (size_t c = 0; c < OSSA_COUNT_OF(choices) && !name[0]; c++) {
        name = ossa_xml_attribute(element, choices[c]);
    }
    return name;
}

static uint32_t add_to_scene(ossa_collada_reader *reader, const ossa_collada_node *node, bool outer,
                             uint32_t parent) {
    ossa_scene_node added = ossa_scene_node_defaults();
    added.name = name_of(reader, node->element);
    added.parent = parent;
    char helper_name[256];
    if (outer) {
        snprintf(helper_name, sizeof helper_name, "%.240s_shear", added.name);
        added.name = helper_name;
    }
    ossa_signal motion = ossa_collada_motion(reader, node, outer);
    if (motion.evaluate && ossa_import_spend(reader->import, strlen(added.name))) {
        motion.evaluate(motion.user, 0, &added.rest);
    }
    ossa_import_clear_scratch(reader->import);
    return ossa_scene_add_node(reader->import->scene, &added);
}

void ossa_collada_add_nodes(ossa_collada_reader *reader) {
    find_shears(reader);
    for (uint32_t n = 0; n < reader->nodes.count && ossa_import_ok(reader->import); n++) {
        ossa_collada_node *node = &reader->nodes.items[n];
        uint32_t parent = node->parent == OSSA_NONE ? 0 : reader->nodes.items[node->parent].joint;
        node->outer = node->sheared ? add_to_scene(reader, node, true, parent) : parent;
        node->joint = add_to_scene(reader, node, false, node->outer);
    }
}
