// Keeps what the hands touch, and keeps them out of the body.
//
// A hand that is near a part of the source goes to the same place on the target's part, as a share
// of its box, and to the same gap from its surface. Hands that meet keep their places beside each
// other. Last, each is pushed out of whatever it is inside.
#include "author/retarget/transfer.h"

#include <float.h>

// In metres and seconds, for a human.
#define TOUCHING 0.02f
#define APART 0.06f
#define DEEPEST 0.005f // that a hand may follow its source into a hull, which bridges hollows

// Moves are found and evened out over the first time, and then what is still amiss over the second.
// So a hand that swings past a thigh gives way early, and a clap still meets.
static const float smoothing_seconds[] = {0.08f, 0.035f};

// Shares of an arm's length. A straight arm hangs beside the thigh rather than reaches for it, and
// would have to bend a lot to slide along it a little.
#define BENT_ARM 0.9f
#define STRAIGHT_ARM 0.97f

enum { FLOOR = OSSA_HULL_COUNT, OBSTACLES, PUSH_ROUNDS = 4 };

typedef struct hand {
    uint32_t count;
    ossa_vec3 points[OSSA_HULL_PLANES]; // from the middle
    ossa_vec3 middle;
    float radius; // around them all
} hand;

// One rig at one frame.
typedef struct posed_body {
    const ossa_body_shape *shape;
    ossa_matrix out_of[OSSA_HULL_COUNT], into[OSSA_HULL_COUNT];
    bool present[OSSA_HULL_COUNT];
    hand hands[2];
} posed_body;

typedef struct clearance {
    float gap; // negative inside
    ossa_vec3 normal;
} clearance;

typedef struct hand_solver {
    const ossa_transfer *transfer;
    float metre;
    posed_body source, target;
    float source_gaps[2][OBSTACLES];
    ossa_vec3 places[2]; // of the middles of the target's hands
} hand_solver;

static void pose_body(const ossa_body_shape *shape, const ossa_matrix *joints, posed_body *body) {
    body->shape = shape;
    for (uint32_t part = 0; part < OSSA_HULL_COUNT; part++) {
        const ossa_hull *hull = &shape->hulls[part];
        body->present[part] = hull->joint != OSSA_NONE;
        if (body->present[part]) {
            body->out_of[part] = ossa_matrix_mul(&joints[hull->joint], &hull->to_joint);
            body->present[part] = ossa_matrix_invert(&body->out_of[part], &body->into[part]);
        }
    }
    for (uint32_t s = 0; s < 2; s++) {
        const ossa_point_cloud *cloud = ossa_cloud_of(shape, OSSA_PART_HAND + s);
        hand *own = &body->hands[s];
        own->count = cloud->count;
        own->middle = (ossa_vec3){0, 0, 0};
        own->radius = 0;
        for (uint32_t p = 0; p < own->count; p++) {
            own->points[p] = ossa_place_point(&cloud->points[p], joints);
            own->middle = ossa_vec3_add_scaled(own->middle, own->points[p], 1 / (float)own->count);
        }
        for (uint32_t p = 0; p < own->count; p++) {
            own->points[p] = ossa_vec3_sub(own->points[p], own->middle);
            own->radius = ossa_max(own->radius, ossa_vec3_length(own->points[p]));
        }
    }
}

static float nearest_along(const hand *own, ossa_vec3 normal) {
    float nearest = 0;
    for (uint32_t p = 0; p < own->count; p++) {
        nearest = ossa_min(nearest, ossa_vec3_dot(own->points[p], normal));
    }
    return nearest;
}

static ossa_vec3 nearest_in_box(ossa_bounds box, ossa_vec3 point) {
    return ossa_vec3_min(ossa_vec3_max(point, box.min), box.max);
}

static ossa_vec3 plane_normal(const posed_body *body, uint32_t part, uint32_t plane) {
    ossa_vec3 normal = body->shape->hulls[part].normals[plane];
    return ossa_direction(ossa_matrix_apply_vector(&body->out_of[part], normal));
}

