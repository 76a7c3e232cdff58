// Which nodes of two scenes are the same joint, and how their sizes compare.
#include "author/attach/attach.h"

#include <stdlib.h>
#include <string.h>

// Past these, on average, the two skeletons are not the same one.
#define MAX_LENGTH_DIFFERENCE 0.15f
#define MIN_AXIS_COSINE 0.9f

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

static float scale_of(const ossa_matrix *world) {
    return cbrtf(fabsf(ossa_matrix_determinant(world)));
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
        float ratio =
            scale_of(&attacher->rest_worlds[node]) / scale_of(&source_worlds[match->source]);
        match->axis_ratio = match->direct     ? attacher->matches[parent].axis_ratio
                            : isnormal(ratio) ? ratio
                                              : 1;
    }
}

// One bone that both skeletons have.
typedef struct shared_bone {
    float length_ratio;
    float cosine; // between its directions in its parent's space
} shared_bone;

static int compare_bones(const void *left, const void *right) {
    float a = ((const shared_bone *)left)->length_ratio;
    float b = ((const shared_bone *)right)->length_ratio;
    return (a > b) - (a < b);
}

static uint32_t list_shared_bones(const ossa_attacher *attacher, const ossa_matrix *source_worlds,
                                  shared_bone *bones) {
    uint32_t count = 0;
    for (uint32_t n = 0; n < attacher->scene->node_count; n++) {
        if (!attacher->matches[n].direct) {
            continue;
        }
        const ossa_scene_node *own = &attacher->scene->nodes[n];
        const ossa_scene_node *other = &attacher->source->nodes[attacher->matches[n].source];
        ossa_vec3 a = own->rest.translation, b = other->rest.translation;
        float own_length = ossa_vec3_length(a), other_length = ossa_vec3_length(b);
        bones[count].length_ratio = own_length * scale_of(&attacher->rest_worlds[own->parent]) /
                                    (other_length * scale_of(&source_worlds[other->parent]));
        bones[count].cosine = ossa_vec3_dot(a, b) / (own_length * other_length);
        count += isnormal(bones[count].length_ratio) != 0;
    }
    return count;
}

// A file's unit may be missing or wrong, so the bones decide. One or two could be posed apart.
static void compare_sizes(ossa_attacher *attacher, shared_bone *bones, uint32_t count) {
    attacher->size_ratio = 1;
    if (count < 3) {
        return;
    }
    qsort(bones, count, sizeof *bones, compare_bones);
    float median = bones[count / 2].length_ratio, difference = 0, cosine = 0;
    for (uint32_t b = 0; b < count; b++) {
        difference += fminf(fabsf(bones[b].length_ratio / median - 1), 1) / (float)count;
        cosine += bones[b].cosine / (float)count;
    }
    attacher->size_ratio = fabsf(median - 1) > 1e-4f ? median : 1;
    if (cosine < MIN_AXIS_COSINE || difference > MAX_LENGTH_DIFFERENCE) {
        ossa_warn(attacher->report,
                  "the two skeletons differ in their %s: retarget the clips instead",
                  cosine < MIN_AXIS_COSINE ? "joint axes or rest pose" : "proportions");
    }
}

static void warn_of_unmatched(const ossa_attacher *attacher, bool *animated, bool *skinned) {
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
    ossa_matrix *source_worlds = OSSA_ARENA_NEW(arena, ossa_matrix, source_count);
    attacher->moves_match = OSSA_ARENA_NEW(arena, bool, source_count);
    shared_bone *bones = OSSA_ARENA_NEW(arena, shared_bone, count);
    bool *animated = OSSA_ARENA_NEW(arena, bool, source_count);
    bool *skinned = OSSA_ARENA_NEW(arena, bool, count);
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
    compare_sizes(attacher, bones, list_shared_bones(attacher, source_worlds, bones));
    warn_of_unmatched(attacher, animated, skinned);
    return OSSA_OK;
}
