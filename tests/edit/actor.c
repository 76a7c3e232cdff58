#include "edit/actor.h"

#include "author/tracks.h"

enum { MAX_NODES = 64 };

ossa_scene *test_actor(const char *clip) {
    ossa_scene *scene;
    assert_edits(demo_create_character(NULL, &scene, NULL));
    uint32_t index = ossa_scene_find_clip(scene, clip);
    assert_edits(ossa_edit_keep(scene, &(ossa_clip_list){&index, 1}, NULL));
    assert_true(scene->node_count < MAX_NODES);
    return scene;
}

void test_capture(ossa_scene *scene, float seconds, float travel, ossa_transform placement) {
    ossa_arena arena = {0};
    ossa_times times = {.arena = &arena};
    for (int frame = 0; frame <= (int)roundf(seconds * 30); frame++) {
        ossa_times_add(&times, (float)frame / 30);
    }
    uint32_t root = ossa_scene_find_node(scene, "root"), hips = ossa_scene_find_node(scene, "hips");
    float lap = scene->clips[0].duration, stride = test_place_at(scene, "root", lap).z;
    ossa_transform *keys = OSSA_ARENA_NEW(&arena, ossa_transform, times.count * MAX_NODES);
    for (uint32_t frame = 0; frame < times.count; frame++) {
        ossa_transform locals[MAX_NODES];
        ossa_scene_sample(scene, 0, fmodf(times.seconds[frame], lap), locals);
        locals[root] = ossa_transform_identity();
        ossa_vec3 place = locals[hips].translation;
        place.z += travel * stride * times.seconds[frame] / lap;
        locals[hips].translation =
            ossa_vec3_add(placement.translation, ossa_quat_rotate(placement.rotation, place));
        locals[hips].rotation = ossa_quat_mul(placement.rotation, locals[hips].rotation);
        for (uint32_t node = 0; node < scene->node_count; node++) {
            keys[node * times.count + frame] = locals[node];
        }
    }
    scene->clips[0] = (ossa_scene_clip){.name = "take", .duration = roundf(seconds * 30) / 30};
    for (uint32_t node = 0; node < scene->node_count; node++) {
        ossa_scene_add_motion(scene, 0, node, &times, keys + node * times.count);
    }
    ossa_arena_release(&arena);
}

ossa_matrix test_joint_at(const ossa_scene *scene, const char *name, float time) {
    ossa_transform locals[MAX_NODES];
    ossa_matrix worlds[MAX_NODES];
    ossa_scene_sample(scene, 0, time, locals);
    assert_edits(ossa_scene_compose(scene, locals, worlds, NULL));
    uint32_t node = ossa_scene_find_node(scene, name);
    assert_true(node < scene->node_count);
    return worlds[node];
}

ossa_vec3 test_place_at(const ossa_scene *scene, const char *name, float time) {
    ossa_matrix joint = test_joint_at(scene, name, time);
    return ossa_matrix_column(&joint, 3);
}
