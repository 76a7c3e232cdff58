// Loading glTF through the library: what the scene holds, file access, and the limits.
#include "support/support.h"

#include <errno.h>
#include <ossa/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ASSET "\"asset\":{\"version\":\"2.0\"}"
#define ZEROS(count) "{\"componentType\":5126,\"type\":\"VEC3\",\"count\":" #count "}"

static ossa_scene *load_everything(void) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(ossa_load_scene(TEST_DATA_DIR "/gltf/everything.gltf", NULL, &scene, &report),
              &report);
    return scene;
}

TEST(reads_attributes_and_morphs) {
    ossa_scene *scene = load_everything();
    const ossa_scene_mesh *mesh = &scene->meshes[0];
    const ossa_scene_primitive *primitive = &mesh->primitives[0];
    assert_near(primitive->weights[2 * 4 + 1], 0.2, 1e-7);
    assert_int_equal(primitive->slots[2 * 4 + 1], 1);
    assert_near(primitive->colors[0].z, 0.25, 0);
    assert_near(primitive->colors[0].w, 1, 0);
    assert_near(primitive->uvs[1].x, 0.5 + 2 * 1, 0); // through the texture's transform
    assert_near(primitive->uvs[1].y, 0.25, 0);
    assert_string_equal(mesh->morph_names[1], "shift");
    assert_near(mesh->morph_weights[0], 0.5, 0);
    assert_int_equal(primitive->morphs[0].count, 2);
    assert_int_equal(primitive->morphs[0].vertices[1], 5);
    assert_near(primitive->morphs[1].normals[3].x, 0.5, 0);
    assert_int_equal(scene->meshes[1].primitives[0].triangle_count, 2); // a strip
    assert_int_equal(scene->meshes[1].primitives[1].triangle_count, 0); // lines
    assert_true(scene->nodes[5].hidden && !scene->nodes[6].hidden);
    ossa_scene_destroy(scene);
}

TEST(reads_the_base_colour) {
    ossa_scene *scene = load_everything();
    const ossa_material *cloth = &scene->materials[0];
    assert_near(cloth->base_color.y, 0.2, 1e-7);
    assert_int_equal(cloth->wrap_u, OSSA_TEXTURE_CLAMP);
    assert_int_equal(cloth->wrap_v, OSSA_TEXTURE_REPEAT);
    assert_int_equal(cloth->alpha_mode, OSSA_ALPHA_MASK);
    assert_string_equal(scene->images[cloth->image].mime_type, "image/png");
    assert_near(scene->materials[1].metallic, 1, 0); // glTF's default, not ossa's
    ossa_scene_destroy(scene);
}

TEST(reads_events_markers_and_curves) {
    ossa_scene *scene = load_everything();
    const ossa_scene_clip *clip = &scene->clips[0];
    assert_int_equal(clip->event_count, 3);
    assert_string_equal(clip->events[1].name, "window");
    assert_near(clip->events[1].time, 0.5, 0);
    assert_near(clip->events[1].duration, 0.25, 0);
    assert_int_equal(clip->events[1].kind, OSSA_EVENT_NOTIFY);
    assert_int_equal(clip->events[2].kind, OSSA_EVENT_MARKER);
    assert_string_equal(scene->curves[0].name, "grip");
    assert_near(scene->curves[0].rest, 0.25, 0);
    const ossa_scene_channel *grip = &clip->channels[clip->channel_count - 1];
    assert_int_equal(grip->path, OSSA_PATH_CURVE);
    float value;
    ossa_scene_sample_channel(grip, 0.75f, &value);
    assert_near(value, 0.75, 1e-7);
    ossa_scene_destroy(scene);
}

// Notes the path that is asked for, and has no file.
static void *note_path(void *user, const char *path, uint64_t *size) {
    snprintf(user, OSSA_MESSAGE_CAPACITY, "%s", path);
    *size = 0;
    errno = EACCES;
    return NULL;
}

static bool never_read(void *user, void *file, void *data, size_t size) {
    (void)user, (void)file, (void)data, (void)size;
    return false;
}

static void never_close(void *user, void *file) {
    (void)user, (void)file;
}

static void load_with_buffer(const char *uri, char *asked, ossa_report *report) {
    char text[256];
    snprintf(text, sizeof text, "{" ASSET ",\"buffers\":[{\"uri\":\"%s\"}]}", uri);
    ossa_load_options options = ossa_load_defaults();
    options.data = text;
    options.data_size = strlen(text);
    options.files = (ossa_file_access){note_path, never_read, never_close, asked};
    ossa_scene *scene;
    assert_int_equal(ossa_load_scene("pack/hero.gltf", &options, &scene, report), OSSA_ERROR_FILE);
    assert_null(scene);
}

