// Sets a player up from the options of `ossa play`.
#include "cli/input.h"
#include "cli/output.h"
#include "cli/player.h"

#include <float.h>
#include <ossa/graph_file.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EVENTS = 2000000 };

static bool parse_value(const char *text, double *value) {
    *value = strcmp(text, "true") == 0;
    return *value != 0 || strcmp(text, "false") == 0 ||
           (cli_parse_number(text, value) && fabs(*value) <= FLT_MAX);
}

// Reads from the right, so that a name may hold either sign.
static bool parse_cue(const char *text, bool has_value, cli_cue *cue) {
    cue->name = strcpy(cli_allocate(strlen(text) + 1, 1), text); // NOLINT(*insecureAPI.strcpy)
    char *at = strrchr(cue->name, '@');
    if (!at || !cli_parse_number(at + 1, &cue->time) || cue->time < 0) {
        return false;
    }
    *at = 0;
    char *equals = has_value ? strrchr(cue->name, '=') : NULL;
    if (equals) {
        *equals = 0;
    }
    return *cue->name && (!has_value || (equals && parse_value(equals + 1, &cue->value)));
}

static int read_cues(const cli_call *call, const char *option, bool has_value, cli_cues *cues) {
    cues->items = cli_allocate(call->argument_count, sizeof *cues->items);
    size_t cursor = 0;
    for (const char *text; (text = cli_next(call, option, &cursor));) {
        cli_cue cue = {0};
        bool valid = parse_cue(text, has_value, &cue);
        uint32_t place = cues->count++;
        for (; place > 0 && cues->items[place - 1].time > cue.time; place--) {
            cues->items[place] = cues->items[place - 1];
        }
        cues->items[place] = cue;
        if (!valid) {
            return cli_wrong_usage(call, "--%s takes NAME%s@SECONDS, not \"%s\"", option,
                                   has_value ? "=VALUE" : "", text);
        }
    }
    return CLI_DONE;
}

static int check_usage(const cli_call *call, cli_player *player) {
    if (cli_has(call, "clip") && (cli_has(call, "graph") || cli_has(call, "set"))) {
        return cli_wrong_usage(call, "--clip goes with neither --graph nor --set");
    }
    if (!cli_has(call, "clip") && player->speed < 0) {
        return cli_wrong_usage(call, "a graph cannot run backward; give a state a negative speed");
    }
    int status = CLI_REFUSE_IDLE(
        call, {!cli_has(call, "root-motion"), "root-axes", "without --root-motion"},
        {!cli_has(call, "clip"), "wrap", "without --clip: each state of a graph has its own"});
    status = status == CLI_DONE ? read_cues(call, "set", true, &player->settings) : status;
    return status == CLI_DONE ? read_cues(call, "event", false, &player->added_events) : status;
}

static int read_axes(const cli_call *call, uint32_t *axes) {
    static const char *const names[] = {"x", "y", "z", "yaw"};
    const char *text = cli_text(call, "root-axes");
    *axes = text ? 0 : OSSA_ROOT_GROUND;
    for (const char *word = text; word;) {
        size_t length = strcspn(word, ",");
        uint32_t axis = 0;
        while (axis < 4 &&
               (strlen(names[axis]) != length || strncmp(word, names[axis], length) != 0)) {
            axis++;
        }
        if (axis == 4) {
            return cli_wrong_usage(call, "--root-axes takes some of x,y,z,yaw, not \"%s\"", text);
        }
        *axes |= 1U << axis;
        word = word[length] ? word + length + 1 : NULL;
    }
    return CLI_DONE;
}

// A name comes before an index, as with clips.
static int choose_root(const cli_call *call, const ossa_model *model, ossa_root *root) {
    const char *name = cli_text(call, "root-motion");
    root->joint = name ? ossa_model_find_joint(model, name) : OSSA_NONE;
    if (!name || root->joint != OSSA_NONE) {
        return CLI_DONE;
    }
    double node = strtod(name, NULL);
    if (*name && !name[strspn(name, "0123456789")] && node < ossa_model_joint_count(model)) {
        root->joint = ossa_model_joint_of_node(model, (uint32_t)node);
        return CLI_DONE;
    }
    return cli_fail("%s has no node \"%s\"; `ossa info` lists them", call->file, name);
}

static bool reaches(const ossa_clip *clip, const cli_cue *cue) {
    return cue->time <= ossa_clip_describe(clip).duration * (1 + 1e-6) + 1e-4;
}

static ossa_event event_of(const cli_cue *cue) {
    return (ossa_event){.name = cue->name, .time = (float)cue->time};
}

static int start_clip(const cli_call *call, cli_player *player) {
    ossa_clip_info info = ossa_clip_describe(player->clip);
    player->clip_events = cli_allocate(player->added_events.count, sizeof(ossa_event));
    for (uint32_t e = 0; e < player->added_events.count; e++) {
        const cli_cue *cue = &player->added_events.items[e];
        if (!reaches(player->clip, cue)) {
            return cli_fail("clip \"%s\" lasts %g s, but the event \"%s\" is at %g s", info.name,
                            info.duration, cue->name, cue->time);
        }
        player->clip_events[e] = event_of(cue);
    }
    player->playhead = ossa_playhead_make(info.duration, (ossa_wrap)cli_choice(call, "wrap"));
    player->playhead.speed = player->speed;
    if (player->speed < 0 && player->playhead.wrap == OSSA_WRAP_CLAMP) {
        ossa_playhead_seek(&player->playhead, info.duration);
    }
    player->origin = ossa_root_at(player->model, player->clip, player->root,
                                  ossa_playhead_time(&player->playhead));
    return CLI_DONE;
}

