// Where a layer's tracks start, how fast they go, and what they blend.
#include "play/graph/machine.h"

#include "play/blend_space.h"

#define MAX_SPEED 1e6f

// A segment between two markers at one time still takes a moment.
#define SHORTEST_SEGMENT 1e-6

// Adds the points of a blend space that have weight to the list, and returns its new length.
static uint32_t list_points(const ossa_graph *graph, uint32_t first_motion,
                            ossa_weighted_motion space, const float *values,
                            ossa_weighted_motion *list, uint32_t count) {
    const ossa_program_motion *stored = space.motion->stored;
    uint32_t first = first_motion + stored->points.first;
    const ossa_bound_motion *points = &graph->motions[first];
    float x = values[stored->blend_x];
    if (stored->blend_y == OSSA_NONE) {
        float share;
        points += ossa_locate_on_line(&graph->points_1d[first], stored->points.count, x, &share);
        list[count++] = (ossa_weighted_motion){points, space.weight * (1 - share)};
        if (share > 0) {
            list[count++] = (ossa_weighted_motion){points + 1, space.weight * share};
        }
        return count;
    }
    float weights[OSSA_MAX_STATE_MOTIONS];
    ossa_blend_weights_2d(&graph->points_2d[first], stored->points.count,
                          (ossa_vec2){x, values[stored->blend_y]}, weights);
    for (uint32_t p = 0; p < stored->points.count; p++) {
        if (weights[p] > 0) {
            list[count++] = (ossa_weighted_motion){points + p, space.weight * weights[p]};
        }
    }
    return count;
}

// The list is also the queue of spaces to visit. Clips gather at its front, in the program's order.
uint32_t ossa_weigh_motions(const ossa_graph *graph, uint32_t state, const float *values,
                            ossa_weighted_motion *clips) {
    ossa_run run = graph->program.states[state].motions;
    uint32_t count = 0, listed = 0;
    if (run.count > 0) {
        clips[listed++] = (ossa_weighted_motion){&graph->motions[run.first], 1};
    }
    for (uint32_t next = 0; next < listed; next++) {
        ossa_weighted_motion item = {clips[next].motion, clips[next].weight};
        if (item.motion->clip) {
            clips[count++] = item;
        } else {
            listed = list_points(graph, run.first, item, values, clips, listed);
        }
    }
    return count;
}

// Clips with ranged events are followed even without weight, so that their edges pair up.
static uint32_t add_weightless(const ossa_graph *graph, uint32_t state, ossa_weighted_motion *clips,
                               uint32_t weighted_count) {
    ossa_run run = graph->program.states[state].motions;
    uint32_t count = weighted_count;
    for (uint32_t m = 0, next = 0; graph->states[state].has_ranges && m < run.count; m++) {
        const ossa_bound_motion *motion = &graph->motions[run.first + m];
        if (next < weighted_count && clips[next].motion == motion) {
            next++;
        } else if (motion->clip && motion->clip->has_ranges) {
            clips[count++] = (ossa_weighted_motion){motion, 0};
        }
    }
    return count;
}

static float speed_of(const ossa_graph *graph, uint32_t state, const float *values) {
    float speed = ossa_factor_value(graph->program.states[state].speed, values);
    return ossa_clamp(speed, -MAX_SPEED, MAX_SPEED);
}

static double position_at_time(const ossa_bound_motion *lead, double time) {
    const double *knots = lead->knots;
    time += time < knots[0] ? lead->clip->duration : 0;
    uint32_t segment = 0;
    while (segment + 1 < lead->segment_count && knots[segment + 1] <= time) {
        segment++;
    }
    double length = knots[segment + 1] - knots[segment];
    return segment + (length > 0 ? (time - knots[segment]) / length : 0);
}

static double confine(const ossa_graph *graph, uint32_t state, double position) {
    return graph->program.states[state].wrap == OSSA_WRAP_CLAMP
               ? ossa_clamp_double(position, 0, 1)
               : ossa_wrap_position(position, graph->states[state].period);
}

ossa_track ossa_track_start(const ossa_graph *graph, uint32_t state, float offset,
                            const float *values) {
    const ossa_bound_motion *lead = graph->states[state].lead;
    double along = speed_of(graph, state, values) < 0 ? 1.0 - offset : offset;
    double position = lead ? position_at_time(lead, along * lead->clip->duration) : along;
    return (ossa_track){.position = confine(graph, state, position),
                        .played = offset,
                        .state = (uint16_t)state,
                        .transition = OSSA_NO_TRANSITION};
}

ossa_track ossa_track_start_in_step(const ossa_graph *graph, uint32_t state,
                                    const ossa_track *source) {
    const ossa_bound_state *bound = &graph->states[state];
    double phase = source->position / graph->states[source->state].segments;
    ossa_track track = {.state = (uint16_t)state, .transition = OSSA_NO_TRANSITION};
    track.position = ossa_wrap_position(phase * bound->segments, bound->period);
    if (bound->lead) {
        track.played = ossa_track_time(graph, &track, bound->lead) / bound->lead->clip->duration;
    }
    return track;
}

static double segment_seconds(const ossa_bound_motion *motion, uint32_t segment) {
    if (segment == OSSA_MANY_SEGMENTS) {
        return (motion->knots[motion->segment_count] - motion->knots[0]) / motion->segment_count;
    }
    segment = segment < motion->segment_count ? segment : segment % motion->segment_count;
    return motion->knots[segment + 1] - motion->knots[segment];
}

