// Puts the character's skeleton, mesh, morphs and clips together in a scene.
#include "demo/demo.h"
#include "demo/posing.h"
#include "demo/scenes.h"

static void draw_figure(demo_surface *surface) {
    demo_add_face(surface, (demo_expression){0, 0});
    demo_add_head(surface);
    demo_add_body(surface);
}

// The face is the figure's first vertices, so a morph is another face less that one.
static ossa_scene_morph face_morph(ossa_scene *scene, const demo_surface *figure,
                                   demo_expression expression) {
    demo_surface face = {0};
    demo_add_face(&face, expression);
    if (!demo_surface_allocate(&face, scene)) {
        return (ossa_scene_morph){0};
    }
    demo_add_face(&face, expression);
    for (uint32_t v = 0; v < face.vertex_count; v++) {
        face.positions[v] = ossa_vec3_sub(face.positions[v], figure->positions[v]);
    }
    return (ossa_scene_morph){.count = face.vertex_count, .positions = face.positions};
}

static void add_mesh(ossa_scene *scene) {
    demo_surface figure = {0};
    draw_figure(&figure);
    if (!demo_surface_allocate(&figure, scene)) {
        return;
    }
    draw_figure(&figure);

    static const char *const MORPH_NAMES[] = {"blink", "smile"};
    ossa_scene_morph morphs[2];
    morphs[0] = face_morph(scene, &figure, (demo_expression){.blink = 1});
    morphs[1] = face_morph(scene, &figure, (demo_expression){.smile = 1});

    ossa_material material = ossa_material_defaults();
    material.name = "character";
    material.metallic = 0;
    material.roughness = 0.65f;

    ossa_scene_primitive primitive = demo_surface_primitive(&figure);
    primitive.material = ossa_scene_add_material(scene, &material);
    primitive.morph_count = COUNT_OF(morphs);
    primitive.morphs = morphs;
    demo_add_skinned_mesh(scene, &(ossa_scene_mesh){.name = "character",
                                                    .primitive_count = 1,
                                                    .primitives = &primitive,
                                                    .morph_count = COUNT_OF(morphs),
                                                    .morph_names = MORPH_NAMES});
}

static void fill(ossa_scene *scene) {
    demo_add_skeleton(scene);
    add_mesh(scene);
    demo_record(scene, &DEMO_IDLE);
    demo_record_gait(scene, &DEMO_WALK);
    demo_record_gait(scene, &DEMO_RUN);
    demo_record(scene, &DEMO_WAVE);
    demo_record(scene, &DEMO_GET_UP);
}

ossa_result demo_create_character(const ossa_allocator *allocator, ossa_scene **scene,
                                  ossa_report *report) {
    return demo_create_scene(fill, allocator, scene, report);
}
