// Samples a clip with one lane a track.
#include "base/memory.h"
#include "pose/kernels.h"
#include "pose/unpack.h"

enum { SLERP_TERMS = 4, CHUNK_TRACKS = 64 };

// Where a moment falls among a group's keys.
typedef struct interval {
    // Each key's weight sin(u a) / sin(a), as a power series in cos(a) - 1. All tracks share the
    // coefficients. The baker keeps keys within 90 degrees, where the series is good to 1e-5.
    float series[2][SLERP_TERMS + 1];
    const uint8_t *rows[2];
} interval;

// The last row at or before `time`, short of the final one. Each halving waits for a load, so the
// last few vectors of times are compared all at once.
SIMD_INLINE uint32_t find_row(const float *times, uint32_t row_count, float time) {
    uint32_t row = 0, candidates = row_count - 1;
    for (; candidates > 4 * SIMD_LANES; candidates -= candidates / 2) {
        uint32_t middle = row + candidates / 2;
        row = times[middle] <= time ? middle : row;
    }
    uint32_t later = 0;
    for (uint32_t i = 1; i < candidates; i += SIMD_LANES) {
        vfloat starts = vf_select(vm_first(candidates - i), vf_load(times + row + i), vf_set(time));
        later += vm_count(vf_less(vf_set(time), starts));
    }
    return row + candidates - 1 - later;
}

SIMD_INLINE void expand_weight(float share, float series[SLERP_TERMS + 1]) {
    series[0] = share;
    SIMD_UNROLL
    for (int n = 1; n <= SLERP_TERMS; n++) {
        float ratio = (share * share - (float)(n * n)) * (1.0f / (float)(n * (2 * n + 1)));
        series[n] = series[n - 1] * ratio;
    }
}

SIMD_INLINE void find_interval(const ossa_clip_group *group, float time, interval *found) {
    const float *times = group->times;
    uint32_t row = find_row(times, group->row_count, time);
    float start = times[row], end = times[row + 1];
    float share = time >= end                       ? 1.0f
                  : time <= start || group->stepped ? 0.0f
                                                    : (time - start) / (end - start);
    found->rows[0] = group->rows + (size_t)row * group->row_size;
    found->rows[1] = found->rows[0] + group->row_size;
    expand_weight(1 - share, found->series[0]);
    expand_weight(share, found->series[1]);
}

SIMD_INLINE vfloat dot(const vfloat a[4], const vfloat b[4]) {
    return vf_add(vf_mul_add(a[1], b[1], vf_mul(a[0], b[0])),
                  vf_mul_add(a[3], b[3], vf_mul(a[2], b[2])));
}

SIMD_INLINE void decode_keys(const ossa_clip_group *group, const interval *moment, uint32_t first,
                             vfloat keys[2][4]) {
    uint32_t track_count = group->track_count;
    const uint32_t *fields = group->fields + first;
    const float *bases = group->bases + first;
    // Spare lanes are zeroed, as the bytes in them could be slow subnormal numbers.
    vmask live = vm_first(track_count - first);
    SIMD_UNROLL
    for (int component = 0; component < 4; component++) {
        vint codes[2];
        unpack_codes(fields, track_count - first, moment->rows, codes);
        vint step_bits = vi_and(vi_load(fields), vi_set(OSSA_FIELD_STEP_MASK));
        vfloat step = vf_keep(live, vi_as_float(step_bits));
        vfloat base = vf_keep(live, vf_load(bases));
        keys[0][component] = vf_mul_add(vi_to_float(codes[0]), step, base);
        keys[1][component] = vf_mul_add(vi_to_float(codes[1]), step, base);
        fields += track_count;
        bases += track_count;
    }
}

// One vector of tracks, between the steps of sampling.
typedef struct strip {
    vfloat keys[2][4];
    vfloat norms[2], product; // the keys' dot products with themselves, and with each other
    vfloat weights[2];
    uint32_t starts[SIMD_LANES]; // of each track's quad in the pose
} strip;

