// Advancing an animator.
//
// A step is cut into slices at each exit time, end of a fade and marker. Within a slice every clip
// moves at one pace, so events and transitions have their exact times at any step size. While
// weights change, slices are also kept short and use the weights at their middle.
#include "play/graph/animator.h"

#define LONGEST_CHANGING_SLICE 0.02
#define LONGEST_STEP 1e9

// Bounds the work of one step. What is left after so many slices is taken in one.
enum { MAX_SLICES = 1 << 16 };

static double least(double a, double b) {
    return b < a ? b : a;
}

// Writes the values as they will be in `seconds`. Returns whether any is still on its way.
static bool smooth(const ossa_graph *graph, const ossa_animator *animator, double seconds,
                   float *smoothed) {
    const float *values = ossa_animator_values(graph, animator);
    const float *targets = ossa_animator_targets(graph, animator);
    bool on_its_way = false;
    for (uint32_t p = 0; p < graph->parameter_count; p++) {
        double gap = (double)values[p] - targets[p];
        if (gap != 0) {
            gap *=
                ossa_exp((float)(-0.69314718 * seconds / graph->program.parameters[p].half_life));
        }
        bool arrived = fabs(gap) < 1e-4 * (1 + fabsf(targets[p]));
        smoothed[p] = arrived ? targets[p] : (float)(targets[p] + gap);
        on_its_way |= !arrived;
    }
    return on_its_way;
}

// The longest slice that the fades and the changing weights allow.
static double slice_for_weights(const ossa_step *step, double left) {
    const ossa_graph *graph = step->work.graph;
    bool changing = step->animator->is_smoothing;
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        const ossa_machine *machine = &step->animator->machines[l];
        changing |= machine->track_count > 1;
        for (uint32_t t = 0; t < machine->track_count; t++) {
            const ossa_track *track = &machine->tracks[t];
            float fade_left = ossa_track_fade_left(graph, track);
            left = fade_left > 0 ? least(left, fade_left) : left;
            changing |= graph->states[track->state].blends_turns ||
                        (l > 0 && graph->layers[l].root_share > 0 &&
                         !ossa_state_is_empty(graph, track->state));
        }
    }
    return changing && left > LONGEST_CHANGING_SLICE
               ? left / (floor(left / LONGEST_CHANGING_SLICE) + 1)
               : left;
}

// Shortens a slice to the layer's next marker or exit time.
static double slice_for_layer(const ossa_step *step, uint32_t layer, double slice) {
    const ossa_graph *graph = step->work.graph;
    const ossa_machine *machine = &step->animator->machines[layer];
    const ossa_track_plan *plans = &step->work.plans[layer * OSSA_MAX_ACTIVE_STATES];
    for (uint32_t t = 0; t < machine->track_count; t++) {
        const ossa_track *track = &machine->tracks[t];
        if (graph->states[track->state].has_markers) {
            double along = track->position - (uint32_t)track->position;
            double distance = plans[t].rate >= 0 ? 1 - along : along > 0 ? along : 1;
            double speed = fabs(plans[t].rate);
            slice = speed * slice > distance ? distance / speed : slice;
        }
    }
    if (step->next_exits[layer] < INFINITY) {
        uint32_t top = machine->track_count - 1U;
        double speed = ossa_passes_a_second(graph, &machine->tracks[top], &plans[top]);
        slice = speed * slice > step->next_exits[layer] ? step->next_exits[layer] / speed : slice;
    }
    return slice;
}

static ossa_sweep sweep_of(const ossa_bound_motion *motion, ossa_wrap wrap, double from, double to,
                           const ossa_track_plan *plan, double seconds) {
    uint32_t count = motion->segment_count;
    double lap = motion->knots[count] - motion->knots[0];
    const double *ends =
        &motion->knots[plan->segment < count ? plan->segment : plan->segment % count];
    bool within_segment = fabs(plan->rate * seconds) < 1.000001;
    ossa_sweep sweep = {.from = ossa_clip_position(motion, wrap, from),
                        .to = ossa_clip_position(motion, wrap, to),
                        .pace = plan->rate * (within_segment ? ends[1] - ends[0] : lap / count),
                        .duration = motion->clip->duration,
                        .wrap = wrap};
    if (wrap != OSSA_WRAP_CLAMP && lap > 0) {
        sweep.laps = ossa_laps_between(sweep.from, sweep.to, sweep.pace * seconds, lap);
    }
    return sweep;
}

