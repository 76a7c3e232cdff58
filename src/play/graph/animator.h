// The layout of an animator and of its scratch, and the steps that advancing and posing share.
#ifndef OSSA_PLAY_GRAPH_ANIMATOR_H
#define OSSA_PLAY_GRAPH_ANIMATOR_H

#include "play/graph/machine.h"

// The machines are followed by each parameter's smoothed value, then by each one's target, and then
// by two poses for each layer that inertializes.
struct ossa_animator {
    double into_beat; // seconds; see advance.c
    uint32_t has_advanced;
    uint16_t is_smoothing; // some value is short of its target
    uint16_t is_decided;   // no transition can become due until a parameter changes
    ossa_machine machines[];
};

static inline size_t ossa_animator_size_without_poses(const ossa_graph *graph) {
    return ossa_round_up(sizeof(ossa_animator) + graph->layer_count * sizeof(ossa_machine) +
                             2 * sizeof(float) * graph->parameter_count,
                         16);
}

// Like strchr, these give what may be written only when the animator may be.
static inline float *ossa_animator_values(const ossa_graph *graph, const ossa_animator *animator) {
    return (float *)&animator->machines[graph->layer_count];
}

static inline float *ossa_animator_targets(const ossa_graph *graph, const ossa_animator *animator) {
    return ossa_animator_values(graph, animator) + graph->parameter_count;
}

typedef struct ossa_inertia {
    ossa_pose *offset;   // from the new state's pose to the old one's, at the transition
    ossa_pose *momentum; // how that would have changed in OSSA_MOMENTUM_SECONDS
} ossa_inertia;

#define OSSA_MOMENTUM_SECONDS (1.0f / 60)

static inline ossa_inertia ossa_animator_inertia(const ossa_graph *graph,
                                                 const ossa_animator *animator, uint32_t layer) {
    uint8_t *poses = (uint8_t *)animator + graph->layers[layer].inertia;
    return (ossa_inertia){(ossa_pose *)poses, (ossa_pose *)(poses + graph->pose_size)};
}

enum { OSSA_WORK_POSES = 4 };

// What a call works with: its arguments, and the parts of the caller's scratch.
typedef struct ossa_workspace {
    const ossa_context *context;
    const ossa_graph *graph;
    ossa_track_plan *plans;      // OSSA_MAX_ACTIVE_STATES for each layer
    ossa_weighted_motion *clips; // for those plans
    ossa_clip_layer *samples;    // of one layer
    float *values;
    uint8_t *poses; // OSSA_WORK_POSES; ossa_machine_pose uses the last
    void *for_sampling, *for_batches;
} ossa_workspace;

ossa_scratch_plan ossa_plan_scratch(const ossa_graph *graph);

static inline ossa_workspace ossa_workspace_of(const ossa_context *context, const ossa_graph *graph,
                                               void *scratch) {
    uint8_t *start = ossa_scratch_take(&scratch, 0, 0);
    const ossa_scratch_plan *at = &graph->scratch;
    return (ossa_workspace){.context = context,
                            .graph = graph,
                            .plans = (void *)(start + at->plans),
                            .clips = (void *)(start + at->clips),
                            .samples = (void *)(start + at->samples),
                            .values = (void *)(start + at->values),
                            .poses = start + at->poses,
                            .for_sampling = start + at->for_sampling,
                            .for_batches = start + at->for_batches};
}

static inline ossa_track_plan *ossa_layer_plans(const ossa_workspace *work, size_t layer) {
    return &work->plans[layer * OSSA_MAX_ACTIVE_STATES];
}

// One of the workspace's poses, at rest.
ossa_pose *ossa_workspace_pose(const ossa_workspace *work, uint32_t index);

// The weight of the tracks that play something: how far the layer hides those below.
float ossa_machine_coverage(const ossa_graph *graph, const ossa_machine *machine);

// Overwrites the pose with one layer's own, which must have some coverage. `machine` may be a
// changed copy of the animator's.
void ossa_machine_pose(const ossa_workspace *work, const ossa_animator *animator, uint32_t layer,
                       const ossa_machine *machine, ossa_pose *pose);

// Gives the layer's machine, which has just been switched from `before`, the offset that makes its
// pose and speed the same as they were.
void ossa_inertialize(const ossa_workspace *work, ossa_animator *animator, uint32_t layer,
                      const ossa_machine *before);

// One call of ossa_animator_advance.
typedef struct ossa_step {
    ossa_workspace work;
    ossa_animator *animator;
    ossa_event_buffer *events; // or NULL
    double elapsed;
    double next_exits[OSSA_MAX_LAYERS]; // the passes until each layer has a transition due
} ossa_step;

// Takes every transition that is due now, and writes `next_exits` and `is_decided`.
void ossa_take_transitions(ossa_step *step);

// Opens or closes the ranged events that the track stands in.
void ossa_fire_track_ranges(const ossa_step *step, const ossa_track *track, ossa_event_edge edge);

// Removes `count` tracks from `first` on, closing their ranged events.
void ossa_drop_tracks(const ossa_step *step, ossa_machine *machine, uint32_t first, uint32_t count);

#endif
