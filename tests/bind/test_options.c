// The options, weight transfer, and how a call fails.
#include "bind/shapes.h"

#include <string.h>

static const ossa_bone limb[] = {{{0, 0, 0}, {0, 1, 0}, 0}, {{0, 1, 0}, {0, 2, 0}, 1}};

static shape *create_limb(uint32_t steps, float radius) {
    shape *s = shape_create();
    shape_add_tube(s, V(0, 0, 0), V(0, 2, 0), steps, radius, false);
    return s;
}

// The bones are short beside the radius, so many reach each vertex. At a seam, the weights would
// jump by the same amount however close the vertices were.
TEST(the_influence_limit_leaves_no_seam) {
    ossa_bone bones[20];
    for (uint16_t b = 0; b < (uint16_t)COUNT(bones); b++) {
        bones[b] = (ossa_bone){{0, 0.1f * (float)b, 0}, {0, 0.1f * (float)(b + 1), 0}, b};
    }
    ossa_bind_options options = ossa_bind_defaults();
    options.max_influences = 2;
    float steps[2];
    for (uint32_t fine = 0; fine < 2; fine++) {
        shape *s = create_limb(fine ? 480 : 120, 0.3f);
        shape_bind(s, bones, COUNT(bones), NULL);
        assert_true(s->weights[s->vertex_count / 2 * SHAPE_INFLUENCES + 3] > 0);
        shape_bind(s, bones, COUNT(bones), &options);
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            assert_near(s->weights[v * SHAPE_INFLUENCES + 2], 0, 0);
        }
        steps[fine] = shape_steepest_step(s, COUNT(bones));
        test_free(s);
    }
    assert_true(steps[1] < steps[0] / 2);
}

// Blurring a step over the distance r leaves exp(-|y| / r) / 2 on its far side, less 0.02.
TEST(smoothing_blurs_over_the_distance_given) {
    shape *s = create_limb(201, 0.2f);
    ossa_bind_options options = with_method(OSSA_BIND_NEAREST);
    options.smoothing = 0.15f;
    shape_bind(s, limb, 2, &options);
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        float y = s->positions[v].y - 1;
        assert_near(shape_weight(s, v, y < 0),
                    fmaxf(expf(-fabsf(y) / 0.15f) / 2 - 0.02f, 0) / 0.96f, 0.005);
    }
    test_free(s);
}

static float asymmetry(const shape *s) {
    float worst = 0;
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        uint32_t image = (40 - v / TUBE_SIDES) * TUBE_SIDES + v % TUBE_SIDES;
        worst = fmaxf(worst, fabsf(shape_weight(s, v, 1) - shape_weight(s, image, 2)));
    }
    return worst;
}

TEST(symmetry_makes_both_sides_agree) {
    const ossa_bone bones[] = {{{3, 0, 0}, {3, 0.05f, 0}, 0},
                               {{3.4f, 0, 0}, {4, 0, 0}, 1},
                               {{2.6f, 0, 0}, {2.4f, 0, 0}, 2},
                               {{3, 0.05f, 0}, {3.3f, 0.05f, 0}, 0}};
    shape *s = shape_create();
    shape_add_tube(s, V(2, 0, 0), V(4, 0, 0), 40, 0.2f, false);
    ossa_bind_options options = ossa_bind_defaults();
    shape_bind(s, bones, COUNT(bones), &options);
    assert_true(asymmetry(s) > 0.1f);
    options.symmetry = OSSA_SYMMETRY_X;
    shape_bind(s, bones, COUNT(bones), &options);
    assert_near(asymmetry(s), 0, 1e-4);
    options.symmetry = OSSA_SYMMETRY_Z;
    shape_add_cube(s, V(3, 0, 1), 0.1f);
    shape_bind(s, bones, COUNT(bones), &options);
    assert_contains(s->log.warnings, "8 vertices and 0 bones have no mirror image");
    test_free(s);
}

