// Bisects the time between two breaks until the samples inside lie on the line between its ends.
#include "io/common/sampler.h"

#include "author/tracks.h"

enum { MAX_DEPTH = 16, TRANSFORM_WIDTH = sizeof(ossa_transform) / sizeof(float) };

// A key costs far more to hold and to bake than to find.
enum { STEPS_FOR_A_KEY = 256 };

// For weights and curves, as a share of 1 or of a larger value.
static const float float_allowance = 1e-4f;

// What rounding alone does to a float that several operations made, as a share of its size.
static const float rounding = 4e-7f;

typedef struct sample {
    double time;
    float *value;
} sample;

typedef struct sampling {
    ossa_import *import;
    const ossa_signal *signal;
    const ossa_allowance *allowance; // NULL for plain floats
    uint32_t width;
    float *spare; // two values for each depth
    ossa_times times;
    float *values;
    size_t capacity;
} sampling;

static sample take(const sampling *run, double time, float *value) {
    run->signal->evaluate(run->signal->user, time, value);
    return (sample){time, value};
}

// Two keys at one time are a jump, and a third replaces the second.
static void keep(sampling *run, sample key) {
    if (!ossa_import_spend(run->import, STEPS_FOR_A_KEY + run->width)) {
        return;
    }
    float time = ossa_to_float(key.time - run->signal->breaks.start);
    ossa_times *times = &run->times;
    times->count -= times->count >= 2 && times->seconds[times->count - 2] == time;
    size_t size = run->width * sizeof(float);
    float *values = ossa_arena_grow(times->arena, run->values, times->count, &run->capacity, size);
    if (values) {
        run->values = values;
        memcpy(values + (size_t)times->count * run->width, key.value, size);
        ossa_times_add(times, time);
    }
}

// Each "straying" is the square of a sample's distance from the line, over what is allowed. NaN
// never counts as larger, so it ends the search and reaches validation.
static float larger(float a, float b) {
    return b > a ? b : a;
}

static float vector_straying(ossa_vec3 from, ossa_vec3 to, float share, ossa_vec3 actual,
                             float allowed, float allowed_share) {
    ossa_vec3 error = ossa_vec3_sub(ossa_vec3_lerp(from, to, share), actual);
    float size = (ossa_vec3_dot(from, from) + ossa_vec3_dot(to, to)) / 2;
    return ossa_vec3_dot(error, error) / (allowed * allowed + allowed_share * allowed_share * size);
}

// Over a few degrees, the chord between two rotations is within a millionth of a radian of their
// arc. It is not of unit length, which the last step allows for.
static float rotation_straying(ossa_quat from, ossa_quat to, float share, ossa_quat actual,
                               float allowed) {
    float cosine = ossa_quat_dot(from, to), a = 1 - share, b = cosine < 0 ? -share : share;
    ossa_quat line = fabsf(cosine) > 0.9995f
                         ? ossa_quat_make(a * from.x + b * to.x, a * from.y + b * to.y,
                                          a * from.z + b * to.z, a * from.w + b * to.w)
                         : ossa_quat_slerp(from, to, share);
    ossa_quat error = ossa_quat_mul(ossa_quat_inverse(line), actual);
    float sine_squared = error.x * error.x + error.y * error.y + error.z * error.z;
    return 4 * sine_squared / (allowed * allowed * ossa_quat_dot(line, line));
}

static float transform_straying(ossa_allowance allowed, const ossa_transform *from,
                                const ossa_transform *to, float share,
                                const ossa_transform *actual) {
    float turn =
        rotation_straying(from->rotation, to->rotation, share, actual->rotation, allowed.angle);
    float move = vector_straying(from->translation, to->translation, share, actual->translation,
                                 allowed.distance, rounding);
    float growth =
        vector_straying(from->scale, to->scale, share, actual->scale, rounding, allowed.angle / 2);
    return larger(larger(larger(0, turn), move), growth);
}

static float straying(const sampling *run, sample from, sample to, sample actual) {
    float share =
        to.time > from.time ? (float)((actual.time - from.time) / (to.time - from.time)) : 0;
    if (run->allowance) {
        return transform_straying(*run->allowance, (const ossa_transform *)from.value,
                                  (const ossa_transform *)to.value, share,
                                  (const ossa_transform *)actual.value);
    }
    float worst = 0;
    for (uint32_t i = 0; i < run->width; i++) {
        float size = larger(larger(1, fabsf(from.value[i])), fabsf(to.value[i]));
        float error = (ossa_lerp(from.value[i], to.value[i], share) - actual.value[i]) /
                      (float_allowance * size);
        worst = larger(worst, error * error);
    }
    return worst;
}