// By the separating axis theorem, the gap is the widest that any plane of the hull leaves.
static clearance clear_of_hull(const posed_body *body, uint32_t part, const hand *own,
                               ossa_vec3 place, float far) {
    const ossa_hull *hull = &body->shape->hulls[part];
    ossa_vec3 middle = ossa_matrix_apply_point(&body->into[part], place);
    if (!(ossa_vec3_distance(middle, nearest_in_box(hull->box, middle)) - own->radius < far)) {
        return (clearance){.gap = FLT_MAX};
    }
    clearance best = {.gap = -FLT_MAX};
    for (uint32_t p = 0; p < OSSA_HULL_PLANES; p++) {
        float distance = ossa_vec3_dot(hull->normals[p], middle) - hull->offsets[p];
        if (distance > best.gap) {
            ossa_vec3 normal = plane_normal(body, part, p);
            float gap = distance + nearest_along(own, normal);
            best = gap > best.gap ? (clearance){gap, normal} : best;
        }
    }
    return best;
}

// A gap of FLT_MAX when it is further than `far`, or is the hand's own arm.
static clearance clear_of(const posed_body *body, uint32_t obstacle, uint32_t s, ossa_vec3 place,
                          float far) {
    const hand *own = &body->hands[s];
    if (obstacle == FLOOR) {
        ossa_vec3 up = {0, 1, 0};
        return (clearance){place.y + nearest_along(own, up) - body->shape->floor, up};
    }
    bool is_own_arm = obstacle == OSSA_PART_UPPER_ARM + s || obstacle == OSSA_PART_LOWER_ARM + s;
    return is_own_arm || !body->present[obstacle] ? (clearance){.gap = FLT_MAX}
                                                  : clear_of_hull(body, obstacle, own, place, far);
}

static float hand_ratio(const hand_solver *solver, uint32_t s) {
    float ratio = ossa_cloud_of(solver->target.shape, OSSA_PART_HAND + s)->radius /
                  ossa_cloud_of(solver->source.shape, OSSA_PART_HAND + s)->radius;
    return isnormal(ratio) ? ratio : 1;
}

static float rescale(float value, float low, float high, float new_low, float new_high) {
    return ossa_lerp(new_low, new_high, high > low ? (value - low) / (high - low) : 0.5f);
}

static ossa_vec3 same_place(const hand_solver *solver, uint32_t part, uint32_t s) {
    ossa_bounds from = solver->source.shape->hulls[part].box;
    ossa_bounds to = solver->target.shape->hulls[part].box;
    ossa_vec3 middle =
        ossa_matrix_apply_point(&solver->source.into[part], solver->source.hands[s].middle);
    ossa_vec3 inside = nearest_in_box(from, middle);
    ossa_vec3 mapped = {rescale(inside.x, from.min.x, from.max.x, to.min.x, to.max.x),
                        rescale(inside.y, from.min.y, from.max.y, to.min.y, to.max.y),
                        rescale(inside.z, from.min.z, from.max.z, to.min.z, to.max.z)};
    mapped = ossa_vec3_add_scaled(mapped, ossa_vec3_sub(middle, inside), hand_ratio(solver, s));
    return ossa_matrix_apply_point(&solver->target.out_of[part], mapped);
}

static float least_gap(const hand_solver *solver, uint32_t s, uint32_t obstacle) {
    float deepest = solver->source.shape->has_trunk ? -DEEPEST * solver->metre : 0;
    return ossa_clamp(solver->source_gaps[s][obstacle], deepest, 0);
}

// From the core of the source's part to its hand, turned to the target's part.
static ossa_vec3 way_out(const hand_solver *solver, uint32_t part, uint32_t s) {
    ossa_bounds box = solver->source.shape->hulls[part].box;
    ossa_vec3 size = ossa_vec3_sub(box.max, box.min);
    ossa_vec3 away = ossa_vec3_sub(
        ossa_matrix_apply_point(&solver->source.into[part], solver->source.hands[s].middle),
        ossa_vec3_lerp(box.min, box.max, 0.5f));
    float core = ossa_max(size.y - ossa_min(size.x, size.z), 0) / 2;
    away.y -= ossa_clamp(away.y, -core, core);
    return ossa_direction(ossa_matrix_apply_vector(&solver->target.out_of[part], away));
}

// The shortest way out of a thigh would flip from its back to its front as a hand swings through.
// So the hand leaves on the side where the source's is, until some plane separates the two.
static ossa_vec3 escape(const hand_solver *solver, uint32_t part, uint32_t s, ossa_vec3 place,
                        float wanted) {
    if (part == FLOOR || !solver->source.present[part]) {
        clearance now = clear_of(&solver->target, part, s, place, FLT_MAX);
        return ossa_vec3_scale(now.normal, wanted - now.gap);
    }
    const posed_body *body = &solver->target;
    const ossa_hull *hull = &body->shape->hulls[part];
    float shortest = FLT_MAX;
    ossa_vec3 way = way_out(solver, part, s);
    ossa_vec3 middle = ossa_matrix_apply_point(&body->into[part], place);
    for (uint32_t p = 0; p < OSSA_HULL_PLANES; p++) {
        ossa_vec3 normal = plane_normal(body, part, p);
        float cosine = ossa_vec3_dot(normal, way);
        float depth = wanted + hull->offsets[p] - ossa_vec3_dot(hull->normals[p], middle);
        if (cosine > 0 && depth < shortest * cosine) {
            shortest =
                ossa_min(shortest, (depth - nearest_along(&body->hands[s], normal)) / cosine);
        }
    }
    return ossa_vec3_scale(way, shortest < FLT_MAX ? shortest : 0);
}

