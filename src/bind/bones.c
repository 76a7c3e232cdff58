// From joints to bones. A joint reaches to each of its children, and one that has no child ahead of
// it, such as a head or a fingertip, grows a bone into the flesh that is nearest to it.
#include "bind/flesh.h"

// A grown bone runs this many times as far as the centre of its flesh, which stops it short of the
// skin.
#define GROWTH 1.5f

// A child within 25 degrees of a joint's direction is ahead of it.
#define AHEAD_COSINE 0.9f

// An end deforms when the bone that it would grow carries on this far, beside the one that
// reaches it.
#define LEAST_END_GROWTH 0.4f

typedef struct joint_state {
    ossa_vec3 position, direction; // in unit space
    ossa_vec3 growth;              // from the joint to the tail of the bone that it grows
    uint32_t parent;
    uint32_t owner; // the deforming joint that moves its flesh, or OSSA_NONE
    uint32_t child_count;
    uint32_t ahead;             // the child that lies best in its direction, or OSSA_NONE
    uint32_t given_child_count; // linked or not
    bool guessed, is_end, deforms;
    bool linked;   // its parent has a bone that reaches it
    bool leads_on; // to a grandchild
} joint_state;

typedef struct skeleton {
    ossa_bind_job *job;
    ossa_surface surface;
    ossa_patches patches;
    uint32_t count;
    joint_state *joints;
    uint32_t *order; // parents first
    ossa_bone *bones;
    uint32_t bone_count;
} skeleton;

static ossa_result read_joints(skeleton *s, const ossa_bind_joint *joints) {
    for (uint32_t j = 0; j < s->count; j++) {
        ossa_bind_joint joint = joints[j];
        if (!ossa_is_finite_point(joint.position) || !ossa_is_finite_point(joint.direction)) {
            return OSSA_FAIL(s->job->report, OSSA_ERROR_ARGUMENT, "joints[%u] is not finite", j);
        }
        if (joint.parent != OSSA_NONE && joint.parent >= s->count) {
            return OSSA_FAIL(s->job->report, OSSA_ERROR_ARGUMENT,
                             "joints[%u].parent is %u, but there are %u joints", j, joint.parent,
                             s->count);
        }
        s->joints[j] =
            (joint_state){.position = ossa_to_unit(&s->surface.frame, joint.position),
                          .direction = ossa_vec3_normalize(joint.direction, (ossa_vec3){0}),
                          .parent = joint.parent,
                          .ahead = OSSA_NONE,
                          .guessed = joint.role == OSSA_ROLE_GUESS || joint.role == OSSA_ROLE_END,
                          .is_end = joint.role == OSSA_ROLE_END,
                          .deforms = joint.role != OSSA_ROLE_HELPER};
    }
    return OSSA_OK;
}

// Takes leaves off the tree until none is left, and so lists it backward.
static ossa_result sort_joints(skeleton *s) {
    uint32_t *waiting = OSSA_ARENA_NEW(&s->job->arena, uint32_t, s->count), left = s->count;
    if (!waiting) {
        return OSSA_OUT_OF_MEMORY(s->job->report);
    }
    for (uint32_t j = 0; j < s->count; j++) {
        if (s->joints[j].parent != OSSA_NONE) {
            waiting[s->joints[j].parent]++;
            s->joints[s->joints[j].parent].given_child_count++;
        }
    }
    for (uint32_t first = 0; first < s->count; first++) {
        for (uint32_t j = first; j != OSSA_NONE && waiting[j] == 0;) {
            s->order[--left] = j;
            waiting[j] = OSSA_NONE;
            j = s->joints[j].parent;
            if (j != OSSA_NONE) {
                waiting[j]--;
            }
        }
    }
    for (uint32_t j = 0; j < s->count; j++) {
        if (waiting[j] != OSSA_NONE) {
            return OSSA_FAIL(s->job->report, OSSA_ERROR_ARGUMENT, "joints[%u] is its own ancestor",
                             j);
        }
    }
    return OSSA_OK;
}

// A root on the floor only carries the character, and a spur into the air marks a place. If the
// whole skeleton is outside, it stays.
static void drop_outer_joints(skeleton *s) {
    bool any_inside = false;
    for (uint32_t j = 0; j < s->count && !any_inside; j++) {
        any_inside = s->joints[j].deforms && !ossa_is_outside(&s->patches, s->joints[j].position);
    }
    for (uint32_t i = 0; i < s->count && any_inside; i++) {
        joint_state *joint = &s->joints[s->order[i]];
        joint->owner = joint->parent == OSSA_NONE ? OSSA_NONE : s->joints[joint->parent].owner;
        bool is_side_end = joint->parent != OSSA_NONE && joint->given_child_count == 0 &&
                           s->joints[joint->parent].given_child_count > 1;
        if (joint->guessed && (joint->owner == OSSA_NONE || is_side_end)) {
            joint->deforms = !ossa_is_outside(&s->patches, joint->position);
        }
        joint->owner = joint->deforms ? s->order[i] : joint->owner;
    }
}

