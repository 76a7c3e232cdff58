// Which nodes of two scenes are the same joint.
#include "author/attach/attach.h"

#include <string.h>

static void mark_animated(const ossa_scene *scene, bool *animated) {
    for (uint32_t clip = 0; clip < scene->clip_count; clip++) {
        for (uint32_t c = 0; c < scene->clips[clip].channel_count; c++) {
            const ossa_scene_channel *channel = &scene->clips[clip].channels[c];
            if (channel->path <= OSSA_PATH_SCALE) {
                animated[channel->target] = true;
            }
        }
    }
}

static void mark_skinned(const ossa_scene *scene, bool *skinned) {
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        for (uint32_t slot = 0; slot < scene->skins[s].slot_count; slot++) {
            skinned[scene->skins[s].nodes[slot]] = true;
        }
    }
}

// Two files' "RootNode" or "Armature" share a name, but not their units and axes.
static void drop_wrappers(ossa_attacher *attacher, const bool *animated, bool *in_skeleton) {
    for (uint32_t i = 0; i < attacher->scene->node_count; i++) {
        uint32_t node = attacher->order[i], parent = attacher->scene->nodes[node].parent;
        uint32_t source = attacher->matches[node].source;
        in_skeleton[node] |= (source != OSSA_NONE && animated[source]) ||
                             (parent != OSSA_NONE && in_skeleton[parent]);
        if (source != OSSA_NONE && !in_skeleton[node]) {
            attacher->node_of_source[source] = attacher->matches[node].source = OSSA_NONE;
        }
    }
}

static void mark_movers(ossa_attacher *attacher) {
    for (uint32_t node = 0; node < attacher->scene->node_count; node++) {
        uint32_t source = attacher->matches[node].source;
        while (source != OSSA_NONE && !attacher->moves_match[source]) {
            attacher->moves_match[source] = true;
            source = attacher->source->nodes[source].parent;
        }
    }
}

static void compare_axes(ossa_attacher *attacher, const ossa_matrix *source_worlds) {
    for (uint32_t i = 0; i < attacher->scene->node_count; i++) {
        uint32_t node = attacher->order[i], parent = attacher->scene->nodes[node].parent;
        ossa_node_match *match = &attacher->matches[node];
        if (match->source == OSSA_NONE) {
            continue;
        }
        uint32_t source_parent = attacher->source->nodes[match->source].parent;
        match->direct = parent != OSSA_NONE && source_parent != OSSA_NONE &&
                        attacher->matches[parent].source == source_parent;
        float ratio = ossa_even_scale(&attacher->rest_worlds[node]) /
                      ossa_even_scale(&source_worlds[match->source]);
        match->axis_ratio = match->direct     ? attacher->matches[parent].axis_ratio
                            : isnormal(ratio) ? ratio
                                              : 1;
    }
}

void ossa_warn_of_unmatched(ossa_attacher *attacher) {
    bool *animated = attacher->animated, *skinned = attacher->skinned;
    for (uint32_t n = 0; n < attacher->source->node_count; n++) {
        animated[n] &= attacher->node_of_source[n] == OSSA_NONE;
    }
    for (uint32_t n = 0; n < attacher->scene->node_count; n++) {
        skinned[n] &=
            attacher->matches[n].source == OSSA_NONE && attacher->scene->nodes[n].mesh == OSSA_NONE;
    }
    ossa_warn_of_names(attacher->report, "animated nodes that match no joint",
                       attacher->copier.source_names.rig.joints, animated,
                       attacher->source->node_count);
    ossa_warn_of_names(attacher->report, "joints that the clips' file lacks",
                       attacher->copier.names.rig.joints, skinned, attacher->scene->node_count);
}

ossa_result ossa_match_nodes(ossa_attacher *attacher) {
    ossa_arena *arena = &attacher->arena;
    uint32_t count = attacher->scene->node_count, source_count = attacher->source->node_count;
    attacher->order = OSSA_ARENA_NEW(arena, uint32_t, count);
    attacher->matches = OSSA_ARENA_NEW(arena, ossa_node_match, count);
    attacher->node_of_source = OSSA_ARENA_NEW(arena, uint32_t, source_count);
    attacher->rest_worlds = OSSA_ARENA_NEW(arena, ossa_matrix, count);
    ossa_matrix *source_worlds = attacher->source_worlds =
        OSSA_ARENA_NEW(arena, ossa_matrix, source_count);
    attacher->moves_match = OSSA_ARENA_NEW(arena, bool, source_count);
    bool *animated = attacher->animated = OSSA_ARENA_NEW(arena, bool, source_count);
    bool *skinned = attacher->skinned = OSSA_ARENA_NEW(arena, bool, count);
    bool *in_skeleton = OSSA_ARENA_NEW(arena, bool, count);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(attacher->report);
    }
    OSSA_TRY(ossa_scene_sort_nodes(attacher->scene, attacher->order, attacher->report));
    OSSA_TRY(ossa_scene_compose(attacher->scene, NULL, attacher->rest_worlds, attacher->report));
    OSSA_TRY(ossa_scene_compose(attacher->source, NULL, source_worlds, attacher->report));
    memset(attacher->node_of_source, 0xFF, source_count * sizeof(uint32_t));
    for (uint32_t n = 0; n < count; n++) {
        uint32_t source = attacher->matches[n].source = attacher->copier.source_of_node[n];
        if (source != OSSA_NONE) {
            attacher->node_of_source[source] = n;
        }
    }
    mark_animated(attacher->source, animated);
    mark_skinned(attacher->scene, skinned);
    mark_skinned(attacher->scene, in_skeleton);
    drop_wrappers(attacher, animated, in_skeleton);
    mark_movers(attacher);
    compare_axes(attacher, source_worlds);
    return OSSA_OK;
}
