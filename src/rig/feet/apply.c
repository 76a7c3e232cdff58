// The second step. Each foot keeps the height over the ground that the clip gives it over the
// floor. Two legs' pelvis follows the lower ground, and a body on more leans with it.
#include "rig/feet/stance.h"
#include <string.h>

// Standing legs stay near the vertical, but striding ones could not reach the ground below them. So
// they lean by this share of the body's pitch.
#define LEG_LEAN 0.6f

#define MAX_STRETCH 0.995f // of its length, unless the clip stretches a leg further
#define EDGE_HEIGHT 0.01f  // of a leg: ground that is further from one plane has an edge
#define MIN_UPRIGHT 0.3f   // a normal that points up by less is a wall's, and is not followed

// Where there is no ground, the clip's floor stands in for it.
SIMD_INLINE ossa_ground ground_of(const ossa_stance *stance, const ossa_ground_hit *hit) {
    quad point = vf_sub(quad_load_vec3(&hit->point), quad_load_vec3(&stance->origin));
    quad normal = quad_load_vec3(&hit->normal);
    float upright, normal_squared, distance_squared, unused;
    quad_unpack(quad_sums(vf_mul(normal, stance->up), vf_mul(normal, normal), vf_mul(point, point),
                          vf_set(0)),
                &upright, &normal_squared, &distance_squared, &unused);
    if (!(normal_squared > 0 && normal_squared + distance_squared < INFINITY)) {
        return (ossa_ground){vf_set(0), stance->up};
    }
    return (ossa_ground){point,
                         upright > MIN_UPRIGHT ? quad_scale(normal, 1 / upright) : stance->up};
}

// How far a point must rise for the deeper edge of the sole to be on the ground there.
SIMD_INLINE float depth_in(ossa_ground under, quad point, quad side) {
    return quad_dot(vf_sub(under.point, point), under.normal) + fabsf(quad_dot(side, under.normal));
}

// How much a plane rises along a level movement. Levels follow that at once.
SIMD_INLINE float climb(const ossa_stance *stance, quad movement, quad normal) {
    return quad_dot(movement, vf_sub(stance->up, normal));
}

// How far the two are from being one plane.
SIMD_INLINE float unevenness(ossa_ground a, ossa_ground b) {
    quad between = vf_sub(b.point, a.point);
    return fabsf(quad_dot(between, a.normal)) + fabsf(quad_dot(between, b.normal));
}

// On ground that is one plane, in this frame and the last, the goal moves only as smoothly as the
// clip does, and the level keeps up with it. Elsewhere it eases after the goal.
SIMD_INLINE void smooth_level(const ossa_stance *stance, const ossa_posed_leg *leg,
                              ossa_ground under, quad ball, float uneven, float goal,
                              ossa_foot_state *state) {
    float ground = quad_dot(vf_sub(under.point, quad_reject(ball, stance->up)), under.normal);
    float expected = climb(stance, leg->moved, under.normal), edge = EDGE_HEIGHT * leg->length;
    bool even = !state->on_edge && uneven < edge && fabsf(ground - state->ground - expected) < edge;
    state->level =
        ossa_lerp(state->level + (even ? goal - state->goal : expected), goal, stance->smoothing);
    state->on_edge = uneven > edge;
    state->ground = ground;
    state->goal = goal;
}

// Where a foot is to be.
typedef struct footing {
    quad offset; // level, from where the clip has it
    quad tilt;
    float goal; // the level that suits the clip, even where that has the foot in the floor
} footing;

