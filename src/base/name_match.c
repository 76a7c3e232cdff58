// Matching is a series of passes, from the strictest to the loosest. Each gives every entry a key,
// sorts both rigs by it, and settles the groups of one key among what is still free.
#include "base/name_match.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/name_keys.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE, TARGET, LISTED_LENGTH = 400 };

enum {
    BARE_JOINT = OSSA_ANY_NAMESPACE | OSSA_ANY_SHARED_WORD,
    BARE_MORPH = OSSA_ANY_NAMESPACE | OSSA_ANY_DEFORMER | OSSA_ANY_SIDE_WORD,
    // "spine.001" may be a bone of its own, and "brow.up" is not "lip.up".
    DOUBTFUL = OSSA_ANY_COPY_NUMBER | OSSA_ANY_LAST_NUMBER | OSSA_ANY_OWNER
};

// What each pass overlooks in the source's names, and in the target's.
static const unsigned joint_passes[][2] = {
    {0, 0},
    {OSSA_ANY_CASE, OSSA_ANY_CASE},
    {OSSA_ANY_SEPARATORS, OSSA_ANY_SEPARATORS},
    {OSSA_ANY_NAMESPACE, OSSA_ANY_NAMESPACE},
    {BARE_JOINT, BARE_JOINT},
    {BARE_JOINT | OSSA_ANY_COPY_NUMBER, BARE_JOINT | OSSA_ANY_COPY_NUMBER},
    {BARE_JOINT | OSSA_ANY_LAST_NUMBER, BARE_JOINT},
    {BARE_JOINT, BARE_JOINT | OSSA_ANY_LAST_NUMBER}};

static const unsigned curve_passes[][2] = {
    {0, 0},
    {OSSA_ANY_CASE, OSSA_ANY_CASE},
    {BARE_MORPH, BARE_MORPH},
    {BARE_MORPH | OSSA_ANY_OWNER, BARE_MORPH},
    {BARE_MORPH, BARE_MORPH | OSSA_ANY_OWNER},
    {BARE_MORPH | OSSA_ANY_COPY_NUMBER, BARE_MORPH | OSSA_ANY_COPY_NUMBER}};

typedef struct keyed {
    uint64_t key;
    uint32_t rank; // orders a group, before the index does
    uint32_t index;
} keyed;

typedef struct key_list {
    keyed *items;
    uint32_t count;
} key_list;

typedef struct rig_list {
    const ossa_name_entry *entries;
    uint32_t count, free_count;
    uint32_t *partners;
    ossa_named *bare; // joints' names without their prefixes
    key_list keys;    // of the entries in this pass
} rig_list;

typedef struct name_matcher {
    rig_list rigs[2];
    bool doubtful; // this pass pairs only what has no rival
    const uint32_t *source_of_joint;
    const bool *animated;
} name_matcher;

static int compare_keys(const void *left, const void *right) {
    const keyed *a = left, *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1)
                              : (a->index > b->index) - (a->index < b->index);
}

// Takes the items of that key from the front of the list, and any lower ones with them.
static key_list take_group(key_list *list, uint64_t key) {
    for (; list->count > 0 && list->items->key < key; list->count--) {
        list->items++;
    }
    key_list group = {list->items, 0};
    for (; list->count > 0 && list->items->key == key; list->count--, list->items++) {
        group.count++;
    }
    return group;
}

static void settle_groups(name_matcher *matcher,
                          void (*settle)(name_matcher *, key_list, key_list)) {
    key_list sources = matcher->rigs[SOURCE].keys, targets = matcher->rigs[TARGET].keys;
    qsort(sources.items, sources.count, sizeof(keyed), compare_keys);
    qsort(targets.items, targets.count, sizeof(keyed), compare_keys);
    while (targets.count > 0) {
        uint64_t key = targets.items->key;
        key_list from = take_group(&sources, key), to = take_group(&targets, key);
        if (from.count > 0 && !(matcher->doubtful && (from.count > 1 || to.count > 1))) {
            settle(matcher, from, to);
        }
    }
}

static bool is_free(const rig_list *rig, keyed item) {
    return rig->partners[item.index] == OSSA_NONE;
}

static void pair(name_matcher *matcher, keyed source, keyed target) {
    matcher->rigs[SOURCE].free_count -= is_free(&matcher->rigs[SOURCE], source);
    matcher->rigs[TARGET].free_count--;
    matcher->rigs[SOURCE].partners[source.index] = target.index;
    matcher->rigs[TARGET].partners[target.index] = source.index;
}

// Entries without a name have only their order, which means nothing if their numbers differ.
static void pair_in_order(name_matcher *matcher, key_list from, key_list to) {
    if (!matcher->rigs[TARGET].entries[to.items->index].name[0] && from.count != to.count) {
        return;
    }
    for (uint32_t s = 0, t = 0; s < from.count && t < to.count;) {
        if (!is_free(&matcher->rigs[SOURCE], from.items[s])) {
            s++;
        } else if (!is_free(&matcher->rigs[TARGET], to.items[t])) {
            t++;
        } else {
            pair(matcher, from.items[s++], to.items[t++]);
        }
    }
}

