// Branch and bound: a box is opened only if the nearest point in it could beat the best frame yet.
#include "match/search.h"

#include "match/cost_kernels.h"
#include "match/features.h"

typedef struct branch {
    float least_cost;
    uint32_t level, index;
} branch;

typedef struct search {
    const ossa_match_database *database;
    const ossa_cost_kernels *kernels;
    float query[OSSA_MAX_MATCH_FEATURES];
    uint32_t tags;
    ossa_match best;
    uint32_t waiting_count;
    branch waiting[OSSA_MAX_TREE_LEVELS * OSSA_BRANCHES];
} search;

static void open_leaf(search *s, size_t leaf) {
    const ossa_match_database *database = s->database;
    float costs[OSSA_BRANCHES];
    if (!s->kernels->of_leaf(database->leaves + leaf * ossa_leaf_words(&database->shape), s->query,
                             database->shape.words, s->best.cost, costs)) {
        return;
    }
    for (uint32_t slot = 0; slot < OSSA_BRANCHES; slot++) {
        if (costs[slot] > s->best.cost) {
            continue;
        }
        uint32_t frame = database->slot_frames[leaf * OSSA_BRANCHES + slot];
        if ((costs[slot] < s->best.cost || frame < s->best.frame) &&
            (database->frames[frame].tags & s->tags) == s->tags) {
            s->best = (ossa_match){frame, costs[slot]};
        }
    }
}

// The most promising branch goes on top, since what it holds rules out the most.
static void open_node(search *s, branch node) {
    const ossa_tree_shape *shape = &s->database->shape;
    const uint32_t *codes =
        s->database->nodes + (shape->first_nodes[node.level] + node.index) * ossa_node_words(shape);
    const uint32_t *tags = codes + 2 * ossa_leaf_words(shape);
    float costs[OSSA_BRANCHES];
    if (!s->kernels->of_node(codes, s->query, shape->words, s->best.cost, costs)) {
        return;
    }
    uint32_t first = node.index * OSSA_BRANCHES, left = shape->counts[node.level - 1] - first;
    branch *added = &s->waiting[s->waiting_count];
    uint32_t count = 0, nearest = 0;
    for (uint32_t b = 0; b < OSSA_BRANCHES && b < left; b++) {
        added[count] = (branch){costs[b], node.level - 1, first + b};
        uint32_t is_kept = (costs[b] <= s->best.cost) & ((tags[b] & s->tags) == s->tags);
        nearest = is_kept && costs[b] < added[nearest].least_cost ? count : nearest;
        count += is_kept;
    }
    if (count > 1) {
        branch top = added[nearest];
        added[nearest] = added[count - 1];
        added[count - 1] = top;
    }
    s->waiting_count += count;
}

ossa_match ossa_search_frames(const ossa_context *context, const ossa_match_database *database,
                              const float *features, uint32_t tags, float ceiling) {
    search s;
    s.database = database;
    s.kernels = OSSA_SELECT_KERNELS(ossa_cost_kernels, context);
    s.tags = tags;
    s.best = (ossa_match){OSSA_NONE, ceiling};
    for (uint32_t f = 0; f < 4 * database->shape.words; f++) {
        s.query[f] = f < database->header->scales.count ? -features[f] : 0;
    }
    s.waiting[0] = (branch){0, database->shape.level_count - 1, 0};
    for (s.waiting_count = 1; s.waiting_count > 0;) {
        branch next = s.waiting[--s.waiting_count];
        if (next.least_cost > s.best.cost) {
            continue;
        }
        if (next.level == 0) {
            open_leaf(&s, next.index);
        } else {
            open_node(&s, next);
        }
    }
    return s.best;
}

uint32_t ossa_match_database_search(const ossa_context *context,
                                    const ossa_match_database *database, const float *features,
                                    float *cost) {
    float whole[OSSA_MAX_MATCH_FEATURES];
    for (uint32_t f = 0; f < database->header->scales.count; f++) {
        whole[f] = ossa_encode_feature((ossa_feature_scale){128, 1}, features[f]);
    }
    ossa_match best = ossa_search_frames(context, database, whole, OSSA_ENTRY, INFINITY);
    if (cost) {
        *cost = best.cost;
    }
    return best.frame;
}
