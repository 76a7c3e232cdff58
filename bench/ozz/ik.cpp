// Two-bone and look-at IK through ozz-animation. Its jobs give corrections, which then go into the
// local pose, and the joints below them are composed again.
#include "ozz/rig.h"
#include "solves.h"

#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/base/containers/vector.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>

using namespace ozz::animation;
using namespace ozz::math;

namespace {

struct character {
    ozz::vector<SoaTransform> locals;
    ozz::vector<Float4x4> joints;
};

SimdFloat4 load(ossa_vec3 v) {
    return simd_float4::Load(v.x, v.y, v.z, 0);
}

void correct(character &c, uint32_t joint, SimdQuaternion correction) {
    SimdFloat4 rotations[4];
    Transpose4x4(&c.locals[joint / 4].rotation.x, rotations);
    rotations[joint % 4] = (SimdQuaternion{rotations[joint % 4]} * correction).xyzw;
    Transpose4x4(rotations, &c.locals[joint / 4].rotation.x);
}

void compose(const Skeleton &skeleton, character &c, int from) {
    LocalToModelJob job;
    job.skeleton = &skeleton;
    job.input = ozz::make_span(c.locals);
    job.output = ozz::make_span(c.joints);
    job.from = from;
    job.Run();
}

void reach(const bench_solves &work, character &c, ossa_vec3 target) {
    SimdQuaternion root, middle;
    IKTwoBoneJob job;
    job.target = load(target);
    job.pole_vector = load(work.pole);
    job.mid_axis = load(work.limb.hinge);
    job.start_joint = &c.joints[work.limb.root];
    job.mid_joint = &c.joints[work.limb.middle];
    job.end_joint = &c.joints[work.limb.end];
    job.start_joint_correction = &root;
    job.mid_joint_correction = &middle;
    job.Run();
    correct(c, work.limb.root, root);
    correct(c, work.limb.middle, middle);
}

// From the head down, with the line of sight carried into each joint's space in turn.
void look(const ossa_gaze &gaze, character &c, ossa_vec3 target) {
    SimdQuaternion correction;
    IKAimJob job;
    job.target = load(target);
    job.offset = load(gaze.eye);
    job.forward = load(gaze.forward);
    job.up = load(gaze.up);
    job.joint_correction = &correction;
    for (uint32_t i = gaze.joint_count; i-- > 0;) {
        const Float4x4 *joint = &c.joints[gaze.joints[i].joint];
        if (job.joint) {
            Float4x4 inverse = Invert(*joint);
            job.forward = TransformVector(
                inverse, TransformVector(*job.joint, TransformVector(correction, job.forward)));
            job.offset = TransformPoint(
                inverse, TransformPoint(*job.joint, TransformVector(correction, job.offset)));
        }
        job.joint = joint;
        job.weight = 1 / static_cast<float>(i + 1);
        job.Run();
        correct(c, gaze.joints[i].joint, correction);
    }
}

} // namespace

struct peer_ik {
    const bench_solves *work;
    ozz::unique_ptr<Skeleton> skeleton;
    character start, characters[BENCH_SOLVERS];

    template <typename Solve> void run(uint32_t top, Solve solve) {
        for (character &c : characters) {
            c = start;
        }
        for (const auto &targets : work->targets) {
            for (size_t i = 0; i < BENCH_SOLVERS; i++) {
                solve(characters[i], targets[i]);
                compose(*skeleton, characters[i], static_cast<int>(top));
            }
        }
    }
};

peer_ik *peer_ik_create(const bench_solves *work) {
    auto *peer = new peer_ik{work, peer_build_skeleton(work->model), {}, {}};
    auto rest = peer->skeleton->joint_rest_poses();
    peer->start.locals.assign(rest.begin(), rest.end());
    peer->start.joints.resize(ossa_model_joint_count(work->model));
    compose(*peer->skeleton, peer->start, Skeleton::kNoParent);
    return peer;
}

void peer_ik_destroy(peer_ik *peer) {
    delete peer;
}

void peer_ik_two_bone(void *data) {
    auto *peer = static_cast<peer_ik *>(data);
    const bench_solves &work = *peer->work;
    peer->run(work.limb.root, [&](character &c, ossa_vec3 target) { reach(work, c, target); });
}

void peer_ik_look_at(void *data) {
    auto *peer = static_cast<peer_ik *>(data);
    const ossa_gaze &gaze = peer->work->gaze;
    peer->run(gaze.joints[0].joint, [&](character &c, ossa_vec3 target) { look(gaze, c, target); });
}

ossa_matrix peer_ik_joint(const peer_ik *peer, uint32_t joint) {
    return peer_to_matrix(peer->characters[0].joints[joint]);
}
