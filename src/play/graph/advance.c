// Advancing an animator.
//
// A step is cut into slices at each exit time, end of a fade and marker. Within a slice every clip
// moves at one pace, so events and transitions have their exact times at any step size.
//
// While weights change, time is also cut into beats, which the animator counts from the start of
// the change. Pace and travel follow the weights at the middle of each beat, wherever steps end.
#include "play/graph/animator.h"

#include <float.h>

#define BEAT_SECONDS (1.0 / 32)
#define LONGEST_STEP 1e9

// Bounds the work of one step. What is left after so many slices is taken in one.
enum { MAX_SLICES = 1 << 16 };

static double least(double a, double b) {
    return b < a ? b : a;
}

// One half to that power. For the part of a half-life that a frame takes, Pade's fraction is as
// exact as a float.
static double share_left(double halvings) {
    double x = 0.6931471805599453 * ossa_clamp_double(halvings, -16, 128);
    if (fabs(x) > 0.4) {
        return ossa_exp((float)-x);
    }
    double even = 120 + 12 * x * x, odd = x * (60 + x * x);
    return (even - odd) / (even + odd);
}

// Writes the values as they are `seconds` from now, which may be in the past.
static void smooth(const ossa_graph *graph, const ossa_animator *animator, double seconds,
                   float *smoothed) {
    const float *values = ossa_animator_values(graph, animator);
    const float *targets = ossa_animator_targets(graph, animator);
    for (uint32_t p = 0; p < graph->parameter_count; p++) {
        double gap = (double)values[p] - targets[p];
        if (gap != 0) {
            double halvings = seconds / graph->program.parameters[p].half_life;
            gap *= share_left(halvings);
        }
        smoothed[p] = (float)ossa_clamp_double(targets[p] + gap, -FLT_MAX, FLT_MAX);
    }
}

// Gives their targets to the values that are nearly there.
static void settle(const ossa_graph *graph, ossa_animator *animator) {
    float *values = ossa_animator_values(graph, animator);
    const float *targets = ossa_animator_targets(graph, animator);
    animator->is_smoothing = false;
    for (uint32_t p = 0; p < graph->parameter_count; p++) {
        bool arrived = fabsf(values[p] - targets[p]) < 1e-4f * (1 + fabsf(targets[p]));
        values[p] = arrived ? targets[p] : values[p];
        animator->is_smoothing |= !arrived;
    }
}

// Turning motions do not blend alike over a long time and over its parts, so they count too.
static bool needs_beats(const ossa_graph *graph, const ossa_animator *animator) {
    bool changing = animator->is_smoothing;
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        uint32_t state = animator->machines[l].tracks[0].state;
        changing |=
            animator->machines[l].track_count > 1 || graph->states[state].blends_turns ||
            (l > 0 && graph->layers[l].root_share > 0 && !ossa_state_is_empty(graph, state));
    }
    return changing;
}