TEST(locked_vertices_stay_and_their_neighbours_blend_in) {
    static bool locked[SHAPE_CAPACITY];
    const uint32_t ring = 25 * TUBE_SIDES;
    for (ossa_bind_method method = OSSA_BIND_HEAT; method <= OSSA_BIND_VOXEL; method++) {
        shape *s = create_limb(100, 0.2f);
        for (uint32_t v = ring; v < ring + TUBE_SIDES; v++) {
            locked[v] = true;
            memcpy(&s->slots[v * SHAPE_INFLUENCES], (uint16_t[]){9, 1}, 2 * sizeof *s->slots);
            memcpy(&s->weights[v * SHAPE_INFLUENCES], (float[]){0.99f, 0.01f}, 2 * sizeof(float));
        }
        ossa_bind_options options = with_method(method);
        options.locked = locked;
        options.smoothing = method == OSSA_BIND_HEAT ? 0 : 0.1f;
        shape_bind(s, limb, 2, &options);
        assert_near(shape_weight(s, ring, 9), 0.99f, 0);
        assert_near(shape_weight(s, ring, 1), 0.01f, 0);
        assert_near(shape_weight(s, ring + 5 * TUBE_SIDES, 9), expf(-1), 0.03);
        assert_near(shape_weight(s, s->vertex_count - 1, 9), 0, 0);
        test_free(s);
    }
}

// The body's weights rise evenly with its height.
static shape *create_graded_body(void) {
    shape *body = create_limb(7, 0.2f);
    for (uint32_t v = 0; v < body->vertex_count; v++) {
        body->slots[v * SHAPE_INFLUENCES + 1] = 5;
        body->weights[v * SHAPE_INFLUENCES + 1] = body->positions[v].y / 2;
        body->weights[v * SHAPE_INFLUENCES] = 1 - body->positions[v].y / 2;
    }
    return body;
}

static ossa_result transfer(shape *s, shape *body, const ossa_bind_options *options) {
    ossa_bind_mesh mesh = shape_mesh(s), body_mesh = shape_mesh(body);
    ossa_bind_weights weights = shape_weights(s), body_weights = shape_weights(body);
    return ossa_bind_transfer(&mesh, &body_mesh, &body_weights, options, &weights,
                              test_report_init(&s->log));
}

TEST(transfer_interpolates_the_body) {
    shape *body = create_graded_body(), *sleeve = create_limb(50, 0.22f);
    assert_int_equal(transfer(sleeve, body, NULL), OSSA_OK);
    shape_check_weights(sleeve);
    for (uint32_t v = 0; v < sleeve->vertex_count; v++) {
        assert_near(shape_weight(sleeve, v, 5), sleeve->positions[v].y / 2, 1e-5);
        sleeve->positions[v].x += 100;
    }
    assert_string_equal(sleeve->log.warnings, "");
    assert_int_equal(transfer(sleeve, body, NULL), OSSA_OK);
    shape_check_weights(sleeve);
    assert_contains(sleeve->log.warnings, "no vertex lies close to the body");
    test_free(body);
    test_free(sleeve);
}

TEST(a_skirt_blends_between_the_legs) {
    shape *legs = shape_create(), *skirt = create_limb(20, 0.5f);
    shape_add_tube(legs, V(-0.3f, 0, 0), V(-0.3f, 2, 0), 4, 0.19f, false);
    shape_add_tube(legs, V(0.3f, 0, 0), V(0.3f, 2, 0), 4, 0.19f, false);
    for (uint32_t v = 0; v < legs->vertex_count; v++) {
        legs->slots[v * SHAPE_INFLUENCES] = legs->positions[v].x > 0;
        legs->weights[v * SHAPE_INFLUENCES] = 1;
    }
    assert_int_equal(transfer(skirt, legs, NULL), OSSA_OK);
    assert_near(shape_weight(skirt, 0, 0), 1, 0);
    assert_near(shape_weight(skirt, TUBE_SIDES / 4, 0), 0.5, 0.01);
    assert_true(shape_steepest_step(skirt, 2) < 0.2f);
    test_free(legs);
    test_free(skirt);
}

typedef struct watcher {
    uint32_t call_count, cancel_at;
    float done;
} watcher;

