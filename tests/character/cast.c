#include "character/cast.h"

#include "demo/graph.h"

enum { PONYTAIL_BONES = 3 };

test_cast cast;
static ossa_spring_bone ponytail[PONYTAIL_BONES];
static const ossa_spring_setup hair = {.bone_count = PONYTAIL_BONES, .bones = ponytail};

ossa_scene *cast_scene(void) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(demo_create_character(NULL, &scene, &report), &report);
    return scene;
}

ossa_model *cast_bake(ossa_scene *scene) {
    ossa_report report = {0};
    ossa_model *model;
    assert_ok(ossa_bake_model(scene, NULL, &model, &report), &report);
    ossa_scene_destroy(scene);
    return model;
}

int cast_create(void **state) {
    (void)state;
    ossa_scene *scene = cast_scene();
    for (uint32_t i = 0; i < PONYTAIL_BONES; i++) {
        ponytail[i] = ossa_spring_bone_defaults();
        ponytail[i].node = ossa_scene_find_node(scene, "ponytail_1") + i;
        ponytail[i].tail = scene->nodes[ponytail[i].node + 1].rest.translation;
    }
    cast.model = cast_bake(scene);
    ossa_context_options options = ossa_context_defaults();
    options.deterministic = true;
    return ossa_context_init(&options, &cast.context, NULL) != OSSA_OK ||
           demo_compile_graph(&cast.program, NULL) != OSSA_OK;
}

int cast_destroy(void **state) {
    (void)state;
    ossa_bytes_release(&cast.program);
    ossa_model_destroy(cast.model);
    return 0;
}

void cast_at_ground(void *ground, const ossa_ground_query *rays, uint32_t count,
                    ossa_ground_hit *hits) {
    test_ground *level = ground;
    level->call_count++;
    level->ray_count += count;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = (ossa_ground_hit){{rays[i].origin.x, level->height, rays[i].origin.z}, {0, 1, 0}};
    }
}

ossa_character_options cast_everything(test_ground *ground) {
    ossa_character_options options = ossa_character_defaults();
    options.context = &cast.context;
    options.graph = &cast.program;
    options.cast_ground = cast_at_ground;
    options.user = ground;
    options.springs = &hair;
    return options;
}

ossa_character *cast_character(const ossa_model *model, const ossa_character_options *options) {
    ossa_report report = {0};
    ossa_character *character;
    assert_ok(ossa_character_create(model, options, &character, &report), &report);
    return character;
}

void cast_run(ossa_character *character, uint32_t frame_count) {
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        ossa_character_update(character, FRAME);
    }
}

ossa_vec3 cast_position(const ossa_character *character, const char *socket) {
    ossa_matrix matrix;
    assert_true(ossa_character_socket(character, socket, &matrix));
    return ossa_matrix_column(&matrix, 3);
}

ossa_transform cast_placement(float x, float y, float z, float yaw) {
    return (ossa_transform){
        {x, y, z}, ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, yaw), {1, 1, 1}};
}
