#include "base/names.h"

#include <stdlib.h>
#include <string.h>

int ossa_compare_names(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length && (a[i] || b[i]); i++) {
        int difference = (uint8_t)ossa_lower_case(a[i]) - (uint8_t)ossa_lower_case(b[i]);
        if (difference != 0) {
            return difference;
        }
    }
    return 0;
}

static int compare_spellings(const char *a, const char *b) {
    int order = ossa_compare_names(a, b, SIZE_MAX);
    return order != 0 ? order : strcmp(a, b);
}

static int compare_entries(const void *left, const void *right) {
    const ossa_named *a = left, *b = right;
    int order = compare_spellings(a->name, b->name);
    return order != 0 ? order : (a->index > b->index) - (a->index < b->index);
}

void ossa_sort_names(ossa_named *names, uint32_t count) {
    qsort(names, count, sizeof *names, compare_entries);
}

uint32_t ossa_find_name(const ossa_named *names, uint32_t count, const char *name) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_spellings(names[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    // Another spelling of the name stands on one side or the other of where this one would.
    if (name[0] && low < count && ossa_compare_names(names[low].name, name, SIZE_MAX) == 0) {
        return names[low].index;
    }
    if (name[0] && low > 0 && ossa_compare_names(names[low - 1].name, name, SIZE_MAX) == 0) {
        return names[low - 1].index;
    }
    return OSSA_NONE;
}

// The first word with its number, if it has one. What is left must start with a word: "Bone_1" and
// "Bone_2" have no prefix.
static size_t prefix_length(const char *name) {
    ossa_token word = ossa_first_token(name), next = ossa_next_token(word);
    next = next.is_number ? ossa_next_token(next) : next;
    bool is_prefix =
        !word.is_number && word.side == OSSA_NO_SIDE && next.length > 0 && !next.is_number;
    return is_prefix ? (size_t)(next.text - name) : 0;
}

const char *ossa_without_namespace(const char *name) {
    for (const char *c = name; *c; c++) {
        name = *c == ':' || *c == '|' ? c + 1 : name;
    }
    return ossa_token_is(ossa_first_token(name), "mixamorig") ? name + prefix_length(name) : name;
}

static bool has_prefix(const char *name, const char *prefix, size_t length) {
    return length > 0 && strncmp(name, prefix, length) == 0 && prefix_length(name) == length;
}

// One pass of Boyer and Moore's majority vote finds the only candidate, and a second counts it.
static void strip_shared_word(ossa_named *names, uint32_t count) {
    const char *candidate = "";
    size_t length = 0;
    uint32_t lead = 0, sharers = 0;
    for (uint32_t n = 0; n < count; n++) {
        if (lead == 0) {
            candidate = names[n].name;
            length = prefix_length(candidate);
        }
        lead = lead == 0 || has_prefix(names[n].name, candidate, length) ? lead + 1 : lead - 1;
    }
    for (uint32_t n = 0; n < count; n++) {
        sharers += has_prefix(names[n].name, candidate, length);
    }
    for (uint32_t n = 0; sharers > 1 && sharers > count / 2 && n < count; n++) {
        names[n].name += has_prefix(names[n].name, candidate, length) ? length : 0;
    }
}

void ossa_strip_name_prefixes(ossa_named *names, uint32_t count) {
    for (uint32_t n = 0; n < count; n++) {
        names[n].name = ossa_without_namespace(names[n].name);
    }
    strip_shared_word(names, count);
    strip_shared_word(names, count); // "Armature_mixamorig_Hips" has two
}
