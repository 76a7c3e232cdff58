// The steps from a model back to a scene. The scene remembers running out of memory.
#ifndef OSSA_AUTHOR_UNBAKE_H
#define OSSA_AUTHOR_UNBAKE_H

#include "author/scene.h"
#include <ossa/mesh.h>

// One of the model's meshes, with its arrays in the arena. Check that for failure.
ossa_scene_primitive ossa_unbake_primitive(const ossa_model *model, uint32_t mesh,
                                           ossa_arena *arena);

// The scene must have its nodes, meshes and curves.
ossa_result ossa_unbake_clips(const ossa_model *model, ossa_scene *scene, ossa_report *report);

#endif
