// Plays one layer through one slice of a step: its tracks, their events and their root motion.
#include "play/graph/inertia.h"
#include "play/graph/matching.h"

typedef struct layer_slice {
    const ossa_step *step;
    const ossa_slice *time;
    uint32_t layer;
    ossa_machine *machine;
    const ossa_track_plan *plans;
    float weight;
    // The tracks' weights
    float at_start[OSSA_MAX_ACTIVE_STATES], at_end[OSSA_MAX_ACTIVE_STATES];
    float in_beat[OSSA_MAX_ACTIVE_STATES];
    double from[OSSA_MAX_ACTIVE_STATES];
    const ossa_weighted_motion *voice; // or NULL
    uint32_t voice_track;
    bool moves_root;
} layer_slice;

// The slots above have not moved yet.
static float exposure(const layer_slice *slice, float ahead) {
    return ossa_layer_exposure(slice->step->work.graph, slice->step->animator, slice->layer, ahead);
}

static ossa_event_stamp stamp_of(const layer_slice *slice, uint32_t t,
                                 const ossa_weighted_motion *clip) {
    float weight = slice->weight * clip->weight;
    float at_start = slice->at_start[t] * exposure(slice, 0);
    float change = slice->at_end[t] * exposure(slice, (float)slice->time->seconds) - at_start;
    uint32_t one_shot = slice->machine->tracks[t].one_shot;
    bool leads = clip == slice->voice || one_shot != 0;
    return (ossa_event_stamp){.offset = slice->step->elapsed,
                              .weight = weight * at_start,
                              .weight_rate =
                                  change != 0 ? (float)(weight * change / slice->time->seconds) : 0,
                              .heaviest = leads && exposure(slice, slice->time->middle) >= 0.5f,
                              .mirrored = clip->motion->mirrored,
                              .one_shot = one_shot};
}

static void find_heaviest(layer_slice *slice) {
    float most = 0;
    for (uint32_t t = 0; t < slice->machine->track_count; t++) {
        for (uint32_t c = 0; c < slice->plans[t].clip_count; c++) {
            const ossa_weighted_motion *clip = &slice->plans[t].clips[c];
            if (clip->weight * slice->in_beat[t] > most) {
                most = clip->weight * slice->in_beat[t];
                slice->voice = clip;
                slice->voice_track = t;
            }
        }
    }
}

// The tracks have moved already, so the voice changes hands as they were.
static void choose_voice(layer_slice *slice) {
    ossa_voice *voice = &slice->machine->voice;
    find_heaviest(slice);
    if (!slice->voice) {
        *voice = (ossa_voice){.source = OSSA_NONE};
        return;
    }
    uint32_t t = slice->voice_track;
    const ossa_track *track = &slice->machine->tracks[t];
    const ossa_source *source = ossa_track_source(slice->step->work.graph, track);
    if (voice->source != track->source || voice->position != slice->from[t] ||
        &source->motions[voice->motion] != slice->voice->motion) {
        ossa_track before = *track;
        before.position = slice->from[t];
        ossa_event_stamp stamp = stamp_of(slice, t, slice->voice);
        ossa_hand_voice_to(slice->step, slice->machine, &before, slice->voice->motion,
                           slice->plans[t].rate < 0, &stamp);
    }
    voice->position = track->position;
}

static void fire_events(const layer_slice *slice, uint32_t t, const ossa_weighted_motion *clip,
                        const ossa_sweep *sweep) {
    ossa_event_stamp stamp = stamp_of(slice, t, clip);
    ossa_event_buffer unheard = {0};
    ossa_voice *voice = &slice->machine->voice;
    stamp.heard = clip == slice->voice ? voice->heard : 0;
    uint64_t crossed = ossa_fire_crossed(&clip->motion->clip->events, sweep, &stamp,
                                         slice->step->events ? slice->step->events : &unheard);
    voice->heard &= ~(crossed & stamp.heard);
}

// Fires the events of a track that has just moved, and returns its root motion as an arc.
static ossa_motion follow_track(const layer_slice *slice, uint32_t t) {
    const ossa_track *track = &slice->machine->tracks[t];
    const ossa_track_plan *plan = &slice->plans[t];
    bool is_heard =
        (slice->step->events || slice->machine->voice.heard) && !(track->flags & OSSA_TRACK_ENDED);
    ossa_motion total = {0};
    for (uint32_t c = 0; c < plan->clip_count; c++) {
        const ossa_weighted_motion *clip = &plan->clips[c];
        bool fires = is_heard && clip->motion->clip->events.count > 0;
        bool moves = slice->moves_root && clip->motion->clip->root.moves;
        if (!fires && !moves) {
            continue;
        }
        ossa_sweep sweep = ossa_track_sweep(slice->step->work.graph, track, plan, clip->motion,
                                            slice->from[t], slice->time->seconds);
        if (fires && ossa_may_cross_events(&clip->motion->clip->events, &sweep)) {
            fire_events(slice, t, clip, &sweep);
        }
        if (moves) {
            total =
                ossa_motion_add_scaled(total, ossa_motion_arc(clip->motion, &sweep), clip->weight);
        }
    }
    return total;
}

ossa_motion ossa_play_layer(const ossa_step *step, const ossa_slice *time, uint32_t layer,
                            ossa_motion below) {
    const ossa_graph *graph = step->work.graph;
    ossa_machine *machine = &ossa_machines(graph, step->animator)[layer];
    layer_slice slice; // not cleared: this runs for every layer of every character
    slice.step = step;
    slice.time = time;
    slice.layer = layer;
    slice.machine = machine;
    slice.plans = ossa_layer_plans(&step->work, layer);
    slice.weight = ossa_layer_weight(graph, step->animator, layer, time->values);
    slice.voice = NULL;
    float root_share = slice.weight * ossa_root_share(graph, step->animator, layer);
    slice.moves_root = root_share > 0;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        slice.from[t] = machine->tracks[t].position;
    }
    ossa_motion coasted = {0};
    if (machine->inertia.moves_root) {
        ossa_motion velocity = ossa_inertia_velocity(machine, time->middle - OSSA_BEAT_SECONDS / 2,
                                                     time->middle + OSSA_BEAT_SECONDS / 2);
        coasted = ossa_motion_add_scaled(coasted, velocity, (float)time->seconds);
    }
    ossa_track_weights(machine, 0, slice.at_start);
    ossa_track_weights(machine, time->middle, slice.in_beat);
    ossa_machine_move(graph, machine, slice.plans, time->seconds);
    ossa_track_weights(machine, 0, slice.at_end);
    if (graph->has_events) {
        choose_voice(&slice);
    }

    ossa_motion motion = {0};
    float shown = 1;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        if (slice.plans[t].clip_count > 0) {
            float share = root_share * slice.in_beat[t];
            motion = ossa_motion_add_scaled(motion, follow_track(&slice, t), share);
            shown -= share;
        }
    }
    if (ossa_top_track(machine)->flags & OSSA_TRACK_MATCHED) {
        float turn_rate = ossa_matcher_of(graph, step->animator)->turn_rate;
        coasted.yaw += turn_rate * slice.in_beat[machine->track_count - 1] * (float)time->seconds;
    }
    motion = ossa_motion_add_scaled(motion, coasted, root_share);
    return ossa_motion_add_scaled(motion, below, shown);
}
