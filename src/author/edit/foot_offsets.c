// How far a foot must move to keep still while planted: by what it has slipped since it landed,
// less the mean of that. It keeps its rotation, and so still rolls. The offset fades while it
// swings.
#include "author/edit/footing.h"
#include "author/edit/trajectory.h"
#include "author/series.h"

#include <ossa/mesh.h>

// In lengths of the leg, and in seconds.
#define LONGEST_SLIP 0.35f
#define PIVOT_SPEED 0.1f // a toe this fast, by a still heel, swivels about the heel
#define FADE_SECONDS 0.4f
#define PEEL_SECONDS 0.035f // a toe is held this long as it rises, or it would scuff the floor
#define UNEVEN_FEET 0.08f   // feet nearer in level than this stand on one floor

// Its arrays have one item for each frame of the footing.
typedef struct planner {
    const ossa_take *take;
    const ossa_footing *footing;
    bool in_place;
    bool *known; // the frames whose offset a contact gives
    ossa_vec3 *lifts, *offsets;
} planner;

static ossa_vec3 slip_of(const planner *plan, uint32_t leg, ossa_leg_point point, uint32_t frame) {
    const ossa_footing *footing = plan->footing;
    const ossa_vec3 *path = ossa_footing_path(footing, leg, point);
    float seconds = footing->paths.times[frame] - footing->paths.times[frame - 1];
    return ossa_vec3_add_scaled(ossa_horizontal(ossa_vec3_sub(path[frame], path[frame - 1])),
                                footing->contacts.ground[frame], plan->in_place ? -seconds : 0);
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
static ossa_vec3 slip_of_foot(const planner *plan, uint32_t leg, uint32_t frame) {
    const ossa_footing *footing = plan->footing;
    ossa_vec3 ankle = slip_of(plan, leg, OSSA_ANKLE, frame),
              toe = slip_of(plan, leg, OSSA_TOE, frame);
    if (!holds_toe(footing, leg, frame)) {
        return ossa_vec3_distance(toe, ankle) < ossa_vec3_length(toe) ? ankle : (ossa_vec3){0};
    }
    float seconds = footing->paths.times[frame] - footing->paths.times[frame - 1];
    bool swivels = ossa_footing_planted(footing, leg, OSSA_ANKLE, frame) &&
                   ossa_vec3_length(toe) >
                       fmaxf(PIVOT_SPEED * plan->take->size * seconds, 6 * ossa_vec3_length(ankle));
    return swivels ? ankle : toe;
}

static void hold_stance(const planner *plan, uint32_t leg, uint32_t first, uint32_t end) {
    ossa_vec3 *offsets = plan->offsets, mean = {0};
    float limit = LONGEST_SLIP * plan->take->size;
    for (uint32_t frame = first + 1; frame < end; frame++) {
        ossa_vec3 offset = ossa_vec3_sub(offsets[frame - 1], slip_of_foot(plan, leg, frame));
        offsets[frame] = ossa_vec3_scale(offset, limit / fmaxf(ossa_vec3_length(offset), limit));
        mean = ossa_vec3_add_scaled(mean, offsets[frame], 1 / (float)(end - first));
    }
    for (uint32_t frame = first; frame < end; frame++) {
        offsets[frame] = ossa_vec3_sub(offsets[frame], mean);
    }
}

// Eases from each known offset to the next, or to nothing where that is far off.
static void fill_gaps(const planner *plan, ossa_vec3 *offsets) {
    const float *times = plan->footing->paths.times;
    uint32_t count = plan->footing->paths.frame_count;
    for (uint32_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && !plan->known[end];) {
            end++;
        }
        bool has_before = first > 0, has_after = end < count;
        float length = has_before && has_after ? fminf(times[end] - times[first - 1], FADE_SECONDS)
                                               : FADE_SECONDS;
        for (uint32_t frame = first; frame < end; frame++) {
            ossa_vec3 offset = {0};
            if (has_before) {
                offset = ossa_vec3_scale(offsets[first - 1],
                                         ossa_fade(times[frame] - times[first - 1], length));
            }
            offsets[frame] =
                !has_after ? offset
                           : ossa_vec3_add_scaled(offset, offsets[end],
                                                  ossa_fade(times[end] - times[frame], length));
        }
    }
}

static void plan_slips(const planner *plan, uint32_t leg) {
    uint32_t count = plan->footing->paths.frame_count;
    for (uint32_t frame = 0; frame < count; frame++) {
        plan->known[frame] =
            ossa_footing_stands(plan->footing, leg, frame) || holds_toe(plan->footing, leg, frame);
    }
    for (uint32_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && plan->known[end];) {
            end++;
        }
        hold_stance(plan, leg, first, end);
    }
    fill_gaps(plan, plan->offsets);
}

// A mesh's two soles belong on one floor. Bare capture may have one toe marked lower than the
// other.
static float toe_level(const planner *plan, uint32_t leg) {
    const ossa_footing *footing = plan->footing;
    const float *levels = footing->contacts.levels;
    float own = levels[ossa_footing_point(footing, leg, OSSA_TOE)];
    const ossa_body *body = plan->take->body;
    bool has_soles = body->is_humanoid && ossa_model_mesh_count(body->model) > 0;
    float other = has_soles ? levels[ossa_footing_point(footing, 1 - leg, OSSA_TOE)] : own;
    return fabsf(own - other) < UNEVEN_FEET * plan->take->size ? (own + other) / 2 : own;
}

// While heel and toe are both down, the lower of the two goes to its level. Neither goes under it.
static void plan_lifts(const planner *plan, uint32_t leg) {
    const ossa_footing *footing = plan->footing;
    const ossa_vec3 *ankles = ossa_footing_path(footing, leg, OSSA_ANKLE),
                    *toes = ossa_footing_path(footing, leg, OSSA_TOE);
    float level = toe_level(plan, leg), instep = ossa_footing_instep(footing, leg);
    for (uint32_t frame = 0; frame < footing->paths.frame_count; frame++) {
        plan->known[frame] = ossa_footing_planted(footing, leg, OSSA_ANKLE, frame) &&
                             ossa_footing_planted(footing, leg, OSSA_TOE, frame);
        plan->lifts[frame].y = plan->offsets[frame].y =
            level - fminf(toes[frame].y, ankles[frame].y - instep);
    }
    fill_gaps(plan, plan->lifts);
    for (uint32_t frame = 0; frame < footing->paths.frame_count; frame++) {
        plan->offsets[frame].y = fmaxf(plan->offsets[frame].y, plan->lifts[frame].y);
    }
}

ossa_vec3 *ossa_plan_foot_offsets(ossa_take *take, const ossa_footing *footing, uint32_t leg) {
    uint32_t count = footing->paths.frame_count;
    planner plan = {.take = take,
                    .footing = footing,
                    .in_place = ossa_take_range(take) < OSSA_IN_PLACE,
                    .known = OSSA_ARENA_NEW(&take->arena, bool, count),
                    .lifts = OSSA_ARENA_NEW(&take->arena, ossa_vec3, count),
                    .offsets = OSSA_ARENA_NEW(&take->arena, ossa_vec3, count)};
    if (take->arena.failed) {
        return NULL;
    }
    plan_slips(&plan, leg);
    plan_lifts(&plan, leg);
    return plan.offsets;
}