// The weighted mean over the clips, so that each plays at its own speed when it is alone. Single
// poses have no say, and a state of nothing else passes in a second.
static double blended_seconds(const ossa_track_plan *plan) {
    double seconds = 0, total = 0;
    for (uint32_t c = 0; c < plan->clip_count; c++) {
        const ossa_weighted_motion *clip = &plan->clips[c];
        if (clip->motion->clip->duration > 0) {
            seconds += clip->weight * segment_seconds(clip->motion, plan->segment);
            total += clip->weight;
        }
    }
    seconds = total > 0 ? seconds / total : 1;
    return seconds > SHORTEST_SEGMENT ? seconds : SHORTEST_SEGMENT;
}

// On a boundary, the segment that the track is about to enter.
static uint32_t segment_ahead(const ossa_graph *graph, const ossa_track *track, bool reverse) {
    uint32_t period = graph->states[track->state].period;
    uint32_t segment = (uint32_t)track->position;
    if (reverse && segment == track->position) {
        return (segment > 0 ? segment : period) - 1;
    }
    return ossa_min_u32(segment, period - 1);
}

static bool keeps_step(const ossa_graph *graph, const ossa_track *below, const ossa_track *track) {
    const ossa_program_transition *entry = ossa_track_entry(graph, track);
    return entry && (entry->flags & OSSA_SYNC) && ossa_track_wrap(graph, below) == OSSA_WRAP_LOOP &&
           ossa_track_wrap(graph, track) == OSSA_WRAP_LOOP &&
           graph->states[below->state].segments == graph->states[track->state].segments;
}

// Tracks that keep in step share one rate, which goes from the old one's to the new one's.
static void share_rate(const ossa_graph *graph, const ossa_track *tracks, uint32_t count,
                       const float *values, float ahead, ossa_track_plan *plans) {
    float shares[OSSA_MAX_ACTIVE_STATES];
    float speed = 0;
    for (uint32_t t = 0; t < count; t++) {
        shares[t] = t > 0 ? ossa_smoothstep(ossa_track_progress(graph, &tracks[t], ahead)) : 1;
        speed = ossa_lerp(speed, speed_of(graph, tracks[t].state, values), shares[t]);
    }
    double seconds = 0;
    for (uint32_t t = 0; t < count; t++) {
        plans[t].segment =
            ahead < INFINITY ? segment_ahead(graph, &tracks[t], speed < 0) : OSSA_MANY_SEGMENTS;
        seconds += (blended_seconds(&plans[t]) - seconds) * shares[t];
    }
    for (uint32_t t = 0; t < count; t++) {
        plans[t].rate = speed / seconds;
    }
}

uint32_t ossa_machine_plan(const ossa_graph *graph, const ossa_machine *machine,
                           const float *values, float ahead, ossa_track_plan *plans,
                           ossa_weighted_motion *clips) {
    const ossa_track *tracks = machine->tracks;
    uint32_t used = 0, group = 0;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        plans[t].clips = &clips[used];
        uint32_t weighted_count = ossa_weigh_motions(graph, tracks[t].state, values, &clips[used]);
        plans[t].clip_count = add_weightless(graph, tracks[t].state, &clips[used], weighted_count);
        used += plans[t].clip_count;
        if (t + 1 == machine->track_count || !keeps_step(graph, &tracks[t], &tracks[t + 1])) {
            share_rate(graph, &tracks[group], t + 1 - group, values, ahead, &plans[group]);
            group = t + 1;
        }
    }
    return used;
}

double ossa_passes_a_second(const ossa_graph *graph, const ossa_track *track,
                            const ossa_track_plan *plan) {
    const ossa_bound_state *state = &graph->states[track->state];
    double share = state->has_markers
                       ? segment_seconds(state->lead, plan->segment) / state->lead->clip->duration
                       : 1;
    return fabs(plan->rate) * share;
}

// A step that was cut to end on a boundary lands exactly on it, whatever the rounding.
static double snap_to_boundary(double position, const ossa_track_plan *plan) {
    double boundary = plan->rate < 0 ? plan->segment : plan->segment + 1.0;
    return fabs(position - boundary) < 1e-10 ? boundary : position;
}

// The margin takes up what a float loses over many steps.
static float older(float age, double seconds, float limit) {
    return age + seconds < limit * (1 - 1e-5) ? (float)(age + seconds) : limit;
}

void ossa_machine_move(const ossa_graph *graph, ossa_machine *machine, const ossa_track_plan *plans,
                       double seconds) {
    for (uint32_t t = 0; t < machine->track_count; t++) {
        ossa_track *track = &machine->tracks[t];
        const ossa_track_plan *plan = &plans[t];
        bool leaves_start = plan->rate < 0 && track->position == 0 &&
                            ossa_track_wrap(graph, track) != OSSA_WRAP_CLAMP;
        double from = leaves_start ? graph->states[track->state].period : track->position;
        track->position =
            confine(graph, track->state, snap_to_boundary(from + plan->rate * seconds, plan));
        track->played += ossa_passes_a_second(graph, track, plan) * seconds;
        if (track->transition != OSSA_NO_TRANSITION) {
            float duration = graph->program.transitions[track->transition].duration;
            track->age = older(track->age, seconds, duration);
        }
    }
    if (machine->inertia_transition != OSSA_NO_TRANSITION) {
        float duration = graph->program.transitions[machine->inertia_transition].duration;
        machine->inertia_age = older(machine->inertia_age, seconds, duration);
        if (machine->inertia_age == duration) {
            ossa_machine_end_inertia(machine);
        }
    }
}
