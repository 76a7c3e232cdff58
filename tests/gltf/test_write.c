// Writing scenes that were built or edited in code. Given a folder, it leaves each file there for
// the Khronos validator.
#include "support/support.h"

#include "demo/demo.h"
#include <ossa/io.h>
#include <stdio.h>
#include <string.h>

static const char *folder;

typedef struct result {
    ossa_scene *scene; // read back from the file
    size_t size;
    char json[1 << 16];
    test_report log; // of writing
} result;

static result written;

// Writes the scene and reads the file into `written`.
static ossa_scene *write_and_read(ossa_scene *scene, const char *name) {
    ossa_report *report = test_report_init(&written.log);
    ossa_bytes glb;
    assert_ok(ossa_write_glb(scene, &glb, report), report);
    if (folder) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s.glb", folder, name);
        FILE *file = fopen(path, "wb");
        assert_non_null(file);
        fwrite(glb.data, 1, glb.size, file);
        assert_int_equal(fclose(file), 0);
    }
    int json_size;
    memcpy(&json_size, glb.data + 12, sizeof json_size);
    snprintf(written.json, sizeof written.json, "%.*s", json_size, (const char *)glb.data + 20);
    written.size = glb.size;
    ossa_load_options options = ossa_load_defaults();
    options.data = glb.data;
    options.data_size = glb.size;
    ossa_report reading = {0};
    ossa_scene_destroy(written.scene);
    assert_ok(ossa_load_scene(NULL, &options, &written.scene, &reading), &reading);
    ossa_bytes_release(&glb);
    return written.scene;
}

static ossa_scene *load_everything(void) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(ossa_load_scene(TEST_DATA_DIR "/gltf/everything.gltf", NULL, &scene, &report),
              &report);
    return scene;
}

static ossa_scene *create_scene(void) {
    ossa_scene *scene;
    assert_int_equal(ossa_scene_create(NULL, &scene, NULL), OSSA_OK);
    return scene;
}

static void assert_same_clip(const ossa_scene_clip *a, const ossa_scene_clip *b) {
    assert_string_equal(a->name, b->name);
    assert_near(a->duration, b->duration, 0);
    assert_int_equal(a->event_count, b->event_count);
    assert_int_equal(a->channel_count, b->channel_count);
    for (uint32_t c = 0; c < a->channel_count; c++) {
        assert_int_equal(a->channels[c].target, b->channels[c].target);
        assert_int_equal(a->channels[c].path, b->channels[c].path);
        float first[4] = {0}, second[4] = {0};
        ossa_scene_sample_channel(&a->channels[c], a->duration / 3, first);
        ossa_scene_sample_channel(&b->channels[c], a->duration / 3, second);
        assert_memory_equal(first, second, sizeof first);
    }
}

TEST(the_built_in_character_survives) {
    ossa_scene *scene;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    ossa_scene *copy = write_and_read(scene, "character");
    assert_int_equal(copy->node_count, scene->node_count);
    for (uint32_t n = 0; n < scene->node_count; n++) {
        assert_string_equal(copy->nodes[n].name, scene->nodes[n].name);
        assert_int_equal(copy->nodes[n].parent, scene->nodes[n].parent);
        assert_vec3_near(copy->nodes[n].rest.translation, scene->nodes[n].rest.translation, 0);
    }
    const ossa_scene_primitive *a = scene->meshes[0].primitives, *b = copy->meshes[0].primitives;
    assert_memory_equal(a->positions, b->positions, a->vertex_count * sizeof(ossa_vec3));
    assert_memory_equal(a->indices, b->indices, a->triangle_count * sizeof(uint32_t[3]));
    assert_memory_equal(scene->skins[0].inverse_binds, copy->skins[0].inverse_binds,
                        scene->skins[0].slot_count * sizeof(ossa_matrix));
    assert_string_equal(copy->meshes[0].morph_names[1], "smile");
    assert_contains(written.json, "\"sparse\"");
    assert_int_equal(copy->clip_count, scene->clip_count);
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        assert_same_clip(&copy->clips[c], &scene->clips[c]);
    }
    ossa_scene_destroy(scene);
}

TEST(an_empty_scene_is_a_file) {
    ossa_scene *scene = create_scene();
    assert_int_equal(write_and_read(scene, "empty")->node_count, 0);
    ossa_scene_destroy(scene);
}

