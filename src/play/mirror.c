// A joint takes its partner's change from rest, carried from the partner's parent's space through
// model space, where it is reflected, into its own parent's space.
#include "base/memory.h"
#include "base/options.h"
#include "play/sides.h"

typedef struct mirrored_joint {
    ossa_transform rest;
    ossa_matrix carry_move; // from the partner's parent's space
    ossa_matrix carry_axis; // the same for the axis of a rotation, without scale
    uint32_t scale_axis[3]; // the partner's axis that lies along each of this joint's
} mirrored_joint;

struct ossa_mirror {
    ossa_allocator allocator;
    uint32_t joint_count, curve_count;
    uint32_t *partners; // of the joints, and then of the curves
    mirrored_joint *joints;
};

void ossa_mirror_fill_defaults(ossa_mirror_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_mirror_options, reserved, options, size, 0);
}

static ossa_matrix reflection_between(const ossa_matrix *from, const ossa_matrix *into) {
    ossa_matrix reflected = *from, inverse;
    for (int column = 0; column < 4; column++) {
        reflected.m[0][column] = -reflected.m[0][column];
    }
    ossa_matrix_invert(into, &inverse);
    return ossa_matrix_mul(&inverse, &reflected);
}

// An axis of rotation changes sign wherever the handedness does.
static ossa_matrix for_axes(ossa_matrix carry) {
    float sign = ossa_matrix_determinant(&carry) < 0 ? -1.0f : 1.0f;
    for (int column = 0; column < 3; column++) {
        ossa_vec3 axis = ossa_vec3_normalize(ossa_matrix_column(&carry, column), (ossa_vec3){0});
        carry.m[0][column] = sign * axis.x;
        carry.m[1][column] = sign * axis.y;
        carry.m[2][column] = sign * axis.z;
    }
    return carry;
}

static uint32_t largest_of(const float row[4]) {
    uint32_t largest = fabsf(row[1]) > fabsf(row[0]) ? 1 : 0;
    return fabsf(row[2]) > fabsf(row[largest]) ? 2 : largest;
}

static void compose_rest(ossa_mirror *mirror, const ossa_model *model, ossa_matrix *rests) {
    const ossa_matrix origin = ossa_matrix_identity();
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t j = 0; j < mirror->joint_count; j++) {
        mirror->joints[j].rest = ossa_model_joint(model, j).rest;
        ossa_matrix local = ossa_matrix_from_transform(mirror->joints[j].rest);
        rests[j] = ossa_matrix_mul(parents[j] == OSSA_NONE ? &origin : &rests[parents[j]], &local);
    }
}

static void measure_joints(ossa_mirror *mirror, const ossa_model *model, const ossa_matrix *rests) {
    const ossa_matrix origin = ossa_matrix_identity();
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t j = 0; j < mirror->joint_count; j++) {
        mirrored_joint *joint = &mirror->joints[j];
        uint32_t partner = mirror->partners[j];
        joint->carry_move =
            reflection_between(parents[partner] == OSSA_NONE ? &origin : &rests[parents[partner]],
                               parents[j] == OSSA_NONE ? &origin : &rests[parents[j]]);
        joint->carry_axis = for_axes(joint->carry_move);
        ossa_matrix own_axes = reflection_between(&rests[partner], &rests[j]);
        for (int axis = 0; axis < 3; axis++) {
            joint->scale_axis[axis] = largest_of(own_axes.m[axis]);
        }
    }
}

static ossa_result fill(ossa_mirror *mirror, const ossa_model *model,
                        const ossa_mirror_options *options, ossa_report *report) {
    mirror->allocator = options->allocator;
    mirror->joint_count = ossa_model_joint_count(model);
    mirror->curve_count = ossa_model_curve_count(model);
    mirror->partners = ossa_allocate(
        &mirror->allocator, (size_t)mirror->joint_count + mirror->curve_count, sizeof(uint32_t));
    mirror->joints = ossa_allocate(&mirror->allocator, mirror->joint_count, sizeof(mirrored_joint));
    if (!mirror->partners || !mirror->joints) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_matrix *rests = ossa_allocate(&mirror->allocator, mirror->joint_count, sizeof *rests);
    if (!rests) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    compose_rest(mirror, model, rests);
    ossa_result result = ossa_pair_sides(model, rests, options, mirror->partners,
                                         mirror->partners + mirror->joint_count, report);
    if (result == OSSA_OK) {
        measure_joints(mirror, model, rests);
    }
    ossa_release(&mirror->allocator, rests);
    return result;
}

