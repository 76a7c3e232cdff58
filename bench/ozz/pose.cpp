#include "ozz/pose.h"

#include "ozz/rig.h"
#include <algorithm>
#include <memory>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/base/containers/vector.h>
#include <ozz/base/maths/soa_transform.h>

using namespace ozz::animation;
using ozz::math::Float4x4;
using ozz::math::SoaTransform;

// Each layer keeps its own cursor. All other working memory is shared, so that it stays in cache.
struct peer_pose {
    ozz::unique_ptr<Skeleton> skeleton;
    peer_clips clips;
    std::vector<bench_layer> layers;
    uint32_t frames = 0; // 0 for seeking, which has one cursor
    bench_mix mix = BENCH_BLENDED;
    ozz::math::SimdFloat4 joint_weights[2][Skeleton::kMaxSoAJoints]; // for the masked mix
    std::unique_ptr<SamplingJob::Context[]> cursors;
    ozz::vector<SoaTransform> sampled[2], blended;
    ozz::vector<Float4x4> joints, inverse_binds, palettes;
    std::vector<uint32_t> slot_joints;
};

namespace {

void sample(peer_pose &peer, const bench_layer &layer, SamplingJob::Context &cursor, size_t side) {
    SamplingJob job;
    job.animation = peer.clips[layer.clip].get();
    job.context = &cursor;
    job.ratio = layer.time / job.animation->duration();
    job.output = ozz::make_span(peer.sampled[side]);
    job.Run();
}

void pose_character(peer_pose &peer, size_t character) {
    BlendingJob::Layer layers[2];
    for (size_t side = 0; side < (peer.mix == BENCH_FIRST ? 1 : 2); side++) {
        bench_layer &layer = peer.layers[2 * character + side];
        bench_advance(&layer);
        sample(peer, layer, peer.cursors[2 * character + side], side);
        layers[side].transform = ozz::make_span(peer.sampled[side]);
        layers[side].weight = peer.mix == BENCH_MASKED ? 1 : layer.weight;
        if (peer.mix == BENCH_MASKED) {
            layers[side].joint_weights = peer.joint_weights[side];
        }
    }
    BlendingJob blend;
    blend.layers = layers;
    blend.rest_pose = peer.skeleton->joint_rest_poses();
    blend.output = ozz::make_span(peer.blended);
    if (peer.mix != BENCH_FIRST) {
        blend.Run();
    }

    LocalToModelJob compose;
    compose.skeleton = peer.skeleton.get();
    compose.input = ozz::make_span(peer.mix == BENCH_FIRST ? peer.sampled[0] : peer.blended);
    compose.output = ozz::make_span(peer.joints);
    compose.Run();

    size_t slot_count = peer.slot_joints.size();
    Float4x4 *palette = peer.palettes.data() + character * slot_count;
    for (size_t slot = 0; slot < slot_count; slot++) {
        palette[slot] = peer.joints[peer.slot_joints[slot]] * peer.inverse_binds[slot];
    }
}

// The two layers' weights sum to one on every joint.
void write_masks(peer_pose &peer, uint32_t joint_count) {
    for (uint32_t first = 0; first < joint_count; first += 4) {
        float over[4];
        for (uint32_t i = 0; i < 4; i++) {
            over[i] = bench_masks_in(first + i, joint_count) ? BENCH_MASKED_WEIGHT : 0;
        }
        peer.joint_weights[1][first / 4] = ozz::math::simd_float4::LoadPtrU(over);
        peer.joint_weights[0][first / 4] =
            ozz::math::simd_float4::one() - peer.joint_weights[1][first / 4];
    }
}

std::unique_ptr<peer_pose> create(const bench *b, const std::vector<bench_layer> &layers,
                                  uint32_t frames, bench_mix mix, float seek_interval) {
    auto peer = std::make_unique<peer_pose>();
    peer->skeleton = peer_build_skeleton(b->model);
    if (!peer->skeleton) {
        return nullptr;
    }
    peer->clips = peer_build_clips(b, *peer->skeleton, seek_interval);
    peer->layers = layers;
    peer->frames = frames;
    peer->mix = mix;
    if (mix == BENCH_MASKED) {
        write_masks(*peer, ossa_model_joint_count(b->model));
    }
    size_t cursor_count = frames ? layers.size() : 1;
    peer->cursors = std::make_unique<SamplingJob::Context[]>(cursor_count);
    for (size_t i = 0; i < cursor_count; i++) {
        peer->cursors[i].Resize(peer->skeleton->num_joints());
    }
    for (auto *pose : {&peer->sampled[0], &peer->sampled[1], &peer->blended}) {
        pose->resize(static_cast<size_t>(peer->skeleton->num_soa_joints()));
    }
    peer->joints.resize(ossa_model_joint_count(b->model));
    for (uint32_t s = 0; s < ossa_model_skin_count(b->model); s++) {
        ossa_skin_info skin = ossa_model_skin(b->model, s);
        for (uint32_t slot = 0; slot < skin.slot_count; slot++) {
            peer->slot_joints.push_back(skin.joints[slot]);
            peer->inverse_binds.push_back(peer_from_matrix(skin.inverse_binds[slot]));
        }
    }
    peer->palettes.resize(cursor_count / 2 * peer->slot_joints.size());
    return peer->clips.empty() ? nullptr : std::move(peer);
}

peer_pose *create_fastest(const bench *b, const std::vector<bench_layer> &layers, uint32_t frames,
                          bench_mix mix) {
    std::vector<std::unique_ptr<peer_pose>> peers;
    std::vector<bench_work> works;
    for (float seek_interval : {0.0f, 1.0f, 0.25f, 0.06f}) {
        if (!peers.emplace_back(create(b, layers, frames, mix, seek_interval))) {
            return nullptr;
        }
        works.push_back({peer_pose_run, peers.back().get()});
    }
    std::vector<double> seconds(works.size());
    bench_time(works.data(), works.size(), b->seconds / 2, seconds.data());
    auto &fastest =
        peers.begin()[std::min_element(seconds.begin(), seconds.end()) - seconds.begin()];
    fastest->layers = layers;
    return fastest.release();
}

} // namespace