TEST(asks_the_caller_for_files_beside_it) {
    char asked[OSSA_MESSAGE_CAPACITY] = "";
    ossa_report report = {0};
    load_with_buffer("parts\\\\arm.bin", asked, &report);
    assert_string_equal(asked, "pack/parts/arm.bin");
    assert_contains(report.message, strerror(EACCES));
}

TEST(never_asks_for_a_url_or_an_absolute_path) {
    static const char *const uris[] = {"https://example.invalid/a.bin",
                                       "file:///a.bin",
                                       "//example.invalid/a.bin",
                                       "/a.bin",
                                       "%2Fa.bin",
                                       "\\\\\\\\example.invalid\\\\a.bin",
                                       "C:\\\\a.bin",
                                       "C:a.bin"};
    for (size_t u = 0; u < sizeof uris / sizeof *uris; u++) {
        char asked[OSSA_MESSAGE_CAPACITY] = "";
        ossa_report report = {0};
        load_with_buffer(uris[u], asked, &report);
        assert_contains(report.message, "is not a relative path");
        // "%2Fa.bin" may also be a file of just that name.
        assert_string_equal(asked, uris[u][0] == '%' ? "pack/%2Fa.bin" : "");
    }
}

// Text that grows by repetition.
typedef struct text {
    char data[1 << 20];
    size_t size;
} text;

static void repeat(text *file, const char *part, size_t count) {
    for (size_t length = strlen(part); count-- > 0; file->size += length) {
        assert_true(file->size + length <= sizeof file->data);
        memcpy(file->data + file->size, part, length);
    }
}

static void assert_past_limit(text *file, const char *place) {
    test_memory memory = {0};
    ossa_load_options options = ossa_load_defaults();
    options.allocator = test_allocator(&memory);
    options.data = file->data;
    options.data_size = file->size;
    ossa_report report = {0};
    ossa_model *model;
    assert_int_equal(ossa_load_model(NULL, &options, &model, &report), OSSA_ERROR_LIMIT);
    assert_contains(report.message, place);
    assert_in_range(memory.largest, 0, 16 << 20);
    assert_int_equal(memory.live_count, 0);
    file->size = 0;
}

TEST(refuses_large_requests_without_the_memory) {
    static text file;
    const char *mesh = "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}]";
    repeat(&file, "{" ASSET ",\"accessors\":[" ZEROS(2000000000) "]}", 1);
    assert_past_limit(&file, "accessors[0].count");

    repeat(&file, "{" ASSET ",\"accessors\":[" ZEROS(60000000) "],", 1);
    repeat(&file, mesh, 1);
    repeat(&file, "}", 1);
    assert_past_limit(&file, "meshes[0].primitives[0].attributes.POSITION");

    repeat(&file, "{" ASSET ",\"accessors\":[" ZEROS(300000) "],\"meshes\":[{\"primitives\":[", 1);
    repeat(&file, "{\"attributes\":{\"POSITION\":0},\"mode\":0},", 10000);
    repeat(&file, "{}]}]}", 1);
    assert_past_limit(&file, "meshes[0].primitives[");

    repeat(&file, "{" ASSET ",\"nodes\":[{}],\"skins\":[{\"joints\":[0", 1);
    repeat(&file, ",0", 65535);
    repeat(&file, "]}]}", 1);
    assert_past_limit(&file, "skins[0].joints");
}

TEST(refuses_work_that_multiplies) {
    static text file;
    repeat(&file, "{" ASSET ",\"accessors\":[" ZEROS(300000) "],", 1);
    repeat(&file, "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"nodes\":[",
           1);
    repeat(&file, "{\"mesh\":0},", 10000);
    repeat(&file, "{}]}", 1);
    assert_past_limit(&file, "nodes[");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_attributes_and_morphs),
        cmocka_unit_test(reads_the_base_colour),
        cmocka_unit_test(reads_events_markers_and_curves),
        cmocka_unit_test(asks_the_caller_for_files_beside_it),
        cmocka_unit_test(never_asks_for_a_url_or_an_absolute_path),
        cmocka_unit_test(refuses_large_requests_without_the_memory),
        cmocka_unit_test(refuses_work_that_multiplies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
