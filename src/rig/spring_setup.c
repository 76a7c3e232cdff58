// Spring set-ups: as an attachment, and checked into an ossa_springs.
#include "rig/springs.h"

#include "base/options.h"
#include <string.h>

// The attachment is this header, and then the three arrays in the same order.
enum { ATTACHMENT_VERSION = 1 };
typedef struct packed_counts {
    uint32_t bones, colliders, obstacles;
} packed_counts;

_Static_assert(sizeof(ossa_spring_bone) == 52 && sizeof(ossa_spring_collider) == 32,
               "these structs are part of the file format");

void ossa_spring_bone_fill_defaults(ossa_spring_bone *bone, size_t size) {
    const ossa_spring_bone defaults = {.center = OSSA_NONE, .stiffness = 1, .drag = 0.5f};
    ossa_fill_defaults(bone, size, &defaults, sizeof defaults);
}

static uint64_t packed_size(packed_counts counts) {
    return sizeof counts + (uint64_t)counts.bones * sizeof(ossa_spring_bone) +
           (uint64_t)counts.colliders * sizeof(ossa_spring_collider) +
           (uint64_t)counts.obstacles * sizeof(uint32_t);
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
    if (packed_size(counts) > UINT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "springs: the set-up is larger than 4 GiB");
    }
    storage->data = ossa_allocate(allocator, (size_t)packed_size(counts), 1);
    if (!storage->data) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    storage->size = (size_t)packed_size(counts);
    uint8_t *place = put(storage->data, &counts, sizeof counts);
    place = put(place, setup->bones, counts.bones * sizeof *setup->bones);
    place = put(place, setup->colliders, counts.colliders * sizeof *setup->colliders);
    put(place, setup->obstacles, counts.obstacles * sizeof *setup->obstacles);
    *attachment =
        (ossa_attachment){OSSA_SPRINGS_TAG, ATTACHMENT_VERSION, storage->data, storage->size};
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

static ossa_result check_setup(uint32_t node_count, const ossa_spring_setup *setup,
                               ossa_report *report) {
    for (uint32_t i = 0; i < setup->bone_count; i++) {
        OSSA_TRY(check_bone(node_count, setup, i, report));
    }
    for (uint32_t i = 0; i < setup->collider_count; i++) {
        const ossa_spring_collider *collider = &setup->colliders[i];
        if (collider->node >= node_count ||
            !ossa_vec3_is_finite(ossa_vec3_add(collider->start, collider->end)) ||
            !(collider->radius >= 0 && isfinite(collider->radius))) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "springs.colliders[%u]: needs a node, finite ends and a radius", i);
        }
    }
    for (uint32_t i = 0; i < setup->obstacle_count; i++) {
        if (setup->obstacles[i] >= setup->collider_count) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "springs.obstacles[%u]: no such collider", i);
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
    if (attachment->version != ATTACHMENT_VERSION) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED, "springs: version %u needs a newer ossa",
                         attachment->version);
    }
    const packed_counts *counts = attachment->data;
    if (attachment->size < sizeof *counts || packed_size(*counts) != attachment->size) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "springs: the counts do not match the size");
    }
    ossa_spring_setup packed = {.bone_count = counts->bones,
                                .collider_count = counts->colliders,
                                .obstacle_count = counts->obstacles,
                                .bones = (const ossa_spring_bone *)(counts + 1)};
    packed.colliders = (const ossa_spring_collider *)(packed.bones + packed.bone_count);
    packed.obstacles = (const uint32_t *)(packed.colliders + packed.collider_count);
    OSSA_TRY(check_setup(OSSA_NONE, &packed, report));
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
    return check_setup(ossa_model_joint_count(model), setup, report);
}

// What creating needs to know about each joint. Indices are stored plus one, so that 0 is none.
typedef struct joint_notes {
    uint32_t given_bone; // in the set-up
    uint32_t nearest;    // sprung joint, at or above this one
    uint32_t carrier;
} joint_notes;

static uint32_t carrier_for(ossa_springs *springs, joint_notes *notes, uint32_t joint) {
    if (!notes[joint].carrier) {
        springs->carriers[springs->carrier_count] = (ossa_carrier){.joint = joint};
        notes[joint].carrier = ++springs->carrier_count;
    }
    return notes[joint].carrier - 1;
}

