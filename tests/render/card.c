#include "render/card.h"
#include "support/support.h"

#include <ossa/bake.h>
#include <string.h>

enum { SIDE = 16, HEADER_SIZE = 18 };

// An uncompressed TGA file, top row first.
static uint32_t add_texture(ossa_scene *scene, bool damaged) {
    static const uint8_t BGRA[4][4] = {
        {0, 0, 255, 255}, {0, 255, 0, 255}, {255, 0, 0, 255}, {255, 255, 255, 0}};
    uint8_t file[HEADER_SIZE + SIDE * SIDE * 4] = {
        [2] = 2, [12] = SIDE, [14] = SIDE, [16] = 32, [17] = 0x28};
    for (int texel = 0; texel < SIDE * SIDE; texel++) {
        int quarter = 2 * (texel / SIDE >= SIDE / 2) + (texel % SIDE >= SIDE / 2);
        memcpy(&file[HEADER_SIZE + 4 * texel], BGRA[quarter], 4);
    }
    return ossa_scene_add_image(scene,
                                &(ossa_image){.data = file, .size = damaged ? 2 : sizeof file});
}

static uint32_t add_mesh(ossa_scene *scene, const ossa_material *material) {
    ossa_scene_primitive card = ossa_scene_primitive_defaults();
    card.vertex_count = 4;
    card.positions = (ossa_vec3[]){{-1, 0, 0}, {1, 0, 0}, {1, 2, 0}, {-1, 2, 0}};
    card.uvs = (ossa_vec2[]){{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    card.influence_count = 1;
    card.slots = (uint16_t[]){0, 0, 1, 1};
    card.weights = (float[]){1, 1, 1, 1};
    card.triangle_count = 2;
    card.indices = (uint32_t[]){0, 1, 2, 0, 2, 3};
    card.material = ossa_scene_add_material(scene, material);
    return ossa_scene_add_mesh(scene,
                               &(ossa_scene_mesh){.primitive_count = 1, .primitives = &card});
}

ossa_model *test_create_card(ossa_alpha_mode alpha_mode, bool damaged_texture) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    uint32_t foot = ossa_scene_add_joint(scene, "foot", OSSA_NONE, ossa_vec3_make(0, 0, 0));
    uint32_t top = ossa_scene_add_joint(scene, "top", foot, ossa_vec3_make(0, 2, 0));

    ossa_material material = ossa_material_defaults();
    material.image = add_texture(scene, damaged_texture);
    material.alpha_mode = alpha_mode;
    material.wrap_u = material.wrap_v = OSSA_TEXTURE_CLAMP;
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = add_mesh(scene, &material);
    node.skin = ossa_scene_add_skin(
        scene, &(ossa_scene_skin){.slot_count = 2, .nodes = (uint32_t[]){foot, top}});
    ossa_scene_add_node(scene, &node);
    assert_ok(ossa_scene_bind_skin(scene, node.skin, &report), &report);

    ossa_scene_channel lean = {.target = top,
                               .path = OSSA_PATH_TRANSLATION,
                               .key_count = 2,
                               .times = (float[]){0, 1},
                               .float_count = 6,
                               .values = (float[]){0, 2, 0, 1, 2, 0}};
    ossa_scene_add_clip(scene,
                        &(ossa_scene_clip){.name = "lean", .channel_count = 1, .channels = &lean});
    ossa_model *model;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    return model;
}
