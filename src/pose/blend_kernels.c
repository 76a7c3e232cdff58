// Blends poses with one quad a joint.
#include "base/simd.h"
#include "pose/kernels.h"

// One vector's worth of a pose.
typedef struct place {
    ossa_pose_plane plane;
    uint32_t index; // of its first joint, or first curve
    size_t start;   // of its first float
} place;

SIMD_INLINE place first_place(const ossa_pose_layout *layout) {
    return (place){.plane = layout->joint_count > 0 ? OSSA_PLANE_ROTATIONS : OSSA_PLANE_CURVES};
}

SIMD_INLINE void advance(const ossa_pose_layout *layout, place *at) {
    at->start += SIMD_LANES;
    at->index += at->plane == OSSA_PLANE_CURVES ? SIMD_LANES : SIMD_QUADS;
    if (at->plane != OSSA_PLANE_CURVES && at->index == layout->plane_quads) {
        at->plane++;
        at->index = 0;
    }
}

#define FOR_EACH_PLACE(at, layout)                                                                 \
    for (place(at) = first_place(layout); (at).start < (size_t)(layout)->quad_count * 4;           \
         advance(layout, &(at)))

// A mask has no padding, so its last vector is read through a copy.
SIMD_INLINE vfloat load_mask(const ossa_pose_layout *layout, const float *mask, place at) {
    bool curves = at.plane == OSSA_PLANE_CURVES;
    uint32_t count = curves ? layout->curve_count : layout->joint_count;
    uint32_t wanted = curves ? SIMD_LANES : SIMD_QUADS;
    const float *factors = curves ? mask + layout->joint_count : mask;
    if (at.index + wanted <= count) {
        return curves ? vf_load(factors + at.index) : vf_load_spread(factors + at.index);
    }
    float tail[SIMD_LANES] = {0};
    for (uint32_t i = at.index; i < count; i++) {
        tail[i - at.index] = factors[i];
    }
    return curves ? vf_load(tail) : vf_load_spread(tail);
}

SIMD_INLINE vfloat clamp(vfloat v, float high) {
    return vf_min(vf_max(v, vf_set(0)), vf_set(high)); // NaN becomes 0
}

SIMD_INLINE vfloat layer_weight(const ossa_pose_layout *layout, const ossa_pose_layer *layer,
                                place at, float limit) {
    vfloat weight = clamp(vf_set(layer->weight), limit);
    return layer->mask ? vf_mul(weight, clamp(load_mask(layout, layer->mask, at), 1)) : weight;
}

SIMD_INLINE vfloat identity_rotations(void) {
    static const float identity[4] = {0, 0, 0, 1};
    return vf_load_quad(identity);
}

SIMD_INLINE vfloat unit_rotations(vfloat rotations) {
    vfloat norm = vf_quad_dot(rotations, rotations), tiny = vf_set(1e-30f);
    vfloat unit = vf_mul(rotations, vf_inverse_sqrt(vf_max(norm, tiny)));
    return vf_select(vf_less(tiny, norm), unit, identity_rotations());
}

// `rotations`, on the same side of the sphere as `guide`.
SIMD_INLINE vfloat align(vfloat rotations, vfloat guide) {
    return vf_flip_sign(rotations, vf_quad_dot(rotations, guide));
}

SIMD_INLINE vfloat multiply_rotations(vfloat a, vfloat b) {
    static const float signs[3][4] = {{1, -1, 1, -1}, {1, 1, -1, -1}, {-1, 1, 1, -1}};
    vfloat by_x = vf_mul(VF_SWIZZLE(b, 3, 2, 1, 0), vf_load_quad(signs[0]));
    vfloat by_y = vf_mul(VF_SWIZZLE(b, 2, 3, 0, 1), vf_load_quad(signs[1]));
    vfloat by_z = vf_mul(VF_SWIZZLE(b, 1, 0, 3, 2), vf_load_quad(signs[2]));
    vfloat product = vf_mul(VF_SWIZZLE(a, 3, 3, 3, 3), b);
    product = vf_mul_add(VF_SWIZZLE(a, 0, 0, 0, 0), by_x, product);
    product = vf_mul_add(VF_SWIZZLE(a, 1, 1, 1, 1), by_y, product);
    return vf_mul_add(VF_SWIZZLE(a, 2, 2, 2, 2), by_z, product);
}

SIMD_INLINE void mix(float *sum, vfloat sum_weight, vfloat addend, vfloat weight) {
    vf_store(sum, vf_mul_add(addend, weight, vf_mul(vf_load(sum), sum_weight)));
}