peer_pose *peer_crowd_create(const bench *b, const bench_layer *layers, uint32_t character_count,
                             uint32_t frames, bench_mix mix) {
    return create_fastest(b, {layers, layers + 2 * character_count}, frames, mix);
}

peer_pose *peer_seeks_create(const bench *b, const bench_layer *moments, uint32_t count) {
    return create_fastest(b, {moments, moments + count}, 0, BENCH_FIRST);
}

void peer_pose_destroy(peer_pose *peer) {
    delete peer;
}

void peer_seek(peer_pose *peer, uint32_t moment) {
    sample(*peer, peer->layers[moment], peer->cursors[0], 0);
}

void peer_pose_run(void *data) {
    peer_pose &peer = *static_cast<peer_pose *>(data);
    for (uint32_t moment = 0; peer.frames == 0 && moment < peer.layers.size(); moment++) {
        peer_seek(&peer, moment);
    }
    for (size_t character = 0; peer.frames > 0 && character < peer.layers.size() / 2; character++) {
        for (uint32_t frame = 0; frame < peer.frames; frame++) {
            pose_character(peer, character);
        }
    }
}

ossa_matrix peer_pose_palette_entry(const peer_pose *peer, size_t entry) {
    return peer_to_matrix(peer->palettes[entry]);
}

ossa_quat peer_pose_rotation(const peer_pose *peer, uint32_t joint) {
    const ozz::math::SoaQuaternion &q = peer->sampled[0][joint / 4].rotation;
    ozz::math::SimdFloat4 by_joint[4];
    ozz::math::Transpose4x4(&q.x, by_joint);
    ossa_quat rotation;
    ozz::math::StorePtrU(by_joint[joint % 4], &rotation.x);
    return rotation;
}
