// ossa bake: writes the runtime's own file, and says what each clip costs.
#include "cli/baking.h"
#include "cli/input.h"
#include "cli/matching.h"
#include "cli/output.h"
#include "cli/player.h"

#include <ossa/reduce.h>
#include <stdlib.h>

static int attach_graph(const cli_call *call, ossa_scene *scene) {
    ossa_bytes program;
    int status = cli_has(call, "graph") ? cli_load_graph(call, cli_text(call, "graph"), &program)
                                        : cli_compile_match_graph(call, &program);
    if (status == CLI_DONE) {
        ossa_attachment graph = {OSSA_GRAPH_TAG, OSSA_GRAPH_VERSION, program.data, program.size};
        ossa_scene_set_attachment(scene, &graph);
    }
    ossa_bytes_release(&program);
    return status;
}

// A graph that names what the model lacks is refused now, and not when a game opens it.
static int check_graph(const cli_call *call, const ossa_model *model) {
    ossa_graph *graph;
    ossa_result result = ossa_graph_create(model, NULL, NULL, &graph, call->report);
    ossa_graph_destroy(graph);
    return result == OSSA_OK ? CLI_DONE
                             : cli_fail("%s does not fit %s: %s", cli_text(call, "graph"),
                                        call->file, call->report->message);
}

static ossa_result bake_reduced(const cli_call *call, ossa_scene *scene,
                                const ossa_bake_options *bake, ossa_model **model) {
    const char **kept = cli_allocate(call->argument_count + 1, sizeof *kept);
    ossa_reduce_options options = ossa_reduce_defaults();
    options.reach = (float)cli_number(call, "reduce", 0);
    options.kept = kept;
    options.bake = bake;
    for (size_t cursor = 0; (kept[options.kept_count] = cli_next(call, "keep", &cursor));) {
        options.kept_count++;
    }
    ossa_result result = ossa_bake_reduced(scene, &options, model, call->report);
    if (result == OSSA_OK) {
        cli_note("kept %u of %u joints", ossa_model_joint_count(*model), scene->node_count);
    }
    free(kept);
    return result;
}

static int bake_scene(const cli_call *call, ossa_scene *scene, ossa_model **model) {
    ossa_bake_options options = ossa_bake_defaults();
    options.tolerance = (float)cli_number(call, "tolerance", options.tolerance);
    options.clips_only = cli_has(call, "clips-only");
    options.no_meshes = cli_has(call, "no-meshes");
    options.generate_tangents = cli_has(call, "tangents");
    ossa_scene_report_unbaked(scene, call->report);
    int status =
        cli_check(call, call->file,
                  cli_has(call, "reduce") ? bake_reduced(call, scene, &options, model)
                                          : ossa_bake_model(scene, &options, model, call->report));
    if (status == CLI_DONE && cli_has(call, "graph")) {
        status = check_graph(call, *model);
    }
    uint32_t warnings = call->report->warning_count;
    if (status == CLI_DONE && warnings > 0 && cli_has(call, "strict")) {
        return cli_fail("%s: not written, since --strict allows no warning and it has %u",
                        call->file, warnings);
    }
    return status;
}

int cli_bake_file(const cli_call *call, ossa_model **model) {
    *model = NULL;
    ossa_scene *scene;
    int status = cli_load_scene(call, &scene);
    if (status == CLI_DONE) {
        status = CLI_REFUSE_IDLE(call, {scene->clip_count == 0, "tolerance", "without clips"},
                                 {scene->mesh_count == 0, "tangents", "without meshes"});
    }
    if (status == CLI_DONE && cli_has(call, "match")) {
        status = cli_add_match_database(call, scene);
    }
    bool lacks_graph = scene && ossa_scene_find_attachment(scene, OSSA_GRAPH_TAG) == OSSA_NONE;
    if (status == CLI_DONE && (cli_has(call, "graph") || (cli_has(call, "match") && lacks_graph))) {
        status = attach_graph(call, scene);
    }
    if (status == CLI_DONE) {
        status = bake_scene(call, scene, model);
    }
    ossa_scene_destroy(scene);
    return status;
}

static int run(const cli_call *call) {
    if (cli_number(call, "reduce", 0) < 0) {
        return cli_wrong_usage(call, "--reduce takes 0 or more");
    }
    int status =
        CLI_REFUSE_IDLE(call, {!cli_has(call, "reduce"), "keep", "without --reduce"},
                        {cli_has(call, "clips-only"), "tangents|no-meshes", "with --clips-only"},
                        {cli_has(call, "no-meshes"), "tangents", "with --no-meshes"});
    status = status == CLI_DONE ? cli_check_match_usage(call) : status;
    return status == CLI_DONE ? cli_bake_all(call) : status;
}

static const cli_option options[] = {
    {"tolerance", CLI_POSITIVE, "METRES",
     "how far compression may move the skin; 0.1 mm on a human by default", CLI_LOSSY},
    {"clips-only", CLI_FLAG, NULL, "leave out all but the skeleton and the clips", CLI_LOSSY},
    {"no-meshes", CLI_FLAG, NULL, "a server's file: the skeleton, clips, graph and bodies",
     CLI_LOSSY},
    {"tangents", CLI_FLAG, NULL, "make tangents for the meshes that have none", CLI_OPTIONAL},
    {"graph", CLI_PATH, "GRAPH.json", "a state machine to carry in the file", CLI_OPTIONAL},
    {"match", CLI_FLAG, NULL, "add a motion-matching database, and a graph for it if there is none",
     CLI_LOSSY},
    CLI_MATCH_OPTIONS,
    {"reduce", CLI_NUMBER, "METRES",
     "leave out the joints that reach less far; 0 takes a human's fingers", CLI_LOSSY},
    {"keep", CLI_TEXT, "JOINT", "a joint that --reduce leaves in", CLI_REPEATABLE},
    CLI_NAMING_OPTION,
    CLI_INPUT_OPTIONS,
    {"strict", CLI_FLAG, NULL, "a file with a warning fails, and is not written", CLI_OPTIONAL},
    {"json", CLI_FLAG, NULL, "print JSON", CLI_OPTIONAL},
    {"depfile", CLI_OUTPUT, "OUT.d", "list the files read, for Make and Ninja", CLI_OPTIONAL},
    {"output", CLI_OUTPUT, "OUT.ossa", "the file to write, or a folder for one file an input",
     CLI_REQUIRED | CLI_HOLDS_OPERAND},
    {0},
};

const cli_command cli_bake_command = {"bake", "FILE...",
                                      "Write the runtime's own compact .ossa file", options, run};
