#include "play/graph/masks.h"

#include <ossa/mask.h>
#include <string.h>

enum { NAMED = 1, SUBTREE, KEYED, KIND_SHIFT = 28 };

static uint32_t mask_of(uint32_t kind, uint32_t index) {
    return index == OSSA_NONE ? OSSA_NONE : kind << KIND_SHIFT | index;
}

static uint32_t kind_of(uint32_t mask) {
    return mask >> KIND_SHIFT;
}

static uint32_t index_of(uint32_t mask) {
    return mask & ((1U << KIND_SHIFT) - 1);
}

uint32_t ossa_mask_of_clip(uint32_t clip) {
    return mask_of(KEYED, clip);
}

uint32_t ossa_graph_find_mask(const ossa_graph *graph, const char *name) {
    for (uint32_t m = 0; m < graph->mask_count; m++) {
        if (strcmp(graph->masks[m].name, name) == 0) {
            return mask_of(NAMED, m);
        }
    }
    return mask_of(SUBTREE, ossa_model_find_joint(graph->model, name));
}

bool ossa_mask_exists(const ossa_graph *graph, uint32_t mask) {
    const uint32_t counts[] = {[0] = 1,
                               [NAMED] = graph->mask_count,
                               [SUBTREE] = ossa_model_joint_count(graph->model),
                               [KEYED] = graph->clip_count};
    return kind_of(mask) <= KEYED && index_of(mask) < counts[kind_of(mask)];
}

const float *ossa_mask_factors(const ossa_graph *graph, uint32_t mask, float *room) {
    switch (kind_of(mask)) {
    case NAMED:
        return graph->masks[index_of(mask)].factors;
    case SUBTREE:
        ossa_mask_fill(graph->model, 0, room);
        ossa_mask_set_subtree(graph->model, index_of(mask), 1, 0, room);
        return room;
    case KEYED:
        ossa_mask_fill(graph->model, 0, room);
        ossa_mask_set_keyed(graph->model, graph->clips[index_of(mask)].clip, 1, room);
        return room;
    default:
        return NULL;
    }
}

static bool is_within(const ossa_model *model, uint32_t top, uint32_t joint) {
    while (joint != OSSA_NONE && joint != top) {
        joint = ossa_model_parents(model)[joint];
    }
    return joint == top;
}

float ossa_mask_root_share(const ossa_graph *graph, uint32_t mask) {
    if (graph->root.joint == OSSA_NONE) {
        return 0;
    }
    switch (kind_of(mask)) {
    case NAMED:
        return graph->masks[index_of(mask)].factors[graph->root.joint];
    case SUBTREE:
        return is_within(graph->model, index_of(mask), graph->root.joint);
    case KEYED:
        return graph->clips[index_of(mask)].root.moves;
    default:
        return 1;
    }
}

uint32_t ossa_match_mask(const ossa_graph *from, uint32_t mask, const ossa_graph *to) {
    switch (kind_of(mask)) {
    case NAMED:
        return ossa_graph_find_mask(to, from->masks[index_of(mask)].name);
    case SUBTREE:
        return mask_of(SUBTREE, ossa_model_find_joint(
                                    to->model, ossa_model_joint(from->model, index_of(mask)).name));
    case KEYED:
        return mask_of(KEYED,
                       ossa_name_table_match(&from->clip_names, index_of(mask), &to->clip_names));
    default:
        return mask;
    }
}
