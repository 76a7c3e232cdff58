#include "rig/figure.h"
#include "demo/demo.h"
#include <stdlib.h>
#include <string.h>

figure figure_of_scene(ossa_scene *scene) {
    ossa_report report = {0};
    figure subject = {.placement = ossa_matrix_identity()};
    assert_ok(ossa_bake_model(scene, NULL, &subject.model, &report), &report);
    ossa_scene_destroy(scene);
    assert_true(ossa_model_joint_count(subject.model) <= FIGURE_MAX_JOINTS);
    subject.pose = ossa_pose_init(subject.model, malloc(ossa_pose_size(subject.model)));
    figure_compose(&subject);
    return subject;
}

figure figure_chain(uint32_t joint_count, ossa_vec3 offset) {
    ossa_scene *scene;
    assert_true(ossa_scene_create(NULL, &scene, NULL) == OSSA_OK);
    ossa_scene_add_joint(scene, "", OSSA_NONE, (ossa_vec3){0, 0, 0});
    for (uint32_t joint = 1; joint < joint_count; joint++) {
        ossa_scene_add_joint(scene, "", joint - 1, offset);
    }
    return figure_of_scene(scene);
}

static void scale_translations(ossa_scene *scene, float factor) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        scene->nodes[n].rest.translation =
            ossa_vec3_scale(scene->nodes[n].rest.translation, factor);
    }
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        for (uint32_t i = 0; i < scene->clips[c].channel_count; i++) {
            ossa_scene_channel *channel = &scene->clips[c].channels[i];
            float *values =
                ossa_scene_copy(scene, channel->values, channel->float_count, sizeof *values);
            for (uint32_t v = 0; v < channel->float_count; v++) {
                values[v] *= channel->path == OSSA_PATH_TRANSLATION ? factor : 1;
            }
            channel->values = values;
        }
    }
}

figure figure_demo(float armature_scale) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(demo_create_character(NULL, &scene, &report), &report);
    if (armature_scale != 1) {
        scale_translations(scene, 1 / armature_scale);
        uint32_t armature =
            ossa_scene_add_joint(scene, "armature", OSSA_NONE, (ossa_vec3){0, 0, 0});
        scene->nodes[armature].rest.scale =
            ossa_vec3_make(armature_scale, armature_scale, armature_scale);
        scene->nodes[ossa_scene_find_node(scene, "root")].parent = armature;
        assert_ok(ossa_scene_bind_skin(scene, 0, &report), &report);
    }
    return figure_of_scene(scene);
}

void figure_destroy(figure *subject) {
    free(subject->pose);
    ossa_model_destroy(subject->model);
}

static const ossa_context scalar = {.isa = OSSA_ISA_SCALAR};

void figure_compose(figure *subject) {
    ossa_compose(&scalar, subject->model, subject->pose, &subject->placement, subject->joints);
}

void figure_play(figure *subject, const char *clip, float time) {
    uint32_t index = clip ? ossa_model_find_clip(subject->model, clip) : OSSA_NONE;
    assert_true(!clip || index != OSSA_NONE);
    ossa_sample(&scalar, subject->model, ossa_model_clip(subject->model, index), time,
                subject->pose);
    figure_compose(subject);
}

uint32_t figure_joint(const figure *subject, const char *name) {
    uint32_t joint = ossa_model_find_joint(subject->model, name);
    assert_true(joint != OSSA_NONE);
    return joint;
}

static void transform_point(ossa_transform t, double p[3]) {
    const double q[3] = {t.rotation.x, t.rotation.y, t.rotation.z}, w = t.rotation.w;
    const double v[3] = {p[0] * t.scale.x, p[1] * t.scale.y, p[2] * t.scale.z};
    const double shift[3] = {t.translation.x, t.translation.y, t.translation.z};
    double qq = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
    double qv = q[0] * v[0] + q[1] * v[1] + q[2] * v[2];
    for (int i = 0; i < 3; i++) {
        double cross = q[(i + 1) % 3] * v[(i + 2) % 3] - q[(i + 2) % 3] * v[(i + 1) % 3];
        p[i] = shift[i] + ((w * w - qq) * v[i] + 2 * qv * q[i] + 2 * w * cross) / (w * w + qq);
    }
}

ossa_vec3 figure_position(const figure *subject, uint32_t joint) {
    double p[3] = {0, 0, 0};
    for (; joint != OSSA_NONE; joint = ossa_model_parents(subject->model)[joint]) {
        transform_point(ossa_pose_joint(subject->pose, joint), p);
    }
    return ossa_matrix_apply_point(&subject->placement,
                                   (ossa_vec3){(float)p[0], (float)p[1], (float)p[2]});
}

void figure_check_matrices(const figure *subject, double tolerance) {
    figure fresh = *subject;
    figure_compose(&fresh);
    for (uint32_t joint = 0; joint < ossa_model_joint_count(subject->model); joint++) {
        assert_matrix_near(subject->joints[joint], fresh.joints[joint], tolerance);
    }
}

double figure_angle(ossa_vec3 a, ossa_vec3 b) {
    return atan2((double)ossa_vec3_length(ossa_vec3_cross(a, b)), (double)ossa_vec3_dot(a, b));
}