int cli_load_graph(const cli_call *call, const char *path, ossa_bytes *program) {
    return cli_check(call, path, ossa_load_graph(path, NULL, program, call->report));
}

// Each --event goes to every clip that is long enough for it.
static int create_graph(const cli_call *call, const ossa_bytes *program, cli_player *player) {
    const cli_cues *cues = &player->added_events;
    uint32_t clip_count = ossa_model_clip_count(player->model);
    ossa_added_event *events = cli_allocate((size_t)clip_count * cues->count, sizeof *events);
    ossa_graph_options options = ossa_graph_defaults();
    options.root = cli_has(call, "root-motion") ? &player->root : NULL;
    options.events = events;
    uint32_t longest_reach = 0; // in cues
    for (uint32_t c = 0; c < clip_count; c++) {
        const ossa_clip *clip = ossa_model_clip(player->model, c);
        for (uint32_t e = 0; e < cues->count && reaches(clip, &cues->items[e]); e++) {
            events[options.event_count++] = (ossa_added_event){clip, event_of(&cues->items[e])};
            longest_reach = e + 1 > longest_reach ? e + 1 : longest_reach;
        }
    }
    if (cues->count > longest_reach) {
        free(events);
        const cli_cue *cue = &cues->items[longest_reach];
        return cli_fail("no clip lasts until the event \"%s\" at %g s", cue->name, cue->time);
    }
    ossa_result result =
        ossa_graph_create(player->model, program, &options, &player->graph, call->report);
    free(events);
    return cli_check(call, program ? cli_text(call, "graph") : call->file, result);
}

static int find_parameter(const ossa_graph *graph, cli_cue *setting) {
    setting->parameter = ossa_graph_find_parameter(graph, setting->name);
    if (setting->parameter != OSSA_NONE) {
        return CLI_DONE;
    }
    uint32_t count = ossa_graph_parameter_count(graph);
    cli_fail("the graph has no parameter \"%s\"; it has %s", setting->name,
             count > 0 ? "these:" : "none");
    for (uint32_t p = 0; p < count; p++) {
        cli_note("    %s", ossa_graph_parameter(graph, p).name);
    }
    return CLI_FAILED;
}

static int start_graph(const cli_call *call, cli_player *player) {
    const char *path = cli_text(call, "graph");
    if (!path && ossa_model_find_attachment(player->model, OSSA_GRAPH_TAG) == OSSA_NONE) {
        return cli_wrong_usage(call, "give --clip or --graph: %s has no graph baked in",
                               call->file);
    }
    ossa_bytes program = {0};
    int status = path ? cli_load_graph(call, path, &program) : CLI_DONE;
    if (status == CLI_DONE) {
        status = create_graph(call, path ? &program : NULL, player);
    }
    ossa_bytes_release(&program);
    for (uint32_t s = 0; status == CLI_DONE && s < player->settings.count; s++) {
        status = find_parameter(player->graph, &player->settings.items[s]);
    }
    if (status == CLI_DONE) {
        const ossa_graph *graph = player->graph;
        player->root = ossa_graph_root(graph);
        player->animator = ossa_animator_init(graph, cli_allocate(ossa_animator_size(graph), 1));
        player->scratch = cli_allocate(ossa_graph_scratch_size(graph), 1);
    }
    return status;
}

int cli_player_open(const cli_call *call, cli_player *player) {
    *player = (cli_player){
        .context = ossa_context_fastest(),
        .speed = cli_number(call, "speed", 1),
        .events = {cli_allocate(MAX_EVENTS, sizeof(ossa_fired_event)), MAX_EVENTS, 0, 0}};
    int status = check_usage(call, player);
    if (status == CLI_DONE) {
        status = read_axes(call, &player->root.axes);
    }
    if (status == CLI_DONE) {
        status = cli_has(call, "clip") ? cli_load_for_clip(call, &player->model, &player->clip)
                                       : cli_load_model(call, &player->model);
    }
    if (status == CLI_DONE) {
        status = choose_root(call, player->model, &player->root);
    }
    if (status == CLI_DONE) {
        status = player->clip ? start_clip(call, player) : start_graph(call, player);
    }
    return status;
}

static void free_cues(cli_cues *cues) {
    for (uint32_t c = 0; c < cues->count; c++) {
        free(cues->items[c].name);
    }
    free(cues->items);
}

void cli_player_close(cli_player *player) {
    free(player->scratch);
    free(player->animator);
    ossa_graph_destroy(player->graph);
    free(player->clip_events);
    free(player->events.events);
    free_cues(&player->added_events);
    free_cues(&player->settings);
    ossa_model_destroy(player->model);
}
