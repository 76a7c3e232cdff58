// A frame: sample, adjust, compose and deform.
#include "lab/character.h"

#include <stdlib.h>

LAB_EXPORT(void, destroy, lab_character *c) {
    ossa_model_destroy(c->model);
    free(c->pose);
    free(c->joints);
    free(c->palette);
    free(c->positions);
    free(c->normals);
    free(c->scratch);
    free(c);
}

lab_character *lab_create(ossa_model *model) {
    lab_character *c = malloc(sizeof *c);
    if (!c) {
        ossa_model_destroy(model);
        return NULL;
    }
    size_t count = ossa_model_vertex_count(model) + 1; // so that no array is empty
    *c = (lab_character){
        .model = model,
        .context = ossa_context_fastest(),
        .pose = ossa_pose_init(model, malloc(ossa_pose_size(model))),
        .joints = calloc(ossa_model_joint_count(model) + 1, sizeof *c->joints),
        .palette = calloc(ossa_model_slot_count(model) + 1, sizeof *c->palette),
        .positions = calloc(count, sizeof *c->positions),
        .normals = calloc(count, sizeof *c->normals),
        .scratch = malloc(ossa_animate_scratch_size(model) + ossa_deform_scratch_size(model))};
    if (!c->pose || !c->joints || !c->palette || !c->positions || !c->normals || !c->scratch) {
        lab_destroy(c);
        return NULL;
    }
    return c;
}

// A clip out of range is the rest pose.
LAB_EXPORT(void, sample, lab_character *c, uint32_t first, float first_time, uint32_t second,
           float second_time, float blend) {
    ossa_clip_layer layers[] = {{ossa_model_clip(c->model, first), first_time, 1 - blend},
                                {ossa_model_clip(c->model, second), second_time, blend}};
    ossa_sample_layers(&c->context, c->model, layers, 2, c->pose, c->scratch);
}

LAB_EXPORT(void, turn, lab_character *c, uint32_t joint, float x, float y, float z) {
    ossa_transform local = ossa_pose_joint(c->pose, joint);
    local.rotation =
        ossa_quat_mul(local.rotation, ossa_quat_from_rotation_vector(ossa_vec3_make(x, y, z)));
    ossa_pose_set_joint(c->pose, joint, local);
}

LAB_EXPORT(float, curve, const lab_character *c, uint32_t curve) {
    return curve < ossa_model_curve_count(c->model) ? ossa_pose_curves(c->pose)[curve] : 0;
}

LAB_EXPORT(void, set_curve, lab_character *c, uint32_t curve, float value) {
    ossa_pose_set_curve(c->pose, curve, value);
}

LAB_EXPORT(const ossa_matrix *, compose, lab_character *c) {
    ossa_compose(&c->context, c->model, c->pose, NULL, c->joints);
    return c->joints;
}

LAB_EXPORT(void, deform, lab_character *c, bool dual_quaternion) {
    ossa_write_palette(&c->context, c->model, lab_compose(c), c->palette);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = c->palette;
    job.curves = ossa_pose_curves(c->pose);
    job.skinning = dual_quaternion ? OSSA_SKINNING_DUAL_QUATERNION : OSSA_SKINNING_LINEAR;
    for (job.mesh = 0; job.mesh < ossa_model_mesh_count(c->model); job.mesh++) {
        size_t first = ossa_model_mesh(c->model, job.mesh).vertex_offset;
        job.positions.data = c->positions + first;
        job.normals.data = c->normals + first;
        ossa_deform(&c->context, c->model, &job, c->scratch);
    }
}

LAB_EXPORT(const char *, kernels, void) {
    return ossa_isa_name(ossa_context_fastest().isa);
}
