// Lines up the clips of each state by their markers, and numbers the tree of states.
#include "play/graph/graph.h"

#include "play/phase.h"
#include "play/playhead.h"

enum { MAX_PERIOD = 1 << 20 };

static bool uses_markers(const ossa_program_state *state, const ossa_bound_clip *clip) {
    return clip && state->wrap == OSSA_WRAP_LOOP && clip->markers.count > 0 && clip->duration > 0;
}

// A mirrored clip has the other foot down, so it starts half a cycle on.
static void knots_at_markers(const ossa_bound_motion *motion, double *knots) {
    const ossa_bound_clip *clip = motion->clip;
    ossa_cycle cycle = ossa_cycle_of(&clip->markers);
    uint32_t count = cycle.marker_count;
    uint32_t start = (cycle.leading + (motion->mirrored ? cycle.segments / 2 : 0)) % count;
    for (uint32_t k = 0; k <= count; k++) {
        double time = clip->markers.events[(start + k) % count].time;
        knots[k] = ossa_clamp_double(time, 0, clip->duration) +
                   (start + k >= count ? (double)clip->duration : 0);
    }
}

static bool lay_knots(ossa_graph *graph, uint32_t state_index, ossa_bound_motion *motion) {
    const ossa_program_state *state = &graph->program.states[state_index];
    uint32_t segments = graph->states[state_index].segments;
    bool marked = uses_markers(state, motion->clip);
    motion->segment_count = marked                               ? motion->clip->markers.count
                            : state->wrap == OSSA_WRAP_PING_PONG ? 2
                                                                 : segments;
    double *knots = OSSA_ARENA_NEW(&graph->arena, double, motion->segment_count + 1);
    motion->knots = knots;
    if (knots && marked) {
        knots_at_markers(motion, knots);
    } else if (knots) {
        for (uint32_t k = 0; k <= motion->segment_count; k++) {
            knots[k] = (double)motion->clip->duration * k / segments;
        }
    }
    return knots != NULL;
}

static ossa_result count_segments(ossa_graph *graph, uint32_t index, ossa_report *report) {
    const ossa_program_state *state = &graph->program.states[index];
    ossa_bound_state *bound = &graph->states[index];
    bound->segments = 1;
    for (uint32_t m = 0; m < state->motions.count; m++) {
        const ossa_bound_motion *motion = &graph->motions[state->motions.first + m];
        if (!uses_markers(state, motion->clip)) {
            continue;
        }
        uint32_t segments = ossa_cycle_of(&motion->clip->markers).segments;
        if (bound->has_markers && segments != bound->segments) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "state \"%s\": clip \"%s\" has %u markers a cycle, but \"%s\" has %u",
                             ossa_program_state_name(&graph->program, index),
                             ossa_clip_describe(motion->clip->clip).name, segments,
                             ossa_clip_describe(bound->lead->clip->clip).name, bound->segments);
        }
        bound->lead = bound->has_markers ? bound->lead : motion;
        bound->segments = segments;
        bound->has_markers = true;
    }
    return OSSA_OK;
}

static uint32_t common_multiple(uint32_t a, uint32_t b) {
    uint32_t multiple = a;
    while (multiple % b != 0) {
        multiple += a;
    }
    return multiple;
}

static ossa_result line_up_clips(ossa_graph *graph, uint32_t index, ossa_report *report) {
    const ossa_program_state *state = &graph->program.states[index];
    ossa_bound_state *bound = &graph->states[index];
    OSSA_TRY(count_segments(graph, index, report));
    bound->period = 1;
    for (uint32_t m = 0; m < state->motions.count; m++) {
        ossa_bound_motion *motion = &graph->motions[state->motions.first + m];
        if (!motion->clip) {
            continue;
        }
        if (!lay_knots(graph, index, motion)) {
            return OSSA_OUT_OF_MEMORY(report);
        }
        bound->period = common_multiple(bound->period, motion->segment_count);
        if (bound->period > MAX_PERIOD) {
            return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                             "state \"%s\": its clips hold too many different numbers of cycles",
                             ossa_program_state_name(&graph->program, index));
        }
        bound->lead = bound->lead || motion->clip->duration == 0 ? bound->lead : motion;
        bound->has_mirrored |= motion->mirrored;
        bound->has_ranges |= motion->clip->has_ranges;
        bound->blends_turns |= m > 0 && motion->clip->root.turns;
    }
    graph->most_motions = ossa_max_u32(graph->most_motions, state->motions.count);
    return OSSA_OK;
}

// Gives the states their depth-first order, in which each group is one range. Parents come before
// their children in the table, so sizes are summed backward and places are dealt out forward.
static void number_states(ossa_graph *graph, uint32_t layer) {
    ossa_run run = graph->program.layers[layer].states;
    ossa_bound_state *states = graph->states;
    uint32_t end = run.first + run.count;
    for (uint32_t s = run.first; s < end; s++) {
        states[s].layer = layer;
        states[s].entry = s;
        states[s].order_end = 1;
    }
    for (uint32_t s = end - 1; s > run.first; s--) {
        ossa_bound_state *parent = &states[graph->program.states[s].parent];
        states[s].order = parent->order_end; // within the parent, for now
        parent->order_end += states[s].order_end;
        parent->entry = states[s].entry;
    }
    for (uint32_t s = run.first + 1; s < end; s++) {
        states[s].order += states[graph->program.states[s].parent].order;
        states[s].order_end += states[s].order;
    }
}

ossa_result ossa_bind_states(ossa_graph *graph, ossa_report *report) {
    const ossa_program *program = &graph->program;
    uint32_t motion_count = program->header->motions.count;
    graph->motions = OSSA_ARENA_NEW(&graph->arena, ossa_bound_motion, motion_count);
    graph->points_1d = OSSA_ARENA_NEW(&graph->arena, float, motion_count);
    graph->points_2d = OSSA_ARENA_NEW(&graph->arena, ossa_vec2, motion_count);
    graph->states = OSSA_ARENA_NEW(&graph->arena, ossa_bound_state, program->header->states.count);
    if (graph->arena.failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t m = 0; m < motion_count; m++) {
        const ossa_program_motion *motion = &program->motions[m];
        graph->motions[m].clip = motion->clip == OSSA_NONE ? NULL : &graph->clips[motion->clip];
        graph->motions[m].stored = motion;
        graph->motions[m].mirrored = motion->mirrored != 0;
        graph->points_1d[m] = motion->at.x;
        graph->points_2d[m] = motion->at;
    }
    for (uint32_t s = 0; s < program->header->states.count; s++) {
        OSSA_TRY(line_up_clips(graph, s, report));
    }
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        number_states(graph, l);
    }
    return OSSA_OK;
}
