// Automatic framing, which needs no GPU.
#include "demo/demo.h"
#include "render/shot.h"
#include "support/support.h"

#include <ossa/bake.h>
#include <stdlib.h>

static ossa_model *character;

static int create_character(void **state) {
    (void)state;
    ossa_scene *scene;
    bool failed = demo_create_character(NULL, &scene, NULL) != OSSA_OK ||
                  demo_add_routine(scene) == OSSA_NONE ||
                  ossa_bake_model(scene, NULL, &character, NULL) != OSSA_OK;
    ossa_scene_destroy(scene);
    return failed;
}

static int destroy_character(void **state) {
    (void)state;
    ossa_model_destroy(character);
    return 0;
}

static render_shot *create_shot(const char *clip, float aspect, uint32_t count) {
    render_shot_options options = render_shot_defaults();
    options.clip = ossa_model_find_clip(character, clip);
    assert_true(options.clip != OSSA_NONE);
    options.aspect = aspect;
    options.character_count = count;
    render_shot *shot;
    assert_int_equal(render_shot_create(character, &options, &shot, NULL), OSSA_OK);
    return shot;
}

// 0 in the middle of the picture, and 1 at its edge.
static float off_center(const render_camera *camera, float aspect, ossa_vec3 point) {
    render_axes axes = render_axes_along(ossa_vec3_sub(camera->target, camera->eye));
    ossa_vec3 offset = ossa_vec3_sub(point, camera->eye);
    float half_height = ossa_vec3_dot(offset, axes.forward) * tanf(camera->field_of_view / 2);
    assert_true(half_height > 0);
    return fmaxf(fabsf(ossa_vec3_dot(offset, axes.right)) / aspect,
                 fabsf(ossa_vec3_dot(offset, axes.up))) /
           half_height;
}

static float furthest_vertex(const render_frame *frame, float aspect) {
    uint32_t count = ossa_model_mesh(character, 0).vertex_count;
    ossa_vec3 *positions = malloc(count * sizeof *positions);
    void *scratch = malloc(ossa_deform_scratch_size(character));
    assert_non_null(positions);
    ossa_context context = ossa_context_fastest();
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = frame->poses.palettes;
    job.positions.data = positions;
    ossa_deform(&context, character, &job, scratch);
    float furthest = 0;
    for (uint32_t vertex = 0; vertex < count; vertex += 7) {
        furthest = fmaxf(furthest, off_center(&frame->camera, aspect, positions[vertex]));
    }
    free(scratch);
    free(positions);
    return furthest;
}

TEST(every_moment_is_in_the_picture_and_fills_it) {
    for (uint32_t clip = 0; clip < ossa_model_clip_count(character); clip++) {
        ossa_clip_info info = ossa_clip_describe(ossa_model_clip(character, clip));
        float aspect = clip % 2 ? 0.6f : 1.8f;
        render_shot *shot = create_shot(info.name, aspect, 1);
        float furthest = 0;
        for (int i = 0; i <= 23; i++) {
            render_frame frame = render_shot_frame(shot, info.duration * (float)i / 23);
            furthest = fmaxf(furthest, furthest_vertex(&frame, aspect));
            assert_near(frame.floor_height, 0, 0.002);
        }
        assert_true(furthest > 0.65f && furthest < 1);
        render_shot_destroy(shot);
    }
}

TEST(a_walk_loops_unseen) {
    render_shot *shot = create_shot("walk", 1, 1);
    render_frame first = render_shot_frame(shot, 0);
    render_frame last = render_shot_frame(shot, 1);
    assert_vec3_near(ossa_vec3_sub(last.camera.eye, first.camera.eye),
                     ossa_vec3_make(0, 0, DEMO_WALK_SPEED), 0.002);
    float tile_count = DEMO_WALK_SPEED / last.floor_tile;
    assert_near(tile_count, roundf(tile_count), 0.01);
    render_shot_destroy(shot);
}

TEST(a_crowd_is_in_the_picture_apart_and_out_of_step) {
    const uint32_t counts[] = {2, 21, 300};
    for (int i = 0; i < 3; i++) {
        render_shot *shot = create_shot("idle", 1, counts[i]);
        render_frame frame = render_shot_frame(shot, 1);
        assert_int_equal(frame.crowd_count, counts[i]);
        for (uint32_t a = 0; a < counts[i]; a++) {
            assert_true(off_center(&frame.camera, 1, frame.crowd[a].position) < 1);
            for (uint32_t b = 0; b < a; b++) {
                assert_true(ossa_vec3_distance(frame.crowd[a].position, frame.crowd[b].position) >
                            0.7f);
                assert_true(frame.crowd[a].layers[0].time != frame.crowd[b].layers[0].time);
            }
        }
        render_shot_destroy(shot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_moment_is_in_the_picture_and_fills_it),
        cmocka_unit_test(a_walk_loops_unseen),
        cmocka_unit_test(a_crowd_is_in_the_picture_apart_and_out_of_step),
    };
    return cmocka_run_group_tests(tests, create_character, destroy_character);
}
