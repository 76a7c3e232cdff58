// Morphs and skins with one vertex in each lane. A block's slots are the same for all of its lanes,
// so palette entries are broadcast, and nothing is gathered.
#include "deform/kernels.h"

#include "deform/lanes.h"
#include <float.h>
#include <string.h>

// A block's output on its way past the cache. It is zeroed only because GCC cannot see that each
// part is written before it is read.
typedef struct held_block {
    _Alignas(64) float of[OSSA_ATTRIBUTE_COUNT][OSSA_BLOCK_VERTICES * 4];
} held_block;

// One vector's worth of a block's vertices.
typedef struct lanes {
    size_t block, lane;
    held_block *held;
    size_t slot_count;
    const uint16_t *slots;
    const ossa_float_block *weights;
} lanes;

SIMD_INLINE lanes lanes_at(const ossa_skin_run *run, size_t block, size_t lane, held_block *held) {
    size_t start = run->block_starts[block];
    return (lanes){block,
                   lane,
                   held,
                   run->block_starts[block + 1] - start,
                   run->slots + start,
                   run->weights + start};
}

SIMD_INLINE vfloat load_weight(lanes at, size_t index) {
    return vf_load(at.weights[index].of + at.lane);
}

SIMD_INLINE vvec3 load_input(const ossa_skin_run *run, int attribute, lanes at) {
    return vvec3_load(ossa_input_block(&run->inputs[attribute], at.block), at.lane);
}

SIMD_INLINE vfloat load_handedness(const ossa_skin_run *run, lanes at) {
    return vf_load(run->handedness[at.block].of + at.lane);
}

// Output

// A cache line that is streamed in parts, with other lines between them, reaches memory four times
// as slowly on Intel's processors. So narrow vectors wait for the rest of their block.
SIMD_INLINE void stream(float *block, float *held, size_t lane, const vfloat *vectors,
                        size_t count) {
    size_t held_floats = (OSSA_BLOCK_VERTICES - SIMD_LANES) * count;
    if (lane * count < held_floats) {
        SIMD_UNROLL
        for (size_t i = 0; i < count; i++) {
            vf_store(held + lane * count + i * SIMD_LANES, vectors[i]);
        }
        return;
    }
    SIMD_UNROLL
    for (size_t i = 0; i < held_floats; i += SIMD_LANES) {
        vf_stream(block + i, vf_load(held + i));
    }
    SIMD_UNROLL
    for (size_t i = 0; i < count; i++) {
        vf_stream(block + held_floats + i * SIMD_LANES, vectors[i]);
    }
}

SIMD_INLINE void store(const ossa_skin_run *run, int attribute, lanes at, const vfloat *vectors,
                       size_t count) {
    float *block = run->outputs[attribute] + at.block * OSSA_BLOCK_VERTICES * count;
    if (run->bypass_cache) {
        stream(block, at.held->of[attribute], at.lane, vectors, count);
        return;
    }
    SIMD_UNROLL
    for (size_t i = 0; i < count; i++) {
        vf_store(block + at.lane * count + i * SIMD_LANES, vectors[i]);
    }
}

SIMD_INLINE void store_vec3(const ossa_skin_run *run, int attribute, lanes at, vvec3 v) {
    vfloat vectors[3] = {v.x, v.y, v.z};
    vf_interleave3(vectors);
    store(run, attribute, at, vectors, 3);
}

SIMD_INLINE void store_tangent(const ossa_skin_run *run, lanes at, vvec3 v, vfloat handedness) {
    vfloat vectors[4] = {v.x, v.y, v.z, handedness};
    vf_interleave4(vectors);
    store(run, OSSA_TANGENTS, at, vectors, 4);
}

// The matrix times the input. A rotation may follow the matrix.
SIMD_INLINE vvec3 turn(const ossa_skin_run *run, int attribute, lanes at, const vmatrix *matrix,
                       const vmatrix *rotation) {
    vvec3 rest = load_input(run, attribute, at), turned = vmatrix_apply_vector(matrix, rest);
    turned = rotation ? vmatrix_apply_vector(rotation, turned) : turned;
    return run->unit_length ? vvec3_normalize(turned, rest) : turned;
}

SIMD_INLINE void write_normals(const ossa_skin_run *run, lanes at, const vmatrix *matrix,
                               const vmatrix *rotation) {
    if (run->outputs[OSSA_NORMALS]) {
        store_vec3(run, OSSA_NORMALS, at, turn(run, OSSA_NORMALS, at, matrix, rotation));
    }
}

