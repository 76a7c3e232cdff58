// A character's saves and snapshots. The target signs each input itself, since a stranger can too.
#include "fuzz/exercise.h"

#include "base/hash.h"
#include <ossa/graph_file.h>
#include <ossa/history.h>
#include <stdlib.h>
#include <string.h>

static ossa_character *create(void) {
    static ossa_model *model;
    ossa_report report = {0};
    ossa_bytes program;
    ossa_character *character = NULL;
    ossa_character_options options = ossa_character_defaults();
    options.graph = &program;
    bool made = (model || ossa_load_model(FUZZ_ROOT "/tests/data/release-0.1/demo.ossa", NULL,
                                          &model, &report) == OSSA_OK) &&
                ossa_load_graph(FUZZ_ROOT "/fuzz/seeds/everything.json", NULL, &program, &report) ==
                    OSSA_OK &&
                ossa_character_create(model, &options, &character, &report) == OSSA_OK;
    exercise_expect(made, report.message);
    ossa_bytes_release(&program);
    return character;
}

// What loads must also play, and write bytes that load again.
static void play_on(ossa_character *character) {
    static uint8_t bytes[1 << 16];
    ossa_character_update(character, 0.02);
    ossa_character_play_once(character, "wave", "neck", NULL);
    ossa_character_update(character, 0.02);
    size_t size = ossa_character_save(character, bytes, sizeof bytes);
    exercise_expect(ossa_character_load(character, bytes, size, NULL) == OSSA_OK,
                    "a save was refused");
    size = ossa_character_snapshot(character, bytes, sizeof bytes);
    exercise_expect(ossa_character_load_snapshot(character, bytes, size, NULL) == OSSA_OK,
                    "a snapshot was refused");
}

static void put(uint8_t *at, uint64_t value, int byte_count) {
    for (int i = 0; i < byte_count; i++) {
        at[i] = (uint8_t)(value >> 8 * i);
    }
}

static void try_save(ossa_character *character, uint8_t *bytes, size_t size) {
    put(bytes + 8, size, 4);
    put(bytes + 12, ossa_hash(0, bytes + 16, size - 16), 4);
    if (ossa_character_load(character, bytes, size, NULL) == OSSA_OK) {
        play_on(character);
    }
}

static void try_snapshot(ossa_character *character, uint8_t *bytes, size_t size) {
    put(bytes + size - 2, ossa_hash(ossa_character_fingerprint(character), bytes, size - 2) >> 48,
        2);
    if (ossa_character_load_snapshot(character, bytes, size, NULL) != OSSA_OK) {
        return;
    }
    play_on(character);
    ossa_history *history;
    exercise_expect(ossa_history_create(character, NULL, &history, NULL) == OSSA_OK, "no history");
    for (int i = 0; i < 2; i++) {
        ossa_history_add(history, character, 0.05 * i, ossa_transform_identity(), bytes, size,
                         NULL);
        ossa_history_play(history, character, 0.02 * i - 0.001);
    }
    ossa_history_destroy(history);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static ossa_character *character;
    character = character ? character : create();
    uint8_t *bytes = memcpy(exercise_memory(size, 1), data, size);
    if (ossa_is_save(bytes, size) && size >= 16) {
        try_save(character, bytes, size);
    } else if (size > 2) {
        try_snapshot(character, bytes, size);
    }
    free(bytes);
    return 0;
}
