// One file on its way into a scene: the memory, the first failure and the limit on work.
//
// A failure is remembered, and what would have been read is then empty. So a reader asks
// ossa_import_ok before it uses new memory and in its loops, and passes no results around.
#ifndef OSSA_IO_COMMON_IMPORT_H
#define OSSA_IO_COMMON_IMPORT_H

#include "author/scene.h"
#include "io/common/text.h"
#include "io/input.h"

typedef struct ossa_import {
    const ossa_input *input;
    ossa_scene *scene;
    ossa_report *report;
    ossa_arena arena;   // until the import ends
    ossa_arena scratch; // until ossa_import_clear_scratch
    ossa_result failure;
    uint64_t work_left;
    struct ossa_omission {
        const char *what;
        uint32_t count;
    } omissions[16];
} ossa_import;

// Calls `read`, warns of what it left out, and frees its memory.
ossa_result ossa_import_run(const ossa_input *input, ossa_scene *scene, ossa_report *report,
                            void (*read)(ossa_import *import));

static inline bool ossa_import_ok(const ossa_import *import) {
    return import->failure == OSSA_OK && !import->arena.failed && !import->scratch.failed &&
           !ossa_scene_storage_of(import->scene)->arena.failed;
}

// Both do nothing after a failure.
void ossa_import_fail(ossa_import *import, ossa_result result, const char *format, ...)
    OSSA_PRINTF(3, 4);
#define OSSA_IMPORT_WARN(import, ...)                                                              \
    ossa_warn(ossa_import_ok(import) ? (import)->report : NULL, __VA_ARGS__)

// Counts a thing that ossa has no place for. `what` is a plural, and a literal.
void ossa_import_leave_out(ossa_import *import, const char *what);

// Instances, repeated curves and compression let a small file ask for any amount of work. Code
// that multiplies what is in the file pays here first, with about a step for each number that it
// handles. Returns ossa_import_ok.
bool ossa_import_spend(ossa_import *import, uint64_t steps);

void ossa_import_clear_scratch(ossa_import *import);

#define OSSA_IMPORT_NEW(import, type, count) OSSA_ARENA_NEW(&(import)->arena, type, count)
#define OSSA_SCRATCH_NEW(import, type, count) OSSA_ARENA_NEW(&(import)->scratch, type, count)

// An array that grows in an arena. Start from zeros.
#define OSSA_LIST(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        size_t capacity;                                                                           \
    }

// Appends the last argument, unless memory runs out.
// NOLINTBEGIN(bugprone-sizeof-expression): items may be pointers
#define OSSA_LIST_ADD(arena, list, ...)                                                            \
    do {                                                                                           \
        void *grown_ = (list).count < (list).capacity                                              \
                           ? (void *)(list).items                                                  \
                           : ossa_arena_grow(arena, (void *)(list).items, (list).count,            \
                                             &(list).capacity, sizeof((list).items[0]));           \
        if (grown_) {                                                                              \
            (list).items = grown_;                                                                 \
            (list).items[(list).count] = __VA_ARGS__;                                              \
            (list).count++;                                                                        \
        }                                                                                          \
    } while (0)
// NOLINTEND(bugprone-sizeof-expression)

#endif
