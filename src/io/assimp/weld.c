// Assimp's own welding overlooks weights and blend shapes, and so tears or glues lips and eyelids.
#include "io/assimp/import.h"

#include <string.h>

// One thing that every corner has.
typedef struct attribute {
    const void *values;
    size_t size;
} attribute;

static const uint8_t *value_of(attribute list, uint32_t corner) {
    return (const uint8_t *)list.values + corner * list.size;
}

static uint32_t list_attributes(const struct aiMesh *mesh, const ossa_assimp_influences *influences,
                                attribute *attributes) {
    const attribute own[] = {{mesh->mVertices, sizeof *mesh->mVertices},
                             {mesh->mNormals, sizeof *mesh->mNormals},
                             {mesh->mTextureCoords[0], sizeof *mesh->mTextureCoords[0]},
                             {mesh->mColors[0], sizeof *mesh->mColors[0]},
                             {influences->slots, influences->width * sizeof(uint16_t)},
                             {influences->weights, influences->width * sizeof(float)}};
    uint32_t count = 0;
    for (size_t a = 0; a < OSSA_COUNT_OF(own); a++) {
        attributes[count] = own[a];
        count += own[a].values != NULL;
    }
    for (unsigned m = 0; m < mesh->mNumAnimMeshes; m++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[m];
        attributes[count] = (attribute){shape->mVertices, sizeof *shape->mVertices};
        count += shape->mVertices && shape->mNumVertices == mesh->mNumVertices;
    }
    return count;
}

// FNV-1a.
static uint32_t hash_corner(const attribute *attributes, uint32_t count, uint32_t corner) {
    uint32_t hash = 2166136261U;
    for (uint32_t a = 0; a < count; a++) {
        const uint8_t *bytes = value_of(attributes[a], corner);
        for (size_t b = 0; b < attributes[a].size; b++) {
            hash = (hash ^ bytes[b]) * 16777619U;
        }
    }
    return hash;
}

static bool are_alike(const attribute *attributes, uint32_t count, uint32_t one, uint32_t other) {
    for (const attribute *list = attributes; list < attributes + count; list++) {
        if (memcmp(value_of(*list, one), value_of(*list, other), list->size) != 0) {
            return false;
        }
    }
    return true;
}

ossa_assimp_welding ossa_assimp_weld(const struct aiMesh *mesh,
                                     const ossa_assimp_influences *influences, ossa_arena *arena) {
    size_t table_size = (size_t)mesh->mNumVertices * 2 + 1;
    uint32_t *table = OSSA_ARENA_NEW(arena, uint32_t, table_size); // vertices, counted from 1
    attribute *attributes = OSSA_ARENA_NEW(arena, attribute, (size_t)mesh->mNumAnimMeshes + 6);
    ossa_assimp_welding welding = {0};
    welding.corner_of_vertex = OSSA_ARENA_NEW(arena, uint32_t, mesh->mNumVertices);
    welding.vertex_of_corner = OSSA_ARENA_NEW(arena, uint32_t, mesh->mNumVertices);
    if (arena->failed) {
        return welding;
    }
    uint32_t count = list_attributes(mesh, influences, attributes);
    for (uint32_t corner = 0; corner < mesh->mNumVertices; corner++) {
        size_t at = hash_corner(attributes, count, corner) % table_size;
        while (table[at] &&
               !are_alike(attributes, count, corner, welding.corner_of_vertex[table[at] - 1])) {
            at = (at + 1) % table_size;
        }
        if (!table[at]) {
            welding.corner_of_vertex[welding.vertex_count++] = corner;
            table[at] = welding.vertex_count;
        }
        welding.vertex_of_corner[corner] = table[at] - 1;
    }
    return welding;
}
