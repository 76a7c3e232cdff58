// A compiled graph as it is stored: one section of little-endian records, with offsets for
// pointers. <ossa/graph_source.h> says what the fields mean.
//
// A new version adds fields at the ends of records, where zeros mean what the old one did.
#ifndef OSSA_PLAY_GRAPH_PROGRAM_H
#define OSSA_PLAY_GRAPH_PROGRAM_H

#include "asset/section.h"
#include "base/memory.h"
#include <ossa/graph.h>

enum {
    OSSA_MAX_PARAMETERS = 256,
    OSSA_MAX_LAYERS = 16,
    OSSA_MAX_STATES = 1024,
    OSSA_MAX_TRANSITIONS = 4096,
    OSSA_MAX_CONDITIONS = 16384,
    OSSA_MAX_MOTIONS = 8192,
    OSSA_MAX_STATE_MOTIONS = 128,
    OSSA_MAX_GRAPH_CLIPS = 4096,
    OSSA_MAX_PLAYABLE_CLIPS = 1 << 24, // with those that the program does not name
    OSSA_MAX_GRAPH_EVENTS = 16384,
    OSSA_MAX_MASK_RULES = 1024,
    OSSA_MAX_MARKERS = 256 // in one clip
};

// Neighbouring records of one of the program's tables.
typedef struct ossa_run {
    uint32_t first, count;
} ossa_run;

typedef struct ossa_program_parameter {
    ossa_span name;
    uint32_t type;
    float initial, half_life;
    float expires; // since version 2
} ossa_program_parameter;

typedef struct ossa_program_factor {
    float value;
    uint32_t parameter; // or OSSA_NONE
} ossa_program_factor;

typedef struct ossa_program_event {
    ossa_span name;
    float time, duration;
    uint32_t kind;
} ossa_program_event;

typedef struct ossa_program_clip {
    ossa_span name;
    ossa_run events;
} ossa_program_clip;

// A state's motions are a tree in breadth-first order.
typedef struct ossa_program_motion {
    uint32_t clip;   // or OSSA_NONE, for a blend space
    ossa_run points; // counted from the state's first motion
    uint32_t blend_x, blend_y;
    ossa_vec2 at;
    uint32_t mirrored; // of a clip, with that of the spaces around it folded in
} ossa_program_motion;

enum { OSSA_STATE_PLAYS, OSSA_STATE_MATCHES };

typedef struct ossa_program_matching {
    ossa_span tag; // no bytes for none
    float interval, blend, half_life, jump_cost, turn_rate, speed_range;
} ossa_program_matching;

// A layer's states are a tree too. Its root has the layer's name, and stands for any state.
typedef struct ossa_program_state {
    ossa_span name;
    uint32_t parent; // an earlier state, or OSSA_NONE for the root
    ossa_run motions;
    uint32_t wrap;
    ossa_program_factor speed;
    // Since version 2
    ossa_span on_enter, on_exit; // no bytes for no event
    uint32_t follows;            // 1 more than the index of a lower layer, or 0
    uint32_t kind;
    ossa_program_matching matching; // for that kind
} ossa_program_state;

// The outcomes of comparing a parameter with a value. A condition lists those that it accepts.
enum { OSSA_BELOW = 1, OSSA_SAME = 2, OSSA_ABOVE = 4 };

typedef struct ossa_program_condition {
    uint32_t parameter;
    uint32_t accepted;
    float value;
} ossa_program_condition;

enum { OSSA_INERTIALIZE = 1, OSSA_SYNC = 2, OSSA_RESTART = 4, OSSA_UNINTERRUPTIBLE = 8 };

typedef struct ossa_program_transition {
    uint32_t from, to;
    ossa_run conditions;
    float exit_time, duration, offset;
    uint32_t flags;
} ossa_program_transition;

typedef struct ossa_program_mask_rule {
    ossa_span name;
    uint32_t is_curve;
    float weight;
    uint32_t falloff;
} ossa_program_mask_rule;

// The layers' runs of states follow each other without a gap, as do the states' runs of motions.
typedef struct ossa_program_layer {
    ossa_run states;
    ossa_run transitions; // the highest priority first
    ossa_run mask_rules;
    ossa_program_factor weight;
    uint32_t additive;
    uint32_t reference_clip; // or OSSA_NONE
    float reference_time;
    uint32_t model_space; // since version 2
} ossa_program_layer;

typedef struct ossa_program_header {
    uint32_t tag, version;
    ossa_span parameters, layers, states, motions, transitions, conditions, mask_rules;
    ossa_span clips, events;
    ossa_span root_joint;
    uint32_t root_axes; // 0 for no root motion
} ossa_program_header;

// The tables of a validated program.
typedef struct ossa_program {
    const ossa_program_header *header;
    const ossa_program_parameter *parameters;
    const ossa_program_layer *layers;
    const ossa_program_state *states;
    const ossa_program_motion *motions;
    const ossa_program_transition *transitions;
    const ossa_program_condition *conditions;
    const ossa_program_mask_rule *mask_rules;
    const ossa_program_clip *clips;
    const ossa_program_event *events;
    uint32_t matching_layer; // or OSSA_NONE
} ossa_program;

static inline const char *ossa_program_text(const ossa_program *program, ossa_span text) {
    return OSSA_SPAN_DATA(program->header, char, text);
}

static inline const char *ossa_program_state_name(const ossa_program *program, uint32_t state) {
    return ossa_program_text(program, program->states[state].name);
}

static inline const char *ossa_program_layer_name(const ossa_program *program, uint32_t layer) {
    return ossa_program_state_name(program, program->layers[layer].states.first);
}

// The layer whose phase the state keeps, or OSSA_NONE.
static inline uint32_t ossa_state_leader(const ossa_program *program, uint32_t state) {
    return program->states[state].follows - 1;
}

static inline bool ossa_condition_accepts(const ossa_program_condition *condition, float value) {
    uint32_t outcome = value < condition->value   ? OSSA_BELOW
                       : value > condition->value ? OSSA_ABOVE
                                                  : OSSA_SAME;
    return (condition->accepted & outcome) != 0;
}

static inline bool ossa_condition_is_trigger(const ossa_program *program, uint32_t condition) {
    uint32_t parameter = program->conditions[condition].parameter;
    return program->parameters[parameter].type == OSSA_PARAMETER_TRIGGER;
}

// Whether it is due for as long as its conditions hold: it spends no trigger and waits for no time.
static inline bool ossa_transition_is_standing(const ossa_program *program,
                                               const ossa_program_transition *transition) {
    bool stands = transition->exit_time == 0;
    for (uint32_t c = 0; stands && c < transition->conditions.count; c++) {
        stands = !ossa_condition_is_trigger(program, transition->conditions.first + c);
    }
    return stands;
}

// Whether time must pass before another can follow it.
static inline bool ossa_transition_blocks(const ossa_program_transition *transition) {
    return (transition->flags & OSSA_UNINTERRUPTIBLE) && transition->duration > 0;
}

// Checks all that does not depend on a model. An older version's records are widened in the arena.
ossa_result ossa_program_open(ossa_section bytes, ossa_arena *arena, ossa_program *program,
                              ossa_report *report);

#endif
