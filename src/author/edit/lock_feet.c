// Planted feet that keep still. Each foot is offset by what it has slipped since it landed, less
// the mean of that, and keeps its rotation, so it still rolls from heel to toe. The offsets fade
// while it swings. Where a leg would fall short the heel lifts and the hips come down, and two-bone
// IK does the rest.
#include "author/edit/footing.h"
#include "author/edit/trajectory.h"
#include "author/series.h"

#include <ossa/mesh.h>

// In lengths of the leg, and in seconds.
#define LONGEST_SLIP 0.35f
#define SLIGHT_DROP 0.004f
#define DEEPEST_DROP 0.1f
#define KNEE_SLACK 0.01f // how much a leg straightens before a raised heel rises further
#define RAISED_HEEL 0.04f
#define HIGHEST_HEEL 0.45f     // radians
#define NEARLY_STRAIGHT 0.995f // past this a knee snaps, for very little more reach
#define PIVOT_SPEED 0.1f       // a toe this fast, by a still heel, swivels about the heel
#define FADE_SECONDS 0.4f
#define DROP_SECONDS 0.3f
#define LEVELLING_SECONDS 0.8f
#define PEEL_SECONDS 0.035f // a toe is held this long as it rises, or it would scuff the floor
#define UNEVEN_FEET 0.08f   // feet nearer in level than this stand on one floor

typedef struct locker {
    ossa_take *take;
    ossa_footing footing;
    bool in_place;
    bool *known;                       // the frames whose offset a contact gives
    ossa_vec3 *lifts;                  // one leg's vertical offsets
    ossa_vec3 *offsets[OSSA_MAX_LEGS]; // for each frame of the footing
    float lengths[OSSA_MAX_LEGS];      // nearly straight
    float *rises;                      // of the hips, with the floor
    float *shortfalls;                 // how far the hips must come down for each frame alone
} locker;

static ossa_vec3 slip_of(const locker *lock, uint32_t leg, ossa_leg_point point, uint32_t frame) {
    const ossa_footing *footing = &lock->footing;
    const ossa_vec3 *path = ossa_footing_path(footing, leg, point);
    float seconds = footing->paths.times[frame] - footing->paths.times[frame - 1];
    return ossa_vec3_add_scaled(ossa_horizontal(ossa_vec3_sub(path[frame], path[frame - 1])),
                                footing->contacts.ground[frame], lock->in_place ? -seconds : 0);
}

static bool holds_toe(const ossa_footing *footing, uint32_t leg, uint32_t frame) {
    const float *times = footing->paths.times;
    for (uint32_t before = frame + 1;
         before-- > 0 && times[frame] - times[before] <= PEEL_SECONDS;) {
        if (ossa_footing_planted(footing, leg, OSSA_TOE, before)) {
            return true;
        }
    }
    return false;
}

// Since the frame before: the toe's slip, or the heel's when the foot rolls or swivels about that.
static ossa_vec3 slip_of_foot(const locker *lock, uint32_t leg, uint32_t frame) {
    const ossa_footing *footing = &lock->footing;
    ossa_vec3 ankle = slip_of(lock, leg, OSSA_ANKLE, frame),
              toe = slip_of(lock, leg, OSSA_TOE, frame);
    if (!holds_toe(footing, leg, frame)) {
        return ossa_vec3_distance(toe, ankle) < ossa_vec3_length(toe) ? ankle : (ossa_vec3){0};
    }
    float seconds = footing->paths.times[frame] - footing->paths.times[frame - 1];
    bool swivels = ossa_footing_planted(footing, leg, OSSA_ANKLE, frame) &&
                   ossa_vec3_length(toe) >
                       fmaxf(PIVOT_SPEED * lock->take->size * seconds, 6 * ossa_vec3_length(ankle));
    return swivels ? ankle : toe;
}

static void hold_stance(const locker *lock, uint32_t leg, uint32_t first, uint32_t end) {
    ossa_vec3 *offsets = lock->offsets[leg], mean = {0};
    float limit = LONGEST_SLIP * lock->take->size;
    for (uint32_t frame = first + 1; frame < end; frame++) {
        ossa_vec3 offset = ossa_vec3_sub(offsets[frame - 1], slip_of_foot(lock, leg, frame));
        offsets[frame] = ossa_vec3_scale(offset, limit / fmaxf(ossa_vec3_length(offset), limit));
        mean = ossa_vec3_add_scaled(mean, offsets[frame], 1 / (float)(end - first));
    }
    for (uint32_t frame = first; frame < end; frame++) {
        offsets[frame] = ossa_vec3_sub(offsets[frame], mean);
    }
}

static float fade(float seconds, float length) {
    float u = ossa_clamp(seconds / length, 0, 1);
    return 1 - u * u * (3 - 2 * u);
}

