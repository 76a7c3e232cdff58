// Makes characters, from the host's files or from the built-in scenes. NULL follows on_error.
#include "demo/demo.h"
#include "lab/character.h"

#include <errno.h>
#include <ossa/io.h>

LAB_IMPORT(void, on_warning, void *user, const char *message);
LAB_IMPORT(void, on_error, const char *message);

// A file is the host's handle, and NULL when it has none of that name.
LAB_IMPORT(void *, find_file, const char *path);
LAB_IMPORT(size_t, file_size, void *file);
LAB_IMPORT(void, copy_file, void *file, void *data);

static void *open_file(void *user, const char *path, uint64_t *size) {
    (void)user;
    void *file = lab_find_file(path);
    *size = file ? lab_file_size(file) : 0;
    errno = ENOENT;
    return file;
}

static bool read_file(void *user, void *file, void *data, size_t size) {
    (void)user, (void)size;
    lab_copy_file(file, data);
    return true;
}

static void close_file(void *user, void *file) {
    (void)user, (void)file;
}

static lab_character *finish(ossa_result result, ossa_model *model, ossa_report *report) {
    lab_character *character = result == OSSA_OK ? lab_create(model, report) : NULL;
    if (!character) {
        lab_on_error(report->result == OSSA_OK ? "out of memory" : report->message);
    }
    return character;
}

LAB_EXPORT(lab_character *, load, const char *path) {
    ossa_report report = {.on_warning = lab_on_warning};
    ossa_load_options options = ossa_load_defaults();
    options.files = (ossa_file_access){open_file, read_file, close_file, NULL};
    options.root = "/"; // The host has only the files that it was given.
    ossa_model *model = NULL;
    ossa_result result = ossa_load_model(path, &options, &model, &report);
    return finish(result, model, &report);
}

LAB_EXPORT(lab_character *, demo, bool banner) {
    ossa_report report = {0};
    ossa_scene *scene = NULL;
    ossa_model *model = NULL;
    ossa_result result = banner ? demo_create_banner(NULL, &scene, &report)
                                : demo_create_character(NULL, &scene, &report);
    if (result == OSSA_OK) {
        result = ossa_bake_model(scene, NULL, &model, &report);
    }
    ossa_scene_destroy(scene);
    return finish(result, model, &report);
}
