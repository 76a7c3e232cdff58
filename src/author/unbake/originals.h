// The baked clips that a scene was made from. Baking one again would add to its error, so a clip
// that has not been changed keeps its bytes.
#ifndef OSSA_AUTHOR_UNBAKE_ORIGINALS_H
#define OSSA_AUTHOR_UNBAKE_ORIGINALS_H

#include "asset/clip.h"
#include "author/scene.h"

// Copies the model's clips, which must be the scene's and in its order. The scene remembers running
// out of memory.
void ossa_keep_originals(ossa_scene *scene, const ossa_model *model);

// What one of the scene's clips was made from, if it still plays the same on this skeleton.
const ossa_baked_clip *ossa_find_original(const ossa_scene *scene, const ossa_scene_clip *clip,
                                          const ossa_baked_skeleton *skeleton);

#endif
