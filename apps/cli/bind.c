// ossa bind: new skin weights, from the skeleton or from another body.
#include "cli/input.h"
#include "cli/output.h"

#include <ossa/bind.h>
#include <stdlib.h>
#include <string.h>

typedef struct names {
    char *text;
    const char **names;
    uint32_t count;
} names;

static names split_names(const char *list) {
    size_t size = list ? strlen(list) + 1 : 1;
    names split = {cli_allocate(size, 1), cli_allocate(size, sizeof *split.names), 0};
    char *rest = list ? memcpy(split.text, list, size) : NULL;
    while (rest) {
        split.names[split.count++] = strsep(&rest, ",");
    }
    return split;
}

static void release_names(names *list) {
    free(list->text);
    free(list->names);
}

static bool show_progress(void *unused, float done) {
    (void)unused;
    cli_show_progress("binding", done);
    return true;
}

static const char *heaviest_joint(const ossa_scene *scene, const ossa_scene_node *node,
                                  const ossa_scene_primitive *primitive, size_t vertex) {
    size_t first = vertex * primitive->influence_count, best = first;
    for (size_t i = first; i < first + primitive->influence_count; i++) {
        best = primitive->weights[i] > primitive->weights[best] ? i : best;
    }
    return scene->nodes[scene->skins[node->skin].nodes[primitive->slots[best]]].name;
}

// Returns how many vertices the name covers. Without `locked`, it counts all vertices instead.
static size_t lock_named(const ossa_scene *scene, const char *name, bool *locked) {
    size_t total = 0, matches = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        if (node->mesh == OSSA_NONE || node->hidden) {
            continue;
        }
        const ossa_scene_mesh *mesh = &scene->meshes[node->mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const ossa_scene_primitive *primitive = &mesh->primitives[p];
            bool skinned = locked && node->skin != OSSA_NONE && primitive->influence_count > 0;
            for (uint32_t v = 0; skinned && v < primitive->vertex_count; v++) {
                if (strcmp(node->name, name) == 0 || strcmp(mesh->name, name) == 0 ||
                    strcmp(heaviest_joint(scene, node, primitive, v), name) == 0) {
                    locked[total + v] = true;
                    matches++;
                }
            }
            total += primitive->vertex_count;
        }
    }
    return locked ? matches : total;
}

static int choose_locks(const cli_call *call, const ossa_scene *scene, bool **locked) {
    names list = split_names(cli_text(call, "lock"));
    *locked = list.count ? cli_allocate(lock_named(scene, "", NULL), sizeof **locked) : NULL;
    int status = CLI_DONE;
    for (uint32_t i = 0; i < list.count && status == CLI_DONE; i++) {
        if (lock_named(scene, list.names[i], *locked) == 0) {
            status = cli_fail("%s: \"%s\" is neither a skinned mesh nor any vertex's main joint",
                              call->file, list.names[i]);
        }
    }
    release_names(&list);
    return status;
}

static ossa_result bind_scene(const cli_call *call, ossa_scene *scene, ossa_scene *other,
                              const ossa_bind_options *options) {
    if (cli_has(call, "transfer")) {
        return ossa_bind_transfer_scene(scene, other, options, call->report);
    }
    ossa_result result = other ? ossa_bind_add_skeleton(scene, other, call->report) : OSSA_OK;
    if (result == OSSA_OK) {
        names joints = split_names(cli_text(call, "joints"));
        result = ossa_bind_scene(scene, joints.names, joints.count, options, call->report);
        release_names(&joints);
    }
    return result;
}

static int bind_and_save(const cli_call *call, ossa_scene *scene, ossa_scene *other,
                         ossa_bind_options options) {
    options.on_progress = show_progress;
    ossa_result result = bind_scene(call, scene, other, &options);
    cli_end_progress();
    return result == OSSA_OK ? cli_save_glb(call, scene) : cli_check(call, call->file, result);
}

