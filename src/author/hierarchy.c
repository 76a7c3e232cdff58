// A scene's node tree: its order, its world matrices, and inverse binds taken from them.
#include "author/scene.h"

typedef struct tree_links {
    uint32_t first_child, next_sibling;
    bool reached;
} tree_links;

// Returns the first root. Siblings are linked in index order.
static uint32_t link_nodes(const ossa_scene *scene, tree_links *links) {
    uint32_t first_root = OSSA_NONE;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        links[n].first_child = OSSA_NONE;
    }
    for (uint32_t n = scene->node_count; n-- > 0;) {
        uint32_t parent = scene->nodes[n].parent;
        uint32_t *head = parent == OSSA_NONE ? &first_root : &links[parent].first_child;
        links[n].next_sibling = *head;
        *head = n;
    }
    return first_root;
}

static uint32_t next_in_depth_order(const ossa_scene *scene, const tree_links *links,
                                    uint32_t node) {
    if (links[node].first_child != OSSA_NONE) {
        return links[node].first_child;
    }
    while (node != OSSA_NONE && links[node].next_sibling == OSSA_NONE) {
        node = scene->nodes[node].parent;
    }
    return node == OSSA_NONE ? OSSA_NONE : links[node].next_sibling;
}

// A node that no root reaches hangs from a cycle: climbing long enough ends up on it.
static uint32_t find_cycle(const ossa_scene *scene, const tree_links *links) {
    uint32_t node = 0;
    while (links[node].reached) {
        node++;
    }
    for (uint32_t step = 0; step < scene->node_count; step++) {
        node = scene->nodes[node].parent;
    }
    return node;
}

ossa_result ossa_scene_sort_nodes(const ossa_scene *scene, uint32_t *order, ossa_report *report) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        uint32_t parent = scene->nodes[n].parent;
        if (parent != OSSA_NONE && parent >= scene->node_count) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "nodes[%u]: its parent is %u, but there are %u nodes", n, parent,
                             scene->node_count);
        }
    }
    ossa_allocator allocator = ossa_scene_allocator(scene);
    tree_links *links = ossa_allocate(&allocator, scene->node_count, sizeof *links);
    if (!links) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    uint32_t count = 0;
    for (uint32_t node = link_nodes(scene, links); node != OSSA_NONE;
         node = next_in_depth_order(scene, links, node)) {
        links[node].reached = true;
        order[count++] = node;
    }
    ossa_result result = OSSA_OK;
    if (count < scene->node_count) {
        result = OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                           "nodes[%u]: it is its own ancestor, so the hierarchy has a cycle",
                           find_cycle(scene, links));
    }
    ossa_release(&allocator, links);
    return result;
}

ossa_result ossa_scene_compose(const ossa_scene *scene, const ossa_transform *locals,
                               ossa_matrix *worlds, ossa_report *report) {
    ossa_allocator allocator = ossa_scene_allocator(scene);
    uint32_t *order = ossa_allocate(&allocator, scene->node_count, sizeof *order);
    if (!order) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_result result = ossa_scene_sort_nodes(scene, order, report);
    for (uint32_t i = 0; result == OSSA_OK && i < scene->node_count; i++) {
        uint32_t n = order[i];
        uint32_t parent = scene->nodes[n].parent;
        ossa_matrix local = ossa_matrix_from_transform(locals ? locals[n] : scene->nodes[n].rest);
        worlds[n] = parent == OSSA_NONE ? local : ossa_matrix_mul(&worlds[parent], &local);
    }
    ossa_release(&allocator, order);
    return result;
}

static ossa_result invert_joints(ossa_scene *scene, uint32_t index, const ossa_matrix *worlds,
                                 ossa_report *report) {
    ossa_scene_skin *skin = &scene->skins[index];
    ossa_matrix *inverse_binds = ossa_scene_alloc(scene, skin->slot_count, sizeof *inverse_binds);
    if (!inverse_binds) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        if (!skin->nodes || skin->nodes[slot] >= scene->node_count) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "skins[%u].joints[%u]: no such node",
                             index, slot);
        }
        if (!ossa_matrix_invert(&worlds[skin->nodes[slot]], &inverse_binds[slot])) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "skins[%u].joints[%u]: a joint of zero scale cannot be bound", index,
                             slot);
        }
    }
    skin->inverse_binds = inverse_binds;
    return OSSA_OK;
}

ossa_result ossa_scene_bind_skin(ossa_scene *scene, uint32_t skin, ossa_report *report) {
    OSSA_TRY(ossa_scene_status(scene, report));
    if (skin >= scene->skin_count) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "there is no skin %u", skin);
    }
    ossa_allocator allocator = ossa_scene_allocator(scene);
    ossa_matrix *worlds = ossa_allocate(&allocator, scene->node_count, sizeof *worlds);
    if (!worlds) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_result result = ossa_scene_compose(scene, NULL, worlds, report);
    if (result == OSSA_OK) {
        result = invert_joints(scene, skin, worlds, report);
    }
    ossa_release(&allocator, worlds);
    return result;
}
