// ossa check: what is wrong with a file, what importing it repairs, and what an artist would see.
#include "cli/files.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/player.h"
#include "cli/remedy.h"

#include <ossa/edit.h>
#include <ossa/graph.h>
#include <ossa/ragdoll.h>
#include <ossa/springs.h>
#include <stdlib.h>
#include <string.h>

typedef struct checker {
    const cli_call *call;
    ossa_scene *scene;
    json_t *warnings; // NULL when they are printed instead
} checker;

// A reader's message starts with its place, when it has one: a path or a line, and a colon.
static json_t *describe_message(const char *kind, const char *message) {
    size_t start = strncmp(message, "line ", 5) == 0 ? 5 : 0,
           length = start + strcspn(message + start, " :");
    bool placed = length > start && message[length] == ':' && message[length + 1] == ' ';
    return json_pack("{s:s,s:o,s:s}", "kind", kind, "place",
                     placed ? json_stringn(message, length) : json_null(), "message", message);
}

static void collect_repair(void *warnings, const char *message) {
    json_array_append_new(warnings, describe_message("repair", message));
}

static json_t *describe_finding(const checker *check, const ossa_finding *finding,
                                const char *command) {
    const ossa_scene *scene = check->scene;
    bool in_clip = finding->clip != OSSA_NONE;
    return json_pack(
        "{s:s,s:s,s:s,s:o,s:o,s:o,s:f,s:o}", "kind", ossa_finding_kind_name(finding->kind), "place",
        finding->place, "message", finding->message, "clip",
        in_clip ? cli_json_text(scene->clips[finding->clip].name) : json_null(), "time",
        in_clip ? json_real(finding->time) : json_null(), "joint",
        finding->node != OSSA_NONE ? cli_json_text(scene->nodes[finding->node].name) : json_null(),
        "size", fmin(finding->size, 1e30), "command",
        command ? cli_json_text(command) : json_null());
}

static void take_finding(void *user, const ossa_finding *finding) {
    const checker *check = user;
    char *command = cli_remedy(check->call, check->scene, finding);
    check->call->report->warning_count++;
    if (check->warnings) {
        json_array_append_new(check->warnings, describe_finding(check, finding, command));
    } else {
        cli_print_warning(NULL, finding->message);
        cli_note("    mend it%s%s", command ? ": " : " in the program that made the file",
                 command ? command : "");
    }
    free(command);
}

static bool show_progress(void *unused, float done) {
    (void)unused;
    cli_show_progress("looking at clips", done);
    return true;
}

static bool carries(const ossa_model *model, uint32_t tag) {
    return ossa_model_find_attachment(model, tag) != OSSA_NONE;
}

// Opening a model leaves each attachment to the call that reads it.
static ossa_result check_attachments(const ossa_model *model, ossa_report *report) {
    ossa_graph *graph = NULL;
    ossa_springs *springs = NULL;
    ossa_ragdoll *ragdoll = NULL;
    ossa_result result = ossa_springs_create(model, NULL, NULL, &springs, report);
    if (result == OSSA_OK && carries(model, OSSA_RAGDOLL_TAG)) {
        result = ossa_ragdoll_create(model, NULL, NULL, &ragdoll, report);
    }
    if (result == OSSA_OK && carries(model, OSSA_GRAPH_TAG)) {
        result = ossa_graph_create(model, NULL, NULL, &graph, report);
    }
    ossa_graph_destroy(graph);
    ossa_springs_destroy(springs);
    ossa_ragdoll_destroy(ragdoll);
    return result == OSSA_OK ? ossa_model_check_images(model, NULL, report) : result;
}

static int check_graph(const cli_call *call, const char *path, const ossa_model *model) {
    ossa_bytes program;
    ossa_graph *graph = NULL;
    int status = cli_load_graph(call, path, &program);
    if (status == CLI_DONE) {
        status =
            cli_check(call, path, ossa_graph_create(model, &program, NULL, &graph, call->report));
    }
    ossa_graph_destroy(graph);
    ossa_bytes_release(&program);
    return status;
}

// Gives the scene and the model, whichever of them the file is.
static int load(checker *check, ossa_model **model) {
    const cli_call *call = check->call;
    bool baked = cli_is_baked(call->file) && !cli_has(call, "clips");
    cli_show_progress("reading", -1);
    int status = baked ? cli_load_model(call, model) : cli_load_scene(call, &check->scene);
    if (status != CLI_DONE) {
        return status;
    }
    cli_show_progress("baking", -1);
    return cli_check(call, call->file,
                     baked ? ossa_scene_from_model(*model, NULL, &check->scene, call->report)
                           : ossa_bake_model(check->scene, NULL, model, call->report));
}

static int check_file(checker *check) {
    const cli_call *call = check->call;
    ossa_model *model = NULL;
    int status = load(check, &model);
    if (status == CLI_DONE) {
        status = cli_check(call, call->file, check_attachments(model, call->report));
    }
    if (status == CLI_DONE && cli_has(call, "graph")) {
        status = check_graph(call, cli_text(call, "graph"), model);
    }
    ossa_model_destroy(model);
    if (status == CLI_DONE) {
        status = cli_check(call, call->file, ossa_edit_stand_up(check->scene, call->report));
    }
    if (status == CLI_DONE) {
        ossa_review_options options = ossa_review_defaults();
        options.on_finding = take_finding;
        options.on_progress = show_progress;
        options.user = check;
        status =
            cli_check(call, call->file, ossa_review_scene(check->scene, &options, call->report));
    }
    ossa_scene_destroy(check->scene);
    cli_end_progress();
    return status;
}

static int run(const cli_call *call) {
    checker check = {.call = call, .warnings = cli_has(call, "json") ? json_array() : NULL};
    if (check.warnings) {
        call->report->on_warning = collect_repair;
        call->report->user = check.warnings;
    }
    int status = check_file(&check);
    if (check.warnings) {
        json_t *errors = status == CLI_DONE
                             ? json_array()
                             : json_pack("[o]", describe_message("error", call->report->message));
        int printed = cli_print_json(json_pack("{s:b,s:o,s:o}", "ok", status == CLI_DONE, "errors",
                                               errors, "warnings", check.warnings));
        return status == CLI_DONE ? printed : status;
    }
    if (status == CLI_DONE) {
        uint32_t count = call->report->warning_count;
        cli_print_line(stdout, "%s: it plays, with %u warning%s", call->file, count,
                       count == 1 ? "" : "s");
    }
    return status;
}

static const cli_option options[] = {
    {"json", CLI_FLAG, NULL, "print JSON", CLI_OPTIONAL},
    {"graph", CLI_PATH, "GRAPH.json", "also check this state machine against the file",
     CLI_OPTIONAL},
    CLI_INPUT_OPTIONS,
    {0},
};

const cli_command cli_check_command = {
    "check", "FILE", "List a file's errors, repairs and visible faults, and what mends them",
    options, run};
