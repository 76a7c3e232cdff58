// Lays a skeleton, its clips and its meshes' boxes out as shaders/animation_records.h describes.
#include "crowd.h"

#include "asset/clip.h"
#include "asset/mesh.h"

#include <string.h>

enum { QUAD_SIZE = 16, ENTRY_SIZE = 8 };

// sample.glsl takes fields apart with these.
_Static_assert(OSSA_FIELD_OFFSET_MASK == 0x7FFF && OSSA_FIELD_WIDTH_SHIFT == 15 &&
                   OSSA_FIELD_STEP_MASK == 0x7FF00000,
               "the fields of a clip have changed");

typedef struct writer {
    uint8_t *bytes; // NULL while measuring
    uint64_t quad_count;
} writer;

static void write_at(writer *w, uint32_t address, size_t offset, const void *data, size_t size) {
    if (w->bytes && size > 0) {
        memcpy(w->bytes + (size_t)address * QUAD_SIZE + offset, data, size);
    }
}

static uint32_t reserve(writer *w, uint64_t size) {
    uint32_t address = (uint32_t)w->quad_count;
    w->quad_count += (size + QUAD_SIZE - 1) / QUAD_SIZE;
    return address;
}

static uint32_t append(writer *w, const void *data, size_t size) {
    uint32_t address = reserve(w, size);
    write_at(w, address, 0, data, size);
    return address;
}

// Clips

static void set_entry(writer *w, uint32_t table, uint32_t quad, uint32_t value, uint32_t group) {
    write_at(w, table, (size_t)quad * ENTRY_SIZE, (uint32_t[]){value, group}, ENTRY_SIZE);
}

// From all the tracks' x, y, z and w to a quad for each track.
static uint32_t append_by_track(writer *w, const void *components, size_t track_count) {
    const uint8_t *words = components;
    uint32_t address = reserve(w, track_count * QUAD_SIZE);
    for (size_t i = 0; i < 4 * track_count; i++) {
        write_at(w, address, i % track_count * QUAD_SIZE + i / track_count * 4, words + 4 * i, 4);
    }
    return address;
}

// The rows keep their bits, but each starts at a word.
static void pack_group(writer *w, const ossa_clip_group *group, uint32_t table) {
    uint32_t track_count = group->track_count, row_words = (group->row_size + 3) / 4;
    struct ossa_vk_track_group record = {.row_count = group->row_count,
                                         .shape = row_words | track_count << 16 |
                                                  (uint32_t)group->stepped << 31};
    record.times = append(w, group->times, group->row_count * sizeof(float));
    record.rows = reserve(w, 4 * (uint64_t)row_words * record.row_count);
    const uint8_t *rows = group->rows;
    for (size_t row = 0; row < record.row_count; row++) {
        write_at(w, record.rows, 4 * row * row_words, rows + row * group->row_size,
                 group->row_size);
    }
    uint32_t address = append(w, &record, sizeof record);
    uint32_t bases = append_by_track(w, group->bases, track_count);
    append_by_track(w, group->fields, track_count);
    const uint32_t *targets = group->targets;
    for (uint32_t track = 0; track < track_count; track++) {
        set_entry(w, table, targets[track], bases + track, address);
    }
}

static void pack_clip(writer *w, const ossa_clip *clip, uint32_t table) {
    uint32_t values = append(w, clip->constants, (size_t)clip->constant_count * QUAD_SIZE);
    const uint32_t *targets = clip->constant_targets;
    for (uint32_t i = 0; i < clip->constant_count; i++) {
        set_entry(w, table, targets[i], values + i, 0);
    }
    for (uint32_t group = 0; group < clip->group_count; group++) {
        pack_group(w, &clip->groups[group], table);
    }
}