ossa_result ossa_mirror_create(const ossa_model *model, const ossa_mirror_options *given,
                               ossa_mirror **mirror, ossa_report *report) {
    *mirror = NULL;
    ossa_mirror_options options = ossa_mirror_defaults();
    OSSA_TRY(ossa_read_options(given, &options, sizeof options, report));
    ossa_mirror *made = ossa_allocate(&options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_result result = fill(made, model, &options, report);
    if (result == OSSA_OK) {
        *mirror = made;
    } else {
        ossa_mirror_destroy(made);
    }
    return result;
}

void ossa_mirror_destroy(ossa_mirror *mirror) {
    if (mirror) {
        ossa_allocator allocator = mirror->allocator;
        ossa_release(&allocator, mirror->partners);
        ossa_release(&allocator, mirror->joints);
        ossa_release(&allocator, mirror);
    }
}

uint32_t ossa_mirror_joint(const ossa_mirror *mirror, uint32_t joint) {
    return joint < mirror->joint_count ? mirror->partners[joint] : OSSA_NONE;
}

static float component(ossa_vec3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static float carried_scale(const mirrored_joint *joint, const mirrored_joint *partner,
                           ossa_vec3 scale, uint32_t axis) {
    float now = component(scale, joint->scale_axis[axis]);
    float rest = component(partner->rest.scale, joint->scale_axis[axis]);
    float own_rest = component(joint->rest.scale, axis);
    return rest == 0 || own_rest == 0 ? now : own_rest * (now / rest);
}

// What `joint` becomes when `partner` is at `local`.
static ossa_transform carry(const mirrored_joint *joint, const mirrored_joint *partner,
                            ossa_transform local) {
    ossa_vec3 move = ossa_vec3_sub(local.translation, partner->rest.translation);
    ossa_quat turn = ossa_quat_mul(local.rotation, ossa_quat_inverse(partner->rest.rotation));
    ossa_vec3 axis =
        ossa_matrix_apply_vector(&joint->carry_axis, (ossa_vec3){turn.x, turn.y, turn.z});
    ossa_quat rotation =
        ossa_quat_mul((ossa_quat){axis.x, axis.y, axis.z, turn.w}, joint->rest.rotation);
    return (ossa_transform){.translation =
                                ossa_vec3_add(joint->rest.translation,
                                              ossa_matrix_apply_vector(&joint->carry_move, move)),
                            .rotation = ossa_quat_normalize(rotation),
                            .scale = {carried_scale(joint, partner, local.scale, 0),
                                      carried_scale(joint, partner, local.scale, 1),
                                      carried_scale(joint, partner, local.scale, 2)}};
}

void ossa_mirror_pose(const ossa_mirror *mirror, ossa_pose *pose) {
    for (uint32_t j = 0; j < mirror->joint_count; j++) {
        uint32_t other = mirror->partners[j];
        const mirrored_joint *joint = &mirror->joints[j], *partner = &mirror->joints[other];
        if (other < j) {
            continue;
        }
        ossa_transform local = ossa_pose_joint(pose, j);
        if (other > j) {
            ossa_pose_set_joint(pose, j, carry(joint, partner, ossa_pose_joint(pose, other)));
        }
        ossa_pose_set_joint(pose, other, carry(partner, joint, local));
    }
    for (uint32_t c = 0; c < mirror->curve_count; c++) {
        uint32_t other = mirror->partners[mirror->joint_count + c];
        if (other > c) {
            float value = ossa_pose_curves(pose)[c];
            ossa_pose_set_curve(pose, c, ossa_pose_curves(pose)[other]);
            ossa_pose_set_curve(pose, other, value);
        }
    }
}