SIMD_INLINE void follow_ground(const ossa_stance *stance, const ossa_posed_leg *leg,
                               const ossa_ground_hit *hits, ossa_ground ball, quad lean,
                               ossa_foot_state *state, footing *foot) {
    const ossa_ground heel = ground_of(stance, &hits[HEEL]), tip = ground_of(stance, &hits[TIP]);
    const quad gather = ossa_gather_foot(stance, leg, lean);
    hits += SOLE_POINTS;
    quad slope = ossa_tilt_toward(stance->up, quad_lerp(heel.normal, tip.normal, 0.5f),
                                  stance->options.max_tilt);
    slope = quad_lerp(quad_load_vec3(&state->tilt), slope, stance->smoothing);
    foot->tilt = quad_scale(slope, leg->contact);
    foot->offset = vf_add(leg->slide, gather);

    quad rotation = ossa_rotation_of_tilt(foot->tilt), probes[SOLE_POINTS];
    quad side = quad_rotate(rotation, leg->side);
    ossa_probe_sole(leg, foot->offset, rotation, probes);
    float to_touch =
        ossa_max(depth_in(heel, probes[HEEL], side), depth_in(ball, probes[BALL], side));
    to_touch = ossa_max(to_touch, depth_in(tip, probes[TIP], side));

    // A swinging foot rises early for a step ahead, by as much as smoothing would lag.
    float uneven = unevenness(heel, tip), rise = 0;
    if (leg->looks_ahead) {
        ossa_ground ahead = ground_of(stance, hits++);
        uneven = ossa_max(uneven, unevenness(tip, ahead));
        rise = quad_dot(vf_sub(ahead.point, tip.point), tip.normal);
    }
    for (int i = 0; leg->on_edge && i < EDGE_PROBES; i++) {
        to_touch = ossa_max(to_touch,
                            depth_in(ground_of(stance, hits++), ossa_edge_probe(probes, i), side));
    }

    foot->goal = to_touch + leg->clearance + rise;
    smooth_level(stance, leg, ball, vf_add(leg->sole[BALL], foot->offset), uneven,
                 to_touch + ossa_max(leg->clearance, 0) + rise, state);

    // Smoothing may use up the foot's clearance, but no more.
    state->level = ossa_max(state->level, to_touch);
    state->planted = leg->planted;
    state->tilt = quad_to_vec3(slope);
    state->slide = quad_to_vec3(leg->slide);
    for (int i = 0; i < SOLE_POINTS; i++) {
        state->sole[i] = quad_to_vec3(vf_add(leg->sole[i], gather));
    }
}

// How the pelvis moves: it turns about the middle of the hips, and then shifts.
typedef struct body_motion {
    quad rotation, shift;
} body_motion;

SIMD_INLINE body_motion motion_of(const ossa_stance *stance, quad lean, float level) {
    body_motion motion = {quad_identity(), quad_scale(stance->up, level)};
    if (stance->leans) {
        quad legs = quad_scale(stance->up, quad_dot(stance->center, stance->up));
        quad pitch = quad_scale(stance->across, LEG_LEAN * quad_dot(lean, stance->across));
        motion.shift =
            vf_add(motion.shift, vf_sub(quad_rotate(ossa_rotation_of_tilt(pitch), legs), legs));
        motion.rotation = ossa_rotation_of_tilt(lean);
    }
    return motion;
}

SIMD_INLINE quad lean_point(const ossa_stance *stance, quad rotation, quad point) {
    return stance->leans
               ? vf_add(stance->center, quad_rotate(rotation, vf_sub(point, stance->center)))
               : point;
}

// The most that the pelvis may be raised if the leg is to reach its place. Three bones keep half of
// their bend, and a foot in the air may fall short by its clearance.
SIMD_INLINE float highest_pelvis(const ossa_stance *stance, const ossa_posed_leg *leg,
                                 const body_motion *body, quad offset, float level) {
    quad hip = leg->points[leg->first], ankle = leg->points[LEG_ANKLE];
    float posed = quad_length(vf_sub(ankle, hip));
    float reach = leg->first == LEG_TOP ? (posed + leg->length) / 2
                                        : ossa_max(posed, MAX_STRETCH * leg->length);
    quad span =
        vf_sub(vf_add(ankle, offset), vf_add(lean_point(stance, body->rotation, hip), body->shift));
    float height = quad_dot(span, stance->up),
          aside_squared = quad_dot(span, span) - height * height;
    float down = sqrtf(ossa_max(reach * reach - aside_squared, 0));
    return level + height + down + ossa_max(leg->clearance, 0);
}

