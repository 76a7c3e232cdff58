// What `ossa play` plays: one clip or a graph, set up from the command line and moved by one call.
#ifndef CLI_PLAYER_H
#define CLI_PLAYER_H

#include "cli/command.h"
#include <ossa/graph.h>

// NAME@S or NAME=VALUE@S
typedef struct cli_cue {
    char *name;
    double value, time;
    uint32_t parameter;
} cli_cue;

typedef struct cli_cues {
    cli_cue *items; // in the order of time
    uint32_t count;
} cli_cues;

typedef struct cli_player {
    ossa_context context;
    ossa_model *model;
    ossa_root root;
    double speed;
    double now;       // seconds since the start
    double travel[3]; // in double precision, so that days of steps add up
    double yaw;
    cli_cues settings, added_events;
    uint32_t next_setting;
    ossa_event_buffer events; // of the whole run; their offsets count from its start

    const ossa_clip *clip; // NULL when a graph plays
    ossa_playhead playhead;
    ossa_event *clip_events;
    ossa_motion origin; // where the clip has the character at the start

    ossa_graph *graph;
    ossa_animator *animator;
    void *scratch;
} cli_player;

// Returns an exit status. Close the player whatever it is.
int cli_player_open(const cli_call *call, cli_player *player);
void cli_player_close(cli_player *player);

void cli_player_advance_to(cli_player *player, double time);

// The pose as it is now, with all the travel so far in its root joint.
void cli_player_pose(const cli_player *player, ossa_pose *pose);

// Reads a graph file, and prints the reason when that fails. Returns an exit status.
int cli_load_graph(const cli_call *call, const char *path, ossa_bytes *program);

// Prints the events, the root motion and the final states. Returns an exit status.
int cli_player_print(const cli_player *player, bool as_json);

#endif