// Where `mirror` is negative, the handedness flips. It may be NULL.
SIMD_INLINE void write_tangents(const ossa_skin_run *run, lanes at, const vmatrix *matrix,
                                const vmatrix *rotation, const vfloat *mirror) {
    if (run->outputs[OSSA_TANGENTS]) {
        vvec3 tangent = turn(run, OSSA_TANGENTS, at, matrix, rotation);
        vfloat sign = load_handedness(run, at);
        store_tangent(run, at, tangent, mirror ? vf_flip_sign(sign, *mirror) : sign);
    }
}

// Linear blending

SIMD_INLINE vmatrix blend_matrices(const ossa_matrix *matrices, lanes at) {
    vmatrix sum = vmatrix_set(&matrices[at.slots[0]]);
    if (at.slot_count == 1) {
        return sum;
    }
    vfloat weight = load_weight(at, 0);
    SIMD_UNROLL
    for (int i = 0; i < 12; i++) {
        sum.m[i / 4][i % 4] = vf_mul(sum.m[i / 4][i % 4], weight);
    }
    for (size_t index = 1; index < at.slot_count; index++) {
        const ossa_matrix *matrix = &matrices[at.slots[index]];
        weight = load_weight(at, index);
        SIMD_UNROLL
        for (int i = 0; i < 12; i++) {
            vfloat *element = &sum.m[i / 4][i % 4];
            *element = vf_mul_add(vf_set(matrix->m[i / 4][i % 4]), weight, *element);
        }
    }
    return sum;
}

SIMD_INLINE void blend_linear(const ossa_skin_palette *palette, const ossa_skin_run *run,
                              lanes at) {
    vmatrix matrix = blend_matrices(palette->matrices, at);
    if (run->outputs[OSSA_POSITIONS]) {
        vvec3 position = vmatrix_apply_point(&matrix, load_input(run, OSSA_POSITIONS, at));
        store_vec3(run, OSSA_POSITIONS, at, position);
    }
    if (palette->normal_matrices) {
        vmatrix normal_matrix = blend_matrices(palette->normal_matrices, at);
        write_normals(run, at, &normal_matrix, NULL);
        write_tangents(run, at, &matrix, NULL, &normal_matrix.m[0][3]);
    } else {
        write_normals(run, at, &matrix, NULL);
        write_tangents(run, at, &matrix, NULL, NULL);
    }
}

// The usual case of the above: every attribute, no morphs and no normal matrices. With no branch
// between them, the three chains of arithmetic overlap.
SIMD_INLINE void blend_all_linear(const ossa_matrix *matrices, const ossa_skin_run *run, lanes at) {
    vmatrix matrix = blend_matrices(matrices, at);
    vvec3 normal = vmatrix_apply_vector(&matrix, load_input(run, OSSA_NORMALS, at));
    vvec3 tangent = vmatrix_apply_vector(&matrix, load_input(run, OSSA_TANGENTS, at));
    vvec3 position = vmatrix_apply_point(&matrix, load_input(run, OSSA_POSITIONS, at));
    if (run->unit_length) {
        normal = vvec3_normalize(normal, load_input(run, OSSA_NORMALS, at));
        tangent = vvec3_normalize(tangent, load_input(run, OSSA_TANGENTS, at));
    }
    store_vec3(run, OSSA_POSITIONS, at, position);
    store_vec3(run, OSSA_NORMALS, at, normal);
    store_tangent(run, at, tangent, load_handedness(run, at));
}

// Dual quaternions

// Of equal weights, the lowest slot's.
SIMD_INLINE vquat heaviest_rotation(const ossa_dual_quaternion *motions, lanes at) {
    vquat rotation = vquat_set(&motions[at.slots[0]].real);
    vfloat most = load_weight(at, 0);
    for (size_t index = 1; index < at.slot_count; index++) {
        vfloat weight = load_weight(at, index);
        rotation = vquat_select(vf_less(most, weight), vquat_set(&motions[at.slots[index]].real),
                                rotation);
        most = vf_max(most, weight);
    }
    return rotation;
}

