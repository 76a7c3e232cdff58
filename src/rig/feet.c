// Foot placement. Each foot keeps the height over the ground that the clip gives it over the floor,
// and the pelvis follows the lowest ground.
#include "rig/turn.h"

#include "base/options.h"
#include <ossa/feet.h>
#include <string.h>

enum { HEEL, BALL, TIP, SOLE_POINTS };

// A foot that the clip lifts by this fraction of the leg no longer follows the slope.
#define TILT_FADE_HEIGHT 0.2f

#define LOOK_AHEAD 2.0f    // half-lives: a little more than a smoothed value trails a steady climb
#define MAX_STRETCH 0.995f // of its length, unless the clip stretches a leg further

// What one call knows about all legs.
typedef struct stance {
    ossa_feet_options options;
    ossa_vec3 origin, up;
    bool continues; // from a frame before
    float seconds;
    float smoothing; // how far smoothed values move toward their goals
} stance;

// One leg as the clip has it.
typedef struct posed_foot {
    ossa_vec3 hip, ankle, sole[SOLE_POINTS], side;
    ossa_quat rotation;
    float leg_length;
    float clearance; // of the lowest sole point, over the clip's floor
    int lowest;
} posed_foot;

void ossa_feet_fill_defaults(ossa_feet_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_feet_options, reserved, options, size, .pelvis = OSSA_NONE,
                      .max_step = 0.5f, .max_tilt = 0.7f, .plant_height = 0.02f, .plant_speed = 1,
                      .max_slide = 0.15f, .half_life = 0.04f, .weight = 1);
}

static float height_of(const stance *now, ossa_vec3 point) {
    return ossa_vec3_dot(ossa_vec3_sub(point, now->origin), now->up);
}

static bool read_foot(const ossa_model *model, const stance *now, const ossa_leg *leg,
                      const ossa_matrix *joints, posed_foot *foot) {
    if (!ossa_joint_is_below(model, leg->limb.end, leg->limb.middle) ||
        !ossa_joint_is_below(model, leg->limb.middle, leg->limb.root) ||
        leg->toes >= ossa_model_joint_count(model)) {
        return false;
    }
    const ossa_matrix *ankle = &joints[leg->limb.end];
    foot->hip = ossa_origin(&joints[leg->limb.root]);
    ossa_vec3 knee = ossa_origin(&joints[leg->limb.middle]);
    foot->ankle = ossa_origin(ankle);
    foot->rotation = ossa_rotation_of(ankle);
    foot->sole[HEEL] = ossa_matrix_apply_point(ankle, leg->heel);
    foot->sole[BALL] = ossa_matrix_apply_point(ankle, leg->ball);
    foot->sole[TIP] = ossa_matrix_apply_point(&joints[leg->toes], leg->tip);
    foot->side = ossa_matrix_apply_vector(ankle, leg->side);
    foot->leg_length = ossa_vec3_distance(foot->hip, knee) + ossa_vec3_distance(knee, foot->ankle);
    foot->lowest = HEEL;
    for (int point = BALL; point < SOLE_POINTS; point++) {
        bool lower = height_of(now, foot->sole[point]) < height_of(now, foot->sole[foot->lowest]);
        foot->lowest = lower ? point : foot->lowest;
    }
    foot->clearance =
        height_of(now, foot->sole[foot->lowest]) - fabsf(ossa_vec3_dot(foot->side, now->up));
    return foot->leg_length > 0 && isfinite(foot->leg_length + foot->clearance);
}

// Where there is no ground, the clip's floor stands in for it.
static ossa_ground_hit ground_under(const stance *now, const posed_foot *foot, ossa_vec3 point) {
    float reach = now->options.max_step * foot->leg_length;
    ossa_vec3 on_floor = ossa_vec3_add_scaled(point, now->up, -height_of(now, point));
    ossa_ground_hit hit = {on_floor, now->up};
    bool found =
        now->options.cast_ray(now->options.user, ossa_vec3_add_scaled(on_floor, now->up, reach),
                              ossa_vec3_scale(now->up, -1), 2 * reach, &hit);
    return found && ossa_vec3_is_finite(hit.point) ? hit : (ossa_ground_hit){on_floor, now->up};
}

// Takes back the movement of whichever sole point bears the weight, so a foot can still roll from
// heel to toe.
static void plant(const stance *now, const posed_foot *foot, ossa_foot_state *state) {
    bool was_planted = state->planted;
    ossa_vec3 moved = ossa_vec3_reject(
        ossa_vec3_sub(foot->sole[foot->lowest], state->sole[foot->lowest]), now->up);
    float most = (now->options.plant_speed * now->seconds + 1e-4f) * foot->leg_length;
    bool slow = !now->continues || ossa_vec3_length(moved) <= most;
    state->planted = slow && foot->clearance < now->options.plant_height * foot->leg_length;
    if (state->planted && was_planted) {
        state->slide = ossa_vec3_sub(state->slide, moved);
        state->slide =
            ossa_vec3_shorten(state->slide, ossa_max(now->options.max_slide, 0) * foot->leg_length);
    } else if (!state->planted) {
        state->slide = ossa_vec3_scale(state->slide, 1 - now->smoothing);
    }
}

