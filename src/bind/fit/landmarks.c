// Joints from a figure's shape. An arm is followed from its fingertips by level sets of the
// distance through the solid, until they swell into the trunk; legs and the neck show in level
// slices.
#include "bind/fit/solid.h"

enum { MAX_LEVELS = 512 };

// Of the way from the fingertips to the shoulder, as in a human.
#define WRIST 0.28f
#define HAND_RADII 2.2f // a thick arm has a hand of at least this many of its radii

typedef struct level {
    ossa_vec3 sum;
    float count;
} level;

// Cells are weighted by their steps across faces, edges and corners: 3, 4 and 5 for 1, 1.4 and 1.7.
static void spread(const ossa_solid *solid, uint32_t cell, uint32_t distance, uint32_t *distances) {
    const ossa_grid *grid = solid->grid;
    for (int n = 0; n < 27; n++) {
        int x = n % 3 - 1, y = n / 3 % 3 - 1, z = n / 9 - 1;
        int64_t step = x * (int64_t)grid->strides[0] + y * (int64_t)grid->strides[1] +
                       z * (int64_t)grid->strides[2];
        uint32_t other = grid->solid_of[solid->cells[cell] + step];
        uint32_t further = distance + 2 + (uint32_t)(x * x + y * y + z * z);
        if (other != OSSA_NONE && (distances[other] == 0 || further < distances[other])) {
            distances[other] = further;
        }
    }
}

// Adds one arm's level sets, folded onto the left. Returns how far its tip is from the middle.
static float trace_arm(const ossa_solid *solid, float side, uint32_t *distances, level *levels) {
    uint32_t count = solid->grid->solid_count, tip = 0;
    float reach = -INFINITY;
    for (uint32_t c = 0; c < count; c++) {
        distances[c] = 0;
        if (solid->places[c].y > 0.7f * solid->crotch && side * solid->places[c].x > reach) {
            reach = side * solid->places[c].x;
            tip = c;
        }
    }
    distances[tip] = 1;
    for (uint32_t distance = 1; (float)distance < 3 * fminf(0.7f * solid->height, MAX_LEVELS);
         distance++) {
        for (uint32_t c = 0; c < count; c++) {
            if (distances[c] == distance) {
                spread(solid, c, distance, distances);
                ossa_vec3 place = ossa_vec3_mul(solid->places[c], ossa_vec3_make(side, 1, 1));
                levels[distance / 3].sum = ossa_vec3_add(levels[distance / 3].sum, place);
                levels[distance / 3].count++;
            }
        }
    }
    return reach;
}

static ossa_vec3 centre_of(const level *levels, float at) {
    const level *l = &levels[(int)ossa_clamp(at, 0, MAX_LEVELS - 1)];
    return ossa_vec3_scale(l->sum, 1 / fmaxf(l->count, 1));
}

// The first level past the forearm from which the sets stay much larger than the arm's; or 0.
static uint32_t find_armpit(const ossa_solid *solid, const level *levels) {
    uint32_t span = (uint32_t)fmaxf(0.04f * solid->height, 2);
    for (uint32_t at = (uint32_t)(0.17f * solid->height) + span; at + 2 * span < MAX_LEVELS; at++) {
        float arm = 0;
        for (uint32_t half = at / 2, before = half; before < at; before++) {
            arm += levels[before].count / (float)(at - half);
        }
        if (levels[at].count > 1.5f * arm && levels[at + span].count > 2.6f * arm &&
            levels[at + 2 * span].count > 3.2f * arm) {
            return at - 1;
        }
    }
    return 0;
}

static ossa_result find_arm(ossa_bind_job *job, const ossa_solid *solid, ossa_landmarks *found) {
    uint32_t *distances = OSSA_ARENA_NEW(&job->arena, uint32_t, solid->grid->solid_count);
    level *levels = OSSA_ARENA_NEW(&job->arena, level, MAX_LEVELS + 1);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    float left = trace_arm(solid, 1, distances, levels),
          right = trace_arm(solid, -1, distances, levels);
    uint32_t armpit = find_armpit(solid, levels);
    if (armpit == 0) {
        return OSSA_FAIL(job->report, OSSA_ERROR_UNSUPPORTED,
                         "the mesh has no two arms clear of its body: put it in a T or an A pose");
    }
    // The sets of a lowered arm meet the trunk well before they reach the shoulder.
    float at = (float)armpit, radius = sqrtf(levels[armpit - 1].count / 2 / OSSA_PI);
    ossa_vec3 end = centre_of(levels, at), x = {-1, 0, 0};
    ossa_vec3 along = ossa_vec3_normalize(ossa_vec3_sub(end, centre_of(levels, 0.7f * at)), x);
    float beyond = radius * (0.2f + 1.8f * fmaxf(along.y, 0));
    found->places[OSSA_FIT_UPPER_ARM] = ossa_vec3_add_scaled(end, along, beyond);
    float wrist = ossa_clamp(HAND_RADII * radius, WRIST * (at + beyond), 0.4f * (at + beyond));
    found->places[OSSA_FIT_LOWER_ARM] = centre_of(levels, (wrist + at + beyond) / 2);
    found->places[OSSA_FIT_HAND] = centre_of(levels, wrist);
    found->doubtful[OSSA_FIT_HAND] = found->doubtful[OSSA_FIT_LOWER_ARM] =
        fabsf(left - right) > 0.04f * solid->height;
    float shoulder = found->places[OSSA_FIT_UPPER_ARM].y;
    found->doubtful[OSSA_FIT_UPPER_ARM] =
        shoulder < 1.2f * solid->crotch || shoulder > 0.92f * solid->height;
    return OSSA_OK;
}

