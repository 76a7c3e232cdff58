// Makes copies of some of a primitive's vertices, for the corners that need a normal or a tangent
// of their own. The source's vertices keep their indices, and the copies come after them.
#include "author/bake/mesh.h"

#include <stdlib.h>
#include <string.h>

// The elements at `places`, in that order. NULL gives NULL.
static void *gather(ossa_scene *store, const void *elements, size_t size, const uint32_t *places,
                    uint32_t count) {
    uint8_t *gathered = elements ? ossa_scene_alloc(store, count, size) : NULL;
    for (size_t i = 0; gathered && i < count; i++) {
        memcpy(gathered + i * size, (const uint8_t *)elements + places[i] * size, size);
    }
    return gathered;
}

static int compare_vertices(const void *a, const void *b) {
    return OSSA_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

// Each array has an element for each vertex.
typedef struct morph_splitter {
    uint32_t *next; // another vertex of the same origin, or 0
    uint32_t *places, *entries;
} morph_splitter;

static ossa_scene_morph split_morph(const morph_splitter *job, const ossa_scene_morph *morph,
                                    ossa_scene *store) {
    uint32_t *places = job->places, count = 0;
    for (uint32_t i = 0; i < morph->count; i++) {
        uint32_t v = ossa_morph_vertex(morph, i);
        do {
            places[count++] = v;
            job->entries[v] = i;
        } while ((v = job->next[v]) != 0);
    }
    qsort(places, count, sizeof *places, compare_vertices);
    ossa_scene_morph split = {.count = count,
                              .vertices = ossa_scene_copy(store, places, count, sizeof *places)};
    for (uint32_t i = 0; i < count; i++) {
        places[i] = job->entries[places[i]];
    }
    split.positions = gather(store, morph->positions, sizeof(ossa_vec3), places, count);
    split.normals = gather(store, morph->normals, sizeof(ossa_vec3), places, count);
    split.tangents = gather(store, morph->tangents, sizeof(ossa_vec3), places, count);
    return split;
}

static const ossa_scene_morph *split_morphs(const ossa_scene_primitive *source,
                                            const uint32_t *origins, uint32_t count,
                                            ossa_scene *store) {
    ossa_scene_morph *morphs = ossa_scene_alloc(store, source->morph_count, sizeof *morphs);
    uint32_t *scratch = ossa_scene_alloc(store, count, sizeof(uint32_t[3]));
    if (!morphs || !scratch) {
        return NULL;
    }
    morph_splitter job = {scratch, scratch + count, scratch + (size_t)count * 2};
    for (uint32_t v = source->vertex_count; v < count; v++) {
        job.next[v] = job.next[origins[v]];
        job.next[origins[v]] = v;
    }
    for (uint32_t m = 0; m < source->morph_count; m++) {
        morphs[m] = split_morph(&job, &source->morphs[m], store);
    }
    return morphs;
}

ossa_result ossa_begin_split(const ossa_split_primitive *mesh, ossa_scene *store,
                             uint32_t **origins, uint32_t **indices, ossa_report *report) {
    const ossa_scene_primitive *source = &mesh->primitive;
    uint64_t corner_count = (uint64_t)source->triangle_count * 3;
    if (corner_count + source->vertex_count > INT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "a primitive without normals or tangents has more than the limit of %d "
                         "corners",
                         INT32_MAX);
    }
    *origins =
        ossa_scene_alloc(store, (size_t)corner_count + source->vertex_count, sizeof **origins);
    *indices = ossa_scene_alloc(store, (size_t)corner_count, sizeof **indices);
    if (!*origins || !*indices) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        (*origins)[v] = v;
    }
    return OSSA_OK;
}

void ossa_split_vertices(ossa_split_primitive *mesh, const uint32_t *origins, uint32_t count,
                         const uint32_t *indices, ossa_scene *store) {
    ossa_scene_primitive *to = &mesh->primitive;
    size_t width = to->influence_count;
    to->morphs = split_morphs(to, origins, count, store);
    to->vertex_count = count;
    to->indices = indices;
    to->positions = gather(store, to->positions, sizeof(ossa_vec3), origins, count);
    to->normals = gather(store, to->normals, sizeof(ossa_vec3), origins, count);
    to->tangents = gather(store, to->tangents, sizeof(ossa_vec4), origins, count);
    to->uvs = gather(store, to->uvs, sizeof(ossa_vec2), origins, count);
    to->colors = gather(store, to->colors, sizeof(ossa_vec4), origins, count);
    to->slots = gather(store, to->slots, width * sizeof(uint16_t), origins, count);
    to->weights = gather(store, to->weights, width * sizeof(float), origins, count);
    mesh->origins =
        mesh->origins ? gather(store, mesh->origins, sizeof(uint32_t), origins, count) : origins;
}