static bool both_have_free(const name_matcher *matcher) {
    return matcher->rigs[SOURCE].free_count > 0 && matcher->rigs[TARGET].free_count > 0;
}

static rig_list list_rig(const ossa_name_entry *entries, uint32_t count, uint32_t *partners,
                         ossa_arena *arena) {
    for (uint32_t i = 0; partners && i < count; i++) {
        partners[i] = OSSA_NONE;
    }
    return (rig_list){entries, count, count, partners,
                      .keys = {OSSA_ARENA_NEW(arena, keyed, count), 0}};
}

static uint64_t key_within(uint64_t owner, uint64_t key) {
    return ossa_hash(owner, &key, sizeof key);
}

// Joints

// The nodes of meshes have no say in which prefix is shared.
static void strip_prefixes(rig_list *rig, ossa_arena *arena) {
    ossa_named *bones = OSSA_ARENA_NEW(arena, ossa_named, rig->count);
    rig->bare = OSSA_ARENA_NEW(arena, ossa_named, rig->count);
    if (!bones || !rig->bare) {
        return;
    }
    uint32_t bone_count = 0;
    for (uint32_t j = 0; j < rig->count; j++) {
        rig->bare[j] = bones[bone_count] = (ossa_named){rig->entries[j].name, j};
        bone_count += !rig->entries[j].secondary && rig->entries[j].name[0];
    }
    ossa_strip_name_prefixes(bones, bone_count);
    for (uint32_t b = 0; b < bone_count; b++) {
        rig->bare[bones[b].index] = bones[b];
    }
}

static void key_joints(rig_list *rig, unsigned overlooked, bool bones_only, bool by_parent) {
    rig->keys.count = 0;
    for (uint32_t j = 0; j < rig->count; j++) {
        ossa_name_entry joint = rig->entries[j];
        bool has_key = overlooked <= OSSA_ANY_CASE ? joint.name[0] || by_parent
                                                   : ossa_first_token(rig->bare[j].name).length > 0;
        if (!has_key || (bones_only && joint.secondary && joint.name[0])) {
            continue;
        }
        const char *name = overlooked & OSSA_ANY_SHARED_WORD ? rig->bare[j].name : joint.name;
        uint64_t key = ossa_name_key(name, overlooked);
        if (by_parent && joint.owner < rig->count) {
            key = key_within(ossa_name_key(rig->bare[joint.owner].name, BARE_JOINT), key);
        }
        rig->keys.items[rig->keys.count++] = (keyed){key, 0, j};
    }
}

static void match_joints(name_matcher *matcher, bool bones_only) {
    for (size_t pass = 0; pass < OSSA_COUNT_OF(joint_passes); pass++) {
        const unsigned *overlooked = joint_passes[pass];
        matcher->doubtful = (overlooked[SOURCE] | overlooked[TARGET]) & DOUBTFUL;
        for (int by_parent = !matcher->doubtful; by_parent >= 0 && both_have_free(matcher);
             by_parent--) {
            key_joints(&matcher->rigs[SOURCE], overlooked[SOURCE], bones_only, by_parent);
            key_joints(&matcher->rigs[TARGET], overlooked[TARGET], bones_only, by_parent);
            settle_groups(matcher, pair_in_order);
        }
    }
}

ossa_result ossa_match_joints(const ossa_rig_names *source, const ossa_rig_names *target,
                              const ossa_allocator *allocator, uint32_t *source_of_joint,
                              ossa_report *report) {
    ossa_arena arena = {.allocator = allocator ? *allocator : (ossa_allocator){0}};
    uint32_t *target_of_joint = OSSA_ARENA_NEW(&arena, uint32_t, source->joint_count);
    name_matcher matcher = {
        .rigs = {list_rig(source->joints, source->joint_count, target_of_joint, &arena),
                 list_rig(target->joints, target->joint_count, source_of_joint, &arena)}};
    strip_prefixes(&matcher.rigs[SOURCE], &arena);
    strip_prefixes(&matcher.rigs[TARGET], &arena);
    bool ready = !arena.failed;
    if (ready) {
        match_joints(&matcher, true);
        match_joints(&matcher, false);
    }
    ossa_arena_release(&arena);
    return ready ? OSSA_OK : OSSA_OUT_OF_MEMORY(report);
}

// Morphs and curves

