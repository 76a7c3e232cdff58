#include "play/phase.h"

#include "play/playhead.h"
#include <string.h>

ossa_cycle ossa_cycle_of(const ossa_event_list *list) {
    ossa_cycle cycle = {0};
    const char *leading_name = NULL;
    uint32_t cycle_count = 0;
    for (uint32_t e = 0; e < list->count; e++) {
        ossa_event event = ossa_event_list_item(list, e);
        if (event.kind != OSSA_EVENT_MARKER) {
            continue;
        }
        int order = leading_name ? strcmp(event.name, leading_name) : -1;
        if (order < 0) {
            leading_name = event.name;
            cycle.leading = cycle.marker_count;
            cycle_count = 0;
        }
        cycle_count += order <= 0;
        cycle.marker_count++;
    }
    bool repeats_evenly = cycle_count > 0 && cycle.marker_count % cycle_count == 0;
    cycle.segments = repeats_evenly ? cycle.marker_count / cycle_count : cycle.marker_count;
    return cycle;
}

// The time of the nth marker. Counting goes on into the next lap.
static double marker_time(const ossa_event_list *list, ossa_cycle cycle, double duration,
                          uint32_t nth) {
    double lap_start = nth >= cycle.marker_count ? duration : 0;
    uint32_t left = nth % cycle.marker_count;
    for (uint32_t e = 0; e < list->count; e++) {
        ossa_event event = ossa_event_list_item(list, e);
        if (event.kind == OSSA_EVENT_MARKER && left-- == 0) {
            return lap_start + ossa_clamp_double(event.time, 0, duration);
        }
    }
    return 0;
}

double ossa_clip_phase_at(const ossa_clip *clip, double time) {
    double duration = ossa_clip_describe(clip).duration;
    if (!(duration > 0)) {
        return 0;
    }
    ossa_event_list list = ossa_event_list_of(clip);
    ossa_cycle cycle = ossa_cycle_of(&list);
    time = ossa_wrap_position(ossa_finite_or_zero(time), duration);
    if (cycle.marker_count == 0) {
        return time / duration;
    }
    time += time < marker_time(&list, cycle, duration, 0) ? duration : 0;
    uint32_t passed = 0;
    for (uint32_t e = 0; e < list.count; e++) {
        ossa_event event = ossa_event_list_item(&list, e);
        passed += event.kind == OSSA_EVENT_MARKER && (event.time <= time || time >= duration);
    }
    uint32_t nth = passed > 0 ? passed - 1 : 0;
    double start = marker_time(&list, cycle, duration, nth);
    double length = marker_time(&list, cycle, duration, nth + 1) - start;
    uint32_t segment = (nth + cycle.marker_count - cycle.leading) % cycle.marker_count;
    return (segment + (length > 0 ? (time - start) / length : 0)) / cycle.segments;
}

float ossa_clip_time_at(const ossa_clip *clip, double phase) {
    double duration = ossa_clip_describe(clip).duration;
    if (!(duration > 0)) {
        return 0;
    }
    ossa_event_list list = ossa_event_list_of(clip);
    ossa_cycle cycle = ossa_cycle_of(&list);
    if (cycle.marker_count == 0) {
        return (float)(ossa_wrap_position(ossa_finite_or_zero(phase), 1) * duration);
    }
    double position =
        ossa_wrap_position(ossa_finite_or_zero(phase * cycle.segments), cycle.marker_count);
    uint32_t segment = (uint32_t)position;
    uint32_t nth = (segment + cycle.leading) % cycle.marker_count;
    double start = marker_time(&list, cycle, duration, nth);
    double length = marker_time(&list, cycle, duration, nth + 1) - start;
    return (float)ossa_wrap_position(start + (position - segment) * length, duration);
}