// Eases from each known offset to the next, or to nothing where that is far off.
static void fill_gaps(const locker *lock, ossa_vec3 *offsets) {
    const float *times = lock->footing.paths.times;
    uint32_t count = lock->footing.paths.frame_count;
    for (uint32_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && !lock->known[end];) {
            end++;
        }
        bool has_before = first > 0, has_after = end < count;
        float length = has_before && has_after ? fminf(times[end] - times[first - 1], FADE_SECONDS)
                                               : FADE_SECONDS;
        for (uint32_t frame = first; frame < end; frame++) {
            ossa_vec3 offset = {0};
            if (has_before) {
                offset = ossa_vec3_scale(offsets[first - 1],
                                         fade(times[frame] - times[first - 1], length));
            }
            offsets[frame] = !has_after
                                 ? offset
                                 : ossa_vec3_add_scaled(offset, offsets[end],
                                                        fade(times[end] - times[frame], length));
        }
    }
}

static void plan_slips(const locker *lock, uint32_t leg) {
    uint32_t count = lock->footing.paths.frame_count;
    for (uint32_t frame = 0; frame < count; frame++) {
        lock->known[frame] = ossa_footing_stands(&lock->footing, leg, frame) ||
                             holds_toe(&lock->footing, leg, frame);
    }
    for (uint32_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && lock->known[end];) {
            end++;
        }
        hold_stance(lock, leg, first, end);
    }
    fill_gaps(lock, lock->offsets[leg]);
}

// A mesh's two soles belong on one floor. Bare capture may have one toe marked lower than the
// other.
static float toe_level(const locker *lock, uint32_t leg) {
    const ossa_footing *footing = &lock->footing;
    const float *levels = footing->contacts.levels;
    float own = levels[ossa_footing_point(footing, leg, OSSA_TOE)];
    const ossa_body *body = lock->take->body;
    bool has_soles = body->is_humanoid && ossa_model_mesh_count(body->model) > 0;
    float other = has_soles ? levels[ossa_footing_point(footing, 1 - leg, OSSA_TOE)] : own;
    return fabsf(own - other) < UNEVEN_FEET * lock->take->size ? (own + other) / 2 : own;
}

// The height of a flat foot's ankle over its toe.
static float instep_of(const ossa_footing *footing, uint32_t leg) {
    const float *levels = footing->contacts.levels;
    return levels[ossa_footing_point(footing, leg, OSSA_ANKLE)] -
           levels[ossa_footing_point(footing, leg, OSSA_TOE)];
}

// While heel and toe are both down, the lower of the two goes to its level. Neither goes under it.
static void plan_lifts(const locker *lock, uint32_t leg) {
    const ossa_footing *footing = &lock->footing;
    const ossa_vec3 *ankles = ossa_footing_path(footing, leg, OSSA_ANKLE),
                    *toes = ossa_footing_path(footing, leg, OSSA_TOE);
    float level = toe_level(lock, leg), instep = instep_of(footing, leg);
    for (uint32_t frame = 0; frame < footing->paths.frame_count; frame++) {
        lock->known[frame] = ossa_footing_planted(footing, leg, OSSA_ANKLE, frame) &&
                             ossa_footing_planted(footing, leg, OSSA_TOE, frame);
        lock->lifts[frame].y = lock->offsets[leg][frame].y =
            level - fminf(toes[frame].y, ankles[frame].y - instep);
    }
    fill_gaps(lock, lock->lifts);
    for (uint32_t frame = 0; frame < footing->paths.frame_count; frame++) {
        lock->offsets[leg][frame].y = fmaxf(lock->offsets[leg][frame].y, lock->lifts[frame].y);
    }
}

// Where the floor of a capture sags, the whole body rises with the feet that stand on it.
static float rise_at(const locker *lock, uint32_t frame) {
    const ossa_foot_paths *paths = &lock->footing.paths;
    float now = paths->times[frame], sum = 0, total = 1e-6f;
    for (uint32_t near = ossa_frame_at(paths->times, paths->frame_count, now - LEVELLING_SECONDS);
         near < paths->frame_count && paths->times[near] < now + LEVELLING_SECONDS; near++) {
        float weight = fade(fabsf(paths->times[near] - now), LEVELLING_SECONDS);
        for (uint32_t leg = 0; leg < lock->take->body->leg_count; leg++) {
            bool stands = ossa_footing_stands(&lock->footing, leg, near);
            sum += stands ? weight * lock->offsets[leg][near].y : 0;
            total += stands ? weight : 0.05f * weight; // so that it fades in a long flight
        }
    }
    return sum / total;
}

// Where a leg's joints are to go in one frame.
typedef struct reach {
    ossa_vec3 hip, ankle, toe;
    float length;  // the most from the hip to the ankle
    float comfort; // and the most before the heel helps
} reach;

