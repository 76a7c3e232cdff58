// Every operation here is the exact kernels' own, in their order: see pose/sample_kernels.c.
#include "asset/clip_expand.h"

#include "base/memory.h"

// Returns the floats of the group's rows if they fit in what is left, and otherwise 0.
static size_t floats_within(const ossa_clip_group *group, size_t floats_left) {
    uint64_t floats = (uint64_t)group->row_count * ossa_expanded_row_size(group);
    return !group->shares_rows && floats <= floats_left ? (size_t)floats : 0;
}

static void unpack_keys(const ossa_clip_group *group, float *rows) {
    size_t plane = ossa_plane_size(group->track_count), row_size = ossa_expanded_row_size(group);
    for (size_t r = 0; r < group->row_count; r++) {
        const uint8_t *packed = group->rows + r * group->row_size;
        for (size_t c = 0, i = 0; c < OSSA_KEY_PLANES; c++) {
            float *keys = rows + r * row_size + c * plane;
            for (size_t t = 0; t < group->track_count; t++, i++) {
                float code = (float)(int32_t)ossa_read_code(packed, group->fields[i]);
                keys[t] = code * ossa_field_step(group->fields[i]) + group->bases[i];
            }
        }
    }
}

static float dot(const float *a, const float *b, size_t plane) {
    return (a[plane] * b[plane] + a[0] * b[0]) +
           (a[3 * plane] * b[3 * plane] + a[2 * plane] * b[2 * plane]);
}

// From the last row back, so that the next key's length is known.
static void prepare_slerp(const ossa_clip_group *group, float *rows) {
    size_t plane = ossa_plane_size(group->track_count), row_size = ossa_expanded_row_size(group);
    size_t slerp_plane = ossa_plane_size(group->rotation_count);
    for (size_t r = group->row_count; r-- > 0;) {
        float *keys = rows + r * row_size;
        float *scales = keys + OSSA_KEY_PLANES * plane, *bends = scales + slerp_plane;
        for (size_t t = 0; t < group->rotation_count; t++) {
            float norm = dot(keys + t, keys + t, plane);
            scales[t] = 1 / sqrtf(norm > OSSA_SMALLEST_NORM ? norm : OSSA_SMALLEST_NORM);
            if (r + 1 < group->row_count) {
                float product = dot(keys + t, keys + t + row_size, plane);
                bends[t] = product * (scales[t] * scales[t + row_size]) - 1;
            }
        }
        for (size_t t = group->rotation_count; t < slerp_plane; t++) {
            scales[t] = 1;
        }
    }
}

// Copying a whole pose is quicker than placing its constants, unless they are few.
static size_t still_floats(const ossa_clip *clip, size_t floats_left) {
    size_t floats = 4 * (size_t)clip->quad_count;
    return clip->constant_count > clip->quad_count / 32 && floats <= floats_left ? floats : 0;
}

static const float *write_still(const ossa_clip *clip, float *still) {
    memcpy(still, clip->rest, 4 * (size_t)clip->quad_count * sizeof *still);
    for (size_t c = 0; c < clip->constant_count; c++) {
        memcpy(still + 4 * (size_t)clip->constant_targets[c], clip->constants + 4 * c,
               4 * sizeof *still);
    }
    return still;
}

// Returns the floats taken. With NULL for `rows` it only counts them.
static size_t expand_groups(ossa_clip *clips, uint32_t clip_count, size_t room, float *rows) {
    size_t used = 0;
    for (uint32_t c = 0; c < clip_count; c++) {
        size_t still = still_floats(&clips[c], room - used);
        clips[c].still = rows && still > 0 ? write_still(&clips[c], rows + used) : NULL;
        used += still;
        for (uint32_t g = 0; g < clips[c].group_count; g++) {
            ossa_clip_group *group = &clips[c].groups[g];
            size_t floats = floats_within(group, room - used);
            if (rows && floats > 0) {
                unpack_keys(group, rows + used);
                prepare_slerp(group, rows + used);
                group->expanded = rows + used;
            }
            used += floats;
        }
    }
    return used;
}

ossa_result ossa_expand_clips(ossa_clip *clips, uint32_t clip_count, size_t budget,
                              ossa_bytes *memory, ossa_report *report) {
    size_t room = budget > OSSA_CLIP_OVERREAD ? (budget - OSSA_CLIP_OVERREAD) / sizeof(float) : 0;
    size_t floats = expand_groups(clips, clip_count, room, NULL);
    if (floats == 0) {
        return OSSA_OK;
    }
    size_t size = floats * sizeof(float) + OSSA_CLIP_OVERREAD;
    float *rows = ossa_allocate(&memory->allocator, size, 1);
    if (!rows) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    expand_groups(clips, clip_count, room, rows);
    memory->data = (uint8_t *)rows;
    memory->size = size;
    return OSSA_OK;
}
