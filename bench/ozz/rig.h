// The benchmark's model as ozz-animation's runtime objects, with its joints in the model's order.
#ifndef BENCH_OZZ_RIG_H
#define BENCH_OZZ_RIG_H

#include "bench.h"
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/memory/unique_ptr.h>
#include <vector>

using peer_clips = std::vector<ozz::unique_ptr<ozz::animation::Animation>>;

// Null when the model has more joints than ozz allows.
ozz::unique_ptr<ozz::animation::Skeleton> peer_build_skeleton(const ossa_model *model);

// Made from the scene's keys, and thinned by ozz's optimizer at its default tolerance.
// `seek_interval` is the seconds between ozz's seek points, or 0 for none.
peer_clips peer_build_clips(const bench *b, const ozz::animation::Skeleton &skeleton,
                            float seek_interval);

ozz::math::Float4x4 peer_from_matrix(const ossa_matrix &m);
ossa_matrix peer_to_matrix(const ozz::math::Float4x4 &m);

#endif
