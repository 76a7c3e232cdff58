// The first step: find the feet in the pose, plant them, and ask for the ground under them.
#include "base/options.h"
#include "rig/feet/stance.h"

// A foot that the clip lifts by this fraction of the leg no longer follows the slope.
#define TILT_FADE_HEIGHT 0.2f

#define LOOK_AHEAD 2.0f // half-lives: a little more than a smoothed value trails a steady climb

size_t ossa_stance_size(uint32_t leg_count) {
    return offsetof(ossa_stance, legs) +
           ossa_min_u32(leg_count, OSSA_MAX_LEGS) * sizeof(ossa_posed_leg);
}

quad_matrix ossa_read_leg(const ossa_model *model, const ossa_pose *pose, const ossa_leg *leg,
                          uint32_t ancestor, const quad_matrix *above, ossa_posed_leg *posed) {
    const uint32_t joints[LEG_JOINTS] = {leg->top, leg->limb.root, leg->limb.middle, leg->limb.end};
    quad_matrix matrix = *above;
    posed->first = leg->has_three_bones ? LEG_TOP : LEG_ROOT;
    posed->length = 0;
    for (uint32_t i = posed->first; i < LEG_JOINTS; ancestor = joints[i++]) {
        matrix = ossa_space_below(model, pose, ancestor, matrix, joints[i]);
        posed->spaces[i] = matrix;
        posed->points[i] = quad_origin(matrix);
        matrix = quad_scale_axes(matrix, ossa_local_scale(pose, joints[i]));
        if (i > posed->first) {
            posed->length += quad_length(vf_sub(posed->points[i], posed->points[i - 1]));
        }
    }
    return matrix;
}

static bool is_leg(const ossa_model *model, const ossa_leg *leg) {
    uint32_t foot = leg->has_foot ? leg->foot : leg->limb.end;
    return ossa_joint_is_below(model, leg->limb.end, leg->limb.middle) &&
           ossa_joint_is_below(model, leg->limb.middle, leg->limb.root) &&
           (!leg->has_three_bones || ossa_joint_is_below(model, leg->limb.root, leg->top)) &&
           foot < model->skeleton->layout.joint_count &&
           leg->toes < model->skeleton->layout.joint_count;
}

// `foot` is the ankle's matrix.
SIMD_INLINE void read_sole(const ossa_model *model, const ossa_pose *pose,
                           const ossa_stance *stance, const ossa_leg *leg, quad_matrix foot,
                           ossa_posed_leg *posed) {
    uint32_t joint = leg->limb.end;
    posed->loose = false;
    if (leg->has_foot && leg->foot != joint) {
        posed->loose = !ossa_joint_is_below(model, leg->foot, joint);
        foot = quad_multiply(
            posed->loose ? stance->placement : foot,
            ossa_matrix_within(model, pose, posed->loose ? OSSA_NONE : joint, leg->foot));
        joint = leg->foot;
    }
    quad axes[4];
    quad_columns(foot, axes);
    posed->sole[HEEL] = vf_add(quad_combine(axes, quad_load_vec3(&leg->heel)), axes[3]);
    posed->sole[BALL] = vf_add(quad_combine(axes, quad_load_vec3(&leg->ball)), axes[3]);
    posed->side = quad_combine(axes, quad_load_vec3(&leg->side));

    const uint32_t *parents = ossa_parents_of(model);
    quad tip = quad_load_vec3(&leg->tip);
    uint32_t toes = leg->toes;
    for (; toes != joint && toes != OSSA_NONE; toes = parents[toes]) {
        tip = ossa_point_in_parent(pose, toes, tip);
    }
    posed->sole[TIP] = toes == joint ? vf_add(quad_combine(axes, tip), axes[3])
                                     : quad_apply(stance->placement, tip);
    quad onward = quad_reject(vf_sub(posed->sole[TIP], posed->points[LEG_ANKLE]), stance->up);
    posed->toecap =
        quad_add_scaled(posed->sole[TIP], quad_normalize(onward), 0.02f * posed->length);
}

