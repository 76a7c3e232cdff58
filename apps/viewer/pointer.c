#include "viewer/pointer.h"

#include <string.h>

static void note_change(viewer_pointer *pointer, bool is_move) {
    bool merges = pointer->waiting_count == VIEWER_POINTER_CAPACITY ||
                  (pointer->waiting_count > 0 && is_move && pointer->last_was_move);
    pointer->waiting_count += !merges;
    pointer->waiting[pointer->waiting_count - 1] = pointer->latest;
    pointer->last_was_move = is_move;
}

void viewer_pointer_move(viewer_pointer *pointer, ossa_vec2 position) {
    pointer->latest.position = position;
    note_change(pointer, true);
}

void viewer_pointer_press(viewer_pointer *pointer, int button, bool down) {
    if (button >= 0 && button < UI_BUTTON_COUNT) {
        pointer->latest.down[button] = down;
        note_change(pointer, false);
    }
}

ui_pointer viewer_pointer_take(viewer_pointer *pointer) {
    if (pointer->waiting_count == 0) {
        return pointer->latest;
    }
    ui_pointer first = pointer->waiting[0];
    memmove(pointer->waiting, pointer->waiting + 1, --pointer->waiting_count * sizeof first);
    return first;
}
