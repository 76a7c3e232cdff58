// Validates a program. Faults that only damage can cause are called corrupt; those that a graph's
// author can make get a message that names the place.
#include "play/graph/program.h"

#include <string.h>

#define REQUIRE(condition, what)                                                                   \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return OSSA_FAIL(c->report, OSSA_ERROR_MALFORMED, "corrupt graph program: " what);     \
        }                                                                                          \
    } while (0)

#define REFUSE(...) OSSA_FAIL(c->report, OSSA_ERROR_MALFORMED, __VA_ARGS__)

typedef struct checker {
    ossa_section bytes;
    ossa_program *program;
    const ossa_program_header *header;
    ossa_arena *arena;
    ossa_report *report;
    uint32_t next_state, next_motion;
} checker;

static bool run_fits(ossa_run run, uint32_t count) {
    return run.first <= count && run.count <= count - run.first;
}

static bool run_holds(ossa_run run, uint32_t index) {
    return index >= run.first && index - run.first < run.count;
}

static bool none_or_below(uint32_t index, uint32_t count) {
    return index == OSSA_NONE || index < count;
}

static bool is_time(float seconds) {
    return seconds >= 0 && isfinite(seconds);
}

static bool factor_fits(const checker *c, ossa_program_factor factor) {
    return isfinite(factor.value) && none_or_below(factor.parameter, c->header->parameters.count);
}

static ossa_result check_parameter(const checker *c, const ossa_program_parameter *parameter) {
    REQUIRE(ossa_text_fits(c->bytes, parameter->name), "a parameter's name");
    const char *name = ossa_program_text(c->program, parameter->name);
    if (parameter->type > OSSA_PARAMETER_TRIGGER || !isfinite(parameter->initial)) {
        return REFUSE("parameter \"%s\": its type or its initial value is not valid", name);
    }
    if (!is_time(parameter->half_life) ||
        (parameter->half_life > 0 && parameter->type == OSSA_PARAMETER_TRIGGER)) {
        return REFUSE("parameter \"%s\": a half-life cannot be negative, or a trigger's", name);
    }
    if (!is_time(parameter->expires) ||
        (parameter->expires > 0 && parameter->type != OSSA_PARAMETER_TRIGGER)) {
        return REFUSE("parameter \"%s\": only a trigger expires, and not in a negative time", name);
    }
    return OSSA_OK;
}

static ossa_result check_clip(const checker *c, const ossa_program_clip *clip, uint32_t *next) {
    REQUIRE(ossa_text_fits(c->bytes, clip->name), "a clip's name");
    REQUIRE(clip->events.first == *next && run_fits(clip->events, c->header->events.count),
            "a clip's events");
    for (; run_holds(clip->events, *next); ++*next) {
        const ossa_program_event *event = &c->program->events[*next];
        REQUIRE(ossa_text_fits(c->bytes, event->name) && event->kind <= OSSA_EVENT_MARKER,
                "an event");
        if (!is_time(event->time) || !is_time(event->duration)) {
            return REFUSE("clip \"%s\", event \"%s\": its time and duration cannot be negative",
                          ossa_program_text(c->program, clip->name),
                          ossa_program_text(c->program, event->name));
        }
    }
    return OSSA_OK;
}

static ossa_result check_points(const checker *c, const ossa_program_motion *space,
                                const ossa_program_motion *points, const char *state) {
    bool flat = space->blend_y == OSSA_NONE;
    for (uint32_t p = 0; p < space->points.count; p++) {
        ossa_vec2 at = points[p].at;
        if (!isfinite(at.x) || !isfinite(at.y) || (flat && p > 0 && at.x <= points[p - 1].at.x)) {
            return REFUSE("state \"%s\": point %u, at %g, must be finite and beyond the one before",
                          state, p, (double)at.x);
        }
        for (uint32_t other = 0; other < p; other++) {
            if (at.x == points[other].at.x && at.y == points[other].at.y) {
                return REFUSE("state \"%s\": points %u and %u are at one place", state, other, p);
            }
        }
    }
    return OSSA_OK;
}

static ossa_result check_motions(const checker *c, ossa_run run, const char *state) {
    const ossa_program_motion *motions = &c->program->motions[run.first];
    uint32_t parameter_count = c->header->parameters.count;
    uint32_t reached = run.count > 0;
    for (uint32_t m = 0; m < run.count; m++) {
        const ossa_program_motion *motion = &motions[m];
        REQUIRE(m < reached, "a motion outside its tree");
        if (motion->clip != OSSA_NONE) {
            REQUIRE(motion->clip < c->header->clips.count, "a motion's clip");
            continue;
        }
        REQUIRE(motion->points.first == reached && motion->points.count > 0 &&
                    run_fits(motion->points, run.count) && motion->blend_x < parameter_count &&
                    none_or_below(motion->blend_y, parameter_count),
                "a blend space");
        OSSA_TRY(check_points(c, motion, &motions[reached], state));
        reached += motion->points.count;
    }
    return OSSA_OK;
}

