// Reads a graph file into a source that borrows the document's texts, and compiles that.
#include "io/graph/reader.h"
#include "io/input.h"

#include <ossa/graph_file.h>

static void read_parameter(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    static const char *const types[] = {"float", "int", "bool", "trigger", NULL};
    ossa_parameter_source *parameter = source;
    ossa_json_cursor added =
        ossa_graph_check_keys(reader, at, "name type initial half_life", "expires");
    parameter->name = ossa_graph_required_text(at, "name");
    parameter->type = (ossa_parameter_type)ossa_json_choice(at, "type", types, 0);
    parameter->initial = ossa_graph_value(at, "initial");
    parameter->half_life = ossa_json_float(at, "half_life", 0);
    parameter->expires = ossa_json_float(&added, "expires", 0);
}

static void read_events(const ossa_json_cursor *list, ossa_event_kind kind, ossa_event *events) {
    for (uint32_t e = 0; e < list->count; e++) {
        ossa_json_cursor at = ossa_json_item(list, e);
        ossa_json_check_keys(&at, kind == OSSA_EVENT_MARKER ? "name time" : "name time duration");
        events[e] = (ossa_event){.name = ossa_graph_required_text(&at, "name"), .kind = kind};
        ossa_json_require(&at, "time");
        events[e].time = ossa_json_float(&at, "time", 0);
        events[e].duration = kind == OSSA_EVENT_MARKER ? 0 : ossa_json_float(&at, "duration", 0);
    }
}

static void read_clip(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    ossa_clip_source *clip = source;
    ossa_json_check_keys(at, "name events markers");
    clip->name = ossa_graph_required_text(at, "name");
    ossa_json_cursor events = ossa_json_array(at, "events");
    ossa_json_cursor markers = ossa_json_array(at, "markers");
    ossa_event *both = OSSA_ARENA_NEW(&reader->arena, ossa_event, events.count + markers.count);
    if (both) {
        read_events(&events, OSSA_EVENT_NOTIFY, both);
        read_events(&markers, OSSA_EVENT_MARKER, both + events.count);
        clip->events = both;
        clip->event_count = events.count + markers.count;
    }
}

static void read_root_motion(const ossa_json_cursor *at, ossa_graph_source *source) {
    static const char *const names[] = {"x", "y", "z", "yaw", NULL};
    ossa_json_check_keys(at, "joint axes");
    source->root_joint = ossa_graph_required_text(at, "joint");
    ossa_json_cursor axes = ossa_json_array(at, "axes");
    source->root_axes = axes.value ? 0 : OSSA_ROOT_GROUND;
    for (uint32_t a = 0; a < axes.count; a++) {
        ossa_json_cursor axis = ossa_json_item(&axes, a);
        ossa_json_require(&axis, NULL);
        source->root_axes |= 1U << ossa_json_choice(&axis, NULL, names, 0);
    }
    source->root_joint = source->root_axes != 0 ? source->root_joint : NULL;
}

static bool check_version(ossa_graph_reader *reader, const ossa_json_cursor *root) {
    uint32_t version = reader->version = ossa_json_uint(root, "version", OSSA_NONE);
    if (version == OSSA_NONE) {
        ossa_json_fail(root, "version", OSSA_ERROR_MALFORMED,
                       "is missing: a graph file starts with {\"version\": %d",
                       OSSA_GRAPH_FILE_VERSION);
    } else if (version < 1 || version > OSSA_GRAPH_FILE_VERSION) {
        ossa_json_fail(root, "version", OSSA_ERROR_UNSUPPORTED,
                       "the graph file has version %u, and this ossa reads up to version %d",
                       version, OSSA_GRAPH_FILE_VERSION);
    }
    return root->status->result == OSSA_OK;
}

static void read_source(ossa_graph_reader *reader, const ossa_json_cursor *root,
                        ossa_graph_source *source) {
    ossa_json_check_keys(root, "version root_motion parameters clips layers");
    ossa_json_cursor root_motion = ossa_json_member(root, "root_motion");
    if (root_motion.value) {
        read_root_motion(&root_motion, source);
    }
    OSSA_GRAPH_QUEUE(reader, root, "parameters", read_parameter, source->parameters,
                     source->parameter_count);
    OSSA_GRAPH_QUEUE(reader, root, "clips", read_clip, source->clips, source->clip_count);
    OSSA_GRAPH_QUEUE(reader, root, "layers", ossa_graph_read_layer, source->layers,
                     source->layer_count);
    ossa_graph_read_queued(reader);
}

static ossa_result compile_input(const ossa_input *input, ossa_bytes *program,
                                 ossa_report *report) {
    if (input->size > OSSA_MAX_GRAPH_FILE_SIZE) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "a graph file has at most %u bytes",
                         OSSA_MAX_GRAPH_FILE_SIZE);
    }
    ossa_graph_reader reader = {.arena.allocator = input->options.allocator};
    ossa_json *document;
    ossa_json_status status = {.report = report};
    status.result = ossa_json_parse(input->data, input->size, &reader.arena, &document, report);
    ossa_json_cursor root = ossa_json_root(document, &status);
    ossa_graph_source source = ossa_graph_source_defaults();
    source.allocator = input->options.allocator;
    if (check_version(&reader, &root)) {
        read_source(&reader, &root, &source);
    }
    ossa_result result = status.result;
    if (reader.arena.failed) {
        result = OSSA_OUT_OF_MEMORY(report);
    }
    if (result == OSSA_OK) {
        result = ossa_compile_graph(&source, program, report);
    }
    ossa_arena_release(&reader.arena);
    return result;
}

ossa_result ossa_load_graph(const char *path, const ossa_load_options *options, ossa_bytes *program,
                            ossa_report *report) {
    *program = (ossa_bytes){0};
    ossa_input input;
    OSSA_TRY(ossa_input_open(path, options, &input, report));
    ossa_result result = compile_input(&input, program, report);
    ossa_input_close(&input);
    return result;
}
