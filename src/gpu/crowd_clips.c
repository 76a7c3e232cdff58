// A crowd's clips. While the budget lasts, each one's largest group of tracks is expanded to
// floats.
#include "asset/clip.h"
#include "gpu/crowd_pack.h"

// sample.glsl takes fields apart with these.
_Static_assert(OSSA_FIELD_OFFSET_MASK == 0x7FFF && OSSA_FIELD_WIDTH_SHIFT == 15 &&
                   OSSA_FIELD_STEP_MASK == 0x7FF00000,
               "the fields of a clip have changed");

typedef struct clip_packer {
    ossa_crowd_packer *out;
    ossa_pose_layout layout;
    uint32_t table;    // of the clip at hand
    uint64_t budget;   // bytes that are left
    const float *rest; // the last that was packed: the clips of one library share one
    uint32_t rest_address;
} clip_packer;

// The pose's padding has no source.
static void set_source(clip_packer *p, uint32_t quad, uint32_t source) {
    size_t joints = p->layout.joint_count, first_curves = 3 * (size_t)p->layout.plane_quads;
    size_t word = 4 * joints + (quad - first_curves);
    if (quad < first_curves) {
        size_t joint = quad % p->layout.plane_quads;
        if (joint >= joints) {
            return;
        }
        word = 4 * joint + quad / p->layout.plane_quads;
    }
    ossa_crowd_write(p->out, p->table, 4 * word, &source, sizeof source);
}

static struct ossa_gpu_track_group start_group(clip_packer *p, const ossa_clip_group *group,
                                               uint32_t row_length, uint64_t row_size) {
    struct ossa_gpu_track_group record = {.row_count = group->row_count,
                                          .shape = row_length | (uint32_t)group->stepped << 31};
    record.times = ossa_crowd_append(p->out, group->times, group->row_count * sizeof(float));
    record.rows = ossa_crowd_reserve(p->out, row_size * group->row_count);
    return record;
}

// The rows keep their bits, but each starts at a word.
static void pack_compressed(clip_packer *p, const ossa_clip_group *group) {
    size_t track_count = group->track_count;
    uint32_t row_words = (group->row_size + 3) / 4;
    struct ossa_gpu_track_group record = start_group(p, group, row_words, 4 * (uint64_t)row_words);
    for (size_t row = 0; row < record.row_count; row++) {
        ossa_crowd_write(p->out, record.rows, 4 * row * row_words,
                         group->rows + row * group->row_size, group->row_size);
    }
    for (size_t track = 0; track < track_count; track++) {
        struct {
            float bases[4];
            uint32_t fields[4];
            struct ossa_gpu_track_group group;
        } own = {.group = record};
        for (size_t i = 0; i < 4; i++) {
            own.bases[i] = group->bases[i * track_count + track];
            own.fields[i] = group->fields[i * track_count + track];
        }
        set_source(p, group->targets[track],
                   OSSA_GPU_COMPRESSED | ossa_crowd_append(p->out, &own, sizeof own));
    }
    p->out->compressed = true;
}

static ossa_quat decode_key(const ossa_clip_group *group, size_t row, size_t track) {
    float key[4];
    for (size_t i = 0; i < 4; i++) {
        uint32_t field = group->fields[i * group->track_count + track],
                 step_bits = field & OSSA_FIELD_STEP_MASK;
        float step;
        memcpy(&step, &step_bits, sizeof step);
        key[i] = group->bases[i * group->track_count + track] +
                 step * (float)ossa_read_code(group->rows + row * group->row_size, field);
    }
    ossa_quat quad = {key[0], key[1], key[2], key[3]};
    return track < group->rotation_count ? ossa_quat_normalize(quad) : quad;
}

static uint64_t expanded_size(const ossa_clip_group *group) {
    return (uint64_t)group->row_count * group->track_count * OSSA_QUAD_SIZE;
}

static struct ossa_gpu_track_group pack_expanded(clip_packer *p, const ossa_clip_group *group) {
    uint32_t count = group->track_count;
    struct ossa_gpu_track_group record =
        start_group(p, group, count, (uint64_t)count * OSSA_QUAD_SIZE);
    for (uint32_t track = 0; track < count; track++) {
        set_source(p, group->targets[track], OSSA_GPU_EXPANDED | count << 15 | track);
    }
    for (size_t i = 0; p->out->bytes && i < (size_t)group->row_count * count; i++) {
        ossa_quat key = decode_key(group, i / count, i % count);
        ossa_crowd_write(p->out, record.rows, i * sizeof key, &key, sizeof key);
    }
    p->budget -= expanded_size(group);
    return record;
}

// Returns the group that it expands, or a zeroed one.
static struct ossa_gpu_track_group pack_keys(clip_packer *p, const ossa_clip *clip) {
    uint32_t values =
        ossa_crowd_append(p->out, clip->constants, (size_t)clip->constant_count * OSSA_QUAD_SIZE);
    for (uint32_t i = 0; i < clip->constant_count; i++) {
        set_source(p, clip->constant_targets[i], values + i);
    }
    uint32_t largest = 0;
    for (uint32_t i = 1; i < clip->group_count; i++) {
        largest = clip->groups[i].track_count > clip->groups[largest].track_count ? i : largest;
    }
    struct ossa_gpu_track_group expanded = {0};
    for (uint32_t i = 0; i < clip->group_count; i++) {
        if (i == largest && expanded_size(&clip->groups[i]) <= p->budget) {
            expanded = pack_expanded(p, &clip->groups[i]);
        } else {
            pack_compressed(p, &clip->groups[i]);
        }
    }
    return expanded;
}

// NULL is the rest pose.
static void pack_clip(clip_packer *p, const ossa_clip *clip, uint32_t address) {
    const float *rest = ossa_clip_rest(p->out->model->skeleton, clip);
    if (p->rest != rest) {
        p->rest = rest;
        p->rest_address =
            ossa_crowd_append(p->out, rest, (size_t)p->layout.quad_count * OSSA_QUAD_SIZE);
    }
    uint64_t curve_quads = p->layout.quad_count - 3 * p->layout.plane_quads;
    p->table = ossa_crowd_reserve(p->out, 4 * (4 * (uint64_t)p->layout.joint_count + curve_quads));
    for (uint32_t quad = 0; p->out->bytes && quad < p->layout.quad_count; quad++) {
        set_source(p, quad, p->rest_address + quad);
    }
    struct ossa_gpu_clip record = {.table = p->table,
                                   .duration = ossa_clip_describe(clip).duration};
    struct ossa_gpu_track_group expanded =
        clip ? pack_keys(p, clip) : (struct ossa_gpu_track_group){0};
    ossa_crowd_write(p->out, address, 0, &record, sizeof record);
    ossa_crowd_write(p->out, address + 1, 0, &expanded, sizeof expanded);
}

uint32_t ossa_gpu_pack_clips(ossa_crowd_packer *packer) {
    const ossa_gpu_crowd_options *options = packer->options;
    clip_packer p = {
        .out = packer, .layout = packer->model->skeleton->layout, .budget = packer->budget};
    uint32_t records =
        ossa_crowd_reserve(packer, ((uint64_t)options->clip_count + 1) * 2 * OSSA_QUAD_SIZE);
    for (uint32_t i = 0; i < options->clip_count; i++) {
        pack_clip(&p, options->clips ? options->clips[i] : ossa_model_clip(packer->model, i),
                  records + 2 * i);
    }
    pack_clip(&p, NULL, records + 2 * options->clip_count);
    return records;
}
