#include "rigs.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NODES = 64, NAME_CAPACITY = 64 };

typedef struct builder {
    const rig_options *options;
    ossa_scene *scene;
    test_random random;
    ossa_matrix worlds[MAX_NODES];
} builder;

rig_options rig_defaults(void) {
    return (rig_options){.names = {"Hips", "Spine", "Spine1", "Neck", "Head", "#Shoulder", "#Arm",
                                   "#ForeArm", "#Hand", "#UpLeg", "#Leg", "#Foot", "#ToeBase"},
                         .sides = {"Left", "Right"},
                         .thigh = 0.42f,
                         .shin = 0.42f,
                         .hip_width = 0.2f,
                         .foot = 0.14f,
                         .armature = ossa_transform_identity()};
}

static void spell(const rig_options *options, int part, int side, char name[NAME_CAPACITY]) {
    const char *pattern = options->names[part], *mark = strchr(pattern, '#');
    int before = (int)(mark ? (size_t)(mark - pattern) : strlen(pattern));
    snprintf(name, NAME_CAPACITY, "%.*s%s%s", before, pattern, mark ? options->sides[side] : "",
             mark ? mark + 1 : "");
}

uint32_t rig_joint(const ossa_model *model, const rig_options *options, int part, int side) {
    char name[NAME_CAPACITY];
    spell(options, part, side, name);
    assert_true(ossa_model_find_joint(model, name) != OSSA_NONE);
    return ossa_model_find_joint(model, name);
}

// `position` is in model space, for a rig that faces +Z.
static uint32_t add(builder *b, const char *name, uint32_t parent, ossa_vec3 position,
                    float mirror) {
    float facing = b->options->faces_back ? -1.0f : 1.0f;
    ossa_matrix into;
    ossa_matrix_invert(&b->worlds[parent], &into);
    position = ossa_vec3_mul(position, (ossa_vec3){facing, 1, facing});
    uint32_t node =
        ossa_scene_add_joint(b->scene, name, parent, ossa_matrix_apply_point(&into, position));
    ossa_transform *rest = &b->scene->nodes[node].rest;
    rest->rotation = b->options->seed ? test_random_rotation(&b->random) : rest->rotation;
    rest->scale.y = mirror;
    ossa_matrix local = ossa_matrix_from_transform(*rest);
    b->worlds[node] = ossa_matrix_mul(&b->worlds[parent], &local);
    return node;
}

static void add_limb(builder *b, int first, int side, uint32_t parent, const ossa_vec3 points[4]) {
    char name[NAME_CAPACITY];
    for (int part = first; part < first + 4; part++) {
        bool ends_long_bone =
            part == LOWER_ARM || part == HAND || part == LOWER_LEG || part == FOOT;
        const ossa_vec3 *point = &points[part - first];
        if (b->options->divided && ends_long_bone) {
            snprintf(name, sizeof name, "twist_%d_%d", part, side);
            parent = add(b, name, parent, ossa_vec3_lerp(point[-1], *point, 0.5f), 1);
        }
        spell(b->options, part, side, name);
        parent = add(b, name, parent, *point,
                     b->options->mirrored && side && part == first ? -1.0f : 1.0f);
    }
}

ossa_scene *rig_scene(const rig_options *options) {
    builder b = {options,
                 test_empty_scene(),
                 {options->seed},
                 {ossa_matrix_from_transform(options->armature)}};
    ossa_scene_add_joint(b.scene, "Armature", OSSA_NONE, (ossa_vec3){0, 0, 0});
    b.scene->nodes[0].rest = options->armature;
    float ankle = 0.08f, hip = ankle + options->shin + options->thigh;
    uint32_t trunk[HEAD + 1], parent = add(&b, "root", 0, (ossa_vec3){0, 0, 0}, 1);
    for (int part = HIPS; part <= HEAD; part++) {
        ossa_vec3 position = {0, hip + 0.05f + 0.15f * (float)part, 0};
        parent = trunk[part] = add(&b, options->names[part], parent, position, 1);
    }
    for (int side = 0; side < 2; side++) {
        float out = side ? -1.0f : 1.0f, x = out * options->hip_width / 2;
        ossa_vec3 shoulder = {out * 0.18f, hip + 0.47f, 0};
        ossa_vec3 along = {out * cosf(options->arm_drop), -sinf(options->arm_drop), 0};
        ossa_vec3 arm[4] = {{out * 0.03f, shoulder.y, 0},
                            shoulder,
                            ossa_vec3_add_scaled(shoulder, along, 0.3f),
                            ossa_vec3_add_scaled(shoulder, along, 0.55f)};
        ossa_vec3 leg[4] = {
            {x, hip, 0}, {x, ankle + options->shin, 0}, {x, ankle, 0}, {x, 0.02f, options->foot}};
        add_limb(&b, SHOULDER, side, trunk[CHEST], arm);
        add_limb(&b, UPPER_LEG, side, trunk[HIPS], leg);
    }
    return b.scene;
}

ossa_model *rig_model(const rig_options *options) {
    ossa_scene *scene = rig_scene(options);
    ossa_model *model = test_bake(scene, 0);
    ossa_scene_destroy(scene);
    return model;
}
