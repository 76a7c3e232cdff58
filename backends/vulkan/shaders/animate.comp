#version 450
// From each character's layers to its palette and curves, with a thread for each joint.
//
// A workgroup takes as many whole characters as it has threads for. It composes the hierarchy in
// shared memory by doubling: each round multiplies a joint by the ancestor that it has reached, and
// goes on to the one which that had reached. A skeleton too large for that is taken in passes,
// which find the earlier passes' joints in the joints buffer.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#include "crowd.glsl"
#include "sample.glsl"

// clang-format off
layout(local_size_x_id = 0) in;
layout(binding = OSSA_VK_BINDING_CHARACTERS) readonly buffer Placements { vec4 placements[]; };
layout(binding = OSSA_VK_BINDING_CHARACTERS) readonly buffer Layers { uvec2 layers[]; };
layout(binding = OSSA_VK_BINDING_CROWD_PALETTES) writeonly buffer Palettes { vec4 palette_rows[]; };
layout(binding = OSSA_VK_BINDING_CROWD_CURVES) writeonly buffer Curves { float curves[]; };
layout(binding = OSSA_VK_BINDING_JOINTS) coherent buffer Joints { vec4 joint_rows[]; };
// clang-format on

shared vec4 shared_rows[3 * gl_WorkGroupSize.x];
shared uint shared_ancestors[gl_WorkGroupSize.x];

// Blending

struct layer {
    uint clip;
    float time, weight;
};

uint record_of(uint character) {
    return crowd.starts[OSSA_VK_BINDING_CHARACTERS] / 4 + 4 * character;
}

layer load_layer(uint character, uint index) {
    uvec2 words = layers[2 * record_of(character) + 4 + index];
    bool after_start = words.x <= 0x7F800000; // neither negative nor NaN
    return layer(min(words.y & 0xFFFF, crowd.clip_count),
                 after_start ? uintBitsToFloat(words.x) : 0, float(words.y >> 16));
}

// Quads that are given the weights of several layers.
struct blend {
    vec4 rotation, translation, scale;
};

blend sample_joint(layer from, uint joint) {
    return blend(sample_quad(from.clip, joint, from.time, true),
                 sample_quad(from.clip, crowd.plane_quads + joint, from.time, false),
                 sample_quad(from.clip, 2 * crowd.plane_quads + joint, from.time, false));
}

// The rotation need not be of unit length.
mat3x4 matrix_of(vec4 q, vec3 translation, vec3 scale) {
    vec3 twice = q.xyz * (2 / max(dot(q, q), 1e-30));
    vec3 square = q.xyz * twice, mixed = q.yzx * twice.zxy, turn = q.w * twice;
    vec3 diagonal = 1 - square.yzx - square.zxy, sum = mixed + turn, difference = mixed - turn;
    return mat3x4(vec4(vec3(diagonal.x, difference.z, sum.y) * scale, translation.x),
                  vec4(vec3(sum.z, diagonal.y, difference.x) * scale, translation.y),
                  vec4(vec3(difference.y, sum.x, diagonal.z) * scale, translation.z));
}

// The layer to blend next, from `index` on. When none has a weight, the rest pose stands in.
bool next_layer(uint character, inout uint index, inout float total, out layer found) {
    while (index < 4) {
        found = load_layer(character, index++);
        if (found.weight > 0) {
            total += found.weight;
            return true;
        }
    }
    if (total > 0) {
        return false;
    }
    found = layer(crowd.clip_count, 0, 1);
    total = 1;
    return true;
}

mat3x4 local_matrix(uint character, uint joint) {
    blend sum = blend(vec4(0), vec4(0), vec4(0));
    uint index = 0;
    float total = 0;
    for (layer from; next_layer(character, index, total, from);) {
        blend own = sample_joint(from, joint);
        sum.rotation += own.rotation * (dot(own.rotation, sum.rotation) < 0 ? -1 : 1) * from.weight;
        sum.translation += own.translation * from.weight;
        sum.scale += own.scale * from.weight;
    }
    return matrix_of(sum.rotation, sum.translation.xyz / total, sum.scale.xyz / total);
}

void write_curves(uint character, uint quad) {
    vec4 sum = vec4(0);
    uint index = 0;
    float total = 0;
    for (layer from; next_layer(character, index, total, from);) {
        sum += sample_quad(from.clip, 3 * crowd.plane_quads + quad, from.time, false) * from.weight;
    }
    for (uint curve = 4 * quad; curve < min(4 * quad + 4, crowd.curve_count); curve++) {
        curves[first_curve(character) + curve] = sum.x / total;
        sum = sum.yzwx;
    }
}

