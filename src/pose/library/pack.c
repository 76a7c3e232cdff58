// Makes the groups of bound clips. The source's rows are shared if all of a group's tracks stay in
// their order. Otherwise its codes are copied bit for bit, beside new keys at the finest width.
#include "pose/library/binder.h"

#include <float.h>

void *ossa_keep_keys(ossa_binder *binder, size_t count, size_t element_size) {
    size_t spare = element_size > 0 ? (OSSA_CLIP_OVERREAD - 1) / element_size + 1 : 0;
    binder->key_bytes += count * element_size;
    return ossa_arena_allocate(binder->kept, count + spare, element_size);
}

static bool keeps_all_tracks(const ossa_bound_track *tracks, uint32_t count) {
    bool all = count == tracks->timing->track_count;
    for (uint32_t t = 0; all && t < count; t++) {
        all = !tracks[t].keys && tracks[t].copied_track == t;
    }
    return all;
}

// Returns the component's field, without its offset.
static uint32_t fit_component(const ossa_bound_track *track, uint32_t c, float *base) {
    const ossa_clip_group *timing = track->timing;
    if (!track->keys) {
        uint32_t at = c * timing->track_count + track->copied_track;
        *base = timing->bases[at];
        return timing->fields[at] & ~(uint32_t)OSSA_FIELD_OFFSET_MASK;
    }
    float low = track->keys[c], high = low;
    for (size_t row = 1; row < timing->row_count; row++) {
        low = fminf(low, track->keys[4 * row + c]);
        high = fmaxf(high, track->keys[4 * row + c]);
    }
    *base = low;
    float step = (high - low) * 0x1p-22f; // cut to a power of two, it is at least half of this
    if (!(step >= FLT_MIN && step <= FLT_MAX)) {
        return 0;
    }
    uint32_t bits;
    memcpy(&bits, &step, sizeof bits);
    return (bits & 0x7F800000) | OSSA_MAX_CODE_BITS << OSSA_FIELD_WIDTH_SHIFT;
}

static uint32_t code_at(const ossa_bound_track *track, uint32_t c, size_t row, uint32_t field,
                        float base) {
    const ossa_clip_group *timing = track->timing;
    if (!track->keys) {
        return ossa_read_code(timing->rows + row * timing->row_size,
                              timing->fields[c * timing->track_count + track->copied_track]);
    }
    float steps = (track->keys[4 * row + c] - base) / ossa_field_step(field);
    return (uint32_t)ossa_clamp(steps + 0.5f, 0, 0x1p23f + 1);
}

static void write_codes(const ossa_bound_track *tracks, const ossa_clip_group *group,
                        uint8_t *rows) {
    for (uint32_t i = 0; i < 4U * group->track_count; i++) {
        const ossa_bound_track *track = &tracks[i % group->track_count];
        uint32_t field = group->fields[i], c = i / group->track_count;
        for (size_t row = 0; ossa_field_width(field) > 0 && row < group->row_count; row++) {
            uint8_t *place = rows + row * group->row_size + ossa_field_offset(field) / 8;
            uint32_t word;
            memcpy(&word, place, sizeof word);
            word |= code_at(track, c, row, field, group->bases[i]) << (field & 7);
            memcpy(place, &word, sizeof word);
        }
    }
}

static bool write_rows(ossa_binder *binder, const ossa_bound_track *tracks,
                       ossa_clip_group *group) {
    uint32_t count = group->track_count, row_bits = 0;
    uint32_t *fields = ossa_keep_keys(binder, 4 * (size_t)count, sizeof *fields);
    float *bases = ossa_keep_keys(binder, 4 * (size_t)count, sizeof *bases);
    if (!fields || !bases) {
        return false;
    }
    for (uint32_t i = 0; i < 4 * count; i++) {
        fields[i] = fit_component(&tracks[i % count], i / count, &bases[i]) | row_bits;
        row_bits += ossa_field_width(fields[i]);
    }
    group->row_size = (row_bits + 7) / 8;
    uint8_t *rows = ossa_keep_keys(binder, group->row_count, ossa_max_u32(group->row_size, 1));
    if (!rows) {
        return false;
    }
    group->fields = fields;
    group->bases = bases;
    group->rows = rows;
    write_codes(tracks, group, rows);
    return true;
}

bool ossa_pack_group(ossa_binder *binder, const ossa_bound_track *tracks, uint32_t count,
                     ossa_clip_group *group) {
    uint32_t *targets = ossa_keep_keys(binder, count, sizeof *targets);
    if (!targets) {
        return false;
    }
    uint16_t rotation_count = 0;
    for (uint32_t t = 0; t < count; t++) {
        targets[t] = tracks[t].quad;
        rotation_count = tracks[t].quad < binder->model->skeleton->layout.plane_quads
                             ? (uint16_t)(t + 1)
                             : rotation_count;
    }
    const ossa_clip_group *timing = tracks->timing;
    if (keeps_all_tracks(tracks, count)) {
        *group = *timing;
        group->targets = targets;
        group->shares_rows = true;
        return true;
    }
    *group = (ossa_clip_group){.times = timing->times,
                               .targets = targets,
                               .row_count = timing->row_count,
                               .track_count = (uint16_t)count,
                               .rotation_count = rotation_count,
                               .stepped = timing->stepped};
    return write_rows(binder, tracks, group);
}
