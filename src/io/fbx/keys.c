#include "io/fbx/keys.h"

enum { VELOCITY_OUT = 0x10000000, VELOCITY_NEXT_IN = 0x20000000 };

// What a curve without tangents has.
static const ossa_fbx_tangents linear = {.flags = OSSA_FBX_LINEAR};

typedef struct key_list {
    ossa_fbx_timeline *timeline;
    ossa_import *import;
    const ossa_fbx_record *record;
    const char *owner;
    uint32_t count;
    ossa_key *keys;
    const ossa_fbx_tangents **tangents; // by key
} key_list;

// Since its 2019.5 release the SDK has a second, longer tick. 127 stands for the first.
ossa_fbx_timeline ossa_fbx_timeline_of(const ossa_fbx_document *document) {
    const ossa_fbx_record *header = ossa_fbx_child(&document->root, "FBXHeaderExtension");
    double definition = ossa_fbx_number(document, ossa_fbx_child(header, "OtherFlags"),
                                        "TCDefinition", document->version < 8000 ? 127 : 0);
    return (ossa_fbx_timeline){document, definition == 127 ? 46186158000.0 : 141120000.0, false};
}

static bool allocate_keys(key_list *list, size_t count) {
    list->keys = OSSA_SCRATCH_NEW(list->import, ossa_key, count);
    list->tangents = OSSA_SCRATCH_NEW(list->import, const ossa_fbx_tangents *, count);
    return ossa_import_spend(list->import, count * 4);
}

static ossa_fbx_array read_child(const key_list *list, const char *name, ossa_fbx_element element) {
    return ossa_fbx_read_array(list->timeline->document, ossa_fbx_child(list->record, name),
                               element);
}

// The third and fourth numbers are each two fractions of 9999: weights, and then velocities.
static ossa_fbx_tangents unpack_tangents(const key_list *list, uint32_t flags, const float *data) {
    int16_t packed[4];
    memcpy(packed, data + 2, sizeof packed);
    list->timeline->met_velocity |=
        (flags & OSSA_FBX_CUBIC) && (((flags & VELOCITY_OUT) && packed[2] != 0) ||
                                     ((flags & VELOCITY_NEXT_IN) && packed[3] != 0));
    return (ossa_fbx_tangents){
        flags, {data[0], data[1], data[2]}, (float)packed[0] / 9999, (float)packed[1] / 9999};
}

// Each set of tangents serves a run of keys. The last also serves any that are left over.
static void share_tangents(key_list *list, ossa_fbx_array data) {
    ossa_fbx_array flags = read_child(list, "KeyAttrFlags", OSSA_FBX_INTEGERS);
    ossa_fbx_array runs = read_child(list, "KeyAttrRefCount", OSSA_FBX_INTEGERS);
    static const float no_data[4] = {0};
    ossa_fbx_tangents *sets = OSSA_SCRATCH_NEW(list->import, ossa_fbx_tangents, flags.count);
    const ossa_fbx_tangents *latest = &linear;
    uint32_t k = 0;
    for (uint32_t s = 0; sets && s < flags.count; s++) {
        sets[s] = unpack_tangents(list, ((const uint32_t *)flags.items)[s],
                                  s < data.count / 4 ? (const float *)data.items + (size_t)s * 4
                                                     : no_data);
        latest = &sets[s];
        uint32_t run = s < runs.count ? ((const uint32_t *)runs.items)[s] : 1;
        for (; run > 0 && k < list->count; run--) {
            list->tangents[k++] = latest;
        }
    }
    while (k < list->count) {
        list->tangents[k++] = latest;
    }
}

static bool is_flat(ossa_fbx_array values, ossa_fbx_array data) {
    const float *value = values.items, *slope = data.items;
    bool flat = true;
    for (uint32_t k = 1; flat && k < values.count; k++) {
        flat = value[k] == value[0];
    }
    for (uint32_t d = 0; flat && d < data.count; d++) {
        flat = d % 4 >= 2 || fabsf(slope[d]) < 1e-9f;
    }
    return flat;
}

