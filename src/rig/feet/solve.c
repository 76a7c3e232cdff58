// Legs of two or three bones, solved on the pose alone. Each inner joint bends, from the lowest up,
// until the bones around it span the right distance; then the first joint swings the leg.
#include "rig/feet/stance.h"

enum { MAX_CORRECTIONS = 8 };

// The size of a space that keeps angles; negative when it is mirrored.
SIMD_INLINE quad signed_size(quad_matrix space) {
    quad x = quad_only_xyz(space.rows[0]);
    return vf_div(vf_quad_dot(x, quad_cross(space.rows[1], space.rows[2])), vf_quad_dot(x, x));
}

// Such a space's transpose is its inverse, but for the size.
SIMD_INLINE void turn_joint(uint32_t joint, const quad_matrix *space, quad rotation,
                            ossa_pose *pose) {
    quad axis_part = vf_div(quad_combine(space->rows, rotation), signed_size(*space));
    quad turn = vf_add(quad_only_xyz(axis_part), quad_only_w(rotation));
    if (quad_dot(turn, turn) < INFINITY) {
        ossa_turn_local(pose, joint, turn);
    }
}

void ossa_displace_joint(uint32_t joint, const quad_matrix *space, quad offset, quad rotation,
                         ossa_pose *pose) {
    quad inverse_axes[3];
    quad_invert_axes(*space, inverse_axes);
    quad own = quad_normalize(ossa_load_local(pose, OSSA_PLANE_ROTATIONS, joint));
    quad in_parent = quad_rotate(own, quad_combine(inverse_axes, offset));
    if (!(quad_dot(in_parent, in_parent) < INFINITY)) {
        return;
    }
    ossa_store_local(pose, OSSA_PLANE_TRANSLATIONS, joint,
                     vf_add(ossa_load_local(pose, OSSA_PLANE_TRANSLATIONS, joint), in_parent));
    if (quad_dot(quad_only_xyz(rotation), rotation) > 0) {
        turn_joint(joint, space, rotation, pose);
    }
}

// The rig's hinge at a joint, in the stance's space. Without one, knees point where toes do.
SIMD_INLINE quad rig_hinge(const ossa_posed_leg *leg, uint32_t joint, const ossa_vec3 *hinge) {
    if (ossa_is_zero(*hinge)) {
        return quad_normalize(quad_cross(vf_sub(leg->sole[TIP], leg->sole[HEEL]),
                                         vf_sub(leg->points[joint], leg->points[joint - 1])));
    }
    return quad_normalize(vf_mul(quad_apply(leg->spaces[joint], quad_load_vec3(hinge)),
                                 signed_size(leg->spaces[joint])));
}

// A bent pair of bones shows its own plane, and a straight one does not. So the axis passes
// smoothly from the pose's normal to the rig's hinge, on whose side it always is.
SIMD_INLINE quad bend_axis(quad normal, quad hinge, float lengths) {
    float wrong_way = ossa_min(quad_dot(normal, hinge), 0);
    return quad_normalize(quad_add_scaled(normal, hinge, 0.1f * lengths - 2 * wrong_way));
}

// The sine to bend to, when the pose's is negative and the right length needs +-`size`. A knee that
// is a little overstretched passes through straight to the right side, one that is clearly bent
// backward stays so, and nothing jumps between these or when the length is already right.
static float leave_backward_bend(float posed, float size) {
    if (size <= -posed) {
        return -size;
    }
    float ratio = posed / size, forward = size - 2 * posed * ratio * ratio * ratio;
    return ossa_lerp(forward, -size, ossa_clamp((-posed - 0.25f) / 0.15f, 0, 1));
}

// The turn of the lower bone that makes the squared distance between the far ends `wanted`. Seen
// along the axis the bones are a and b, and by the law of cosines that square changes by 2 a b
// times the change in the bend's cosine.
SIMD_INLINE quad bend(quad upper, quad lower, quad hinge, float wanted, const ossa_limb *limits) {
    quad normal = quad_cross(upper, lower), whole = vf_add(upper, lower);
    float upper_squared, lower_squared, whole_squared, unused;
    quad_unpack(quad_squares(upper, lower, whole, whole), &upper_squared, &lower_squared,
                &whole_squared, &unused);
    quad axis = bend_axis(normal, hinge, sqrtf(upper_squared * lower_squared));
    float product, upper_along, lower_along, ab_sine;
    quad_unpack(quad_sums(vf_mul(upper, lower), vf_mul(upper, axis), vf_mul(lower, axis),
                          vf_mul(normal, axis)),
                &product, &upper_along, &lower_along, &ab_sine);
    float ab_cosine = product - upper_along * lower_along;
    float ab = sqrtf(ab_cosine * ab_cosine + ab_sine * ab_sine);
    if (!(ab > 1e-6f * whole_squared)) {
        return quad_identity(); // a bone has no length
    }
    float inverse = 1 / ab, posed_cosine = ab_cosine * inverse, posed_sine = ab_sine * inverse;
    float least = limits && limits->max_bend < OSSA_PI ? ossa_cos(limits->max_bend) : -1;
    float most = limits && limits->min_bend > 0 ? ossa_cos(limits->min_bend) : 1;
    float cosine = ossa_clamp(posed_cosine + (wanted - whole_squared) * inverse / 2, least, most);
    float sine = sqrtf((1 - cosine) * (1 + cosine));
    if (posed_sine < 0 && most == 1) {
        sine = leave_backward_bend(posed_sine, sine);
        cosine = copysignf(sqrtf(ossa_max(1 - sine * sine, 0)), cosine);
    }
    ossa_vec2 half = ossa_half_angle(cosine * posed_cosine + sine * posed_sine,
                                     sine * posed_cosine - cosine * posed_sine, 1);
    return quad_normalize(quad_add_scaled(quad_scale(quad_identity(), half.x), axis, half.y));
}

