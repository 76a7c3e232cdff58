// A record's numbers as one array of the type that its reader wants.
#include "io/common/inflate.h"
#include "io/fbx/syntax.h"

static size_t size_of(ossa_fbx_element element) {
    return element == OSSA_FBX_TICKS ? sizeof(int64_t) : sizeof(uint32_t);
}

static int64_t integer_of(ossa_number number) {
    return number.is_integer ? number.integer : fabs(number.real) < 9e18 ? (int64_t)number.real : 0;
}

// Of a key's four numbers, the last two are packed bits. The first two are slopes, whose bits are
// never a small integer, so a small one is the slope itself, as version 7100 writes it.
static bool holds_bits(ossa_number number, size_t index) {
    return number.is_integer && (index % 4 >= 2 || fabs(number.real) >= 1 << 23);
}

static void store(void *items, size_t index, ossa_fbx_element element, ossa_number number) {
    uint8_t *item = (uint8_t *)items + index * size_of(element);
    if (element == OSSA_FBX_TICKS) {
        int64_t ticks = integer_of(number);
        memcpy(item, &ticks, sizeof ticks);
    } else if (element == OSSA_FBX_INTEGERS ||
               (element == OSSA_FBX_KEY_DATA && holds_bits(number, index))) {
        uint32_t integer = (uint32_t)integer_of(number);
        memcpy(item, &integer, sizeof integer);
    } else {
        float real = ossa_to_float(number.real);
        memcpy(item, &real, sizeof real);
    }
}

static size_t most_values(ossa_fbx_values values) {
    if (values.document->binary) {
        return (size_t)(values.end - values.at) / 2;
    }
    size_t count = 1;
    for (const char *at = values.at; at + 1 < values.end; at++) {
        count += (*at == ',' || ossa_is_space(*at)) && at[1] != ',' && !ossa_is_space(at[1]);
    }
    return count;
}

static ossa_fbx_array read_list(ossa_fbx_values values, const ossa_fbx_record *record,
                                ossa_fbx_element element) {
    ossa_import *import = values.document->import;
    size_t capacity = most_values(values);
    ossa_fbx_array array = {ossa_arena_allocate(&import->scratch, capacity, size_of(element)), 0};
    while (array.items && array.count < capacity) {
        ossa_fbx_value value = ossa_fbx_take(&values);
        if (value.kind == OSSA_FBX_END) {
            break;
        }
        if (value.kind != OSSA_FBX_NUMBER) {
            ossa_fbx_fail(values.document, values.at, "expected a number in %.*s",
                          OSSA_TEXT_SHOWN(ossa_fbx_name(record)));
            break;
        }
        store(array.items, array.count++, element, value.number);
    }
    return array;
}

static void swap_bytes(uint8_t *items, size_t count, size_t size) {
    for (uint8_t *item = items; item < items + count * size; item += size) {
        for (size_t b = 0; b < size / 2; b++) {
            uint8_t first = item[b];
            item[b] = item[size - 1 - b];
            item[size - 1 - b] = first;
        }
    }
}

static ossa_number load(const uint8_t *item, char type, size_t size) {
    union {
        double d;
        float f;
        int64_t l;
        int32_t i;
    } value = {0};
    memcpy(&value, item, size);
    int64_t integer = type == 'l' ? value.l : value.i;
    return type == 'd'   ? (ossa_number){.real = value.d}
           : type == 'f' ? (ossa_number){.real = value.f}
                         : (ossa_number){(double)integer, integer, true};
}

// In place: forwards when the elements shrink, and backwards when they grow.
static void convert(uint8_t *items, size_t count, char type, size_t size,
                    ossa_fbx_element element) {
    int wanted = element == OSSA_FBX_TICKS ? 'l' : element == OSSA_FBX_INTEGERS ? 'i' : 'f';
    if (type == 'd' && wanted == 'f') { // nearly all of a mesh
        for (size_t i = 0; i < count; i++) {
            double wide;
            memcpy(&wide, items + i * sizeof wide, sizeof wide);
            float narrow = ossa_to_float(wide);
            memcpy(items + i * sizeof narrow, &narrow, sizeof narrow);
        }
    } else if (type != wanted) {
        for (size_t step = 0; step < count; step++) {
            size_t i = size >= size_of(element) ? step : count - 1 - step;
            store(items, i, element, load(items + i * size, type, size));
        }
    }
}

// After its type come the count, whether it is deflated, and the length of its bytes.
static ossa_fbx_array read_packed(const ossa_fbx_document *document, const ossa_fbx_record *record,
                                  ossa_text packed, ossa_fbx_element element) {
    ossa_import *import = document->import;
    char type = packed.start[0];
    size_t size = type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 1;
    uint64_t count = ossa_fbx_load(document, packed.start + 1, 4);
    uint64_t encoding = ossa_fbx_load(document, packed.start + 5, 4);
    ossa_text bytes = {packed.start + 13, packed.length - 13};
    bool sound = encoding == 0 ? count * size <= bytes.length
                               : encoding == 1 && count * size <= OSSA_MAX_FILE_SIZE &&
                                     count * size / OSSA_MAX_INFLATION <= bytes.length;
    uint8_t *items = NULL;
    if (sound && count > 0 && ossa_import_spend(import, count * 2)) {
        items = ossa_arena_allocate(&import->scratch, (size_t)count,
                                    size > size_of(element) ? size : size_of(element));
    }
    if (items && encoding == 0) {
        memcpy(items, bytes.start, (size_t)count * size);
    } else if (items) {
        ossa_result result =
            ossa_inflate(bytes, false, items, (size_t)count * size, import->scratch.allocator);
        import->scratch.failed |= result == OSSA_ERROR_OUT_OF_MEMORY;
        sound = result == OSSA_OK;
    }
    if (!sound) {
        ossa_fbx_fail(document, packed.start, "the array %.*s is damaged",
                      OSSA_TEXT_SHOWN(ossa_fbx_name(record)));
    } else if (items) {
        if (document->big_endian) {
            swap_bytes(items, (size_t)count, size);
        }
        convert(items, (size_t)count, type, size, element);
    }
    return (ossa_fbx_array){items, items ? (uint32_t)count : 0};
}

ossa_fbx_array ossa_fbx_read_array(const ossa_fbx_document *document, const ossa_fbx_record *record,
                                   ossa_fbx_element element) {
    if (!record || !ossa_import_spend(document->import, record->values_length / 4 + 16)) {
        return (ossa_fbx_array){0};
    }
    ossa_fbx_values values = ossa_fbx_values_of(document, record), rest = values;
    ossa_fbx_value first = ossa_fbx_take(&rest);
    ossa_fbx_array array = first.kind == OSSA_FBX_ARRAY
                               ? read_packed(document, record, first.text, element)
                               : read_list(values, record, element);
    return array.count > 0 && ossa_import_ok(document->import) ? array : (ossa_fbx_array){0};
}