// Version 7. Most curves of a baked take are flat, and their times are not worth inflating.
static void read_arrays(key_list *list, bool flatten) {
    ossa_fbx_array values = read_child(list, "KeyValueFloat", OSSA_FBX_FLOATS);
    ossa_fbx_array data = read_child(list, "KeyAttrDataFloat", OSSA_FBX_KEY_DATA);
    if (flatten && values.count > 0 && is_flat(values, data) && allocate_keys(list, 1)) {
        list->keys[0].value = *(const float *)values.items;
        list->tangents[list->count++] = &linear;
        return;
    }
    ossa_fbx_array ticks = read_child(list, "KeyTime", OSSA_FBX_TICKS);
    if (ticks.count != values.count) {
        ossa_fbx_fail(list->timeline->document, list->record->name,
                      "a curve of \"%s\" has %u times but %u values", list->owner, ticks.count,
                      values.count);
    }
    if (!allocate_keys(list, ticks.count)) {
        return;
    }
    for (uint32_t k = 0; k < ticks.count; k++) {
        list->keys[k].time =
            (double)((const int64_t *)ticks.items)[k] / list->timeline->ticks_per_second;
        list->keys[k].value = ((const float *)values.items)[k];
    }
    list->count = ticks.count;
    share_tangents(list, data);
}

// 0, taking nothing, when a number is next.
static char take_letter(ossa_fbx_values *values) {
    ossa_fbx_values after = *values;
    ossa_fbx_value value = ossa_fbx_take(&after);
    if (value.kind != OSSA_FBX_LETTER) {
        return 0;
    }
    *values = after;
    return (char)value.number.integer;
}

static float take_float(ossa_fbx_values *values) {
    return ossa_to_float(ossa_fbx_take_number(values, 0));
}

// A letter says which sides have a number: all, the right, the next key's left, or none.
static uint32_t take_sides(ossa_fbx_values *values, float *out, float *next_in) {
    char sides = take_letter(values);
    bool has_out = sides == 'a' || sides == 'r', has_next_in = sides == 'a' || sides == 'l';
    *out = has_out ? take_float(values) : 0;
    *next_in = has_next_in ? take_float(values) : 0;
    return (has_out ? OSSA_FBX_WEIGHTED_OUT : 0) | (has_next_in ? OSSA_FBX_WEIGHTED_NEXT_IN : 0);
}

// The mode is s or b with slopes, t with TCB, and otherwise automatic. Weights and velocities
// follow.
static ossa_fbx_tangents take_cubic(const key_list *list, ossa_fbx_values *values) {
    char mode = take_letter(values);
    ossa_fbx_tangents tangents = {.flags = OSSA_FBX_CUBIC};
    tangents.flags |= mode == 's' || mode == 'b' ? OSSA_FBX_USER
                      : mode == 't'
                          ? OSSA_FBX_TCB
                          : OSSA_FBX_AUTO | OSSA_FBX_TIME_INDEPENDENT | OSSA_FBX_PROGRESSIVE;
    for (int d = 0; d < (mode == 'a' ? 0 : mode == 'd' ? 1 : mode == 't' ? 3 : 2); d++) {
        tangents.data[d] = take_float(values);
    }
    tangents.flags |= take_sides(values, &tangents.out_weight, &tangents.next_in_weight);
    float velocities[2];
    take_sides(values, &velocities[0], &velocities[1]);
    list->timeline->met_velocity |= velocities[0] != 0 || velocities[1] != 0;
    return tangents;
}

static ossa_fbx_tangents take_tangents(const key_list *list, ossa_fbx_values *values) {
    switch (take_letter(values)) {
    case 'U':
        return take_cubic(list, values);
    case 'C':
        return (ossa_fbx_tangents){.flags = OSSA_FBX_CONSTANT |
                                            (take_letter(values) == 'n' ? OSSA_FBX_HOLDS_NEXT : 0)};
    case 'L':
        return linear;
    default:
        ossa_fbx_fail(values->document, values->at, "expected a key's interpolation: C, L or U");
        return linear;
    }
}