// One layer's part in one slice.
typedef struct layer_slice {
    const ossa_track_plan *plans;
    double seconds;
    float weight;
    float at_start[OSSA_MAX_ACTIVE_STATES], at_end[OSSA_MAX_ACTIVE_STATES]; // the tracks' weights
    double from[OSSA_MAX_ACTIVE_STATES];
    bool moves_root;
} layer_slice;

static const ossa_weighted_motion *heaviest_of(const layer_slice *slice, uint32_t track_count) {
    const ossa_weighted_motion *heaviest = NULL;
    float most = 0;
    for (uint32_t t = 0; t < track_count; t++) {
        for (uint32_t c = 0; c < slice->plans[t].clip_count; c++) {
            const ossa_weighted_motion *clip = &slice->plans[t].clips[c];
            float weight = clip->weight * (slice->at_start[t] + slice->at_end[t]);
            heaviest = weight > most ? clip : heaviest;
            most = weight > most ? weight : most;
        }
    }
    return heaviest;
}

static void fire_events(const ossa_step *step, const layer_slice *slice, uint32_t track,
                        const ossa_weighted_motion *clip, const ossa_sweep *sweep,
                        uint32_t track_count) {
    float weight = slice->weight * clip->weight;
    float change = slice->at_end[track] - slice->at_start[track];
    ossa_event_stamp stamp = {.offset = step->elapsed,
                              .weight = weight * slice->at_start[track],
                              .weight_rate =
                                  change != 0 ? (float)(weight * change / slice->seconds) : 0,
                              .heaviest = clip == heaviest_of(slice, track_count),
                              .mirrored = clip->motion->mirrored};
    ossa_fire_crossed(&clip->motion->clip->events, sweep, &stamp, step->events);
}

// Fires the events of a track that has just moved, and returns its root motion.
static ossa_motion follow_track(const ossa_step *step, const layer_slice *slice,
                                const ossa_machine *machine, uint32_t t) {
    const ossa_track *track = &machine->tracks[t];
    const ossa_track_plan *plan = &slice->plans[t];
    ossa_motion total = {0};
    for (uint32_t c = 0; c < plan->clip_count; c++) {
        const ossa_weighted_motion *clip = &plan->clips[c];
        bool fires = step->events && clip->motion->clip->events.count > 0;
        if (!fires && !slice->moves_root) {
            continue;
        }
        ossa_sweep sweep = sweep_of(clip->motion, ossa_track_wrap(step->work.graph, track),
                                    slice->from[t], track->position, plan, slice->seconds);
        if (fires) {
            fire_events(step, slice, t, clip, &sweep, machine->track_count);
        }
        if (slice->moves_root) {
            ossa_motion motion = ossa_root_track_motion(&clip->motion->clip->root, &sweep);
            if (clip->motion->mirrored) {
                motion.translation.x = -motion.translation.x;
                motion.yaw = -motion.yaw;
            }
            total = ossa_motion_add_scaled(total, motion, clip->weight);
        }
    }
    return total;
}