// Composing

vec4 row_times(vec4 row, mat3x4 matrix) {
    return matrix * row.xyz + vec4(0, 0, 0, row.w);
}

mat3x4 multiply(mat3x4 left, mat3x4 right) {
    return mat3x4(row_times(left[0], right), row_times(left[1], right), row_times(left[2], right));
}

uint first_joint_row(uint character) {
    return crowd.starts[OSSA_VK_BINDING_JOINTS] / 4 + 3 * character * crowd.joint_count;
}

// The world matrix of a parent that is not in this pass.
mat3x4 outer_matrix(uint character, uint parent) {
    if (parent == OSSA_NONE) {
        vec4 place = placements[record_of(character)];
        return matrix_of(placements[record_of(character) + 1], place.xyz, place.www);
    }
    uint row = first_joint_row(character) + 3 * parent;
    return mat3x4(joint_rows[row], joint_rows[row + 1], joint_rows[row + 2]);
}

void share(mat3x4 matrix, uint ancestor) {
    uint thread = gl_LocalInvocationIndex;
    shared_rows[3 * thread] = matrix[0];
    shared_rows[3 * thread + 1] = matrix[1];
    shared_rows[3 * thread + 2] = matrix[2];
    shared_ancestors[thread] = ancestor;
}

// Leaves the world matrix of each thread's joint in shared memory. The pass begins at
// `first_joint`.
void compose(bool working, uint character, uint first_joint, uint joint) {
    mat3x4 matrix = mat3x4(0);
    uint ancestor = OSSA_NONE; // a thread
    if (working) {
        matrix = local_matrix(character, joint);
        uint parent = data_words[4 * crowd.parents + joint];
        if (parent == OSSA_NONE || parent < first_joint) {
            matrix = multiply(outer_matrix(character, parent), matrix);
        } else {
            ancestor = gl_LocalInvocationIndex - (joint - parent);
        }
    }
    share(matrix, ancestor);
    for (uint round = 0; round < crowd.rounds; round++) {
        barrier();
        bool climbs = ancestor != OSSA_NONE;
        if (climbs) {
            uint row = 3 * ancestor;
            matrix = multiply(mat3x4(shared_rows[row], shared_rows[row + 1], shared_rows[row + 2]),
                              matrix);
            ancestor = shared_ancestors[ancestor];
        }
        barrier();
        if (climbs) {
            share(matrix, ancestor);
        }
    }
    barrier();
}

// A thread takes a row rather than a matrix, so that its stores coalesce.
void write_palettes(uint first, uint count, bool in_passes) {
    for (uint row = gl_LocalInvocationIndex; row < 3 * crowd.slot_count;
         row += gl_WorkGroupSize.x) {
        uint slot = row / 3, bind = crowd.inverse_binds + 3 * slot;
        uint joint_row = 3 * data_words[4 * crowd.slot_joints + slot] + row % 3;
        mat3x4 inverse_bind = mat3x4(data_vec4(bind), data_vec4(bind + 1), data_vec4(bind + 2));
        for (uint member = 0; member < count; member++) {
            vec4 world = in_passes ? joint_rows[first_joint_row(first) + joint_row]
                                   : shared_rows[3 * member * crowd.joint_count + joint_row];
            palette_rows[first_palette_row(first + member) + row] = row_times(world, inverse_bind);
        }
    }
}

void main() {
    const uint size = gl_WorkGroupSize.x, thread = gl_LocalInvocationIndex;
    uint first = workgroup_index() * crowd.members;
    if (first >= crowd.character_count) {
        return;
    }
    uint count = min(crowd.members, crowd.character_count - first);
    uint curve_quads = (crowd.curve_count + 3) / 4;
    for (uint quad = thread; quad < count * curve_quads; quad += size) {
        write_curves(first + quad / curve_quads, quad % curve_quads);
    }
    uint joint_total = count * crowd.joint_count;
    for (uint start = 0; start < joint_total; start += size) {
        uint own = start + thread, member = own / crowd.joint_count;
        compose(own < joint_total, first + member, start, own - member * crowd.joint_count);
        if (crowd.writes_joints != 0) {
            for (uint row = thread; row < 3 * min(size, joint_total - start); row += size) {
                joint_rows[first_joint_row(first) + 3 * start + row] = shared_rows[row];
            }
            memoryBarrierBuffer();
            barrier();
        }
    }
    write_palettes(first, count, joint_total > size);
}