TEST(new_weights_and_a_new_skin_replace_the_old) {
    enum { VERTICES = 6, INFLUENCES = 5 };
    ossa_scene *scene = load_everything();
    uint32_t extra = ossa_scene_add_joint(scene, "wrist", 2, (ossa_vec3){0, 2, 0});
    const uint32_t joints[INFLUENCES] = {1, 2, 4, 6, extra};
    scene->nodes[0].skin =
        ossa_scene_add_skin(scene, &(ossa_scene_skin){"new", INFLUENCES, joints, NULL});
    assert_int_equal(ossa_scene_bind_skin(scene, 1, NULL), OSSA_OK);
    uint16_t slots[VERTICES * INFLUENCES];
    float weights[VERTICES * INFLUENCES];
    for (uint32_t i = 0; i < VERTICES * INFLUENCES; i++) {
        slots[i] = (uint16_t)(i % INFLUENCES);
        weights[i] = (float)(i % INFLUENCES + 1) / 15;
    }
    ossa_scene_primitive *primitive = scene->meshes[0].primitives;
    primitive->influence_count = INFLUENCES;
    primitive->slots = slots;
    primitive->weights = weights;

    ossa_scene *copy = write_and_read(scene, "weights");
    const ossa_scene_primitive *read = copy->meshes[0].primitives;
    assert_int_equal(read->influence_count, 8);
    assert_int_equal(read->slots[8], 4); // The lightest has gone to the second set.
    assert_near(read->weights[8], 5.0 / 15, 1e-6);
    assert_int_equal(read->slots[8 + 4], 0);
    assert_near(read->weights[8 + 4], 1.0 / 15, 1e-6);
    assert_int_equal(copy->skins[copy->nodes[0].skin].nodes[4], extra);
    assert_near(copy->skins[1].inverse_binds[4].m[1][3], -3, 1e-6);
    assert_contains(written.json, "\"_HEAT\":7");

    // Writing over them again and again leaves no old data behind.
    size_t size = written.size;
    written.scene = NULL;
    weights[0] = weights[1] = 0.1f;
    copy->meshes[0].primitives->influence_count = INFLUENCES;
    copy->meshes[0].primitives->slots = slots;
    copy->meshes[0].primitives->weights = weights;
    assert_near(write_and_read(copy, "weights-again")->meshes[0].primitives->weights[1], 0.1, 1e-6);
    assert_int_equal(written.size, size);
    ossa_scene_destroy(copy);
    ossa_scene_destroy(scene);
}

TEST(a_clip_keeps_its_extras_when_others_go) {
    ossa_scene *scene = load_everything();
    ossa_scene_clip bend = scene->clips[0];
    scene->clips[0] = scene->clips[1];
    scene->clip_count = 1;
    assert_same_clip(&write_and_read(scene, "one-clip")->clips[0], &scene->clips[0]);
    assert_null(strstr(written.json, "\"take\""));
    assert_null(strstr(written.json, "\"pointer\""));

    scene->clips[scene->clip_count++] = bend;
    assert_same_clip(&write_and_read(scene, "swapped-clips")->clips[1], &bend);
    assert_true(strstr(written.json, "\"take\"") > strstr(written.json, "\"slide\""));
    ossa_scene_destroy(scene);
}

TEST(a_clip_lasts_as_long_as_it_did) {
    ossa_scene *scene = load_everything();
    scene->clips[1].duration = 5;
    ossa_scene *copy = write_and_read(scene, "longer");
    assert_same_clip(&copy->clips[1], &scene->clips[1]);
    ossa_transform locals[7];
    ossa_scene_sample(copy, 1, 3, locals);
    assert_vec3_near(locals[1].translation, ossa_vec3_make(2, 0, 0), 1e-6);
    ossa_scene_destroy(scene);
}

TEST(a_clip_of_events_and_curves_alone_is_kept) {
    ossa_scene *scene = create_scene();
    uint32_t curve = ossa_scene_add_curve(scene, &(ossa_scene_curve){"glow", 0.5f});
    ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = "caf\xE9", .duration = 2});
    ossa_scene_add_event(scene, 0, &(ossa_event){"left", 1.5f, 0, OSSA_EVENT_MARKER});
    ossa_scene_add_channel(scene, 0,
                           &(ossa_scene_channel){curve, OSSA_PATH_CURVE, OSSA_INTERPOLATION_STEP, 2,
                                                 (float[]){0, 1}, 2, (float[]){3, 4}});
    ossa_scene *copy = write_and_read(scene, "curves");
    const ossa_scene_clip *clip = &copy->clips[0];
    assert_string_equal(clip->name, "caf\xC3\xA9");
    assert_near(clip->duration, 2, 0);
    assert_int_equal(clip->events[0].kind, OSSA_EVENT_MARKER);
    assert_near(copy->curves[0].rest, 0.5, 0);
    assert_int_equal(clip->channels[1].interpolation, OSSA_INTERPOLATION_STEP);
    assert_near(clip->channels[1].values[1], 4, 0);
    ossa_scene_destroy(scene);
}