static void key_curves(name_matcher *matcher, int side, unsigned overlooked, bool by_mesh) {
    rig_list *rig = &matcher->rigs[side];
    rig->keys.count = 0;
    for (uint32_t c = 0; c < rig->count; c++) {
        ossa_name_entry curve = rig->entries[c];
        uint32_t mesh = side == TARGET && curve.owner != OSSA_NONE
                            ? matcher->source_of_joint[curve.owner]
                            : curve.owner;
        bool has_key =
            overlooked == 0 ? curve.name[0] || by_mesh : ossa_first_token(curve.name).length > 0;
        if (has_key && !(by_mesh && mesh == OSSA_NONE && curve.owner != OSSA_NONE)) {
            uint64_t key = ossa_name_key(curve.name, overlooked);
            rig->keys.items[rig->keys.count++] =
                (keyed){by_mesh ? key_within(mesh, key) : key, curve.owner, c};
        }
    }
}

// Takes the morphs of one mesh from the front of a group.
static key_list take_mesh(key_list *group) {
    key_list mesh = {group->items, 0};
    for (; group->count > 0 && group->items->rank == mesh.items->rank; group->count--) {
        group->items++;
        mesh.count++;
    }
    return mesh;
}

// Of the meshes that have the name, one that is animated, and then one that drives nothing yet.
static key_list choose_driver(const name_matcher *matcher, key_list from) {
    key_list best = {0};
    for (int best_score = -1; from.count > 0;) {
        key_list mesh = take_mesh(&from);
        int score = 0;
        for (uint32_t m = 0; m < mesh.count; m++) {
            score |= (!matcher->animated || matcher->animated[mesh.items[m].index]) << 1 |
                     is_free(&matcher->rigs[SOURCE], mesh.items[m]);
        }
        best = score > best_score ? mesh : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

static void pair_across_meshes(name_matcher *matcher, key_list from, key_list to) {
    const rig_list *source = &matcher->rigs[SOURCE], *target = &matcher->rigs[TARGET];
    key_list driver = choose_driver(matcher, from);
    if (ossa_name_is_placeholder(target->entries[to.items->index].name)) {
        key_list others = to;
        if (driver.count == from.count && take_mesh(&others).count == to.count) {
            pair_in_order(matcher, from, to);
        }
        return;
    }
    while (to.count > 0) {
        // A mesh that has had its "blink" takes only an unused one for its "Blink".
        key_list mesh = take_mesh(&to);
        bool untouched = true;
        for (uint32_t m = 0; m < mesh.count; m++) {
            untouched &= is_free(target, mesh.items[m]);
        }
        for (uint32_t m = 0; untouched && m < mesh.count && m < driver.count; m++) {
            pair(matcher, driver.items[m], mesh.items[m]);
        }
        if (!untouched && source->free_count > 0) {
            pair_in_order(matcher, driver, mesh);
        }
    }
}

static void match_curves(name_matcher *matcher, bool by_mesh) {
    for (size_t pass = 0;
         pass < OSSA_COUNT_OF(curve_passes) && matcher->rigs[TARGET].free_count > 0; pass++) {
        const unsigned *overlooked = curve_passes[pass];
        matcher->doubtful = (overlooked[SOURCE] | overlooked[TARGET]) & DOUBTFUL;
        key_curves(matcher, SOURCE, overlooked[SOURCE], by_mesh);
        key_curves(matcher, TARGET, overlooked[TARGET], by_mesh);
        settle_groups(matcher, by_mesh ? pair_in_order : pair_across_meshes);
    }
}

ossa_result ossa_match_curves(const ossa_rig_names *source, const ossa_rig_names *target,
                              const uint32_t *source_of_joint, const bool *animated,
                              const ossa_allocator *allocator, uint32_t *source_of_curve,
                              ossa_report *report) {
    ossa_arena arena = {.allocator = allocator ? *allocator : (ossa_allocator){0}};
    uint32_t *target_of_curve = OSSA_ARENA_NEW(&arena, uint32_t, source->curve_count);
    name_matcher matcher = {
        .rigs = {list_rig(source->curves, source->curve_count, target_of_curve, &arena),
                 list_rig(target->curves, target->curve_count, source_of_curve, &arena)},
        .source_of_joint = source_of_joint,
        .animated = animated};
    bool ready = !arena.failed;
    if (ready) {
        match_curves(&matcher, true);
        match_curves(&matcher, false);
    }
    ossa_arena_release(&arena);
    return ready ? OSSA_OK : OSSA_OUT_OF_MEMORY(report);
}

void ossa_warn_of_names(ossa_report *report, const char *heading, const ossa_name_entry *entries,
                        const bool *flags, uint32_t count) {
    char list[LISTED_LENGTH + 1];
    size_t length = 0;
    for (uint32_t n = 0; n < count; n++) {
        if (flags[n] && length > 0 && length + strlen(entries[n].name) + 4 > LISTED_LENGTH) {
            ossa_warn(report, "%s: %s", heading, list);
            length = 0;
        }
        if (flags[n]) {
            snprintf(list + length, sizeof list - length, "%s\"%s\"", length > 0 ? ", " : "",
                     entries[n].name);
            length = strlen(list);
        }
    }
    if (length > 0) {
        ossa_warn(report, "%s: %s", heading, list);
    }
}
