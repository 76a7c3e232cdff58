// A point is planted while it is near the lowest height that it keeps, and keeps still on the
// ground. Neither the floor's height nor the ground's velocity is given, so those come first.
#include "author/contacts.h"

#include "author/series.h"

// In metres and seconds, for a human.
#define NEAR_FLOOR 0.04f
#define FLOOR_DRIFT 0.08f    // a capture stage is seldom calibrated level
#define HIGHEST_ANKLE 0.2f   // a point that gets no nearer to the floor belongs to a raised foot
#define STILL 0.2f           // the speed of a planted point, at a stand
#define STILL_PER_PACE 0.25f // and what each metre a second of the gait adds to that
#define SLOWEST_GROUND 0.12f // less than this is the feet's own drift
#define STEP_SECONDS (1.0f / 30) // speeds are taken over this long, which evens out jitter
#define SHORTEST_CONTACT 0.03f
#define SHORTEST_SWING 0.11f
#define BLOCK_SECONDS 0.25f  // between local estimates of the floor and the ground
#define WINDOW_SECONDS 0.75f // and how far each looks to either side: a stride in all

typedef struct detector {
    const ossa_foot_paths *paths;
    ossa_contacts *contacts;
    float metre;         // in the unit of the paths, for a human with these legs
    float *values;       // for quantiles: one for each frame
    float *heights;      // of each point in each frame, over the lowest that it gets about then
    ossa_vec3 *supports; // each frame's velocity of the point that bears the weight
    bool *supported;
} detector;

static const ossa_vec3 *path_of(const detector *d, uint32_t point) {
    return d->paths->positions + (size_t)point * d->paths->frame_count;
}

static float height_of(const detector *d, uint32_t point, uint32_t frame) {
    return d->heights[(size_t)point * d->paths->frame_count + frame];
}

// The frames of the block that starts at `first`, and of the window around it. Ends are included.
typedef struct block {
    uint32_t last, window_first, window_last;
} block;

static block block_at(const ossa_foot_paths *paths, uint32_t first) {
    float start = paths->times[first], end = start + BLOCK_SECONDS;
    return (block){ossa_max_u32(ossa_frame_at(paths->times, paths->frame_count, end), first),
                   ossa_frame_at(paths->times, paths->frame_count, start - WINDOW_SECONDS),
                   ossa_frame_at(paths->times, paths->frame_count, end + WINDOW_SECONDS)};
}

// Over the `seconds` after the frame, or before it when they are negative. At an end of the clip
// it looks the other way.
static ossa_vec3 velocity_of(const detector *d, uint32_t point, uint32_t frame, float seconds) {
    const float *times = d->paths->times;
    uint32_t count = d->paths->frame_count;
    float now = times[frame], then = ossa_clamp(now + seconds, times[0], times[count - 1]);
    if (fabsf(then - now) < fabsf(seconds) / 2) {
        then = ossa_clamp(now - seconds, times[0], times[count - 1]);
    }
    const ossa_vec3 *path = path_of(d, point);
    ossa_vec3 move = ossa_vec3_sub(ossa_series_at(times, path, count, then), path[frame]);
    return ossa_vec3_scale(move, then == now ? 0 : 1 / (then - now));
}

// A low quantile, since the very lowest frame is often a glitch.
static void guess_levels(detector *d) {
    const ossa_foot_paths *paths = d->paths;
    float *levels = d->contacts->levels, floor = INFINITY;
    for (uint32_t point = 0; point < paths->point_count; point++) {
        for (uint32_t frame = 0; frame < paths->frame_count; frame++) {
            d->values[frame] = path_of(d, point)[frame].y;
        }
        levels[point] = ossa_quantile(d->values, paths->frame_count, 0.05f);
        floor = fminf(floor, levels[point]);
    }
    for (uint32_t point = 0; point < paths->point_count; point++) {
        levels[point] = levels[point] - floor > HIGHEST_ANKLE * d->metre ? floor : levels[point];
    }
}

