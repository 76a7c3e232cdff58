// Works out each palette entry's normal matrix, rotation and stretch, with one slot in each lane.
#include "deform/axes.h"
#include "deform/kernels.h"

#include <float.h>
#include <string.h>

// SIMD_LANES of the slots in use. Lanes past the last repeat it.
typedef struct slot_lanes {
    const ossa_slot_box *boxes[SIMD_LANES];
} slot_lanes;

SIMD_INLINE slot_lanes slots_from(ossa_used_slots used, uint32_t first) {
    slot_lanes slots;
    for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
        slots.boxes[lane] = &used.boxes[first + lane < used.count ? first + lane : used.count - 1];
    }
    return slots;
}

// Turns a quad for each slot into a slot in each lane.
SIMD_INLINE vquat load_transposed(const float quads[SIMD_LANES * 4]) {
    vfloat v[4] = {vf_load(quads), vf_load(quads + SIMD_LANES), vf_load(quads + 2 * SIMD_LANES),
                   vf_load(quads + 3 * SIMD_LANES)};
    vf_transpose_quads(v);
    return (vquat){v[0], v[1], v[2], v[3]};
}

static vmatrix load_matrices(const ossa_matrix *matrices, const slot_lanes *slots) {
    float rows[3][SIMD_LANES * 4];
    for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
        for (int row = 0; row < 3; row++) {
            memcpy(&rows[row][lane * 4], matrices[slots->boxes[lane]->slot].m[row],
                   4 * sizeof(float));
        }
    }
    return (vmatrix){
        {load_transposed(rows[0]), load_transposed(rows[1]), load_transposed(rows[2])}};
}

static vvec3 load_centers(const slot_lanes *slots) {
    float quads[SIMD_LANES * 4];
    for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
        ossa_vec3 center = ossa_bounds_center(slots->boxes[lane]->box);
        memcpy(&quads[lane * 4], (float[4]){center.x, center.y, center.z}, 4 * sizeof(float));
    }
    vquat centers = load_transposed(quads);
    return (vvec3){centers.x, centers.y, centers.z};
}

// Writes each slot's element of an array whose elements are `count` quads.
static void store_quads(void *array, const slot_lanes *slots, const vquat *quads, size_t count) {
    for (size_t i = 0; i < count; i++) {
        vfloat v[4] = {quads[i].x, quads[i].y, quads[i].z, quads[i].w};
        vf_transpose_quads(v);
        SIMD_UNROLL
        for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
            float *quad = (float *)array + 4 * (slots->boxes[lane]->slot * count + i);
            vf_store_quad(quad, v[lane / SIMD_QUADS], lane % SIMD_QUADS);
        }
    }
}

SIMD_INLINE void store_matrices(ossa_matrix *matrices, const slot_lanes *slots, vmatrix matrix) {
    store_quads(matrices, slots, matrix.rows, 3);
}

// Linear skinning

