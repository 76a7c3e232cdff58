// Puts a primitive's vertices in the order that skins fastest: neighbours follow the same slots.
#include "author/bake/mesh.h"

#include <stdlib.h>

static int compare_influences(const void *left, const void *right) {
    const ossa_influence *a = left, *b = right;
    return a->slot != b->slot ? OSSA_COMPARE(a->slot, b->slot) : OSSA_COMPARE(a->weight, b->weight);
}

// Merges repeated slots and makes the weights whole steps. Rounding the running sum, and not each
// weight, keeps the total at one and every error under a step.
static uint32_t quantize_weights(ossa_influence *influences, uint32_t count) {
    double total = 0, sum = 0, steps_given = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += influences[i].weight;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += influences[i].weight;
        double steps = floor(sum / total * OSSA_WEIGHT_STEPS + 0.5) - steps_given;
        bool slot_ends = i + 1 == count || influences[i + 1].slot != influences[i].slot;
        if (slot_ends && steps > 0) {
            influences[kept].slot = influences[i].slot;
            influences[kept++].weight = (float)(steps / OSSA_WEIGHT_STEPS);
            steps_given += steps;
        }
    }
    return kept;
}

static uint32_t read_influences(const ossa_scene_primitive *source, uint32_t vertex,
                                ossa_influence *influences) {
    size_t first = (size_t)vertex * source->influence_count;
    uint32_t count = 0;
    for (size_t i = first; i < first + source->influence_count; i++) {
        if (source->weights[i] > 0) {
            influences[count++] = (ossa_influence){source->slots[i], source->weights[i]};
        }
    }
    qsort(influences, count, sizeof *influences, compare_influences);
    return quantize_weights(influences, count);
}

// Vertices that the same morphs move end up side by side, so a morph touches few blocks.
static void summarize_morphs(const ossa_scene_primitive *source, ossa_sorted_vertex *vertices) {
    for (uint32_t m = 0; m < source->morph_count; m++) {
        const ossa_scene_morph *morph = &source->morphs[m];
        uint64_t bit = UINT64_C(1) << ((uint64_t)m * 64 / source->morph_count);
        for (uint32_t entry = 0; entry < morph->count; entry++) {
            if (ossa_morph_entry_moves(morph, entry)) {
                vertices[ossa_morph_vertex(morph, entry)].morphs |= bit;
            }
        }
    }
}

static int compare_vertices(const void *left, const void *right) {
    const ossa_sorted_vertex *a = left, *b = right;
    for (uint32_t i = 0; i < ossa_min_u32(a->influence_count, b->influence_count); i++) {
        if (a->influences[i].slot != b->influences[i].slot) {
            return OSSA_COMPARE(a->influences[i].slot, b->influences[i].slot);
        }
    }
    if (a->influence_count != b->influence_count) {
        return OSSA_COMPARE(a->influence_count, b->influence_count);
    }
    return a->morphs != b->morphs ? OSSA_COMPARE(a->morphs, b->morphs)
                                  : OSSA_COMPARE(a->source, b->source);
}

void ossa_sort_vertices(ossa_mesh_baker *baker, bool rigid) {
    static const ossa_influence first_slot = {0, 1};
    const ossa_scene_primitive *source = baker->source;
    uint32_t count = source->vertex_count;
    size_t width = rigid ? 0 : source->influence_count;
    ossa_influence *influences = OSSA_ARENA_NEW(&baker->arena, ossa_influence, count * width);
    baker->vertices = OSSA_ARENA_NEW(&baker->arena, ossa_sorted_vertex, count);
    baker->baked_of_source = OSSA_ARENA_NEW(&baker->arena, uint32_t, count);
    if (baker->arena.failed) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        ossa_influence *own = influences + i * width;
        baker->vertices[i] = (ossa_sorted_vertex){
            .influences = rigid ? &first_slot : own,
            .influence_count = rigid ? 1 : read_influences(source, i, own),
            .source = i,
        };
    }
    summarize_morphs(source, baker->vertices);
    qsort(baker->vertices, count, sizeof *baker->vertices, compare_vertices);
    for (uint32_t i = 0; i < count; i++) {
        baker->baked_of_source[baker->vertices[i].source] = i;
    }
}
