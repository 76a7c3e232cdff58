// A graph file's layers: their masks, states, motions and transitions.
#include "io/graph/reader.h"

#include <float.h>

#define MOTION_KEYS "clip blend points mirrored"

static bool is_of_type(const ossa_json_cursor *at, ossa_json_type type) {
    return ossa_json_type_of(at->value) == type;
}

// A number, a parameter's name, or {"parameter": name, "times": number}.
static const ossa_factor_source *read_factor(ossa_graph_reader *reader,
                                             const ossa_json_cursor *owner, const char *key) {
    ossa_json_cursor at = ossa_json_member(owner, key);
    ossa_factor_source *factor =
        at.value ? OSSA_ARENA_NEW(&reader->arena, ossa_factor_source, 1) : NULL;
    if (!factor) {
        return NULL;
    }
    if (is_of_type(&at, OSSA_JSON_OBJECT)) {
        ossa_json_check_keys(&at, "parameter times");
        factor->parameter = ossa_graph_required_text(&at, "parameter");
        factor->value = ossa_json_float(&at, "times", 1);
        factor->parameter = factor->value != 0 ? factor->parameter : NULL; // in C, 0 is left out
    } else if (is_of_type(&at, OSSA_JSON_STRING)) {
        *factor = (ossa_factor_source){1, ossa_json_text(&at, NULL, NULL)};
    } else {
        factor->value = ossa_json_float(&at, NULL, 1);
    }
    return factor;
}

static ossa_graph_read_item read_point_1d, read_point_2d;

static void read_motion(ossa_graph_reader *reader, const ossa_json_cursor *at,
                        ossa_motion_source *motion) {
    motion->clip = ossa_json_text(at, "clip", NULL);
    motion->mirrored = ossa_json_bool(at, "mirrored", false);
    ossa_json_cursor blend = ossa_json_member(at, "blend");
    if (!is_of_type(&blend, OSSA_JSON_ARRAY)) {
        motion->blend_x = ossa_json_text(&blend, NULL, NULL);
    } else if (blend.count == 2) {
        ossa_json_cursor x = ossa_json_item(&blend, 0), y = ossa_json_item(&blend, 1);
        motion->blend_x = ossa_graph_required_text(&x, NULL);
        motion->blend_y = ossa_graph_required_text(&y, NULL);
    } else {
        ossa_json_fail(&blend, NULL, OSSA_ERROR_MALFORMED, "expected a name, or a list of two");
    }
    OSSA_GRAPH_QUEUE(reader, at, "points", motion->blend_y ? read_point_2d : read_point_1d,
                     motion->points, motion->point_count);
}

static void read_point(ossa_graph_reader *reader, const ossa_json_cursor *at,
                       ossa_motion_source *point) {
    ossa_json_check_keys(at, "at " MOTION_KEYS);
    ossa_json_require(at, "at");
    read_motion(reader, at, point);
}

static void read_point_1d(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    ossa_motion_source *point = source;
    read_point(reader, at, point);
    point->at.x = ossa_json_float(at, "at", 0);
}

static void read_point_2d(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    ossa_motion_source *point = source;
    read_point(reader, at, point);
    ossa_json_floats(at, "at", 2, &point->at);
}

// In C, 0 asks for the default. Here it is meant, and the least float does as well.
static float read_limit(const ossa_json_cursor *at, const char *key) {
    float value = ossa_json_float(at, key, 0);
    return value == 0 && ossa_json_has(at, key) ? FLT_MIN : value;
}

static const ossa_matching_source *read_matching(ossa_graph_reader *reader,
                                                 const ossa_json_cursor *state) {
    ossa_json_cursor at = ossa_json_member(state, "match");
    ossa_matching_source *match =
        at.value ? OSSA_ARENA_NEW(&reader->arena, ossa_matching_source, 1) : NULL;
    if (match) {
        ossa_json_check_keys(&at, "tag interval blend half_life jump_cost turn_rate speed_range");
        *match = (ossa_matching_source){.tag = ossa_json_text(&at, "tag", NULL),
                                        .interval = read_limit(&at, "interval"),
                                        .blend = read_limit(&at, "blend"),
                                        .half_life = read_limit(&at, "half_life"),
                                        .jump_cost = read_limit(&at, "jump_cost"),
                                        .turn_rate = read_limit(&at, "turn_rate"),
                                        .speed_range = read_limit(&at, "speed_range")};
    }
    return match;
}

