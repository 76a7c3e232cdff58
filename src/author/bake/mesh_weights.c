// Writes each block's slots and weights, and the boxes from which deformed bounds are found.
#include "author/bake/mesh.h"

#include <stdlib.h>

// Merges the sorted influences of a block's vertices.
typedef struct block_merge {
    const ossa_influence *next[OSSA_BLOCK_VERTICES];
    const ossa_influence *end[OSSA_BLOCK_VERTICES];
} block_merge;

static block_merge start_merge(const ossa_mesh_baker *baker, uint32_t block) {
    block_merge merge;
    for (uint32_t lane = 0; lane < OSSA_BLOCK_VERTICES; lane++) {
        const ossa_sorted_vertex *vertex =
            ossa_vertex_at(baker, block * OSSA_BLOCK_VERTICES + lane);
        merge.next[lane] = vertex->influences;
        merge.end[lane] = vertex->influences + vertex->influence_count;
    }
    return merge;
}

// Takes the lowest slot that is left, with its weights. Gives OSSA_NONE at the end.
static uint32_t take_slot(block_merge *merge, ossa_float_block *weights) {
    uint32_t slot = OSSA_NONE;
    for (int lane = 0; lane < OSSA_BLOCK_VERTICES; lane++) {
        if (merge->next[lane] < merge->end[lane]) {
            slot = ossa_min_u32(slot, merge->next[lane]->slot);
        }
    }
    for (int lane = 0; lane < OSSA_BLOCK_VERTICES; lane++) {
        bool uses_slot = merge->next[lane] < merge->end[lane] && merge->next[lane]->slot == slot;
        weights->of[lane] = uses_slot ? merge->next[lane]++->weight : 0;
    }
    return slot;
}

static size_t count_influences(const ossa_mesh_baker *baker) {
    size_t count = 0;
    for (uint32_t i = 0; i < baker->source->vertex_count; i++) {
        count += baker->vertices[i].influence_count;
    }
    return count;
}

void ossa_write_weights(ossa_mesh_baker *baker) {
    ossa_baked_geometry *geometry = &baker->geometry;
    uint32_t block_count = ossa_block_count(geometry->vertex_count), count = 0;
    uint32_t *starts = OSSA_ARENA_NEW(&baker->arena, uint32_t, block_count + 1);
    uint16_t *slots = OSSA_ARENA_NEW(&baker->arena, uint16_t, count_influences(baker));
    if (baker->arena.failed) {
        return;
    }
    geometry->weights = OSSA_WRITE_BLOCKS(baker->writer, ossa_float_block, NULL, 0);
    for (uint32_t block = 0; block < block_count; block++) {
        block_merge merge = start_merge(baker, block);
        ossa_float_block weights;
        for (uint32_t slot; (slot = take_slot(&merge, &weights)) != OSSA_NONE;) {
            slots[count++] = (uint16_t)slot;
            OSSA_WRITE(baker->writer, ossa_float_block, &weights, 1);
        }
        starts[block + 1] = count;
    }
    geometry->weights.count = count;
    geometry->slots = OSSA_WRITE(baker->writer, uint16_t, slots, count);
    geometry->block_starts = OSSA_WRITE(baker->writer, uint32_t, starts, block_count + 1);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        geometry->max_influences =
            ossa_max_u32(geometry->max_influences, baker->vertices[i].influence_count);
    }
}

// One influence of one vertex.
typedef struct seam_point {
    uint16_t heaviest, other;
    float spread;
    uint32_t source;
} seam_point;

// Dual quaternions move a vertex from where its heaviest slot takes it by at most the sum of
// ratio * distance over its other slots, with ratio = weight / heaviest weight. That sum is at most
// the largest sqrt(ratio) * distance, times the sum of sqrt(ratio).
static void list_seam_points(const ossa_sorted_vertex *vertex, seam_point *points) {
    const ossa_influence *influences = vertex->influences, *heaviest = influences;
    for (uint32_t i = 1; i < vertex->influence_count; i++) {
        heaviest = influences[i].weight > heaviest->weight ? &influences[i] : heaviest;
    }
    float sum = 0;
    for (uint32_t i = 0; i < vertex->influence_count; i++) {
        float root =
            &influences[i] == heaviest ? 0 : sqrtf(influences[i].weight / heaviest->weight);
        points[i] = (seam_point){(uint16_t)heaviest->slot, (uint16_t)influences[i].slot, root,
                                 vertex->source};
        sum += root;
    }
    for (uint32_t i = 0; i < vertex->influence_count; i++) {
        points[i].spread *= sum;
    }
}

static int compare_seam_points(const void *left, const void *right) {
    const seam_point *a = left, *b = right;
    if (a->other != b->other) {
        return OSSA_COMPARE(a->other, b->other);
    }
    return a->heaviest != b->heaviest ? OSSA_COMPARE(a->heaviest, b->heaviest)
                                      : OSSA_COMPARE(a->source, b->source);
}

static ossa_span write_slot_boxes(ossa_mesh_baker *baker, const seam_point *points, size_t count) {
    ossa_span boxes = OSSA_WRITE(baker->writer, ossa_slot_box, NULL, 0);
    for (size_t i = 0; i < count; boxes.count++) {
        ossa_slot_box slot = {points[i].other, ossa_bounds_empty()};
        for (; i < count && points[i].other == slot.slot; i++) {
            slot.box = ossa_bounds_add_point(slot.box, baker->source->positions[points[i].source]);
        }
        OSSA_WRITE(baker->writer, ossa_slot_box, &slot, 1);
    }
    return boxes;
}

static ossa_span write_seam_boxes(ossa_mesh_baker *baker, const seam_point *points, size_t count) {
    ossa_span boxes = OSSA_WRITE(baker->writer, ossa_seam_box, NULL, 0);
    for (size_t i = 0; i < count;) {
        ossa_seam_box seam = {points[i].heaviest, points[i].other, 0, ossa_bounds_empty()};
        for (; i < count && points[i].other == seam.other && points[i].heaviest == seam.heaviest;
             i++) {
            seam.box = ossa_bounds_add_point(seam.box, baker->source->positions[points[i].source]);
            seam.spread = points[i].spread > seam.spread ? points[i].spread : seam.spread;
        }
        if (seam.heaviest != seam.other) {
            OSSA_WRITE(baker->writer, ossa_seam_box, &seam, 1);
            boxes.count++;
        }
    }
    return boxes;
}

void ossa_write_boxes(ossa_mesh_baker *baker) {
    seam_point *points = OSSA_ARENA_NEW(&baker->arena, seam_point, count_influences(baker));
    if (!points) {
        return;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < baker->source->vertex_count; i++) {
        list_seam_points(&baker->vertices[i], points + count);
        count += baker->vertices[i].influence_count;
    }
    qsort(points, count, sizeof *points, compare_seam_points);
    baker->geometry.slot_boxes = write_slot_boxes(baker, points, count);
    baker->geometry.seam_boxes = write_seam_boxes(baker, points, count);
}