static float alignment(const joint_state *parent, const joint_state *child) {
    ossa_vec3 way = ossa_vec3_sub(child->position, parent->position);
    return ossa_vec3_dot(ossa_vec3_normalize(way, (ossa_vec3){0}), parent->direction);
}

// Helpers that lead to no deforming joint count only where they are in the body.
static void link_joints(skeleton *s) {
    for (uint32_t i = 0; i < s->count; i++) {
        joint_state *joint = &s->joints[s->order[i]];
        uint32_t above = joint->parent == OSSA_NONE ? OSSA_NONE : s->joints[joint->parent].owner;
        joint->owner = joint->deforms ? s->order[i] : above;
        joint->growth = (ossa_vec3){0};
        joint->child_count = 0;
        joint->ahead = OSSA_NONE;
        joint->linked = joint->leads_on = false;
    }
    for (uint32_t i = s->count; i-- > 0;) {
        joint_state *joint = &s->joints[s->order[i]];
        if (joint->parent == OSSA_NONE || s->joints[joint->parent].owner == OSSA_NONE) {
            continue;
        }
        joint_state *parent = &s->joints[joint->parent];
        joint->linked = joint->deforms || joint->child_count > 0 ||
                        !ossa_is_outside(&s->patches, joint->position);
        if (joint->linked) {
            parent->child_count++;
            parent->leads_on = parent->leads_on || joint->child_count > 0;
            float best = parent->ahead == OSSA_NONE ? AHEAD_COSINE
                                                    : alignment(parent, &s->joints[parent->ahead]);
            parent->ahead = alignment(parent, joint) > best ? s->order[i] : parent->ahead;
        }
    }
}

static bool has_direction(const joint_state *joint) {
    return ossa_vec3_dot(joint->direction, joint->direction) > 0;
}

// Without a direction, a fork that has only ends on it is taken for a head with eyes or ears.
static bool grows(const joint_state *joint) {
    if (!joint->deforms) {
        return false;
    }
    if (has_direction(joint)) {
        return joint->ahead == OSSA_NONE;
    }
    return joint->child_count != 1 && !joint->leads_on;
}

static void list_bones(skeleton *s) {
    s->bone_count = 0;
    for (uint32_t j = 0; j < s->count; j++) {
        const joint_state *joint = &s->joints[j];
        if (joint->linked) {
            const joint_state *parent = &s->joints[joint->parent];
            // Beside a main bone, a branch reaches half way and leaves the rest to the child.
            bool branch = parent->ahead == OSSA_NONE ? grows(parent) && !has_direction(parent)
                                                     : parent->ahead != j;
            ossa_vec3 tail = ossa_vec3_lerp(parent->position, joint->position, branch ? 0.5f : 1);
            s->bones[s->bone_count++] =
                (ossa_bone){parent->position, tail, (uint16_t)parent->owner};
        }
        if (grows(joint)) {
            s->bones[s->bone_count++] = (ossa_bone){
                joint->position, ossa_vec3_add(joint->position, joint->growth), (uint16_t)j};
        }
    }
}

static void grow_into(joint_state *joint, ossa_flesh flesh) {
    ossa_vec3 way = flesh.area > 0 ? ossa_vec3_sub(flesh.center, joint->position) : (ossa_vec3){0};
    if (has_direction(joint)) {
        way = ossa_vec3_scale(joint->direction, fmaxf(ossa_vec3_dot(way, joint->direction), 0));
    }
    joint->growth = ossa_vec3_scale(way, GROWTH);
}

// A bone that has grown is nearest to more flesh, so it is measured twice.
static ossa_result grow_bones(skeleton *s, const ossa_rays *rays, float done_before) {
    ossa_flesh *flesh = OSSA_ARENA_NEW(&s->job->arena, ossa_flesh, s->count);
    if (!flesh) {
        return OSSA_OUT_OF_MEMORY(s->job->report);
    }
    for (int round = 1; round <= 2; round++) {
        ossa_job_stage(s->job, ossa_lerp(done_before, 1, (float)round / 2));
        list_bones(s);
        OSSA_TRY(ossa_measure_flesh(s->job, rays, &s->patches, s->bones, s->bone_count, flesh,
                                    s->count));
        for (uint32_t j = 0; j < s->count; j++) {
            grow_into(&s->joints[j], flesh[j]);
        }
    }
    list_bones(s);
    return ossa_job_progress(s->job, 1, 1);
}

