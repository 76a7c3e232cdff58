// Writes the skeleton and skins sections.
#include "asset/skeleton.h"
#include "author/bake_plan.h"
#include "author/scene.h"
#include "base/hash.h"

#include <string.h>

static void fill_rest_pose(const ossa_bake_plan *plan, const ossa_pose_layout *layout,
                           float *quads) {
    for (uint32_t joint = 0; joint < layout->plane_quads; joint++) {
        ossa_write_joint(layout, quads, joint,
                         joint < layout->joint_count
                             ? plan->scene->nodes[plan->node_of_joint[joint]].rest
                             : ossa_transform_identity());
    }
    memcpy(quads + ossa_quad_start(layout, OSSA_PLANE_CURVES, 0), plan->rest_curves,
           plan->curve_count * sizeof(float));
}

static ossa_span write_name(ossa_writer *writer, const char *name, uint64_t *hash) {
    name = name ? name : "";
    *hash = ossa_hash(*hash, name, strlen(name));
    return ossa_writer_text(writer, name);
}

static void write_names(const ossa_bake_plan *plan, ossa_writer *writer,
                        ossa_baked_skeleton *root) {
    const ossa_scene *scene = plan->scene;
    for (uint32_t joint = 0; joint < scene->node_count; joint++) {
        uint32_t n = plan->node_of_joint[joint];
        ossa_baked_joint baked = {write_name(writer, scene->nodes[n].name, &root->hash), n};
        ossa_writer_set(writer, root->joints, joint, &baked, sizeof baked);
        for (uint32_t m = 0; m < ossa_node_morph_count(scene, n); m++) {
            const char *const *names = scene->meshes[scene->nodes[n].mesh].morph_names;
            ossa_baked_curve curve = {write_name(writer, names ? names[m] : "", &root->hash),
                                      joint};
            ossa_writer_set(writer, root->curves, plan->first_curve_of_node[n] + m, &curve,
                            sizeof curve);
        }
    }
    for (uint32_t c = 0; c < scene->curve_count; c++) {
        ossa_baked_curve curve = {write_name(writer, scene->curves[c].name, &root->hash),
                                  OSSA_NONE};
        ossa_writer_set(writer, root->curves, plan->first_named_curve + c, &curve, sizeof curve);
    }
}

ossa_result ossa_bake_skeleton(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report) {
    uint32_t joint_count = plan->scene->node_count;
    ossa_baked_skeleton root = {.layout = ossa_lay_out_pose(joint_count, plan->curve_count),
                                .rest_bounds = plan->rest_bounds};
    size_t float_count = (size_t)root.layout.quad_count * 4;
    float *rest = OSSA_ARENA_NEW(&plan->arena, float, float_count);
    if (!rest) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    fill_rest_pose(plan, &root.layout, rest);
    root.hash = ossa_hash(0, rest, float_count * sizeof *rest);
    root.hash = ossa_hash(root.hash, plan->parents, joint_count * sizeof *plan->parents);

    ossa_span place = OSSA_WRITE(writer, ossa_baked_skeleton, NULL, 1);
    root.rest = ossa_writer_append(writer, rest, float_count, sizeof *rest, OSSA_CACHE_LINE);
    root.parents = OSSA_WRITE(writer, uint32_t, plan->parents, joint_count);
    root.joint_of_node = OSSA_WRITE(writer, uint32_t, plan->joint_of_node, joint_count);
    root.joints = OSSA_WRITE(writer, ossa_baked_joint, NULL, joint_count);
    root.curves = OSSA_WRITE(writer, ossa_baked_curve, NULL, plan->curve_count);
    write_names(plan, writer, &root);
    ossa_writer_set(writer, place, 0, &root, sizeof root);
    plan->skeleton = (const ossa_baked_skeleton *)writer->bytes.data;
    return OSSA_OK;
}

ossa_result ossa_bake_skins(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report) {
    size_t slot_count = 0, other_count = 0;
    for (uint32_t s = 0; s < plan->skin_count; s++) {
        slot_count += plan->skins[s].slot_count;
    }
    uint32_t joint_count = plan->scene->node_count;
    uint32_t *first_slots = OSSA_ARENA_NEW(&plan->arena, uint32_t, joint_count);
    uint32_t *other_slots = OSSA_ARENA_NEW(&plan->arena, uint32_t, slot_count);
    if (!first_slots || !other_slots) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    memset(first_slots, 0xFF, joint_count * sizeof *first_slots);
    ossa_span place = OSSA_WRITE(writer, ossa_baked_skins, NULL, 1);
    ossa_baked_skins root;
    root.inverse_binds =
        ossa_writer_append(writer, NULL, slot_count, sizeof(ossa_matrix), OSSA_CACHE_LINE);
    root.joints = OSSA_WRITE(writer, uint32_t, NULL, slot_count);
    root.skins = OSSA_WRITE(writer, ossa_baked_skin, NULL, plan->skin_count);
    uint32_t next_slot = 0;
    for (uint32_t s = 0; s < plan->skin_count; s++) {
        const ossa_scene_skin *skin = &plan->skins[s];
        ossa_baked_skin baked = {ossa_writer_text(writer, skin->name), next_slot, skin->slot_count};
        ossa_writer_set(writer, root.skins, s, &baked, sizeof baked);
        for (uint32_t slot = 0; slot < skin->slot_count; slot++, next_slot++) {
            ossa_matrix bind = ossa_inverse_bind(skin, slot);
            uint32_t joint = plan->joint_of_node[skin->nodes[slot]];
            ossa_writer_set(writer, root.inverse_binds, next_slot, &bind, sizeof bind);
            ossa_writer_set(writer, root.joints, next_slot, &joint, sizeof joint);
            if (first_slots[joint] == OSSA_NONE) {
                first_slots[joint] = next_slot;
            } else {
                other_slots[other_count++] = next_slot;
            }
        }
    }
    root.first_slots = OSSA_WRITE(writer, uint32_t, first_slots, joint_count);
    root.other_slots = OSSA_WRITE(writer, uint32_t, other_slots, other_count);
    ossa_writer_set(writer, place, 0, &root, sizeof root);
    return OSSA_OK;
}
