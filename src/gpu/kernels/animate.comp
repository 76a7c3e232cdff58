#version 450
// From each character's layers to its palette and curves, with a thread for each joint.
//
// A workgroup finds the rows of keys for a batch of characters, and then takes as many members of
// it at a time as it has threads for. It composes the hierarchy in
// shared memory as Sklansky's prefix sum does: in round r, a joint whose depth has bit r set is
// multiplied by the last ancestor whose depth has it clear. No round writes what it reads. A
// skeleton too large for that is taken in passes, which find the earlier ones in the joints buffer.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

#define INPUT_COUNT 1
#include "crowd.glsl"

#ifdef PORTABLE
layout(local_size_x = OSSA_GPU_MOST_THREADS) in;
#else
layout(local_size_x_id = 0) in;
#endif
OPTION(1, JOINT_COUNT);
OPTION(2, MEMBERS);
OPTION(3, COMPRESSED);

// clang-format off
OUTPUT(0) Characters { uvec4 characters[]; };
OUTPUT(1) Palettes { vec4 palette_rows[]; };
OUTPUT(2) Curves { float curves[]; };
coherent OUTPUT(3) Joints { vec4 joint_rows[]; };
    // clang-format on

#include "sample.glsl"

#include "clock.glsl"

shared vec4 shared_rows[3 * gl_WorkGroupSize.x];
shared vec4 placement_rows[3 * OSSA_GPU_MOST_BATCH];
shared uvec4 cursors[4 * OSSA_GPU_MOST_BATCH];
shared float times[4 * OSSA_GPU_MOST_BATCH];

// Blending

// The rotation need not be of unit length.
mat3x4 matrix_of(vec4 q, vec3 translation, vec3 scale) {
    vec3 twice = q.xyz * (2 / max(dot(q, q), 1e-30));
    vec3 square = q.xyz * twice, mixed = q.yzx * twice.zxy, turn = q.w * twice;
    vec3 diagonal = 1 - square.yzx - square.zxy, sum = mixed + turn, difference = mixed - turn;
    return mat3x4(vec4(vec3(diagonal.x, difference.z, sum.y) * scale, translation.x),
                  vec4(vec3(sum.z, diagonal.y, difference.x) * scale, translation.y),
                  vec4(vec3(difference.y, sum.x, diagonal.z) * scale, translation.z));
}

// Four threads for each character share its layers and its placement with the others.
void start_characters(uint first, uint count) {
    for (uint layer = gl_LocalInvocationIndex; layer < 4 * count; layer += gl_WorkGroupSize.x) {
        uint member = layer / 4,
             record = crowd.characters / 4 + OSSA_GPU_CHARACTER_QUADS * (first + member);
        vec4 place = uintBitsToFloat(characters[record]),
             rotation = uintBitsToFloat(characters[record + 1]);
        float time;
        cursor at = play_layer(record + 2, layer % 4, time);
        cursors[layer] = uvec4(at.table, at.row, floatBitsToUint(vec2(at.share, at.weight)));
        times[layer] = time;
        if (layer % 4 == 0) {
            mat3x4 placement = matrix_of(rotation, place.xyz, place.www);
            for (int row = 0; row < 3; row++) {
                placement_rows[3 * member + row] = placement[row];
            }
        }
    }
    barrier();
}

cursor cursor_of(uint layer) {
    uvec4 words = cursors[layer];
    return cursor(words.x, words.y, uintBitsToFloat(words.z), uintBitsToFloat(words.w));
}

mat3x4 local_matrix(uint member, uint joint) {
    vec4 rotation = vec4(0);
    vec3 translation = vec3(0), scale = vec3(0);
    [[dont_unroll]] for (uint layer = 4 * member; layer < 4 * member + 4; layer++) {
        cursor at = cursor_of(layer);
        if (at.weight > 0) {
            uvec4 sources = data_quads[at.table + joint];
            vec4 own = sample_source(sources.x, at, times[layer], true);
            rotation += own * (dot(own, rotation) < 0 ? -at.weight : at.weight);
            translation += sample_source(sources.y, at, times[layer], false).xyz * at.weight;
            scale += sample_source(sources.z, at, times[layer], false).xyz * at.weight;
        }
    }
    return matrix_of(rotation, translation, scale);
}

void write_curves(uint first, uint member, uint quad) {
    vec4 sum = vec4(0);
    for (uint layer = 4 * member; layer < 4 * member + 4; layer++) {
        cursor at = cursor_of(layer);
        if (at.weight > 0) {
            sum += sample_source(data_word(at.table + JOINT_COUNT, quad), at, times[layer], false) *
                   at.weight;
        }
    }
    for (uint curve = 4 * quad; curve < min(4 * quad + 4, crowd.curve_count); curve++) {
        curves[first_curve(first + member) + curve] = sum.x;
        sum = sum.yzwx;
    }
}