static void measure_heights(detector *d, uint32_t point) {
    const ossa_vec3 *path = path_of(d, point);
    float level = d->contacts->levels[point];
    for (uint32_t frame = 0; frame < d->paths->frame_count;) {
        block b = block_at(d->paths, frame);
        float low = INFINITY;
        for (uint32_t near = b.window_first; near <= b.window_last; near++) {
            low = fminf(low, path[near].y);
        }
        low = low > level + FLOOR_DRIFT * d->metre ? level : fmaxf(low, level);
        for (; frame <= b.last; frame++) {
            d->heights[(size_t)point * d->paths->frame_count + frame] = path[frame].y - low;
        }
    }
}

// Of the points near the floor the slowest bears the weight: a swinging toe skims the floor too.
static void find_supports(detector *d) {
    for (uint32_t frame = 0; frame < d->paths->frame_count; frame++) {
        float slowest = INFINITY;
        for (uint32_t point = 0; point < d->paths->point_count; point++) {
            if (height_of(d, point, frame) > NEAR_FLOOR * d->metre / 2) {
                continue;
            }
            for (int way = -1; way <= 1; way += 2) {
                ossa_vec3 velocity = velocity_of(d, point, frame, (float)way * STEP_SECONDS);
                // A foot that lands or lifts turns around, and so is slow for a moment.
                float speed = ossa_vec3_length(velocity);
                bool is_level = fabsf(velocity.y) <= 0.2f * speed + STILL * d->metre / 2;
                if (is_level && speed < slowest) {
                    slowest = speed;
                    d->supports[frame] = ossa_horizontal(velocity);
                    d->supported[frame] = true;
                }
            }
        }
    }
}

static ossa_vec3 median_support(const detector *d, uint32_t first, uint32_t last) {
    float medians[2] = {0};
    for (int axis = 0; axis < 2; axis++) {
        uint32_t count = 0;
        for (uint32_t frame = first; frame <= last; frame++) {
            if (d->supported[frame]) {
                d->values[count++] = axis == 0 ? d->supports[frame].x : d->supports[frame].z;
            }
        }
        medians[axis] = count > 0 ? ossa_quantile(d->values, count, 0.5f) : 0;
    }
    ossa_vec3 median = ossa_vec3_make(medians[0], 0, medians[1]);
    return ossa_vec3_length(median) < SLOWEST_GROUND * d->metre ? (ossa_vec3){0} : median;
}

// One velocity for the whole clip if that fits throughout, as it does for a cycle.
static void find_ground(detector *d) {
    uint32_t count = d->paths->frame_count;
    ossa_vec3 overall = median_support(d, 0, count - 1), *ground = d->contacts->ground;
    bool steady = true;
    for (uint32_t frame = 0; frame < count;) {
        block b = block_at(d->paths, frame);
        ossa_vec3 local = median_support(d, b.window_first, b.window_last);
        steady = steady && ossa_vec3_distance(local, overall) <= 0.25f * ossa_vec3_length(overall);
        for (; frame <= b.last; frame++) {
            ground[frame] = local;
        }
    }
    for (uint32_t frame = 0; steady && frame < count; frame++) {
        ground[frame] = overall;
    }
}

static float speed_on_ground(const detector *d, uint32_t point, uint32_t frame, float seconds) {
    return ossa_vec3_distance(velocity_of(d, point, frame, seconds), d->contacts->ground[frame]);
}

// The feet's mean speed is the body's, whichever of them is swinging.
static void mark_still_frames(detector *d) {
    const ossa_foot_paths *paths = d->paths;
    for (uint32_t frame = 0; frame < paths->frame_count; frame++) {
        float pace = 0;
        for (uint32_t point = 0; point < paths->point_count; point++) {
            pace += speed_on_ground(d, point, frame, STEP_SECONDS) / (float)paths->point_count;
        }
        // No animator keys a foot at quite the speed of a treadmill that is not there.
        float still = STILL * d->metre +
                      STILL_PER_PACE * (pace + ossa_vec3_length(d->contacts->ground[frame]));
        for (uint32_t point = 0; point < paths->point_count; point++) {
            d->contacts->planted[(size_t)point * paths->frame_count + frame] =
                height_of(d, point, frame) <= NEAR_FLOOR * d->metre &&
                fminf(speed_on_ground(d, point, frame, -STEP_SECONDS),
                      speed_on_ground(d, point, frame, STEP_SECONDS)) <= still;
        }
    }
}

