// A program bound to a model: what its names refer to, and the tables that save work in a frame.
// Each array runs beside the program's table of the same name.
#ifndef OSSA_PLAY_GRAPH_GRAPH_H
#define OSSA_PLAY_GRAPH_GRAPH_H

#include "base/memory.h"
#include "play/events.h"
#include "play/graph/program.h"
#include "play/graph/root_track.h"

typedef struct ossa_bound_clip {
    const ossa_clip *clip;
    float duration;
    ossa_event_list events;  // the clip's own and the program's
    ossa_event_list markers; // sorted by time
    bool has_ranges;
    ossa_root_track root; // empty without root motion
} ossa_bound_clip;

// All the clips of a state move through its segments together. Segment s of this clip runs from
// knots[s] to knots[s + 1], in seconds that go on past the end of a loop.
typedef struct ossa_bound_motion {
    const ossa_bound_clip *clip; // NULL for a blend space
    const ossa_program_motion *stored;
    const double *knots;
    uint32_t segment_count; // in one lap
    bool mirrored;
} ossa_bound_motion;

typedef struct ossa_bound_state {
    uint32_t layer;
    uint32_t entry;                // the state that plays when this one, maybe a group, is entered
    uint32_t order, order_end;     // the states within this one have their order in this range
    uint32_t segments;             // in one cycle of phase
    uint32_t period;               // the segments after which all its clips are back at once
    const ossa_bound_motion *lead; // whose time exit times and offsets refer to; may be NULL
    bool has_markers, has_ranges, has_mirrored;
    bool blends_turns; // its root motion depends on the size of a step
} ossa_bound_state;

typedef struct ossa_bound_layer {
    float *mask;          // or NULL
    ossa_pose *reference; // of an additive layer
    float root_share;     // how far the layer overrides the root motion of those below
    size_t inertia;       // the offset in an animator of its two poses; 0 when it has none
} ossa_bound_layer;

// Where each part of an ossa_workspace starts in the scratch, once that is aligned.
typedef struct ossa_scratch_plan {
    size_t plans, clips, samples, values, poses, for_sampling, for_batches, end;
} ossa_scratch_plan;

struct ossa_graph {
    ossa_arena arena;
    const ossa_model *model;
    ossa_program program;
    uint32_t layer_count, parameter_count;
    ossa_bound_clip *clips;
    ossa_bound_motion *motions;
    float *points_1d;
    ossa_vec2 *points_2d;
    ossa_bound_state *states;
    ossa_bound_layer *layers;
    ossa_root root;
    const ossa_mirror *mirror;
    ossa_mirror *own_mirror;
    uint32_t most_motions; // of any one state
    size_t program_size, pose_size, animator_size;
    ossa_scratch_plan scratch;
};

// The stages of ossa_graph_create, in their order.
ossa_result ossa_bind_clips(ossa_graph *graph, const ossa_graph_options *options,
                            ossa_report *report);
ossa_result ossa_bind_states(ossa_graph *graph, ossa_report *report);

#endif