// Sets the state's levels and lean, and each foot's place.
SIMD_INLINE void follow_hits(const ossa_stance *stance, const ossa_ground_hit *hits,
                             ossa_feet_state *state, footing *feet) {
    ossa_ground balls[OSSA_MAX_LEGS];
    quad normals = vf_set(0), lean = vf_set(0);
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        balls[i] = ground_of(stance, &hits[stance->legs[i].first_query + BALL]);
        normals = vf_add(normals, balls[i].normal);
    }
    float goal = INFINITY, ceiling = INFINITY;
    if (stance->leans) {
        goal = ossa_fit_lean(stance, balls, &lean);
        lean = quad_lerp(quad_load_vec3(&state->lean), lean, stance->smoothing);
        state->lean = quad_to_vec3(lean);
    }
    const body_motion body = motion_of(stance, lean, 0);
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        const ossa_posed_leg *leg = &stance->legs[i];
        follow_ground(stance, leg, hits + leg->first_query, balls[i], lean, &state->feet[i],
                      &feet[i]);
        goal = stance->leans ? goal : ossa_min(goal, feet[i].goal);
        ceiling = ossa_min(
            ceiling, highest_pelvis(stance, leg, &body, feet[i].offset, state->feet[i].level));
    }
    state->pelvis_level +=
        climb(stance, stance->travel, quad_scale(normals, 1 / (float)stance->leg_count));
    state->pelvis_level =
        ossa_min(ossa_lerp(state->pelvis_level, goal, stance->smoothing), ceiling);
}

static void move_loose_foot(const ossa_model *model, const ossa_stance *stance, uint32_t foot,
                            quad offset, quad rotation, ossa_pose *pose) {
    quad_matrix space = ossa_space_below(model, pose, OSSA_NONE, stance->placement, foot);
    ossa_displace_joint(foot, &space, offset, rotation, pose);
}

// Everything was measured before the pelvis moved, so the target is moved the other way instead.
SIMD_INLINE void pose_leg(const ossa_model *model, const ossa_stance *stance, uint32_t index,
                          const body_motion *body, const footing *foot, float level,
                          ossa_pose *pose) {
    const ossa_leg *leg = &stance->options.legs[index];
    const ossa_posed_leg *posed = &stance->legs[index];
    const float weight = stance->options.weight;
    const quad offset = quad_scale(quad_add_scaled(foot->offset, stance->up, level), weight);
    const quad target = vf_add(posed->points[LEG_ANKLE], offset);
    const quad tilt = ossa_rotation_of_tilt(quad_scale(foot->tilt, weight));
    quad unmoved = target, unleant = tilt;
    if (posed->carried) {
        unmoved = lean_point(stance, quad_inverse(body->rotation), vf_sub(target, body->shift));
        unleant = stance->leans ? quad_compose(quad_inverse(body->rotation), tilt) : tilt;
    }
    ossa_solve_leg(leg, posed, unmoved, unleant, pose);
    if (!quad_keeps_angles(posed->spaces[LEG_ANKLE])) {
        ossa_correct_leg(model, stance, index, target, tilt, pose);
    }
    if (posed->loose) {
        move_loose_foot(model, stance, leg->foot, offset, tilt, pose);
    }
}

// Levels are relative to the clip's floor, so they change when the character rises or sinks.
SIMD_INLINE void carry_levels(const ossa_stance *stance, ossa_feet_state *state) {
    if (!stance->continues) {
        memset(state, 0, sizeof *state);
        state->started = true;
    }
    float sunk = -quad_dot(stance->travel, stance->up);
    state->origin = stance->origin;
    state->pelvis_level += sunk;
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        state->feet[i].level += sunk;
        state->feet[i].goal += sunk;
        state->feet[i].ground += sunk;
    }
}

void ossa_feet_apply(const ossa_model *model, const ossa_stance *stance,
                     const ossa_ground_hit *hits, ossa_feet_state *state, ossa_pose *pose) {
    if (stance->leg_count == 0) {
        state->started = false;
        return;
    }
    carry_levels(stance, state);
    footing feet[OSSA_MAX_LEGS];
    follow_hits(stance, hits, state, feet);
    const float weight = stance->options.weight;
    const body_motion body = motion_of(stance, quad_scale(quad_load_vec3(&state->lean), weight),
                                       state->pelvis_level * weight);
    if (stance->options.pelvis != OSSA_NONE) {
        quad pelvis = quad_origin(stance->pelvis_space);
        quad offset = vf_add(vf_sub(lean_point(stance, body.rotation, pelvis), pelvis), body.shift);
        ossa_displace_joint(stance->options.pelvis, &stance->pelvis_space, offset, body.rotation,
                            pose);
    }
    for (uint32_t i = 0; i < stance->leg_count; i++) {
        pose_leg(model, stance, i, &body, &feet[i], state->feet[i].level, pose);
    }
}