static int read_options(const cli_call *call, ossa_bind_options *options) {
    static const char *const clashes[][2] = {{"transfer", "skeleton"}, {"transfer", "joints"},
                                             {"transfer", "method"},   {"transfer", "symmetry"},
                                             {"transfer", "lock"},     {"skeleton", "lock"}};
    for (size_t c = 0; c < sizeof clashes / sizeof *clashes; c++) {
        if (cli_has(call, clashes[c][0]) && cli_has(call, clashes[c][1])) {
            return cli_wrong_usage(call, "--%s cannot go with --%s", clashes[c][1], clashes[c][0]);
        }
    }
    options->method = (ossa_bind_method)cli_choice(call, "method");
    options->symmetry = (ossa_bind_symmetry)cli_choice(call, "symmetry");
    options->smoothing = (float)cli_number(call, "smoothing", 0);
    options->max_influences = (uint32_t)cli_number(call, "influences", options->max_influences);
    options->voxel_resolution = (uint32_t)cli_number(call, "voxels", options->voxel_resolution);
    if (options->max_influences < 1 || options->max_influences > OSSA_BIND_MAX_INFLUENCES) {
        return cli_wrong_usage(call, "--influences must be from 1 to %d", OSSA_BIND_MAX_INFLUENCES);
    }
    if (options->voxel_resolution < 8 || options->voxel_resolution > 512) {
        return cli_wrong_usage(call, "--voxels must be from 8 to 512");
    }
    if (options->smoothing < 0) {
        return cli_wrong_usage(call, "--smoothing cannot be negative");
    }
    bool nearest = options->method == OSSA_BIND_NEAREST;
    bool rigid = nearest && options->smoothing == 0 && options->symmetry == OSSA_SYMMETRY_NONE;
    return CLI_REFUSE_IDLE(call, {cli_has(call, "transfer"), "voxels", "with --transfer"},
                           {nearest, "voxels", "with --method nearest"},
                           {rigid, "influences", "with --method nearest, which gives one"});
}

static int run(const cli_call *call) {
    ossa_bind_options options = ossa_bind_defaults();
    ossa_scene *scene = NULL, *other = NULL;
    bool *locked = NULL;
    const char *path = cli_text(call, cli_has(call, "transfer") ? "transfer" : "skeleton");
    int status = read_options(call, &options);
    status = status == CLI_DONE ? cli_load_scene(call, &scene) : status;
    status = status == CLI_DONE && path ? cli_load_other_scene(call, path, &other) : status;
    status = status == CLI_DONE ? choose_locks(call, scene, &locked) : status;
    options.locked = locked;
    status = status == CLI_DONE ? bind_and_save(call, scene, other, options) : status;
    free(locked);
    ossa_scene_destroy(other);
    ossa_scene_destroy(scene);
    return status;
}

static const cli_option option_table[] = {
    {"skeleton", CLI_PATH, "FILE", "takes the skeleton and its clips from this file", CLI_OPTIONAL},
    {"joints", CLI_TEXT, "A,B,...", "the joints that deform; without it, all but helpers",
     CLI_OPTIONAL},
    {"method", CLI_CHOICE, "heat|nearest|voxel", "smooth, rigid, or through the volume",
     CLI_OPTIONAL},
    {"influences", CLI_COUNT, "N", "the most joints for one vertex; 4 by default", CLI_OPTIONAL},
    {"smoothing", CLI_NUMBER, "METRES", "how far to blur the weights along the surface",
     CLI_OPTIONAL},
    {"symmetry", CLI_CHOICE, "none|x|y|z", "makes both sides along this axis agree", CLI_OPTIONAL},
    {"lock", CLI_TEXT, "A,B,...", "keeps the weights of these meshes, or around these joints",
     CLI_OPTIONAL},
    {"voxels", CLI_COUNT, "N", "the voxel grid has about N cubed cells; 128 by default",
     CLI_OPTIONAL},
    {"transfer", CLI_PATH, "FILE", "copies weights, skeleton and clips from this skinned body",
     CLI_OPTIONAL},
    CLI_INPUT_OPTIONS,
    {"output", CLI_OUTPUT, "OUT.glb", "the file to write", CLI_REQUIRED | CLI_HOLDS_OPERAND},
    {0},
};

const cli_command cli_bind_command = {"bind", "FILE", "Compute skin weights", option_table, run};
