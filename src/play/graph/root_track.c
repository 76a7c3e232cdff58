#include "play/graph/root_track.h"

#include "play/playhead.h"

// Keys at 24, 30 and 60 a second all fall on this grid.
enum { INTERVALS_A_SECOND = 120, MAX_INTERVALS = 1 << 17 };

static ossa_quat add_rotation(ossa_quat sum, ossa_quat q, float weight) {
    weight = ossa_quat_dot(sum, q) < 0 ? -weight : weight;
    return (ossa_quat){sum.x + q.x * weight, sum.y + q.y * weight, sum.z + q.z * weight,
                       sum.w + q.w * weight};
}

bool ossa_root_track_build(const ossa_model *model, const ossa_clip *clip, ossa_root root,
                           ossa_arena *arena, ossa_root_track *track) {
    double duration = ossa_clip_describe(clip).duration;
    uint32_t count =
        (uint32_t)ossa_clamp_double(duration * INTERVALS_A_SECOND + 0.5, 1, MAX_INTERVALS);
    ossa_motion *frames = OSSA_ARENA_NEW(arena, ossa_motion, count + 1);
    ossa_held_root *held = OSSA_ARENA_NEW(arena, ossa_held_root, count + 1);
    if (!frames || !held) {
        return false;
    }
    *track = (ossa_root_track){.interval_count = count,
                               .intervals_a_second = duration > 0 ? (float)(count / duration) : 0,
                               .frames = frames,
                               .held = held};
    for (uint32_t i = 0; i <= count; i++) {
        float time = (float)(duration * i / count);
        frames[i] = ossa_root_at(model, clip, root, time);
        ossa_transform local = ossa_root_hold(model, clip, root.joint, time, frames[i],
                                              ossa_sample_joint(model, clip, time, root.joint));
        held[i] = (ossa_held_root){local.translation, local.rotation};
        if (i > 0) {
            frames[i].yaw = frames[i - 1].yaw + ossa_wrap_angle(frames[i].yaw - frames[i - 1].yaw);
        }
        track->turns |= frames[i].yaw != 0;
    }
    return true;
}

static uint32_t interval_at(const ossa_root_track *track, float time, float *along) {
    float place = ossa_clamp(time * track->intervals_a_second, 0, (float)track->interval_count);
    uint32_t interval = ossa_min_u32((uint32_t)place, track->interval_count - 1);
    *along = place - (float)interval;
    return interval;
}

static ossa_motion frame_at(const ossa_root_track *track, double position, float duration) {
    float along;
    float time = (float)ossa_time_of_position(position, duration);
    const ossa_motion *ends = &track->frames[interval_at(track, time, &along)];
    return (ossa_motion){ossa_vec3_lerp(ends[0].translation, ends[1].translation, along),
                         ossa_lerp(ends[0].yaw, ends[1].yaw, along)};
}

ossa_motion ossa_root_track_motion(const ossa_root_track *track, const ossa_sweep *sweep) {
    ossa_motion from = frame_at(track, sweep->from, sweep->duration);
    ossa_motion to = frame_at(track, sweep->to, sweep->duration);
    if (sweep->wrap != OSSA_WRAP_LOOP || sweep->laps == 0) {
        return ossa_motion_between(from, to);
    }
    return ossa_motion_over_laps(from, to, track->frames[0], track->frames[track->interval_count],
                                 sweep->laps);
}

void ossa_root_track_add_held(const ossa_root_track *track, float time, float weight,
                              ossa_held_root *sum) {
    float along;
    const ossa_held_root *ends = &track->held[interval_at(track, time, &along)];
    ossa_vec3 translation = ossa_vec3_lerp(ends[0].translation, ends[1].translation, along);
    sum->translation = ossa_vec3_add_scaled(sum->translation, translation, weight);
    sum->rotation = add_rotation(sum->rotation, ends[0].rotation, weight * (1 - along));
    sum->rotation = add_rotation(sum->rotation, ends[1].rotation, weight * along);
}
