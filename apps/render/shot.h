// Plays a clip on one character or a crowd, and frames it: a camera that shows every pose and
// follows a clip that travels, over the character's own floor.
#ifndef RENDER_SHOT_H
#define RENDER_SHOT_H

#include "render/render.h"

typedef struct render_shot render_shot;

typedef struct render_shot_options {
    uint32_t clip; // OSSA_NONE for the rest pose
    bool still;    // frames only the moment `time`, and not the whole clip
    float time;
    uint32_t character_count; // more than one are animated on the GPU
    float aspect;             // the picture's width over its height
    float yaw, pitch;         // as for render_camera_fit, from the model's front
    float zoom;               // 1 shows everything
    ossa_skinning skinning;
    bool skeleton; // over the meshes; a model that has none always shows it
} render_shot_options;

render_shot_options render_shot_defaults(void);

// The model must outlive the shot.
ossa_result render_shot_create(const ossa_model *model, const render_shot_options *options,
                               render_shot **shot, ossa_report *report);

// Accepts NULL.
void render_shot_destroy(render_shot *shot);

// The frame's pointers last until the next call. `time` clamps to the clip.
render_frame render_shot_frame(render_shot *shot, float time);

#endif
