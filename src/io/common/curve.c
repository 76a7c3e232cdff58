#include "io/common/curve.h"

enum { MAX_PIECES = 4096, MAX_BREAKS = 1 << 22 };

static double bezier(double a, double b, double c, double d, double u) {
    double v = 1 - u;
    return v * v * (v * a + 3 * u * b) + u * u * (3 * v * c + u * d);
}

// The parameter at which a segment has used `share` of its time: Newton's method, in a bracket.
static double bezier_parameter(double out_weight, double in_weight, double share) {
    double b = out_weight, c = 1 - in_weight, u = share, low = 0, high = 1;
    for (int step = 0; step < 48; step++) {
        double error = bezier(0, b, c, 1, u) - share, v = 1 - u;
        if (fabs(error) < 1e-12) {
            break;
        }
        *(error < 0 ? &low : &high) = u;
        double rate = 3 * (v * v * b + 2 * u * v * (c - b) + u * u * (1 - c));
        u = rate > 0 ? u - error / rate : low;
        u = u > low && u < high ? u : (low + high) / 2;
    }
    return u;
}

static double segment_value(const ossa_key *from, double time) {
    const ossa_key *to = from + 1;
    if (from->segment == OSSA_SEGMENT_STEP || time == from->time) {
        return from->value;
    }
    double u = (time - from->time) / (to->time - from->time);
    double change = (double)to->value - from->value;
    if (from->segment == OSSA_SEGMENT_LINE) {
        return from->value + change * u;
    }
    if (from->out.weight != OSSA_EVEN_WEIGHT || to->in.weight != OSSA_EVEN_WEIGHT) {
        u = bezier_parameter(from->out.weight, to->in.weight, u);
    }
    return from->value + bezier(0, from->out.rise, change + to->in.rise, change, u);
}

