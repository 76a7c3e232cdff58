// Directions and quaternions.
#include <ossa/math.h>

// In double precision, where no float's square overflows or vanishes.
static double length_of(double x, double y, double z, double w) {
    return sqrt(x * x + y * y + z * z + w * w);
}

ossa_vec3 ossa_vec3_normalize(ossa_vec3 v, ossa_vec3 fallback) {
    double length = length_of(v.x, v.y, v.z, 0);
    if (!(length > 0 && isfinite(length))) {
        return fallback;
    }
    double inverse = 1 / length;
    return (ossa_vec3){(float)(v.x * inverse), (float)(v.y * inverse), (float)(v.z * inverse)};
}

ossa_vec3 ossa_vec3_perpendicular(ossa_vec3 v) {
    ossa_vec3 across =
        fabsf(v.x) > fabsf(v.z) ? (ossa_vec3){-v.y, v.x, 0} : (ossa_vec3){0, -v.z, v.y};
    return ossa_vec3_normalize(across, (ossa_vec3){1, 0, 0});
}

ossa_quat ossa_quat_normalize(ossa_quat q) {
    double length = length_of(q.x, q.y, q.z, q.w);
    if (!(length > 0 && isfinite(length))) {
        return ossa_quat_identity();
    }
    double inverse = 1 / length;
    return (ossa_quat){(float)(q.x * inverse), (float)(q.y * inverse), (float)(q.z * inverse),
                       (float)(q.w * inverse)};
}

ossa_quat ossa_quat_from_axis_angle(ossa_vec3 unit_axis, float angle) {
    ossa_vec3 v = ossa_vec3_scale(unit_axis, ossa_sin(angle / 2));
    return (ossa_quat){v.x, v.y, v.z, ossa_cos(angle / 2)};
}

ossa_quat ossa_quat_from_rotation_vector(ossa_vec3 v) {
    float angle = ossa_vec3_length(v);
    if (!(angle > 1e-12f && isfinite(angle))) {
        return ossa_quat_identity();
    }
    return ossa_quat_from_axis_angle(ossa_vec3_scale(v, 1 / angle), angle);
}

ossa_vec3 ossa_quat_to_rotation_vector(ossa_quat q) {
    ossa_vec3 axis = {q.x, q.y, q.z};
    float sine = ossa_vec3_length(axis);
    if (!(sine > 1e-12f)) {
        return (ossa_vec3){0, 0, 0};
    }
    float angle = 2 * ossa_atan2(sine, fabsf(q.w));
    return ossa_vec3_scale(axis, (q.w < 0 ? -angle : angle) / sine);
}

ossa_quat ossa_quat_between(ossa_vec3 from, ossa_vec3 to) {
    // Products of floats are exact in double, so nearly opposite directions keep their axis.
    double x = (double)from.y * to.z - (double)from.z * to.y;
    double y = (double)from.z * to.x - (double)from.x * to.z;
    double z = (double)from.x * to.y - (double)from.y * to.x;
    double dot = (double)from.x * to.x + (double)from.y * to.y + (double)from.z * to.z;
    double lengths = length_of(x, y, z, dot);
    if (!(lengths > 0 && isfinite(lengths))) {
        return ossa_quat_identity();
    }
    double w = lengths + dot;
    double length = length_of(x, y, z, w);
    if (length < 1e-9 * lengths) {
        ossa_vec3 axis = ossa_vec3_perpendicular(from);
        return (ossa_quat){axis.x, axis.y, axis.z, 0};
    }
    return (ossa_quat){(float)(x / length), (float)(y / length), (float)(z / length),
                       (float)(w / length)};
}

static ossa_quat weighted_sum(ossa_quat a, float a_weight, ossa_quat b, float b_weight) {
    return (ossa_quat){a.x * a_weight + b.x * b_weight, a.y * a_weight + b.y * b_weight,
                       a.z * a_weight + b.z * b_weight, a.w * a_weight + b.w * b_weight};
}

ossa_quat ossa_quat_nlerp(ossa_quat a, ossa_quat b, float amount) {
    float side = ossa_quat_dot(a, b) < 0 ? -1.0f : 1.0f;
    return ossa_quat_normalize(weighted_sum(a, 1 - amount, b, side * amount));
}

ossa_quat ossa_quat_slerp(ossa_quat a, ossa_quat b, float amount) {
    float cosine = ossa_quat_dot(a, b);
    if (fabsf(cosine) > 0.99995f) {
        return ossa_quat_nlerp(a, b, amount); // the same to float precision
    }
    float side = cosine < 0 ? -1.0f : 1.0f;
    float angle = ossa_acos(fabsf(cosine));
    return ossa_quat_normalize(
        weighted_sum(a, ossa_sin((1 - amount) * angle), b, side * ossa_sin(amount * angle)));
}
