// Morphs and skins with one vertex in each lane. A block's slots are the same for all of its lanes,
// so palette entries are broadcast, and nothing is gathered.
#include "deform/dual_quaternion.h"

typedef enum method { LINEAR, LINEAR_UNEVEN, DUAL_RIGID, DUAL_STRETCHED } method;

SIMD_INLINE void skin_block(const ossa_skin_palette *palette, lanes at, method how, int attributes,
                            int few, held_block *held) {
    at.few = few;
    at.slot_count = few ? (size_t)few : at.slot_count;
    SIMD_ROLLED
    for (size_t lane = 0; lane < OSSA_BLOCK_VERTICES; lane += SIMD_LANES) {
        at.lane = lane;
        skinned v = how == DUAL_STRETCHED ? skin_stretched(palette, at)
                    : how == DUAL_RIGID   ? skin_rigid(palette, at)
                                          : skin_linear(palette, at, how == LINEAR_UNEVEN);
        write_skinned(at, &v, attributes, held);
    }
}

// Four blocks in five follow one or two slots. The arguments are copies, which vector stores cannot
// alias, and `held` is zeroed only because GCC cannot see that it is written before it is read.
SIMD_INLINE void skin_blocks(ossa_skin_palette palette, ossa_skin_run run, method how,
                             int attributes, bool unit_length, bool bypass_cache) {
    run.unit_length = unit_length;
    run.bypass_cache = bypass_cache;
    held_block held = {0};
    lanes at = {.run = &run,
                .slots = run.slots + run.block_starts[0],
                .weights = run.weights + run.block_starts[0]};
    for (; at.block < run.block_count; at.block++) {
        at.slot_count = run.block_starts[at.block + 1] - run.block_starts[at.block];
        if (at.slot_count == 1) {
            skin_block(&palette, at, how, attributes, 1, &held);
        } else if (at.slot_count == 2) {
            skin_block(&palette, at, how, attributes, 2, &held);
        } else {
            skin_block(&palette, at, how, attributes, 0, &held);
        }
        at.slots += at.slot_count;
        at.weights += at.slot_count;
    }
}

// Branches among a vector's arithmetic cost a sixth of the speed, so the usual jobs have loops of
// their own: X(name, method, attributes, unit length, past the cache).
#define USUAL_LOOPS(X)                                                                             \
    X(linear_positions, LINEAR, 1, false, false)                                                   \
    X(linear_unit_normals, LINEAR, 2, true, false)                                                 \
    X(linear_unit_tangents, LINEAR, 3, true, false)                                                \
    X(linear_tangents, LINEAR, 3, false, false)                                                    \
    X(linear_unit_streamed, LINEAR, 3, true, true)                                                 \
    X(linear_streamed, LINEAR, 3, false, true)                                                     \
    X(uneven_unit_normals, LINEAR_UNEVEN, 2, true, false)                                          \
    X(uneven_unit_tangents, LINEAR_UNEVEN, 3, true, false)                                         \
    X(uneven_tangents, LINEAR_UNEVEN, 3, false, false)                                             \
    X(uneven_streamed, LINEAR_UNEVEN, 3, false, true)                                              \
    X(rigid_unit_normals, DUAL_RIGID, 2, true, false)                                              \
    X(rigid_unit_tangents, DUAL_RIGID, 3, true, false)                                             \
    X(stretched_unit_tangents, DUAL_STRETCHED, 3, true, false)

#define OTHER_LOOPS(X)                                                                             \
    X(any_linear, LINEAR, 0, run->unit_length, run->bypass_cache)                                  \
    X(any_uneven, LINEAR_UNEVEN, 0, run->unit_length, run->bypass_cache)                           \
    X(any_rigid, DUAL_RIGID, 0, run->unit_length, run->bypass_cache)                               \
    X(any_stretched, DUAL_STRETCHED, 0, run->unit_length, run->bypass_cache)

// The scalar twin and the sanitizers would only take long to compile the usual ones.
#if defined(OSSA_SIMD_SCALAR) || defined(OSSA_SANITIZED)
#define LOOPS(X) OTHER_LOOPS(X)
#else
#define LOOPS(X) USUAL_LOOPS(X) OTHER_LOOPS(X)
#endif

#define DEFINE_LOOP(name, how, attributes, unit_length, bypass_cache)                              \
    SIMD_APART void name(const ossa_skin_palette *palette, const ossa_skin_run *run) {             \
        skin_blocks(*palette, *run, how, attributes, unit_length, bypass_cache);                   \
    }
LOOPS(DEFINE_LOOP)

// How many attributes are wanted, or 0 unless they are the first ones.
static int count_attributes(float *const outputs[OSSA_ATTRIBUTE_COUNT]) {
    if (!outputs[OSSA_POSITIONS] || (outputs[OSSA_TANGENTS] && !outputs[OSSA_NORMALS])) {
        return 0;
    }
    return outputs[OSSA_TANGENTS] ? 3 : outputs[OSSA_NORMALS] ? 2 : 1;
}

static void skin(const ossa_skin_palette *palette, const ossa_skin_run *run) {
    const method chosen = palette->stretches         ? DUAL_STRETCHED
                          : palette->motions         ? DUAL_RIGID
                          : palette->normal_matrices ? LINEAR_UNEVEN
                                                     : LINEAR;
    const int count = count_attributes(run->outputs);
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the scalar build has only general loops
    const bool unit = run->unit_length && count != 1, streams = SIMD_STREAMS && run->bypass_cache;
#define TRY_LOOP(name, how, attributes, unit_length, bypass_cache)                                 \
    if (chosen == (how) &&                                                                         \
        ((attributes) == 0 ||                                                                      \
         (count == (attributes) && unit == (unit_length) && streams == (bypass_cache)))) {         \
        name(palette, run);                                                                        \
        return;                                                                                    \
    }
    LOOPS(TRY_LOOP)
}

static void morph(const ossa_morph_run *given_run, ossa_morph_target *given_target) {
    const ossa_morph_run run = *given_run;
    ossa_morph_target target = *given_target;
    vfloat weight = vf_set(run.weight);
    for (size_t i = 0; i < run.count; i++) {
        uint32_t block = run.blocks[i] - target.first_block;
        ossa_vec3_block *after = &target.stage[block];
        const ossa_vec3_block *before = target.staged >> block & 1 ? after : &target.rest[block];
        target.staged |= 1U << block;
        SIMD_UNROLL
        for (size_t lane = 0; lane < OSSA_BLOCK_VERTICES; lane += SIMD_LANES) {
            vvec3 value = vvec3_load(before, lane), delta = vvec3_load(&run.deltas[i], lane);
            vf_store(after->x.of + lane, vf_mul_add(delta.x, weight, value.x));
            vf_store(after->y.of + lane, vf_mul_add(delta.y, weight, value.y));
            vf_store(after->z.of + lane, vf_mul_add(delta.z, weight, value.z));
        }
    }
    given_target->staged = target.staged;
}

static void finish_bypass(void) {
    simd_finish_streaming();
}

const ossa_deform_kernels OSSA_KERNEL(ossa_deform_kernels) = {
    .morph = morph,
    .skin = skin,
    .finish_bypass = finish_bypass,
};
