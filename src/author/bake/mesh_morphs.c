// Writes each morph as the blocks of vertices that it moves.
#include "author/bake/mesh.h"

#include <stdlib.h>

// One of a morph's entries, and the baked vertex that it moves.
typedef struct moved_vertex {
    uint32_t vertex;
    uint32_t entry;
} moved_vertex;

static int compare_moved(const void *left, const void *right) {
    const moved_vertex *a = left, *b = right;
    return OSSA_COMPARE(a->vertex, b->vertex);
}

static uint32_t block_of(moved_vertex moved) {
    return moved.vertex / OSSA_BLOCK_VERTICES;
}

static ossa_span write_block_list(ossa_writer *writer, const moved_vertex *moved, uint32_t count) {
    ossa_span blocks = OSSA_WRITE(writer, uint32_t, NULL, 0);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t block = block_of(moved[i]);
        if (i == 0 || block != block_of(moved[i - 1])) {
            OSSA_WRITE(writer, uint32_t, &block, 1);
            blocks.count++;
        }
    }
    return blocks;
}

static ossa_span write_deltas(ossa_writer *writer, const ossa_vec3 *deltas,
                              const moved_vertex *moved, uint32_t count) {
    bool any = false;
    for (uint32_t i = 0; deltas && !any && i < count; i++) {
        any = !ossa_vec3_is_zero(deltas[moved[i].entry]);
    }
    if (!any) {
        return (ossa_span){0, 0};
    }
    ossa_span blocks = OSSA_WRITE_BLOCKS(writer, ossa_vec3_block, NULL, 0);
    for (uint32_t i = 0; i < count; blocks.count++) {
        ossa_vec3_block values = {0};
        for (uint32_t block = block_of(moved[i]); i < count && block_of(moved[i]) == block; i++) {
            ossa_block_set(&values, moved[i].vertex % OSSA_BLOCK_VERTICES, deltas[moved[i].entry]);
        }
        OSSA_WRITE(writer, ossa_vec3_block, &values, 1);
    }
    return blocks;
}

static ossa_baked_morph write_morph(ossa_mesh_baker *baker, ossa_scene_morph source,
                                    moved_vertex *moved) {
    ossa_baked_morph morph = {0};
    source.tangents = baker->source->tangents ? source.tangents : NULL;
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < source.count; entry++) {
        if (ossa_morph_entry_moves(&source, entry)) {
            uint32_t vertex = baker->baked_of_source[ossa_morph_vertex(&source, entry)];
            moved[count++] = (moved_vertex){vertex, entry};
        }
        if (source.positions) {
            morph.reach = ossa_bounds_add_point(morph.reach, source.positions[entry]);
        }
    }
    qsort(moved, count, sizeof *moved, compare_moved);
    morph.blocks = write_block_list(baker->writer, moved, count);
    morph.deltas[OSSA_POSITIONS] = write_deltas(baker->writer, source.positions, moved, count);
    morph.deltas[OSSA_NORMALS] = write_deltas(baker->writer, source.normals, moved, count);
    morph.deltas[OSSA_TANGENTS] = write_deltas(baker->writer, source.tangents, moved, count);
    return morph;
}

void ossa_write_morphs(ossa_mesh_baker *baker) {
    const ossa_scene_primitive *source = baker->source;
    moved_vertex *moved = OSSA_ARENA_NEW(&baker->arena, moved_vertex, source->vertex_count);
    if (!moved) {
        return;
    }
    ossa_span morphs = OSSA_WRITE(baker->writer, ossa_baked_morph, NULL, source->morph_count);
    for (uint32_t i = 0; i < source->morph_count; i++) {
        ossa_baked_morph morph = write_morph(baker, source->morphs[i], moved);
        ossa_writer_set(baker->writer, morphs, i, &morph, sizeof morph);
    }
    baker->geometry.morphs = morphs;
}
