// What the operations on clips share: lists of clips, and cutting one.
#ifndef OSSA_AUTHOR_EDIT_CLIPS_H
#define OSSA_AUTHOR_EDIT_CLIPS_H

#include "author/scene.h"
#include <ossa/edit.h>

// Validates the scene and the list, which may be NULL.
ossa_result ossa_check_clip_list(ossa_scene *scene, const ossa_clip_list *clips,
                                 ossa_report *report);

static inline uint32_t ossa_listed_count(const ossa_scene *scene, const ossa_clip_list *clips) {
    return clips ? clips->count : scene->clip_count;
}

static inline uint32_t ossa_listed_clip(const ossa_clip_list *clips, uint32_t place) {
    return clips ? clips->clips[place] : place;
}

// When the clip starts to move. Blender keys frame 1, or any later, at its own time, and glTF then
// holds the pose until that.
float ossa_first_key_time(const ossa_scene_clip *clip);

// `from` and `to` lie within the clip. The scene remembers running out of memory.
void ossa_trim_clip(ossa_scene *scene, ossa_scene_clip *clip, float from, float to);

#endif