static bool watch(void *user, float done) {
    watcher *w = user;
    assert_true(done >= w->done && done <= 1);
    w->done = done;
    return ++w->call_count != w->cancel_at;
}

// Method 3 stands for transfer. A failure must leave the weights as they were.
static ossa_result run_everything(shape *s, shape *body, uint32_t method,
                                  ossa_bind_options options) {
    ossa_bind_mesh mesh = shape_mesh(s);
    ossa_bind_weights weights = shape_weights(s);
    options.method = (ossa_bind_method)(method % 3);
    options.voxel_resolution = 8;
    options.smoothing = 0.1f;
    options.symmetry = OSSA_SYMMETRY_X;
    s->weights[0] = -1;
    ossa_result result = method == 3 ? transfer(s, body, &options)
                                     : ossa_bind(&mesh, limb, 2, &options, &weights, NULL);
    assert_true((result == OSSA_OK) == (s->weights[0] > 0));
    return result;
}

TEST(every_report_of_progress_can_cancel_and_every_allocation_can_fail) {
    shape *s = create_limb(4, 0.2f), *body = create_graded_body();
    shape_add_cube(s, V(1, 1, 0), 0.1f);
    for (uint32_t method = 0; method <= 3; method++) {
        watcher whole = {0};
        test_memory used = {0};
        ossa_bind_options options = ossa_bind_defaults();
        options.allocator = test_allocator(&used);
        options.on_progress = watch;
        options.user = &whole;
        assert_int_equal(run_everything(s, body, method, options), OSSA_OK);
        assert_true(whole.call_count > 2 && whole.done == 1);
        for (size_t n = used.allocation_count, call = 1; call <= whole.call_count + n; call++) {
            bool cancels = call <= whole.call_count;
            watcher w = {.cancel_at = cancels ? (uint32_t)call : 0};
            test_memory memory = {.fail_at = cancels ? 0 : call - whole.call_count};
            options.allocator = test_allocator(&memory);
            options.user = &w;
            assert_int_equal(run_everything(s, body, method, options),
                             cancels ? OSSA_ERROR_CANCELLED : OSSA_ERROR_OUT_OF_MEMORY);
            assert_int_equal(memory.live_count, 0);
        }
    }
    test_free(s);
    test_free(body);
}

static void check_refused(shape *s, const ossa_bone *bones, uint32_t count,
                          ossa_bind_options options, const char *message) {
    ossa_bind_mesh mesh = shape_mesh(s);
    ossa_bind_weights weights = shape_weights(s);
    ossa_report report = {0};
    assert_int_equal(ossa_bind(&mesh, bones, count, &options, &weights, &report),
                     OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, message);
}

TEST(bad_input_is_refused_with_its_place) {
    static const bool locked[SHAPE_CAPACITY] = {[3] = true};
    shape *s = create_limb(2, 0.2f);
    ossa_bind_options fine = ossa_bind_defaults(), options = fine;
    check_refused(s, limb, 0, fine, "no bones");
    check_refused(s, &(ossa_bone){.tail = {INFINITY, 0, 0}}, 1, fine, "bones[0]");
    options.locked = locked;
    check_refused(s, limb, 2, options, "locked vertex 3");
    options.smoothing = NAN;
    check_refused(s, limb, 2, options, "smoothing");
    options.max_influences = 33;
    check_refused(s, limb, 2, options, "max_influences is 33");
    s->indices[4] = 999;
    check_refused(s, limb, 2, fine, "mesh.indices[4] is 999");
    s->positions[2].y = NAN;
    check_refused(s, limb, 2, fine, "mesh.positions[2]");
    test_free(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_influence_limit_leaves_no_seam),
        cmocka_unit_test(smoothing_blurs_over_the_distance_given),
        cmocka_unit_test(symmetry_makes_both_sides_agree),
        cmocka_unit_test(locked_vertices_stay_and_their_neighbours_blend_in),
        cmocka_unit_test(transfer_interpolates_the_body),
        cmocka_unit_test(a_skirt_blends_between_the_legs),
        cmocka_unit_test(every_report_of_progress_can_cancel_and_every_allocation_can_fail),
        cmocka_unit_test(bad_input_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
