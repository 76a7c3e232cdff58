#include "gpu/creature.h"

#include "demo/demo.h"
#include <ossa/bake.h>

#define NEW(scene, type, count) ((type *)ossa_scene_alloc(scene, count, sizeof(type)))

static ossa_vec3 *random_vectors(ossa_scene *scene, test_random *random, uint32_t count,
                                 float size) {
    ossa_vec3 *vectors = NEW(scene, ossa_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        vectors[i] = test_random_vec3(random, -size, size);
    }
    return vectors;
}

static ossa_scene_primitive random_surface(ossa_scene *scene, test_random *random, uint32_t count) {
    ossa_vec3 *normals = NEW(scene, ossa_vec3, count);
    ossa_vec4 *tangents = NEW(scene, ossa_vec4, count);
    ossa_vec2 *uvs = NEW(scene, ossa_vec2, count);
    uint32_t *indices = NEW(scene, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        ossa_quat frame = test_random_rotation(random);
        ossa_vec3 tangent = ossa_quat_rotate(frame, ossa_vec3_make(1, 0, 0));
        normals[i] = ossa_quat_rotate(frame, ossa_vec3_make(0, 0, 1));
        tangents[i] = (ossa_vec4){tangent.x, tangent.y, tangent.z, i % 3 ? 1.0f : -1.0f};
        uvs[i] = (ossa_vec2){(float)i, -(float)i};
        indices[i] = i;
    }
    ossa_scene_primitive surface = ossa_scene_primitive_defaults();
    surface.vertex_count = count;
    surface.positions = random_vectors(scene, random, count, 1);
    surface.normals = normals;
    surface.tangents = tangents;
    surface.uvs = uvs;
    surface.triangle_count = count / 3;
    surface.indices = indices;
    return surface;
}

// The first weight outweighs the rest, so that no blend is near to cancelling out.
static void paint_weights(ossa_scene *scene, test_random *random, creature_plan plan,
                          ossa_scene_primitive *surface) {
    uint16_t *slots = NEW(scene, uint16_t, (size_t)plan.vertex_count * plan.influence_count);
    float *weights = NEW(scene, float, (size_t)plan.vertex_count *plan.influence_count);
    surface->influence_count = plan.influence_count;
    surface->slots = slots;
    surface->weights = weights;
    for (uint32_t vertex = 0; vertex < plan.vertex_count; vertex++) {
        uint32_t count = 1 + test_random_below(random, plan.influence_count);
        uint32_t first = test_random_below(random, plan.joint_count);
        weights[0] = 1;
        for (uint32_t i = 0; i < count; i++) {
            slots[i] = (uint16_t)((first + 7 * i) % plan.joint_count);
            if (i > 0) {
                weights[i] = test_random_float(random, 0.1f, 0.4f) / (float)count;
                weights[0] -= weights[i];
            }
        }
        slots += plan.influence_count;
        weights += plan.influence_count;
    }
}

// Morph m moves every (m + 1)th vertex of the first 1 / (m + 1) of them.
static void add_morphs(ossa_scene *scene, test_random *random, ossa_scene_primitive *surface) {
    ossa_scene_morph *morphs = NEW(scene, ossa_scene_morph, CREATURE_MORPH_COUNT);
    for (uint32_t m = 0; m < CREATURE_MORPH_COUNT; m++) {
        uint32_t count = surface->vertex_count / ((m + 1) * (m + 1));
        uint32_t *vertices = NEW(scene, uint32_t, count);
        for (uint32_t i = 0; i < count; i++) {
            vertices[i] = i * (m + 1);
        }
        morphs[m] = (ossa_scene_morph){.count = count, .vertices = vertices};
        morphs[m].positions = random_vectors(scene, random, count, 0.3f);
        morphs[m].normals = m != 1 ? random_vectors(scene, random, count, 0.1f) : NULL;
        morphs[m].tangents = m == 0 ? random_vectors(scene, random, count, 0.1f) : NULL;
    }
    surface->morph_count = CREATURE_MORPH_COUNT;
    surface->morphs = morphs;
}

