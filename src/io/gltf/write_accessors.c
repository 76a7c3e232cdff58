// Accessors and buffer views: keeping the source's where they hold the numbers, and adding others.
#include "base/hash.h"
#include "io/gltf/write.h"

#include <string.h>

enum { VERTEX_TARGET = 34962, INDEX_TARGET = 34963, MAX_WIDTH = 16 };

static bool is_attribute(ossa_gltf_role role) {
    return role <= OSSA_GLTF_JOINTS;
}

static bool is_integer(ossa_gltf_role role) {
    return role == OSSA_GLTF_JOINTS || role == OSSA_GLTF_INDICES;
}

static bool needs_bounds(ossa_gltf_role role) {
    return role == OSSA_GLTF_POSITIONS || role == OSSA_GLTF_TIMES;
}

static size_t number_count(ossa_gltf_array array) {
    return (size_t)array.count * ossa_gltf_type_width(array.type);
}

uint32_t ossa_gltf_add_view(ossa_gltf_writer *writer, const void *data, size_t size,
                            ossa_gltf_role role) {
    ossa_gltf_view *views =
        ossa_arena_grow(ossa_gltf_arena(writer), writer->views, writer->view_count,
                        &writer->view_capacity, sizeof *views);
    if (!views || !ossa_gltf_writing(writer)) {
        ossa_gltf_out_of_memory(&writer->root);
        return OSSA_NONE;
    }
    ossa_json *object = ossa_gltf_item(writer, ossa_gltf_list(writer, writer->json, "bufferViews"),
                                       writer->view_count);
    if (role <= OSSA_GLTF_INDICES) {
        ossa_gltf_set_index(writer, object, "target",
                            is_attribute(role) ? VERTEX_TARGET : INDEX_TARGET);
    }
    writer->views = views;
    views[writer->view_count] = (ossa_gltf_view){data, size, OSSA_NONE};
    return (uint32_t)writer->view_count++;
}

uint32_t ossa_gltf_store(ossa_gltf_writer *writer, const void *data, size_t size,
                         ossa_gltf_role role, ossa_gltf_type type) {
    if (!ossa_gltf_writing(writer)) {
        return OSSA_NONE;
    }
    uint64_t key = ossa_hash((uint64_t)role << 8 | type, data, size);
    uint32_t known = ossa_lookup_find(&writer->views_by_content, key), view = known;
    if (known == OSSA_NONE || writer->views[known].size != size ||
        memcmp(writer->views[known].data, data, size) != 0) {
        view =
            ossa_gltf_add_view(writer, ossa_scene_copy(writer->scene, data, size, 1), size, role);
    }
    if (known == OSSA_NONE && view != OSSA_NONE) {
        ossa_lookup_add(&writer->views_by_content, ossa_gltf_arena(writer), key, view);
    }
    if (ossa_scene_status(writer->scene, NULL) != OSSA_OK) {
        ossa_gltf_out_of_memory(&writer->root);
    }
    return ossa_gltf_writing(writer) ? view : OSSA_NONE;
}

ossa_json *ossa_gltf_make_accessor(ossa_gltf_writer *writer, ossa_gltf_type type,
                                   ossa_gltf_component component, uint32_t count) {
    ossa_json *accessor = ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    ossa_gltf_set_text(writer, accessor, "type", ossa_gltf_type_names[type]);
    ossa_gltf_set_index(writer, accessor, "componentType", component);
    ossa_gltf_set_index(writer, accessor, "count", count);
    return accessor;
}

ossa_json *ossa_gltf_add_accessor(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                                  ossa_gltf_type type, ossa_gltf_component component,
                                  uint32_t count) {
    ossa_json *list = ossa_gltf_list(writer, writer->json, "accessors");
    ossa_gltf_set_index(writer, object, key, (uint32_t)ossa_json_length_of(list));
    return ossa_gltf_append(writer, list, ossa_gltf_make_accessor(writer, type, component, count));
}

static void widen(float *low, float *high, const float *numbers, size_t count, uint32_t width) {
    for (size_t i = 0; i < count * width; i++) {
        low[i % width] = fminf(low[i % width], numbers[i]);
        high[i % width] = fmaxf(high[i % width], numbers[i]);
    }
}

