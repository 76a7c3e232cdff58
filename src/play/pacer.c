#include "play/lerp_kernels.h"
#include "play/playhead.h"

#include <ossa/pacer.h>
#include <string.h>

#define MOMENT 1e-6
#define LONGEST_SECONDS 1e9

// Multiples of the golden ratio spread evenly, however many of them there are.
ossa_pacer ossa_pacer_make(uint32_t character) {
    return (ossa_pacer){.phase = (float)(character * 2654435769U >> 8) * 0x1p-24f};
}

static double usable(double seconds) {
    return ossa_clamp_double(ossa_finite_or_zero(seconds), 0, LONGEST_SECONDS);
}

// Keys fall on a grid of the pacer's own, so a crowd stays spread out when its interval changes.
static double seconds_to_grid(const ossa_pacer *pacer, double interval) {
    double intervals = (pacer->now - MOMENT) / interval - pacer->phase;
    double ahead = (ceil(intervals) - intervals) * interval - MOMENT;
    return ahead > 0 ? ahead : 0;
}

ossa_pace ossa_pacer_step(ossa_pacer *pacer, double seconds, double interval) {
    pacer->now += usable(seconds);
    pacer->ahead -= usable(seconds);
    if (pacer->has_key && pacer->ahead > -MOMENT) {
        return (ossa_pace){.key = pacer->newer};
    }
    interval = usable(interval);
    double ahead = pacer->has_key && interval > MOMENT ? seconds_to_grid(pacer, interval) : 0;
    pacer->span = ahead - pacer->ahead;
    pacer->ahead = ahead;
    pacer->newer = !pacer->newer;
    pacer->has_key = true;
    return (ossa_pace){true, pacer->newer, pacer->span};
}

float ossa_pacer_progress(const ossa_pacer *pacer) {
    return pacer->ahead > 0 ? (float)(1 - pacer->ahead / pacer->span) : 1;
}

void ossa_pacer_blend(const ossa_context *context, const ossa_pacer *pacer, const void *key_0,
                      const void *key_1, size_t size, void *result) {
    const float *newer = pacer->newer ? key_1 : key_0, *older = pacer->newer ? key_0 : key_1;
    float progress = ossa_pacer_progress(pacer);
    if (progress < 1) {
        OSSA_SELECT_KERNELS(ossa_lerp_kernels, context)
            ->lerp(older, newer, progress, size / sizeof(float), result);
    } else if (size > 0) {
        memcpy(result, newer, size); // At first there is no older key to read.
    }
}