// The last key at or before `time`, or else the first.
static uint32_t find_key(const ossa_curve *curve, double time) {
    uint32_t low = 0, high = curve->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(curve->keys[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

static double value_within(ossa_curve *curve, double time) {
    const ossa_key *keys = curve->keys, *last = &keys[curve->key_count - 1];
    if (!(time < last->time)) {
        return last->value;
    }
    if (time < keys->time) {
        return keys->value;
    }
    uint32_t k = curve->cursor;
    if (time < keys[k].time) {
        k = k > 0 && time >= keys[k - 1].time ? k - 1 : find_key(curve, time);
    } else if (time >= keys[k + 1].time) {
        k = time < keys[k + 2].time ? k + 1 : find_key(curve, time);
    }
    curve->cursor = k;
    return segment_value(&keys[k], time);
}

// The slope with which the first segment leaves, or the last one arrives.
static double end_slope(const ossa_curve *curve, bool last) {
    const ossa_key *from = &curve->keys[last ? curve->key_count - 2 : 0], *to = from + 1;
    double span = to->time - from->time;
    ossa_handle handle = last ? to->in : from->out;
    if (from->segment == OSSA_SEGMENT_STEP || span == 0) {
        return 0;
    }
    if (from->segment == OSSA_SEGMENT_LINE || handle.weight == 0) {
        return ((double)to->value - from->value) / span;
    }
    return (last ? -handle.rise : handle.rise) / (handle.weight * span);
}

static double period_of(const ossa_curve *curve) {
    return curve->keys[curve->key_count - 1].time - curve->keys->time;
}

static double value_outside(ossa_curve *curve, double time, bool after) {
    const ossa_key *first = curve->keys, *last = &curve->keys[curve->key_count - 1];
    const ossa_key *edge = after ? last : first;
    ossa_extrapolation rule = after ? curve->after : curve->before;
    double period = period_of(curve);
    if (rule.kind == OSSA_EXTEND_HOLD || period == 0) {
        return edge->value;
    }
    if (rule.kind == OSSA_EXTEND_SLOPE) {
        return edge->value + end_slope(curve, after) * (time - edge->time);
    }
    double cycles = fmin(fabs(time - edge->time) / period, rule.cycles);
    double cycle = ceil(cycles), share = 1 - (cycle - cycles);
    bool reversed = rule.kind == OSSA_EXTEND_MIRROR && fmod(cycle, 2) == 1;
    double value = value_within(curve, after != reversed ? first->time + share * period
                                                         : last->time - share * period);
    if (rule.kind == OSSA_EXTEND_REPEAT_OFFSET) {
        value += (after ? cycle : -cycle) * ((double)last->value - first->value);
    }
    return value;
}

float ossa_curve_value(ossa_curve *curve, double time) {
    bool after = time > curve->keys[curve->key_count - 1].time;
    if (after || time < curve->keys->time) {
        return ossa_to_float(value_outside(curve, time, after));
    }
    return ossa_to_float(value_within(curve, time));
}

// One curve's breaks, in ascending order.
typedef struct break_list {
    ossa_import *import;
    ossa_breaks *breaks;
    float most_change;
    OSSA_LIST(double) times;
} break_list;

// Adds `from`, and the times that divide the way to `to` if the value travels far on it.
static void add_stretch(break_list *list, double from, double to, double travel) {
    double pieces = travel > list->most_change ? ceil(travel / list->most_change) : 1;
    uint32_t count = pieces < MAX_PIECES ? (uint32_t)pieces : MAX_PIECES;
    if (count > 1 && !ossa_import_spend(list->import, count)) {
        return;
    }
    for (uint32_t piece = 0; piece < count; piece++) {
        double time = piece == 0 ? from : from + (to - from) * piece / count;
        if (time > list->breaks->start && time < list->breaks->end) {
            OSSA_LIST_ADD(&list->import->scratch, list->times, time);
        }
    }
}

// At least as far as the value moves: the length of the control polygon.
static double travel_of(const ossa_key *from) {
    double change = (double)from[1].value - from->value, out = from->out.rise, in = from[1].in.rise;
    return from->segment == OSSA_SEGMENT_BEZIER ? fabs(out) + fabs(change + in - out) + fabs(in)
           : from->segment == OSSA_SEGMENT_LINE ? fabs(change)
                                                : 0;
}

// Cycle 0 is the keys themselves.
static void add_cycle(break_list *list, const ossa_curve *curve, double cycle, bool reversed) {
    uint32_t last = curve->key_count - 1;
    double shift = cycle * period_of(curve);
    double mirror = curve->keys->time + curve->keys[last].time + shift;
    for (uint32_t s = 0; s < last; s++) {
        const ossa_key *key = &curve->keys[reversed ? last - 1 - s : s];
        double from = reversed ? mirror - key[1].time : key->time + shift;
        double to = reversed ? mirror - key->time : key[1].time + shift;
        if (to >= list->breaks->start && from <= list->breaks->end) {
            bool steps = key->segment == OSSA_SEGMENT_STEP || from == to;
            list->breaks->jumps |= steps && key->value != key[1].value;
            list->breaks->curved |= key->segment == OSSA_SEGMENT_BEZIER;
            add_stretch(list, from, to, travel_of(key));
        }
    }
    add_stretch(list, curve->keys[last].time + shift, 0, 0);
}

static double cycles_of(ossa_extrapolation rule) {
    return rule.kind == OSSA_EXTEND_HOLD || rule.kind == OSSA_EXTEND_SLOPE ? 0 : rule.cycles;
}

static void add_cycles(break_list *list, const ossa_curve *curve) {
    double period = period_of(curve), first = 0, last = 0;
    if (period > 0) {
        first = floor((list->breaks->start - curve->keys->time) / period);
        last = floor((list->breaks->end - curve->keys->time) / period);
        first = fmin(fmax(first, -cycles_of(curve->before)), cycles_of(curve->after));
        last = fmin(fmax(last, -cycles_of(curve->before)), cycles_of(curve->after));
    }
    if (last != first && !((last - first) * curve->key_count <= MAX_BREAKS)) {
        ossa_import_fail(list->import, OSSA_ERROR_LIMIT,
                         "a curve repeats past the limit of %d keys: shorten its clip", MAX_BREAKS);
        return;
    }
    for (uint32_t c = 0; c <= last - first && ossa_import_spend(list->import, curve->key_count);
         c++) {
        double cycle = first + c;
        ossa_extension kind = cycle < 0 ? curve->before.kind : curve->after.kind;
        list->breaks->jumps |= cycle != 0 && kind == OSSA_EXTEND_REPEAT;
        add_cycle(list, curve, cycle, kind == OSSA_EXTEND_MIRROR && fmod(cycle, 2) != 0);
    }
}

static void add_slope(break_list *list, const ossa_curve *curve, bool after) {
    double from = after ? fmax(curve->keys[curve->key_count - 1].time, list->breaks->start)
                        : list->breaks->start;
    double to = after ? list->breaks->end : fmin(curve->keys->time, list->breaks->end);
    if ((after ? curve->after : curve->before).kind == OSSA_EXTEND_SLOPE && from < to) {
        add_stretch(list, from, to, fabs(end_slope(curve, after)) * (to - from));
    }
}

static void merge(ossa_import *import, ossa_breaks *breaks, const double *times, uint32_t count) {
    bool same = count == breaks->count && count > 0 &&
                memcmp(times, breaks->times, count * sizeof *times) == 0; // as in a baked clip
    size_t most = (size_t)count + breaks->count;
    if (same || count == 0 || !ossa_import_spend(import, most)) {
        return;
    }
    double *merged = OSSA_SCRATCH_NEW(import, double, most);
    uint32_t kept = 0;
    for (uint32_t a = 0, b = 0; merged && a + b < most;) {
        bool own = b == count || (a < breaks->count && breaks->times[a] < times[b]);
        double time = own ? breaks->times[a++] : times[b++];
        if (kept == 0 || time > merged[kept - 1]) {
            merged[kept++] = time;
        }
    }
    breaks->times = merged;
    breaks->count = kept;
}

void ossa_breaks_add(ossa_import *import, ossa_breaks *breaks, const ossa_curve *curve,
                     float most_change) {
    if (curve->key_count < 2) {
        return;
    }
    break_list list = {.import = import, .breaks = breaks, .most_change = most_change};
    list.times.items = OSSA_SCRATCH_NEW(import, double, curve->key_count);
    list.times.capacity = list.times.items ? curve->key_count : 0;
    add_slope(&list, curve, false);
    add_cycles(&list, curve);
    add_slope(&list, curve, true);
    merge(import, breaks, list.times.items, list.times.count);
}
