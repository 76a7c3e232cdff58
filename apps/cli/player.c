// Moves a player, and adds up what comes of that.
#include "cli/player.h"

static ossa_motion advance_clip(cli_player *player, double seconds, ossa_event_buffer *events) {
    ossa_sweep sweep = ossa_playhead_advance(&player->playhead, seconds);
    ossa_collect_clip_events(player->clip, &sweep, 1, events);
    ossa_collect_events(player->clip_events, player->added_events.count, &sweep, 1, events);
    return ossa_root_motion(player->model, player->clip, player->root, &sweep);
}

static void add_motion(cli_player *player, ossa_motion motion) {
    double sine = sin(player->yaw), cosine = cos(player->yaw);
    player->travel[0] += cosine * motion.translation.x + sine * motion.translation.z;
    player->travel[1] += motion.translation.y;
    player->travel[2] += cosine * motion.translation.z - sine * motion.translation.x;
    player->yaw = remainder(player->yaw + motion.yaw, 2 * M_PI);
}

static void play_until(cli_player *player, double time) {
    ossa_event_buffer *all = &player->events;
    ossa_event_buffer fired = {.events = all->events + all->count,
                               .capacity = all->capacity - all->count};
    double seconds = time - player->now;
    add_motion(player, player->clip ? advance_clip(player, seconds, &fired)
                                    : ossa_animator_advance(
                                          &player->context, player->graph, player->animator,
                                          seconds * player->speed, &fired, player->scratch));
    for (uint32_t e = 0; e < fired.count; e++) {
        double offset = fired.events[e].offset;
        fired.events[e].offset = player->now + (player->clip ? offset : offset / player->speed);
    }
    all->count += fired.count;
    all->dropped += fired.dropped;
    player->now = time;
}

// A step stops at each --set, so that its size does not move them.
void cli_player_advance_to(cli_player *player, double time) {
    for (; player->next_setting < player->settings.count; player->next_setting++) {
        const cli_cue *setting = &player->settings.items[player->next_setting];
        if (setting->time > time) {
            break;
        }
        play_until(player, setting->time);
        ossa_animator_set(player->graph, player->animator, setting->parameter,
                          (float)setting->value);
    }
    play_until(player, time);
}

void cli_player_pose(const cli_player *player, ossa_pose *pose) {
    if (player->clip) {
        float time = ossa_playhead_time(&player->playhead);
        ossa_sample(&player->context, player->model, player->clip, time, pose);
        ossa_root_remove(player->model, player->clip, player->root, time, pose);
    } else {
        ossa_animator_pose(&player->context, player->graph, player->animator, pose,
                           player->scratch);
    }
    const double *travel = player->travel;
    ossa_motion motion = {{(float)travel[0], (float)travel[1], (float)travel[2]},
                          (float)player->yaw};
    ossa_root_restore(player->model, player->root, ossa_motion_then(player->origin, motion), pose);
}