// How far the lower two of three bones should span, for the leg to span `wanted`. Each bend takes
// up some of the leg's length, and both keep their shares of that.
SIMD_INLINE float lower_span(const ossa_posed_leg *leg, float wanted) {
    const quad *points = leg->points;
    float top, lower, whole, unused;
    quad top_bone = vf_sub(points[LEG_ROOT], points[LEG_TOP]);
    quad_unpack(vf_sqrt(quad_squares(top_bone, vf_sub(points[LEG_ANKLE], points[LEG_ROOT]),
                                     vf_sub(points[LEG_ANKLE], points[LEG_TOP]), top_bone)),
                &top, &lower, &whole, &unused);
    float least = 1e-3f * leg->length; // so that two straight joints share alike
    float share = (leg->length - top - lower + least) / (leg->length - whole + 2 * least);

    // The top bone must be able to make up the rest, without folding flat.
    return ossa_clamp(lower + share * (wanted - whole), wanted - top,
                      ossa_max(wanted + 0.3f * top, lower + wanted - whole));
}

void ossa_solve_leg(const ossa_leg *leg, const ossa_posed_leg *posed, quad target, quad rotation,
                    ossa_pose *pose) {
    const quad *points = posed->points;
    const quad to_target = vf_sub(target, points[posed->first]);
    const float wanted = quad_dot(to_target, to_target);

    quad upper = vf_sub(points[LEG_MIDDLE], points[LEG_ROOT]);
    quad lower = vf_sub(points[LEG_ANKLE], points[LEG_MIDDLE]);
    quad turned = bend(
        upper, lower, rig_hinge(posed, LEG_MIDDLE, &leg->limb.hinge),
        leg->has_three_bones ? ossa_square(lower_span(posed, sqrtf(wanted))) : wanted, &leg->limb);
    turn_joint(leg->limb.middle, &posed->spaces[LEG_MIDDLE], turned, pose);
    quad span = vf_add(upper, quad_rotate(turned, lower));

    if (leg->has_three_bones) {
        quad top = vf_sub(points[LEG_ROOT], points[LEG_TOP]);
        quad turn = bend(top, span, rig_hinge(posed, LEG_ROOT, &leg->root_hinge), wanted, NULL);
        turn_joint(leg->limb.root, &posed->spaces[LEG_ROOT], turn, pose);
        span = vf_add(top, quad_rotate(turn, span));
        turned = quad_compose(turn, turned);
    }

    quad swing = quad_swing(span, to_target);
    turn_joint(leg->has_three_bones ? leg->top : leg->limb.root, &posed->spaces[posed->first],
               swing, pose);
    quad undo = quad_inverse(quad_compose(swing, turned));
    turn_joint(leg->limb.end, &posed->spaces[LEG_ANKLE], quad_compose(undo, rotation), pose);
}

void ossa_correct_leg(const ossa_model *model, const ossa_stance *stance, uint32_t index,
                      quad target, quad tilt, ossa_pose *pose) {
    const ossa_leg *leg = &stance->options.legs[index];
    ossa_posed_leg posed = stance->legs[index];

    // The ball and the level plane through it, in the ankle's space.
    const quad to_ball = vf_sub(posed.sole[BALL], posed.points[LEG_ANKLE]);
    quad inverse_axes[3];
    quad_invert_axes(posed.spaces[LEG_ANKLE], inverse_axes);
    const quad ball = quad_combine(inverse_axes, to_ball);
    const quad level = quad_only_xyz(quad_combine(posed.spaces[LEG_ANKLE].rows, stance->up));

    const quad normal = quad_rotate(tilt, stance->up);
    for (int round = 0; round < MAX_CORRECTIONS; round++) {
        ossa_read_leg(model, pose, leg, OSSA_NONE, &stance->placement, &posed);
        const quad_matrix ankle = posed.spaces[LEG_ANKLE];
        quad turn = quad_swing(quad_apply_normal(ankle, level), normal);

        // Turning in such a space changes the foot's thickness.
        float thicker = quad_dot(to_ball, stance->up) - quad_dot(quad_apply(ankle, ball), normal);
        quad raised = quad_add_scaled(target, normal, thicker);
        float miss = quad_length(vf_sub(posed.points[LEG_ANKLE], raised)) / posed.length;
        if (!(miss + quad_length(quad_only_xyz(turn)) / 4 > 3e-4f)) {
            return;
        }
        ossa_solve_leg(leg, &posed, raised, turn, pose);
    }
}