static ossa_vec3 touch(const hand_solver *solver, uint32_t obstacle, uint32_t s, float bent) {
    ossa_vec3 place = solver->target.hands[s].middle;
    if (obstacle != FLOOR) {
        place = ossa_vec3_lerp(place, same_place(solver, obstacle, s), bent);
    }
    float wanted = ossa_max(solver->source_gaps[s][obstacle], least_gap(solver, s, obstacle));
    clearance now = clear_of(&solver->target, obstacle, s, place, FLT_MAX);
    for (int round = 0; round < 2 && now.gap > wanted && now.gap < FLT_MAX; round++) {
        place = ossa_vec3_add_scaled(place, now.normal, wanted - now.gap);
        now = clear_of(&solver->target, obstacle, s, place, FLT_MAX);
    }
    if (now.gap < wanted) {
        place = ossa_vec3_add(place, escape(solver, obstacle, s, place, wanted));
    }
    return place;
}

static float arm_length(const ossa_matrix *joints, const ossa_humanoid_side *side) {
    return ossa_vec3_length(ossa_joint_span(joints, side->upper_arm, side->lower_arm)) +
           ossa_vec3_length(ossa_joint_span(joints, side->lower_arm, side->hand));
}

static ossa_vec3 follow_contacts(const hand_solver *solver, uint32_t s) {
    const ossa_humanoid_side *side = &solver->transfer->retargeter->source_body.bones.sides[s];
    const ossa_matrix *joints = solver->transfer->source_joints;
    float extension = ossa_vec3_length(ossa_joint_span(joints, side->upper_arm, side->hand)) /
                      ossa_max(arm_length(joints, side), FLT_MIN);
    ossa_vec3 free = solver->target.hands[s].middle, sum = {0, 0, 0};
    float total = 0, strongest = 0;
    for (uint32_t obstacle = 0; obstacle < OBSTACLES; obstacle++) {
        float gap = solver->source_gaps[s][obstacle] / solver->metre;
        float weight = ossa_ramp(gap, APART, TOUCHING);
        if (obstacle == FLOOR ? gap > -APART && weight > 0
                              : weight > 0 && solver->target.present[obstacle]) {
            ossa_vec3 place =
                touch(solver, obstacle, s, ossa_ramp(extension, STRAIGHT_ARM, BENT_ARM));
            sum = ossa_vec3_add_scaled(sum, ossa_vec3_sub(place, free), weight * weight);
            total += weight * weight;
            strongest = ossa_max(strongest, weight);
        }
    }
    return ossa_vec3_add_scaled(free, sum, total > 0 ? strongest / total : 0);
}

// From 0 to 1, by the gap across the line between them.
static float togetherness(const hand_solver *solver) {
    const hand *hands = solver->source.hands;
    ossa_vec3 across = ossa_vec3_sub(hands[0].middle, hands[1].middle),
              line = ossa_direction(across);
    float gap = ossa_vec3_length(across) + nearest_along(&hands[0], line) +
                nearest_along(&hands[1], ossa_vec3_scale(line, -1));
    return ossa_ramp(gap / solver->metre, APART, TOUCHING / 2);
}

static void join_hands(hand_solver *solver, ossa_vec3 across) {
    ossa_vec3 miss = ossa_vec3_sub(across, ossa_vec3_sub(solver->places[0], solver->places[1]));
    solver->places[0] = ossa_vec3_add_scaled(solver->places[0], miss, 0.5f);
    solver->places[1] = ossa_vec3_add_scaled(solver->places[1], miss, -0.5f);
}

