// From a graph's source to its program. This resolves names; values are then checked by the same
// pass that checks a program read from a file.
#include "author/graph/compiler.h"

#include "base/options.h"

#include <string.h>

void ossa_graph_source_fill_defaults(ossa_graph_source *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_graph_source, reserved, options, size, .root_axes = OSSA_ROOT_GROUND);
}

// Each of these kinds of source starts with its name.
static ossa_result enter_named(ossa_compiler *compiler, const char *kind, const void *sources,
                               size_t size, uint32_t index) {
    const char *name = *(const char *const *)((const uint8_t *)sources + index * size);
    if (!name || !*name) {
        return OSSA_FAIL(compiler->report, OSSA_ERROR_MALFORMED, "%s %u has no name", kind, index);
    }
    ossa_compiler_enter(compiler, "%s \"%s\"", kind, name);
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        if (strcmp(*(const char *const *)((const uint8_t *)sources + earlier * size), name) == 0) {
            return OSSA_REFUSE(compiler, "there is a %s of that name already", kind);
        }
    }
    return OSSA_OK;
}

static ossa_result add_parameter(ossa_compiler *compiler, uint32_t index) {
    const ossa_parameter_source *source = &compiler->source->parameters[index];
    OSSA_TRY(enter_named(compiler, "parameter", source - index, sizeof *source, index));
    ossa_program_parameter parameter = {ossa_writer_text(&compiler->writer, source->name),
                                        (uint32_t)source->type, source->initial, source->half_life,
                                        source->expires};
    return ossa_table_add(compiler, &compiler->parameters, &parameter);
}

static ossa_result add_clip(ossa_compiler *compiler, uint32_t index) {
    const ossa_clip_source *source = &compiler->source->clips[index];
    OSSA_TRY(enter_named(compiler, "clip", source - index, sizeof *source, index));
    ossa_program_clip clip = {ossa_writer_text(&compiler->writer, source->name),
                              {compiler->events.count, source->event_count}};
    OSSA_TRY(ossa_table_add(compiler, &compiler->clips, &clip));
    compiler->clip_names[index] = source->name;
    for (uint32_t e = 0; e < source->event_count; e++) {
        const ossa_event *given = &source->events[e];
        ossa_program_event event = {ossa_writer_text(&compiler->writer, given->name), given->time,
                                    given->duration, (uint32_t)given->kind};
        OSSA_TRY(ossa_table_add(compiler, &compiler->events, &event));
    }
    return OSSA_OK;
}

static ossa_result add_mask_rule(ossa_compiler *compiler, const ossa_mask_source *source) {
    if (!source->joint == !source->curve) {
        return OSSA_REFUSE(compiler, "%s", "each rule of a mask names one joint or one curve");
    }
    const char *name = source->joint ? source->joint : source->curve;
    ossa_program_mask_rule rule = {ossa_writer_text(&compiler->writer, name), !source->joint,
                                   source->weight, source->falloff};
    return ossa_table_add(compiler, &compiler->mask_rules, &rule);
}

static ossa_result add_layer(ossa_compiler *compiler, uint32_t index) {
    const ossa_layer_source *source = &compiler->source->layers[index];
    OSSA_TRY(enter_named(compiler, "layer", source - index, sizeof *source, index));
    if (source->reference_clip && !source->additive) {
        return OSSA_REFUSE(compiler, "%s", "only an additive layer has a reference");
    }
    ossa_program_layer layer = {.mask_rules = {compiler->mask_rules.count, source->mask_rule_count},
                                .additive = source->additive,
                                .reference_time = source->reference_time,
                                .model_space = source->model_space};
    OSSA_TRY(ossa_compile_factor(compiler, source->weight, &layer.weight));
    OSSA_TRY(ossa_resolve_clip(compiler, source->reference_clip, &layer.reference_clip));
    for (uint32_t r = 0; r < source->mask_rule_count; r++) {
        OSSA_TRY(add_mask_rule(compiler, &source->mask[r]));
    }
    OSSA_TRY(ossa_compile_states(compiler, source, &layer));
    OSSA_TRY(ossa_compile_transitions(compiler, source, &layer));
    ossa_compiler_enter(compiler, "layer \"%s\"", source->name);
    return ossa_table_add(compiler, &compiler->layers, &layer);
}

static ossa_span write_table(ossa_compiler *compiler, const ossa_table *table) {
    return ossa_writer_append(&compiler->writer, table->records, table->count, table->record_size,
                              _Alignof(uint32_t));
}