// The middle of two times, where a float can say it.
static double halfway(const sampling *run, double from, double to) {
    double start = run->signal->breaks.start;
    return start + ossa_to_float((from + to) / 2 - start);
}

static bool spend(const sampling *run, uint32_t samples) {
    return ossa_import_spend(run->import, samples * ((uint64_t)run->signal->cost + run->width));
}

// Keeps what is needed strictly between the ends. An S-curve crosses the line in the middle, so one
// that `may_cross` is also tried at the quarters. Halving a span leaves an eighth of its S, so the
// halves of one that strayed by less than four allowances need no such trial.
// NOLINTNEXTLINE(misc-no-recursion): to MAX_DEPTH
static void bisect(sampling *run, sample from, sample middle, sample to, bool may_cross,
                   uint32_t depth) {
    if (!(from.time < middle.time && middle.time < to.time) || depth == MAX_DEPTH ||
        !spend(run, 2)) {
        return;
    }
    float worst = straying(run, from, to, middle);
    if (worst <= 1 && !may_cross) {
        return;
    }
    float *spare = run->spare + (size_t)depth * 2 * run->width;
    sample early = take(run, halfway(run, from.time, middle.time), spare);
    sample late = take(run, halfway(run, middle.time, to.time), spare + run->width);
    if (may_cross) {
        worst =
            larger(worst, larger(straying(run, from, to, early), straying(run, from, to, late)));
    }
    if (worst > 1) {
        may_cross = may_cross && worst > 4 * 4;
        bisect(run, from, early, middle, may_cross, depth + 1);
        keep(run, middle);
        bisect(run, middle, late, to, may_cross, depth + 1);
    }
}

// The value just before a break, or just after it.
static sample take_beside(const sampling *run, double time, double side, float *value) {
    double step = run->signal->breaks.jumps ? 1e-9 + fabs(time) * 1e-14 : 0;
    take(run, time + side * step, value);
    return (sample){time, value};
}

static void sample_all(sampling *run) {
    const ossa_breaks *breaks = &run->signal->breaks;
    size_t width = run->width;
    float *own = OSSA_SCRATCH_NEW(run->import, float, (3 + 2 * MAX_DEPTH) * width);
    if (!ossa_import_ok(run->import)) {
        return;
    }
    run->spare = own + 3 * width;
    sample from = take_beside(run, breaks->start, 1, own), to = {0, own + width};
    keep(run, from);
    for (uint32_t b = 0; b <= breaks->count && from.time < breaks->end && spend(run, 3); b++) {
        to = take_beside(run, b < breaks->count ? breaks->times[b] : breaks->end, -1, to.value);
        if (!run->signal->keys_only) {
            bisect(run, from, take(run, halfway(run, from.time, to.time), own + 2 * width), to,
                   breaks->curved, 0);
        }
        if (breaks->jumps) {
            from = take_beside(run, to.time, 1, from.value);
            if (straying(run, to, to, from) > 1) {
                keep(run, to);
            }
        } else {
            sample used = from;
            from = to;
            to = used;
        }
        keep(run, from);
    }
}

void ossa_sample_motion(const ossa_sampler *sampler, uint32_t node, const ossa_signal *signal) {
    ossa_import *import = sampler->import;
    sampling run = {.import = import,
                    .signal = signal,
                    .allowance = &sampler->allowances[node],
                    .width = TRANSFORM_WIDTH,
                    .times = {.arena = &import->scratch}};
    sample_all(&run);
    if (ossa_import_ok(import)) {
        ossa_scene_add_motion(import->scene, sampler->clip, node, &run.times,
                              (const ossa_transform *)run.values);
    }
}

void ossa_sample_floats(const ossa_sampler *sampler, ossa_channel_path path, uint32_t target,
                        const ossa_signal *signal) {
    ossa_import *import = sampler->import;
    sampling run = {
        .import = import,
        .signal = signal,
        .width = path == OSSA_PATH_WEIGHTS ? ossa_node_morph_count(import->scene, target) : 1,
        .times = {.arena = &import->scratch}};
    sample_all(&run);
    if (ossa_import_ok(import)) {
        ossa_scene_add_values(import->scene, sampler->clip, path, target, &run.times, run.values,
                              run.width);
    }
}
