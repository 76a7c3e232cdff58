// Retargeting for what attaches clips.
#ifndef OSSA_AUTHOR_RETARGET_CLIPS_H
#define OSSA_AUTHOR_RETARGET_CLIPS_H

#include "author/attach/names.h"
#include <ossa/attach.h>

// As ossa_scene_retarget_clips, through a copier that has been set up. `label` may be NULL.
ossa_result ossa_copy_retargeted(ossa_clip_copier *copier, const uint32_t *clips, uint32_t count,
                                 const ossa_retargeter *retargeter, const char *label);

#endif
