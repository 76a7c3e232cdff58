// Materials and vertex sets of scenes from other formats, written as glTF and read back.
#include "support/support.h"

#include "io/image/image.h"
#include <ossa/io.h>

static const ossa_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};

static ossa_scene *create_scene(void) {
    ossa_scene *scene;
    assert_int_equal(ossa_scene_create(NULL, &scene, NULL), OSSA_OK);
    return scene;
}

// One row of opaque pixels, each given as red, green and blue.
static uint32_t add_tga(ossa_scene *scene, uint8_t width, const uint8_t *rgb) {
    uint8_t file[18 + 3 * 4] = {[2] = 2, [12] = width, [14] = 1, [16] = 24};
    for (size_t i = 0; i < width * 3U; i++) {
        file[18 + i] = rgb[i / 3 * 3 + 2 - i % 3];
    }
    return ossa_scene_add_image(scene, &(ossa_image){"map.tga", "", file, 18 + width * 3U});
}

static void add_texture(ossa_scene *scene, ossa_material *material, ossa_texture_role role,
                        uint32_t image) {
    ossa_texture texture = ossa_texture_make(role, image);
    ossa_scene_set_texture(scene, material, &texture);
}

// Replaces the scene by what its file reads as.
static ossa_scene *write_and_read(ossa_scene *scene) {
    ossa_report report = {0};
    ossa_bytes glb;
    assert_ok(ossa_write_glb(scene, &glb, &report), &report);
    ossa_scene_destroy(scene);
    ossa_load_options options = ossa_load_defaults();
    options.data = glb.data;
    options.data_size = glb.size;
    assert_ok(ossa_load_scene(NULL, &options, &scene, &report), &report);
    assert_int_equal(report.warning_count, 0);
    ossa_bytes_release(&glb);
    return scene;
}

static void assert_pixels(const ossa_scene *scene, ossa_texture_role role, const uint8_t *rgba,
                          uint32_t width) {
    uint32_t image = ossa_material_texture(&scene->materials[0], role).image;
    assert_in_range(image, 0, scene->image_count - 1);
    assert_string_equal(scene->images[image].mime_type, "image/png");
    ossa_arena arena = {0};
    ossa_bitmap bitmap;
    assert_null(ossa_decode_image(&scene->images[image], &arena, &bitmap));
    assert_int_equal(bitmap.width, width);
    assert_memory_equal(bitmap.pixels, rgba, width * 4);
    ossa_arena_release(&arena);
}

TEST(grey_maps_are_packed_and_other_images_become_png) {
    ossa_scene *scene = create_scene();
    ossa_material material = ossa_material_defaults();
    add_texture(scene, &material, OSSA_TEXTURE_BASE_COLOR, add_tga(scene, 1, (uint8_t[]){1, 2, 3}));
    add_texture(scene, &material, OSSA_TEXTURE_OPACITY,
                add_tga(scene, 2, (uint8_t[]){9, 9, 9, 200, 200, 200}));
    add_texture(scene, &material, OSSA_TEXTURE_GLOSSINESS,
                add_tga(scene, 1, (uint8_t[]){55, 55, 55}));
    add_texture(scene, &material, OSSA_TEXTURE_METALLIC,
                add_tga(scene, 1, (uint8_t[]){77, 77, 77}));
    add_texture(scene, &material, OSSA_TEXTURE_NORMAL,
                add_tga(scene, 1, (uint8_t[]){128, 100, 250}));
    ossa_scene_add_material(scene, &material);
    ossa_scene_add_material(scene, &material);
    scene = write_and_read(scene);
    assert_int_equal(scene->image_count, 3);
    assert_pixels(scene, OSSA_TEXTURE_BASE_COLOR, (uint8_t[]){1, 2, 3, 9, 1, 2, 3, 200}, 2);
    assert_pixels(scene, OSSA_TEXTURE_METALLIC_ROUGHNESS, (uint8_t[]){255, 200, 77, 255}, 1);
    assert_pixels(scene, OSSA_TEXTURE_NORMAL, (uint8_t[]){128, 100, 250, 255}, 1);
    ossa_scene_destroy(scene);
}

// Each lies differently, so none can be packed with another.
static ossa_texture texture_for(uint32_t role) {
    ossa_texture texture = ossa_texture_make((ossa_texture_role)role, 0);
    texture.wrap_u = (ossa_texture_wrap)(role % 3);
    texture.mapping = (ossa_texture_mapping){role % 2,
                                             1,
                                             {2, 3},
                                             {0.5f, (float)role},
                                             0.25f,
                                             OSSA_FILTER_NEAREST,
                                             OSSA_FILTER_LINEAR,
                                             (ossa_texture_filter)(1 + role % 3)};
    texture.strength = role == OSSA_TEXTURE_NORMAL || role == OSSA_TEXTURE_BUMP ? 0.75f : 1;
    return texture;
}