// Sets the clearance and the contact, and returns the lowest point of the sole.
SIMD_INLINE int measure_clearance(quad up, ossa_posed_leg *leg) {
    float heights[SOLE_POINTS], edge;
    quad_unpack(quad_sums(vf_mul(leg->sole[HEEL], up), vf_mul(leg->sole[BALL], up),
                          vf_mul(leg->sole[TIP], up), vf_mul(leg->side, up)),
                &heights[HEEL], &heights[BALL], &heights[TIP], &edge);
    int lowest = heights[BALL] < heights[HEEL] ? BALL : HEEL;
    lowest = heights[TIP] < heights[lowest] ? TIP : lowest;
    leg->clearance = heights[lowest] - fabsf(edge);
    leg->contact = 1 - ossa_clamp(leg->clearance / (TILT_FADE_HEIGHT * leg->length), 0, 1);
    return lowest;
}

// Takes back the movement of whichever sole point bears the weight, so a foot can still roll from
// heel to toe.
SIMD_INLINE void plant(const ossa_stance *stance, const ossa_foot_state *last, quad moved,
                       ossa_posed_leg *leg) {
    const ossa_feet_options *options = &stance->options;
    moved = quad_reject(moved, stance->up);
    float most = (options->plant_speed * stance->seconds + 1e-4f) * leg->length;
    bool slow = !stance->continues || (most >= 0 && quad_dot(moved, moved) <= most * most);
    leg->planted = slow && leg->clearance < options->plant_height * leg->length;
    leg->slide = quad_load_vec3(&last->slide);
    if (leg->planted && last->planted) {
        leg->slide =
            quad_shorten(vf_sub(leg->slide, moved), ossa_max(options->max_slide, 0) * leg->length);
    } else if (!leg->planted) {
        leg->slide = quad_scale(leg->slide, 1 - stance->smoothing);
    }
}

// A ray down through `point`, from `reach` above the clip's floor to as far below it.
SIMD_INLINE void write_query(const ossa_stance *stance, quad point, float reach,
                             ossa_ground_query *query) {
    quad start = quad_add_scaled(quad_reject(point, stance->up), stance->up, reach);
    query->origin = quad_to_vec3(vf_add(start, quad_load_vec3(&stance->origin)));
    query->direction = quad_to_vec3(vf_sub(vf_set(0), stance->up));
    query->length = 2 * reach;
}

// `stride` is how far the tip has moved since the frame before.
SIMD_INLINE uint32_t write_queries(const ossa_stance *stance, const ossa_foot_state *last,
                                   quad gather, quad stride, ossa_posed_leg *leg,
                                   ossa_ground_query *queries) {
    quad probes[SOLE_POINTS];
    ossa_probe_sole(leg, vf_add(leg->slide, gather),
                    ossa_rotation_of_tilt(quad_scale(quad_load_vec3(&last->tilt), leg->contact)),
                    probes);
    float reach = stance->options.max_step * leg->length;
    if (stance->leans) { // a long body's ends are far above and below its middle
        reach += quad_length(quad_reject(vf_sub(probes[BALL], stance->center), stance->up)) *
                 ossa_clamp(stance->options.max_lean, 0, 1);
    }
    uint32_t count = 0;
    for (int i = 0; i < SOLE_POINTS; i++) {
        write_query(stance, probes[i], reach, &queries[count++]);
    }
    leg->looks_ahead = !leg->planted && stance->continues && stance->seconds > 0;
    if (leg->looks_ahead) {
        quad ahead = quad_scale(stride, LOOK_AHEAD * stance->options.half_life / stance->seconds);
        write_query(stance, vf_add(probes[TIP], quad_shorten(ahead, leg->length / 3)), reach,
                    &queries[count++]);
    }
    leg->on_edge = last->on_edge || !stance->continues;
    for (int i = 0; leg->on_edge && i < EDGE_PROBES; i++) {
        write_query(stance, ossa_edge_probe(probes, i), reach, &queries[count++]);
    }
    return count;
}

// How far a point of the sole has moved in the world. `drift` is what was added to all of them.
SIMD_INLINE quad movement_of(const ossa_posed_leg *leg, const ossa_foot_state *last, int point,
                             quad drift) {
    return vf_add(vf_sub(leg->sole[point], quad_load_vec3(&last->sole[point])), drift);
}

// The body leans, and the foot tilts, as in the frame before.
SIMD_INLINE uint32_t query_leg(ossa_stance *stance, const ossa_feet_state *state, uint32_t index,
                               ossa_ground_query *queries) {
    static const ossa_feet_state fresh = {0};
    state = stance->continues ? state : &fresh;
    const ossa_foot_state *last = &state->feet[index];
    ossa_posed_leg *leg = &stance->legs[index];
    const quad gather = ossa_gather_foot(stance, leg, quad_load_vec3(&state->lean));
    const quad drift = vf_add(stance->travel, gather);
    int lowest = measure_clearance(stance->up, leg);
    plant(stance, last, movement_of(leg, last, lowest, drift), leg);
    quad slid = vf_sub(leg->slide, quad_load_vec3(&last->slide));
    leg->moved = stance->continues ? vf_add(movement_of(leg, last, BALL, drift), slid) : vf_set(0);
    return write_queries(stance, last, gather, movement_of(leg, last, TIP, drift), leg, queries);
}