// Returns the root motion, given that of the layers below.
static ossa_motion play_layer(const ossa_step *step, uint32_t layer, const float *values,
                              double seconds, ossa_motion below) {
    const ossa_graph *graph = step->work.graph;
    ossa_machine *machine = &step->animator->machines[layer];
    layer_slice slice;
    slice.plans = &step->work.plans[layer * OSSA_MAX_ACTIVE_STATES];
    slice.seconds = seconds;
    slice.weight = ossa_layer_weight(graph, layer, values);
    float root_share = slice.weight * graph->layers[layer].root_share;
    slice.moves_root = root_share > 0;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        slice.from[t] = machine->tracks[t].position;
    }
    ossa_track_weights(graph, machine, 0, slice.at_start);
    ossa_machine_move(graph, machine, slice.plans, seconds);
    ossa_track_weights(graph, machine, 0, slice.at_end);

    ossa_motion motion = {0};
    float shown = 1;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        if (slice.plans[t].clip_count > 0) {
            float share = root_share * (slice.at_start[t] + slice.at_end[t]) / 2;
            motion = ossa_motion_add_scaled(motion, follow_track(step, &slice, machine, t), share);
            shown -= share;
        }
    }
    return ossa_motion_add_scaled(motion, below, shown);
}

static void drop_hidden_tracks(const ossa_step *step, ossa_machine *machine) {
    for (uint32_t t = machine->track_count - 1U; t > 0; t--) {
        if (ossa_track_fade_left(step->work.graph, &machine->tracks[t]) <= 0) {
            ossa_drop_tracks(step, machine, 0, t);
            return;
        }
    }
}

// Plays as much of `left` as one slice can, and returns its length.
static double play_slice(ossa_step *step, double left, bool may_cut, ossa_motion *motion) {
    const ossa_graph *graph = step->work.graph;
    ossa_animator *animator = step->animator;
    double seconds = may_cut ? slice_for_weights(step, left) : left;
    const float *values = ossa_animator_values(graph, animator);
    if (animator->is_smoothing) {
        smooth(graph, animator, seconds / 2, step->work.values);
        values = step->work.values;
    }
    float middle = (float)(seconds / 2);
    ossa_weighted_motion *clips = step->work.clips;
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        clips += ossa_machine_plan(graph, &animator->machines[l], values, middle,
                                   &step->work.plans[l * OSSA_MAX_ACTIVE_STATES], clips);
        seconds = may_cut ? slice_for_layer(step, l, seconds) : seconds;
    }
    *motion = (ossa_motion){0};
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        *motion = play_layer(step, l, values, seconds, *motion);
    }
    if (animator->is_smoothing) {
        animator->is_smoothing =
            smooth(graph, animator, seconds, ossa_animator_values(graph, animator));
    }
    return seconds;
}

// Whether the time that passes can make a transition due.
static bool is_waiting(const ossa_step *step) {
    const ossa_graph *graph = step->work.graph;
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        const ossa_machine *machine = &step->animator->machines[l];
        if (step->next_exits[l] < INFINITY || machine->track_count > 1 ||
            ossa_track_fade_left(graph, &machine->tracks[0]) > 0) {
            return true;
        }
    }
    return false;
}

ossa_motion ossa_animator_advance(const ossa_context *context, const ossa_graph *graph,
                                  ossa_animator *animator, double seconds,
                                  ossa_event_buffer *events, void *scratch) {
    ossa_motion total = {0};
    if (!(seconds > 0 && isfinite(seconds))) {
        return total;
    }
    seconds = least(seconds, LONGEST_STEP);
    ossa_step step;
    step.work = ossa_workspace_of(context, graph, scratch);
    step.animator = animator;
    step.events = events;
    step.elapsed = 0;
    for (uint32_t l = 0; !animator->has_advanced && l < graph->layer_count; l++) {
        ossa_fire_track_ranges(&step, &animator->machines[l].tracks[0], OSSA_EDGE_BEGIN);
    }
    animator->has_advanced = true;
    ossa_take_transitions(&step);

    double left = seconds;
    for (uint32_t slice = 0; left > 0; slice++) {
        bool waiting = is_waiting(&step);
        ossa_motion motion;
        left -= play_slice(&step, left, slice < MAX_SLICES, &motion);
        step.elapsed = seconds - left;
        total = ossa_motion_then(total, motion);
        total.yaw = ossa_wrap_angle(total.yaw);
        if (waiting) {
            for (uint32_t l = 0; l < graph->layer_count; l++) {
                drop_hidden_tracks(&step, &animator->machines[l]);
            }
            ossa_take_transitions(&step);
        }
    }
    return total;
}
