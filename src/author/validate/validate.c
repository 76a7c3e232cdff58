// Validates a scene's nodes and skins, and sets the rest going.
#include "author/validate/validate.h"

#include "asset/skeleton.h"

static bool refers_within(uint32_t index, uint32_t count) {
    return index == OSSA_NONE || index < count;
}

static ossa_result validate_node(ossa_scene *scene, uint32_t n, ossa_report *report) {
    ossa_scene_node *node = &scene->nodes[n];
    if (!refers_within(node->mesh, scene->mesh_count)) {
        return OSSA_INVALID(report, "nodes[%u].mesh: there is no mesh %u", n, node->mesh);
    }
    if (!refers_within(node->skin, scene->skin_count)) {
        return OSSA_INVALID(report, "nodes[%u].skin: there is no skin %u", n, node->skin);
    }
    if (!ossa_all_finite(&node->rest, sizeof node->rest / sizeof(float))) {
        return OSSA_INVALID(report, "nodes[%u]: its transform is not finite", n);
    }
    // Rounding in a file's decimals is no news, but a quaternion further off is.
    float norm = ossa_quat_dot(node->rest.rotation, node->rest.rotation);
    if (fabsf(norm - 1) > 0.01f) {
        ossa_warn(report, "nodes[%u].rotation: its length was %g; normalised it", n, sqrtf(norm));
    }
    if (fabsf(norm - 1) > 1e-6f) {
        node->rest.rotation = ossa_quat_normalize(node->rest.rotation);
    }
    if (!node->morph_weights) {
        node->morph_weight_count = 0;
    }
    uint32_t morph_count = ossa_node_morph_count(scene, n);
    if (node->morph_weight_count != 0 && node->morph_weight_count != morph_count) {
        return OSSA_INVALID(report, "nodes[%u].weights: %u weights but %u morph targets", n,
                            node->morph_weight_count, morph_count);
    }
    if (!ossa_all_finite(node->morph_weights, node->morph_weight_count)) {
        return OSSA_INVALID(report, "nodes[%u].weights: a weight is not finite", n);
    }
    return OSSA_OK;
}

static ossa_result validate_skin(const ossa_scene *scene, uint32_t s, ossa_report *report) {
    const ossa_scene_skin *skin = &scene->skins[s];
    if (skin->slot_count == 0 || !skin->nodes) {
        return OSSA_INVALID(report, "skins[%u].joints: a skin needs at least one joint", s);
    }
    if (skin->slot_count > OSSA_MAX_SKIN_SLOTS) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "skins[%u].joints: %u joints; the limit is %d",
                         s, skin->slot_count, OSSA_MAX_SKIN_SLOTS);
    }
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        if (skin->nodes[slot] >= scene->node_count) {
            return OSSA_INVALID(report, "skins[%u].joints[%u]: there is no node %u", s, slot,
                                skin->nodes[slot]);
        }
        if (skin->inverse_binds && !ossa_all_finite(&skin->inverse_binds[slot], 12)) {
            return OSSA_INVALID(report, "skins[%u].inverseBindMatrices: matrix %u is not finite", s,
                                slot);
        }
    }
    return OSSA_OK;
}

static void find_smallest_skins(const ossa_scene *scene, uint32_t *skin_of_mesh) {
    for (uint32_t m = 0; m < scene->mesh_count; m++) {
        skin_of_mesh[m] = OSSA_NONE;
    }
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        if (node->mesh == OSSA_NONE || node->skin == OSSA_NONE) {
            continue;
        }
        uint32_t *smallest = &skin_of_mesh[node->mesh];
        if (*smallest == OSSA_NONE ||
            scene->skins[node->skin].slot_count < scene->skins[*smallest].slot_count) {
            *smallest = node->skin;
        }
    }
}

static ossa_result validate_all(ossa_scene *scene, ossa_arena *arena, ossa_report *report) {
    uint32_t *order = OSSA_ARENA_NEW(arena, uint32_t, scene->node_count);
    uint32_t *skin_of_mesh = OSSA_ARENA_NEW(arena, uint32_t, scene->mesh_count);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    OSSA_TRY(ossa_scene_sort_nodes(scene, order, report));
    for (uint32_t n = 0; n < scene->node_count; n++) {
        OSSA_TRY(validate_node(scene, n, report));
    }
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        OSSA_TRY(validate_skin(scene, s, report));
    }
    OSSA_TRY(ossa_validate_surfaces(scene, report));
    for (uint32_t c = 0; c < scene->curve_count; c++) {
        if (!ossa_all_finite(&scene->curves[c].rest, 1)) {
            return OSSA_INVALID(report, "curves[%u]: its rest value is not finite", c);
        }
    }
    find_smallest_skins(scene, skin_of_mesh);
    for (uint32_t m = 0; m < scene->mesh_count; m++) {
        OSSA_TRY(ossa_validate_mesh(scene, m, skin_of_mesh[m], report));
    }
    return ossa_validate_clips(scene, report);
}

ossa_result ossa_scene_validate(ossa_scene *scene, ossa_report *report) {
    OSSA_TRY(ossa_scene_status(scene, report));
    ossa_arena arena = {.allocator = ossa_scene_allocator(scene)};
    ossa_result result = validate_all(scene, &arena, report);
    ossa_arena_release(&arena);
    return result;
}
