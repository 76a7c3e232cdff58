// A frame: sample, adjust, compose and deform.
#include "lab/character.h"

#include <stdlib.h>

LAB_EXPORT(void, destroy, lab_character *c) {
    ossa_character_destroy(c->character);
    ossa_model_destroy(c->model);
    free(c->positions);
    free(c->normals);
    free(c->scratch);
    free(c);
}

lab_character *lab_create(ossa_model *model, ossa_report *report) {
    lab_character *c = malloc(sizeof *c);
    if (!c) {
        ossa_model_destroy(model);
        return NULL;
    }
    size_t count = ossa_model_vertex_count(model) + 1; // so that no array is empty
    *c = (lab_character){
        .model = model,
        .context = ossa_context_fastest(),
        .positions = calloc(count, sizeof *c->positions),
        .normals = calloc(count, sizeof *c->normals),
        .scratch = malloc(ossa_animate_scratch_size(model) + ossa_deform_scratch_size(model))};

    // The page scrubs freely, so a pose must not depend on the one before: no graph, no springs.
    ossa_character_options options = ossa_character_defaults();
    options.graph = &(ossa_bytes){0};
    options.springs = &(ossa_spring_setup){0};
    if (!c->positions || !c->normals || !c->scratch ||
        ossa_character_create(model, &options, &c->character, report) != OSSA_OK) {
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
    ossa_sample_layers(&c->context, c->model, layers, 2, ossa_character_pose(c->character),
                       c->scratch);
}

LAB_EXPORT(void, turn, lab_character *c, uint32_t joint, float x, float y, float z) {
    ossa_transform local = ossa_pose_joint(ossa_character_pose(c->character), joint);
    local.rotation =
        ossa_quat_mul(local.rotation, ossa_quat_from_rotation_vector(ossa_vec3_make(x, y, z)));
    ossa_pose_set_joint(ossa_character_pose(c->character), joint, local);
}

LAB_EXPORT(float, curve, const lab_character *c, uint32_t curve) {
    return curve < ossa_model_curve_count(c->model)
               ? ossa_pose_curves(ossa_character_pose(c->character))[curve]
               : 0;
}

LAB_EXPORT(void, set_curve, lab_character *c, uint32_t curve, float value) {
    ossa_pose_set_curve(ossa_character_pose(c->character), curve, value);
}

LAB_EXPORT(const ossa_matrix *, compose, lab_character *c) {
    ossa_character_step(c->character, OSSA_STEP_FINISH, 0);
    return ossa_character_joints(c->character);
}

LAB_EXPORT(void, deform, lab_character *c, bool dual_quaternion) {
    lab_compose(c);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = ossa_character_palette(c->character);
    job.curves = ossa_character_curves(c->character);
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
