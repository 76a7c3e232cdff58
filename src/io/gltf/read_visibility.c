// KHR_node_visibility. An invisible node hides all that is below it. One that a clip shows and
// hides gets a parent, its switch, which the clip scales to one or to nothing.
#include "io/gltf/read.h"

typedef struct node_state {
    bool invisible, animated;
    bool unscalable; // a skin or a light is at it or below it, which scale does not hide
} node_state;

static void mark_animated(const ossa_json *root, uint32_t node_count, node_state *states) {
    OSSA_GLTF_EACH (animation, root, "animations") {
        OSSA_GLTF_EACH (channel, animation, "channels") {
            ossa_json_status unheard = {0}; // Reading the clips reports any fault.
            ossa_json_cursor cursor = ossa_json_root(channel, &unheard);
            ossa_gltf_target target = ossa_gltf_read_target(&cursor, node_count);
            if (target.kind == OSSA_GLTF_VISIBLE) {
                states[target.node].animated = true;
            }
        }
    }
}

static void mark_unscalable(const ossa_scene *scene, const uint32_t *order, node_state *states) {
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        const ossa_scene_skin *skin = &scene->skins[s];
        for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
            states[skin->nodes[slot]].unscalable = true;
        }
    }
    for (uint32_t rank = scene->node_count; rank-- > 0;) {
        const ossa_scene_node *node = &scene->nodes[order[rank]];
        states[order[rank]].unscalable |= node->skin != OSSA_NONE;
        if (node->parent != OSSA_NONE) {
            states[node->parent].unscalable |= states[order[rank]].unscalable;
        }
    }
}

static uint32_t add_switch(ossa_scene *scene, uint32_t node, bool on) {
    ossa_scene_node added = ossa_scene_node_defaults();
    added.parent = scene->nodes[node].parent;
    added.hidden = scene->nodes[node].hidden;
    added.rest.scale = on ? added.rest.scale : (ossa_vec3){0, 0, 0};
    return scene->nodes[node].parent = ossa_scene_add_node(scene, &added);
}

static void apply(ossa_scene *scene, const uint32_t *order, node_state *states,
                  uint32_t *switches) {
    for (uint32_t rank = 0, count = scene->node_count; rank < count; rank++) {
        uint32_t n = order[rank], parent = scene->nodes[n].parent;
        node_state *state = &states[n];
        if (state->animated && !state->unscalable) {
            switches[n] = add_switch(scene, n, !state->invisible);
            state->invisible = false;
        }
        state->invisible |= parent != OSSA_NONE && states[parent].invisible;
        scene->nodes[n].hidden |= state->invisible;
    }
}

// Returns whether any node has the extension.
static bool read_states(const ossa_json_cursor *nodes, node_state *states) {
    bool found = false;
    for (uint32_t n = 0; n < nodes->count; n++) {
        ossa_json_cursor node = ossa_json_item(nodes, n);
        ossa_json_cursor extensions = ossa_json_member(&node, "extensions");
        ossa_json_cursor visibility = ossa_json_member(&extensions, OSSA_GLTF_VISIBILITY);
        states[n].invisible = !ossa_json_bool(&visibility, "visible", true);
        states[n].unscalable = ossa_json_has(&extensions, "KHR_lights_punctual");
        found = found || visibility.value;
    }
    return found;
}

void ossa_gltf_read_visibility(ossa_gltf_reader *reader) {
    ossa_scene *scene = reader->scene;
    ossa_gltf_document *document = reader->document;
    ossa_json_cursor nodes = ossa_json_array(&reader->root, "nodes");
    node_state *states =
        ossa_gltf_allocate(&reader->scratch, &nodes, scene->node_count, sizeof *states);
    if (!states || !read_states(&nodes, states)) {
        return;
    }
    uint32_t *order =
        ossa_gltf_allocate(&reader->scratch, &nodes, scene->node_count, sizeof *order);
    uint32_t *switches =
        ossa_gltf_allocate(&document->arena, &nodes, nodes.count, sizeof *switches);
    if (switches) {
        reader->status.result = ossa_scene_sort_nodes(scene, order, reader->status.report);
    }
    if (switches && ossa_gltf_ok(&nodes)) {
        mark_animated(document->json, nodes.count, states);
        mark_unscalable(scene, order, states);
        apply(scene, order, states, switches);
        document->switches = switches;
        document->switch_count = nodes.count;
    }
}
