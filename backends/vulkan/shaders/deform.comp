#version 450
// Morphs and skins one chunk of vertices for a batch of characters. records.h describes the input.
//
// Each thread keeps one vertex in registers. The workgroup first copies the few matrices that the
// chunk uses, for the whole batch, into shared memory; after that a character costs only
// arithmetic and coalesced stores.
#extension GL_GOOGLE_include_directive : require

#include "records.h"

layout(local_size_x = OSSA_VK_CHUNK_SIZE) in;
layout(constant_id = 0) const bool dual_quaternions = false;
layout(constant_id = 1) const bool wide_chunks = false; // their path costs the others registers

// clang-format off
layout(push_constant) uniform Constants { ossa_vk_constants constants; };
layout(binding = OSSA_VK_BINDING_STATIC) readonly buffer StaticWords { uint static_words[]; };
layout(binding = OSSA_VK_BINDING_STATIC) readonly buffer StaticQuads { uvec4 static_quads[]; };
layout(binding = OSSA_VK_BINDING_TASKS) readonly buffer Tasks { uvec4 task_quads[]; };
layout(binding = OSSA_VK_BINDING_PALETTES) readonly buffer Palettes { vec4 palette_rows[]; };
layout(binding = OSSA_VK_BINDING_CURVES) readonly buffer Curves { float curves[]; };
layout(binding = OSSA_VK_BINDING_VISIBILITY) readonly buffer Visibility { uint visibility[]; };
// clang-format on

struct vertex {
    vec3 position, normal, tangent;
    float handedness;
};

#include "skin.glsl"
#include "store.glsl"

ossa_vk_task find_task(uint workgroup) {
    uint low = 0, high = constants.task_count;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (task_quads[constants.tasks / 4 + 3 * middle].x <= workgroup) {
            low = middle;
        } else {
            high = middle;
        }
    }
    uint at = constants.tasks / 4 + 3 * low;
    uvec4 a = task_quads[at], b = task_quads[at + 1], c = task_quads[at + 2];
    return ossa_vk_task(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w);
}

// Bit i is set when character first + i is to be deformed.
uint find_visible(ossa_vk_task task, uint first, uint count) {
    if (task.visibility == OSSA_NONE) {
        return (1U << count) - 1;
    }
    uint mask = 0;
    for (uint i = 0; i < count; i++) {
        mask |= uint(visibility[task.visibility + first + i] != 0) << i;
    }
    return mask;
}

void load_vertex(ossa_vk_chunk chunk, out vertex rest, out influences moved_by) {
    uint at = chunk.vertices / 4 + gl_LocalInvocationIndex;
    uvec4 position = static_quads[at];
    uvec4 normal = static_quads[at + OSSA_VK_CHUNK_SIZE];
    uvec4 tangent = static_quads[at + 2 * OSSA_VK_CHUNK_SIZE];
    uvec4 weights = static_quads[at + 3 * OSSA_VK_CHUNK_SIZE];
    rest = vertex(uintBitsToFloat(position.xyz), uintBitsToFloat(normal.xyz),
                  uintBitsToFloat(tangent.xyz), position.w >= OSSA_VK_LEFT_HANDED ? -1 : 1);
    moved_by.places = uvec4(normal.w & 0xFFFF, normal.w >> 16, tangent.w & 0xFFFF, tangent.w >> 16);
    moved_by.weights = uintBitsToFloat(weights);
    moved_by.later = position.w & ~OSSA_VK_LEFT_HANDED;
}

vec3 static_vec3(uint address) {
    return uintBitsToFloat(
        uvec3(static_words[address], static_words[address + 1], static_words[address + 2]));
}

