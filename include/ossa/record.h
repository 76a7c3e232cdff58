// Turns poses that were computed at run time back into a clip of a scene. Link ossa::author.
#ifndef OSSA_RECORD_H
#define OSSA_RECORD_H

#include <ossa/pose.h>
#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_recording {
    const char *name;
    uint32_t frame_count; // at least 1
    const float *times;   // seconds, never decreasing
    const void *poses;    // frame_count poses, ossa_pose_size bytes apart
} ossa_recording;

// Adds the recording as the scene's last clip, with linear keys for whatever leaves its rest value.
// The poses belong to `model`, which must have been baked from `scene`.
OSSA_API ossa_result ossa_scene_add_recording(ossa_scene *scene, const ossa_model *model,
                                              const ossa_recording *recording, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
