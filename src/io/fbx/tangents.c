// The slopes of cubic keys. Only those that the artist set are in the file.
#include "io/fbx/keys.h"

enum { MODES = OSSA_FBX_CUBIC | OSSA_FBX_AUTO | OSSA_FBX_TCB | OSSA_FBX_USER };

// The straight lines to a key's neighbours. A missing neighbour's is flat and takes no time.
typedef struct chords {
    double span_before, span_after;
    double rise_before, rise_after;
    double slope_before, slope_after;
} chords;

static chords chords_at(const ossa_key *key, bool first, bool last) {
    chords around = {0};
    if (!first && key->time > key[-1].time) {
        around.span_before = key->time - key[-1].time;
        around.rise_before = (double)key->value - key[-1].value;
        around.slope_before = around.rise_before / around.span_before;
    }
    if (!last && key[1].time > key->time) {
        around.span_after = key[1].time - key->time;
        around.rise_after = (double)key[1].value - key->value;
        around.slope_after = around.rise_after / around.span_after;
    }
    return around;
}

static bool is_end(const chords *around) {
    return around->span_before == 0 || around->span_after == 0;
}

// Kochanek and Bartels (1984), on the chords' slopes.
static double tcb_slope(const chords *around, const float *data, bool out) {
    double tension = data[0], continuity = out ? data[1] : -data[1], bias = data[2];
    return (1 - tension) * (is_end(around) ? 1 : 0.5) *
           ((1 + continuity) * (1 + bias) * around->slope_before +
            (1 - continuity) * (1 - bias) * around->slope_after);
}

// MotionBuilder's bias, in percent, leans a slope towards the chord after the key, or when negative
// the one before. Past 500 it also adds a slope of its own.
static double lean(const chords *around, double slope, double bias) {
    if (bias == 0) {
        return slope;
    }
    double amount = fabs(bias) / 100, excess = fmax(amount - 5, 0);
    double pull =
        is_end(around) ? 0 : (bias > 0 ? around->slope_after : around->slope_before) - slope;
    return slope + pull * amount + copysign(40 * excess * excess, fabs(pull) > 1e-5 ? pull : bias);
}

// Keeps both handles short of the neighbours' values, so that the curve never overshoots.
static double without_overshoot(const chords *around, const ossa_key *key, double slope) {
    if (!(around->rise_before * around->rise_after > 0) || slope * around->rise_after < 0) {
        return 0;
    }
    double steepest = fmin(fabs(around->slope_before) / fmax(key->in.weight, 1e-6),
                           fabs(around->slope_after) / fmax(key->out.weight, 1e-6));
    return copysign(fmin(fabs(slope), steepest), slope);
}

static double auto_slope(const chords *around, const ossa_key *key, uint32_t flags, double bias) {
    bool level = (around->span_before > 0 && around->rise_before == 0) ||
                 (around->span_after > 0 && around->rise_after == 0);
    double span = around->span_before + around->span_after;
    if (span == 0 || (level && (flags & OSSA_FBX_CLAMP))) {
        return 0;
    }
    double slope = (around->rise_before + around->rise_after) / span;
    if (!(flags & OSSA_FBX_TIME_INDEPENDENT)) {
        // Half way to the slope of the parabola through the three keys.
        double parabola = (around->slope_before * around->span_after +
                           around->slope_after * around->span_before) /
                          span;
        slope = lean(around, is_end(around) ? slope : (slope + parabola) / 2, bias);
    }
    return flags & OSSA_FBX_PROGRESSIVE ? without_overshoot(around, key, slope) : slope;
}

// The slope on the way into a key is stored with the key before, and so is its bias, negated.
static double slope_at(const chords *around, const ossa_key *key, const ossa_fbx_tangents *own,
                       float stored, bool out) {
    if (!(own->flags & OSSA_FBX_CUBIC) || (own->flags & OSSA_FBX_USER)) {
        return stored;
    }
    if (own->flags & OSSA_FBX_TCB) {
        return tcb_slope(around, own->data, out);
    }
    return auto_slope(around, key, own->flags, out ? stored : -stored);
}

static float weight_of(const ossa_fbx_tangents *tangents, uint32_t flag, float weight) {
    bool weighted = (tangents->flags & flag) && !(tangents->flags & OSSA_FBX_TCB);
    return weighted ? ossa_clamp(weight, 0, 1) : OSSA_EVEN_WEIGHT;
}

// What is not a number counts as flat.
static float rise_of(double slope, float weight, double span) {
    float rise = ossa_to_float(slope * weight * span);
    return isfinite(rise) ? rise : 0;
}

void ossa_fbx_shape_keys(ossa_key *keys, const ossa_fbx_tangents *const *tangents, uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        const ossa_fbx_tangents *own = tangents[k], *previous = tangents[k > 0 ? k - 1 : 0];
        ossa_key *key = &keys[k];
        key->segment = own->flags & OSSA_FBX_CONSTANT ? OSSA_SEGMENT_STEP
                       : own->flags & OSSA_FBX_CUBIC  ? OSSA_SEGMENT_BEZIER
                                                      : OSSA_SEGMENT_LINE;
        bool curves_in = k > 0 && key[-1].segment == OSSA_SEGMENT_BEZIER;
        if (!curves_in && key->segment != OSSA_SEGMENT_BEZIER) {
            continue;
        }
        key->in.weight = weight_of(previous, OSSA_FBX_WEIGHTED_NEXT_IN, previous->next_in_weight);
        key->out.weight = weight_of(own, OSSA_FBX_WEIGHTED_OUT, own->out_weight);
        chords around = chords_at(key, k == 0, k + 1 == count);
        float stored_in = previous->flags & OSSA_FBX_TCB ? 0 : previous->data[1];
        double slope_in = slope_at(&around, key, own, stored_in, false);
        bool smooth =
            (own->flags & MODES) == (OSSA_FBX_CUBIC | OSSA_FBX_AUTO) && own->data[0] == -stored_in;
        double slope_out = smooth ? slope_in : slope_at(&around, key, own, own->data[0], true);
        key->in.rise = rise_of(-slope_in, key->in.weight, around.span_before);
        key->out.rise = rise_of(slope_out, key->out.weight, around.span_after);
    }
}
