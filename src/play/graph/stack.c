// Adds tracks to a layer and takes them away, for transitions, one-shots and calls from code.
#include "play/graph/matching.h"

#include <string.h>

ossa_track ossa_track_of_state(const ossa_graph *graph, uint32_t state, float offset, float speed,
                               const float *values) {
    ossa_track track = ossa_track_of(graph, graph->states[state].entry);
    if (ossa_state_matches(graph, track.state)) {
        ossa_track_play_frame(graph, &track, graph->matching->resting_frames[track.state], 0);
    } else {
        track.speed = speed;
        ossa_track_seek(graph, &track, offset, values);
    }
    return track;
}

ossa_track ossa_start_state(const ossa_graph *graph, const ossa_animator *animator, uint32_t state,
                            float offset, float speed) {
    ossa_track track =
        ossa_track_of_state(graph, state, offset, speed, ossa_animator_values(graph, animator));
    uint32_t leader = ossa_state_leader(&graph->program, track.state);
    if (leader != OSSA_NONE) {
        const ossa_track *leading = ossa_top_track(&ossa_machines(graph, animator)[leader]);
        if (ossa_track_loops(graph, leading)) {
            ossa_track_sync(graph, &track, leading);
        }
    }
    return track;
}

void ossa_record_ending(const ossa_graph *graph, ossa_animator *animator,
                        ossa_ending_record record) {
    ossa_ending_record *endings = ossa_endings(graph, animator);
    memmove(endings + 1, endings, (OSSA_KEPT_ENDINGS - 1) * sizeof *endings);
    endings[0] = record;
    animator->unfired_endings++;
}

// Only a step opens ranges, and it fires the farewells first, so there is room for every track's.
// There can be more only just after a transfer to a graph of fewer layers.
void ossa_add_farewell(const ossa_graph *graph, ossa_animator *animator, ossa_farewell farewell) {
    size_t room = (graph->animator.poses - graph->animator.farewells) / sizeof farewell;
    if (graph->sources[farewell.source].has_ranges && animator->farewell_count < room) {
        ossa_farewells(graph, animator)[animator->farewell_count++] = farewell;
    }
}

void ossa_end_track(const ossa_graph *graph, ossa_animator *animator, ossa_track *track,
                    ossa_ending ending) {
    if (track->flags & OSSA_TRACK_RANGES_OPEN) {
        ossa_add_farewell(graph, animator,
                          (ossa_farewell){track->position, track->source, track->one_shot});
    }
    if (track->one_shot != 0 && !(track->flags & OSSA_TRACK_ENDED)) {
        uint32_t clip = ossa_clip_of_source(graph, track->source);
        ossa_record_ending(graph, animator, (ossa_ending_record){track->one_shot, clip, ending});
    }
    track->flags = (track->flags & ~(uint32_t)OSSA_TRACK_RANGES_OPEN) | OSSA_TRACK_ENDED;
    animator->is_decided = false;
}

void ossa_drop_tracks(const ossa_graph *graph, ossa_animator *animator, ossa_machine *machine,
                      uint32_t first, uint32_t count) {
    ossa_track *tracks = machine->tracks;
    for (uint32_t t = first; t < first + count; t++) {
        ossa_end_track(graph, animator, &tracks[t], OSSA_ENDING_FINISHED);
    }
    machine->track_count -= count;
    memmove(&tracks[first], &tracks[first + count],
            (machine->track_count - first) * sizeof *tracks);
    memset(&tracks[machine->track_count], 0, count * sizeof *tracks);
}

static uint32_t lightest_track(const ossa_machine *machine) {
    float weights[OSSA_MAX_ACTIVE_STATES];
    ossa_track_weights(machine, 0, weights);
    uint32_t lightest = 0;
    for (uint32_t t = 1; t < machine->track_count; t++) {
        lightest = weights[t] < weights[lightest] ? t : lightest;
    }
    return lightest;
}

void ossa_push_track(const ossa_graph *graph, ossa_animator *animator, ossa_machine *machine,
                     ossa_track track) {
    if (track.fade == 0) {
        ossa_drop_tracks(graph, animator, machine, 0, machine->track_count);
        machine->inertia = (ossa_inertia){0};
    } else if (ossa_top_is_unseen(machine)) {
        ossa_drop_tracks(graph, animator, machine, machine->track_count - 1, 1);
    } else if (machine->track_count == OSSA_MAX_ACTIVE_STATES) {
        ossa_drop_tracks(graph, animator, machine, lightest_track(machine), 1);
    }
    machine->tracks[machine->track_count++] = track;
    animator->into_beat = 0;
    animator->is_decided = false;
}