static uint32_t add_mesh_node(ossa_scene *scene, ossa_scene_primitive surface, uint32_t parent,
                              uint32_t skin) {
    static const float rest_weights[CREATURE_MORPH_COUNT] = {0.5f, 0, -1};
    ossa_scene_node node = ossa_scene_node_defaults();
    node.parent = parent;
    node.skin = skin;
    node.mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1,
                                  .primitives = &surface,
                                  .morph_count = surface.morph_count,
                                  .morph_weights = surface.morph_count > 0 ? rest_weights : NULL});
    return ossa_scene_add_node(scene, &node);
}

static void add_channel(ossa_scene *scene, test_random *random, uint32_t clip, uint32_t target,
                        ossa_channel_path path) {
    static const float times[] = {0, 0.3f, 0.35f, 1, 1, 2}; // with a jump
    static const uint32_t widths[] = {3, 4, 3, CREATURE_MORPH_COUNT, 1};
    ossa_interpolation interpolation =
        target == clip ? OSSA_INTERPOLATION_CUBIC : (ossa_interpolation)(target % 3 == 0);
    uint32_t per_key = interpolation == OSSA_INTERPOLATION_CUBIC ? 3 : 1;
    uint32_t width = widths[path], key_count = sizeof times / sizeof *times;
    float *values = NEW(scene, float, key_count *per_key *width);
    for (uint32_t key = 0; key < key_count; key++) {
        float *value = values + (key * per_key + per_key / 2) * width;
        for (uint32_t i = 0; i < width; i++) {
            value[i] = test_random_float(random, -0.1f, 0.1f) + (float)(path == OSSA_PATH_SCALE);
        }
        if (path == OSSA_PATH_ROTATION) {
            *(ossa_quat *)value = ossa_quat_from_rotation_vector(test_random_vec3(random, -1, 1));
        }
    }
    ossa_scene_add_channel(scene, clip,
                           &(ossa_scene_channel){target, path, interpolation, key_count, times,
                                                 key_count * per_key * width, values});
}

static void add_clip(ossa_scene *scene, test_random *random, uint32_t joint_count, uint32_t body) {
    uint32_t clip = ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = "clip"});
    uint32_t spacing = 1 + joint_count / 24;
    for (uint32_t joint = clip; joint < joint_count; joint += spacing) {
        add_channel(scene, random, clip, joint, OSSA_PATH_ROTATION);
        if (test_random_below(random, 3) == 0) {
            add_channel(scene, random, clip, joint, OSSA_PATH_TRANSLATION);
            add_channel(scene, random, clip, joint, OSSA_PATH_SCALE);
        }
    }
    add_channel(scene, random, clip, body, OSSA_PATH_WEIGHTS);
    add_channel(scene, random, clip, 0, OSSA_PATH_CURVE);
}

static ossa_model *bake(ossa_scene *scene) {
    ossa_report report = {0};
    ossa_model *model = NULL;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    return model;
}

ossa_model *creature_create(creature_plan plan) {
    assert_true(plan.joint_count > 0);
    test_random random = {plan.joint_count};
    ossa_report report = {0};
    ossa_scene *scene = NULL;
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    uint32_t *joints = NEW(scene, uint32_t, plan.joint_count);
    for (uint32_t i = 0; i < plan.joint_count; i++) {
        uint32_t parent = i == 0 || plan.chain ? i - 1 : test_random_below(&random, i);
        joints[plan.joint_count - 1 - i] =
            ossa_scene_add_joint(scene, "", parent, test_random_vec3(&random, -0.1f, 0.1f));
    }
    uint32_t skin =
        ossa_scene_add_skin(scene, &(ossa_scene_skin){"", plan.joint_count, joints, NULL});
    assert_ok(ossa_scene_bind_skin(scene, skin, &report), &report);

    ossa_scene_primitive surface = random_surface(scene, &random, plan.vertex_count);
    paint_weights(scene, &random, plan, &surface);
    add_morphs(scene, &random, &surface);
    uint32_t body = add_mesh_node(scene, surface, OSSA_NONE, skin);
    add_mesh_node(scene, random_surface(scene, &random, 45), plan.joint_count - 1, OSSA_NONE);
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"mood", 0.25f});
    for (uint32_t clip = 0; clip < CREATURE_CLIP_COUNT; clip++) {
        add_clip(scene, &random, plan.joint_count, body);
    }
    return bake(scene);
}

ossa_model *creature_create_human(void) {
    ossa_report report = {0};
    ossa_scene *scene = NULL;
    assert_ok(demo_create_character(NULL, &scene, &report), &report);
    return bake(scene);
}
