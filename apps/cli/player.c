// Moves a player, and adds up what comes of that.
#include "cli/player.h"

#include <string.h>

static void add_motion(cli_player *player, ossa_motion motion) {
    double sine = sin(player->yaw), cosine = cos(player->yaw);
    player->travel[0] += cosine * motion.translation.x + sine * motion.translation.z;
    player->travel[1] += motion.translation.y;
    player->travel[2] += cosine * motion.translation.z - sine * motion.translation.x;
    player->yaw = remainder(player->yaw + motion.yaw, 2 * M_PI);
}

static void play_until(cli_player *player, double time) {
    double speed = fabs(player->speed);
    ossa_character_step(player->character, OSSA_STEP_ADVANCE, (time - player->now) * speed);
    add_motion(player, ossa_character_motion(player->character));

    ossa_event_buffer *all = &player->events, fired = ossa_character_events(player->character);
    uint32_t kept = 0;
    for (; kept < fired.count && all->count < all->capacity; kept++) {
        ossa_fired_event *event = &all->events[all->count++];
        *event = fired.events[kept];
        event->offset = player->now + event->offset / speed;
    }
    all->dropped += fired.dropped + (fired.count - kept);
    player->now = time;
}

// A step stops at each --set, --once and --steer, so that its size does not move them.
void cli_player_advance_to(cli_player *player, double time) {
    const ossa_graph *graph = ossa_character_graph(player->character);
    ossa_animator *animator = ossa_character_animator(player->character);
    for (; player->next_input < player->inputs.count; player->next_input++) {
        const cli_cue *cue = &player->inputs.items[player->next_input];
        if (cue->time > time) {
            break;
        }
        play_until(player, cue->time);
        if (cue->kind == CLI_CUE_STEER) {
            ossa_steering steering = ossa_steering_defaults();
            steering.velocity = cue->velocity;
            ossa_character_steer(player->character, &steering);
        } else if (cue->kind == CLI_CUE_ONCE) {
            ossa_animator_play_once(graph, animator, cue->index, NULL);
        } else {
            ossa_animator_set(graph, animator, cue->index, (float)cue->value);
        }
    }
    play_until(player, time);
}

float cli_player_clip_time(const cli_player *player) {
    ossa_clip_layer playing = {0};
    ossa_animator_clips(ossa_character_graph(player->character),
                        ossa_character_animator(player->character), 0, &playing, 1);
    return playing.time;
}

// Only a character that matches has feet to adjust.
void cli_player_pose(cli_player *player, ossa_pose *pose) {
    ossa_character_step(player->character, OSSA_STEP_SAMPLE | OSSA_STEP_QUERY | OSSA_STEP_ADJUST,
                        (player->now - player->last_pose) * fabs(player->speed));
    player->last_pose = player->now;
    memcpy(pose, ossa_character_pose(player->character), ossa_pose_size(player->model));
    const double *travel = player->travel;
    ossa_motion motion = {{(float)travel[0], (float)travel[1], (float)travel[2]},
                          (float)player->yaw};
    ossa_root_restore(player->model, player->root, ossa_motion_then(player->origin, motion), pose);
}
