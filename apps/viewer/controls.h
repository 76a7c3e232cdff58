// What the user sees and handles, each part in a file of its own. Call them in every frame of the
// interface.
#ifndef VIEWER_CONTROLS_H
#define VIEWER_CONTROLS_H

#include "viewer/session.h"

typedef enum viewer_grip {
    VIEWER_GRIP_NONE,
    VIEWER_GRIP_ORBIT,
    VIEWER_GRIP_PAN,
    VIEWER_GRIP_RING,
    VIEWER_GRIP_TARGET
} viewer_grip;

// What the interface remembers from one frame to the next. Start from zeros.
typedef struct viewer_controls {
    viewer_grip grip;  // what the mouse is dragging
    float dragged;     // how far, since the button went down
    int ring;          // the axis
    ossa_vec2 tangent; // the way in the window that turns it forward

    bool reveal_joint; // scrolls the tree to the selection
    bool shows_help;
    char clip_search[64], joint_search[64];
} viewer_controls;

enum { VIEWER_STEPS_A_SECOND = 30 };

// Each stands inside a panel.
void viewer_show_file(viewer_session *session);
void viewer_show_animation(viewer_session *session, viewer_controls *controls);
void viewer_show_morphs(viewer_session *session);
void viewer_show_joints(viewer_session *session, viewer_controls *controls);
void viewer_show_overlays(viewer_session *session);
void viewer_show_weights(viewer_session *session);
void viewer_show_crowd(viewer_session *session);
void viewer_show_switches(viewer_session *session, viewer_controls *controls);
void viewer_show_timeline(viewer_session *session);
void viewer_show_help(void);

// Lays all of them out, and returns the part of the window that is left for the picture.
ui_rect viewer_show_panels(viewer_session *session, viewer_controls *controls);

// The mouse in the picture, and then the rings and the target that it can take hold of.
void viewer_handle_mouse(viewer_session *session, viewer_controls *controls,
                         const viewer_lens *lens);
void viewer_draw_handles(const viewer_session *session, const viewer_controls *controls,
                         const viewer_lens *lens);

// `key` is GLFW's.
void viewer_handle_key(viewer_session *session, viewer_controls *controls, int key);

// Pauses, and moves by that many steps of a thirtieth of a second.
void viewer_step(viewer_session *session, int count);

// These two keep to what is possible: rays meet only what the GPU has deformed.
void viewer_use_cpu(viewer_session *session, bool on_cpu);
void viewer_use_rays(viewer_session *session, bool ray_traced);

// A name to show: its own, or else the kind of thing and its index, written to `buffer`.
enum { VIEWER_LABEL_CAPACITY = 32 };
const char *viewer_label(const char *name, const char *kind, uint32_t index,
                         char buffer[VIEWER_LABEL_CAPACITY]);

#endif
