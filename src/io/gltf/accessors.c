// Accessors: checking each against its data, and unpacking one into numbers.
#include "io/gltf/document.h"

#include <string.h>

const char *const ossa_gltf_type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4",
                                            "MAT2",   "MAT3", "MAT4", NULL};

uint32_t ossa_gltf_type_width(ossa_gltf_type type) {
    static const uint32_t widths[] = {1, 2, 3, 4, 4, 9, 16};
    return widths[type];
}

uint32_t ossa_gltf_component_size(ossa_gltf_component component) {
    static const uint32_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    uint32_t place = (uint32_t)component - OSSA_GLTF_INT8;
    return place < OSSA_COUNT_OF(sizes) ? sizes[place] : 0;
}

// Leaves out the padding in MAT2 and MAT3 of small components, which ossa never unpacks.
static uint32_t element_size(const ossa_gltf_accessor *accessor) {
    return ossa_gltf_type_width(accessor->type) * ossa_gltf_component_size(accessor->component);
}

static double component_at(const uint8_t *data, ossa_gltf_component component) {
    union {
        int8_t int8;
        int16_t int16;
        uint16_t uint16;
        uint32_t uint32;
        float real;
    } value;
    switch (component) {
    case OSSA_GLTF_UINT8:
        return *data;
    case OSSA_GLTF_INT8:
        memcpy(&value, data, sizeof value.int8);
        return value.int8;
    case OSSA_GLTF_INT16:
    case OSSA_GLTF_UINT16:
        memcpy(&value, data, sizeof value.int16);
        return component == OSSA_GLTF_INT16 ? value.int16 : value.uint16;
    default:
        memcpy(&value, data, sizeof value.uint32);
        return component == OSSA_GLTF_FLOAT ? (double)value.real : value.uint32;
    }
}

