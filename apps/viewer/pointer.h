// Hands the mouse's events to the frames one change at a time. A slow frame would otherwise merge
// a release with the next press, or put a click where the mouse went afterwards.
#ifndef VIEWER_POINTER_H
#define VIEWER_POINTER_H

#include "viewer/ui/ui.h"

enum { VIEWER_POINTER_CAPACITY = 32 };

// Start from zeros. When it is full, the last two changes merge.
typedef struct viewer_pointer {
    ui_pointer latest;
    ui_pointer waiting[VIEWER_POINTER_CAPACITY];
    uint32_t waiting_count;
    bool last_was_move;
} viewer_pointer;

void viewer_pointer_move(viewer_pointer *pointer, ossa_vec2 position);

// A button that the interface does not use is ignored.
void viewer_pointer_press(viewer_pointer *pointer, int button, bool down);

// The state for the next frame.
ui_pointer viewer_pointer_take(viewer_pointer *pointer);

#endif
