// Describes a graph in C, and compiles it. Link ossa::author.
//
// The structs are meant for designated initialisers: whatever is left out has a useful default.
// Things refer to each other by name. Graph files have the same shape.
#ifndef OSSA_GRAPH_SOURCE_H
#define OSSA_GRAPH_SOURCE_H

#include <ossa/graph.h>

OSSA_BEGIN_DECLARATIONS

// An array and its count, for the two fields that follow each other in these structs:
// `.states = OSSA_LIST(states)`. C++ does not mix designated initialisers with others, so there
// name the count too: `.states = OSSA_LIST(states, state_count)`.
#define OSSA_LIST(...)                                                                             \
    OSSA_LIST_PICK_(__VA_ARGS__, OSSA_LIST_NAMED_, OSSA_LIST_NEXT_, )(__VA_ARGS__)
#define OSSA_LIST_PICK_(array, count, form, ...) form
#define OSSA_LIST_NEXT_(array) (array), (uint32_t)(sizeof(array) / sizeof((array)[0]))
#define OSSA_LIST_NAMED_(array, count)                                                             \
    (array), .count = (uint32_t)(sizeof(array) / sizeof((array)[0]))

typedef struct ossa_parameter_source {
    const char *name;
    ossa_parameter_type type;
    float initial;
    float half_life; // seconds in which blends, speeds and weights go half way to a new value
    float expires;   // seconds after which a trigger that nothing took is cleared; 0 never
} ossa_parameter_source;

// A number, times a parameter when one is named; then 0 counts as 1. Wherever it is pointed to,
// NULL means 1.
typedef struct ossa_factor_source {
    float value;
    const char *parameter;
} ossa_factor_source;

// A clip, or a blend space of further motions, or nothing: then the layers below show through.
typedef struct ossa_motion_source {
    const char *clip;
    const char *blend_x, *blend_y; // parameters; one for a 1D space, whose points must ascend
    const struct ossa_motion_source *points;
    uint32_t point_count;
    ossa_vec2 at; // as a point of a blend space
    bool mirrored;
} ossa_motion_source;

// Motion matching; see <ossa/match.h>. A number that is left out has its default.
typedef struct ossa_matching_source {
    const char *tag;   // only the frames that have it take part; NULL for all
    float interval;    // seconds between searches, at most 0.25; 0.1
    float blend;       // seconds over which a jump is inertialized; 0.3
    float half_life;   // seconds in which the prediction goes half way to the steering; 0.25
    float jump_cost;   // by how much a frame must beat playing on, in squared deviations; 0.5
    float turn_rate;   // radians a second that may be added to follow the steering; 1
    float speed_range; // the share by which clips may be sped up or slowed for that; 0.2
    bool as_captured;  // does neither
} ossa_matching_source;

// Plays a motion, matches, or is a group of further states and starts in the first of them.
typedef struct ossa_state_source {
    const char *name; // unique in its layer
    ossa_motion_source motion;
    ossa_wrap wrap;
    const ossa_factor_source *speed; // negative starts at the end
    const struct ossa_state_source *states;
    uint32_t state_count;
    const char *on_enter, *on_exit; // events, for when it becomes current and when it ceases to be
    const char *follow;             // a lower layer, whose phase this loop keeps
    bool from_code;                 // the game goes here itself, so no transition has to
    const ossa_matching_source *match; // in place of a motion; in one layer only
} ossa_state_source;

typedef enum ossa_comparison {
    OSSA_COMPARE_NOT_EQUAL, // to 0 by default: the bool or trigger is set
    OSSA_COMPARE_EQUAL,
    OSSA_COMPARE_LESS,
    OSSA_COMPARE_LESS_OR_EQUAL,
    OSSA_COMPARE_GREATER,
    OSSA_COMPARE_GREATER_OR_EQUAL
} ossa_comparison;

typedef struct ossa_condition_source {
    const char *parameter;
    ossa_comparison comparison;
    float value;
} ossa_condition_source;

typedef struct ossa_transition_source {
    const char *from; // a state; a group, for any state in it; or NULL, for any state at all
    const char *to;
    const ossa_condition_source *conditions; // all must hold
    uint32_t condition_count;
    float exit_time;  // waits until this much is played, 1 being one pass; 0 does not wait
    float duration;   // seconds; 0 cuts
    float offset;     // from 0 to 1: where the new state starts
    int32_t priority; // the highest wins, and then the first
    bool inertialize; // plays only the new state, and lets the old pose's momentum die away
    bool sync;        // the new state takes the old one's phase, and they keep in step
    bool restart;     // may lead into a state that is current already
    bool uninterruptible;
} ossa_transition_source;

// One call of ossa_mask_set_subtree, or of ossa_mask_set_curves.
typedef struct ossa_mask_source {
    const char *joint;
    const char *curve;
    float weight;
    uint32_t falloff;
} ossa_mask_source;

typedef struct ossa_layer_source {
    const char *name;
    const ossa_state_source *states; // it starts in the first
    uint32_t state_count;
    const ossa_transition_source *transitions;
    uint32_t transition_count;
    const ossa_factor_source *weight;
    const ossa_mask_source *mask; // applied in order to a mask of zeros; none means all joints
    uint32_t mask_rule_count;
    bool additive;              // adds its difference from the reference, instead of overriding
    const char *reference_clip; // NULL for the rest pose
    float reference_time;
    bool model_space; // masked joints face as in its clips, however those above them are turned
} ossa_layer_source;

// More events for a clip. Markers given here replace the clip's own.
typedef struct ossa_clip_source {
    const char *name;
    const ossa_event *events;
    uint32_t event_count;
} ossa_clip_source;

typedef struct ossa_graph_source {
    uint32_t size;
    ossa_allocator allocator; // for the program, and for working memory
    const ossa_parameter_source *parameters;
    uint32_t parameter_count;
    const ossa_layer_source *layers; // from the bottom up
    uint32_t layer_count;
    const ossa_clip_source *clips;
    uint32_t clip_count;
    const char *root_joint; // NULL for no root motion
    uint32_t root_axes;     // 0 means OSSA_ROOT_GROUND
    uint32_t reserved;
} ossa_graph_source;

OSSA_DEFAULTS(ossa_graph_source, ossa_graph_source_defaults, ossa_graph_source_fill_defaults);

// Makes a program for ossa_graph_create, or for an attachment with OSSA_GRAPH_TAG. It refers to
// nothing in the source. A failure names the layer, state, transition or parameter at fault.
// Warnings name unreachable states, impossible conditions and transitions that undo each other.
OSSA_API ossa_result ossa_compile_graph(const ossa_graph_source *source, ossa_bytes *program,
                                        ossa_report *report);

OSSA_END_DECLARATIONS

#endif
