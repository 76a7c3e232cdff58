// Blends poses with one quad a joint.
#include "base/simd.h"
#include "pose/offset.h"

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

SIMD_INLINE void move_toward(float *quads, const float *target, vfloat weight, bool rotations) {
    vfloat under = vf_load(quads), over = vf_load(target);
    over = rotations ? align(over, under) : over;
    vfloat mixed = vf_mul_add(over, weight, vf_mul(under, vf_sub(vf_set(1), weight)));
    mixed = rotations ? unit_rotations(mixed) : mixed;
    vf_store(quads, vf_select(vf_less(vf_set(0), weight), mixed, under));
}

// A joint's three quads share their weight, and those that a mask leaves out cost nothing more.
static void override(const ossa_pose_layer *given, ossa_pose *pose) {
    const ossa_pose_layout layout = pose->layout;
    const ossa_pose_layer layer = *given;
    size_t plane = ossa_quad_start(&layout, OSSA_PLANE_TRANSLATIONS, 0);
    place at = {.plane = OSSA_PLANE_ROTATIONS};
    for (; at.start < plane; at.start += SIMD_LANES, at.index += SIMD_QUADS) {
        vfloat weight = layer_weight(&layout, &layer, at, 1);
        if (vm_count(vf_less(vf_set(0), weight)) > 0) {
            SIMD_UNROLL
            for (size_t p = 0; p < OSSA_PLANE_CURVES; p++) {
                size_t start = at.start + p * plane;
                move_toward(pose->quads + start, layer.pose->quads + start, weight,
                            p == OSSA_PLANE_ROTATIONS);
            }
        }
    }
    for (at = (place){OSSA_PLANE_CURVES, 0, 3 * plane}; at.index < layout.curve_count;
         advance(&layout, &at)) {
        move_toward(pose->quads + at.start, layer.pose->quads + at.start,
                    layer_weight(&layout, &layer, at, 1), false);
    }
}

// A rotation differs by a turn in the joint's own frame.
SIMD_INLINE vfloat turn_between(vfloat base, vfloat value) {
    static const float conjugate[4] = {-1, -1, -1, 1};
    return multiply_rotations(vf_mul(base, vf_load_quad(conjugate)), value);
}

SIMD_INLINE vfloat short_way(vfloat turn) {
    return vf_flip_sign(turn, VF_SWIZZLE(turn, 3, 3, 3, 3));
}

// Of any length. Its angle is exact at weights of 0 and 1, and close for a small turn.
SIMD_INLINE vfloat lerp_turn(vfloat turn, vfloat weight) {
    return vf_mul_add(vf_sub(turn, identity_rotations()), weight, identity_rotations());
}

// The sum of terms[i] * square^i.
SIMD_INLINE vfloat series(vfloat square, const float *terms, int count) {
    vfloat sum = vf_set(terms[count - 1]);
    SIMD_UNROLL
    for (int i = count - 2; i >= 0; i--) {
        sum = vf_mul_add(sum, square, vf_set(terms[i]));
    }
    return sum;
}

// The turn about the same axis by `weight` times the angle. Twice halving the quaternion's angle,
// with tan(a / 2) = sin a / (1 + cos a), leaves a tangent small enough for Taylor's series.
SIMD_INLINE vfloat scale_turn(vfloat turn, vfloat weight) {
    static const float arctangent[] = {1,        -1.0f / 3,  1.0f / 5,  -1.0f / 7,
                                       1.0f / 9, -1.0f / 11, 1.0f / 13, -1.0f / 15};
    static const float sine[] = {
        1, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880, -1.0f / 39916800.0f};
    static const float cosine[] = {1,           -1.0f / 2,    1.0f / 24,
                                   -1.0f / 720, 1.0f / 40320, -1.0f / 3628800};
    const vfloat one = vf_set(1), rounder = vf_set(0x1.8p23f);
    vfloat axis = vf_mul(turn, vf_sub(one, identity_rotations()));
    vfloat length = vf_sqrt(vf_max(vf_quad_dot(axis, axis), vf_set(1e-30f)));
    vfloat raised = vf_add(one, VF_SWIZZLE(turn, 3, 3, 3, 3));
    vfloat tangent = vf_div(length, vf_add(raised, vf_sqrt(vf_add(raised, raised))));
    vfloat quarter = vf_mul(tangent, series(vf_mul(tangent, tangent), arctangent, 8));
    vfloat angle = vf_mul(quarter, vf_mul(weight, vf_set(4)));

    // Half a turn of the quaternion is a whole one of the joint.
    vfloat laps = vf_sub(vf_add(vf_mul(angle, vf_set(1 / OSSA_PI)), rounder), rounder);
    angle = vf_neg_mul_add(laps, vf_set(OSSA_PI), angle);
    vfloat square = vf_mul(angle, angle);
    vfloat stretch = vf_div(vf_mul(angle, series(square, sine, 6)), length);
    return vf_mul_add(axis, stretch, vf_mul(identity_rotations(), series(square, cosine, 6)));
}

