#version 450
// Bounds each character from its palette, as src/deform/bounds.c does, and tests it in each view.
#extension GL_GOOGLE_include_directive : require

#define INPUT_COUNT 4
#include "crowd.glsl"

// clang-format off
layout(local_size_x = OSSA_GPU_CROWD_THREADS) in;
INPUT(1) Views { vec4 planes[]; };
INPUT(2) Palettes { vec4 palette_rows[]; };
INPUT(3) Curves { float curves[]; };
OUTPUT(0) Bounds { float corners[]; };
OUTPUT(1) Seen { uint visibility[]; };
// clang-format on

const float LARGEST = 3.402823466e38, EPSILON = 1.1920929e-7, STRETCH_TOLERANCE = 1e-5;

struct bounds {
    vec3 low, high;
};

struct centered_box {
    vec3 center, extent;
};

mat3x4 slot_matrix(uint character, uint slot) {
    uint row = first_palette_row(character) + 3 * slot;
    return mat3x4(palette_rows[row], palette_rows[row + 1], palette_rows[row + 2]);
}

vec3 reach_of(mat3x4 matrix, vec3 extent) {
    return extent * mat3(abs(matrix[0].xyz), abs(matrix[1].xyz), abs(matrix[2].xyz));
}

centered_box morphed_box(uint at, bounds morph_reach) {
    vec3 low = data_vec4(at).xyz + morph_reach.low, high = data_vec4(at + 1).xyz + morph_reach.high;
    return centered_box((low + high) / 2, (high - low) / 2);
}

void add_box(inout bounds sum, centered_box box, mat3x4 matrix, float margin) {
    vec3 center = vec4(box.center, 1) * matrix, extent = reach_of(matrix, box.extent) + margin;
    sum = bounds(min(sum.low, center - extent), max(sum.high, center + extent));
}

// Moves `at` past the mesh's records.
bounds bound_mesh(uint character, inout uint at) {
    uvec4 words = data_quads[at++];
    ossa_gpu_bounded_mesh mesh = ossa_gpu_bounded_mesh(words.x, words.y, words.z, words.w);
    bounds reach = bounds(vec3(0), vec3(0)), sum = bounds(vec3(LARGEST), vec3(-LARGEST));
    for (uint i = 0; i < mesh.morph_count; i++, at += 2) {
        float weight = curves[first_curve(character) + data_quads[at].w];
        vec3 a = weight * data_vec4(at).xyz, b = weight * data_vec4(at + 1).xyz;
        reach = bounds(reach.low + min(a, b), reach.high + max(a, b));
    }
    float largest_terms = 0; // rounding grows with them
    for (uint i = 0; i < mesh.box_count; i++, at += 2) {
        centered_box box = morphed_box(at, reach);
        mat3x4 matrix = slot_matrix(character, data_quads[at].w);
        add_box(sum, box, matrix, 0);
        vec3 terms = reach_of(matrix, abs(box.center) + box.extent) +
                     abs(vec3(matrix[0].w, matrix[1].w, matrix[2].w));
        largest_terms = max(largest_terms, terms.x + terms.y + terms.z);
    }
    float margin = largest_terms * EPSILON * (4 + mesh.max_influences);
    if (crowd.dual_quaternions != 0 && mesh.box_count > 0) {
        for (uint seam = at; seam < at + 3 * mesh.seam_count; seam += 3) {
            centered_box box = morphed_box(seam, reach);
            mat3x4 heaviest = slot_matrix(character, data_quads[seam].w);
            mat3x4 gap = heaviest - slot_matrix(character, data_quads[seam + 1].w);
            float widest = length(abs(vec4(box.center, 1) * gap) + reach_of(gap, box.extent));
            add_box(sum, box, heaviest, data_vec4(seam + 2).x * widest);
        }
        margin += 4 * STRETCH_TOLERANCE * distance(sum.low, sum.high);
    }
    at += 3 * mesh.seam_count;
    return bounds(sum.low - margin, sum.high + margin);
}

bool sees(uint view, bounds box) {
    bool outside = box.low.x > box.high.x;
    for (uint side = 0; side < 6; side++) {
        vec4 plane = planes[crowd.upload / 4 + 6 * view + side];
        vec3 innermost = mix(box.low, box.high, greaterThan(plane.xyz, vec3(0)));
        outside = outside || dot(plane, vec4(innermost, 1)) < 0;
    }
    return !outside;
}

void main() {
    uint character =
        workgroup_index(crowd.row_length) * OSSA_GPU_CROWD_THREADS + gl_LocalInvocationIndex;
    if (character >= crowd.character_count) {
        return;
    }
    bounds box = bounds(vec3(LARGEST), vec3(-LARGEST));
    for (uint mesh = 0, at = crowd.meshes; mesh < crowd.mesh_count; mesh++) {
        bounds own = bound_mesh(character, at);
        box = bounds(min(box.low, own.low), max(box.high, own.high));
    }
    uint seen = 0;
    for (uint view = 0; view < crowd.upload_count; view++) {
        seen |= uint(sees(view, box)) << view;
    }
    visibility[crowd.visibility + character] = seen;
    uint corner = crowd.bounds + 6 * character;
    for (uint axis = 0; axis < 3; axis++) {
        corners[corner + axis] = box.low[axis];
        corners[corner + 3 + axis] = box.high[axis];
    }
}
