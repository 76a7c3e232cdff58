// The built-in character, as the tests of ossa_character need it.
#ifndef TESTS_CHARACTER_CAST_H
#define TESTS_CHARACTER_CAST_H

#include "demo/demo.h"
#include "support/support.h"
#include <ossa/ossa.h>

#define FRAME (1.0 / 60)

typedef struct test_cast {
    ossa_model *model;
    ossa_bytes program;
    ossa_context context; // deterministic
} test_cast;

extern test_cast cast;

// For cmocka_run_group_tests.
int cast_create(void **state);
int cast_destroy(void **state);

// The caller may edit it, and then gives it up to cast_bake.
ossa_scene *cast_scene(void);
ossa_model *cast_bake(ossa_scene *scene);

// Level ground at `height`. It counts its calls and rays.
typedef struct test_ground {
    float height;
    uint32_t call_count, ray_count;
} test_ground;

void cast_at_ground(void *ground, const ossa_ground_query *rays, uint32_t count,
                    ossa_ground_hit *hits);

// The graph, feet on that ground, and a swinging ponytail.
ossa_character_options cast_everything(test_ground *ground);

ossa_character *cast_character(const ossa_model *model, const ossa_character_options *options);
void cast_run(ossa_character *character, uint32_t frame_count);
ossa_vec3 cast_position(const ossa_character *character, const char *socket);
ossa_transform cast_placement(float x, float y, float z, float yaw);

#endif
