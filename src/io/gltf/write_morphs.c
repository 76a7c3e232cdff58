// Morph targets. One that moves few vertices is a sparse accessor, and costs no pass over the rest.
#include "io/gltf/write.h"

// One of a morph's three attributes.
typedef struct part {
    const char *key;
    ossa_gltf_array whole; // has no numbers until they are needed
    uint32_t count;
    const uint32_t *vertices;
    const ossa_vec3 *deltas;
} part;

static uint32_t vertex_of(const part *source, uint32_t entry) {
    return source->vertices ? source->vertices[entry] : entry;
}

static bool take(ossa_vec3 *delta, ossa_vec3 expected) {
    bool same = delta->x == expected.x && delta->y == expected.y && delta->z == expected.z;
    *delta = (ossa_vec3){0, 0, 0};
    return same;
}

static bool is_in_place(ossa_gltf_writer *writer, const ossa_json *target, const part *source) {
    const ossa_gltf_accessor *old =
        ossa_gltf_old_accessor(writer, target, source->key, source->whole);
    if (old && old->count > writer->delta_capacity) {
        writer->delta_capacity += old->count;
        writer->deltas = ossa_gltf_lasting(writer, writer->delta_capacity, sizeof(ossa_vec3));
    }
    if (!old || !ossa_gltf_writing(writer)) {
        return false;
    }
    ossa_gltf_unpack_floats(old, &writer->deltas->x);
    bool same = true;
    for (uint32_t i = 0; i < source->count; i++) {
        same &= take(&writer->deltas[vertex_of(source, i)], source->deltas[i]);
    }
    for (uint32_t i = 0; i < (old->data ? old->count : old->sparse_count); i++) {
        uint32_t vertex = old->data ? i : ossa_gltf_sparse_index(old, i);
        same &= take(&writer->deltas[vertex], (ossa_vec3){0, 0, 0});
    }
    return same;
}

static void write_sparse(ossa_gltf_writer *writer, ossa_json *target, const part *source) {
    ossa_json *accessor = ossa_gltf_add_accessor(writer, target, source->key, OSSA_GLTF_VEC3,
                                                 OSSA_GLTF_FLOAT, source->whole.count);
    ossa_gltf_write_bounds(writer, accessor,
                           (ossa_gltf_accessor){.type = OSSA_GLTF_VEC3,
                                                .component = OSSA_GLTF_FLOAT,
                                                .count = source->whole.count,
                                                .sparse_count = source->count,
                                                .sparse_values = (const uint8_t *)source->deltas});
    uint32_t *vertices = ossa_gltf_scratch(writer, source->count, sizeof *vertices);
    if (!vertices || source->count == 0) {
        return;
    }
    for (uint32_t i = 0; i < source->count; i++) {
        vertices[i] = vertex_of(source, i);
    }
    ossa_json *sparse = ossa_gltf_object(writer, accessor, "sparse");
    ossa_gltf_set_index(writer, sparse, "count", source->count);
    ossa_json *indices = ossa_gltf_object(writer, sparse, "indices");
    ossa_gltf_set_index(writer, indices, "bufferView",
                        ossa_gltf_store(writer, vertices, source->count * sizeof *vertices,
                                        OSSA_GLTF_BYTES, OSSA_GLTF_SCALAR));
    ossa_gltf_set_index(writer, indices, "componentType", OSSA_GLTF_UINT32);
    ossa_gltf_set_index(writer, ossa_gltf_object(writer, sparse, "values"), "bufferView",
                        ossa_gltf_store(writer, source->deltas, source->count * sizeof(ossa_vec3),
                                        OSSA_GLTF_BYTES, OSSA_GLTF_VEC3));
}

static void write_part(ossa_gltf_writer *writer, ossa_json *target, part source) {
    source.count = source.deltas ? source.count : 0;
    if (is_in_place(writer, target, &source)) {
        if (source.whole.role == OSSA_GLTF_POSITIONS) {
            ossa_gltf_require_bounds(writer, target, source.key);
        }
    } else if (source.count < source.whole.count - source.whole.count / 4) {
        write_sparse(writer, target, &source);
    } else {
        ossa_vec3 *dense = ossa_gltf_scratch(writer, source.whole.count, sizeof *dense);
        for (uint32_t i = 0; dense && i < source.count; i++) {
            dense[vertex_of(&source, i)] = source.deltas[i];
        }
        source.whole.numbers = dense;
        ossa_gltf_put(writer, target, source.key, source.whole);
    }
    ossa_arena_release(&writer->scratch);
}

static void write_target(ossa_gltf_writer *writer, ossa_json *target, const ossa_json *attributes,
                         const ossa_scene_primitive *primitive, const ossa_scene_morph *morph) {
    static const char *const keys[] = {"POSITION", "NORMAL", "TANGENT"};
    const ossa_vec3 *deltas[] = {morph->positions, morph->normals, morph->tangents};
    for (size_t k = OSSA_COUNT_OF(keys); k-- > 0;) {
        if (!deltas[k] || !ossa_json_member_of(attributes, keys[k])) {
            ossa_json_remove(target, keys[k]);
        }
        bool needed = k == 0 && ossa_json_key_count(target) == 0; // No target may be empty.
        if (needed || (deltas[k] && ossa_json_member_of(attributes, keys[k]))) {
            ossa_gltf_array whole = {k == 0 ? OSSA_GLTF_POSITIONS : OSSA_GLTF_ATTRIBUTE,
                                     OSSA_GLTF_VEC3, primitive->vertex_count, NULL};
            write_part(writer, target,
                       (part){keys[k], whole, morph->count, morph->vertices, deltas[k]});
        }
    }
}

void ossa_gltf_write_morphs(ossa_gltf_writer *writer, ossa_json *object,
                            const ossa_scene_primitive *primitive, uint32_t morph_count) {
    static const ossa_scene_morph still = {0};
    ossa_json *targets = ossa_gltf_list(writer, object, "targets");
    for (uint32_t m = 0; m < morph_count && ossa_gltf_writing(writer); m++) {
        ossa_json *target = ossa_gltf_item(writer, targets, m);
        const ossa_json *attributes = ossa_json_member_of(object, "attributes");
        ossa_gltf_write_attribute_deltas(writer, target, attributes, primitive, m);
        write_target(writer, target, attributes, primitive,
                     m < primitive->morph_count ? &primitive->morphs[m] : &still);
    }
    ossa_gltf_trim(object, "targets", morph_count);
}
