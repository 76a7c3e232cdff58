// Sets a player up from the options of `ossa play`.
#include "cli/input.h"
#include "cli/matching.h"
#include "cli/output.h"
#include "cli/player.h"

#include <ossa/bake.h>
#include <ossa/graph_file.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EVENTS = 2000000 };

static int check_usage(const cli_call *call, cli_player *player) {
    if (cli_has(call, "clip") && (cli_has(call, "graph") || cli_has(call, "set"))) {
        return cli_wrong_usage(call, "--clip goes with neither --graph nor --set");
    }
    if (cli_has(call, "match") && cli_has(call, "clip")) {
        return cli_wrong_usage(
            call, "--match chooses among all the clips, so it does not go with --clip");
    }
    if (!cli_has(call, "clip") && player->speed < 0) {
        return cli_wrong_usage(call, "a graph cannot run backward; give a state a negative speed");
    }
    int status = CLI_REFUSE_IDLE(
        call, {!cli_has(call, "root-motion"), "root-axes", "without --root-motion"},
        {!cli_has(call, "save-state"), "compact", "without --save-state"},
        {!cli_has(call, "clip"), "wrap", "without --clip: each state of a graph has its own"});
    status = status == CLI_DONE ? cli_check_match_usage(call) : status;
    return status == CLI_DONE ? cli_read_cues(call, player) : status;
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

// OSSA_NONE unless the text is a whole number below `count`.
static uint32_t read_index(const char *text, uint32_t count) {
    double index = strtod(text, NULL);
    return *text && !text[strspn(text, "0123456789")] && index < count ? (uint32_t)index
                                                                       : OSSA_NONE;
}

// A name comes before an index, as with clips.
static int choose_root(const cli_call *call, const ossa_model *model, ossa_root *root) {
    const char *name = cli_text(call, "root-motion");
    root->joint = name ? ossa_model_find_joint(model, name) : OSSA_NONE;
    if (!name || root->joint != OSSA_NONE) {
        return CLI_DONE;
    }
    uint32_t node = read_index(name, ossa_model_joint_count(model));
    if (node != OSSA_NONE) {
        root->joint = ossa_model_joint_of_node(model, node);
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

// Each --event goes to every clip that is long enough for it. The caller frees the list.
static int list_events(const cli_player *player, ossa_added_event **events, uint32_t *count) {
    const cli_cues *cues = &player->added_events;
    *events = cli_allocate((size_t)player->clips.count * cues->count, sizeof **events);
    uint32_t longest_reach = 0; // in cues
    for (uint32_t c = 0; c < player->clips.count; c++) {
        const ossa_clip *clip = player->clips.items[c];
        for (uint32_t e = 0; e < cues->count && reaches(clip, &cues->items[e]); e++) {
            (*events)[(*count)++] = (ossa_added_event){clip, event_of(&cues->items[e])};
            longest_reach = e + 1 > longest_reach ? e + 1 : longest_reach;
        }
    }
    if (cues->count > longest_reach) {
        const cli_cue *cue = &cues->items[longest_reach];
        return cli_fail("no clip lasts until the event \"%s\" at %g s", cue->name, cue->time);
    }
    return CLI_DONE;
}

int cli_load_graph(const cli_call *call, const char *path, ossa_bytes *program) {
    ossa_load_options options = cli_load_options(call);
    return cli_check(call, path, ossa_load_graph(path, &options, program, call->report));
}

// `program` is as in ossa_character_options.
static int create_character(const cli_call *call, const ossa_bytes *program, cli_player *player) {
    uint32_t own_count = ossa_model_clip_count(player->model);
    ossa_graph_options graph = ossa_graph_defaults();
    graph.root = cli_has(call, "root-motion") ? &player->root : NULL;
    graph.clips = player->clips.items + own_count;
    graph.clip_count = player->clips.count - own_count;
    ossa_character_options options = ossa_character_defaults();
    options.graph = program;
    options.graph_options = &graph;
    options.event_capacity = MAX_EVENTS;

    ossa_added_event *events;
    int status = list_events(player, &events, &graph.event_count);
    graph.events = events;
    if (status == CLI_DONE) {
        status = cli_check(
            call, cli_has(call, "graph") ? cli_text(call, "graph") : call->file,
            ossa_character_create(player->model, &options, &player->character, call->report));
    }
    free(events);
    return status;
}

static int open_character(const cli_call *call, cli_player *player) {
    const char *path = cli_text(call, "graph");
    bool has_own = ossa_model_find_attachment(player->model, OSSA_GRAPH_TAG) != OSSA_NONE;
    bool matches = cli_has(call, "match");
    if (!path && !has_own && !matches && !cli_has(call, "clip") && !cli_has(call, "once") &&
        !cli_has(call, "load-state")) {
        return cli_wrong_usage(call, "give --clip or --graph: %s has no graph baked in",
                               call->file);
    }
    ossa_bytes program = {0};
    int status = path      ? cli_load_graph(call, path, &program)
                 : matches ? cli_compile_match_graph(call, &program)
                           : CLI_DONE;
    if (status == CLI_DONE) {
        status = create_character(call, path || matches || cli_has(call, "clip") ? &program : NULL,
                                  player);
    }
    ossa_bytes_release(&program);
    return status;
}

static int refuse_clip(const ossa_graph *graph, const char *name) {
    uint32_t count = ossa_graph_clip_count(graph);
    cli_fail("there is no clip \"%s\"; there %s", name, count > 0 ? "are these:" : "is none");
    for (uint32_t c = 0; c < count; c++) {
        cli_note("    %u %s", c, ossa_clip_describe(ossa_graph_clip(graph, c)).name);
    }
    return CLI_FAILED;
}

static int refuse_parameter(const ossa_graph *graph, const char *name) {
    uint32_t count = ossa_graph_parameter_count(graph);
    cli_fail("the graph has no parameter \"%s\"; it has %s", name, count > 0 ? "these:" : "none");
    for (uint32_t p = 0; p < count; p++) {
        cli_note("    %s", ossa_graph_parameter(graph, p).name);
    }
    return CLI_FAILED;
}

static uint32_t find_clip(const ossa_graph *graph, const char *name) {
    uint32_t clip = ossa_graph_find_clip(graph, name);
    return clip != OSSA_NONE ? clip : read_index(name, ossa_graph_clip_count(graph));
}

static int find_inputs(const cli_call *call, cli_player *player) {
    const ossa_graph *graph = ossa_character_graph(player->character);
    for (uint32_t i = 0; i < player->inputs.count; i++) {
        cli_cue *cue = &player->inputs.items[i];
        if (cue->kind == CLI_CUE_STEER && ossa_graph_match_foot_count(graph) == 0) {
            return cli_wrong_usage(call,
                                   "--steer needs --match, or a graph with a state that matches");
        }
        cue->index = cue->kind == CLI_CUE_STEER  ? 0
                     : cue->kind == CLI_CUE_ONCE ? find_clip(graph, cue->name)
                                                 : ossa_graph_find_parameter(graph, cue->name);
        if (cue->index == OSSA_NONE) {
            return (cue->kind == CLI_CUE_ONCE ? refuse_clip : refuse_parameter)(graph, cue->name);
        }
    }
    return CLI_DONE;
}

// The player scales time itself, in double precision, so the clip only needs a direction.
static int start_clip(const cli_call *call, cli_player *player) {
    const ossa_graph *graph = ossa_character_graph(player->character);
    uint32_t index = 0;
    while (player->clip && ossa_graph_clip(graph, index) != player->clip) {
        index++;
    }
    index = player->clip ? index : find_clip(graph, cli_text(call, "clip"));
    if (index == OSSA_NONE) {
        return refuse_clip(graph, cli_text(call, "clip"));
    }
    player->clip = ossa_graph_clip(graph, index);
    for (uint32_t e = 0; e < player->added_events.count; e++) {
        const cli_cue *cue = &player->added_events.items[e];
        ossa_clip_info info = ossa_clip_describe(player->clip);
        if (!reaches(player->clip, cue)) {
            return cli_fail("clip \"%s\" lasts %g s, but the event \"%s\" is at %g s", info.name,
                            info.duration, cue->name, cue->time);
        }
    }
    ossa_fade_options fade = ossa_fade_defaults();
    fade.wrap = (ossa_wrap)cli_choice(call, "wrap");
    fade.speed = player->speed < 0 && fade.wrap != OSSA_WRAP_PING_PONG ? -1 : 1;
    ossa_animator_fade_to_clip(graph, ossa_character_animator(player->character), 0, index, &fade);
    player->origin =
        ossa_root_at(player->model, player->clip, player->root, cli_player_clip_time(player));
    return CLI_DONE;
}

// A database that FILE holds is used as it is, unless an option would change it.
static int load_for_matching(const cli_call *call, cli_player *player) {
    ossa_scene *scene;
    int status = cli_load_scene(call, &scene);
    player->added_root =
        status == CLI_DONE &&
        (ossa_scene_find_attachment(scene, OSSA_MATCH_TAG) == OSSA_NONE || cli_has(call, "clips") ||
         cli_has(call, "foot") || cli_has(call, "tag") || cli_has(call, "exclude"));
    status = player->added_root ? cli_add_match_database(call, scene) : status;
    if (status == CLI_DONE) {
        status = player->added_root
                     ? cli_check(call, call->file,
                                 ossa_bake_model(scene, NULL, &player->model, call->report))
                     : cli_load_model(call, &player->model);
    }
    ossa_scene_destroy(scene);
    return status;
}

// A file's other clips are not even baked when only one can play.
static int load(const cli_call *call, cli_player *player) {
    bool only_one = cli_has(call, "clip") && !cli_has(call, "library") &&
                    !cli_has(call, "load-state") && !cli_has(call, "save-state") &&
                    !cli_has(call, "once");
    int status = cli_has(call, "match") ? load_for_matching(call, player)
                 : only_one             ? cli_load_for_clip(call, &player->model, &player->clip)
                                        : cli_load_model(call, &player->model);
    status = status == CLI_DONE ? cli_bind_libraries(call, player->model, &player->clips) : status;
    return status == CLI_DONE ? choose_root(call, player->model, &player->root) : status;
}

int cli_player_open(const cli_call *call, cli_player *player) {
    *player = (cli_player){
        .speed = cli_number(call, "speed", 1),
        .events = {cli_allocate(MAX_EVENTS, sizeof(ossa_fired_event)), MAX_EVENTS, 0, 0}};
    int status = check_usage(call, player);
    status = status == CLI_DONE ? read_axes(call, &player->root.axes) : status;
    status = status == CLI_DONE ? load(call, player) : status;
    status = status == CLI_DONE ? open_character(call, player) : status;
    status = status == CLI_DONE ? find_inputs(call, player) : status;
    if (status != CLI_DONE) {
        return status;
    }
    player->root = ossa_graph_root(ossa_character_graph(player->character));
    return cli_has(call, "clip") ? start_clip(call, player) : CLI_DONE;
}

void cli_player_close(cli_player *player) {
    ossa_character_destroy(player->character);
    free(player->events.events);
    cli_free_cues(&player->added_events);
    cli_free_cues(&player->inputs);
    cli_free_clips(&player->clips);
    ossa_model_destroy(player->model);
}
