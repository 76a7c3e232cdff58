// A <sampler> as curves, one for each number of its output.
#include "io/collada/reader.h"

typedef enum interpolation { LINEAR, STEP, BEZIER, HERMITE } interpolation;

typedef struct ossa_collada_sampler {
    ossa_collada_values times, outputs, in_tangents, out_tangents;
    uint8_t *interpolations; // by key
    uint32_t width;
} sampler;

static ossa_collada_values read_input(const ossa_collada_document *document,
                                      const ossa_xml *element, const char *semantic) {
    const ossa_xml *source =
        ossa_collada_source_of(document, ossa_collada_input(element, semantic));
    return ossa_collada_read_source(document, source, 0, 0);
}

static uint32_t total_of(ossa_collada_values values) {
    return values.count * values.width;
}

// The last name also serves any keys after it.
static uint8_t *read_interpolations(const ossa_collada_document *document, const ossa_xml *element,
                                    uint32_t count) {
    ossa_collada_names names = ossa_collada_read_names(
        document, ossa_collada_source_of(document, ossa_collada_input(element, "INTERPOLATION")));
    uint8_t *kinds = OSSA_IMPORT_NEW(document->import, uint8_t, count);
    bool unknown = false;
    for (uint32_t k = 0; kinds && names.count > 0 && k < count; k++) {
        ossa_text name = names.items[ossa_min_u32(k, names.count - 1)];
        kinds[k] = ossa_text_is(name, "STEP")      ? STEP
                   : ossa_text_is(name, "BEZIER")  ? BEZIER
                   : ossa_text_is(name, "HERMITE") ? HERMITE
                                                   : LINEAR;
        unknown |= kinds[k] == LINEAR && !ossa_text_is(name, "LINEAR");
    }
    if (unknown) {
        ossa_import_leave_out(document->import,
                              "B-spline and cardinal curves, whose keys are joined by lines");
    }
    return kinds;
}

// Exporters misstate strides, so a key's width comes from the counts.
static sampler read_sampler(const ossa_collada_document *document, const ossa_xml *element) {
    sampler read = {.times = read_input(document, element, "INPUT"),
                    .outputs = read_input(document, element, "OUTPUT"),
                    .in_tangents = read_input(document, element, "IN_TANGENT"),
                    .out_tangents = read_input(document, element, "OUT_TANGENT")};
    read.interpolations = read_interpolations(document, element, read.times.count);
    uint32_t count = read.times.count;
    if (count > 0 && (read.outputs.count == 0 || total_of(read.outputs) % count != 0)) {
        ossa_collada_fail(document, element, "%u times but %u values", count, read.outputs.count);
    }
    read.width = count > 0 && ossa_import_ok(document->import) ? total_of(read.outputs) / count : 0;
    for (size_t k = 0; k < count && read.width > 0; k++) {
        const float *time = &read.times.numbers[k * read.times.width];
        if (!(fabsf(*time) < 1e12f) || (k > 0 && *time < *(time - read.times.width))) {
            ossa_collada_fail(document, element,
                              "key %zu is not finite, or is earlier than the one before it", k);
            read.width = 0;
        }
    }
    return read;
}

static ossa_collada_values kept(ossa_import *import, ossa_collada_values values) {
    float *copy = OSSA_IMPORT_NEW(import, float, total_of(values));
    values.numbers = copy && values.numbers
                         ? memcpy(copy, values.numbers, total_of(values) * sizeof *copy)
                         : NULL;
    return values;
}

// Each is wanted at least twice, and in every clip that shares its timeline, so it is parsed once.
static const sampler *find_sampler(ossa_collada_reader *reader, const ossa_xml *element) {
    ossa_import *import = reader->import;
    uint32_t index = ossa_lookup_find(&reader->by_element, ossa_collada_key(element));
    if (index == OSSA_NONE) {
        sampler read = read_sampler(&reader->document, element);
        read.times = kept(import, read.times);
        read.outputs = kept(import, read.outputs);
        read.in_tangents = kept(import, read.in_tangents);
        read.out_tangents = kept(import, read.out_tangents);
        index = reader->samplers.count;
        ossa_lookup_add(&reader->by_element, &import->arena, ossa_collada_key(element), index);
        OSSA_LIST_ADD(&import->arena, reader->samplers, read);
    }
    return ossa_import_ok(import) ? &reader->samplers.items[index] : NULL;
}

// A tangent is a time and a value, or in older files a value alone. A Bézier's is its control
// point, and a Hermite's is the derivative over the whole segment, of which a handle is a third.
static ossa_handle read_handle(const sampler *from, ossa_collada_values tangents, uint32_t k,
                               uint32_t number, const ossa_key *key, double span, bool hermite) {
    uint32_t size = total_of(tangents) / from->times.count / from->width >= 2 ? 2 : 1;
    const float *tangent = tangents.numbers + ((size_t)k * from->width + number) * size;
    double time = hermite ? fabs((double)tangent[0] / 3 / span) : (tangent[0] - key->time) / span;
    float rise =
        hermite ? tangent[size - 1] / (span < 0 ? -3.0f : 3.0f) : tangent[size - 1] - key->value;
    return (ossa_handle){size == 2 ? ossa_clamp(ossa_to_float(time), 0, 1) : OSSA_EVEN_WEIGHT,
                         isfinite(rise) ? rise : 0};
}

