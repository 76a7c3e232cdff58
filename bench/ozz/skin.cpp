#include "ozz/skin.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <ozz/base/maths/simd_math.h>
#include <ozz/geometry/runtime/skinning_job.h>
#include <vector>

namespace {

// Vertices of one mesh that have the same number of influences.
struct part {
    int influence_count = 0;
    uint32_t first_slot = 0;
    std::vector<size_t> places; // in one character's share of ossa's streams
    std::vector<uint16_t> slots;
    std::vector<float> weights;  // all but each vertex's last
    std::vector<ossa_vec3> rest; // position, normal and any tangent in turn
};

void split_mesh(const ossa_model *model, uint32_t index, size_t first_place, size_t attribute_count,
                std::vector<part> &parts) {
    ossa_mesh_info mesh = ossa_model_mesh(model, index);
    std::vector<ossa_vec3> positions(mesh.vertex_count), normals(mesh.vertex_count);
    std::vector<ossa_vec4> tangents(mesh.vertex_count);
    std::vector<ossa_influence> influences(mesh.max_influences);
    ossa_mesh_read_vertices(model, index, positions.data(), normals.data(), tangents.data());
    std::map<uint32_t, part> by_count;
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        uint32_t count =
            ossa_mesh_read_influences(model, index, v, influences.data(), mesh.max_influences);
        part &own = by_count[count];
        own.influence_count = static_cast<int>(count);
        own.first_slot = ossa_model_skin(model, mesh.skin).first_slot;
        own.places.push_back(first_place + v);
        ossa_vec3 tangent = {tangents[v].x, tangents[v].y, tangents[v].z};
        const ossa_vec3 attributes[] = {positions[v], normals[v], tangent};
        own.rest.insert(own.rest.end(), attributes, attributes + attribute_count);
        for (uint32_t i = 0; i < count; i++) {
            own.slots.push_back(static_cast<uint16_t>(influences[i].slot));
            own.weights.push_back(influences[i].weight);
        }
        own.weights.pop_back();
    }
    for (auto &entry : by_count) {
        parts.push_back(std::move(entry.second));
    }
}

ozz::math::Float4x4 to_ozz(const ossa_matrix &matrix) {
    ozz::math::Float4x4 result;
    for (int i = 0; i < 4; i++) {
        ossa_vec3 column = ossa_matrix_column(&matrix, i);
        result.cols[i] = ozz::math::simd_float4::Load(column.x, column.y, column.z, i == 3 ? 1 : 0);
    }
    return result;
}

// Under an uneven scale, the palette that ozz is given bends normals, and ossa makes other
// matrices.
bool keeps_angles(const ossa_matrix &matrix) {
    ossa_vec3 x = ossa_matrix_column(&matrix, 0);
    float size = ossa_vec3_dot(x, x), skew = 0;
    for (int i = 0; i < 3; i++) {
        ossa_vec3 axis = ossa_matrix_column(&matrix, i);
        skew += std::abs(ossa_vec3_dot(axis, axis) - size) +
                std::abs(ossa_vec3_dot(axis, ossa_matrix_column(&matrix, (i + 1) % 3)));
    }
    return skew <= 5e-4f * size;
}

} // namespace

struct peer_skin {
    std::vector<part> parts;
    std::vector<ozz::math::Float4x4> palettes;
    std::vector<ossa_vec3> output;
    size_t character_count = 0, slot_count = 0, vertex_count = 0, place_count = 0;
    size_t attribute_count = 0; // 2 without tangents
    bool interleaved = false;

    // Where an attribute of a vertex is in the output, counting through all characters.
    size_t element(size_t vertex, size_t attribute) const {
        return interleaved ? vertex * attribute_count + attribute
                           : attribute * output.size() / attribute_count + vertex;
    }

