// What querying the ground leaves for applying it. All of it is along the world's axes, and
// relative to the placement's origin.
#ifndef OSSA_RIG_FEET_STANCE_H
#define OSSA_RIG_FEET_STANCE_H

#include "rig/locals.h"
#include "rig/posture.h"
#include <ossa/feet.h>

enum { HEEL, BALL, TIP, SOLE_POINTS };

// A leg of two bones has no top.
enum { LEG_TOP, LEG_ROOT, LEG_MIDDLE, LEG_ANKLE, LEG_JOINTS };

// On an edge, the ground is also asked between the sole's points.
enum { HEEL_PROBES = 5, TOE_PROBES = 2, EDGE_PROBES = HEEL_PROBES + TOE_PROBES };
_Static_assert(SOLE_POINTS + 1 + EDGE_PROBES == OSSA_MAX_QUERIES_PER_LEG, "with the one ahead");

// A leg as the pose has it.
typedef struct ossa_posed_leg {
    quad_matrix spaces[LEG_JOINTS]; // the joints' matrices without their own scale
    quad points[LEG_JOINTS];
    quad sole[SOLE_POINTS], side;
    quad toecap; // a little ahead of the tip, where a foot that points down ends
    quad slide;
    quad moved; // the ball, since the frame before
    float length;
    float clearance; // of the lowest sole point, over the clip's floor
    float contact;   // how much of the slope the foot follows
    uint32_t first;  // LEG_TOP or LEG_ROOT
    bool carried;    // by the pelvis
    bool loose;      // its foot is not below its ankle
    bool planted;

    // Its queries are the sole's points, and then these.
    uint32_t first_query;
    bool looks_ahead, on_edge;
} ossa_posed_leg;

struct ossa_stance {
    quad_matrix placement, pelvis_space;
    quad up;
    quad travel;        // the placement's, since the frame before
    quad center;        // of the legs' first joints
    quad along, across; // a leaning body's level axes
    ossa_feet_options options;
    ossa_vec3 origin; // the placement's, in the world
    float seconds;
    float smoothing;    // how far smoothed values move toward their goals
    uint32_t leg_count; // 0 when there is nothing to do
    bool continues;     // from a frame before
    bool leans;
    ossa_posed_leg legs[OSSA_MAX_LEGS]; // only leg_count of them have memory
};

// A hit as a plane, so that it also tells the ground beside the ray, and the hit's rounding along
// the ground does no harm.
typedef struct ossa_ground {
    quad point;
    quad normal; // scaled so that its part along `up` is 1
} ossa_ground;

// A tilt is an axis times the tangent of half the angle: it blends like a vector, and takes no
// trigonometry.
SIMD_INLINE quad ossa_rotation_of_tilt(quad tilt) {
    return quad_normalize(vf_add(tilt, quad_identity()));
}

// tan(angle / 2) by its Padé approximant, for the angles that matter here.
SIMD_INLINE float ossa_tilt_of_angle(float angle) {
    float half = ossa_clamp(angle, 0, 2.5f) / 2;
    return half * (15 - half * half) / (15 - 6 * half * half);
}

// The tilt from `up` to a normal whose part along `up` is 1.
SIMD_INLINE quad ossa_tilt_toward(quad up, quad normal, float max_angle) {
    quad tilt = quad_scale(quad_cross(up, normal), 1 / (1 + quad_length(normal)));
    return quad_shorten(tilt, ossa_tilt_of_angle(max_angle));
}

// Seen from above, a body that pitches by t is shorter by cos t, and its feet draw in alike.
SIMD_INLINE quad ossa_gather_foot(const ossa_stance *stance, const ossa_posed_leg *leg, quad lean) {
    if (!stance->leans) {
        return vf_set(0);
    }
    float square = ossa_square(quad_dot(lean, stance->across));
    float reach = quad_dot(vf_sub(leg->points[LEG_ANKLE], stance->center), stance->along);
    return quad_scale(stance->along, -reach * 2 * square / (1 + square));
}

// The sole's points once the foot is moved, and turned about its ankle.
SIMD_INLINE void ossa_probe_sole(const ossa_posed_leg *leg, quad offset, quad rotation,
                                 quad probes[SOLE_POINTS]) {
    quad ankle = leg->points[LEG_ANKLE], held = vf_add(ankle, offset);
    probes[HEEL] = vf_add(held, quad_rotate(rotation, vf_sub(leg->sole[HEEL], ankle)));
    probes[BALL] = vf_add(held, quad_rotate(rotation, vf_sub(leg->sole[BALL], ankle)));
    probes[TIP] = vf_add(held, quad_rotate(rotation, vf_sub(leg->toecap, ankle)));
}

SIMD_INLINE quad ossa_edge_probe(const quad probes[SOLE_POINTS], int index) {
    return index < HEEL_PROBES
               ? quad_lerp(probes[HEEL], probes[BALL], (float)(index + 1) / (HEEL_PROBES + 1))
               : quad_lerp(probes[BALL], probes[TIP],
                           (float)(index - HEEL_PROBES + 1) / (TOE_PROBES + 1));
}

// Sets the leg's spaces, points and length, and returns its ankle's matrix. `above` is the matrix
// of `ancestor`, or the placement for OSSA_NONE.
quad_matrix ossa_read_leg(const ossa_model *model, const ossa_pose *pose, const ossa_leg *leg,
                          uint32_t ancestor, const quad_matrix *above, ossa_posed_leg *posed);

// Sets the stance's `along` and `across`.
void ossa_find_body_axes(ossa_stance *stance);

// The tilt that suits the ground under each foot's ball. Returns the ground's level under the
// middle of the body.
float ossa_fit_lean(const ossa_stance *stance, const ossa_ground *grounds, quad *lean);

// Bends the leg in the pose until its ankle is at the target, and leaves the foot turned by
// `rotation` from how it was.
void ossa_solve_leg(const ossa_leg *leg, const ossa_posed_leg *posed, quad target, quad rotation,
                    ossa_pose *pose);

// That is exact unless the leg's space is sheared or unevenly scaled. Then this closes in on
// the target, and on a sole that is tilted so.
void ossa_correct_leg(const ossa_model *model, const ossa_stance *stance, uint32_t index,
                      quad target, quad tilt, ossa_pose *pose);

// Moves a joint, and turns it about its origin. `space` is its matrix without its own scale.
void ossa_displace_joint(uint32_t joint, const quad_matrix *space, quad offset, quad rotation,
                         ossa_pose *pose);

// The leg of this limb, with its sole and its hinges. It starts at `top` if that is a joint, and
// the bone from there goes down like a leg's.
ossa_leg ossa_measure_leg(const ossa_posture *posture, ossa_limb limb, uint32_t top);

#endif
