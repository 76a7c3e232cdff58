#include "gpu/crowd_pack.h"

#include "asset/mesh.h"
#include "asset/skeleton.h"

// The hierarchy

// What `compose` in animate.comp reads. A joint's depth counts its ancestors in the same pass.
static void pack_ancestors(ossa_crowd_packer *w, uint32_t joint) {
    const uint32_t *parents = ossa_model_parents(w->model);
    uint32_t pass_start = joint / w->threads * w->threads, chain[OSSA_GPU_MOST_THREADS], depth = 0;
    for (uint32_t above = parents[joint]; above != OSSA_NONE && above >= pass_start;
         above = parents[above]) {
        chain[depth++] = above;
    }
    uint32_t words[4] = {0, 0, depth == 0, parents[joint]};
    for (uint32_t round = 0; depth >> round != 0; round++) {
        if (depth >> round & 1) {
            words[round / 4] |= (joint - chain[depth % (1U << round)]) << 8 * (round % 4);
            w->constants.rounds = ossa_max_u32(w->constants.rounds, round + 1);
        }
    }
    ossa_crowd_append(w, words, sizeof words);
}

// Bounds

static void append_box(ossa_crowd_packer *w, ossa_bounds box, uint32_t first_word,
                       uint32_t second_word) {
    const struct {
        ossa_vec3 corner;
        uint32_t word;
    } quads[2] = {{box.min, first_word}, {box.max, second_word}};
    ossa_crowd_append(w, quads, sizeof quads);
}

static void pack_mesh_boxes(ossa_crowd_packer *w, const ossa_model *model,
                            const ossa_baked_mesh *mesh) {
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, mesh);
    uint32_t first_slot = ossa_model_skin(model, mesh->skin).first_slot;
    struct ossa_gpu_bounded_mesh record = {geometry->morphs.count, geometry->slot_boxes.count,
                                           geometry->seam_boxes.count, geometry->max_influences};
    ossa_crowd_append(w, &record, sizeof record);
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
        ossa_crowd_append(w, &seams[i].spread, sizeof seams[i].spread);
    }
}

void ossa_gpu_pack_crowd(ossa_crowd_packer *packer) {
    const ossa_model *model = packer->model;
    const ossa_baked_skins *skins = model->skins;
    struct ossa_gpu_crowd_constants *constants = &packer->constants;
    packer->quad_count = 0;
    packer->compressed = false;
    *constants = (struct ossa_gpu_crowd_constants){.slot_count = skins->joints.count,
                                                   .curve_count = ossa_model_curve_count(model),
                                                   .clip_count = packer->options->clip_count,
                                                   .mesh_count = ossa_model_mesh_count(model)};
    for (uint32_t joint = 0; joint < ossa_model_joint_count(model); joint++) {
        pack_ancestors(packer, joint);
    }
    constants->slot_joints = ossa_crowd_append(packer, ossa_span_data(skins, skins->joints),
                                               skins->joints.count * sizeof(uint32_t));
    constants->inverse_binds =
        ossa_crowd_append(packer, ossa_span_data(skins, skins->inverse_binds),
                          skins->inverse_binds.count * sizeof(ossa_matrix));
    constants->clips = ossa_gpu_pack_clips(packer);
    constants->meshes = (uint32_t)packer->quad_count;
    for (uint32_t mesh = 0; mesh < constants->mesh_count; mesh++) {
        pack_mesh_boxes(packer, model, ossa_find_mesh(model, mesh));
    }
}
