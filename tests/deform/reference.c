// Morphing and skinning as the textbooks write them: one vertex at a time, in double precision.
#include "deform/rig.h"

// A quaternion; a vector has a w of zero.
typedef struct quaternion {
    double x, y, z, w;
} quaternion;

typedef struct vertex {
    quaternion position, normal, tangent;
    double handedness;
} vertex;

static quaternion widen(ossa_vec3 v) {
    return (quaternion){v.x, v.y, v.z, 0};
}

static ossa_vec3 narrow(quaternion q) {
    return (ossa_vec3){(float)q.x, (float)q.y, (float)q.z};
}

static quaternion add_scaled(quaternion a, quaternion b, double factor) {
    return (quaternion){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor,
                        a.w + b.w * factor};
}

static quaternion scale(quaternion q, double factor) {
    return add_scaled((quaternion){0}, q, factor);
}

static double dot(quaternion a, quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static quaternion unit(quaternion q) {
    return scale(q, 1 / sqrt(dot(q, q)));
}

static quaternion conjugate(quaternion q) {
    return (quaternion){-q.x, -q.y, -q.z, q.w};
}

static quaternion multiply(quaternion a, quaternion b) {
    quaternion product = scale(b, a.w);
    product = add_scaled(product, (quaternion){b.w, -b.z, b.y, -b.x}, a.x);
    product = add_scaled(product, (quaternion){b.z, b.w, -b.x, -b.y}, a.y);
    return add_scaled(product, (quaternion){-b.y, b.x, b.w, -b.z}, a.z);
}

static quaternion rotate(quaternion rotation, quaternion v) {
    return multiply(multiply(rotation, v), conjugate(rotation));
}

static quaternion column(const ossa_matrix *matrix, int index) {
    return widen(ossa_matrix_column(matrix, index));
}

static quaternion apply(const ossa_matrix *matrix, quaternion v) {
    quaternion sum = add_scaled(scale(column(matrix, 0), v.x), column(matrix, 1), v.y);
    return add_scaled(sum, column(matrix, 2), v.z);
}

// A normal is the cross product of two directions on the surface, which move as tangents do.
static vertex transform(const ossa_matrix *matrix, vertex rest) {
    quaternion first = multiply(rest.normal, (quaternion){0.36, 0.48, 0.8, 0});
    first.w = 0;
    first = unit(first);
    quaternion normal = multiply(apply(matrix, first), apply(matrix, multiply(rest.normal, first)));
    normal.w = 0;
    double sign = dot(normal, apply(matrix, rest.normal)) < 0 ? -1 : 1, squares = 0;
    for (int i = 0; i < 3; i++) {
        squares += dot(column(matrix, i), column(matrix, i));
    }
    return (vertex){add_scaled(apply(matrix, rest.position), column(matrix, 3), 1),
                    scale(normal, sign / sqrt(squares / 3)), apply(matrix, rest.tangent), sign};
}

static vertex morph(const test_rig *rig, uint32_t index) {
    const ossa_scene_primitive *source = rig->source;
    ossa_vec4 tangent = source->tangents ? source->tangents[index] : (ossa_vec4){1, 0, 0, 1};
    vertex sum = {widen(source->positions[index]),
                  widen(source->normals[index]),
                  {tangent.x, tangent.y, tangent.z, 0},
                  tangent.w};
    for (uint32_t m = 0; m < source->morph_count; m++) {
        const ossa_scene_morph *target = &source->morphs[m];
        for (uint32_t i = 0; i < target->count; i++) {
            double weight = target->vertices[i] == index ? rig->curves[m] : 0;
            if (weight != 0 && target->positions) {
                sum.position = add_scaled(sum.position, widen(target->positions[i]), weight);
            }
            if (weight != 0 && target->normals) {
                sum.normal = add_scaled(sum.normal, widen(target->normals[i]), weight);
            }
            if (weight != 0 && target->tangents) {
                sum.tangent = add_scaled(sum.tangent, widen(target->tangents[i]), weight);
            }
        }
    }
    return sum;
}

typedef struct influences {
    uint32_t count;
    const uint16_t *slots;
    const float *weights;
} influences;

static double total_weight(influences list, uint32_t slot) {
    double sum = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        sum += slot == OSSA_NONE || list.slots[i] == slot ? list.weights[i] : 0;
    }
    return sum;
}

static vertex add_vertex(vertex sum, vertex added, double weight) {
    return (vertex){add_scaled(sum.position, added.position, weight),
                    add_scaled(sum.normal, added.normal, weight),
                    add_scaled(sum.tangent, added.tangent, weight),
                    sum.handedness + added.handedness * weight};
}

static vertex skin_linear(const test_rig *rig, influences list, vertex rest) {
    vertex sum = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        double weight = list.weights[i] / total_weight(list, OSSA_NONE);
        sum = add_vertex(sum, transform(&rig->palette[list.slots[i]], rest), weight);
    }
    return sum;
}

static quaternion rotation_of(const test_rig *rig, uint32_t slot) {
    ossa_quat q = rig->parts[slot].rotation;
    return unit((quaternion){q.x, q.y, q.z, q.w});
}

// Kavan's blend of rigid motions. A slot's is the one with its rotation that takes this vertex to
// where its matrix does, which for a rigid matrix is the matrix itself.
static vertex skin_dual_quaternion(const test_rig *rig, influences list, vertex rest) {
    uint32_t heaviest = list.slots[0];
    for (uint32_t i = 1; i < list.count; i++) {
        bool heavier = total_weight(list, list.slots[i]) > total_weight(list, heaviest);
        heaviest = heavier ? list.slots[i] : heaviest;
    }
    quaternion real = {0}, dual = {0};
    vertex sum = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t slot = list.slots[i];
        quaternion rotation = rotation_of(rig, slot);
        quaternion moved = transform(&rig->palette[slot], rest).position;
        quaternion translation = add_scaled(moved, rotate(rotation, rest.position), -1);
        double weight =
            list.weights[i] * (dot(rotation, rotation_of(rig, heaviest)) < 0 ? -1.0f : 1.0f);
        real = add_scaled(real, rotation, weight);
        dual = add_scaled(dual, multiply(translation, rotation), weight / 2);
        sum = add_vertex(sum, transform(&rig->parts[slot].stretch, rest), list.weights[i]);
    }
    quaternion translation = scale(multiply(dual, conjugate(real)), 2 / dot(real, real));
    return (vertex){add_scaled(rotate(unit(real), rest.position), translation, 1),
                    rotate(real, sum.normal), rotate(real, sum.tangent), sum.handedness};
}

void rig_reference(const test_rig *rig, ossa_skinning skinning, rig_output output) {
    uint32_t width = rig->source->influence_count;
    for (uint32_t i = 0; i < rig->mesh.vertex_count; i++) {
        uint32_t index = rig->mesh.source_vertices[i];
        influences list = {width, rig->source->slots + index * width,
                           rig->source->weights + index * width};
        vertex rest = morph(rig, index);
        vertex moved = skinning == OSSA_SKINNING_LINEAR ? skin_linear(rig, list, rest)
                                                        : skin_dual_quaternion(rig, list, rest);
        ossa_vec3 tangent = narrow(unit(moved.tangent));
        double handedness = moved.handedness < 0 ? -rest.handedness : rest.handedness;
        output.positions[i] = narrow(moved.position);
        output.normals[i] = narrow(unit(moved.normal));
        output.tangents[i] = (ossa_vec4){tangent.x, tangent.y, tangent.z, (float)handedness};
    }
}
