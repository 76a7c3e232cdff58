// Chooses the transitions that are due, and takes them.
#include "play/graph/animator.h"

#include <string.h>

// States that lead to each other without delay would never come to rest.
enum { MAX_TRANSITIONS_AT_ONCE = 8 };

#define EXIT_TOLERANCE 1e-9

static bool contains(const ossa_graph *graph, uint32_t group, uint32_t state) {
    uint32_t order = graph->states[state].order;
    return order >= graph->states[group].order && order < graph->states[group].order_end;
}

static bool conditions_hold(const ossa_graph *graph, ossa_run run, const float *targets) {
    for (uint32_t c = 0; c < run.count; c++) {
        const ossa_program_condition *condition = &graph->program.conditions[run.first + c];
        float value = targets[condition->parameter];
        uint32_t outcome = value < condition->value   ? OSSA_BELOW
                           : value > condition->value ? OSSA_ABOVE
                                                      : OSSA_SAME;
        if (!(condition->accepted & outcome)) {
            return false;
        }
    }
    return true;
}

static bool is_trigger(const ossa_graph *graph, uint32_t condition) {
    uint32_t parameter = graph->program.conditions[condition].parameter;
    return graph->program.parameters[parameter].type == OSSA_PARAMETER_TRIGGER;
}

static bool has_trigger(const ossa_graph *graph, ossa_run conditions) {
    for (uint32_t c = 0; c < conditions.count; c++) {
        if (is_trigger(graph, conditions.first + c)) {
            return true;
        }
    }
    return false;
}

// A clamped state may leave at any time after the exit; a repeating one only as it passes it.
static double passes_until_exit(const ossa_graph *graph, const ossa_track *track, float exit_time) {
    double left = exit_time - track->played;
    if (exit_time == 0 || left >= -EXIT_TOLERANCE) {
        return exit_time == 0 ? 0 : left;
    }
    return ossa_track_wrap(graph, track) == OSSA_WRAP_CLAMP ? 0
                                                            : left - floor(left + EXIT_TOLERANCE);
}

// An offset can only be measured between two whole poses; otherwise the transition cross-fades.
static bool will_inertialize(const ossa_graph *graph, const ossa_machine *machine,
                             const ossa_program_transition *transition) {
    return (transition->flags & OSSA_INERTIALIZE) && transition->duration > 0 &&
           !ossa_state_is_empty(graph, graph->states[transition->to].entry) &&
           ossa_machine_coverage(graph, machine) == 1;
}

// A track that has not begun to fade in can be replaced unseen.
static bool top_is_unseen(const ossa_machine *machine) {
    return machine->track_count > 1 && machine->tracks[machine->track_count - 1].age == 0;
}

static bool has_room(const ossa_graph *graph, const ossa_machine *machine,
                     const ossa_program_transition *transition) {
    return machine->track_count < OSSA_MAX_ACTIVE_STATES || top_is_unseen(machine) ||
           transition->duration == 0 || will_inertialize(graph, machine, transition);
}

// Returns the transition to take now, or OSSA_NONE.
static uint32_t choose(ossa_step *step, uint32_t layer) {
    const ossa_graph *graph = step->work.graph;
    const ossa_machine *machine = &step->animator->machines[layer];
    const ossa_track *top = &machine->tracks[machine->track_count - 1];
    step->next_exits[layer] = INFINITY;
    if (ossa_track_fade_left(graph, top) > 0 &&
        (ossa_track_entry(graph, top)->flags & OSSA_UNINTERRUPTIBLE)) {
        return OSSA_NONE;
    }
    const float *targets = ossa_animator_targets(graph, step->animator);
    ossa_run run = graph->program.layers[layer].transitions;
    bool held = false; // by a standing reason to be here, against lesser ones to be elsewhere
    for (uint32_t t = run.first; t < run.first + run.count; t++) {
        const ossa_program_transition *transition = &graph->program.transitions[t];
        bool inherited = transition->from != top->state;
        if (!contains(graph, transition->from, top->state) || (held && inherited) ||
            !conditions_hold(graph, transition->conditions, targets)) {
            continue;
        }
        if (inherited && !(transition->flags & OSSA_RESTART) &&
            contains(graph, transition->to, top->state)) {
            held |= transition->exit_time == 0 && !has_trigger(graph, transition->conditions);
            continue;
        }
        double wait = passes_until_exit(graph, top, transition->exit_time);
        if (wait <= EXIT_TOLERANCE) {
            return has_room(graph, machine, transition) ? t : OSSA_NONE;
        }
        step->next_exits[layer] = wait < step->next_exits[layer] ? wait : step->next_exits[layer];
    }
    return OSSA_NONE;
}

