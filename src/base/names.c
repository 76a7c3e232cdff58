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

const char *ossa_without_namespace(const char *name) {
    for (const char *c = name; *c; c++) {
        name = *c == ':' || *c == '|' ? c + 1 : name;
    }
    return name;
}

// With its separator. What is left must start with a letter: "Bone_1" and "Bone_2" keep theirs.
static size_t first_word_length(const char *name) {
    size_t length = strcspn(name, "_- ");
    char next = ossa_lower_case((char)(name[length] ? name[length + 1] : 0));
    return length > 1 && next >= 'a' && next <= 'z' ? length + 1 : 0;
}

static bool share_first_word(const char *a, const char *b) {
    size_t length = first_word_length(a);
    return length > 0 && length == first_word_length(b) && strncmp(a, b, length) == 0;
}

// One pass of majority voting finds the only candidate, and a second one counts it.
static void strip_shared_word(ossa_named *names, uint32_t count) {
    const char *candidate = "";
    uint32_t lead = 0, sharers = 0;
    for (uint32_t n = 0; n < count; n++) {
        candidate = lead == 0 ? names[n].name : candidate;
        lead = lead == 0 || share_first_word(candidate, names[n].name) ? lead + 1 : lead - 1;
    }
    for (uint32_t n = 0; n < count; n++) {
        sharers += share_first_word(candidate, names[n].name);
    }
    for (uint32_t n = 0; sharers > count / 2 && n < count; n++) {
        if (share_first_word(candidate, names[n].name)) {
            names[n].name += first_word_length(candidate);
        }
    }
}

void ossa_strip_name_prefixes(ossa_named *names, uint32_t count) {
    for (uint32_t n = 0; n < count; n++) {
        names[n].name = ossa_without_namespace(names[n].name);
    }
    strip_shared_word(names, count);
    strip_shared_word(names, count); // "Armature_mixamorig_Hips" has two
}
