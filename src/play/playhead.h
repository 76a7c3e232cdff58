// Positions in a lap, for playheads and for graphs.
#ifndef OSSA_PLAY_PLAYHEAD_H
#define OSSA_PLAY_PLAYHEAD_H

#include <ossa/play.h>

// Keeps every count of laps or events that follows from a step within 64 bits.
#define OSSA_MAX_LAPS 1e12

static inline double ossa_finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

// NaN gives `low`.
static inline double ossa_clamp_double(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

static inline double ossa_lap_length(double duration, ossa_wrap wrap) {
    return wrap == OSSA_WRAP_PING_PONG ? 2 * duration : duration;
}

// Brings a finite position into [0, length). fmod is exact, which is why time does not drift.
static inline double ossa_wrap_position(double position, double length) {
    if (position >= 0 && position < length) {
        return position;
    }
    double rest = fmod(position, length);
    rest += rest < 0 ? length : 0;
    return rest < length ? rest : 0;
}

// The laps that lie between two wrapped positions which are `distance` apart.
static inline int64_t ossa_laps_between(double from, double to, double distance, double length) {
    double skipped = from + distance - to;
    if (fabs(skipped) <= length / 2) {
        return 0;
    }
    return (int64_t)floor(ossa_clamp_double(skipped / length, -OSSA_MAX_LAPS, OSSA_MAX_LAPS) + 0.5);
}

// Only a ping-pong's position goes past the duration, on its way back.
static inline double ossa_time_of_position(double position, double duration) {
    return position > duration ? 2 * duration - position : position;
}

#endif
