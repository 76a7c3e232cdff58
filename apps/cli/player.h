// What `ossa play` plays: one clip or a graph, set up from the command line and moved by one call.
#ifndef CLI_PLAYER_H
#define CLI_PLAYER_H

#include "cli/command.h"
#include <ossa/crowd.h>
#include <ossa/library.h>

typedef enum cli_cue_kind { CLI_CUE_SET, CLI_CUE_ONCE, CLI_CUE_STEER, CLI_CUE_EVENT } cli_cue_kind;

// NAME@S, NAME=VALUE@S or VX,VZ@S
typedef struct cli_cue {
    char *name;
    double value, time;
    uint32_t index;
    cli_cue_kind kind;
    ossa_vec3 velocity;
} cli_cue;

typedef struct cli_cues {
    cli_cue *items; // in the order of time
    uint32_t count;
} cli_cues;

// The libraries of --library, and their clips after the model's own.
typedef struct cli_clips {
    ossa_model **sources;
    ossa_library **libraries;
    uint32_t library_count;
    const ossa_clip **items;
    uint32_t count;
} cli_clips;

typedef struct cli_player {
    ossa_model *model;
    cli_clips clips;
    ossa_character *character;
    const ossa_clip *clip; // NULL when a graph plays
    ossa_root root;
    ossa_motion origin; // where the clip has the character at the start
    double speed;
    double now;       // seconds since the start
    double travel[3]; // in double precision, so that days of steps add up
    double yaw;
    cli_cues inputs, added_events;
    uint32_t next_input;
    bool added_root;          // matching gave the model a root joint that FILE may lack
    double last_pose;         // seconds since the start
    ossa_event_buffer events; // of the whole run; their offsets count from its start
} cli_player;

// Each returns an exit status.
int cli_read_cues(const cli_call *call, cli_player *player);
int cli_bind_libraries(const cli_call *call, const ossa_model *model, cli_clips *clips);

void cli_free_cues(cli_cues *cues);
void cli_free_clips(cli_clips *clips);

// Returns an exit status. Close the player whatever it is.
int cli_player_open(const cli_call *call, cli_player *player);
void cli_player_close(cli_player *player);

// Each returns an exit status.
int cli_player_load_state(const cli_call *call, cli_player *player);
int cli_player_save_state(const cli_call *call, const cli_player *player);

void cli_player_advance_to(cli_player *player, double time);

// Seconds into the clip, when one plays.
float cli_player_clip_time(const cli_player *player);

// The pose as it is now, with all the travel so far in its root joint.
void cli_player_pose(cli_player *player, ossa_pose *pose);

// Reads a graph file, and prints the reason when that fails. Returns an exit status.
int cli_load_graph(const cli_call *call, const char *path, ossa_bytes *program);

// Prints the events, the root motion and the final states. Returns an exit status.
int cli_player_print(const cli_player *player, bool as_json);

#endif
