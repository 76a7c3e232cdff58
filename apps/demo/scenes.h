// What the built-in scenes share: each is one mesh on one skin.
#ifndef DEMO_SCENES_H
#define DEMO_SCENES_H

#include <ossa/scene.h>

// Adds the mesh on a node of its own.
void demo_add_skinned_mesh(ossa_scene *scene, const ossa_scene_mesh *mesh);

// Fills a new scene, binds its skin and validates it. A failure leaves NULL.
ossa_result demo_create_scene(void (*fill)(ossa_scene *scene), const ossa_allocator *allocator,
                              ossa_scene **scene, ossa_report *report);

#endif