// Each lane's result follows from its own weight, whatever the width of the vector.
SIMD_INLINE vfloat weigh_turn(vfloat turn, vfloat weight) {
    vmask is_partial = vf_less(vf_set(0), vf_abs(vf_mul(weight, vf_sub(weight, vf_set(1)))));
    vfloat whole = lerp_turn(turn, weight);
    return vm_count(is_partial) == 0 ? whole
                                     : vf_select(is_partial, scale_turn(turn, weight), whole);
}

enum { MOST_SCALINGS = 16 };

SIMD_INLINE vfloat finite_scale(vfloat scale) {
    return vf_min(vf_max(scale, vf_set(-1e18f)), vf_set(1e18f));
}

// Nothing is a multiple of a reference that is hidden, so its ratio changes nothing.
SIMD_INLINE vfloat ratio_between(vfloat base, vfloat value) {
    vmask is_shown = vf_less(vf_set(1e-18f), vf_abs(base));
    vfloat one = vf_set(1);
    return finite_scale(vf_div(vf_select(is_shown, value, one), vf_select(is_shown, base, one)));
}

// Each whole unit of weight applies the ratio once, so that it never passes through zero.
SIMD_INLINE vfloat weigh_ratio(vfloat ratio, vfloat weight) {
    vfloat one = vf_set(1), factor = one;
    weight = vf_min(weight, vf_set(MOST_SCALINGS));
    for (vmask more = vf_less(one, weight); vm_count(more) > 0; more = vf_less(one, weight)) {
        factor = finite_scale(vf_mul(factor, vf_select(more, ratio, one)));
        weight = vf_select(more, vf_sub(weight, one), weight);
    }
    return finite_scale(vf_mul(factor, vf_mul_add(ratio, weight, vf_sub(one, weight))));
}

SIMD_INLINE void take_difference(const ossa_pose *reference, bool scales_divide, ossa_pose *pose) {
    const ossa_pose_layout layout = pose->layout;
    FOR_EACH_PLACE(at, &layout) {
        vfloat base = vf_load(reference->quads + at.start), value = vf_load(pose->quads + at.start);
        bool divides = scales_divide && at.plane == OSSA_PLANE_SCALES;
        vf_store(pose->quads + at.start, at.plane == OSSA_PLANE_ROTATIONS
                                             ? turn_between(base, value)
                                         : divides ? ratio_between(base, value)
                                                   : vf_sub(value, base));
    }
}

static void subtract(const ossa_pose *reference, ossa_pose *pose) {
    take_difference(reference, true, pose);
}

static void measure_offset(const ossa_pose *target, ossa_pose *pose) {
    take_difference(target, false, pose);
}

#define LARGEST_ADDED_WEIGHT 1e6f // a float can still count the laps of a turn

static void add(const ossa_pose_layer *difference, ossa_pose *pose) {
    const ossa_pose_layout layout = pose->layout;
    FOR_EACH_PLACE(at, &layout) {
        vfloat weight = layer_weight(&layout, difference, at, LARGEST_ADDED_WEIGHT);
        vfloat value = vf_load(pose->quads + at.start);
        vfloat change = vf_load(difference->pose->quads + at.start);
        if (at.plane == OSSA_PLANE_ROTATIONS) {
            value =
                unit_rotations(multiply_rotations(value, weigh_turn(short_way(change), weight)));
        } else if (at.plane == OSSA_PLANE_SCALES) {
            value = vf_mul(value, weigh_ratio(change, weight));
        } else {
            value = vf_mul_add(change, weight, value);
        }
        vf_store(pose->quads + at.start, value);
    }
}

// A scale that overshoots stops at zero, and does not turn its mesh inside out.
static void add_offset(const ossa_pose *offset, float share, ossa_pose *pose) {
    const ossa_pose_layout layout = pose->layout;
    vfloat weight = clamp(vf_set(share), LARGEST_ADDED_WEIGHT), zero = vf_set(0);
    FOR_EACH_PLACE(at, &layout) {
        vfloat base = vf_load(pose->quads + at.start), change = vf_load(offset->quads + at.start);
        vfloat value = vf_mul_add(change, weight, base);
        if (at.plane == OSSA_PLANE_ROTATIONS) {
            value = unit_rotations(multiply_rotations(base, lerp_turn(short_way(change), weight)));
        } else if (at.plane == OSSA_PLANE_SCALES) {
            value = vf_select(vf_less(base, zero), value, vf_max(value, zero));
        }
        vf_store(pose->quads + at.start, value);
    }
}

const ossa_blend_kernels OSSA_KERNEL(ossa_blend_kernels) = {accumulate, normalize, mean,
                                                            override,   subtract,  add};
const ossa_offset_kernels OSSA_KERNEL(ossa_offset_kernels) = {measure_offset, add_offset};
