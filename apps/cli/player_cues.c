// The options of `ossa play` that happen at a time: --set, --once and --event.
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

static int read_cues(const cli_call *call, const char *option, cli_cues *cues) {
    bool has_value = strcmp(option, "set") == 0;
    size_t cursor = 0;
    for (const char *text; (text = cli_next(call, option, &cursor));) {
        cli_cue cue = {.plays_once = strcmp(option, "once") == 0};
        bool valid = parse_cue(text, has_value, &cue);
        uint32_t place = cues->count++;
        for (; place > 0 && cues->items[place - 1].time > cue.time; place--) {
            cues->items[place] = cues->items[place - 1];
        }
        cues->items[place] = cue;
        if (!valid) {
            return cli_wrong_usage(call, "--%s takes %s%s@SECONDS, not \"%s\"", option,
                                   cue.plays_once ? "CLIP" : "NAME", has_value ? "=VALUE" : "",
                                   text);
        }
    }
    return CLI_DONE;
}

int cli_read_cues(const cli_call *call, cli_player *player) {
    player->inputs.items = cli_allocate(call->argument_count, sizeof(cli_cue));
    player->added_events.items = cli_allocate(call->argument_count, sizeof(cli_cue));
    int status = read_cues(call, "set", &player->inputs);
    status = status == CLI_DONE ? read_cues(call, "once", &player->inputs) : status;
    return status == CLI_DONE ? read_cues(call, "event", &player->added_events) : status;
}

void cli_free_cues(cli_cues *cues) {
    for (uint32_t c = 0; c < cues->count; c++) {
        free(cues->items[c].name);
    }
    free(cues->items);
}