// Blender marks baked matrices as Bézier and gives them no tangents, which leaves lines.
static void shape_segment(const sampler *from, uint32_t k, uint32_t number, ossa_key *key) {
    interpolation kind = (interpolation)from->interpolations[k];
    double span = key[1].time - key->time;
    key->segment = kind == STEP ? OSSA_SEGMENT_STEP : OSSA_SEGMENT_LINE;
    if (kind >= BEZIER && span > 0 &&
        ossa_min_u32(total_of(from->in_tangents), total_of(from->out_tangents)) >=
            total_of(from->outputs)) {
        key->segment = OSSA_SEGMENT_BEZIER;
        key->out = read_handle(from, from->out_tangents, k, number, key, span, kind == HERMITE);
        key[1].in =
            read_handle(from, from->in_tangents, k + 1, number, key + 1, -span, kind == HERMITE);
    }
}

static ossa_extrapolation read_behavior(const ossa_xml *element, const char *attribute) {
    static const char *const names[] = {[OSSA_EXTEND_SLOPE] = "GRADIENT",
                                        [OSSA_EXTEND_REPEAT] = "CYCLE",
                                        [OSSA_EXTEND_REPEAT_OFFSET] = "CYCLE_RELATIVE",
                                        [OSSA_EXTEND_MIRROR] = "OSCILLATE"};
    for (size_t kind = OSSA_EXTEND_SLOPE; kind < OSSA_COUNT_OF(names); kind++) {
        if (strcmp(ossa_xml_attribute(element, attribute), names[kind]) == 0) {
            return (ossa_extrapolation){(ossa_extension)kind, INFINITY};
        }
    }
    return (ossa_extrapolation){0};
}

static ossa_curve *make_curve(const ossa_collada_document *document, const ossa_xml *element,
                              const sampler *from, uint32_t number) {
    ossa_import *import = document->import;
    ossa_curve *curve = OSSA_SCRATCH_NEW(import, ossa_curve, 1);
    ossa_key *keys = OSSA_SCRATCH_NEW(import, ossa_key, from->times.count);
    if (!ossa_import_spend(import, from->times.count * 4ULL)) {
        return NULL;
    }
    for (uint32_t k = 0; k < from->times.count; k++) {
        keys[k].time = from->times.numbers[(size_t)k * from->times.width];
        keys[k].value = from->outputs.numbers[(size_t)k * from->width + number];
        if (!isfinite(keys[k].value)) {
            ossa_collada_fail(document, element, "the value of key %u is not finite", k);
            return NULL;
        }
        if (k > 0) {
            shape_segment(from, k - 1, number, &keys[k - 1]);
        }
    }
    *curve = (ossa_curve){.keys = keys,
                          .key_count = from->times.count,
                          .before = read_behavior(element, "pre_behavior"),
                          .after = read_behavior(element, "post_behavior")};
    return curve;
}

static bool is_flat(const ossa_curve *curve) {
    for (const ossa_key *key = curve->keys; key < curve->keys + curve->key_count; key++) {
        if (key->value != curve->keys->value || key->in.rise != 0 || key->out.rise != 0) {
            return false;
        }
    }
    return true;
}

// One number for a whole <rotate> is its angle. Of two channels for a number, the first counts.
static void load_channel(ossa_collada_reader *reader, const ossa_collada_channel *channel,
                         const ossa_collada_track *track, ossa_signal *signal) {
    enum { ANGLE = 3 };
    const sampler *read = find_sampler(reader, channel->sampler);
    bool turns = ossa_xml_is(track->target->element, "rotate");
    uint32_t width = read ? read->width : 0;
    uint32_t first = channel->first != OSSA_NONE ? channel->first : turns && width == 1 ? ANGLE : 0;
    for (uint32_t i = 0; i < width && first + i < track->target->count; i++) {
        ossa_curve **curve = &track->curves[first + i];
        if (!*curve && (*curve = make_curve(&reader->document, channel->sampler, read, i))) {
            (*curve)->key_count = is_flat(*curve) ? 1 : (*curve)->key_count;
            ossa_breaks_add(reader->import, &signal->breaks, *curve,
                            turns && first + i == ANGLE ? OSSA_MOST_DEGREES : INFINITY);
            signal->cost++;
        }
    }
}

ossa_collada_track ossa_collada_load_track(ossa_collada_reader *reader,
                                           const ossa_collada_target *target, ossa_signal *signal) {
    ossa_collada_track track = {target, NULL};
    if (target->channels &&
        (track.curves = OSSA_SCRATCH_NEW(reader->import, ossa_curve *, target->count))) {
        for (const ossa_collada_channel *channel = target->channels; channel;
             channel = channel->next) {
            load_channel(reader, channel, &track, signal);
        }
    }
    return track;
}

void ossa_collada_track_values(const ossa_collada_track *track, double time, float *numbers) {
    for (uint32_t i = 0; i < track->target->count; i++) {
        ossa_curve *curve = track->curves ? track->curves[i] : NULL;
        numbers[i] = curve ? ossa_curve_value(curve, time) : track->target->rest[i];
    }
}