static reach reach_of(const locker *lock, uint32_t leg, uint32_t frame, ossa_vec3 offset,
                      float rise) {
    ossa_vec3 hip = ossa_footing_path(&lock->footing, leg, OSSA_HIP_JOINT)[frame];
    ossa_vec3 ankle = ossa_footing_path(&lock->footing, leg, OSSA_ANKLE)[frame];
    ossa_vec3 toe = ossa_footing_path(&lock->footing, leg, OSSA_TOE)[frame];
    float size = lock->take->size, was = ossa_vec3_distance(hip, ankle),
          length = fmaxf(lock->lengths[leg], was);
    float raised =
        ossa_clamp((ankle.y - toe.y - instep_of(&lock->footing, leg)) / (RAISED_HEEL * size), 0, 1);
    return (reach){ossa_vec3_make(hip.x, hip.y + rise, hip.z), ossa_vec3_add(ankle, offset),
                   ossa_vec3_add(toe, offset), length,
                   ossa_lerp(length, fminf(length, was + KNEE_SLACK * size), raised)};
}

// Turns the foot about its toe until the ankle is within reach, and returns that turn. The law of
// cosines gives the widest angle at the toe, in the triangle of toe, ankle and hip.
static ossa_quat lift_heel(reach *r) {
    ossa_vec3 foot = ossa_vec3_sub(r->ankle, r->toe), leg = ossa_vec3_sub(r->hip, r->toe);
    float sides = ossa_vec3_length(foot) * ossa_vec3_length(leg);
    if (!(sides > 0)) {
        return ossa_quat_identity();
    }
    float widest =
        ossa_acos((ossa_vec3_dot(foot, foot) + ossa_vec3_dot(leg, leg) - r->comfort * r->comfort) /
                  (2 * sides));
    float angle = ossa_acos(ossa_vec3_dot(foot, leg) / sides);
    ossa_vec3 axis = ossa_vec3_normalize(ossa_vec3_cross(foot, leg), (ossa_vec3){0});
    ossa_quat turn = ossa_quat_from_axis_angle(
        axis, ossa_clamp(angle - widest, 0, fminf(HIGHEST_HEEL, angle / 2)));
    r->ankle = ossa_vec3_add(r->toe, ossa_quat_rotate(turn, foot));
    return turn;
}

// How far the hip is too high. The leg is the hypotenuse of its height and its reach across.
static float shortfall_of(reach r) {
    ossa_vec3 leg = ossa_vec3_sub(r.hip, r.ankle);
    float across = fminf(ossa_vec3_length(ossa_horizontal(leg)), r.length);
    return leg.y - sqrtf(r.length * r.length - across * across);
}

// The hips take up a slight shortfall, so that a flat foot stays flat, and what the heel cannot.
static void plan_reach(const locker *lock, uint32_t leg) {
    float size = lock->take->size;
    for (uint32_t frame = 0; frame < lock->footing.paths.frame_count; frame++) {
        reach r = reach_of(lock, leg, frame, lock->offsets[leg][frame], lock->rises[frame]);
        float slight = fminf(shortfall_of(r), SLIGHT_DROP * size);
        lift_heel(&r);
        float shortfall = fmaxf(slight, fminf(shortfall_of(r), DEEPEST_DROP * size));
        lock->shortfalls[frame] = fmaxf(lock->shortfalls[frame], shortfall);
    }
}

// The hips ease down before a shortfall, and up after it.
static float drop_at(const locker *lock, uint32_t frame) {
    const ossa_foot_paths *paths = &lock->footing.paths;
    float now = paths->times[frame], drop = 0;
    for (uint32_t near = ossa_frame_at(paths->times, paths->frame_count, now - DROP_SECONDS);
         near < paths->frame_count && paths->times[near] < now + DROP_SECONDS; near++) {
        drop = fmaxf(drop,
                     lock->shortfalls[near] * fade(fabsf(paths->times[near] - now), DROP_SECONDS));
    }
    return drop;
}

// A knee that is nearly straight does not show which way it bends. Its most bent frame does.
static ossa_limb hinged_limb(ossa_take *take, ossa_limb limb) {
    float sharpest = 0.1f; // a sine
    for (uint32_t frame = 0; frame < take->frame_count && sharpest < 0.7f; frame++) {
        ossa_take_compose(take, frame);
        ossa_vec3 thigh =
            ossa_vec3_normalize(ossa_span_of(take->joints, limb.root, limb.middle), (ossa_vec3){0});
        ossa_vec3 shin =
            ossa_vec3_normalize(ossa_span_of(take->joints, limb.middle, limb.end), (ossa_vec3){0});
        ossa_vec3 axis = ossa_vec3_cross(thigh, shin);
        ossa_matrix into_knee;
        if (ossa_vec3_length(axis) > sharpest &&
            ossa_matrix_invert(&take->joints[limb.middle], &into_knee)) {
            sharpest = ossa_vec3_length(axis);
            axis = ossa_vec3_scale(axis, ossa_matrix_determinant(&into_knee) < 0 ? -1.0f : 1.0f);
            limb.hinge =
                ossa_vec3_normalize(ossa_matrix_apply_vector(&into_knee, axis), (ossa_vec3){0});
        }
    }
    return limb;
}

