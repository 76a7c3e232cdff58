// --load-state and --save-state of `ossa play`.
#include "cli/output.h"
#include "cli/player.h"

#include <errno.h>
#include <ossa/save.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STATE_BYTES = 64 << 20 };

int cli_player_load_state(const cli_call *call, cli_player *player) {
    const char *path = cli_text(call, "load-state");
    FILE *file = fopen(path, "rb");
    uint8_t *bytes = cli_allocate(MAX_STATE_BYTES, 1);
    size_t size = file ? fread(bytes, 1, MAX_STATE_BYTES, file) : 0;
    int status;
    if (!file || ferror(file)) {
        status = cli_fail("cannot read %s: %s", path, strerror(errno));
    } else {
        status = cli_check(
            call, path,
            (ossa_is_save(bytes, size) ? ossa_character_load : ossa_character_load_snapshot)(
                player->character, bytes, size, call->report));
    }
    if (file) {
        fclose(file);
    }
    free(bytes);

    // A recording goes on from where the saved run had come to.
    ossa_transform place = ossa_character_placement(player->character);
    ossa_motion so_far = {place.translation, 2 * ossa_atan2(place.rotation.y, place.rotation.w)};
    player->origin = ossa_motion_then(player->origin, so_far);
    return status;
}

int cli_player_save_state(const cli_call *call, const cli_player *player) {
    size_t (*write)(const ossa_character *, void *, size_t) =
        cli_has(call, "compact") ? ossa_character_snapshot : ossa_character_save;
    size_t size = write(player->character, NULL, 0);
    void *bytes = cli_allocate(size, 1);
    write(player->character, bytes, size);
    int status = cli_save(cli_text(call, "save-state"), bytes, size);
    free(bytes);
    return status;
}
