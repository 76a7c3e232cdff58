#include "io/common/import.h"

#include <stdarg.h>
#include <stdio.h>

// A few seconds' worth for any file, and more for a large one.
static const uint64_t base_steps = 1U << 28, steps_for_each_byte = 512;

void ossa_import_fail(ossa_import *import, ossa_result result, const char *format, ...) {
    if (!ossa_import_ok(import)) {
        return;
    }
    char message[OSSA_MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    import->failure = OSSA_FAIL(import->report, result, "%s", message);
}

void ossa_import_leave_out(ossa_import *import, const char *what) {
    for (size_t o = 0; o < OSSA_COUNT_OF(import->omissions); o++) {
        struct ossa_omission *omission = &import->omissions[o];
        if (!omission->what || strcmp(omission->what, what) == 0) {
            *omission = (struct ossa_omission){what, omission->count + 1};
            return;
        }
    }
}

static void warn_of_omissions(const ossa_import *import) {
    char list[OSSA_MESSAGE_CAPACITY] = "";
    for (size_t o = 0; o < OSSA_COUNT_OF(import->omissions) && import->omissions[o].what; o++) {
        size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s (%u)", o > 0 ? ", " : "",
                 import->omissions[o].what, import->omissions[o].count);
    }
    if (list[0]) {
        OSSA_IMPORT_WARN(import, "left out: %s", list);
    }
}

bool ossa_import_spend(ossa_import *import, uint64_t steps) {
    if (steps > import->work_left) {
        ossa_import_fail(import, OSSA_ERROR_LIMIT,
                         "the file's instances, repeats or compression expand past the limit for "
                         "a file of its size: export less of it at a time");
        return false;
    }
    import->work_left -= steps;
    return ossa_import_ok(import);
}

void ossa_import_clear_scratch(ossa_import *import) {
    import->arena.failed |= import->scratch.failed;
    ossa_arena_release(&import->scratch);
}

ossa_result ossa_import_run(const ossa_input *input, ossa_scene *scene, ossa_report *report,
                            void (*read)(ossa_import *import)) {
    ossa_import import = {.input = input,
                          .scene = scene,
                          .report = report,
                          .arena = {.allocator = input->options.allocator},
                          .scratch = {.allocator = input->options.allocator},
                          .work_left = base_steps + steps_for_each_byte * input->size};
    read(&import);
    warn_of_omissions(&import);
    if (import.failure == OSSA_OK && !ossa_import_ok(&import)) {
        import.failure = OSSA_OUT_OF_MEMORY(report);
    }
    ossa_arena_release(&import.scratch);
    ossa_arena_release(&import.arena);
    return import.failure;
}