// Version 6 has one list, of each key's time, value and letters in turn.
static void read_list(key_list *list, const ossa_fbx_record *record) {
    ossa_fbx_values values = ossa_fbx_values_of(list->timeline->document, record);
    size_t most = record->values_length / 5 + 1;
    double stated = ossa_fbx_number(values.document, list->record, "KeyCount", INFINITY);
    most = stated >= 0 && stated < (double)most ? (size_t)stated : most;
    ossa_fbx_tangents *sets = OSSA_SCRATCH_NEW(list->import, ossa_fbx_tangents, most);
    for (allocate_keys(list, most); list->count < most && ossa_import_ok(list->import);
         list->count++) {
        ossa_fbx_value ticks = ossa_fbx_take(&values);
        if (ticks.kind == OSSA_FBX_END) {
            break;
        }
        list->keys[list->count].time = ticks.number.real / list->timeline->ticks_per_second;
        list->keys[list->count].value = take_float(&values);
        sets[list->count] = take_tangents(list, &values);
        list->tangents[list->count] = &sets[list->count];
    }
}

static void check_keys(const key_list *list) {
    for (uint32_t k = 0; k < list->count; k++) {
        const ossa_key *key = &list->keys[k];
        bool finite = fabs(key->time) < 1e12 && isfinite(key->value);
        if (!finite || (k > 0 && key->time < key[-1].time)) {
            ossa_fbx_fail(list->timeline->document, list->record->name,
                          "key %u of a curve of \"%s\" is %s", k, list->owner,
                          finite ? "earlier than the one before it" : "not finite");
            return;
        }
    }
}

static bool holds_next(const key_list *list, uint32_t k) {
    const uint32_t both = OSSA_FBX_CONSTANT | OSSA_FBX_HOLDS_NEXT;
    return k + 1 < list->count && (list->tangents[k]->flags & both) == both;
}

// A key that holds the next one's value has its own for an instant, and then steps.
static void add_early_steps(key_list *list) {
    static const double instant = 1e-4;
    size_t count = list->count;
    for (uint32_t k = 0; k < list->count; k++) {
        count += holds_next(list, k);
    }
    ossa_key *keys = count > list->count ? OSSA_SCRATCH_NEW(list->import, ossa_key, count) : NULL;
    if (!keys) {
        return;
    }
    for (uint32_t k = 0, kept = 0; k < list->count; k++) {
        const ossa_key *key = &list->keys[k];
        keys[kept++] = *key;
        if (holds_next(list, k)) {
            keys[kept++] =
                (ossa_key){.time = fmin(key->time + instant, key[1].time), .value = key[1].value};
        }
    }
    list->keys = keys;
    list->count = (uint32_t)count;
}

static ossa_extrapolation read_extrapolation(const key_list *list, const char *side) {
    const ossa_fbx_document *document = list->timeline->document;
    const ossa_fbx_record *record = ossa_fbx_child(list->record, side);
    ossa_fbx_values values = ossa_fbx_values_of(document, ossa_fbx_child(record, "Type"));
    int64_t letter = ossa_fbx_take(&values).number.integer;
    double cycles = floor(ossa_fbx_number(document, record, "Repetition", -1));
    return (ossa_extrapolation){letter == 'K'   ? OSSA_EXTEND_SLOPE
                                : letter == 'R' ? OSSA_EXTEND_REPEAT
                                : letter == 'A' ? OSSA_EXTEND_REPEAT_OFFSET
                                : letter == 'M' ? OSSA_EXTEND_MIRROR
                                                : OSSA_EXTEND_HOLD,
                                cycles >= 0 ? cycles : INFINITY};
}

ossa_curve *ossa_fbx_read_curve(ossa_fbx_timeline *timeline, const ossa_fbx_record *record,
                                const char *owner, bool flatten) {
    key_list list = {.timeline = timeline,
                     .import = timeline->document->import,
                     .record = record,
                     .owner = owner};
    const ossa_fbx_record *listed = ossa_fbx_child(record, "Key");
    if (listed) {
        read_list(&list, listed);
    } else {
        read_arrays(&list, flatten);
    }
    check_keys(&list);
    ossa_curve *curve = OSSA_SCRATCH_NEW(list.import, ossa_curve, 1);
    if (list.count == 0 || !ossa_import_ok(list.import)) {
        return NULL;
    }
    ossa_fbx_shape_keys(list.keys, list.tangents, list.count);
    add_early_steps(&list);
    *curve = (ossa_curve){.keys = list.keys,
                          .key_count = list.count,
                          .before = read_extrapolation(&list, "Pre-Extrapolation"),
                          .after = read_extrapolation(&list, "Post-Extrapolation")};
    return curve;
}