// Shortens a slice to the layer's next marker, exit time or end of a fade.
static double slice_for_layer(const ossa_step *step, uint32_t layer, double slice) {
    const ossa_graph *graph = step->work.graph;
    const ossa_machine *machine = &step->animator->machines[layer];
    const ossa_track_plan *plans = ossa_layer_plans(&step->work, layer);
    for (uint32_t t = 0; t < machine->track_count; t++) {
        const ossa_track *track = &machine->tracks[t];
        float fade_left = ossa_track_fade_left(graph, track);
        slice = fade_left > 0 ? least(slice, fade_left) : slice;
        if (graph->states[track->state].has_markers) {
            double along = track->position - (uint32_t)track->position;
            double distance = plans[t].rate >= 0 ? 1 - along : along > 0 ? along : 1;
            double speed = fabs(plans[t].rate);
            slice = speed * slice > distance ? distance / speed : slice;
        }
    }
    if (!step->animator->is_decided && step->next_exits[layer] < INFINITY) {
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
    // The tracks' weights
    float at_start[OSSA_MAX_ACTIVE_STATES], at_end[OSSA_MAX_ACTIVE_STATES];
    float in_beat[OSSA_MAX_ACTIVE_STATES];
    double from[OSSA_MAX_ACTIVE_STATES];
    bool moves_root;
} layer_slice;

static const ossa_weighted_motion *heaviest_of(const layer_slice *slice, uint32_t track_count) {
    const ossa_weighted_motion *heaviest = NULL;
    float most = 0;
    for (uint32_t t = 0; t < track_count; t++) {
        for (uint32_t c = 0; c < slice->plans[t].clip_count; c++) {
            const ossa_weighted_motion *clip = &slice->plans[t].clips[c];
            float weight = clip->weight * slice->in_beat[t];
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

// Fires the events of a track that has just moved, and returns its root motion as an arc.
static ossa_motion follow_track(const ossa_step *step, const layer_slice *slice,
                                const ossa_machine *machine, uint32_t t) {
    const ossa_track *track = &machine->tracks[t];
    const ossa_track_plan *plan = &slice->plans[t];
    ossa_motion total = {0};
    for (uint32_t c = 0; c < plan->clip_count; c++) {
        const ossa_weighted_motion *clip = &plan->clips[c];
        bool fires = step->events && clip->motion->clip->events.count > 0;
        bool moves = slice->moves_root && clip->motion->clip->root.moves;
        if (!fires && !moves) {
            continue;
        }
        ossa_sweep sweep = sweep_of(clip->motion, ossa_track_wrap(step->work.graph, track),
                                    slice->from[t], track->position, plan, slice->seconds);
        if (fires && ossa_may_cross_events(&clip->motion->clip->events, &sweep)) {
            fire_events(step, slice, t, clip, &sweep, machine->track_count);
        }
        if (moves) {
            ossa_motion motion = ossa_root_track_arc(&clip->motion->clip->root, &sweep);
            if (clip->motion->mirrored) {
                motion.translation.x = -motion.translation.x;
                motion.yaw = -motion.yaw;
            }
            total = ossa_motion_add_scaled(total, motion, clip->weight);
        }
    }
    return total;
}

// Returns the root motion as an arc, given that of the layers below.
static ossa_motion play_layer(const ossa_step *step, uint32_t layer, const float *values,
                              double seconds, float middle, ossa_motion below) {
    const ossa_graph *graph = step->work.graph;
    ossa_machine *machine = &step->animator->machines[layer];
    layer_slice slice;
    slice.plans = ossa_layer_plans(&step->work, layer);
    slice.seconds = seconds;
    slice.weight = ossa_layer_weight(graph, layer, values);
    float root_share = slice.weight * graph->layers[layer].root_share;
    slice.moves_root = root_share > 0;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        slice.from[t] = machine->tracks[t].position;
    }
    ossa_track_weights(graph, machine, 0, slice.at_start);
    ossa_track_weights(graph, machine, middle, slice.in_beat);
    ossa_machine_move(graph, machine, slice.plans, seconds);
    ossa_track_weights(graph, machine, 0, slice.at_end);

    ossa_motion motion = {0};
    float shown = 1;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        if (slice.plans[t].clip_count > 0) {
            float share = root_share * slice.in_beat[t];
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
    bool counts_beats = may_cut && needs_beats(graph, animator);
    double seconds = counts_beats ? least(left, BEAT_SECONDS - animator->into_beat) : left;
    float middle = may_cut ? (float)(BEAT_SECONDS / 2 - animator->into_beat) : INFINITY;
    const float *values = ossa_animator_values(graph, animator);
    if (animator->is_smoothing) {
        smooth(graph, animator, middle, step->work.values);
        values = step->work.values;
    }
    ossa_weighted_motion *clips = step->work.clips;
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        clips += ossa_machine_plan(graph, &animator->machines[l], values, middle,
                                   ossa_layer_plans(&step->work, l), clips);
        seconds = may_cut ? slice_for_layer(step, l, seconds) : seconds;
    }
    ossa_motion arc = {0};
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        arc = play_layer(step, l, values, seconds, middle, arc);
    }
    *motion = ossa_motion_from_arc(arc);

    bool beat_goes_on = counts_beats && animator->into_beat + seconds < BEAT_SECONDS - 1e-12;
    animator->into_beat = beat_goes_on ? animator->into_beat + seconds : 0;
    if (animator->is_smoothing) {
        smooth(graph, animator, seconds, ossa_animator_values(graph, animator));
    }
    if (animator->is_smoothing && !beat_goes_on) {
        settle(graph, animator);
    }
    return seconds;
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
    if (!animator->is_decided) {
        ossa_take_transitions(&step);
    }

    double left = seconds;
    for (uint32_t slice = 0; left > 0; slice++) {
        ossa_motion motion;
        left -= play_slice(&step, left, slice < MAX_SLICES, &motion);
        step.elapsed = seconds - left;
        total = slice > 0 ? ossa_motion_then(total, motion) : motion;
        total.yaw = ossa_wrap_angle(total.yaw);
        if (!animator->is_decided) {
            for (uint32_t l = 0; l < graph->layer_count; l++) {
                drop_hidden_tracks(&step, &animator->machines[l]);
            }
            ossa_take_transitions(&step);
        }
    }
    return total;
}
