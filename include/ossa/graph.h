// State machines that drive a character from a few parameters.
//
// A program (from ossa_compile_graph or ossa_load_graph) is flat bytes that name clips and joints.
// A graph is a program bound to a model: immutable, and shared by characters and threads. An
// animator is one character's state. Each frame: set its parameters, advance it, and pose it.
//
// Only creating a graph allocates or fails. An index out of range does nothing, or reads as zeros.
#ifndef OSSA_GRAPH_H
#define OSSA_GRAPH_H

#include <ossa/mirror.h>
#include <ossa/root_motion.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_graph ossa_graph;

// The attachment that carries a program in a baked file.
#define OSSA_GRAPH_TAG OSSA_TAG('G', 'R', 'P', 'H')
#define OSSA_GRAPH_VERSION 1

typedef struct ossa_added_event {
    const ossa_clip *clip;
    ossa_event event; // one that notifies; markers are ignored
} ossa_added_event;

typedef struct ossa_graph_options {
    uint32_t size;
    ossa_allocator allocator;
    const ossa_model *const *libraries; // where to find the clips that the model lacks
    uint32_t library_count;
    const ossa_mirror *mirror;      // for mirrored clips; NULL makes one from the joints' names
    const ossa_root *root;          // replaces the program's root motion; no axes turns it off
    const ossa_added_event *events; // beside the clips' own and the program's
    uint32_t event_count;
    uint32_t reserved;
} ossa_graph_options;

OSSA_DEFAULTS(ossa_graph_options, ossa_graph_defaults, ossa_graph_fill_defaults);

// Validates and copies the program; NULL takes the one that is attached to the model. Fails on a
// clip, joint or curve that is not there. The model, the libraries, the mirror and the added
// events' names must outlive the graph.
OSSA_API ossa_result ossa_graph_create(const ossa_model *model, const ossa_bytes *program,
                                       const ossa_graph_options *options, ossa_graph **graph,
                                       ossa_report *report);

// Accepts NULL.
OSSA_API void ossa_graph_destroy(ossa_graph *graph);

typedef enum ossa_parameter_type {
    OSSA_PARAMETER_FLOAT,
    OSSA_PARAMETER_INT,
    OSSA_PARAMETER_BOOL,
    OSSA_PARAMETER_TRIGGER // a bool that is cleared by the transitions that it starts
} ossa_parameter_type;

typedef struct ossa_parameter_info {
    const char *name;
    ossa_parameter_type type;
    float initial;
    float low, high; // the span of the values that the graph mentions, for a slider
} ossa_parameter_info;

OSSA_API uint32_t ossa_graph_parameter_count(const ossa_graph *graph);
OSSA_API ossa_parameter_info ossa_graph_parameter(const ossa_graph *graph, uint32_t parameter);
OSSA_API uint32_t ossa_graph_find_parameter(const ossa_graph *graph, const char *name);
OSSA_API uint32_t ossa_graph_layer_count(const ossa_graph *graph);
OSSA_API uint32_t ossa_graph_find_state(const ossa_graph *graph, uint32_t layer, const char *name);

// What the graph extracts. The joint is OSSA_NONE when it has no root motion.
OSSA_API ossa_root ossa_graph_root(const ossa_graph *graph);

// The bytes of scratch that one thread needs for any call below.
OSSA_API size_t ossa_graph_scratch_size(const ossa_graph *graph);

// Animators

// ossa_animator_size plain bytes without pointers, which memcpy can save, restore and send. The
// same bytes, inputs and context always lead to the same bytes. They are trusted like the rest of
// the game's memory.
typedef struct ossa_animator ossa_animator;

// A multiple of 16, so that animators can stand side by side.
OSSA_API size_t ossa_animator_size(const ossa_graph *graph);

// Starts every layer in its first state, and returns `memory`, which must be aligned like malloc's.
// NULL gives NULL.
OSSA_API ossa_animator *ossa_animator_init(const ossa_graph *graph, void *memory);

// Moves a character to another graph of the same program, such as a reduced model's. `memory` may
// be the animator's own, if that is large enough. What is left of an inertialization is dropped.
// Gives NULL, and writes nothing, when the programs differ.
OSSA_API ossa_animator *ossa_animator_transfer(const ossa_graph *from,
                                               const ossa_animator *animator, const ossa_graph *to,
                                               void *memory);

// An int is rounded; a bool or trigger is true unless the value is 0. A value that is not finite
// is ignored.
OSSA_API void ossa_animator_set(const ossa_graph *graph, ossa_animator *animator,
                                uint32_t parameter, float value);
OSSA_API float ossa_animator_get(const ossa_graph *graph, const ossa_animator *animator,
                                 uint32_t parameter);

// Lets `seconds` pass, taking each transition at its exact moment, and returns the root motion.
// `events` may be NULL. A step that is not positive and finite does nothing.
OSSA_API ossa_motion ossa_animator_advance(const ossa_context *context, const ossa_graph *graph,
                                           ossa_animator *animator, double seconds,
                                           ossa_event_buffer *events, void *scratch);

// Puts the state's layer into it at once, `offset` from 0 to 1 of the way through. Nothing fires,
// and the root does not move.
OSSA_API void ossa_animator_seek(const ossa_graph *graph, ossa_animator *animator, uint32_t state,
                                 float offset);

// Overwrites the pose, with root motion removed. Change any joint or curve afterwards by hand.
OSSA_API void ossa_animator_pose(const ossa_context *context, const ossa_graph *graph,
                                 const ossa_animator *animator, ossa_pose *pose, void *scratch);

// ossa_animate for a crowd whose animators stand side by side, from character 0 on. Only the
// batch's placements and outputs are used.
OSSA_API void ossa_animate_graph(const ossa_context *context, const ossa_graph *graph,
                                 const void *animators, const ossa_batch *batch, uint32_t first,
                                 uint32_t count, void *scratch);

// Looking inside

// A cross-fade that would be one too many waits until an earlier one ends.
#define OSSA_MAX_ACTIVE_STATES 5

typedef struct ossa_active_state {
    uint32_t state;
    const char *name;
    const char *entered_from; // the transition's source: a state, a group or the layer; or NULL
    float progress;           // of that transition, from 0 to 1
    float weight;
    float played; // 1 after one pass
} ossa_active_state;

typedef struct ossa_layer_status {
    const char *name;
    float weight;
    bool inertializing;
    uint32_t state_count;
    ossa_active_state states[OSSA_MAX_ACTIVE_STATES]; // the current one, then those fading out
} ossa_layer_status;

OSSA_API ossa_layer_status ossa_animator_layer(const ossa_graph *graph,
                                               const ossa_animator *animator, uint32_t layer);

// Writes up to `capacity` of the clips that the layer is blending, and returns how many there are.
OSSA_API uint32_t ossa_animator_clips(const ossa_graph *graph, const ossa_animator *animator,
                                      uint32_t layer, ossa_clip_layer *clips, uint32_t capacity);

OSSA_END_DECLARATIONS

#endif