// Returns whether any end became a helper.
static bool drop_bare_ends(skeleton *s) {
    bool any = false;
    for (uint32_t j = 0; j < s->count; j++) {
        joint_state *joint = &s->joints[j];
        if (joint->is_end && joint->deforms && joint->linked && joint->child_count == 0) {
            ossa_vec3 before = ossa_vec3_sub(joint->position, s->joints[joint->parent].position);
            joint->deforms = ossa_vec3_dot(joint->growth, before) >
                             LEAST_END_GROWTH * ossa_vec3_dot(before, before);
            any |= !joint->deforms;
        }
    }
    return any;
}

// The mesh is one unit long, so the skeleton's length is its ratio to the mesh's. Open sheets
// enclose nothing, so a skeleton is astray only if it also sticks out of the mesh's box.
static void warn_of_misfit(const skeleton *s) {
    enum { MOST_TRIED = 32 };
    ossa_bounds mesh = ossa_bounds_empty(), joints = ossa_bounds_empty();
    for (uint32_t v = 0; v < s->surface.vertex_count; v++) {
        mesh = ossa_bounds_add_point(mesh, s->surface.positions[v]);
    }
    uint32_t count = 0, tried = 0, outside = 0, beyond = 0;
    for (const joint_state *joint = s->joints; joint < s->joints + s->count; joint++) {
        joints = joint->deforms ? ossa_bounds_add_point(joints, joint->position) : joints;
        if (joint->deforms && count++ % (s->count / MOST_TRIED + 1) == 0) {
            ossa_vec3 held = ossa_vec3_min(ossa_vec3_max(joint->position, mesh.min), mesh.max);
            outside += ossa_is_outside(&s->patches, joint->position);
            beyond += ossa_vec3_distance(held, joint->position) > 0.05f;
            tried++;
        }
    }
    ossa_vec3 size = ossa_vec3_sub(joints.max, joints.min);
    float ratio = fmaxf(size.x, fmaxf(size.y, size.z));
    if (count >= 3 && (ratio > 15 || (count >= 8 && ratio < 0.04f))) {
        ossa_warn(s->job->report,
                  "the skeleton is %.3g times as long as the mesh: they may be in different units",
                  ratio);
    } else if (count >= 3 && 3 * outside > 2 * tried && 3 * beyond > tried) {
        ossa_warn(s->job->report, "most of the skeleton lies outside the mesh: unless that is only "
                                  "part of a figure, put them in the same place and pose");
    }
}

static ossa_result find_bones(skeleton *s, const ossa_bind_mesh *mesh,
                              const ossa_bind_joint *joints) {
    ossa_bind_job *job = s->job;
    s->joints = OSSA_ARENA_NEW(&job->arena, joint_state, s->count);
    s->order = OSSA_ARENA_NEW(&job->arena, uint32_t, s->count);
    s->bones = OSSA_ARENA_NEW(&job->arena, ossa_bone, 2 * s->count);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    OSSA_TRY(ossa_surface_build(job, mesh, "mesh", NULL, &s->surface));
    OSSA_TRY(read_joints(s, joints));
    OSSA_TRY(sort_joints(s));
    OSSA_TRY(ossa_patches_create(job, &s->surface, &s->patches));
    warn_of_misfit(s);
    drop_outer_joints(s);
    link_joints(s);
    ossa_rays rays;
    ossa_result result = ossa_rays_create(job, &s->surface, NULL, &rays);
    if (result == OSSA_OK) {
        result = grow_bones(s, &rays, 0);
    }
    if (result == OSSA_OK && drop_bare_ends(s)) {
        link_joints(s);
        result = grow_bones(s, &rays, 1);
    }
    ossa_rays_destroy(&rays);
    return result;
}

ossa_result ossa_bind_find_bones(const ossa_bind_mesh *mesh, const ossa_bind_joint *joints,
                                 uint32_t joint_count, const ossa_bind_options *options,
                                 ossa_bone *bones, uint32_t *bone_count, ossa_report *report) {
    if (!joints || !bones || !bone_count) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "an array of joints or bones is missing");
    }
    if (joint_count > UINT16_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "%u joints are more than 65,535", joint_count);
    }
    ossa_bind_job job;
    OSSA_TRY(ossa_job_start(options, &job, report));
    skeleton s = {.job = &job, .count = joint_count};
    ossa_result result = find_bones(&s, mesh, joints);
    *bone_count = result == OSSA_OK ? s.bone_count : 0;
    for (uint32_t b = 0; b < *bone_count; b++) {
        bones[b] = (ossa_bone){ossa_from_unit(&s.surface.frame, s.bones[b].head),
                               ossa_from_unit(&s.surface.frame, s.bones[b].tail), s.bones[b].slot};
    }
    return ossa_job_finish(&job, result);
}
