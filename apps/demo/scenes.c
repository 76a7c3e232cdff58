#include "demo/scenes.h"

void demo_add_skinned_mesh(ossa_scene *scene, const ossa_scene_mesh *mesh) {
    ossa_scene_node node = ossa_scene_node_defaults();
    node.name = mesh->name;
    node.mesh = ossa_scene_add_mesh(scene, mesh);
    node.skin = 0;
    ossa_scene_add_node(scene, &node);
}

ossa_result demo_create_scene(void (*fill)(ossa_scene *scene), const ossa_allocator *allocator,
                              ossa_scene **scene, ossa_report *report) {
    ossa_result result = ossa_scene_create(allocator, scene, report);
    if (result != OSSA_OK) {
        return result;
    }
    fill(*scene);
    result = ossa_scene_validate(*scene, report);
    if (result == OSSA_OK) {
        result = ossa_scene_bind_skin(*scene, 0, report);
    }
    if (result != OSSA_OK) {
        ossa_scene_destroy(*scene);
        *scene = NULL;
    }
    return result;
}