void ossa_fire_track_ranges(const ossa_step *step, const ossa_track *track, ossa_event_edge edge) {
    const ossa_graph *graph = step->work.graph;
    ossa_run run = graph->program.states[track->state].motions;
    for (uint32_t m = 0; step->events && m < run.count; m++) {
        const ossa_bound_motion *motion = &graph->motions[run.first + m];
        if (motion->clip && motion->clip->has_ranges) {
            ossa_sweep here = {.duration = motion->clip->duration,
                               .wrap = ossa_track_wrap(graph, track)};
            here.from = here.to = ossa_clip_position(motion, here.wrap, track->position);
            ossa_event_stamp stamp = {.offset = step->elapsed, .mirrored = motion->mirrored};
            ossa_fire_open_ranges(&motion->clip->events, &here, edge, &stamp, step->events);
        }
    }
}

void ossa_drop_tracks(const ossa_step *step, ossa_machine *machine, uint32_t first,
                      uint32_t count) {
    ossa_track *tracks = machine->tracks;
    for (uint32_t t = first; t < first + count; t++) {
        ossa_fire_track_ranges(step, &tracks[t], OSSA_EDGE_END);
    }
    machine->track_count = (uint16_t)(machine->track_count - count);
    memmove(&tracks[first], &tracks[first + count],
            (machine->track_count - first) * sizeof *tracks);
    memset(&tracks[machine->track_count], 0, count * sizeof *tracks);
}

static void take(ossa_step *step, uint32_t layer, uint32_t index) {
    const ossa_graph *graph = step->work.graph;
    const ossa_program_transition *transition = &graph->program.transitions[index];
    ossa_machine *machine = &step->animator->machines[layer];
    const ossa_machine before = *machine;
    uint32_t state = graph->states[transition->to].entry;
    ossa_track track =
        transition->flags & OSSA_SYNC
            ? ossa_track_start_in_step(graph, state, &before.tracks[before.track_count - 1])
            : ossa_track_start(graph, state, transition->offset,
                               ossa_animator_values(graph, step->animator));
    track.transition = (uint16_t)index;
    step->animator->into_beat = 0;

    bool inertial = will_inertialize(graph, machine, transition);
    if (inertial || transition->duration == 0) {
        ossa_drop_tracks(step, machine, 0, machine->track_count);
        ossa_machine_end_inertia(machine);
    } else if (top_is_unseen(machine)) {
        ossa_drop_tracks(step, machine, machine->track_count - 1U, 1);
    }
    machine->tracks[machine->track_count++] = track;
    ossa_fire_track_ranges(step, &track, OSSA_EDGE_BEGIN);
    if (inertial) {
        ossa_inertialize(&step->work, step->animator, layer, &before);
    }
}

static void clear_triggers(const ossa_graph *graph, ossa_animator *animator, ossa_run conditions) {
    for (uint32_t c = conditions.first; c < conditions.first + conditions.count; c++) {
        if (is_trigger(graph, c)) {
            ossa_animator_set(graph, animator, graph->program.conditions[c].parameter, 0);
        }
    }
}

// Whether the time that passes can end a fade or make a transition due.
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

// All layers choose before any takes, so that one trigger can start several of them.
void ossa_take_transitions(ossa_step *step) {
    const ossa_graph *graph = step->work.graph;
    bool any = true;
    for (uint32_t round = 0; any && round < MAX_TRANSITIONS_AT_ONCE; round++) {
        uint32_t chosen[OSSA_MAX_LAYERS];
        any = false;
        for (uint32_t l = 0; l < graph->layer_count; l++) {
            chosen[l] = choose(step, l);
            any |= chosen[l] != OSSA_NONE;
        }
        for (uint32_t l = 0; any && l < graph->layer_count; l++) {
            if (chosen[l] != OSSA_NONE) {
                take(step, l, chosen[l]);
                clear_triggers(graph, step->animator,
                               graph->program.transitions[chosen[l]].conditions);
            }
        }
    }
    step->animator->is_decided = !any && !is_waiting(step);
}
