// What `ossa play` prints. A long run has too many events to hold as one JSON tree, so they are
// written one at a time.
#include "cli/output.h"
#include "cli/player.h"

static const char *const edge_names[] = {"point", "begin", "end", "ending"};
static const char *const ending_names[] = {"", "finished", "interrupted", "stopped", "dropped"};

// Events are exact to the microsecond, and further digits of a float are noise.
static double to_six_places(double value) {
    return round(value * 1e6) / 1e6;
}

// A state's event has none.
static const char *clip_of(const ossa_fired_event *event) {
    return event->clip ? ossa_clip_describe(event->clip).name : "";
}

static uint32_t layer_count(const cli_player *player) {
    return player->clip ? 0 : ossa_graph_layer_count(ossa_character_graph(player->character));
}

static ossa_layer_status layer_of(const cli_player *player, uint32_t layer) {
    return ossa_animator_layer(ossa_character_graph(player->character),
                               ossa_character_animator(player->character), layer);
}

static void print_event(const ossa_fired_event *event) {
    static const char *const verbs[] = {"", " begins", " ends", " is "};
    bool names_clip = event->clip && event->edge != OSSA_EDGE_ENDING;
    cli_print_line(stdout, "%12.6f  %6.3f  %s%s%s%s%s", event->offset, event->weight, event->name,
                   verbs[event->edge], ending_names[event->ending], names_clip ? " in " : "",
                   names_clip ? clip_of(event) : "");
}

static void print_text(const cli_player *player) {
    if (player->events.count > 0) {
        puts("     seconds  weight  event");
    }
    for (uint32_t e = 0; e < player->events.count; e++) {
        print_event(&player->events.events[e]);
    }
    if (player->root.joint != OSSA_NONE) {
        printf("the root moved by (%.4f, %.4f, %.4f) m and turned by %.2f degrees\n",
               player->travel[0], player->travel[1], player->travel[2], player->yaw * 180 / M_PI);
    }
    if (player->clip) {
        cli_print_line(stdout, "%s ends at %.6f s", ossa_clip_describe(player->clip).name,
                       cli_player_clip_time(player));
    }
    for (uint32_t l = 0; l < layer_count(player); l++) {
        ossa_layer_status layer = layer_of(player, l);
        for (uint32_t s = 0; s < layer.state_count; s++) {
            cli_print_line(stdout, "%s ends in %s, with weight %.3f", layer.name,
                           layer.states[s].name, layer.states[s].weight);
        }
    }
}

static void print_value(const char *before, json_t *value) {
    fputs(before, stdout);
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

static json_t *describe_event(const ossa_fired_event *event) {
    return json_pack("{s:o, s:f, s:o, s:f, s:f, s:s, s:b, s:s*}", "name",
                     cli_json_text(event->name), "time", to_six_places(event->offset), "clip",
                     cli_json_text(clip_of(event)), "clip_time", to_six_places(event->time),
                     "weight", to_six_places(event->weight), "edge", edge_names[event->edge],
                     "heaviest", event->heaviest, "ending",
                     event->ending ? ending_names[event->ending] : NULL);
}

static json_t *describe_layers(const cli_player *player) {
    json_t *layers = json_array();
    for (uint32_t l = 0; l < layer_count(player); l++) {
        ossa_layer_status layer = layer_of(player, l);
        json_t *states = json_array();
        for (uint32_t s = 0; s < layer.state_count; s++) {
            json_array_append_new(states, json_pack("{s:o, s:f}", "name",
                                                    cli_json_text(layer.states[s].name), "weight",
                                                    to_six_places(layer.states[s].weight)));
        }
        json_array_append_new(layers,
                              json_pack("{s:o, s:f, s:o}", "name", cli_json_text(layer.name),
                                        "weight", to_six_places(layer.weight), "states", states));
    }
    return layers;
}

static void print_json(const cli_player *player, json_t *root) {
    print_value("{\n  \"root\": ", root);
    if (player->clip) {
        print_value(",\n  \"clip_time\": ", json_real(to_six_places(cli_player_clip_time(player))));
    } else {
        print_value(",\n  \"layers\": ", describe_layers(player));
    }
    print_value(",\n  \"dropped_events\": ", json_integer((json_int_t)player->events.dropped));
    fputs(",\n  \"events\": [", stdout);
    for (uint32_t e = 0; e < player->events.count; e++) {
        print_value(e > 0 ? ",\n    " : "\n    ", describe_event(&player->events.events[e]));
    }
    puts(player->events.count > 0 ? "\n  ]\n}" : "]\n}");
}

int cli_player_print(const cli_player *player, bool as_json) {
    const double *travel = player->travel;
    if (!isfinite(travel[0] + travel[1] + travel[2] + player->yaw)) {
        return cli_fail("the root moved too far to measure");
    }
    if (player->events.dropped > 0) {
        cli_note("only the first %u events are listed; %llu more fired", player->events.count,
                 (unsigned long long)player->events.dropped);
    }
    if (as_json) {
        print_json(player, json_pack("{s:[f,f,f], s:[f,f,f,f]}", "translation", travel[0],
                                     travel[1], travel[2], "rotation", 0.0, sin(player->yaw / 2),
                                     0.0, cos(player->yaw / 2)));
    } else {
        print_text(player);
    }
    return CLI_DONE;
}
