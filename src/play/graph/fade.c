// Sends a layer to a state or a clip from code.
#include "play/graph/animator.h"

#include "base/options.h"

void ossa_fade_fill_defaults(ossa_fade_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_fade_options, reserved, options, size, .seconds = 0.2f, .speed = 1);
}

static bool read_options(const ossa_fade_options *given, ossa_fade_options *options) {
    *options = ossa_fade_defaults();
    if (ossa_read_options(given, options, sizeof *options, NULL) != OSSA_OK) {
        return false;
    }
    options->offset = ossa_clamp(options->offset, 0, 1);
    options->speed = ossa_usable_speed(options->speed);
    return (uint32_t)options->wrap <= OSSA_WRAP_CLAMP;
}

static void fade_to(const ossa_graph *graph, ossa_animator *animator, uint32_t layer,
                    ossa_track track, const ossa_fade_options *options) {
    ossa_machine *machine = &ossa_machines(graph, animator)[layer];
    ossa_track *top = ossa_top_track(machine);
    bool is_playing =
        top->state == track.state && (track.state != OSSA_NO_STATE || top->source == track.source);
    if (is_playing && !options->restart) {
        top->speed = top->flags & OSSA_TRACK_MATCHED ? top->speed : track.speed;
        return;
    }
    bool hides_rest_pose = layer == 0 && !animator->has_advanced && ossa_track_is_empty(graph, top);
    track.fade = hides_rest_pose ? 0 : ossa_usable_seconds(options->seconds);
    track.entered_from = top->state;
    if (options->sync) {
        ossa_track_sync(graph, &track, top);
        track.flags |= OSSA_TRACK_SYNCED;
    }
    ossa_push_track(graph, animator, machine, track);
}

bool ossa_animator_fade_to_state(const ossa_graph *graph, ossa_animator *animator, uint32_t state,
                                 const ossa_fade_options *given) {
    OSSA_CHECK_ANIMATOR(graph, animator);
    OSSA_CHECK_INDEX("state", state, graph->state_count);
    ossa_fade_options options;
    if (state >= graph->state_count || !read_options(given, &options)) {
        return false;
    }
    ossa_track track = ossa_start_state(graph, animator, state, options.offset, options.speed);
    fade_to(graph, animator, graph->states[state].layer, track, &options);
    return true;
}

bool ossa_animator_fade_to_clip(const ossa_graph *graph, ossa_animator *animator, uint32_t layer,
                                uint32_t clip, const ossa_fade_options *given) {
    OSSA_CHECK_ANIMATOR(graph, animator);
    OSSA_CHECK_INDEX("layer", layer, graph->layer_count);
    OSSA_CHECK_INDEX("clip", clip, graph->clip_count);
    ossa_fade_options options;
    if (layer >= graph->layer_count || clip >= graph->clip_count ||
        !read_options(given, &options)) {
        return false;
    }
    ossa_track track = ossa_track_of(graph, ossa_source_of_clip(graph, clip, options.wrap));
    track.speed = options.speed;
    ossa_track_seek(graph, &track, options.offset, ossa_animator_values(graph, animator));
    fade_to(graph, animator, layer, track, &options);
    return true;
}

void ossa_animator_seek(const ossa_graph *graph, ossa_animator *animator, uint32_t state,
                        float offset) {
    OSSA_CHECK_ANIMATOR(graph, animator);
    OSSA_CHECK_INDEX("state", state, graph->state_count);
    if (state >= graph->state_count) {
        return;
    }
    ossa_machine *machine = &ossa_machines(graph, animator)[graph->states[state].layer];
    ossa_track track = ossa_track_of_state(graph, state, ossa_clamp(offset, 0, 1), 1,
                                           ossa_animator_values(graph, animator));
    ossa_push_track(graph, animator, machine, track);
    machine->voice = (ossa_voice){.source = OSSA_NONE};
}