// Each rotation is blended the short way round from the heaviest. With stretches, each slot's
// motion also carries the vertex to where that slot takes it, so the result's translation is the
// deformed position, and does not depend on where the mesh has its origin.
SIMD_INLINE vmatrix blend_motions(const ossa_skin_palette *palette, bool stretched, vvec3 position,
                                  lanes at) {
    const ossa_dual_quaternion *motions = palette->motions;
    // Between two rotations, the short way is the same from either.
    vquat heaviest =
        at.slot_count > 2 ? heaviest_rotation(motions, at) : vquat_set(&motions[at.slots[0]].real);
    vquat real = {vf_set(0), vf_set(0), vf_set(0), vf_set(0)}, dual = real;
    for (size_t index = 0; index < at.slot_count; index++) {
        const ossa_dual_quaternion *motion = &motions[at.slots[index]];
        vquat rotation = vquat_set(&motion->real), translation = vquat_set(&motion->dual);
        if (stretched) {
            vmatrix stretch = vmatrix_set(&palette->stretches[at.slots[index]]);
            translation =
                vquat_add_product(translation, rotation, vmatrix_apply_vector(&stretch, position));
        }
        vfloat weight = vf_flip_sign(load_weight(at, index), vquat_dot(rotation, heaviest));
        real = vquat_add_scaled(real, rotation, weight);
        dual = vquat_add_scaled(dual, translation, weight);
    }
    return vmatrix_from_dual_quaternion(real, dual, vf_set(stretched ? 1 : palette->scale));
}

SIMD_INLINE void blend_rigid(const ossa_skin_palette *palette, const ossa_skin_run *run, lanes at) {
    vvec3 position = load_input(run, OSSA_POSITIONS, at);
    vmatrix motion = blend_motions(palette, false, position, at);
    if (run->outputs[OSSA_POSITIONS]) {
        store_vec3(run, OSSA_POSITIONS, at, vmatrix_apply_point(&motion, position));
    }
    write_normals(run, at, &motion, NULL);
    write_tangents(run, at, &motion, NULL, NULL);
}

SIMD_INLINE void blend_stretched(const ossa_skin_palette *palette, const ossa_skin_run *run,
                                 lanes at) {
    vvec3 position = load_input(run, OSSA_POSITIONS, at);
    vmatrix motion = blend_motions(palette, true, position, at);
    if (run->outputs[OSSA_POSITIONS]) {
        store_vec3(run, OSSA_POSITIONS, at,
                   (vvec3){motion.m[0][3], motion.m[1][3], motion.m[2][3]});
    }
    if (run->outputs[OSSA_NORMALS] || run->outputs[OSSA_TANGENTS]) {
        vmatrix normal_matrix = blend_matrices(palette->normal_matrices, at);
        write_normals(run, at, &normal_matrix, &motion);
        vmatrix stretch = blend_matrices(palette->stretches, at);
        write_tangents(run, at, &stretch, &motion, &normal_matrix.m[0][3]);
    }
}

// The kernels. Those that skin copy their arguments, which vector stores could otherwise alias.

#define FOR_EACH_VECTOR(run, block, lane)                                                          \
    for (size_t block = 0; (block) < (run).block_count; (block)++)                                 \
        for (size_t lane = 0; (lane) < OSSA_BLOCK_VERTICES; (lane) += SIMD_LANES)

// Each caller passes constants, and so gets a loop of its own.
SIMD_INLINE void skin_all_linear(const ossa_matrix *matrices, ossa_skin_run run, bool unit_length,
                                 bool bypass_cache) {
    run.unit_length = unit_length;
    run.bypass_cache = bypass_cache;
    run.inputs[0].staged = run.inputs[1].staged = run.inputs[2].staged = 0;
    held_block held = {0};
    FOR_EACH_VECTOR(run, block, lane) {
        blend_all_linear(matrices, &run, lanes_at(&run, block, lane, &held));
    }
}

static void skin_usual(const ossa_matrix *matrices, const ossa_skin_run *run) {
    if (run->unit_length && run->bypass_cache) {
        skin_all_linear(matrices, *run, true, true);
    } else if (run->unit_length) {
        skin_all_linear(matrices, *run, true, false);
    } else if (run->bypass_cache) {
        skin_all_linear(matrices, *run, false, true);
    } else {
        skin_all_linear(matrices, *run, false, false);
    }
}