// Composing

vec4 row_times(vec4 row, mat3x4 matrix) {
    return vec4(0, 0, 0, row.w) + row.x * matrix[0] + row.y * matrix[1] + row.z * matrix[2];
}

mat3x4 multiply(vec4 left[3], mat3x4 right) {
    return mat3x4(row_times(left[0], right), row_times(left[1], right), row_times(left[2], right));
}

#define ROWS(array, first) vec4[](array[first], array[(first) + 1], array[(first) + 2])

uint first_joint_row(uint character) {
    return crowd.joints / 4 + 3 * character * JOINT_COUNT;
}

void share(mat3x4 matrix) {
    for (int row = 0; row < 3; row++) {
        shared_rows[3 * gl_LocalInvocationIndex + row] = matrix[row];
    }
}

// Leaves the world matrix of each thread's joint in shared memory. A joint's ancestors are a byte
// for each round, saying how far back the one to multiply by is; then whether its parent is outside
// the pass, and that parent.
void compose(bool working, uint first, uint member, uint joint) {
    mat3x4 matrix = mat3x4(0);
    uvec4 ancestors = uvec4(0);
    if (working) {
        ancestors = data_quads[joint];
        matrix = local_matrix(member, joint);
        if (ancestors.w == OSSA_NONE) {
            matrix = multiply(ROWS(placement_rows, 3 * member), matrix);
        } else if (JOINT_COUNT > gl_WorkGroupSize.x && ancestors.z != 0) {
            matrix = multiply(ROWS(joint_rows, first_joint_row(first) + 3 * ancestors.w), matrix);
        }
    }
    barrier(); // the last members' palettes have been read
    share(matrix);
    for (uint round = 0; round < crowd.rounds; round++) {
        barrier();
        uint back = (round < 4 ? ancestors.x : ancestors.y) >> 8 * (round % 4) & 0xFF;
        if (back != 0) {
            matrix = multiply(ROWS(shared_rows, 3 * (gl_LocalInvocationIndex - back)), matrix);
            share(matrix);
        }
    }
    barrier();
}

// A thread takes a row rather than a matrix, so that its stores coalesce.
void write_palettes(uint first, uint count) {
    for (uint row = gl_LocalInvocationIndex; row < 3 * crowd.slot_count;
         row += gl_WorkGroupSize.x) {
        uint slot = row / 3, bind = crowd.inverse_binds + 3 * slot;
        uint joint_row = 3 * data_word(crowd.slot_joints, slot) + row % 3;
        mat3x4 inverse_bind = mat3x4(data_vec4(bind), data_vec4(bind + 1), data_vec4(bind + 2));
        for (uint member = 0; member < count; member++) {
            vec4 world = JOINT_COUNT > gl_WorkGroupSize.x
                             ? joint_rows[first_joint_row(first) + joint_row]
                             : shared_rows[3 * member * JOINT_COUNT + joint_row];
            palette_rows[first_palette_row(first + member) + row] = row_times(world, inverse_bind);
        }
    }
}

// Members from `member` on, of the batch that starts with character `first`.
void animate(uint first, uint member, uint count) {
    const uint size = gl_WorkGroupSize.x, thread = gl_LocalInvocationIndex;
    uint joint_total = count * JOINT_COUNT;
    for (uint start = 0; start < MEMBERS * JOINT_COUNT; start += size) {
        uint own = start + thread, offset = own / max(JOINT_COUNT, 1);
        compose(own < joint_total, first + member, member + offset, own - offset * JOINT_COUNT);
        if (crowd.writes_joints != 0) {
            for (uint row = thread; row < 3 * min(size, joint_total - start); row += size) {
                joint_rows[first_joint_row(first + member) + 3 * start + row] = shared_rows[row];
            }
            memoryBarrierBuffer();
            barrier();
        }
    }
    write_palettes(first + member, count);
}

void main() {
    uint first = workgroup_index(crowd.row_length) * crowd.batch_size;
    if (first >= crowd.character_count) {
        return;
    }
    uint count = min(crowd.batch_size, crowd.character_count - first);
    start_characters(first, count);
    uint curve_quads = (crowd.curve_count + 3) / 4;
    for (uint quad = gl_LocalInvocationIndex; quad < count * curve_quads;
         quad += gl_WorkGroupSize.x) {
        write_curves(first, quad / curve_quads, quad % curve_quads);
    }
    for (uint member = 0; member < count; member += MEMBERS) {
        animate(first, member, min(MEMBERS, count - member));
    }
}