static void write_tables(ossa_compiler *compiler, ossa_span header_span) {
    const ossa_graph_source *source = compiler->source;
    ossa_program_header header = {.tag = OSSA_GRAPH_TAG, .version = OSSA_GRAPH_VERSION};
    header.root_axes = !source->root_joint ? 0
                       : source->root_axes ? source->root_axes
                                           : OSSA_ROOT_GROUND;
    header.root_joint = ossa_writer_text(&compiler->writer, source->root_joint);
    header.parameters = write_table(compiler, &compiler->parameters);
    header.layers = write_table(compiler, &compiler->layers);
    header.states = write_table(compiler, &compiler->states);
    header.motions = write_table(compiler, &compiler->motions);
    header.transitions = write_table(compiler, &compiler->transitions);
    header.conditions = write_table(compiler, &compiler->conditions);
    header.mask_rules = write_table(compiler, &compiler->mask_rules);
    header.clips = write_table(compiler, &compiler->clips);
    header.events = write_table(compiler, &compiler->events);
    ossa_writer_set(&compiler->writer, header_span, 0, &header, sizeof header);
}

static ossa_result compile(ossa_compiler *compiler) {
    const ossa_graph_source *source = compiler->source;
    if (source->layer_count == 0) {
        return OSSA_FAIL(compiler->report, OSSA_ERROR_MALFORMED, "the graph has no layers");
    }
    compiler->clip_names = OSSA_ARENA_NEW(&compiler->arena, const char *, OSSA_MAX_GRAPH_CLIPS);
    compiler->state_sources =
        OSSA_ARENA_NEW(&compiler->arena, const ossa_state_source *, OSSA_MAX_STATES);
    if (compiler->arena.failed) {
        return OSSA_OUT_OF_MEMORY(compiler->report);
    }
    ossa_span header = OSSA_WRITE(&compiler->writer, ossa_program_header, NULL, 1);
    for (uint32_t p = 0; p < source->parameter_count; p++) {
        OSSA_TRY(add_parameter(compiler, p));
    }
    for (uint32_t c = 0; c < source->clip_count; c++) {
        OSSA_TRY(add_clip(compiler, c));
    }
    for (uint32_t l = 0; l < source->layer_count; l++) {
        OSSA_TRY(add_layer(compiler, l));
    }
    write_tables(compiler, header);
    OSSA_TRY(ossa_writer_status(&compiler->writer, compiler->report));
    ossa_section bytes = {.data = compiler->writer.bytes.data,
                          .size = (uint32_t)compiler->writer.bytes.size};
    ossa_program program;
    OSSA_TRY(ossa_program_open(bytes, &compiler->arena, &program, compiler->report));
    return ossa_review_graph(compiler, &program);
}

#define TABLE_OF(type, most, words)                                                                \
    { .record_size = sizeof(type), .limit = (most), .plural = (words) }

ossa_result ossa_compile_graph(const ossa_graph_source *given, ossa_bytes *program,
                               ossa_report *report) {
    *program = (ossa_bytes){0};
    ossa_graph_source source = ossa_graph_source_defaults();
    OSSA_TRY(ossa_read_options(given, &source, sizeof source, report));
    ossa_compiler compiler = {
        .source = &source,
        .report = report,
        .arena.allocator = source.allocator,
        .writer.bytes.allocator = source.allocator,
        .parameters = TABLE_OF(ossa_program_parameter, OSSA_MAX_PARAMETERS, "parameters"),
        .layers = TABLE_OF(ossa_program_layer, OSSA_MAX_LAYERS, "layers"),
        .states = TABLE_OF(ossa_program_state, OSSA_MAX_STATES, "states, groups and layers"),
        .motions = TABLE_OF(ossa_program_motion, OSSA_MAX_MOTIONS, "motions"),
        .transitions = TABLE_OF(ossa_program_transition, OSSA_MAX_TRANSITIONS, "transitions"),
        .conditions = TABLE_OF(ossa_program_condition, OSSA_MAX_CONDITIONS, "conditions"),
        .mask_rules = TABLE_OF(ossa_program_mask_rule, OSSA_MAX_MASK_RULES, "mask rules"),
        .clips = TABLE_OF(ossa_program_clip, OSSA_MAX_GRAPH_CLIPS, "clips"),
        .events = TABLE_OF(ossa_program_event, OSSA_MAX_GRAPH_EVENTS, "events and markers")};
    ossa_result result = compile(&compiler);
    ossa_arena_release(&compiler.arena);
    if (result == OSSA_OK) {
        *program = compiler.writer.bytes;
    } else {
        ossa_bytes_release(&compiler.writer.bytes);
    }
    return result;
}
