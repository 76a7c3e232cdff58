#include "play/sides.h"

#include "base/memory.h"
#include "base/names.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 256 };

// A joint or a curve. Morphs of one name on several meshes differ in their owner.
typedef struct named {
    const char *name;
    uint32_t owner;
    uint32_t index;
} named;

typedef struct name_table {
    named *sorted;
    uint32_t count;
    uint32_t *partners;
} name_table;

static int compare_named(const void *left, const void *right) {
    const named *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (order != 0) {
        return order;
    }
    return a->owner != b->owner ? (a->owner < b->owner ? -1 : 1)
                                : (a->index > b->index) - (a->index < b->index);
}

// The place of the first entry that is not before the key.
static uint32_t lower_bound(const name_table *table, named key) {
    uint32_t low = 0, high = table->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_named(&table->sorted[middle], &key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Pairs the entry with the first of that name and owner, unless either is paired already.
static bool pair_with(name_table *table, uint32_t index, const char *name, uint32_t owner) {
    uint32_t place = lower_bound(table, (named){name, owner, 0});
    const named *other = place < table->count ? &table->sorted[place] : NULL;
    if (!other || other->owner != owner || strcmp(other->name, name) != 0) {
        return false;
    }
    if (table->partners[index] == index && table->partners[other->index] == other->index) {
        table->partners[index] = other->index;
        table->partners[other->index] = index;
    }
    return true;
}

static bool pair_listed(name_table *table, ossa_mirror_pair pair) {
    bool found = false;
    for (uint32_t place = lower_bound(table, (named){pair.left, 0, 0});
         place < table->count && strcmp(table->sorted[place].name, pair.left) == 0; place++) {
        named left = table->sorted[place];
        found |= pair_with(table, left.index, pair.right, left.owner);
    }
    return found;
}

// A morph on one of two paired meshes, an eye's blink say, has its partner on the other.
static void pair_by_name(name_table *table, const uint32_t *joint_partners) {
    for (uint32_t place = 0; place < table->count; place++) {
        named entry = table->sorted[place];
        uint32_t owner = entry.owner == OSSA_NONE ? OSSA_NONE : joint_partners[entry.owner];
        char other[MAX_NAME];
        bool paired = ossa_swap_sides(entry.name, other, sizeof other) != OSSA_NO_SIDE &&
                      pair_with(table, entry.index, other, owner);
        if (!paired && owner != entry.owner) {
            pair_with(table, entry.index, entry.name, owner);
        }
    }
}

static void sort_unpaired(name_table *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        table->partners[i] = i;
    }
    qsort(table->sorted, table->count, sizeof *table->sorted, compare_named);
}

static ossa_result pair_tables(name_table *joints, name_table *curves,
                               const ossa_mirror_options *options, ossa_report *report) {
    sort_unpaired(joints);
    sort_unpaired(curves);
    for (uint32_t p = 0; p < options->pair_count; p++) {
        ossa_mirror_pair pair = options->pairs[p];
        if (!pair_listed(joints, pair) && !pair_listed(curves, pair)) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "mirror: \"%s\" and \"%s\" are not two joints or two curves",
                             pair.left, pair.right);
        }
    }
    pair_by_name(joints, joints->partners);
    pair_by_name(curves, joints->partners);
    return OSSA_OK;
}

ossa_result ossa_pair_sides(const ossa_model *model, const ossa_mirror_options *options,
                            uint32_t *joint_partners, uint32_t *curve_partners,
                            ossa_report *report) {
    uint32_t joint_count = ossa_model_joint_count(model);
    uint32_t curve_count = ossa_model_curve_count(model);
    named *names =
        ossa_allocate(&options->allocator, (size_t)joint_count + curve_count, sizeof *names);
    if (!names) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    name_table joints = {names, joint_count, joint_partners};
    name_table curves = {names + joint_count, curve_count, curve_partners};
    for (uint32_t j = 0; j < joint_count; j++) {
        joints.sorted[j] = (named){ossa_model_joint(model, j).name, OSSA_NONE, j};
    }
    for (uint32_t c = 0; c < curve_count; c++) {
        ossa_curve_info curve = ossa_model_curve(model, c);
        curves.sorted[c] = (named){curve.name, curve.joint, c};
    }
    ossa_result result = pair_tables(&joints, &curves, options, report);
    ossa_release(&options->allocator, names);
    return result;
}