static void keep_in_reach(hand_solver *solver, uint32_t s) {
    const ossa_humanoid_side *side = &solver->transfer->retargeter->target_body.bones.sides[s];
    const ossa_matrix *joints = solver->transfer->joints;
    ossa_vec3 arm = ossa_joint_span(joints, side->upper_arm, side->hand);
    ossa_vec3 free = solver->target.hands[s].middle;
    ossa_vec3 wanted = ossa_vec3_add(arm, ossa_vec3_sub(solver->places[s], free));
    float reach = ossa_max(ossa_vec3_length(arm), 0.99f * arm_length(joints, side));
    if (ossa_vec3_length(wanted) > reach) {
        solver->places[s] =
            ossa_vec3_add(free, ossa_vec3_sub(ossa_vec3_shorten(wanted, reach), arm));
    }
}

static void push_out(hand_solver *solver, uint32_t s) {
    keep_in_reach(solver, s);
    for (uint32_t obstacle = 0; obstacle < OBSTACLES; obstacle++) {
        bool swims = obstacle == FLOOR && solver->source_gaps[s][FLOOR] < -APART * solver->metre;
        ossa_vec3 *place = &solver->places[s];
        float wanted = least_gap(solver, s, obstacle);
        if (!swims && clear_of(&solver->target, obstacle, s, *place, 0).gap < wanted) {
            *place = ossa_vec3_add(*place, escape(solver, obstacle, s, *place, wanted));
        }
    }
}

static void look_at_frame(hand_solver *solver) {
    pose_body(solver->transfer->source_shape, solver->transfer->source_joints, &solver->source);
    pose_body(solver->transfer->shape, solver->transfer->joints, &solver->target);
    for (uint32_t s = 0; s < 2; s++) {
        for (uint32_t obstacle = 0; obstacle < OBSTACLES; obstacle++) {
            solver->source_gaps[s][obstacle] =
                clear_of(&solver->source, obstacle, s, solver->source.hands[s].middle,
                         APART * solver->metre)
                    .gap;
        }
    }
}

static void place_hands(hand_solver *solver) {
    solver->places[0] = follow_contacts(solver, 0);
    solver->places[1] = follow_contacts(solver, 1);
    const hand *hands = solver->source.hands;
    float together = togetherness(solver);
    ossa_vec3 across =
        ossa_vec3_lerp(ossa_vec3_sub(solver->places[0], solver->places[1]),
                       ossa_vec3_scale(ossa_vec3_sub(hands[0].middle, hands[1].middle),
                                       (hand_ratio(solver, 0) + hand_ratio(solver, 1)) / 2),
                       together);
    for (int round = 0; round < PUSH_ROUNDS; round++) {
        ossa_vec3 now = ossa_vec3_sub(solver->places[0], solver->places[1]);
        if (together > 0) {
            join_hands(solver, round == 0 ? across : ossa_vec3_lerp(now, across, together));
        }
        push_out(solver, 0);
        push_out(solver, 1);
    }
}

// `found` has room for three moves a frame.
static void add_moves(ossa_transfer *transfer, hand_solver *solver, float seconds,
                      ossa_vec3 *found) {
    size_t count = transfer->times.count;
    for (uint32_t frame = 0; frame < count; frame++) {
        ossa_play_transfer(transfer, frame);
        look_at_frame(solver);
        place_hands(solver);
        for (uint32_t s = 0; s < 2; s++) {
            ossa_vec3 move = ossa_vec3_sub(solver->places[s], solver->target.hands[s].middle);
            found[s * count + frame] = ossa_vec3_is_finite(move) ? move : (ossa_vec3){0, 0, 0};
        }
    }
    for (uint32_t s = 0; s < 2; s++) {
        ossa_vec3 *moves = transfer->hand_moves[s];
        ossa_smooth_moves(transfer, seconds, found + s * count, found + 2 * count);
        for (uint32_t frame = 0; frame < count; frame++) {
            moves[frame] = ossa_vec3_add(moves[frame], found[s * count + frame]);
        }
    }
}

bool ossa_find_hand_moves(ossa_transfer *transfer) {
    size_t count = transfer->times.count;
    hand_solver *solver = OSSA_ARENA_NEW(&transfer->arena, hand_solver, 1);
    ossa_vec3 *moves = ossa_arena_allocate(&transfer->arena, count, sizeof(ossa_vec3[5]));
    if (!solver || !moves) {
        return false;
    }
    solver->transfer = transfer;
    solver->metre = ossa_transfer_metre(transfer);
    transfer->hand_moves[0] = moves;
    transfer->hand_moves[1] = moves + count;
    for (size_t round = 0; round < OSSA_COUNT_OF(smoothing_seconds); round++) {
        add_moves(transfer, solver, smoothing_seconds[round], moves + 2 * count);
    }
    return true;
}
