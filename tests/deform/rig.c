#include "deform/rig.h"

#include <stdlib.h>

#define NEW(rig, type, count) ((type *)ossa_scene_alloc((rig)->scene, count, sizeof(type)))

static ossa_vec3 random_direction(test_random *random) {
    return ossa_quat_rotate(test_random_rotation(random), (ossa_vec3){0, 0, 1});
}

// A vertex follows slots that are near each other, as in a real mesh; some are listed twice.
static void add_weights(test_rig *rig, ossa_scene_primitive *primitive) {
    uint32_t width = rig->options.influence_count;
    uint16_t *slots = NEW(rig, uint16_t, primitive->vertex_count * width);
    float *weights = NEW(rig, float, primitive->vertex_count *width);
    for (uint32_t first = 0; first < primitive->vertex_count * width; first += width) {
        uint32_t base = test_random_below(&rig->random, rig->options.slot_count);
        uint32_t used = 1 + test_random_below(&rig->random, width);
        for (uint32_t i = first; i < first + used; i++) {
            uint32_t slot = base + test_random_below(&rig->random, 2 * width);
            slots[i] = (uint16_t)(slot % rig->options.slot_count);
            weights[i] = test_random_float(&rig->random, 0.01f, 1);
        }
    }
    primitive->influence_count = width;
    primitive->slots = slots;
    primitive->weights = weights;
}

static const ossa_vec3 *random_deltas(test_rig *rig, uint32_t count) {
    ossa_vec3 *deltas = NEW(rig, ossa_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        deltas[i] = test_random_vec3(&rig->random, -0.05f, 0.1f);
    }
    return deltas;
}

// Each morph is sparser than the one before, and they differ in the attributes that they move.
static void add_morphs(test_rig *rig, ossa_scene_primitive *primitive) {
    ossa_scene_morph *morphs = NEW(rig, ossa_scene_morph, rig->options.morph_count);
    for (uint32_t m = 0; m < rig->options.morph_count; m++) {
        uint32_t *vertices = NEW(rig, uint32_t, primitive->vertex_count), count = 0;
        for (uint32_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            if (test_random_below(&rig->random, 1 + 30 * m * m) == 0) {
                vertices[count++] = vertex;
            }
        }
        morphs[m] = (ossa_scene_morph){.count = count, .vertices = vertices};
        morphs[m].positions = m % 4 != 3 ? random_deltas(rig, count) : NULL;
        morphs[m].normals = m % 4 != 1 ? random_deltas(rig, count) : NULL;
        morphs[m].tangents = m % 2 == 0 && primitive->tangents ? random_deltas(rig, count) : NULL;
    }
    primitive->morph_count = rig->options.morph_count;
    primitive->morphs = morphs;
}

static ossa_scene_primitive make_primitive(test_rig *rig) {
    uint32_t count = rig->options.vertex_count;
    ossa_vec3 *positions = NEW(rig, ossa_vec3, count), *normals = NEW(rig, ossa_vec3, count);
    ossa_vec4 *tangents = NEW(rig, ossa_vec4, count);
    ossa_vec2 *uvs = NEW(rig, ossa_vec2, count);
    uint32_t *indices = NEW(rig, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = ossa_vec3_add(rig->options.center, test_random_vec3(&rig->random, -1, 1));
        normals[i] = random_direction(&rig->random);
        ossa_vec3 along = ossa_vec3_perpendicular(normals[i]);
        tangents[i] = (ossa_vec4){along.x, along.y, along.z, i % 3 == 0 ? -1.0f : 1.0f};
        uvs[i] = (ossa_vec2){(float)i, 0.5f};
        indices[i] = i;
    }
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = count;
    primitive.positions = positions;
    primitive.normals = normals;
    primitive.tangents = rig->options.no_tangents ? NULL : tangents;
    primitive.uvs = uvs;
    primitive.triangle_count = count / 3;
    primitive.indices = indices;
    add_weights(rig, &primitive);
    add_morphs(rig, &primitive);
    return primitive;
}

test_rig rig_create(rig_options options) {
    test_rig rig = {.options = options, .random = {options.vertex_count}};
    ossa_report report = {0};
    assert_ok(ossa_scene_create(NULL, &rig.scene, &report), &report);
    uint32_t *joints = NEW(&rig, uint32_t, options.slot_count);
    for (uint32_t slot = 0; slot < options.slot_count; slot++) {
        joints[slot] = ossa_scene_add_joint(rig.scene, "", OSSA_NONE, (ossa_vec3){0, 0, 0});
    }
    ossa_scene_primitive primitive = make_primitive(&rig);
    ossa_scene_node node = ossa_scene_node_defaults();
    node.skin = ossa_scene_add_skin(
        rig.scene, &(ossa_scene_skin){.slot_count = options.slot_count, .nodes = joints});
    node.mesh =
        ossa_scene_add_mesh(rig.scene, &(ossa_scene_mesh){.name = "cloud",
                                                          .primitive_count = 1,
                                                          .primitives = &primitive,
                                                          .morph_count = options.morph_count});
    ossa_scene_add_node(rig.scene, &node);
    assert_ok(ossa_bake_model(rig.scene, NULL, &rig.model, &report), &report);
    rig.source = rig.scene->meshes[0].primitives;
    rig.mesh = ossa_model_mesh(rig.model, 0);
    rig.parts = NEW(&rig, slot_parts, options.slot_count);
    rig.palette = NEW(&rig, ossa_matrix, options.slot_count);
    rig.curves = NEW(&rig, float, options.morph_count);
    rig.scratch = malloc(ossa_deform_scratch_size(rig.model));
    return rig;
}

