#include "ossa/skinning.hlsl"

struct influence {
    uint slot;
    float weight;
};

struct padded_vertex {
    float4 position, normal, tangent;
};

struct job_constants {
    uint method, morph_count, influence_count;
};

[[vk::binding(0)]] StructuredBuffer<padded_vertex> rest;
[[vk::binding(1)]] StructuredBuffer<padded_vertex> deltas;
[[vk::binding(2)]] StructuredBuffer<influence> influences;
[[vk::binding(3)]] StructuredBuffer<ossa_matrix> palette;
[[vk::binding(4)]] StructuredBuffer<float> curves;
[[vk::binding(5)]] RWStructuredBuffer<padded_vertex> results;
[[vk::push_constant]] ConstantBuffer<job_constants> job;

[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
    uint index = thread.x;
    ossa_vertex vertex = {rest[index].position.xyz, rest[index].normal.xyz, rest[index].tangent};
    for (uint morph = 0; morph < job.morph_count; morph++) {
        padded_vertex delta = deltas[index * job.morph_count + morph];
        ossa_add_morph(vertex, delta.position.xyz, delta.normal.xyz, delta.tangent.xyz,
                       curves[morph]);
    }
    ossa_skin skin = ossa_skin_begin(vertex);
    for (uint i = 0; i < job.influence_count; i++) {
        influence own = influences[index * job.influence_count + i];
        if (job.method == 0) {
            ossa_add_uniform(skin, palette[own.slot], own.weight);
        } else if (job.method == 1) {
            ossa_add_linear(skin, palette[own.slot], own.weight);
        } else {
            ossa_add_dual_quaternion(skin, palette[own.slot], own.weight);
        }
    }
    vertex = ossa_skin_end(skin);
    padded_vertex result = {float4(vertex.position, 0), float4(vertex.normal, 0), vertex.tangent};
    results[index] = result;
}