void morph(uint strips, uint own_curves, inout vertex v) {
    uint strip = strips + gl_LocalInvocationIndex / OSSA_VK_STRIP_SIZE;
    uint own_bit = 1U << (gl_LocalInvocationIndex % OSSA_VK_STRIP_SIZE);
    for (uint at = static_words[strip] / 4, end = static_words[strip + 1] / 4; at < end; at++) {
        uvec4 words = static_quads[at];
        ossa_vk_morph record = ossa_vk_morph(words.x, words.y, words.z, uintBitsToFloat(words.w));
        float weight = own_curves == OSSA_NONE ? record.rest : curves[own_curves + record.curve];
        if (abs(weight) > 0 && !isinf(weight) && (record.mask & own_bit) != 0) {
            uint delta = record.deltas + 9 * bitCount(record.mask & (own_bit - 1));
            v.position += weight * static_vec3(delta);
            v.normal += weight * static_vec3(delta + 3);
            v.tangent += weight * static_vec3(delta + 6);
        }
    }
}

// The characters of the batch that have a matrix which does not keep angles.
shared uint distorted;

void stage_palettes(ossa_vk_task task, ossa_vk_chunk chunk, uint first, uint start, uint count) {
    uint entry = gl_LocalInvocationIndex;
    if (entry < count * chunk.slot_count) {
        uint member = start + entry / chunk.slot_count;
        uint palette = task.palettes + (first + member) * task.palette_stride;
        mat3x4 matrix = load_matrix(palette, chunk.slots + entry % chunk.slot_count);
        stage(entry, matrix);
        if (!keeps_angles(matrix)) {
            atomicOr(distorted, 1U << member);
        }
    }
}

void deform(ossa_vk_task task, ossa_vk_chunk chunk, uint character, palette_view palette,
            vertex rest, influences moved_by, uint index) {
    if (chunk.strips != 0) {
        morph(chunk.strips, task.curves + character * task.curve_stride, rest);
    }
    store(task.first_vertex + character * task.vertex_stride + index,
          skin(palette, moved_by, rest));
}

void main() {
    uint workgroup = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (workgroup >= constants.workgroup_count) {
        return;
    }
    ossa_vk_task task = find_task(workgroup);
    uint chunk_index = (workgroup - task.first_workgroup) % task.chunk_count;
    uint first = (workgroup - task.first_workgroup) / task.chunk_count * constants.batch_size;
    uint count = min(constants.batch_size, task.character_count - first);
    uint visible = find_visible(task, first, count);
    if (visible == 0) {
        return;
    }
    uvec4 words = static_quads[task.chunks / 4 + chunk_index];
    ossa_vk_chunk chunk = ossa_vk_chunk(words.x, words.y, words.z, words.w);
    uint index = chunk_index * OSSA_VK_CHUNK_SIZE + gl_LocalInvocationIndex;
    vertex rest;
    influences moved_by;
    load_vertex(chunk, rest, moved_by);

    // A wide chunk reads its matrices from the buffer.
    if (wide_chunks && chunk.slot_count > STAGED_MATRICES) {
        for (; visible != 0; visible &= visible - 1) {
            uint character = first + findLSB(visible);
            uint palette = task.palettes + character * task.palette_stride;
            deform(task, chunk, character, palette_view(false, true, palette, chunk.slots), rest,
                   moved_by, index);
        }
        return;
    }
    if (gl_LocalInvocationIndex == 0) {
        distorted = 0;
    }
    uint at_once = STAGED_MATRICES / max(chunk.slot_count, 1);
    for (uint start = 0; start < count; start += at_once) {
        uint end = min(start + at_once, count);
        barrier();
        stage_palettes(task, chunk, first, start, end - start);
        barrier();
        uint needs_normal_matrices = distorted;
        bool staged_one = gl_LocalInvocationIndex < (end - start) * chunk.slot_count;
        if (staged_one && needs_normal_matrices >> start != 0) {
            stage_normal_matrix(gl_LocalInvocationIndex);
        }
        barrier();
        for (uint member = start; member < end; member++) {
            if ((visible >> member & 1) != 0) {
                palette_view palette =
                    palette_view(true, (needs_normal_matrices >> member & 1) != 0,
                                 (member - start) * chunk.slot_count, 0);
                deform(task, chunk, first + member, palette, rest, moved_by, index);
            }
        }
    }
}