// Turns over each run of `state` that has other frames on both sides and is too brief to be real.
static void drop_brief_runs(const ossa_foot_paths *paths, bool *planted, bool state) {
    for (uint32_t first = 0, end; first < paths->frame_count; first = end) {
        for (end = first + 1; end < paths->frame_count && planted[end] == planted[first];) {
            end++;
        }
        if (planted[first] != state || first == 0 || end == paths->frame_count) {
            continue;
        }
        const float *times = paths->times;
        bool brief = state ? times[end - 1] - times[first] < SHORTEST_CONTACT
                           : times[end] - times[first - 1] < SHORTEST_SWING;
        for (uint32_t frame = first; brief && frame < end; frame++) {
            planted[frame] = !state;
        }
    }
}

// Under the median, since a contact's frames include those in which the foot rolls on and off.
static void settle_level(detector *d, uint32_t point, const bool *planted) {
    uint32_t count = 0;
    for (uint32_t frame = 0; frame < d->paths->frame_count; frame++) {
        if (planted[frame]) {
            d->values[count++] = path_of(d, point)[frame].y;
        }
    }
    if (count > 0) {
        d->contacts->levels[point] = ossa_quantile(d->values, count, 0.35f);
    }
}

// The slowest point is often a heel that rolls, and so understates a treadmill. Once contacts are
// known the lowest planted point tells better.
static void refine_ground(detector *d) {
    const ossa_foot_paths *paths = d->paths;
    for (uint32_t frame = 0; frame < paths->frame_count; frame++) {
        float lowest = INFINITY;
        for (uint32_t point = 0; point < paths->point_count; point++) {
            const bool *planted = d->contacts->planted + (size_t)point * paths->frame_count;
            if (planted[frame] && frame + 1 < paths->frame_count && planted[frame + 1] &&
                path_of(d, point)[frame].y < lowest) {
                lowest = path_of(d, point)[frame].y;
                d->supports[frame] = ossa_horizontal(velocity_of(d, point, frame, STEP_SECONDS));
            }
        }
        d->supported[frame] = isfinite(lowest);
    }
    find_ground(d);
}

bool ossa_find_contacts(const ossa_foot_paths *paths, ossa_arena *arena, ossa_contacts *contacts) {
    uint32_t count = paths->frame_count;
    *contacts = (ossa_contacts){.planted = ossa_arena_allocate(arena, count, paths->point_count),
                                .levels = OSSA_ARENA_NEW(arena, float, paths->point_count),
                                .floor = INFINITY,
                                .ground = OSSA_ARENA_NEW(arena, ossa_vec3, count)};
    detector d = {.paths = paths,
                  .contacts = contacts,
                  .metre = paths->leg_length / OSSA_HUMAN_LEG,
                  .values = OSSA_ARENA_NEW(arena, float, count),
                  .heights = ossa_arena_allocate(arena, count, paths->point_count * sizeof(float)),
                  .supports = OSSA_ARENA_NEW(arena, ossa_vec3, count),
                  .supported = OSSA_ARENA_NEW(arena, bool, count)};
    if (arena->failed) {
        return false;
    }
    guess_levels(&d);
    for (uint32_t point = 0; point < paths->point_count; point++) {
        measure_heights(&d, point);
    }
    find_supports(&d);
    find_ground(&d);
    mark_still_frames(&d);
    for (uint32_t point = 0; point < paths->point_count; point++) {
        bool *planted = contacts->planted + (size_t)point * count;
        drop_brief_runs(paths, planted, false);
        drop_brief_runs(paths, planted, true);
        settle_level(&d, point, planted);
        contacts->floor = fminf(contacts->floor, contacts->levels[point]);
    }
    refine_ground(&d);
    return true;
}