TEST(every_part_of_a_material_comes_back) {
    const ossa_mtoon mtoon = {.shade_color = {0.5f, 0, 1},
                              .outline_mode = OSSA_OUTLINE_SCREEN,
                              .uv_scroll_speed = {1, 2},
                              .render_queue_offset = -3};
    ossa_scene *scene = create_scene();
    add_tga(scene, 1, (uint8_t[]){1, 2, 3});
    ossa_material material = ossa_material_defaults();
    material.unlit = true;
    material.emissive = (ossa_vec3){4, 1, 0};
    material.mtoon = &mtoon;
    material.extras = "{\"id\":12345678901234567890}";
    material.extensions = "{\"KHR_materials_ior\":{\"ior\":1.3}}";
    for (uint32_t role = 0; role <= OSSA_TEXTURE_OTHER; role++) {
        ossa_texture texture = texture_for(role);
        ossa_scene_set_texture(scene, &material, &texture);
    }
    ossa_scene_add_material(scene, &material);
    scene = write_and_read(scene);
    const ossa_material *read = &scene->materials[0];
    assert_true(read->unlit);
    assert_vec3_near(read->emissive, material.emissive, 0);
    assert_non_null(read->mtoon);
    assert_memory_equal(read->mtoon, &mtoon, sizeof mtoon);
    assert_string_equal(read->extras, material.extras);
    assert_contains(read->extensions, "\"KHR_materials_ior\":{\"ior\":1.3}");
    for (uint32_t role = 0; role <= OSSA_TEXTURE_OTHER; role++) {
        ossa_texture given = texture_for(role), found = ossa_material_texture(read, given.role);
        assert_memory_equal(&found, &given, sizeof given);
    }
    ossa_scene_destroy(scene);
}

TEST(every_set_of_a_primitive_comes_back) {
    static const ossa_vec2 first[3] = {{1, 2}}, second[3] = {{0.1f, 0.3f}};
    static const ossa_vec4 tint[3] = {{1, 0, 0, 1}}, mask[3] = {{0, 0.5f, 0, 0.25f}};
    ossa_scene *scene = create_scene();
    ossa_material material = ossa_material_defaults();
    material.image = add_tga(scene, 1, (uint8_t[]){1, 2, 3});
    material.mapping = (ossa_texture_mapping){.uv_set = 1, .transformed = 1, .scale = {10, 10}};
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = 3;
    primitive.positions = corners;
    primitive.material = ossa_scene_add_material(scene, &material);
    primitive.attribute_count = 1;
    primitive.attributes =
        &(ossa_scene_attribute){"heat", 1, 3, .values = (const float[]){7, 8, 9}};
    ossa_scene_set_uv_sets(scene, &primitive, (const ossa_vec2 *[]){first, second}, 2);
    ossa_scene_set_color_sets(scene, &primitive, (const ossa_vec4 *[]){tint, mask}, 2);
    ossa_scene_add_mesh(scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive});
    scene = write_and_read(scene);
    ossa_scene_primitive *read = scene->meshes[0].primitives;
    assert_near(read->uvs[0].y, 3, 1e-6);
    assert_memory_equal(ossa_scene_uv_set(scene, read, 0), first, sizeof first);
    assert_memory_equal(ossa_scene_uv_set(scene, read, 1), second, sizeof second);
    assert_memory_equal(ossa_scene_color_set(read, 0), tint, sizeof tint);
    assert_memory_equal(ossa_scene_color_set(read, 1), mask, sizeof mask);
    assert_int_equal(read->attribute_count, 4);
    assert_string_equal(read->attributes[1].name, "_heat");
    assert_near(read->attributes[1].values[2], 9, 0);

    read->vertex_count = 2; // as a program does that knows nothing of the attributes
    assert_int_equal(ossa_scene_validate(scene, NULL), OSSA_OK);
    assert_int_equal(read->attribute_count, 0);
    ossa_scene_destroy(scene);
}

TEST(a_hidden_mesh_above_a_shown_one_is_kept) {
    ossa_scene *scene = create_scene();
    ossa_scene_primitive primitive = ossa_scene_primitive_defaults();
    primitive.vertex_count = 3;
    primitive.positions = corners;
    ossa_scene_add_mesh(
        scene,
        &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive, .morph_count = 1});
    for (uint32_t n = 0; n < 3; n++) {
        ossa_scene_add_joint(scene, "", n - 1, corners[1]);
        scene->nodes[n].mesh = 0;
        scene->nodes[n].hidden = n != 1;
    }
    ossa_scene_channel weights = {0, OSSA_PATH_WEIGHTS, OSSA_INTERPOLATION_STEP, 1, (float[]){0},
                                  1, (float[]){1}};
    ossa_scene_add_clip(scene, &(ossa_scene_clip){.channel_count = 1, .channels = &weights});
    scene = write_and_read(scene);
    assert_int_equal(scene->node_count, 4);
    assert_true(scene->nodes[0].mesh == OSSA_NONE && !scene->nodes[1].hidden);
    assert_true(scene->nodes[2].mesh == 0 && scene->nodes[2].hidden);
    assert_true(scene->nodes[3].mesh == 0 && scene->nodes[3].hidden && scene->nodes[3].parent == 0);
    assert_int_equal(scene->clips[0].channels[0].target, 3);
    ossa_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grey_maps_are_packed_and_other_images_become_png),
        cmocka_unit_test(every_part_of_a_material_comes_back),
        cmocka_unit_test(every_set_of_a_primitive_comes_back),
        cmocka_unit_test(a_hidden_mesh_above_a_shown_one_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
