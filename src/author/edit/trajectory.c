#include "author/edit/trajectory.h"

#include "author/series.h"

// How far the hips may stray from steady motion, as sway: in sizes of the figure, and in radians.
#define SWAY 0.14f
#define SWAY_ANGLE 0.35f
#define SLIGHT_TURN 0.17f

// To each side. The window then spans a stride, over which sway cancels.
#define SMOOTHING_SECONDS 0.7f
enum { TAPS = 10 };

float ossa_take_range(const ossa_take *take) {
    float range = 0;
    for (uint32_t frame = 1; frame < take->frame_count; frame++) {
        ossa_vec3 away = ossa_vec3_sub(take->path[frame], take->path[0]);
        range = fmaxf(range, ossa_vec3_length(ossa_horizontal(away)));
    }
    return range / take->size;
}

// A point of a track holds the heading in place of the height, so that both are smoothed together.
static ossa_vec3 carry(ossa_motion motion, ossa_vec3 point) {
    point = ossa_motion_carry(motion, point);
    point.y += motion.yaw;
    return point;
}

// Past its ends a loop goes round again. Any other take is reflected through its end point, which
// keeps both its place and its velocity there.
static ossa_vec3 track_at(const ossa_take *take, const ossa_vec3 *track, float time) {
    const float *times = take->times.seconds;
    uint32_t count = take->frame_count;
    float duration = ossa_take_duration(take), end = ossa_clamp(time, 0, duration);
    if (time == end) {
        return ossa_series_at(times, track, count, time);
    }
    if (take->closed) {
        return carry(time < 0 ? ossa_motion_undoing(take->lap) : take->lap,
                     ossa_series_at(times, track, count, time - copysignf(duration, time)));
    }
    return ossa_vec3_lerp(ossa_series_at(times, track, count, 2 * end - time),
                          track[time < 0 ? 0 : count - 1], 2);
}

static ossa_vec3 smooth_at(const ossa_take *take, const ossa_vec3 *track, uint32_t frame) {
    float radius = fminf(SMOOTHING_SECONDS, ossa_take_duration(take)), total = 0;
    ossa_vec3 sum = {0};
    for (int tap = 1 - TAPS; tap < TAPS; tap++) {
        float u = (float)tap / TAPS, weight = (1 - u * u) * (1 - u * u);
        ossa_vec3 point = track_at(take, track, take->times.seconds[frame] + u * radius);
        sum = ossa_vec3_add_scaled(sum, ossa_vec3_sub(point, track[frame]), weight);
        total += weight;
    }
    return ossa_vec3_add_scaled(track[frame], sum, 1 / total);
}

static void straighten_places(const ossa_take *take, ossa_motion *trajectory) {
    ossa_vec3 start = ossa_horizontal(take->path[0]);
    ossa_vec3 end = ossa_horizontal(take->path[take->frame_count - 1]);
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        ossa_vec3 steady = ossa_vec3_lerp(start, end, ossa_take_progress(take, frame));
        if (ossa_vec3_distance(steady, ossa_horizontal(take->path[frame])) > SWAY * take->size) {
            return;
        }
    }
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        trajectory[frame].translation = ossa_vec3_lerp(start, end, ossa_take_progress(take, frame));
    }
}

// A slight turn between the ends of an open take is only the phase of the sway.
static void straighten_headings(const ossa_take *take, ossa_motion *trajectory) {
    float turn = take->closed || fabsf(take->lap.yaw) > SLIGHT_TURN ? take->lap.yaw : 0;
    double sum = 0;
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        sum += take->headings[frame] - turn * ossa_take_progress(take, frame);
    }
    float start = (float)(sum / take->frame_count);
    float sway = take->closed ? 2 * SWAY_ANGLE : SWAY_ANGLE; // a loop has shown that it turns back
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        if (fabsf(start + turn * ossa_take_progress(take, frame) - take->headings[frame]) > sway) {
            return;
        }
    }
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        trajectory[frame].yaw = start + turn * ossa_take_progress(take, frame);
    }
}

// Whether the joint travels, with the hips above it all the way.
static bool leads_hips(ossa_take *take, uint32_t joint, ossa_vec3 *places) {
    float range = 0;
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        ossa_take_compose(take, frame);
        places[frame] = ossa_horizontal(ossa_place_of(take->joints, joint));
        range = fmaxf(range, ossa_vec3_distance(places[frame], places[0]));
        if (ossa_vec3_distance(places[frame], ossa_horizontal(take->path[frame])) > take->size) {
            return false;
        }
    }
    return range > OSSA_IN_PLACE * take->size;
}

ossa_motion *ossa_derive_trajectory(ossa_take *take) {
    ossa_motion *trajectory = OSSA_ARENA_NEW(&take->arena, ossa_motion, take->frame_count);
    ossa_vec3 *track = OSSA_ARENA_NEW(&take->arena, ossa_vec3, take->frame_count);
    if (take->arena.failed) {
        return NULL;
    }
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        track[frame] =
            ossa_vec3_make(take->path[frame].x, take->headings[frame], take->path[frame].z);
    }
    for (uint32_t frame = 0; frame < take->frame_count; frame++) {
        ossa_vec3 smooth = smooth_at(take, track, frame);
        // What has no legs has no sway either.
        ossa_vec3 place = take->body->leg_count > 0 ? smooth : track[frame];
        trajectory[frame] = (ossa_motion){ossa_horizontal(place), smooth.y};
    }
    straighten_places(take, trajectory);
    straighten_headings(take, trajectory);
    uint32_t root = take->body->parents[take->hips];
    while (root != OSSA_NONE && !(take->varies[root] && leads_hips(take, root, track))) {
        root = take->body->parents[root];
    }
    for (uint32_t frame = 0; root != OSSA_NONE && frame < take->frame_count; frame++) {
        trajectory[frame].translation = track[frame];
    }
    return trajectory;
}