static void follow_slope(const stance *now, const posed_foot *foot, ossa_foot_state *state) {
    ossa_vec3 middle = ossa_vec3_lerp(foot->sole[HEEL], foot->sole[TIP], 0.5f);
    ossa_vec3 normal = ground_under(now, foot, ossa_vec3_add(middle, state->slide)).normal;
    ossa_vec3 slope = ossa_quat_to_rotation_vector(ossa_quat_between(now->up, normal));
    float contact = 1 - ossa_clamp(foot->clearance / (TILT_FADE_HEIGHT * foot->leg_length), 0, 1);
    slope = ossa_vec3_scale(ossa_vec3_shorten(slope, ossa_max(now->options.max_tilt, 0)), contact);
    state->tilt = ossa_vec3_lerp(state->tilt, slope, now->smoothing);
}

// How much the ground will rise under a swinging foot in the time that smoothing lags.
static float rise_ahead(const stance *now, const posed_foot *foot, const ossa_foot_state *state,
                        ossa_vec3 under_tip) {
    if (state->planted || !now->continues || !(now->seconds > 0)) {
        return 0;
    }
    ossa_vec3 moved = ossa_vec3_sub(foot->sole[TIP], state->sole[TIP]);
    ossa_vec3 ahead = ossa_vec3_scale(moved, LOOK_AHEAD * now->options.half_life / now->seconds);
    ahead = ossa_vec3_add(under_tip, ossa_vec3_shorten(ahead, foot->leg_length / 3));
    return height_of(now, ground_under(now, foot, ahead).point) - height_of(now, under_tip);
}

// A point of the sole, and the ground under it.
typedef struct probe {
    ossa_vec3 point, side;
    ossa_ground_hit ground;
} probe;

// Of whichever edge of the sole is deeper in the ground.
static float depth_of(const stance *now, const probe *p) {
    return ossa_vec3_dot(ossa_vec3_sub(p->ground.point, p->point), now->up) +
           fabsf(ossa_vec3_dot(p->side, p->ground.normal));
}

// How far the ground is from being one plane under both.
static float unevenness(const probe *a, const probe *b) {
    ossa_vec3 between = ossa_vec3_sub(b->ground.point, a->ground.point);
    return fabsf(ossa_vec3_dot(between, a->ground.normal)) +
           fabsf(ossa_vec3_dot(between, b->ground.normal));
}

// Closes in on a crest or a stair's edge between two points, and returns the greatest depth found.
static float depth_between(const stance *now, const posed_foot *foot, probe a, probe b) {
    float depth = ossa_max(depth_of(now, &a), depth_of(now, &b));
    for (int halving = 0; halving < 3 && unevenness(&a, &b) > 0.01f * foot->leg_length; halving++) {
        probe middle = {.point = ossa_vec3_lerp(a.point, b.point, 0.5f), .side = a.side};
        middle.ground = ground_under(now, foot, middle.point);
        depth = ossa_max(depth, depth_of(now, &middle));
        *(unevenness(&a, &middle) > unevenness(&middle, &b) ? &b : &a) = middle;
    }
    return depth;
}

// Returns the level that the foot is heading for.
static float follow_ground(const stance *now, const posed_foot *foot, ossa_foot_state *state) {
    ossa_quat tilt = ossa_quat_from_rotation_vector(state->tilt);
    ossa_vec3 onward =
        ossa_direction(ossa_vec3_reject(ossa_vec3_sub(foot->sole[TIP], foot->ankle), now->up));
    float margin = 0.02f * foot->leg_length; // a toecap that points down is ahead of the sole
    probe sole[SOLE_POINTS];
    for (int i = 0; i < SOLE_POINTS; i++) {
        ossa_vec3 offset = ossa_vec3_sub(foot->sole[i], foot->ankle);
        offset =
            ossa_quat_rotate(tilt, ossa_vec3_add_scaled(offset, onward, i == TIP ? margin : 0));
        sole[i].point = ossa_vec3_add(offset, ossa_vec3_add(foot->ankle, state->slide));
        sole[i].side = ossa_quat_rotate(tilt, foot->side);
        sole[i].ground = ground_under(now, foot, sole[i].point);
    }
    float to_touch = ossa_max(depth_between(now, foot, sole[HEEL], sole[BALL]),
                              depth_between(now, foot, sole[BALL], sole[TIP]));

    // Smoothing may use up the foot's clearance, but no more.
    float goal = to_touch + foot->clearance + rise_ahead(now, foot, state, sole[TIP].ground.point);
    state->level = ossa_max(ossa_lerp(state->level, goal, now->smoothing), to_touch);
    return goal;
}

// The most that the pelvis may be raised if the leg is to reach its place.
static float highest_pelvis(const stance *now, const posed_foot *foot,
                            const ossa_foot_state *state) {
    float reach =
        ossa_max(ossa_vec3_distance(foot->hip, foot->ankle), MAX_STRETCH * foot->leg_length);
    ossa_vec3 leg = ossa_vec3_sub(ossa_vec3_add(foot->ankle, state->slide), foot->hip);
    float aside = ossa_vec3_length(ossa_vec3_reject(leg, now->up));
    float down = sqrtf(ossa_max(reach * reach - aside * aside, 0));
    return state->level + ossa_vec3_dot(leg, now->up) + down;
}