void ossa_gltf_write_bounds(ossa_gltf_writer *writer, ossa_json *accessor,
                            ossa_gltf_accessor data) {
    uint32_t width = ossa_gltf_type_width(data.type);
    float low[MAX_WIDTH], high[MAX_WIDTH];
    bool has_zeros = !data.data && data.sparse_count < data.count;
    for (uint32_t i = 0; i < width; i++) {
        low[i] = has_zeros ? 0 : INFINITY;
        high[i] = -low[i] + 0.0f;
    }
    if (!data.data) { // Only the sparse values need a look.
        data.data = data.sparse_values;
        data.stride = width * ossa_gltf_component_size(data.component);
        data.count = data.sparse_count;
        data.sparse_count = 0;
    }
    data.normalized = false;
    float *numbers = ossa_gltf_scratch(writer, data.count, width * sizeof *numbers);
    if (!numbers) {
        return;
    }
    ossa_gltf_unpack_floats(&data, numbers);
    widen(low, high, numbers, data.count, width);
    bool finite = true;
    for (uint32_t i = 0; i < width; i++) {
        finite = finite && isfinite(low[i]) && isfinite(high[i]);
    }
    ossa_gltf_set_floats(writer, accessor, "min", width, finite ? low : NULL, NULL);
    ossa_gltf_set_floats(writer, accessor, "max", width, finite ? high : NULL, NULL);
}

void ossa_gltf_require_bounds(ossa_gltf_writer *writer, const ossa_json *object, const char *key) {
    uint32_t index = ossa_gltf_get_index(object, key);
    ossa_json *accessor =
        ossa_json_element_of(ossa_json_member_of(writer->json, "accessors"), index);
    if (!ossa_json_member_of(accessor, "min")) {
        ossa_gltf_write_bounds(writer, accessor, writer->source->accessors[index]);
    }
}

static bool suits(const ossa_gltf_accessor *accessor, ossa_gltf_role role) {
    ossa_gltf_component component = accessor->component;
    bool small_unsigned = component == OSSA_GLTF_UINT8 || component == OSSA_GLTF_UINT16;
    switch (role) {
    case OSSA_GLTF_JOINTS:
        return small_unsigned && !accessor->normalized;
    case OSSA_GLTF_INDICES:
        return (small_unsigned || component == OSSA_GLTF_UINT32) && !accessor->normalized;
    case OSSA_GLTF_TIMES:
    case OSSA_GLTF_MATRICES:
        return component == OSSA_GLTF_FLOAT;
    default:
        return component != OSSA_GLTF_UINT32;
    }
}

static bool is_laid_out_for(const ossa_gltf_writer *writer, uint32_t index, ossa_gltf_role role) {
    const ossa_gltf_accessor *accessor = &writer->source->accessors[index];
    const ossa_json *object =
        ossa_json_element_of(ossa_json_member_of(writer->json, "accessors"), index);
    uint32_t view = ossa_gltf_get_index(object, "bufferView");
    if (view >= writer->source->view_count) {
        return true;
    }
    const ossa_gltf_bytes *bytes = &writer->source->views[view];
    size_t alignment = is_attribute(role) ? 4 : ossa_gltf_component_size(accessor->component);
    return (size_t)(accessor->data - bytes->data) % alignment == 0 &&
           (is_attribute(role) ? accessor->stride % alignment == 0 : bytes->stride == 0);
}

const ossa_gltf_accessor *ossa_gltf_old_accessor(const ossa_gltf_writer *writer,
                                                 const ossa_json *object, const char *key,
                                                 ossa_gltf_array array) {
    uint32_t index = ossa_gltf_get_index(object, key);
    if (index >= writer->source->accessor_count) {
        return NULL;
    }
    const ossa_gltf_accessor *accessor = &writer->source->accessors[index];
    bool usable = accessor->type == array.type && accessor->count == array.count &&
                  suits(accessor, array.role) && is_laid_out_for(writer, index, array.role);
    return usable ? accessor : NULL;
}

