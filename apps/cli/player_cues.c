// The options of `ossa play` that happen at a time: --set, --once, --steer and --event.
#include "cli/output.h"
#include "cli/player.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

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

static bool parse_velocity(cli_cue *cue) {
    char *comma = strchr(cue->name, ',');
    if (!comma) {
        return false;
    }
    *comma = 0;
    double x, z;
    if (!cli_parse_number(cue->name, &x) || !cli_parse_number(comma + 1, &z) || hypot(x, z) > 1e6) {
        return false;
    }
    cue->velocity = (ossa_vec3){(float)x, 0, (float)z};
    return true;
}

static int read_cues(const cli_call *call, cli_cue_kind kind, cli_cues *cues) {
    static const char *const options[] = {"set", "once", "steer", "event"};
    static const char *const forms[] = {"NAME=VALUE", "CLIP", "VX,VZ", "NAME"};
    size_t cursor = 0;
    for (const char *text; (text = cli_next(call, options[kind], &cursor));) {
        cli_cue cue = {.kind = kind};
        bool valid = parse_cue(text, kind == CLI_CUE_SET, &cue) &&
                     (kind != CLI_CUE_STEER || parse_velocity(&cue));
        uint32_t place = cues->count++;
        for (; place > 0 && cues->items[place - 1].time > cue.time; place--) {
            cues->items[place] = cues->items[place - 1];
        }
        cues->items[place] = cue;
        if (!valid) {
            return cli_wrong_usage(call, "--%s takes %s@SECONDS, not \"%s\"", options[kind],
                                   forms[kind], text);
        }
    }
    return CLI_DONE;
}

int cli_read_cues(const cli_call *call, cli_player *player) {
    player->inputs.items = cli_allocate(call->argument_count, sizeof(cli_cue));
    player->added_events.items = cli_allocate(call->argument_count, sizeof(cli_cue));
    int status = CLI_DONE;
    for (cli_cue_kind kind = 0; kind <= CLI_CUE_EVENT && status == CLI_DONE; kind++) {
        status =
            read_cues(call, kind, kind == CLI_CUE_EVENT ? &player->added_events : &player->inputs);
    }
    return status;
}

void cli_free_cues(cli_cues *cues) {
    for (uint32_t c = 0; c < cues->count; c++) {
        free(cues->items[c].name);
    }
    free(cues->items);
}