// What one lap of a loop leaves over is spread along it, so that it stays closed.
static ossa_vec3 offset_at(const locker *lock, uint32_t leg, uint32_t frame) {
    const ossa_take *take = lock->take;
    const ossa_vec3 *offsets = lock->offsets[leg] + lock->footing.first;
    if (!take->closed) {
        return offsets[frame];
    }
    ossa_vec3 again = ossa_quat_rotate(ossa_yaw_rotation(take->lap.yaw), offsets[0]);
    return ossa_vec3_add_scaled(offsets[frame],
                                ossa_vec3_sub(again, offsets[take->frame_count - 1]),
                                ossa_take_progress(take, frame));
}

static void bend_legs(const locker *lock, const ossa_limb *limbs, uint32_t frame) {
    ossa_take *take = lock->take;
    const ossa_body *body = take->body;
    ossa_pose *pose = ossa_take_compose(take, frame);
    bool is_seam = take->closed && frame == take->frame_count - 1;
    uint32_t planned = lock->footing.first + (is_seam ? 0 : frame);
    float rise = lock->rises[planned] - drop_at(lock, planned);
    ossa_move_joint(body->model, take->hips, ossa_vec3_make(0, rise, 0), pose, take->joints);
    for (uint32_t leg = 0; leg < body->leg_count; leg++) {
        reach r =
            reach_of(lock, leg, lock->footing.first + frame, offset_at(lock, leg, frame), rise);
        ossa_quat heel = lift_heel(&r);
        ossa_turn_joint(body->model, limbs[leg].end, heel, pose, take->joints);
        if (body->legs[leg].toe != limbs[leg].end) {
            ossa_turn_joint(body->model, body->legs[leg].toe, ossa_quat_inverse(heel), pose,
                            take->joints);
        }
        ossa_limb_goal goal = ossa_limb_goal_defaults();
        goal.target = r.ankle;
        goal.keep_end_rotation = true;
        if (ossa_vec3_length(limbs[leg].hinge) == 0) { // it never bends, so let the knee go forward
            goal.pole =
                ossa_quat_rotate(ossa_yaw_rotation(take->headings[frame]), ossa_vec3_make(0, 0, 1));
        }
        ossa_ik_two_bone(body->model, &limbs[leg], &goal, pose, take->joints);
    }
}

static ossa_result lock_feet(ossa_take *take, void *unused) {
    (void)unused;
    locker lock = {.take = take, .in_place = ossa_take_range(take) < OSSA_IN_PLACE};
    OSSA_TRY(ossa_find_footing(take, &lock.footing));
    uint32_t count = lock.footing.paths.frame_count;
    lock.known = OSSA_ARENA_NEW(&take->arena, bool, count);
    lock.lifts = OSSA_ARENA_NEW(&take->arena, ossa_vec3, count);
    lock.rises = OSSA_ARENA_NEW(&take->arena, float, count);
    lock.shortfalls = OSSA_ARENA_NEW(&take->arena, float, count);
    ossa_limb limbs[OSSA_MAX_LEGS];
    for (uint32_t leg = 0; leg < take->body->leg_count; leg++) {
        lock.offsets[leg] = OSSA_ARENA_NEW(&take->arena, ossa_vec3, count);
        OSSA_TRY(ossa_take_status(take));
        plan_slips(&lock, leg);
        plan_lifts(&lock, leg);
    }
    for (uint32_t frame = 0; frame < count; frame++) {
        lock.rises[frame] = rise_at(&lock, frame);
    }
    for (uint32_t leg = 0; leg < take->body->leg_count; leg++) {
        limbs[leg] = hinged_limb(take, take->body->legs[leg].limb);
        lock.lengths[leg] = NEARLY_STRAIGHT * ossa_leg_length(&take->body->legs[leg], take->joints);
        plan_reach(&lock, leg);
    }
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        bend_legs(&lock, limbs, frame);
    }
    return OSSA_OK;
}

ossa_result ossa_edit_lock_feet(ossa_scene *scene, const ossa_clip_list *clips,
                                ossa_report *report) {
    return ossa_edit_takes(scene, clips, lock_feet, NULL, report);
}