// Returns false when one is no leg, or has no length or no place.
static bool read_legs(const ossa_model *model, const ossa_pose *pose, uint32_t count,
                      ossa_stance *stance) {
    const uint32_t pelvis = stance->options.pelvis;
    quad_matrix pelvis_matrix = stance->placement;
    if (pelvis != OSSA_NONE) {
        stance->pelvis_space = ossa_space_below(model, pose, OSSA_NONE, stance->placement, pelvis);
        pelvis_matrix = quad_scale_axes(stance->pelvis_space, ossa_local_scale(pose, pelvis));
    }
    quad hips = vf_set(0);
    for (uint32_t i = 0; i < count; i++) {
        const ossa_leg *leg = &stance->options.legs[i];
        ossa_posed_leg *posed = &stance->legs[i];
        if (!is_leg(model, leg)) {
            return false;
        }
        posed->carried =
            ossa_joint_is_below(model, leg->has_three_bones ? leg->top : leg->limb.root, pelvis);
        quad_matrix ankle =
            ossa_read_leg(model, pose, leg, posed->carried ? pelvis : OSSA_NONE,
                          posed->carried ? &pelvis_matrix : &stance->placement, posed);
        read_sole(model, pose, stance, leg, ankle, posed);
        if (!(posed->length > 0 &&
              isfinite(posed->length + quad_dot(posed->toecap, posed->side)))) {
            return false;
        }
        hips = vf_add(hips, posed->points[posed->first]);
    }
    stance->center = quad_scale(hips, 1 / (float)count);
    return true;
}

static bool begin(const ossa_model *model, const ossa_feet_options *options,
                  const ossa_matrix *placement, float seconds, ossa_stance *stance) {
    stance->options = ossa_feet_defaults();
    if (ossa_read_options(options, &stance->options, sizeof stance->options, NULL) != OSSA_OK) {
        return false;
    }
    if (stance->options.pelvis >= model->skeleton->layout.joint_count) {
        stance->options.pelvis = OSSA_NONE;
    }
    stance->options.weight = ossa_clamp(stance->options.weight, 0, 1);
    stance->seconds = ossa_clamp(seconds, 0, 1);
    quad_matrix world = placement ? quad_load_matrix(placement) : quad_identity_matrix();
    quad axes[4];
    quad_columns(world, axes);
    stance->placement = quad_without_origin(world);
    stance->up = quad_normalize(axes[1]);
    stance->origin = quad_to_vec3(axes[3]);
    return stance->options.weight > 0 && stance->options.leg_count > 0 &&
           ossa_vec3_is_finite(stance->origin);
}

uint32_t ossa_feet_query(const ossa_model *model, const ossa_feet_options *options,
                         const ossa_matrix *placement, float seconds, const ossa_feet_state *state,
                         const ossa_pose *pose, ossa_stance *stance, ossa_ground_query *queries) {
    stance->leg_count = 0;
    if (!begin(model, options, placement, seconds, stance)) {
        return 0;
    }
    const uint32_t leg_count = ossa_min_u32(stance->options.leg_count, OSSA_MAX_LEGS);
    if (!read_legs(model, pose, leg_count, stance)) {
        return 0;
    }
    const quad travel = vf_sub(quad_load_vec3(&stance->origin), quad_load_vec3(&state->origin));
    stance->leg_count = leg_count;
    stance->leans = leg_count > 2 && stance->options.pelvis != OSSA_NONE;
    stance->continues =
        state->started && quad_dot(travel, travel) <= ossa_square(2 * stance->legs[0].length);
    stance->travel = stance->continues ? travel : vf_set(0);
    stance->smoothing =
        stance->continues ? ossa_smoothing(stance->seconds, stance->options.half_life) : 1;

    if (stance->leans) {
        ossa_find_body_axes(stance);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < leg_count; i++) {
        stance->legs[i].first_query = count;
        count += query_leg(stance, state, i, queries + count);
    }
    return count;
}