static ossa_result check_matching(const checker *c, uint32_t layer, const ossa_program_state *state,
                                  const char *name) {
    const ossa_program_matching *rules = &state->matching;
    REQUIRE(state->kind == OSSA_STATE_MATCHES && state->motions.count == 0 && state->follows == 0 &&
                (rules->tag.count == 0 || ossa_text_fits(c->bytes, rules->tag)),
            "a state's kind");
    const char *problem = NULL;
    if (!(rules->interval >= 0.01f && rules->interval <= 0.25f)) {
        problem = "its interval must be from 0.01 to 0.25 s";
    } else if (!(rules->blend >= 0.01f && rules->blend <= 10 && rules->half_life >= 0.01f &&
                 rules->half_life <= 10)) {
        problem = "its blend and half-life must be from 0.01 to 10 s";
    } else if (!is_time(rules->jump_cost) || !is_time(rules->turn_rate) ||
               !(rules->speed_range >= 0 && rules->speed_range <= 0.5f)) {
        problem =
            "its jump cost and turn rate cannot be negative, and its speed range is up to 0.5";
    } else if (c->program->matching_layer != OSSA_NONE && c->program->matching_layer != layer) {
        problem = "only one layer of a graph can match";
    }
    c->program->matching_layer = layer;
    return problem ? REFUSE("state \"%s\": %s", name, problem) : OSSA_OK;
}

static ossa_result check_state(checker *c, uint32_t layer, uint32_t index) {
    ossa_run layer_states = c->program->layers[layer].states;
    const ossa_program_state *state = &c->program->states[index];
    REQUIRE(ossa_text_fits(c->bytes, state->name), "a state's name");
    REQUIRE((state->on_enter.count == 0 || ossa_text_fits(c->bytes, state->on_enter)) &&
                (state->on_exit.count == 0 || ossa_text_fits(c->bytes, state->on_exit)),
            "a state's events");
    REQUIRE(state->follows <= layer, "a state's leader");
    REQUIRE(index == layer_states.first
                ? state->parent == OSSA_NONE
                : state->parent >= layer_states.first && state->parent < index,
            "a state's parent");
    REQUIRE(state->motions.first == c->next_motion &&
                state->motions.count <= OSSA_MAX_STATE_MOTIONS &&
                run_fits(state->motions, c->header->motions.count),
            "a state's motions");
    c->next_motion += state->motions.count;
    const char *name = ossa_program_text(c->program, state->name);
    if (state->wrap > OSSA_WRAP_CLAMP || !factor_fits(c, state->speed)) {
        return REFUSE("state \"%s\": its wrap or its speed is not valid", name);
    }
    return state->kind == OSSA_STATE_PLAYS ? check_motions(c, state->motions, name)
                                           : check_matching(c, layer, state, name);
}

static ossa_result check_transition(const checker *c, ossa_run states,
                                    const ossa_program_transition *transition) {
    REQUIRE(run_holds(states, transition->from) && run_holds(states, transition->to) &&
                run_fits(transition->conditions, c->header->conditions.count),
            "a transition");
    const char *problem = NULL;
    if (!is_time(transition->duration) || !is_time(transition->exit_time)) {
        problem = "its duration and exit time cannot be negative";
    } else if (!(transition->offset >= 0 && transition->offset <= 1)) {
        problem = "its offset must be from 0 to 1";
    } else if (transition->conditions.count == 0 && transition->exit_time == 0) {
        problem = "it needs a condition or an exit time";
    }
    if (!problem) {
        return OSSA_OK;
    }
    return REFUSE("transition from \"%s\" to \"%s\": %s",
                  ossa_program_state_name(c->program, transition->from),
                  ossa_program_state_name(c->program, transition->to), problem);
}

static ossa_result check_layer(checker *c, uint32_t index) {
    const ossa_program_layer *layer = &c->program->layers[index];
    REQUIRE(layer->states.first == c->next_state && layer->states.count >= 2 &&
                run_fits(layer->states, c->header->states.count) &&
                run_fits(layer->transitions, c->header->transitions.count) &&
                run_fits(layer->mask_rules, c->header->mask_rules.count) &&
                none_or_below(layer->reference_clip, c->header->clips.count),
            "a layer");
    for (; run_holds(layer->states, c->next_state); c->next_state++) {
        OSSA_TRY(check_state(c, index, c->next_state));
    }
    for (uint32_t t = layer->transitions.first; run_holds(layer->transitions, t); t++) {
        OSSA_TRY(check_transition(c, layer->states, &c->program->transitions[t]));
    }
    const char *name = ossa_program_state_name(c->program, layer->states.first);
    if (!factor_fits(c, layer->weight) || layer->weight.value < 0 ||
        !is_time(layer->reference_time)) {
        return REFUSE("layer \"%s\": its weight and reference time cannot be negative", name);
    }
    for (uint32_t r = layer->mask_rules.first; run_holds(layer->mask_rules, r); r++) {
        const ossa_program_mask_rule *rule = &c->program->mask_rules[r];
        REQUIRE(ossa_text_fits(c->bytes, rule->name), "a mask rule's name");
        if (!(rule->weight >= 0 && rule->weight <= 1)) {
            return REFUSE("layer \"%s\": the mask's weight for \"%s\" must be from 0 to 1", name,
                          ossa_program_text(c->program, rule->name));
        }
    }
    return OSSA_OK;
}

