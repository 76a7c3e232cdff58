#include "play/playhead.h"

ossa_playhead ossa_playhead_make(float duration, ossa_wrap wrap) {
    bool usable = duration > 0 && isfinite(duration);
    return (ossa_playhead){.speed = 1, .duration = usable ? duration : 0, .wrap = wrap};
}

static void place(ossa_playhead *playhead, double time) {
    double length = ossa_lap_length(playhead->duration, playhead->wrap);
    time = ossa_finite_or_zero(time);
    playhead->position = playhead->wrap == OSSA_WRAP_CLAMP || !(length > 0)
                             ? ossa_clamp_double(time, 0, length)
                             : ossa_wrap_position(time, length);
}

void ossa_playhead_seek(ossa_playhead *playhead, double time) {
    playhead->before_seek = playhead->has_sought ? playhead->before_seek : playhead->position;
    playhead->has_sought = true;
    place(playhead, time);
}

static ossa_sweep move(ossa_playhead *playhead, double seconds, double speed) {
    double distance = ossa_finite_or_zero(seconds * speed);
    ossa_sweep sweep = {.from = playhead->position,
                        .pace = seconds < 0 ? -speed : speed,
                        .duration = playhead->duration,
                        .wrap = playhead->wrap,
                        .before_seek = playhead->before_seek,
                        .follows_seek = playhead->has_sought};
    playhead->before_seek = 0;
    playhead->has_sought = false;
    place(playhead, sweep.from + distance);
    sweep.to = playhead->position;
    if (sweep.wrap != OSSA_WRAP_CLAMP && sweep.duration > 0) {
        double length = ossa_lap_length(sweep.duration, sweep.wrap);
        sweep.laps = ossa_laps_between(sweep.from, sweep.to, distance, length);
    }
    return sweep;
}

ossa_sweep ossa_playhead_advance(ossa_playhead *playhead, double seconds) {
    return move(playhead, seconds, playhead->paused ? 0 : ossa_finite_or_zero(playhead->speed));
}

ossa_sweep ossa_playhead_step(ossa_playhead *playhead, double seconds) {
    return move(playhead, seconds, 1);
}

float ossa_playhead_time(const ossa_playhead *playhead) {
    return (float)ossa_time_of_position(playhead->position, playhead->duration);
}

bool ossa_playhead_finished(const ossa_playhead *playhead) {
    return playhead->wrap == OSSA_WRAP_CLAMP &&
           (playhead->speed < 0 ? playhead->position <= 0
                                : playhead->position >= playhead->duration);
}
