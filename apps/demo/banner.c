// The smallest scene that shows skinning: a strip on two joints.
#include "demo/demo.h"
#include "demo/figure.h"
#include "demo/scenes.h"

enum { BASE, TIP };
enum { STRIPE_COUNT = 8, KEY_COUNT = 33 };

static demo_vertex stripe_vertex(const void *shape, float u, float v) {
    uint32_t stripe = *(const uint32_t *)shape;
    float height = 2 * ((float)stripe + v) / STRIPE_COUNT;
    float weight = demo_ease(0.4f, 1.6f, height);
    return (demo_vertex){.position = {0.5f * u - 0.25f, height, 0},
                         .color = demo_color(stripe % 2 ? TRIM_COLOR : SWEATER_COLOR),
                         .slots = {BASE, TIP},
                         .weights = {1 - weight, weight}};
}

static void draw_stripes(demo_surface *surface) {
    for (uint32_t stripe = 0; stripe < STRIPE_COUNT; stripe++) {
        demo_add_grid(surface, &(demo_grid){4, 3, false, stripe_vertex, &stripe});
    }
}

// The tip swings one way and then the other in four seconds.
static void add_swing(ossa_scene *scene, const char *name, ossa_vec3 axis, float degrees) {
    float times[KEY_COUNT];
    ossa_quat rotations[KEY_COUNT];
    for (uint32_t key = 0; key < KEY_COUNT; key++) {
        float phase = (float)key / (KEY_COUNT - 1);
        times[key] = 4 * phase;
        rotations[key] =
            ossa_quat_from_axis_angle(axis, demo_radians(degrees) * ossa_sin(2 * OSSA_PI * phase));
    }
    ossa_scene_channel channel = {.target = TIP,
                                  .path = OSSA_PATH_ROTATION,
                                  .key_count = KEY_COUNT,
                                  .times = times,
                                  .float_count = 4 * KEY_COUNT,
                                  .values = (const float *)rotations};
    ossa_scene_add_clip(scene,
                        &(ossa_scene_clip){.name = name, .channel_count = 1, .channels = &channel});
}

static void fill(ossa_scene *scene) {
    const uint32_t joints[] = {BASE, TIP};
    ossa_scene_add_joint(scene, "base", OSSA_NONE, ossa_vec3_make(0, 0, 0));
    ossa_scene_add_joint(scene, "tip", BASE, ossa_vec3_make(0, 1, 0));
    ossa_scene_add_skin(scene, &(ossa_scene_skin){.slot_count = 2, .nodes = joints});

    demo_surface strip = {0};
    draw_stripes(&strip);
    if (!demo_surface_allocate(&strip, scene)) {
        return;
    }
    draw_stripes(&strip);
    ossa_material material = ossa_material_defaults();
    material.double_sided = true;
    ossa_scene_primitive primitive = demo_surface_primitive(&strip);
    primitive.material = ossa_scene_add_material(scene, &material);
    ossa_scene_mesh mesh = {.name = "banner", .primitive_count = 1, .primitives = &primitive};
    demo_add_skinned_mesh(scene, &mesh);

    add_swing(scene, "bend", ossa_vec3_make(0, 0, 1), 80);
    add_swing(scene, "twist", ossa_vec3_make(0, 1, 0), 160);
}

ossa_result demo_create_banner(const ossa_allocator *allocator, ossa_scene **scene,
                               ossa_report *report) {
    return demo_create_scene(fill, allocator, scene, report);
}