static uint32_t integer_at(const uint8_t *data, ossa_gltf_component component) {
    double value = component_at(data, component);
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

uint32_t ossa_gltf_sparse_index(const ossa_gltf_accessor *accessor, uint32_t entry) {
    size_t size = ossa_gltf_component_size(accessor->sparse_component);
    return integer_at(accessor->sparse_indices + entry * size, accessor->sparse_component);
}

static void element_to_floats(const ossa_gltf_accessor *accessor, const uint8_t *element,
                              void *numbers) {
    static const double largest[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, 0, UINT32_MAX};
    if (accessor->component == OSSA_GLTF_FLOAT) {
        memcpy(numbers, element, element_size(accessor));
        return;
    }
    float *floats = numbers;
    for (uint32_t i = 0; i < ossa_gltf_type_width(accessor->type); i++) {
        double value = component_at(element, accessor->component);
        if (accessor->normalized) {
            value /= largest[accessor->component - OSSA_GLTF_INT8];
            value = value < -1 ? -1 : value;
        }
        floats[i] = (float)value;
        element += ossa_gltf_component_size(accessor->component);
    }
}

static void element_to_integers(const ossa_gltf_accessor *accessor, const uint8_t *element,
                                void *numbers) {
    uint32_t *integers = numbers;
    for (uint32_t i = 0; i < ossa_gltf_type_width(accessor->type); i++) {
        integers[i] = integer_at(element, accessor->component);
        element += ossa_gltf_component_size(accessor->component);
    }
}

// Either kind of number is four bytes.
static inline void unpack(const ossa_gltf_accessor *accessor, uint8_t *numbers,
                          void (*convert)(const ossa_gltf_accessor *, const uint8_t *, void *)) {
    size_t row_size = ossa_gltf_type_width(accessor->type) * sizeof(float);
    for (size_t e = 0; accessor->data && e < accessor->count; e++) {
        convert(accessor, accessor->data + e * accessor->stride, numbers + e * row_size);
    }
    for (uint32_t s = 0; s < accessor->sparse_count; s++) {
        convert(accessor, accessor->sparse_values + (size_t)s * element_size(accessor),
                numbers + ossa_gltf_sparse_index(accessor, s) * row_size);
    }
}

void ossa_gltf_unpack_floats(const ossa_gltf_accessor *accessor, float *floats) {
    unpack(accessor, (uint8_t *)floats, element_to_floats);
}

void ossa_gltf_unpack_integers(const ossa_gltf_accessor *accessor, uint32_t *integers) {
    unpack(accessor, (uint8_t *)integers, element_to_integers);
}

static ossa_gltf_component read_component(const ossa_json_cursor *object) {
    ossa_json_require(object, "componentType");
    uint32_t number = ossa_json_uint(object, "componentType", OSSA_GLTF_FLOAT);
    if (number > OSSA_GLTF_FLOAT || ossa_gltf_component_size((ossa_gltf_component)number) == 0) {
        ossa_json_fail(object, "componentType", OSSA_ERROR_MALFORMED, "%u is not one of glTF's",
                       number);
        return OSSA_GLTF_FLOAT;
    }
    return (ossa_gltf_component)number;
}

// Finds `count` elements in the object's "bufferView". Without `stride` they are packed.
static const uint8_t *locate(const ossa_gltf_document *document, const ossa_json_cursor *object,
                             uint32_t count, uint32_t size, uint32_t *stride) {
    ossa_json_require(object, "bufferView");
    uint32_t index = ossa_json_index(object, "bufferView", document->view_count);
    uint64_t offset = ossa_json_uint(object, "byteOffset", 0);
    if (!ossa_gltf_ok(object)) {
        return NULL;
    }
    const ossa_gltf_bytes *view = &document->views[index];
    uint32_t step = stride && view->stride ? view->stride : size;
    uint64_t end = offset + (count ? (uint64_t)(count - 1) * step + size : 0);
    if (step < size) {
        ossa_json_fail(object, NULL, OSSA_ERROR_MALFORMED,
                       "elements of %u bytes do not fit the stride of %u in bufferViews[%u]", size,
                       step, index);
    } else if (end > view->size) {
        ossa_json_fail(object, NULL, OSSA_ERROR_MALFORMED,
                       "%u elements need %llu bytes, but bufferViews[%u] has %u", count,
                       (unsigned long long)end, index, view->size);
    }
    if (stride) {
        *stride = step;
    }
    return ossa_gltf_ok(object) ? view->data + offset : NULL;
}

static void open_sparse(const ossa_gltf_document *document, const ossa_json_cursor *sparse,
                        ossa_gltf_accessor *accessor) {
    ossa_json_cursor indices = ossa_json_member(sparse, "indices");
    ossa_json_cursor values = ossa_json_member(sparse, "values");
    ossa_json_require(sparse, "count");
    uint32_t count = ossa_json_uint(sparse, "count", 0);
    if (count == 0) {
        return;
    }
    accessor->sparse_count = count;
    accessor->sparse_component = read_component(&indices);
    accessor->sparse_indices = locate(document, &indices, count,
                                      ossa_gltf_component_size(accessor->sparse_component), NULL);
    accessor->sparse_values = locate(document, &values, count, element_size(accessor), NULL);
    for (uint32_t s = 0; s < count && ossa_gltf_ok(sparse); s++) {
        uint32_t index = ossa_gltf_sparse_index(accessor, s);
        if (index >= accessor->count) {
            ossa_json_fail(&indices, NULL, OSSA_ERROR_MALFORMED,
                           "index %u is out of range: there are %u elements", index,
                           accessor->count);
        }
    }
}

static ossa_gltf_accessor open_accessor(const ossa_gltf_document *document,
                                        const ossa_json_cursor *object) {
    ossa_gltf_accessor accessor = {0};
    ossa_json_require(object, "type");
    ossa_json_require(object, "count");
    accessor.type = (ossa_gltf_type)ossa_json_choice(object, "type", ossa_gltf_type_names, 0);
    accessor.component = read_component(object);
    accessor.normalized = ossa_json_bool(object, "normalized", false);
    accessor.count = ossa_json_uint(object, "count", 0);
    if (accessor.count > OSSA_GLTF_MAX_ELEMENTS) {
        ossa_json_fail(object, "count", OSSA_ERROR_LIMIT, "%u is past the limit of %d elements",
                       accessor.count, OSSA_GLTF_MAX_ELEMENTS);
    }
    if (ossa_json_has(object, "bufferView")) {
        accessor.data =
            locate(document, object, accessor.count, element_size(&accessor), &accessor.stride);
    }
    ossa_json_cursor sparse = ossa_json_member(object, "sparse");
    if (sparse.value) {
        open_sparse(document, &sparse, &accessor);
    }
    return accessor;
}

void ossa_gltf_open_accessors(ossa_gltf_document *document, const ossa_json_cursor *root) {
    ossa_json_cursor list = ossa_json_array(root, "accessors");
    document->accessor_count = list.count;
    document->accessors =
        ossa_gltf_allocate(&document->arena, root, list.count, sizeof *document->accessors);
    uint64_t stored = 0;
    for (uint32_t a = 0; a < list.count && ossa_gltf_ok(root); a++) {
        ossa_json_cursor object = ossa_json_item(&list, a);
        ossa_gltf_accessor accessor = open_accessor(document, &object);
        stored += ((uint64_t)(accessor.data ? accessor.count : 0) + accessor.sparse_count) *
                  ossa_gltf_type_width(accessor.type);
        if (stored > OSSA_GLTF_FREE_NUMBERS + OSSA_GLTF_DECODED_PER_BYTE * document->size) {
            ossa_json_fail(&object, NULL, OSSA_ERROR_LIMIT,
                           "the accessors overlap past the limit of %d numbers for each byte",
                           OSSA_GLTF_DECODED_PER_BYTE);
        }
        document->accessors[a] = accessor;
    }
}