SIMD_INLINE void read_strip(const ossa_clip_group *group, const interval *moment, uint32_t first,
                            strip *s) {
    decode_keys(group, moment, first, s->keys);
    s->norms[0] = dot(s->keys[0], s->keys[0]);
    s->norms[1] = dot(s->keys[1], s->keys[1]);
    s->product = dot(s->keys[0], s->keys[1]);

    // Spare lanes aim at the last track's quad, and it overwrites them: no branches.
    const uint32_t *targets = group->targets;
    uint32_t count = group->track_count;
    vfloat aims = vf_select(vm_first(count - first), vi_as_float(vi_load(targets + first)),
                            vi_as_float(vi_set(targets[count - 1])));
    vint starts = vi_shift_left(vf_as_int(aims), 2);
    memcpy(s->starts, &starts, sizeof starts);
}

// Other tracks go through the same slerp as rotations, as unit keys with no angle between them.
SIMD_INLINE void weigh_keys(const ossa_clip_group *group, const interval *moment, uint32_t first,
                            strip *s) {
    vmask rotation = vm_first(group->rotation_count > first ? group->rotation_count - first : 0);
    vfloat one = vf_set(1), scales[2];
    SIMD_UNROLL
    for (int key = 0; key < 2; key++) {
        vfloat inverse_length = vf_inverse_sqrt(vf_max(s->norms[key], vf_set(1e-20f)));
        scales[key] = vf_select(rotation, inverse_length, one);
    }
    vfloat cosine = vf_mul(s->product, vf_mul(scales[0], scales[1]));
    vfloat bend = vf_keep(rotation, vf_sub(cosine, one));
    SIMD_UNROLL
    for (int key = 0; key < 2; key++) {
        vfloat sum = vf_set(moment->series[key][SLERP_TERMS]);
        SIMD_UNROLL
        for (int n = SLERP_TERMS - 1; n >= 0; n--) {
            sum = vf_mul_add(sum, bend, vf_set(moment->series[key][n]));
        }
        s->weights[key] = vf_mul(scales[key], sum);
    }
}

// Leaves the strip's track `4 * q + i` in quad q of vector i.
SIMD_INLINE void mix_keys(const strip *s, vfloat values[4]) {
    SIMD_UNROLL
    for (int c = 0; c < 4; c++) {
        values[c] = vf_mul_add(s->keys[0][c], s->weights[0], vf_mul(s->keys[1][c], s->weights[1]));
    }
    vf_transpose_quads(values);
}

SIMD_INLINE void write_strip(const strip *s, float *restrict quads) {
    vfloat values[4];
    mix_keys(s, values);
    SIMD_UNROLL
    for (int i = 1; i <= SIMD_LANES; i++) {
        uint32_t lane = (uint32_t)(SIMD_LANES - i);
        vf_store_quad(quads + s->starts[lane], values[lane % 4], lane / 4);
    }
}

// Weighing is one long chain of dependent operations. With a loop of its own, the chains of several
// strips lie near enough together for the processor to overlap them.
static void sample_group(const ossa_clip_group *group, float time, float *restrict quads) {
    interval moment;
    find_interval(group, time, &moment);
    strip strips[CHUNK_TRACKS / SIMD_LANES];
    for (uint32_t first = 0; first < group->track_count; first += CHUNK_TRACKS) {
        uint32_t tracks = ossa_min_u32(group->track_count - first, CHUNK_TRACKS);
        uint32_t count = (tracks - 1) / SIMD_LANES + 1;
        for (uint32_t i = 0; i < count; i++) {
            read_strip(group, &moment, first + i * SIMD_LANES, &strips[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            weigh_keys(group, &moment, first + i * SIMD_LANES, &strips[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            write_strip(&strips[i], quads);
        }
    }
}

static void write_clip(const ossa_clip *clip, float time, float *restrict quads) {
    const uint32_t *targets = clip->constant_targets;
    const float *constants = clip->constants;
    for (size_t i = 0, count = clip->constant_count; i < count; i++) {
        memcpy(quads + (size_t)targets[i] * 4, constants + i * 4, 4 * sizeof(float));
    }
    for (uint32_t g = 0; g < clip->group_count; g++) {
        sample_group(&clip->groups[g], time, quads);
    }
}

static void sample_track(const ossa_clip_group *group, uint32_t track, float time, float quad[4]) {
    interval moment;
    strip s;
    vfloat values[4];
    find_interval(group, time, &moment);
    read_strip(group, &moment, track, &s);
    weigh_keys(group, &moment, track, &s);
    mix_keys(&s, values);
    vf_store_quad(quad, values[0], 0);
}

const ossa_sample_kernels OSSA_KERNEL(ossa_sample_kernels) = {write_clip, sample_track};
