// An animator's memory and parameters.
#include "play/graph/animator.h"

#include <string.h>

size_t ossa_animator_size(const ossa_graph *graph) {
    return graph->animator_size;
}

ossa_scratch_plan ossa_plan_scratch(const ossa_graph *graph) {
    size_t tracks = (size_t)graph->layer_count * OSSA_MAX_ACTIVE_STATES;
    size_t samples = (size_t)OSSA_MAX_ACTIVE_STATES * graph->most_motions;
    size_t animating = ossa_scratch_size(ossa_animate_scratch_size(graph->model), 1);
    ossa_scratch_plan at = {0};
    at.clips = at.plans + ossa_scratch_size(tracks, sizeof(ossa_track_plan));
    at.samples =
        at.clips + ossa_scratch_size(tracks * graph->most_motions, sizeof(ossa_weighted_motion));
    at.values = at.samples + ossa_scratch_size(samples, sizeof(ossa_clip_layer));
    at.poses = at.values + ossa_scratch_size(graph->parameter_count, sizeof(float));
    at.for_sampling = at.poses + ossa_scratch_size(OSSA_WORK_POSES, graph->pose_size);
    at.for_batches = at.for_sampling + animating;
    at.end = at.for_batches + animating;
    return at;
}

size_t ossa_graph_scratch_size(const ossa_graph *graph) {
    return graph->scratch.end + OSSA_CACHE_LINE;
}

ossa_pose *ossa_workspace_pose(const ossa_workspace *work, uint32_t index) {
    return ossa_pose_init(work->graph->model, work->poses + index * work->graph->pose_size);
}

static float as_type(uint32_t type, float value) {
    return type == OSSA_PARAMETER_FLOAT ? value
           : type == OSSA_PARAMETER_INT ? (float)floor(value + 0.5)
                                        : (float)(value != 0);
}

ossa_animator *ossa_animator_init(const ossa_graph *graph, void *memory) {
    if (!memory) {
        return NULL;
    }
    ossa_animator *animator = memset(memory, 0, graph->animator_size);
    for (uint32_t p = 0; p < graph->parameter_count; p++) {
        const ossa_program_parameter *parameter = &graph->program.parameters[p];
        float value = as_type(parameter->type, parameter->initial);
        ossa_animator_values(graph, animator)[p] = value;
        ossa_animator_targets(graph, animator)[p] = value;
    }
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        ossa_animator_seek(graph, animator, graph->program.layers[l].states.first, 0);
    }
    return animator;
}

ossa_animator *ossa_animator_transfer(const ossa_graph *from, const ossa_animator *animator,
                                      const ossa_graph *to, void *memory) {
    if (!memory || from->program_size != to->program_size ||
        memcmp(from->program.header, to->program.header, to->program_size) != 0) {
        return NULL;
    }
    size_t shared = ossa_animator_size_without_poses(to);
    ossa_animator *moved = memmove(memory, animator, shared);
    memset((uint8_t *)memory + shared, 0, to->animator_size - shared);
    for (uint32_t l = 0; l < to->layer_count; l++) {
        ossa_machine_end_inertia(&moved->machines[l]);
    }
    return moved;
}

void ossa_animator_seek(const ossa_graph *graph, ossa_animator *animator, uint32_t state,
                        float offset) {
    if (state >= graph->program.header->states.count) {
        return;
    }
    const ossa_bound_state *bound = &graph->states[state];
    ossa_track track = ossa_track_start(graph, bound->entry, ossa_clamp(offset, 0, 1),
                                        ossa_animator_values(graph, animator));
    animator->is_decided = false;
    animator->machines[bound->layer] = (ossa_machine){
        .tracks = {track}, .track_count = 1, .inertia_transition = OSSA_NO_TRANSITION};
}

void ossa_animator_set(const ossa_graph *graph, ossa_animator *animator, uint32_t parameter,
                       float value) {
    if (parameter >= graph->parameter_count || !isfinite(value)) {
        return;
    }
    const ossa_program_parameter *stored = &graph->program.parameters[parameter];
    float *current = &ossa_animator_values(graph, animator)[parameter];
    value = as_type(stored->type, value);
    float *target = &ossa_animator_targets(graph, animator)[parameter];
    if (*target == value) {
        return;
    }
    *target = value;
    animator->is_decided = false;
    if (stored->half_life == 0) {
        *current = value;
    } else {
        animator->is_smoothing = true;
        animator->into_beat = 0;
    }
}

float ossa_animator_get(const ossa_graph *graph, const ossa_animator *animator,
                        uint32_t parameter) {
    return parameter < graph->parameter_count ? ossa_animator_targets(graph, animator)[parameter]
                                              : 0;
}