static void pose_leg(const ossa_model *model, const stance *now, const ossa_leg *leg,
                     const posed_foot *foot, const ossa_foot_state *state, ossa_pose *pose,
                     ossa_matrix *joints) {
    float weight = now->options.weight;
    ossa_limb_goal goal = ossa_limb_goal_defaults();
    goal.target = ossa_vec3_add_scaled(
        foot->ankle, ossa_vec3_add_scaled(state->slide, now->up, state->level), weight);

    // A nearly straight leg does not show which way its knee bends; its toes do.
    ossa_limb limb = leg->limb;
    ossa_vec3 knee = ossa_origin(&joints[limb.middle]);
    ossa_vec3 thigh = ossa_direction(ossa_vec3_sub(knee, ossa_origin(&joints[limb.root])));
    ossa_vec3 shin = ossa_direction(ossa_vec3_sub(ossa_origin(&joints[limb.end]), knee));
    ossa_pivot pivot;
    if (ossa_is_zero(limb.hinge) && ossa_vec3_dot(thigh, shin) > 0.99f &&
        ossa_pivot_init(pose, joints, limb.middle, &pivot)) {
        ossa_vec3 across = ossa_vec3_cross(ossa_vec3_sub(foot->sole[TIP], foot->sole[HEEL]), thigh);
        limb.hinge = ossa_vec3_scale(ossa_vector_into(&pivot, across), pivot.handedness);
    }
    ossa_ik_two_bone(model, &limb, &goal, pose, joints);

    ossa_quat tilt = ossa_quat_from_rotation_vector(ossa_vec3_scale(state->tilt, weight));
    ossa_quat undo = ossa_quat_inverse(ossa_rotation_of(&joints[limb.end]));
    ossa_turn_joint(model, limb.end, ossa_quat_mul(ossa_quat_mul(tilt, foot->rotation), undo), pose,
                    joints);
}

// Levels are relative to the clip's floor, so they change when the character rises or sinks.
static void carry_over(stance *now, float leg_length, ossa_feet_state *state) {
    now->continues =
        state->started && ossa_vec3_distance(state->origin, now->origin) <= 2 * leg_length;
    if (!now->continues) {
        *state = (ossa_feet_state){.started = true, .origin = now->origin};
        now->smoothing = 1;
    }
    float sunk = height_of(now, state->origin);
    state->origin = now->origin;
    state->pelvis_level += sunk;
    for (uint32_t i = 0; i < OSSA_MAX_LEGS; i++) {
        state->feet[i].level += sunk;
    }
}

void ossa_place_feet(const ossa_model *model, const ossa_feet_options *options,
                     const ossa_matrix *placement, float seconds, ossa_feet_state *state,
                     ossa_pose *pose, ossa_matrix *joints) {
    stance now = {.options = ossa_feet_defaults(), .up = {0, 1, 0}};
    if (ossa_read_options(options, &now.options, sizeof now.options, NULL) != OSSA_OK ||
        !now.options.cast_ray || now.options.leg_count == 0) {
        return;
    }
    if (placement) {
        now.origin = ossa_origin(placement);
        now.up = ossa_vec3_normalize(ossa_matrix_column(placement, 1), now.up);
    }
    now.options.weight = ossa_clamp(now.options.weight, 0, 1);
    now.seconds = ossa_clamp(seconds, 0, 1);
    now.smoothing = ossa_smoothing(now.seconds, now.options.half_life);

    uint32_t count = ossa_min_u32(now.options.leg_count, OSSA_MAX_LEGS);
    posed_foot feet[OSSA_MAX_LEGS];
    for (uint32_t i = 0; i < count; i++) {
        if (now.options.weight == 0 ||
            !read_foot(model, &now, &now.options.legs[i], joints, &feet[i])) {
            state->started = false;
            return;
        }
    }
    carry_over(&now, feet[0].leg_length, state);

    float lowest = INFINITY, ceiling = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        plant(&now, &feet[i], &state->feet[i]);
        follow_slope(&now, &feet[i], &state->feet[i]);
        lowest = ossa_min(lowest, follow_ground(&now, &feet[i], &state->feet[i]));
        ceiling = ossa_min(ceiling, highest_pelvis(&now, &feet[i], &state->feet[i]));
        memcpy(state->feet[i].sole, feet[i].sole, sizeof feet[i].sole);
    }
    state->pelvis_level = ossa_min(ossa_lerp(state->pelvis_level, lowest, now.smoothing), ceiling);
    ossa_move_joint(model, now.options.pelvis,
                    ossa_vec3_scale(now.up, state->pelvis_level * now.options.weight), pose,
                    joints);
    for (uint32_t i = 0; i < count; i++) {
        pose_leg(model, &now, &now.options.legs[i], &feet[i], &state->feet[i], pose, joints);
    }
}