static void find_leg(const ossa_solid *solid, ossa_landmarks *found) {
    ossa_vec3 *places = found->places;
    float within = fmaxf(1.5f * places[OSSA_FIT_UPPER_ARM].x,
                         2.2f * ossa_solid_slice(solid, 2, 0, INFINITY).centre.x);
    ossa_slice thigh = ossa_solid_slice(solid, roundf(0.9f * solid->crotch), 0, within);
    float hip =
        solid->crotch + fminf(1.2f * sqrtf(thigh.area / 2 / OSSA_PI), 0.25f * solid->crotch);
    // Thighs that touch, and skirts, hide where the legs begin.
    float usual = 0.62f * places[OSSA_FIT_UPPER_ARM].y;
    found->doubtful[OSSA_FIT_UPPER_LEG] = hip < 0.7f * usual;
    hip = hip < usual ? (hip + usual) / 2 : hip;
    ossa_slice ankle = ossa_solid_slice(solid, roundf(0.095f * solid->height), 0, within);
    places[OSSA_FIT_UPPER_LEG] = ossa_vec3_make(0.95f * thigh.centre.x, hip, thigh.centre.z);
    places[OSSA_FIT_FOOT] = ossa_vec3_make(ankle.centre.x, 0.05f * solid->height, ankle.centre.z);
    places[OSSA_FIT_LOWER_LEG] = ossa_solid_slice(solid, roundf(0.55f * hip), 0, within).centre;
    ossa_slice sole = ossa_solid_slice(solid, 1, 0, INFINITY);
    places[OSSA_FIT_TOES] =
        ossa_vec3_make(sole.centre.x, 0.025f * hip, ossa_lerp(ankle.centre.z, sole.front, 0.62f));
}

static ossa_vec3 on_spine(const ossa_solid *solid, float y, float within) {
    return ossa_vec3_make(0, y, ossa_solid_slice(solid, roundf(y), 0, within).centre.z);
}

// The head starts a little above the narrowest slice over the shoulders.
static void find_trunk(const ossa_solid *solid, ossa_landmarks *found) {
    ossa_vec3 *places = found->places, arm = places[OSSA_FIT_UPPER_ARM];
    float room = solid->height - arm.y, least = INFINITY, neck = arm.y + 0.25f * room;
    for (int y = (int)arm.y; (float)y < arm.y + 0.5f * room; y++) {
        float area = ossa_solid_slice(solid, (float)y, 0, 2 * arm.x).area;
        neck = area < 0.97f * least ? (float)y : neck;
        least = area < 0.97f * least ? area : least;
    }
    found->doubtful[OSSA_FIT_HEAD] =
        least > 0.9f * ossa_solid_slice(solid, roundf(arm.y + 0.65f * room), 0, 2 * arm.x).area;
    neck = found->doubtful[OSSA_FIT_HEAD] ? arm.y + 0.2f * room : neck;
    ossa_vec3 throat = on_spine(solid, neck, arm.x);
    places[OSSA_FIT_HEAD] = ossa_vec3_make(0, neck + 0.02f * solid->height, throat.z);
    places[OSSA_FIT_NECK] = ossa_vec3_make(0, ossa_lerp(arm.y, neck, 0.5f), (throat.z + arm.z) / 2);
    float hips = ossa_lerp(places[OSSA_FIT_UPPER_LEG].y, arm.y, 0.08f);
    places[OSSA_FIT_HIPS] = on_spine(solid, hips, arm.x);
    places[OSSA_FIT_SPINE] = on_spine(solid, ossa_lerp(hips, arm.y, 0.25f), arm.x);
    places[OSSA_FIT_CHEST] = on_spine(solid, ossa_lerp(hips, arm.y, 0.55f), arm.x);
    places[OSSA_FIT_SHOULDER] = ossa_vec3_make(0.25f * arm.x, arm.y, arm.z);
}

ossa_result ossa_find_landmarks(ossa_bind_job *job, const ossa_solid *solid,
                                ossa_landmarks *found) {
    *found = (ossa_landmarks){0};
    OSSA_TRY(find_arm(job, solid, found));
    find_leg(solid, found);
    find_trunk(solid, found);
    return OSSA_OK;
}