TEST(edited_materials_and_coordinates_are_written) {
    ossa_scene *scene = load_everything();
    scene->materials[0].base_color.x = 0.75f;
    scene->materials[0].alpha_mode = OSSA_ALPHA_BLEND;
    scene->materials[1].image = ossa_scene_add_image(scene, &scene->images[0]);
    scene->materials[1].wrap_v = OSSA_TEXTURE_MIRROR;
    ossa_scene_add_image(scene, &(ossa_image){"old.tga", "", (const uint8_t *)"pixels", 6});
    const ossa_vec2 uvs[6] = {{1, 2}, {3, 4}};
    scene->meshes[0].primitives->uvs = uvs;
    scene->meshes[1].primitives[1].material = 1;

    ossa_scene *copy = write_and_read(scene, "materials");
    assert_near(copy->materials[0].base_color.x, 0.75, 0);
    assert_int_equal(copy->materials[0].alpha_mode, OSSA_ALPHA_BLEND);
    assert_int_equal(copy->materials[1].image, 2);
    assert_int_equal(copy->materials[1].wrap_v, OSSA_TEXTURE_MIRROR);
    assert_near(copy->meshes[0].primitives->uvs[1].y, 4, 1e-6);
    assert_contains(written.json, "\"normalTexture\"");
    assert_contains(written.log.warnings, "\"old.tga\" is in a format that ossa does not decode");
    ossa_scene_destroy(scene);
}

TEST(other_vertices_drop_the_attributes_of_the_old_ones) {
    ossa_scene *scene = load_everything();
    const ossa_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    ossa_scene_primitive *primitive = scene->meshes[0].primitives;
    *primitive = ossa_scene_primitive_defaults();
    primitive->vertex_count = 3;
    primitive->positions = corners;
    primitive->normals = corners; // neither of unit length nor all with a direction
    ossa_scene *copy = write_and_read(scene, "points");
    assert_int_equal(copy->meshes[0].primitives->triangle_count, 0);
    assert_int_equal(copy->meshes[0].primitives->morph_count, 2);
    assert_int_equal(copy->nodes[0].skin, OSSA_NONE);
    assert_null(strstr(written.json, "_HEAT"));
    assert_contains(written.json, "\"layer\":2");
    ossa_scene_destroy(scene);
}

TEST(nodes_can_move_and_show) {
    ossa_scene *scene = load_everything();
    scene->nodes[3].parent = 4;
    scene->nodes[5].hidden = false;
    scene->nodes[0].hidden = true;
    ossa_scene_set_attachment(scene, &(ossa_attachment){OSSA_TAG('g', 'a', 'm', 'e'), 1, "x", 1});
    ossa_scene *copy = write_and_read(scene, "nodes");
    assert_int_equal(copy->nodes[3].parent, 4);
    assert_true(copy->nodes[0].hidden && !copy->nodes[5].hidden);
    uint32_t kept = ossa_scene_find_attachment(copy, OSSA_TAG('g', 'a', 'm', 'e'));
    assert_int_equal(copy->attachments[kept].size, 1);
    assert_memory_equal(copy->attachments[kept].data, "x", 1);
    assert_int_equal(written.log.report.warning_count, 0);
    ossa_scene_destroy(scene);
}

int main(int count, char **words) {
    folder = count > 1 ? words[1] : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_character_survives),
        cmocka_unit_test(an_empty_scene_is_a_file),
        cmocka_unit_test(new_weights_and_a_new_skin_replace_the_old),
        cmocka_unit_test(a_clip_keeps_its_extras_when_others_go),
        cmocka_unit_test(a_clip_lasts_as_long_as_it_did),
        cmocka_unit_test(a_clip_of_events_and_curves_alone_is_kept),
        cmocka_unit_test(edited_materials_and_coordinates_are_written),
        cmocka_unit_test(other_vertices_drop_the_attributes_of_the_old_ones),
        cmocka_unit_test(nodes_can_move_and_show),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ossa_scene_destroy(written.scene);
    return failed;
}