// Whether each matrix is so near to a rotation times a scale, not negative, that it turns no normal
// more than a hundredth of a degree from where the inverse transpose would.
static bool keep_angles(ossa_used_slots used) {
    for (uint32_t first = 0; first < used.count; first += SIMD_LANES) {
        slot_lanes slots = slots_from(used, first);
        vmatrix matrix = load_matrices(used.matrices, &slots);
        vvec3 a[3];
        SIMD_UNROLL
        for (int i = 0; i < 3; i++) {
            a[i] = (vvec3){matrix.rows[i].x, matrix.rows[i].y, matrix.rows[i].z};
        }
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

static ossa_skin_palette prepare_linear(ossa_used_slots used, ossa_palette_scratch scratch) {
    if (keep_angles(used)) {
        return (ossa_skin_palette){.matrices = used.matrices};
    }
    for (uint32_t first = 0; first < used.count; first += SIMD_LANES) {
        slot_lanes slots = slots_from(used, first);
        vmatrix matrix = load_matrices(used.matrices, &slots);
        shape form = shape_of(axes_of(&matrix));
        store_matrices(scratch.normal_matrices, &slots, matrix_of(form.normal_matrix, form.sign));
    }
    return (ossa_skin_palette){.matrices = used.matrices,
                               .normal_matrices = scratch.normal_matrices};
}

// Dual quaternions

SIMD_INLINE vvec3 translation_of(const vmatrix *matrix) {
    return (vvec3){matrix->rows[0].w, matrix->rows[1].w, matrix->rows[2].w};
}

// (t, 0) times q, as ossa_quat_mul rounds it.
SIMD_INLINE vquat dual_part(vvec3 t, vquat q) {
    vquat sum = vquat_scale(q, vf_set(0));
    return (vquat){
        vf_neg_mul_add(t.z, q.y, vf_mul_add(t.y, q.z, vf_mul_add(t.x, q.w, sum.x))),
        vf_mul_add(t.z, q.x, vf_mul_add(t.y, q.w, vf_neg_mul_add(t.x, q.z, sum.y))),
        vf_mul_add(t.z, q.w, vf_neg_mul_add(t.y, q.x, vf_mul_add(t.x, q.y, sum.z))),
        vf_neg_mul_add(t.z, q.z, vf_neg_mul_add(t.y, q.y, vf_neg_mul_add(t.x, q.x, sum.w)))};
}

// The lone motion goes through a blend's arithmetic, so that a vertex gets the same bits in a block
// of one slot as in any other, and seams stay closed.
static void store_motions(ossa_palette_scratch scratch, const slot_lanes *slots,
                          const vquat *rotation, const vvec3 *translation, float scale) {
    const vquat parts[2] = {*rotation, dual_part(*translation, *rotation)};
    store_quads(scratch.motions, slots, parts, 2);
    vmotion alone = {vquat_add_scaled(vquat_zero(), parts[0], vf_set(1)),
                     vquat_add_scaled(vquat_zero(), parts[1], vf_set(1))};
    store_matrices(scratch.lone_motions, slots, vmatrix_from_motion(alone, vf_set(scale)));
}

// Succeeds when every matrix is a rotation times the same scale, as in most poses.
static bool split_uniformly(ossa_used_slots used, float scale, ossa_palette_scratch scratch) {
    for (uint32_t first = 0; first < used.count; first += SIMD_LANES) {
        slot_lanes slots = slots_from(used, first);
        vmatrix matrix = load_matrices(used.matrices, &slots);
        axes unit = axes_scale(axes_of(&matrix), vf_set(1 / scale));
        vquat rotation = quaternion_of(unit);
        axes error = axes_add_scaled(unit, axes_of_rotation(rotation), vf_set(-1));
        if (!vm_all(vf_less(mean_square(error),
                            vf_set(OSSA_STRETCH_TOLERANCE * OSSA_STRETCH_TOLERANCE)))) {
            return false;
        }
        // The error is made to vanish amid the slot's vertices, which may be far from the origin.
        vmatrix rows = matrix_of(error, vf_set(0));
        vvec3 miss = vmatrix_apply_vector(&rows, load_centers(&slots));
        vvec3 translation = vvec3_add_scaled(translation_of(&matrix), miss, vf_set(scale));
        store_motions(scratch, &slots, &rotation, &translation, scale);
    }
    return true;
}

static void split_stretches(ossa_used_slots used, ossa_palette_scratch scratch) {
    for (uint32_t first = 0; first < used.count; first += SIMD_LANES) {
        slot_lanes slots = slots_from(used, first);
        vmatrix matrix = load_matrices(used.matrices, &slots);
        shape form = shape_of(axes_of(&matrix));
        vquat rotation = quaternion_of(nearest_rotation(form.unit));
        vvec3 translation = translation_of(&matrix);
        store_motions(scratch, &slots, &rotation, &translation, 1);
        axes turn = axes_of_rotation(rotation);
        store_matrices(scratch.stretches, &slots,
                       matrix_of(stretch_of(axes_of(&matrix), turn), vf_set(0)));
        store_matrices(scratch.normal_matrices, &slots,
                       matrix_of(stretch_of(form.normal_matrix, turn), form.sign));
    }
}

static float scale_of(const ossa_matrix *matrix) {
    float sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += ossa_vec3_dot(ossa_matrix_column(matrix, i), ossa_matrix_column(matrix, i));
    }
    return sqrtf(sum * (1.0f / 3));
}

static ossa_skin_palette prepare_dual_quaternions(ossa_used_slots used,
                                                  ossa_palette_scratch scratch) {
    ossa_skin_palette palette = {
        .matrices = used.matrices,
        .motions = scratch.motions,
        .scale = used.count > 0 ? scale_of(&used.matrices[used.boxes->slot]) : 1,
        .lone_motions = scratch.lone_motions};
    if (!(palette.scale > 1e-15f && split_uniformly(used, palette.scale, scratch))) {
        split_stretches(used, scratch);
        palette.normal_matrices = scratch.normal_matrices;
        palette.stretches = scratch.stretches;
    }
    return palette;
}

const ossa_skin_palette_kernels OSSA_KERNEL(ossa_skin_palette_kernels) = {
    .prepare_linear = prepare_linear,
    .prepare_dual_quaternions = prepare_dual_quaternions,
};