// Returns the address of the tables.
static uint32_t pack_clips(writer *w, const ossa_model *model,
                           const ossa_vulkan_crowd_options *options) {
    uint32_t quad_count = model->skeleton->layout.quad_count;
    const float *packed_rest = NULL; // the clips of one library share a rest pose
    uint32_t rest = 0;
    uint32_t tables = reserve(w, ((uint64_t)options->clip_count + 1) * quad_count * ENTRY_SIZE);
    for (uint32_t c = 0; c <= options->clip_count; c++) {
        const ossa_clip *clip = c == options->clip_count ? NULL
                                : options->clips         ? options->clips[c]
                                                         : ossa_model_clip(model, c);
        if (packed_rest != ossa_clip_rest(model->skeleton, clip)) {
            packed_rest = ossa_clip_rest(model->skeleton, clip);
            rest = append(w, packed_rest, (size_t)quad_count * QUAD_SIZE);
        }
        uint32_t table = tables + c * (quad_count / 2);
        for (uint32_t quad = 0; w->bytes && quad < quad_count; quad++) {
            set_entry(w, table, quad, rest + quad, 0);
        }
        if (clip) {
            pack_clip(w, clip, table);
        }
    }
    return tables;
}

// Bounds

static void append_box(writer *w, ossa_bounds box, uint32_t first_word, uint32_t second_word) {
    const struct {
        ossa_vec3 corner;
        uint32_t word;
    } quads[2] = {{box.min, first_word}, {box.max, second_word}};
    append(w, quads, sizeof quads);
}

static void pack_mesh_boxes(writer *w, const ossa_model *model, const ossa_baked_mesh *mesh) {
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, mesh);
    uint32_t first_slot = ossa_model_skin(model, mesh->skin).first_slot;
    struct ossa_vk_bounded_mesh record = {geometry->morphs.count, geometry->slot_boxes.count,
                                          geometry->seam_boxes.count, geometry->max_influences};
    append(w, &record, sizeof record);
    const ossa_baked_morph *morphs = OSSA_MESH_DATA(model, ossa_baked_morph, geometry->morphs);
    for (uint32_t i = 0; i < record.morph_count; i++) {
        append_box(w, morphs[i].reach, mesh->first_curve + i, 0);
    }
    const ossa_slot_box *boxes = OSSA_MESH_DATA(model, ossa_slot_box, geometry->slot_boxes);
    for (uint32_t i = 0; i < record.box_count; i++) {
        append_box(w, boxes[i].box, first_slot + boxes[i].slot, 0);
    }
    const ossa_seam_box *seams = OSSA_MESH_DATA(model, ossa_seam_box, geometry->seam_boxes);
    for (uint32_t i = 0; i < record.seam_count; i++) {
        append_box(w, seams[i].box, first_slot + seams[i].heaviest, first_slot + seams[i].other);
        append(w, &seams[i].spread, sizeof seams[i].spread);
    }
}

uint64_t ossa_vk_pack_crowd(const ossa_model *model, const ossa_vulkan_crowd_options *options,
                            uint32_t *words, struct ossa_vk_crowd_constants *constants) {
    writer w = {.bytes = (uint8_t *)words, .quad_count = 1}; // no group may stand at 0
    const ossa_pose_layout layout = model->skeleton->layout;
    const ossa_baked_skins *skins = model->skins;
    *constants = (struct ossa_vk_crowd_constants){.joint_count = layout.joint_count,
                                                  .slot_count = skins->joints.count,
                                                  .curve_count = layout.curve_count,
                                                  .clip_count = options->clip_count,
                                                  .mesh_count = ossa_model_mesh_count(model),
                                                  .plane_quads = layout.plane_quads,
                                                  .quad_count = layout.quad_count};
    constants->parents =
        append(&w, ossa_model_parents(model), layout.joint_count * sizeof(uint32_t));
    constants->slot_joints =
        append(&w, ossa_span_data(skins, skins->joints), skins->joints.count * sizeof(uint32_t));
    constants->inverse_binds = append(&w, ossa_span_data(skins, skins->inverse_binds),
                                      skins->inverse_binds.count * sizeof(ossa_matrix));
    constants->tables = pack_clips(&w, model, options);
    constants->meshes = (uint32_t)w.quad_count;
    for (uint32_t mesh = 0; mesh < constants->mesh_count; mesh++) {
        pack_mesh_boxes(&w, model, ossa_find_mesh(model, mesh));
    }
    return w.quad_count * QUAD_SIZE;
}