const void *ossa_gltf_old_numbers(ossa_gltf_writer *writer, const ossa_json *object,
                                  const char *key, ossa_gltf_array array) {
    const ossa_gltf_accessor *accessor = ossa_gltf_old_accessor(writer, object, key, array);
    void *numbers = accessor ? ossa_gltf_scratch(writer, number_count(array), sizeof(float)) : NULL;
    if (numbers && is_integer(array.role)) {
        ossa_gltf_unpack_integers(accessor, numbers);
    } else if (numbers) {
        ossa_gltf_unpack_floats(accessor, numbers);
    }
    return numbers;
}

// A type's largest value is no index: it restarts a strip.
static ossa_gltf_component smallest_component(ossa_gltf_array array) {
    if (!is_integer(array.role)) {
        return OSSA_GLTF_FLOAT;
    }
    const uint32_t *integers = array.numbers;
    uint32_t largest = 0;
    for (size_t i = 0; i < number_count(array); i++) {
        largest = ossa_max_u32(largest, integers[i]);
    }
    return largest < UINT8_MAX                                      ? OSSA_GLTF_UINT8
           : largest < UINT16_MAX || array.role == OSSA_GLTF_JOINTS ? OSSA_GLTF_UINT16
                                                                    : OSSA_GLTF_UINT32;
}

static const void *narrow(ossa_gltf_writer *writer, ossa_gltf_array array, size_t size) {
    if (size == sizeof(uint32_t)) {
        return array.numbers;
    }
    const uint32_t *integers = array.numbers;
    uint8_t *bytes = ossa_gltf_scratch(writer, number_count(array), size);
    for (size_t i = 0; bytes && i < number_count(array) * size; i++) {
        bytes[i] = (uint8_t)(integers[i / size] >> i % size * 8);
    }
    return bytes;
}

static void add_array(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                      ossa_gltf_array array) {
    ossa_gltf_component component = smallest_component(array);
    if (array.role == OSSA_GLTF_INDICES && component == OSSA_GLTF_UINT8) {
        component = OSSA_GLTF_UINT16; // Several graphics APIs have no 8-bit indices.
    }
    uint32_t size = ossa_gltf_component_size(component);
    const void *data = narrow(writer, array, size);
    // Integers of different sizes could have the same bytes.
    ossa_gltf_type kind = is_integer(array.role) ? (ossa_gltf_type)size : array.type;
    uint32_t view = ossa_gltf_store(writer, data, number_count(array) * size, array.role, kind);
    if (view == OSSA_NONE) {
        return;
    }
    if (writer->views[view].accessor != OSSA_NONE) {
        ossa_gltf_set_index(writer, object, key, writer->views[view].accessor);
        return;
    }
    ossa_json *accessor =
        ossa_gltf_add_accessor(writer, object, key, array.type, component, array.count);
    ossa_gltf_set_index(writer, accessor, "bufferView", view);
    writer->views[view].accessor = ossa_gltf_get_index(object, key);
    if (needs_bounds(array.role)) {
        ossa_gltf_write_bounds(
            writer, accessor,
            (ossa_gltf_accessor){.type = array.type,
                                 .component = component,
                                 .count = array.count,
                                 .stride = ossa_gltf_type_width(array.type) * size,
                                 .data = data});
    }
}

static bool is_in_place(ossa_gltf_writer *writer, const ossa_json *object, const char *key,
                        ossa_gltf_array array) {
    const void *old = ossa_gltf_old_numbers(writer, object, key, array);
    if (!old || memcmp(old, array.numbers, number_count(array) * sizeof(float)) != 0) {
        return false;
    }
    return array.role != OSSA_GLTF_INDICES ||
           ossa_gltf_old_accessor(writer, object, key, array)->component >=
               smallest_component(array);
}

void ossa_gltf_put(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                   ossa_gltf_array array) {
    if (!array.numbers || array.count == 0 || !ossa_gltf_writing(writer)) {
        ossa_json_remove(object, key);
    } else if (!is_in_place(writer, object, key, array)) {
        add_array(writer, object, key, array);
    } else if (needs_bounds(array.role)) {
        ossa_gltf_require_bounds(writer, object, key);
    }
}