static void add_bone(ossa_springs *springs, const ossa_spring_bone *bone, uint32_t joint,
                     const ossa_matrix *rest, joint_notes *notes) {
    ossa_sprung_joint added = {
        .bone = *bone,
        .joint = joint,
        .parent = notes[joint].nearest ? notes[joint].nearest - 1 : OSSA_NONE,
        .center = OSSA_NONE,
        .rest_length = ossa_vec3_length(ossa_matrix_apply_vector(&rest[joint], bone->tail))};
    if (added.parent == OSSA_NONE) {
        added.subtree_end = ossa_subtree_end(springs->model, joint);
        added.anchor = carrier_for(springs, notes, joint);
        springs->carriers[added.anchor].is_anchor = true;
    } else {
        added.anchor = springs->bones[added.parent].anchor;
    }
    if (bone->center != OSSA_NONE) {
        added.center =
            carrier_for(springs, notes, ossa_model_joint_of_node(springs->model, bone->center));
        springs->carriers[added.center].is_center = true;
    }
    springs->bones[springs->bone_count] = added;
    notes[joint].nearest = ++springs->bone_count;
}

static ossa_result arrange(ossa_springs *springs, const ossa_spring_setup *setup, ossa_arena *work,
                           ossa_report *report) {
    const ossa_model *model = springs->model;
    const uint32_t *parents = ossa_model_parents(model);
    joint_notes *notes = OSSA_ARENA_NEW(work, joint_notes, ossa_model_joint_count(model));
    const ossa_matrix *rest = ossa_rest_matrices(model, work);
    if (!notes || !rest) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t i = 0; i < setup->bone_count; i++) {
        joint_notes *note = &notes[ossa_model_joint_of_node(model, setup->bones[i].node)];
        if (note->given_bone) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "springs.bones[%u].node: bones[%u] has it already", i,
                             note->given_bone - 1);
        }
        note->given_bone = i + 1;
    }
    for (uint32_t joint = 0; joint < ossa_model_joint_count(model); joint++) {
        notes[joint].nearest = parents[joint] == OSSA_NONE ? 0 : notes[parents[joint]].nearest;
        uint32_t given = notes[joint].given_bone - 1; // none wraps around
        if (given < setup->bone_count) {
            add_bone(springs, &setup->bones[given], joint, rest, notes);
        }
    }
    for (uint32_t i = 0; i < setup->collider_count; i++) {
        uint32_t joint = ossa_model_joint_of_node(model, setup->colliders[i].node);
        springs->colliders[springs->collider_count++] =
            (ossa_joint_collider){setup->colliders[i], joint, ossa_scale_of(&rest[joint])};
    }
    put((uint8_t *)springs->obstacles, setup->obstacles,
        setup->obstacle_count * sizeof *setup->obstacles);
    return OSSA_OK;
}

ossa_result ossa_springs_create(const ossa_model *model, const ossa_spring_setup *setup,
                                const ossa_allocator *allocator, ossa_springs **springs,
                                ossa_report *report) {
    *springs = NULL;
    ossa_spring_setup own;
    OSSA_TRY(setup ? check_setup(ossa_model_joint_count(model), setup, report)
                   : ossa_own_spring_setup(model, &own, report));
    setup = setup ? setup : &own;

    ossa_arena kept = {.allocator = allocator ? *allocator : (ossa_allocator){0}}, work = kept;
    ossa_springs made = {.model = model};
    made.bones = OSSA_ARENA_NEW(&kept, ossa_sprung_joint, setup->bone_count);
    made.colliders = OSSA_ARENA_NEW(&kept, ossa_joint_collider, setup->collider_count);
    made.carriers = OSSA_ARENA_NEW(&kept, ossa_carrier, 2 * (size_t)setup->bone_count);
    made.obstacles = OSSA_ARENA_NEW(&kept, uint32_t, setup->obstacle_count);
    ossa_springs *handle = OSSA_ARENA_NEW(&kept, ossa_springs, 1);
    made.arena = kept;
    if (kept.failed) {
        ossa_arena_release(&kept);
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_result result = arrange(&made, setup, &work, report);
    ossa_arena_release(&work);
    if (result != OSSA_OK) {
        ossa_arena_release(&kept);
        return result;
    }
    *handle = made;
    *springs = handle;
    return OSSA_OK;
}

void ossa_springs_destroy(ossa_springs *springs) {
    if (springs) {
        ossa_arena arena = springs->arena;
        ossa_arena_release(&arena);
    }
}
