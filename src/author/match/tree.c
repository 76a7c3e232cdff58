// Sorts frames into leaves of like ones, and bounds those with boxes.
//
// As in a k-d tree, each run of frames is halved across the feature in which it varies most. The
// halves are rounded to whole subtrees, so that the tree needs no links.
#include "author/match/builder.h"

#include <string.h>

typedef struct sorter {
    const uint8_t *codes;
    uint32_t feature_count;
    uint32_t *order, *spare;
} sorter;

typedef struct run {
    uint32_t first, count;
} run;

static uint8_t code_of(const sorter *s, uint32_t frame, uint32_t feature) {
    return s->codes[(size_t)frame * s->feature_count + feature];
}

static uint32_t widest_feature(const sorter *s, run frames) {
    uint64_t sums[OSSA_MAX_MATCH_FEATURES] = {0}, squares[OSSA_MAX_MATCH_FEATURES] = {0};
    for (uint32_t i = frames.first; i < frames.first + frames.count; i++) {
        for (uint32_t f = 0; f < s->feature_count; f++) {
            uint64_t code = code_of(s, s->order[i], f);
            sums[f] += code;
            squares[f] += code * code;
        }
    }
    uint32_t widest = 0;
    uint64_t most = 0;
    for (uint32_t f = 0; f < s->feature_count; f++) {
        uint64_t variance = squares[f] * frames.count - sums[f] * sums[f];
        widest = variance > most ? f : widest;
        most = variance > most ? variance : most;
    }
    return widest;
}

// A counting sort, which is stable.
static void sort_by(const sorter *s, run frames, uint32_t feature) {
    uint32_t places[257] = {0}, *order = s->order + frames.first;
    for (uint32_t i = 0; i < frames.count; i++) {
        places[code_of(s, order[i], feature) + 1]++;
    }
    for (int code = 1; code < 256; code++) {
        places[code] += places[code - 1];
    }
    for (uint32_t i = 0; i < frames.count; i++) {
        s->spare[places[code_of(s, order[i], feature)]++] = order[i];
    }
    memcpy(order, s->spare, frames.count * sizeof *order);
}

static void sort_frames(const sorter *s, uint32_t frame_count) {
    run waiting[32] = {{0, frame_count}};
    for (uint32_t count = 1; count > 0;) {
        run frames = waiting[--count];
        if (frames.count <= OSSA_BRANCHES) {
            continue;
        }
        sort_by(s, frames, widest_feature(s, frames));
        uint32_t subtree = OSSA_BRANCHES;
        while (subtree * OSSA_BRANCHES < frames.count) {
            subtree *= OSSA_BRANCHES;
        }
        uint32_t half = (frames.count + subtree - 1) / subtree / 2 * subtree;
        waiting[count++] = (run){frames.first, half};
        waiting[count++] = (run){frames.first + half, frames.count - half};
    }
}

static void put_code(uint32_t *lane, size_t feature, uint8_t code) {
    lane[feature / 4 * OSSA_BRANCHES] |= (uint32_t)code << (feature % 4 * 8);
}

// Only the frames that a search may choose count toward a box.
static void bound(const ossa_match_builder *builder, const sorter *s, run frames,
                  const ossa_tree_shape *shape, uint32_t *lane) {
    uint8_t low[OSSA_MAX_MATCH_FEATURES], high[OSSA_MAX_MATCH_FEATURES] = {0};
    memset(low, 255, sizeof low);
    for (uint32_t i = frames.first; i < frames.first + frames.count; i++) {
        uint32_t tags = builder->frames[s->order[i]].tags;
        for (uint32_t f = 0; (tags & OSSA_ENTRY) && f < s->feature_count; f++) {
            uint8_t code = code_of(s, s->order[i], f);
            low[f] = code < low[f] ? code : low[f];
            high[f] = code > high[f] ? code : high[f];
        }
        lane[2 * ossa_leaf_words(shape)] |= tags & OSSA_ENTRY ? tags : 0;
    }
    for (uint32_t f = 0; f < s->feature_count; f++) {
        put_code(lane, f, low[f]);
        put_code(lane + ossa_leaf_words(shape), f, high[f]);
    }
}

static void fill_nodes(const ossa_match_builder *builder, const sorter *s, ossa_match_tree *tree) {
    const ossa_tree_shape *shape = &tree->shape;
    uint32_t span = OSSA_BRANCHES; // the frames beneath one branch
    for (uint32_t level = 1; level < shape->level_count; level++, span *= OSSA_BRANCHES) {
        for (uint32_t b = 0; b < shape->counts[level - 1]; b++) {
            size_t node = shape->first_nodes[level] + b / OSSA_BRANCHES;
            run frames = {b * span, ossa_min_u32(span, builder->frame_count - b * span)};
            bound(builder, s, frames, shape,
                  tree->nodes + node * ossa_node_words(shape) + b % OSSA_BRANCHES);
        }
    }
}

bool ossa_build_match_tree(ossa_match_builder *builder, const uint8_t *codes,
                           ossa_match_tree *tree) {
    ossa_arena *arena = &builder->arena;
    const ossa_tree_shape shape = ossa_tree_shape_of(builder->frame_count, builder->feature_count);
    uint32_t slot_count = shape.counts[0] * OSSA_BRANCHES;
    *tree = (ossa_match_tree){
        shape, OSSA_ARENA_NEW(arena, uint32_t, slot_count),
        OSSA_ARENA_NEW(arena, uint32_t, shape.counts[0] * ossa_leaf_words(&shape)),
        OSSA_ARENA_NEW(arena, uint32_t, shape.node_count * ossa_node_words(&shape))};
    sorter s = {codes, builder->feature_count, tree->slot_frames,
                OSSA_ARENA_NEW(arena, uint32_t, builder->frame_count)};
    if (arena->failed) {
        return false;
    }
    for (uint32_t frame = 0; frame < builder->frame_count; frame++) {
        s.order[frame] = frame;
    }
    sort_frames(&s, builder->frame_count);
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        uint32_t frame = s.order[slot] = s.order[ossa_min_u32(slot, builder->frame_count - 1)];
        builder->frames[frame].slot = slot;
        uint32_t *leaf = tree->leaves + slot / OSSA_BRANCHES * ossa_leaf_words(&shape);
        for (uint32_t f = 0; f < s.feature_count; f++) {
            put_code(leaf + slot % OSSA_BRANCHES, f, code_of(&s, frame, f));
        }
    }
    fill_nodes(builder, &s, tree);
    return true;
}
