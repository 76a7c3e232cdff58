// ossa rig: a skeleton and weights for a bare mesh.
#include "cli/input.h"
#include "cli/output.h"

#include <ossa/bind.h>
#include <ossa/fit.h>
#include <stdlib.h>

// The markers borrow their names from `document`.
static int read_markers(const char *path, json_t *document, ossa_fit_marker *markers) {
    if (!json_is_object(document)) {
        return cli_fail("%s: markers are an object, as in {\"leftHand\": [0.7, 1.4, 0]}", path);
    }
    for (void *at = json_object_iter(document); at; at = json_object_iter_next(document, at)) {
        double x, y, z;
        if (json_unpack(json_object_iter_value(at), "[FFF!]", &x, &y, &z) != 0) {
            return cli_fail("%s: \"%s\" takes three numbers", path, json_object_iter_key(at));
        }
        *markers++ = (ossa_fit_marker){json_object_iter_key(at), {(float)x, (float)y, (float)z}};
    }
    return CLI_DONE;
}

static bool show_progress(void *unused, float done) {
    (void)unused;
    cli_show_progress("rigging", done);
    return true;
}

static int rig(const cli_call *call, ossa_scene *scene, const ossa_fit_marker *markers,
               uint32_t count) {
    ossa_scene *skeleton = NULL;
    const char *path = cli_text(call, "template");
    int status = path ? cli_load_other_scene(call, path, &skeleton) : CLI_DONE;
    if (status != CLI_DONE) {
        return status;
    }
    ossa_bind_options options = ossa_bind_defaults();
    options.on_progress = show_progress;
    ossa_result result = path ? ossa_fit_template(scene, skeleton, markers, count, call->report)
                              : ossa_fit_humanoid(scene, markers, count, &skeleton, call->report);
    result = result == OSSA_OK ? ossa_bind_add_skeleton(scene, skeleton, call->report) : result;
    result = result == OSSA_OK ? ossa_bind_scene(scene, NULL, 0, &options, call->report) : result;
    cli_end_progress();
    ossa_scene_destroy(skeleton);
    return result == OSSA_OK ? cli_save_glb(call, scene) : cli_check(call, call->file, result);
}

static int run(const cli_call *call) {
    const char *path = cli_text(call, "markers");
    json_error_t error;
    json_t *document = path ? json_load_file(path, JSON_REJECT_DUPLICATES, &error) : json_object();
    if (!document) {
        return path ? cli_fail("%s: line %d: %s", path, error.line, error.text)
                    : cli_fail("out of memory");
    }
    uint32_t count = (uint32_t)json_object_size(document);
    ossa_fit_marker *markers = cli_allocate(count, sizeof *markers);
    ossa_scene *scene = NULL;
    int status = read_markers(path, document, markers);
    status = status == CLI_DONE ? cli_load_scene(call, &scene) : status;
    status = status == CLI_DONE ? rig(call, scene, markers, count) : status;
    ossa_scene_destroy(scene);
    free(markers);
    json_decref(document);
    return status;
}

static const cli_option options[] = {
    {"template", CLI_PATH, "FILE", "fits this character's skeleton and clips, not a humanoid's",
     CLI_OPTIONAL},
    {"markers", CLI_PATH, "FILE.json", "pins joints, as {\"leftHand\": [x, y, z]}", CLI_OPTIONAL},
    CLI_INPUT_OPTIONS,
    {"output", CLI_OUTPUT, "OUT.glb", "the file to write", CLI_REQUIRED | CLI_HOLDS_OPERAND},
    {0},
};

const cli_command cli_rig_command = {"rig", "MESH", "Fit a skeleton to a bare mesh, and bind it",
                                     options, run};
