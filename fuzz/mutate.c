// Mutations that get past the first check. Changing random bytes mostly breaks JSON's syntax, or
// shifts every offset of a binary file; these change one JSON value, or bytes where they stand.
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

enum { GLB_JSON_START = 20, CHUNK_HEADER_SIZE = 8, WINDOW = 16, TEXT_CAPACITY = 64 };

static size_t below(uint64_t *state, size_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((*state >> 32) * limit >> 32);
}

static void mutate_in_place(uint64_t *state, uint8_t *data, size_t size) {
    static const uint32_t words[] = {0,          1,          0xFFFF,     0x7FFFFFFF, 0xFFFFFFFF,
                                     0x3F800000, 0xBF800000, 0x7F800000, 0x5D000000, 0x0D000000};
    if (size < WINDOW) {
        return;
    }
    uint8_t *at = data + below(state, size - WINDOW + 1) / 4 * 4;
    if (below(state, 3) == 0) {
        memcpy(at, &words[below(state, sizeof words / sizeof *words)], sizeof *words);
    } else {
        size_t length = below(state, 2) ? 4 : WINDOW;
        LLVMFuzzerMutate(at, length, length);
    }
}

// A value and what holds it.
typedef struct place {
    json_t *parent, *value;
    const char *key;
    size_t index;
} place;

static place step_into(uint64_t *state, json_t *parent) {
    if (json_is_array(parent)) {
        size_t index = below(state, json_array_size(parent));
        return (place){parent, json_array_get(parent, index), NULL, index};
    }
    void *member = json_object_iter(parent);
    for (size_t skip = below(state, json_object_size(parent)); skip > 0; skip--) {
        member = json_object_iter_next(parent, member);
    }
    return (place){parent, json_object_iter_value(member), json_object_iter_key(member), 0};
}

static place pick(uint64_t *state, json_t *root) {
    place at = step_into(state, root);
    while (json_array_size(at.value) + json_object_size(at.value) > 0 && below(state, 6) > 0) {
        at = step_into(state, at.value);
    }
    return at;
}

static json_t *other_number(uint64_t *state, double old) {
    static const double edges[] = {-1,    0.5,  1e-9, 1e-30, 255,        256,        65535,
                                   65536, 1e6,  1e17, 3e38,  2147483647, 4294967295, 5120,
                                   5121,  5122, 5123, 5125,  5126};
    const double choices[] = {old + 1,
                              old - 1,
                              old * 2,
                              old / 2,
                              -old,
                              (double)below(state, 8),
                              edges[below(state, sizeof edges / sizeof *edges)]};
    double number = choices[below(state, sizeof choices / sizeof *choices)];
    bool whole = number > -1e15 && number < 1e15 && number == (double)(json_int_t)number;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

// libFuzzer has seen which words the parser compares text with.
static json_t *other_text(uint64_t *state, const char *old) {
    size_t length = strlen(old);
    if (length >= TEXT_CAPACITY) { // base64, most likely
        json_t *copy = json_string(old);
        ((char *)json_string_value(copy))[below(state, length)] = "AQgw/+f8"[below(state, 8)];
        return copy;
    }
    char text[TEXT_CAPACITY];
    memcpy(text, old, length + 1);
    return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, length, sizeof text));
}

static json_t *other_value(uint64_t *state, json_t *root, const json_t *old) {
    if (below(state, 8) > 0 && json_is_number(old)) {
        return other_number(state, json_number_value(old));
    }
    if (below(state, 2) > 0 && json_is_string(old)) {
        return other_text(state, json_string_value(old));
    }
    json_t *other = pick(state, root).value;
    for (int tries = 0; tries < 8 && other && old && json_typeof(other) != json_typeof(old);
         tries++) {
        other = pick(state, root).value;
    }
    return json_is_boolean(old) ? json_boolean(json_is_false(old)) : json_deep_copy(other);
}

static void mutate_tree(uint64_t *state, json_t *root) {
    place at = pick(state, root);
    size_t kind = below(state, 8);
    if (kind == 0 && at.key) {
        json_object_del(at.parent, at.key);
    } else if (kind == 0) {
        json_array_remove(at.parent, at.index);
    } else if (kind == 1 && at.key) {
        place other = pick(state, root);
        json_object_set_new(at.parent, other.key, json_deep_copy(other.value));
    } else if (kind == 1) {
        json_array_append_new(at.parent, json_deep_copy(at.value));
    } else if (at.key) {
        json_object_set_new(at.parent, at.key, other_value(state, root, at.value));
    } else {
        json_array_set_new(at.parent, at.index, other_value(state, root, at.value));
    }
}

// Rewrites the JSON between `start` and `end`, and moves what follows. Returns its new size, or 0.
static size_t mutate_json(uint64_t *state, uint8_t *data, size_t start, size_t end, size_t size,
                          size_t capacity) {
    json_t *root = json_loadb((const char *)data + start, end - start, 0, NULL);
    if (!root) {
        return 0;
    }
    mutate_tree(state, root);
    char *text = json_dumps(root, JSON_COMPACT);
    json_decref(root);
    size_t length = text ? strlen(text) : 0;
    if (length > 0 && start + length + size - end <= capacity) {
        memmove(data + start + length, data + end, size - end);
        memcpy(data + start, text, length); // NOLINT(bugprone-not-null-terminated-result)
    } else {
        length = 0;
    }
    free(text);
    return length;
}

static size_t mutate_glb(uint64_t *state, uint8_t *data, size_t size, size_t capacity) {
    uint32_t sizes[2]; // of the file and of its JSON
    memcpy(sizes, data + 8, sizeof sizes);
    size_t end = GLB_JSON_START + (size_t)sizes[1];
    if (end > size) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    if (below(state, 3) == 0 && end + CHUNK_HEADER_SIZE < size) {
        mutate_in_place(state, data + end + CHUNK_HEADER_SIZE, size - end - CHUNK_HEADER_SIZE);
        return size;
    }
    size_t length = mutate_json(state, data, GLB_JSON_START, end, size, capacity);
    if (length > 0) {
        size = GLB_JSON_START + length + size - end;
        memcpy(data + 8, (uint32_t[]){(uint32_t)size, (uint32_t)length}, sizeof sizes);
    }
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    uint64_t state = seed;
    if (size < GLB_JSON_START || below(&state, 24) == 0) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    if (memcmp(data, "glTF", 4) == 0) {
        return mutate_glb(&state, data, size, capacity);
    }
    size_t length = mutate_json(&state, data, 0, size, size, capacity);
    if (length == 0) {
        mutate_in_place(&state, data, size);
    }
    return length ? length : size;
}