    void skin(const part &p, size_t character, size_t first_vertex) {
        size_t count = p.places.size(), floats = 3 * attribute_count,
               stride = interleaved ? floats : 3;
        auto in = [&](size_t attribute) {
            return ozz::span<const float>(&p.rest[attribute].x, count * floats - attribute * 3);
        };
        auto out = [&](size_t attribute) {
            return ozz::span<float>(&output[element(first_vertex, attribute)].x,
                                    (count - 1) * stride + 3);
        };
        ozz::geometry::SkinningJob job;
        job.vertex_count = static_cast<int>(count);
        job.influences_count = p.influence_count;
        job.joint_matrices = {&palettes[character * slot_count + p.first_slot],
                              slot_count - p.first_slot};
        job.joint_indices = ozz::make_span(p.slots);
        job.joint_indices_stride = p.slots.size() / count * sizeof(uint16_t);
        job.joint_weights = ozz::make_span(p.weights);
        job.joint_weights_stride = p.weights.size() / count * sizeof(float);
        job.in_positions = in(0);
        job.in_normals = in(1);
        job.in_positions_stride = job.in_normals_stride = job.in_tangents_stride =
            floats * sizeof(float);
        job.out_positions = out(0);
        job.out_normals = out(1);
        if (attribute_count > 2) {
            job.in_tangents = in(2);
            job.out_tangents = out(2);
        }
        job.out_positions_stride = job.out_normals_stride = job.out_tangents_stride =
            stride * sizeof(float);
        job.Run(); // A job that it refuses writes nothing, which the comparison catches.
    }

    template <typename Visit> void each_part(Visit visit) const {
        size_t first_vertex = 0;
        for (size_t character = 0; character < character_count; character++) {
            for (const part &p : parts) {
                visit(p, character, first_vertex);
                first_vertex += p.places.size();
            }
        }
    }
};

void peer_skin_run(void *data) {
    auto *peer = static_cast<peer_skin *>(data);
    peer->each_part([&](const part &p, size_t character, size_t first_vertex) {
        peer->skin(p, character, first_vertex);
    });
}

peer_skin *peer_skin_create(const bench_skinner *skinner) {
    auto peer = std::make_unique<peer_skin>();
    peer->attribute_count = skinner->job.tangents.data ? 3 : 2;
    for (uint32_t mesh = 0; mesh < ossa_model_mesh_count(skinner->model); mesh++) {
        uint32_t count = ossa_model_mesh(skinner->model, mesh).vertex_count;
        split_mesh(skinner->model, mesh, peer->place_count, peer->attribute_count, peer->parts);
        peer->vertex_count += count;
        peer->place_count += bench_padded_count(count);
    }
    peer->character_count = skinner->character_count;
    peer->slot_count = ossa_model_slot_count(skinner->model);
    for (size_t i = 0; i < peer->character_count * peer->slot_count; i++) {
        peer->palettes.push_back(to_ozz(skinner->palettes[i]));
    }
    peer->output.resize(peer->character_count * peer->vertex_count * peer->attribute_count);

    auto other = std::make_unique<peer_skin>(*peer);
    other->interleaved = true;
    const bench_work works[] = {{peer_skin_run, peer.get()}, {peer_skin_run, other.get()}};
    double seconds[2];
    bench_time(works, 2, 0.2, seconds);
    return seconds[0] < seconds[1] ? peer.release() : other.release();
}

void peer_skin_destroy(peer_skin *peer) {
    delete peer;
}

peer_skin_difference peer_skin_compare(const peer_skin *peer, const bench_skinner *skinner) {
    const auto *positions = static_cast<const ossa_vec3 *>(skinner->job.positions.data);
    const auto *normals = static_cast<const ossa_vec3 *>(skinner->job.normals.data);
    const auto *tangents = static_cast<const ossa_vec4 *>(skinner->job.tangents.data);
    peer_skin_difference apart = {0, 0};
    auto note = [](float &largest, ossa_vec3 a, ossa_vec3 b) {
        float distance = ossa_vec3_distance(a, b);
        largest = distance > largest || std::isnan(distance) ? distance : largest;
    };
    peer->each_part([&](const part &p, size_t character, size_t vertex) {
        auto direction = [&](size_t attribute) {
            ossa_vec3 v = peer->output[peer->element(vertex, attribute)];
            return skinner->job.unit_length ? ossa_vec3_normalize(v, v) : v;
        };
        const ossa_matrix *palette =
            skinner->palettes + character * peer->slot_count + p.first_slot;
        auto slots = p.slots.begin();
        for (size_t place : p.places) {
            size_t at = character * peer->place_count + place;
            note(apart.position, positions[at], peer->output[peer->element(vertex, 0)]);
            if (std::all_of(slots, slots + p.influence_count,
                            [&](uint16_t slot) { return keeps_angles(palette[slot]); })) {
                note(apart.direction, normals[at], direction(1));
            }
            slots += p.influence_count;
            if (tangents) {
                note(apart.direction, {tangents[at].x, tangents[at].y, tangents[at].z},
                     direction(2));
            }
            vertex++;
        }
    });
    return apart;
}