static void accumulate(const ossa_pose_layout *layout, uint32_t moved_quads, float *sum,
                       float sum_weight, const float *addend, float weight) {
    vfloat kept_share = vf_set(sum_weight), added_share = vf_set(weight);
    size_t rotations_end = ossa_quad_start(layout, OSSA_PLANE_TRANSLATIONS, 0);
    size_t curves = ossa_quad_start(layout, OSSA_PLANE_CURVES, 0);
    size_t moved_end = (size_t)moved_quads * 4, end = curves + layout->curve_count, i = 0;
    for (; i < rotations_end && i < moved_end; i += SIMD_LANES) {
        mix(sum + i, kept_share, align(vf_load(addend + i), vf_load(sum + i)), added_share);
    }
    for (; i < moved_end; i += SIMD_LANES) {
        mix(sum + i, kept_share, vf_load(addend + i), added_share);
    }
    for (i = curves; i < end; i += SIMD_LANES) {
        mix(sum + i, kept_share, vf_load(addend + i), added_share);
    }
}

static void normalize(const ossa_pose_layout *layout, float *quads) {
    size_t end = ossa_quad_start(layout, OSSA_PLANE_TRANSLATIONS, 0);
    for (size_t i = 0; i < end; i += SIMD_LANES) {
        vf_store(quads + i, unit_rotations(vf_load(quads + i)));
    }
}

static void mean(const ossa_baked_skeleton *skeleton, const ossa_pose_layer *layers,
                 uint32_t layer_count, float *result) {
    const ossa_pose_layout *layout = &skeleton->layout;
    vfloat smallest = vf_set(OSSA_SMALLEST_WEIGHT);
    FOR_EACH_PLACE(at, layout) {
        bool rotations = at.plane == OSSA_PLANE_ROTATIONS;
        vfloat total = vf_set(0), sum = vf_set(0);
        for (uint32_t i = 0; i < layer_count; i++) {
            total = vf_add(total, layer_weight(layout, &layers[i], at, OSSA_LARGEST_WEIGHT));
        }
        vfloat inverse_total = vf_div(vf_set(1), vf_max(total, smallest));
        for (uint32_t i = 0; i < layer_count; i++) {
            if (layers[i].weight > 0) {
                vfloat weight = layer_weight(layout, &layers[i], at, OSSA_LARGEST_WEIGHT);
                vfloat value = vf_load(layers[i].pose->quads + at.start);
                value = rotations ? align(value, sum) : value;
                sum = vf_mul_add(value, vf_mul(weight, inverse_total), sum);
            }
        }
        vfloat rest = vf_load(ossa_rest_quads(skeleton) + at.start);
        sum = rotations ? unit_rotations(sum) : sum;
        vf_store(result + at.start, vf_select(vf_less(smallest, total), sum, rest));
    }
}

static void override(const ossa_pose_layer *layer, ossa_pose *pose) {
    const ossa_pose_layout layout = pose->layout;
    FOR_EACH_PLACE(at, &layout) {
        bool rotations = at.plane == OSSA_PLANE_ROTATIONS;
        vfloat weight = layer_weight(&layout, layer, at, 1);
        vfloat under = vf_load(pose->quads + at.start);
        vfloat over = vf_load(layer->pose->quads + at.start);
        over = rotations ? align(over, under) : over;
        vfloat mixed = vf_mul_add(over, weight, vf_mul(under, vf_sub(vf_set(1), weight)));
        mixed = rotations ? unit_rotations(mixed) : mixed;
        vf_store(pose->quads + at.start, vf_select(vf_less(vf_set(0), weight), mixed, under));
    }
}

// Rotations differ by a turn in the joint's own frame. Scales differ by subtraction like the rest,
// which still gives the pose back when the reference has a scale of zero.
static void subtract(const ossa_pose *reference, ossa_pose *pose) {
    static const float conjugate[4] = {-1, -1, -1, 1};
    const ossa_pose_layout layout = pose->layout;
    FOR_EACH_PLACE(at, &layout) {
        vfloat base = vf_load(reference->quads + at.start), value = vf_load(pose->quads + at.start);
        vf_store(pose->quads + at.start,
                 at.plane == OSSA_PLANE_ROTATIONS
                     ? multiply_rotations(vf_mul(base, vf_load_quad(conjugate)), value)
                     : vf_sub(value, base));
    }
}

static void add(const ossa_pose_layer *difference, ossa_pose *pose) {
    const ossa_pose_layout layout = pose->layout;
    const float largest_weight = 1e9f; // its square is still finite
    FOR_EACH_PLACE(at, &layout) {
        vfloat weight = layer_weight(&layout, difference, at, largest_weight);
        vfloat base = vf_load(pose->quads + at.start);
        vfloat change = vf_load(difference->pose->quads + at.start);
        if (at.plane == OSSA_PLANE_ROTATIONS) {
            vfloat none = identity_rotations();
            vfloat shortest = vf_flip_sign(change, VF_SWIZZLE(change, 3, 3, 3, 3));
            vfloat turn = vf_mul_add(vf_sub(shortest, none), weight, none);
            vf_store(pose->quads + at.start, unit_rotations(multiply_rotations(base, turn)));
        } else {
            vf_store(pose->quads + at.start, vf_mul_add(change, weight, base));
        }
    }
}

const ossa_blend_kernels OSSA_KERNEL(ossa_blend_kernels) = {accumulate, normalize, mean,
                                                            override,   subtract,  add};
