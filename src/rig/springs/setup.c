// Spring set-ups: checking them, and as an attachment.
#include "base/options.h"
#include "rig/springs/springs.h"
#include <string.h>

// The attachment is this header, and then the three arrays in the same order. Version 2 adds
// the colliders' kinds, and is written only when one is not solid.
enum { VERSION_SOLID = 1, VERSION_WITH_KINDS = 2 };
typedef struct packed_counts {
    uint32_t bones, colliders, obstacles;
} packed_counts;

_Static_assert(sizeof(ossa_spring_bone) == 52 && sizeof(ossa_spring_collider) == 32,
               "these structs are part of the file format");

void ossa_spring_bone_fill_defaults(ossa_spring_bone *bone, size_t size) {
    const ossa_spring_bone defaults = {.center = OSSA_NONE, .stiffness = 1, .drag = 0.5f};
    ossa_fill_defaults(bone, size, &defaults, sizeof defaults);
}

static uint64_t packed_size(packed_counts counts, uint32_t version) {
    return sizeof counts + (uint64_t)counts.bones * sizeof(ossa_spring_bone) +
           (uint64_t)counts.colliders * sizeof(ossa_spring_collider) +
           (uint64_t)counts.obstacles * sizeof(uint32_t) +
           (version == VERSION_WITH_KINDS ? (uint64_t)counts.colliders * sizeof(uint32_t) : 0);
}

static uint32_t version_for(const ossa_spring_setup *setup) {
    for (uint32_t i = 0; setup->collider_kinds && i < setup->collider_count; i++) {
        if (setup->collider_kinds[i] != OSSA_COLLIDER_SOLID) {
            return VERSION_WITH_KINDS;
        }
    }
    return VERSION_SOLID;
}

static uint8_t *put(uint8_t *place, const void *data, size_t size) {
    if (size > 0) {
        memcpy(place, data, size);
    }
    return place + size;
}

ossa_result ossa_spring_setup_pack(const ossa_spring_setup *setup, const ossa_allocator *allocator,
                                   ossa_bytes *storage, ossa_attachment *attachment,
                                   ossa_report *report) {
    packed_counts counts = {setup->bone_count, setup->collider_count, setup->obstacle_count};
    *storage = (ossa_bytes){.allocator = allocator ? *allocator : (ossa_allocator){0}};
    const uint32_t version = version_for(setup);
    const uint64_t size = packed_size(counts, version);
    if (size > UINT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "springs: the set-up is larger than 4 GiB");
    }
    storage->data = ossa_allocate(allocator, (size_t)size, 1);
    if (!storage->data) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    storage->size = (size_t)size;
    uint8_t *place = put(storage->data, &counts, sizeof counts);
    place = put(place, setup->bones, counts.bones * sizeof *setup->bones);
    place = put(place, setup->colliders, counts.colliders * sizeof *setup->colliders);
    place = put(place, setup->obstacles, counts.obstacles * sizeof *setup->obstacles);
    if (version == VERSION_WITH_KINDS) {
        put(place, setup->collider_kinds, counts.colliders * sizeof *setup->collider_kinds);
    }
    *attachment = (ossa_attachment){OSSA_SPRINGS_TAG, version, storage->data, storage->size};
    return OSSA_OK;
}