static void read_state(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    static const char *const wraps[] = {"loop", "ping-pong", "clamp", NULL};
    ossa_state_source *state = source;
    bool is_group = ossa_json_has(at, "states");
    ossa_json_cursor added =
        is_group ? ossa_graph_check_keys(reader, at, "name states", "on_enter on_exit from_code")
                 : ossa_graph_check_keys(reader, at, "name " MOTION_KEYS " wrap speed states",
                                         "on_enter on_exit from_code follow match");
    state->on_enter = ossa_json_text(&added, "on_enter", NULL);
    state->on_exit = ossa_json_text(&added, "on_exit", NULL);
    state->from_code = ossa_json_bool(&added, "from_code", false);
    state->match = read_matching(reader, &added);
    state->follow = ossa_json_text(&added, "follow", NULL);
    state->name = ossa_graph_required_text(at, "name");
    state->wrap = (ossa_wrap)ossa_json_choice(at, "wrap", wraps, OSSA_WRAP_LOOP);
    state->speed = read_factor(reader, at, "speed");
    read_motion(reader, at, &state->motion);
    OSSA_GRAPH_QUEUE(reader, at, "states", read_state, state->states, state->state_count);
}

// A parameter's name, or [name, comparison, value].
static void read_condition(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    (void)reader;
    static const char *const comparisons[] = {"!=", "==", "<", "<=", ">", ">=", NULL};
    ossa_condition_source *condition = source;
    if (is_of_type(at, OSSA_JSON_STRING)) {
        condition->parameter = ossa_json_text(at, NULL, NULL);
        return;
    }
    ossa_json_cursor name = ossa_json_item(at, 0), comparison = ossa_json_item(at, 1);
    ossa_json_cursor value = ossa_json_item(at, 2);
    if (at->count != 3 || !comparison.value || !value.value) {
        ossa_json_fail(at, NULL, OSSA_ERROR_MALFORMED,
                       "expected a parameter's name, or a list like [\"speed\", \">\", 0.5]");
    }
    condition->parameter = ossa_graph_required_text(&name, NULL);
    condition->comparison = (ossa_comparison)ossa_json_choice(&comparison, NULL, comparisons, 0);
    condition->value = ossa_graph_value(&value, NULL);
}

static int32_t read_priority(const ossa_json_cursor *at) {
    float priority = ossa_json_float(at, "priority", 0);
    if (priority != floorf(priority) || fabsf(priority) > 1e6f) {
        ossa_json_fail(at, "priority", OSSA_ERROR_MALFORMED,
                       "expected a whole number from -1000000 to 1000000");
        return 0;
    }
    return (int32_t)priority;
}

static void read_transition(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    ossa_transition_source *transition = source;
    ossa_json_check_keys(at, "from to when exit_time duration offset priority inertialize sync "
                             "restart uninterruptible");
    transition->from = ossa_json_text(at, "from", NULL);
    transition->to = ossa_graph_required_text(at, "to");
    transition->exit_time = ossa_json_float(at, "exit_time", 0);
    transition->duration = ossa_json_float(at, "duration", 0);
    transition->offset = ossa_json_float(at, "offset", 0);
    transition->priority = read_priority(at);
    transition->inertialize = ossa_json_bool(at, "inertialize", false);
    transition->sync = ossa_json_bool(at, "sync", false);
    transition->restart = ossa_json_bool(at, "restart", false);
    transition->uninterruptible = ossa_json_bool(at, "uninterruptible", false);
    OSSA_GRAPH_QUEUE(reader, at, "when", read_condition, transition->conditions,
                     transition->condition_count);
}

static void read_mask_rule(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    (void)reader;
    ossa_mask_source *rule = source;
    ossa_json_check_keys(at, "joint curve weight falloff");
    rule->joint = ossa_json_text(at, "joint", NULL);
    rule->curve = ossa_json_text(at, "curve", NULL);
    rule->weight = ossa_json_float(at, "weight", 1);
    rule->falloff = ossa_json_uint(at, "falloff", 0);
}

void ossa_graph_read_layer(ossa_graph_reader *reader, const ossa_json_cursor *at, void *source) {
    ossa_layer_source *layer = source;
    static const char *const spaces[] = {"local", "model", NULL};
    ossa_json_cursor added = ossa_graph_check_keys(
        reader, at, "name states transitions weight mask additive reference", "space");
    layer->model_space = ossa_json_choice(&added, "space", spaces, 0) == 1;
    layer->name = ossa_graph_required_text(at, "name");
    layer->weight = read_factor(reader, at, "weight");
    layer->additive = ossa_json_bool(at, "additive", false);
    ossa_json_cursor reference = ossa_json_member(at, "reference");
    if (reference.value) {
        ossa_json_check_keys(&reference, "clip time");
        layer->reference_clip = ossa_graph_required_text(&reference, "clip");
        layer->reference_time = ossa_json_float(&reference, "time", 0);
    }
    OSSA_GRAPH_QUEUE(reader, at, "mask", read_mask_rule, layer->mask, layer->mask_rule_count);
    OSSA_GRAPH_QUEUE(reader, at, "states", read_state, layer->states, layer->state_count);
    OSSA_GRAPH_QUEUE(reader, at, "transitions", read_transition, layer->transitions,
                     layer->transition_count);
}