static void skin_linear(const ossa_skin_palette *given_palette, const ossa_skin_run *given_run) {
    const ossa_skin_palette palette = *given_palette;
    const ossa_skin_run run = *given_run;
    bool usual = !palette.normal_matrices;
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        usual &= given_run->outputs[i] && given_run->inputs[i].staged == 0;
    }
    if (usual) {
        skin_usual(palette.matrices, given_run);
        return;
    }
    held_block held = {0};
    FOR_EACH_VECTOR(run, block, lane) {
        blend_linear(&palette, &run, lanes_at(&run, block, lane, &held));
    }
}

static void skin_dual_quaternion(const ossa_skin_palette *given_palette,
                                 const ossa_skin_run *given_run) {
    const ossa_skin_palette palette = *given_palette;
    const ossa_skin_run run = *given_run;
    held_block held = {0};
    FOR_EACH_VECTOR(run, block, lane) {
        if (palette.stretches) {
            blend_stretched(&palette, &run, lanes_at(&run, block, lane, &held));
        } else {
            blend_rigid(&palette, &run, lanes_at(&run, block, lane, &held));
        }
    }
}

static void morph(const ossa_morph_run *given_run, uint32_t first_block,
                  ossa_skin_input *given_input) {
    const ossa_morph_run run = *given_run;
    ossa_skin_input input = *given_input;
    vfloat weight = vf_set(run.weight);
    for (size_t i = 0; i < run.count; i++) {
        uint32_t block = run.blocks[i] - first_block;
        const ossa_vec3_block *before = ossa_input_block(&input, block);
        ossa_vec3_block *after = &input.stage[block];
        input.staged |= 1U << block;
        SIMD_UNROLL
        for (size_t lane = 0; lane < OSSA_BLOCK_VERTICES; lane += SIMD_LANES) {
            vvec3 value = vvec3_load(before, lane), delta = vvec3_load(&run.deltas[i], lane);
            vf_store(after->x.of + lane, vf_mul_add(delta.x, weight, value.x));
            vf_store(after->y.of + lane, vf_mul_add(delta.y, weight, value.y));
            vf_store(after->z.of + lane, vf_mul_add(delta.z, weight, value.z));
        }
    }
    given_input->staged = input.staged;
}

// With one slot in each lane. Lanes past the last slot repeat it.
SIMD_INLINE void load_axes(const ossa_matrix *matrices, const ossa_slot_box *used, uint32_t count,
                           vvec3 axes[3]) {
    float rows[3][SIMD_LANES * 4];
    SIMD_UNROLL
    for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
        const ossa_matrix *matrix = &matrices[used[lane < count ? lane : count - 1].slot];
        SIMD_UNROLL
        for (int row = 0; row < 3; row++) {
            memcpy(&rows[row][lane * 4], matrix->m[row], sizeof matrix->m[row]);
        }
    }
    SIMD_UNROLL
    for (int row = 0; row < 3; row++) {
        const float *quads = rows[row];
        vfloat v[4] = {vf_load(quads), vf_load(quads + SIMD_LANES), vf_load(quads + 2 * SIMD_LANES),
                       vf_load(quads + 3 * SIMD_LANES)};
        vf_transpose_quads(v);
        axes[row] = (vvec3){v[0], v[1], v[2]};
    }
}

static bool keep_angles(const ossa_matrix *matrices, const ossa_slot_box *used, uint32_t count) {
    for (uint32_t first = 0; first < count; first += SIMD_LANES) {
        vvec3 a[3];
        load_axes(matrices, used + first, count - first, a);
        vfloat size = vvec3_length_squared(a[0]), skew = vf_set(0);
        SIMD_UNROLL
        for (int i = 0; i < 3; i++) {
            skew = vf_add(skew, vf_abs(vvec3_dot(a[i], a[(i + 1) % 3])));
            skew = vf_add(skew, vf_abs(vf_sub(vvec3_length_squared(a[i]), size)));
        }
        vfloat volume = vvec3_dot(vvec3_cross(a[0], a[1]), a[2]), tiny = vf_set(FLT_MIN);
        if (!vm_all(vf_less(skew, vf_mul_add(size, vf_set(1e-4f), tiny))) ||
            !vm_all(vf_less(vf_set(-FLT_MIN), volume))) {
            return false;
        }
    }
    return true;
}

static void finish_bypass(void) {
    simd_finish_streaming();
}

const ossa_deform_kernels OSSA_KERNEL(ossa_deform_kernels) = {
    .keep_angles = keep_angles,
    .morph = morph,
    .skin_linear = skin_linear,
    .skin_dual_quaternion = skin_dual_quaternion,
    .finish_bypass = finish_bypass,
};