static ossa_result check_bone(uint32_t node_count, const ossa_spring_setup *setup, uint32_t index,
                              ossa_report *report) {
    const ossa_spring_bone *bone = &setup->bones[index];
    const char *fault = NULL;
    if (bone->node >= node_count) {
        fault = "node: no such node";
    } else if (bone->center != OSSA_NONE && bone->center >= node_count) {
        fault = "center: no such node";
    } else if (!ossa_vec3_is_finite(bone->tail) || !ossa_vec3_is_finite(bone->gravity)) {
        fault = "tail and gravity must be finite";
    } else if (!(bone->radius >= 0 && bone->stiffness >= 0 &&
                 isfinite(bone->radius + bone->stiffness))) {
        fault = "radius and stiffness must be finite and not negative";
    } else if (!(bone->drag >= 0 && bone->drag <= 1)) {
        fault = "drag: must be from 0 to 1";
    } else if ((uint64_t)bone->first_obstacle + bone->obstacle_count > setup->obstacle_count) {
        fault = "obstacle_count: runs past the set-up's obstacles";
    } else if (bone->obstacle_count > OSSA_MAX_SPRING_OBSTACLES) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "springs.bones[%u]: more than %d obstacles",
                         index, OSSA_MAX_SPRING_OBSTACLES);
    }
    return fault ? OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "springs.bones[%u].%s", index, fault)
                 : OSSA_OK;
}

ossa_result ossa_check_spring_setup(uint32_t node_count, const ossa_spring_setup *setup,
                                    ossa_report *report) {
    for (uint32_t i = 0; i < setup->bone_count; i++) {
        OSSA_TRY(check_bone(node_count, setup, i, report));
    }
    for (uint32_t i = 0; i < setup->obstacle_count; i++) {
        if (setup->obstacles[i] >= setup->collider_count) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "springs.obstacles[%u]: no such collider", i);
        }
    }
    for (uint32_t i = 0; i < setup->collider_count; i++) {
        const ossa_spring_collider *collider = &setup->colliders[i];
        if (collider->node >= node_count ||
            !ossa_vec3_is_finite(ossa_vec3_add(collider->start, collider->end)) ||
            !(collider->radius >= 0 && isfinite(collider->radius))) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "springs.colliders[%u]: needs a node, finite ends and a radius", i);
        }
        if (setup->collider_kinds && setup->collider_kinds[i] > OSSA_COLLIDER_PLANE) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "springs.collider_kinds[%u]: no such kind", i);
        }
    }
    return OSSA_OK;
}

ossa_result ossa_spring_setup_unpack(const ossa_attachment *attachment, ossa_spring_setup *setup,
                                     ossa_report *report) {
    *setup = (ossa_spring_setup){0};
    if (attachment->tag != OSSA_SPRINGS_TAG) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "springs: the attachment is not a set-up");
    }
    if (!ossa_reads_version(attachment->version, VERSION_WITH_KINDS)) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED, "springs: version %u needs a newer ossa",
                         attachment->version);
    }
    const packed_counts *counts = attachment->data;
    if (attachment->size < sizeof *counts ||
        packed_size(*counts, attachment->version) != attachment->size) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "springs: the counts do not match the size");
    }
    ossa_spring_setup packed = {.bone_count = counts->bones,
                                .collider_count = counts->colliders,
                                .obstacle_count = counts->obstacles,
                                .bones = (const ossa_spring_bone *)(counts + 1)};
    packed.colliders = (const ossa_spring_collider *)(packed.bones + packed.bone_count);
    packed.obstacles = (const uint32_t *)(packed.colliders + packed.collider_count);
    if (attachment->version == VERSION_WITH_KINDS) {
        packed.collider_kinds = packed.obstacles + packed.obstacle_count;
    }
    OSSA_TRY(ossa_check_spring_setup(OSSA_NONE, &packed, report));
    *setup = packed;
    return OSSA_OK;
}

ossa_result ossa_own_spring_setup(const ossa_model *model, ossa_spring_setup *setup,
                                  ossa_report *report) {
    *setup = (ossa_spring_setup){0};
    uint32_t index = ossa_model_find_attachment(model, OSSA_SPRINGS_TAG);
    if (index == OSSA_NONE) {
        return OSSA_OK;
    }
    ossa_attachment attachment = ossa_model_attachment(model, index);
    OSSA_TRY(ossa_spring_setup_unpack(&attachment, setup, report));
    return ossa_check_spring_setup(ossa_model_joint_count(model), setup, report);
}