static ossa_result check_tables(checker *c) {
    const ossa_program_header *header = c->header;
    for (uint32_t p = 0; p < header->parameters.count; p++) {
        OSSA_TRY(check_parameter(c, &c->program->parameters[p]));
    }
    for (uint32_t i = 0; i < header->conditions.count; i++) {
        const ossa_program_condition *condition = &c->program->conditions[i];
        REQUIRE(condition->parameter < header->parameters.count && isfinite(condition->value),
                "a condition");
    }
    uint32_t next_event = 0;
    for (uint32_t i = 0; i < header->clips.count; i++) {
        OSSA_TRY(check_clip(c, &c->program->clips[i], &next_event));
    }
    for (uint32_t l = 0; l < header->layers.count; l++) {
        OSSA_TRY(check_layer(c, l));
    }
    REQUIRE(header->layers.count > 0 && c->next_state == header->states.count &&
                c->next_motion == header->motions.count,
            "states or motions outside the layers");
    REQUIRE(ossa_text_fits(c->bytes, header->root_joint), "the root joint's name");
    return OSSA_OK;
}

// Gives records of `size` bytes from stored ones that may be shorter; NULL on failure.
static const void *open_table(const checker *c, ossa_span table, size_t stored_size, size_t size) {
    const uint8_t *stored = ossa_span_data(c->bytes.data, table);
    if (stored_size == size) {
        return stored;
    }
    uint8_t *widened = ossa_arena_allocate(c->arena, table.count, size);
    for (size_t r = 0; widened && r < table.count; r++) {
        memcpy(widened + r * size, stored + r * stored_size, stored_size);
    }
    return widened;
}

#define OPEN_GROWN_TABLE(table, type, limit, size_in_version_1)                                    \
    do {                                                                                           \
        size_t stored_size = c->header->version == 1 ? (size_in_version_1) : sizeof(type);         \
        REQUIRE(c->header->table.count <= (limit) &&                                               \
                    ossa_span_fits(c->bytes, c->header->table, stored_size, _Alignof(type)),       \
                "the table of " #table);                                                           \
        program->table = open_table(c, c->header->table, stored_size, sizeof(type));               \
    } while (0)

#define OPEN_TABLE(table, type, limit)                                                             \
    REQUIRE(c->header->table.count <= (limit) && OSSA_SPAN_FITS(c->bytes, type, c->header->table), \
            "the table of " #table);                                                               \
    program->table = OSSA_SPAN_DATA(c->bytes.data, type, c->header->table)

static ossa_result open_tables(const checker *c, ossa_program *program) {
    OPEN_GROWN_TABLE(parameters, ossa_program_parameter, OSSA_MAX_PARAMETERS,
                     offsetof(ossa_program_parameter, expires));
    OPEN_GROWN_TABLE(layers, ossa_program_layer, OSSA_MAX_LAYERS,
                     offsetof(ossa_program_layer, model_space));
    OPEN_GROWN_TABLE(states, ossa_program_state, OSSA_MAX_STATES,
                     offsetof(ossa_program_state, on_enter));
    OPEN_TABLE(motions, ossa_program_motion, OSSA_MAX_MOTIONS);
    OPEN_TABLE(transitions, ossa_program_transition, OSSA_MAX_TRANSITIONS);
    OPEN_TABLE(conditions, ossa_program_condition, OSSA_MAX_CONDITIONS);
    OPEN_TABLE(mask_rules, ossa_program_mask_rule, OSSA_MAX_MASK_RULES);
    OPEN_TABLE(clips, ossa_program_clip, OSSA_MAX_GRAPH_CLIPS);
    OPEN_TABLE(events, ossa_program_event, OSSA_MAX_GRAPH_EVENTS);
    return program->parameters && program->layers && program->states
               ? OSSA_OK
               : OSSA_OUT_OF_MEMORY(c->report);
}

ossa_result ossa_program_open(ossa_section bytes, ossa_arena *arena, ossa_program *program,
                              ossa_report *report) {
    checker *c = &(checker){.bytes = bytes,
                            .program = program,
                            .header = (const ossa_program_header *)bytes.data,
                            .arena = arena,
                            .report = report};
    if (bytes.size < sizeof *c->header || c->header->tag != OSSA_GRAPH_TAG) {
        return REFUSE("these bytes are not a graph program");
    }
    if (!ossa_reads_version(c->header->version, OSSA_GRAPH_VERSION)) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "the graph program has version %u, and this ossa reads up to version %d",
                         c->header->version, OSSA_GRAPH_VERSION);
    }
    program->header = c->header;
    program->matching_layer = OSSA_NONE;
    OSSA_TRY(open_tables(c, program));
    return check_tables(c);
}
