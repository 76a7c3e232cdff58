// ossa check: what is wrong with a file, and what importing it repairs.
#include "cli/input.h"
#include "cli/output.h"

#include <ossa/ossa.h>
#include <string.h>

// A message starts with its place, when it has one: a path without spaces, and a colon.
static json_t *describe_finding(const char *message) {
    size_t length = strcspn(message, " :");
    bool placed = length > 0 && message[length] == ':' && message[length + 1] == ' ';
    return json_pack("{s:o,s:s}", "place", placed ? json_stringn(message, length) : json_null(),
                     "message", message);
}

static void collect_warning(void *warnings, const char *message) {
    json_array_append_new(warnings, describe_finding(message));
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
    if (result == OSSA_OK) {
        result = ossa_model_check_images(model, NULL, report);
    }
    ossa_graph_destroy(graph);
    ossa_springs_destroy(springs);
    ossa_ragdoll_destroy(ragdoll);
    return result;
}

static int run(const cli_call *call) {
    json_t *errors = json_array(), *warnings = json_array();
    bool as_json = cli_has(call, "json");
    if (as_json) {
        call->report->on_warning = collect_warning;
        call->report->user = warnings;
    }
    ossa_model *model;
    int status = cli_load_model(call, &model);
    if (status == CLI_DONE) {
        status = cli_check(call, call->file, check_attachments(model, call->report));
    }
    ossa_model_destroy(model);
    if (status != CLI_DONE) {
        json_array_append_new(errors, describe_finding(call->report->message));
    }
    json_t *findings = json_pack("{s:b,s:o,s:o}", "ok", status == CLI_DONE, "errors", errors,
                                 "warnings", warnings);
    if (as_json) {
        int printed = cli_print_json(findings);
        return status == CLI_DONE ? printed : status;
    }
    json_decref(findings);
    if (status == CLI_DONE) {
        uint32_t count = call->report->warning_count;
        cli_print_line(stdout, "%s: it plays, with %u warning%s", call->file, count,
                       count == 1 ? "" : "s");
    }
    return status;
}

static const cli_option options[] = {
    {"json", CLI_FLAG, NULL, "print JSON", CLI_OPTIONAL},
    CLI_INPUT_OPTIONS,
    {0},
};

const cli_command cli_check_command = {
    "check", "FILE", "List a file's errors and repairs, each with its place", options, run};