void rig_destroy(test_rig *rig) {
    free(rig->scratch);
    ossa_model_destroy(rig->model);
    ossa_scene_destroy(rig->scene);
}

static ossa_matrix matrix_of(ossa_quat rotation, ossa_vec3 scale) {
    return ossa_matrix_from_transform((ossa_transform){.rotation = rotation, .scale = scale});
}

static ossa_matrix random_stretch(test_random *random, pose_kind kind) {
    float uniform = kind == POSE_RIGID ? 1 : 0.37f;
    uniform = kind == POSE_RESIZED ? test_random_float(random, 0.5f, 2) : uniform;
    ossa_vec3 scale = {uniform, uniform, uniform};
    if (kind < POSE_STRETCHED) {
        return matrix_of(ossa_quat_identity(), scale);
    }
    bool mirrored = kind == POSE_MIRRORED && test_random_below(random, 2) == 0;
    scale = ossa_vec3_scale(test_random_vec3(random, 0.3f, 2), mirrored ? -1.0f : 1.0f);
    ossa_quat axes = test_random_rotation(random);
    ossa_matrix from_axes = matrix_of(axes, scale);
    ossa_matrix to_axes = matrix_of(ossa_quat_inverse(axes), (ossa_vec3){1, 1, 1});
    return ossa_matrix_mul(&from_axes, &to_axes);
}

void rig_pose(test_rig *rig, pose_kind kind, float max_angle) {
    test_random *random = &rig->random;
    ossa_quat facing = test_random_rotation(random);
    for (uint32_t slot = 0; slot < rig->options.slot_count; slot++) {
        float angle = test_random_float(random, 0, max_angle);
        ossa_quat bend = ossa_quat_from_axis_angle(random_direction(random), angle);
        slot_parts parts = {ossa_quat_mul(facing, bend), random_stretch(random, kind)};
        ossa_matrix rotation = matrix_of(parts.rotation, (ossa_vec3){1, 1, 1});
        ossa_matrix matrix = ossa_matrix_mul(&rotation, &parts.stretch);
        ossa_vec3 pivot = ossa_vec3_add(rig->options.center, test_random_vec3(random, -1, 1));
        ossa_vec3 translation = ossa_vec3_sub(pivot, ossa_matrix_apply_vector(&matrix, pivot));
        matrix.m[0][3] = translation.x;
        matrix.m[1][3] = translation.y;
        matrix.m[2][3] = translation.z;
        rig->parts[slot] = parts;
        rig->palette[slot] = matrix;
    }
    for (uint32_t morph = 0; morph < rig->options.morph_count; morph++) {
        bool active = test_random_below(random, 3) > 0;
        rig->curves[morph] = active ? test_random_float(random, -1, 1.5f) : 0;
    }
}

static void *allocate_aligned(test_rig *rig, size_t size) {
    uint8_t *memory = NEW(rig, uint8_t, size + 64);
    return memory + 64 - (uintptr_t)memory % 64;
}

rig_output rig_create_output(test_rig *rig) {
    size_t count = rig->mesh.vertex_count;
    return (rig_output){allocate_aligned(rig, count * sizeof(ossa_vec3)),
                        allocate_aligned(rig, count * sizeof(ossa_vec3)),
                        allocate_aligned(rig, count * sizeof(ossa_vec4))};
}

ossa_deform_job rig_job(const test_rig *rig, ossa_skinning skinning, rig_output output) {
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = rig->palette;
    job.curves = rig->curves;
    job.skinning = skinning;
    job.positions.data = output.positions;
    job.normals.data = output.normals;
    job.tangents.data = output.tangents;
    return job;
}

static ossa_vec3 direction_of(ossa_vec4 tangent) {
    return (ossa_vec3){tangent.x, tangent.y, tangent.z};
}

void rig_compare(const test_rig *rig, rig_output actual, rig_output expected, double tolerance) {
    const double angle = 0.05 * OSSA_PI / 180;
    for (uint32_t i = 0; i < rig->mesh.vertex_count; i++) {
        assert_vec3_near(actual.positions[i], expected.positions[i], tolerance);
        assert_vec3_near(actual.normals[i], expected.normals[i], angle);
        assert_vec3_near(direction_of(actual.tangents[i]), direction_of(expected.tangents[i]),
                         angle);
        assert_near(actual.tangents[i].w, expected.tangents[i].w, 0);
        assert_near(ossa_vec3_length(actual.normals[i]), 1, 1e-6);
        assert_near(ossa_vec3_length(direction_of(actual.tangents[i])), 1, 1e-6);
    }
}

void rig_compare_bits(const test_rig *rig, rig_output actual, rig_output expected) {
    size_t count = rig->mesh.vertex_count;
    assert_memory_equal(actual.positions, expected.positions, count * sizeof(ossa_vec3));
    assert_memory_equal(actual.normals, expected.normals, count * sizeof(ossa_vec3));
    assert_memory_equal(actual.tangents, expected.tangents, count * sizeof(ossa_vec4));
}
