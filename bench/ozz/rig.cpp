#include "ozz/rig.h"

#include <algorithm>
#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>

using namespace ozz::animation;
using offline::RawAnimation;

namespace {

ozz::math::Transform from_transform(ossa_transform t) {
    return {{t.translation.x, t.translation.y, t.translation.z},
            {t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w},
            {t.scale.x, t.scale.y, t.scale.z}};
}

// ozz has only linear keys: a step becomes a steep ramp, and a spline several lines.
std::vector<float> linear_times(const ossa_scene_channel &channel) {
    std::vector<float> shares = {0};
    if (channel.interpolation == OSSA_INTERPOLATION_STEP) {
        shares = {0, 0.99f};
    } else if (channel.interpolation == OSSA_INTERPOLATION_CUBIC) {
        shares = {0, 0.25f, 0.5f, 0.75f};
    }
    std::vector<float> times;
    for (uint32_t k = 0; k < channel.key_count; k++) {
        float next = channel.times[std::min(k + 1, channel.key_count - 1)];
        for (float share : shares) {
            float time = std::max(0.0f, ossa_lerp(channel.times[k], next, share));
            if (times.empty() || time > times.back()) {
                times.push_back(time);
            }
        }
    }
    return times;
}

void add_keys(const ossa_scene_channel &channel, RawAnimation::JointTrack &track) {
    for (float time : linear_times(channel)) {
        float v[4];
        ossa_scene_sample_channel(&channel, time, v);
        if (channel.path == OSSA_PATH_ROTATION) {
            track.rotations.push_back({time, {v[0], v[1], v[2], v[3]}});
        } else if (channel.path == OSSA_PATH_SCALE) {
            track.scales.push_back({time, {v[0], v[1], v[2]}});
        } else {
            track.translations.push_back({time, {v[0], v[1], v[2]}});
        }
    }
}

RawAnimation to_raw(const ossa_model *model, const ossa_scene_clip &clip) {
    RawAnimation raw;
    raw.duration = std::max(clip.duration, 1e-3f);
    raw.tracks.resize(ossa_model_joint_count(model));
    for (uint32_t c = 0; c < clip.channel_count; c++) {
        const ossa_scene_channel &channel = clip.channels[c];
        if (channel.path != OSSA_PATH_WEIGHTS && channel.path != OSSA_PATH_CURVE) {
            add_keys(channel, raw.tracks[ossa_model_joint_of_node(model, channel.target)]);
        }
    }
    for (uint32_t j = 0; j < raw.tracks.size(); j++) {
        ozz::math::Transform rest = from_transform(ossa_model_joint(model, j).rest);
        RawAnimation::JointTrack &track = raw.tracks[j];
        if (track.translations.empty()) {
            track.translations.push_back({0, rest.translation});
        }
        if (track.rotations.empty()) {
            track.rotations.push_back({0, rest.rotation});
        }
        if (track.scales.empty()) {
            track.scales.push_back({0, rest.scale});
        }
    }
    return raw;
}

} // namespace

ozz::unique_ptr<Skeleton> peer_build_skeleton(const ossa_model *model) {
    uint32_t count = ossa_model_joint_count(model);
    if (count > Skeleton::kMaxJoints) {
        return nullptr;
    }
    // In depth-first order a joint's list of siblings grows only after its subtree is complete.
    offline::RawSkeleton raw;
    std::vector<offline::RawSkeleton::Joint *> placed(count);
    for (uint32_t j = 0; j < count; j++) {
        ossa_joint_info joint = ossa_model_joint(model, j);
        auto &siblings = joint.parent == OSSA_NONE ? raw.roots : placed[joint.parent]->children;
        placed[j] = &siblings.emplace_back();
        placed[j]->name = joint.name;
        placed[j]->transform = from_transform(joint.rest);
    }
    return offline::SkeletonBuilder()(raw);
}

peer_clips peer_build_clips(const bench *b, const Skeleton &skeleton, float seek_interval) {
    offline::AnimationBuilder builder;
    builder.iframe_interval = seek_interval;
    peer_clips clips;
    // A model with more clips than the scene has copies of them, round after round.
    std::vector<RawAnimation> thinned(b->scene->clip_count);
    for (uint32_t c = 0; c < ossa_model_clip_count(b->model); c++) {
        if ((c < thinned.size() &&
             !offline::AnimationOptimizer()(to_raw(b->model, b->scene->clips[c]), skeleton,
                                            &thinned[c])) ||
            !clips.emplace_back(builder(thinned[c % thinned.size()]))) {
            return {};
        }
    }
    return clips;
}

ozz::math::Float4x4 peer_from_matrix(const ossa_matrix &m) {
    ozz::math::Float4x4 result;
    for (int c = 0; c < 4; c++) {
        result.cols[c] = ozz::math::simd_float4::Load(m.m[0][c], m.m[1][c], m.m[2][c], c == 3);
    }
    return result;
}

ossa_matrix peer_to_matrix(const ozz::math::Float4x4 &m) {
    ossa_matrix result;
    for (int c = 0; c < 4; c++) {
        result.m[0][c] = ozz::math::GetX(m.cols[c]);
        result.m[1][c] = ozz::math::GetY(m.cols[c]);
        result.m[2][c] = ozz::math::GetZ(m.cols[c]);
    }
    return result;
}
