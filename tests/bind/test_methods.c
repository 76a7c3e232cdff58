// What each method gives on shapes whose right answer is known, and on broken ones.
#include "bind/shapes.h"

#include <string.h>

static const ossa_bone limb[] = {{{0, 0, 0}, {0, 1, 0}, 0}, {{0, 1, 0}, {0, 2, 0}, 1}};
static const ossa_bind_method smooth_methods[] = {OSSA_BIND_HEAT, OSSA_BIND_VOXEL};

static shape *create_limb(uint32_t steps) {
    shape *s = shape_create();
    shape_add_tube(s, V(0, 0, 0), V(0, 2, 0), steps, 0.2f, true);
    return s;
}

// Well away from the joint, the limb's vertices follow the bone that they are around.
static void check_limb(const shape *s, uint32_t count) {
    for (uint32_t v = 0; v < count; v++) {
        if (fabsf(s->positions[v].y - 1) > 0.6f) {
            assert_near(shape_weight(s, v, s->positions[v].y > 1), 1, 0.02);
        }
    }
}

// Along a tube of radius r, -w'' + (4 / r²) w = (4 / r²) p has w = exp(-2 |y| / r) / 2 on the far
// side of a step in p. Then 0.02 is taken off both weights.
TEST(heat_matches_the_solution_on_a_tube) {
    shape *s = create_limb(200);
    shape_bind(s, limb, 2, NULL);
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        float y = s->positions[v].y - 1;
        float faint = fmaxf(expf(-2 * fabsf(y) / 0.2f) / 2 - 0.02f, 0) / 0.96f;
        assert_near(shape_weight(s, v, y < 0), faint, 0.005);
    }
    assert_string_equal(s->log.warnings, "");
    test_free(s);
}

TEST(nearest_matches_a_plain_search) {
    test_random random = {7};
    ossa_bone bones[20];
    ossa_vec3 points[1001];
    uint16_t slots[COUNT(points)];
    for (uint16_t b = 0; b < (uint16_t)COUNT(bones); b++) {
        bones[b].head = test_random_vec3(&random, -1, 1);
        bones[b].tail = ossa_vec3_add(bones[b].head, test_random_vec3(&random, -0.3f, 0.3f));
        bones[b].slot = b;
    }
    bones[3].tail = bones[3].head;
    for (uint32_t p = 0; p < COUNT(points); p++) { // in clumps, so that bones get culled
        points[p] = p % 128 ? ossa_vec3_add(points[p - 1], test_random_vec3(&random, -0.03f, 0.03f))
                            : test_random_vec3(&random, -1, 1);
    }
    ossa_bind_nearest(points, COUNT(points), bones, COUNT(bones), slots);
    for (uint32_t p = 0; p < COUNT(points); p++) {
        float least = INFINITY, chosen = INFINITY;
        for (uint32_t i = 0; i < COUNT(bones) * 101; i++) {
            ossa_bone bone = bones[i / 101];
            ossa_vec3 on = ossa_vec3_lerp(bone.head, bone.tail, (float)(i % 101) / 100);
            float distance = ossa_vec3_distance(on, points[p]);
            least = fminf(least, distance);
            chosen = bone.slot == slots[p] ? fminf(chosen, distance) : chosen;
        }
        assert_near(chosen, least, 0.003);
    }
    points[0].x = NAN;
    ossa_bind_nearest(points, 1, bones + 5, 4, slots);
    assert_int_equal(slots[0], 5);
    ossa_bind_nearest(points, 1, NULL, 0, slots);
    assert_int_equal(slots[0], 0);
}

// The left chain runs along the inner wall, so it is the nearest to much of the right arm.
TEST(the_arms_of_a_u_take_nothing_from_each_other) {
    ossa_vec3 path[73];
    for (uint32_t i = 0; i < 31; i++) {
        path[i] = V(-0.24f, 2 - (float)i / 15, 0);
        path[72 - i] = V(0.24f, 2 - (float)i / 15, 0);
    }
    for (uint32_t i = 1; i < 12; i++) {
        float angle = OSSA_PI * (float)i / 12;
        path[30 + i] = V(-0.24f * cosf(angle), -0.24f * sinf(angle), 0);
    }
    const ossa_bone chains[] = {{{-0.1f, 0, 0}, {-0.1f, 1, 0}, 0},
                                {{-0.1f, 1, 0}, {-0.1f, 2, 0}, 1},
                                {{0.28f, 0, 0}, {0.28f, 1, 0}, 2},
                                {{0.28f, 1, 0}, {0.28f, 2, 0}, 3}};
    shape *s = shape_create();
    shape_add_path(s, path, COUNT(path), 0.18f, true);
    for (ossa_bind_method method = OSSA_BIND_HEAT; method <= OSSA_BIND_VOXEL; method++) {
        ossa_bind_options options = with_method(method);
        shape_bind(s, chains, 4, &options);
        float crossed = 0;
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            uint32_t other = s->positions[v].x < 0 ? 2 : 0;
            if (s->positions[v].y > 0.7f) {
                crossed += shape_weight(s, v, other) + shape_weight(s, v, other + 1);
            }
        }
        assert_true(method == OSSA_BIND_NEAREST ? crossed > 10 : crossed == 0);
    }
    test_free(s);
}

TEST(a_hand_beside_a_thigh_takes_nothing_from_it) {
    const ossa_bone bones[] = {{{0, 0, 0}, {0, 1, 0}, 0}, {{0.4f, 0.3f, 0}, {0.4f, 0.7f, 0}, 1}};
    for (uint32_t m = 0; m < COUNT(smooth_methods); m++) {
        shape *s = shape_create();
        shape_add_tube(s, bones[0].head, bones[0].tail, 20, 0.3f, true);
        uint32_t thigh_count = s->vertex_count;
        shape_add_tube(s, bones[1].head, bones[1].tail, 8, 0.04f, true);
        ossa_bind_options options = with_method(smooth_methods[m]);
        shape_bind(s, bones, 2, &options);
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            assert_near(shape_weight(s, v, v >= thigh_count), 1, 0);
        }
        test_free(s);
    }
}

// The second cube, over the limb's end, is hidden from every bone.
TEST(detached_cubes_follow_what_is_beside_them) {
    for (uint32_t m = 0; m < COUNT(smooth_methods); m++) {
        shape *s = shape_create();
        shape_add_tube(s, V(0, 0, 0), V(0, 2.2f, 0), 22, 0.2f, true);
        uint32_t first = s->vertex_count;
        shape_add_cube(s, V(0.5f, 0.2f, 0), 0.1f);
        shape_add_cube(s, V(0, 2.5f, 0), 0.1f);
        ossa_bind_options options = with_method(smooth_methods[m]);
        shape_bind(s, limb, 2, &options);
        for (uint32_t v = first; v < s->vertex_count; v++) {
            assert_near(shape_weight(s, v, s->positions[v].y > 1), 1, 0.02);
        }
        assert_contains(s->log.warnings, "of the mesh's 3 pieces");
        assert_contains(s->log.warnings, "follow the nearest solved surface");
        test_free(s);
    }
}

// A hollow limb: its outside cannot see past its inside, which is the same piece and faces the
// bones.
TEST(a_double_wall_is_bound_through_its_lining) {
    shape *s = shape_create();
    shape_add_tube(s, V(0, 0, 0), V(0, 2, 0), 20, 0.2f, false);
    uint32_t lining = s->vertex_count, first_triangle = s->triangle_count;
    shape_add_tube(s, V(0, 0, 0), V(0, 2, 0), 20, 0.17f, false);
    for (uint32_t t = first_triangle; t < s->triangle_count; t++) {
        uint32_t *corners = &s->indices[t * 3], first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    for (uint32_t i = 0; i < TUBE_SIDES; i++) {
        uint32_t next = (i + 1) % TUBE_SIDES;
        shape_add_triangle(s, next, i, lining + i);
        shape_add_triangle(s, next, lining + i, lining + next);
    }
    for (uint32_t m = 0; m < COUNT(smooth_methods); m++) {
        ossa_bind_options options = with_method(smooth_methods[m]);
        shape_bind(s, limb, 2, &options);
        check_limb(s, s->vertex_count);
    }
    test_free(s);
}

// Distances to the bones' middles would give most of the long bone's flesh to the short one.
TEST(a_long_bone_keeps_its_flesh_beside_a_short_one) {
    const ossa_bone bones[] = {{{0, 0, 0}, {0, 1.8f, 0}, 0}, {{0, 1.8f, 0}, {0, 2, 0}, 1}};
    shape *s = shape_create();
    shape_add_tube(s, V(0, 0, 0), V(0, 2, 0), 100, 0.05f, true);
    for (ossa_bind_method method = OSSA_BIND_HEAT; method <= OSSA_BIND_VOXEL; method++) {
        ossa_bind_options options = with_method(method);
        shape_bind(s, bones, 2, &options);
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            if (fabsf(s->positions[v].y - 1.8f) > 0.11f) {
                assert_near(shape_weight(s, v, s->positions[v].y > 1.8f), 1, 0.02);
            }
        }
    }
    test_free(s);
}

TEST(scale_changes_nothing) {
    const ossa_vec3 path[] = {{0, 0, 0},       {0, 0.4f, 0},    {0, 0.8f, 0},   {0.1f, 1.1f, 0},
                              {0.3f, 1.3f, 0}, {0.6f, 1.6f, 0}, {0.9f, 1.9f, 0}};
    const float scales[] = {1, 0.001f, 1000};
    shape *reference = shape_create();
    for (uint32_t run = 0; run < 3 * COUNT(scales); run++) {
        shape *s = shape_create();
        shape_add_path(s, path, COUNT(path), 0.2f, true);
        float scale = scales[run % 3];
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            s->positions[v] = ossa_vec3_scale(s->positions[v], scale);
        }
        ossa_bind_joint joints[] = {{.parent = OSSA_NONE}, {.position = {0, scale, 0}}};
        ossa_bind_mesh mesh = shape_mesh(s);
        ossa_bone bones[4];
        uint32_t count;
        assert_int_equal(ossa_bind_find_bones(&mesh, joints, 2, NULL, bones, &count, NULL),
                         OSSA_OK);
        ossa_bind_options options = with_method((ossa_bind_method)(run / 3));
        shape_bind(s, bones, count, &options);
        *reference = scale == 1 ? *s : *reference;
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            assert_near(shape_weight(s, v, 1), shape_weight(reference, v, 1), 1e-3);
        }
        test_free(s);
    }
    test_free(reference);
}

TEST(seams_and_winding_change_nothing) {
    shape *whole = create_limb(20), *split = shape_create();
    shape_bind(whole, limb, 2, NULL);
    for (uint32_t i = 0; i < whole->triangle_count * 3; i++) {
        shape_add_vertex(split, whole->positions[whole->indices[i]]);
        if (i % 3 == 2) {
            shape_add_triangle(split, i, i - 1, i - 2);
        }
    }
    shape_bind(split, limb, 2, NULL);
    for (uint32_t v = 0; v < split->vertex_count; v++) {
        assert_near(shape_weight(split, v, 0), shape_weight(whole, whole->indices[v], 0), 1e-5);
        for (uint32_t other = 0; other < v; other++) {
            if (whole->indices[other] == whole->indices[v]) {
                assert_near(shape_weight(split, v, 0), shape_weight(split, other, 0), 0);
            }
        }
    }
    test_free(whole);
    test_free(split);
}

TEST(holes_fins_slivers_and_stray_points_do_no_harm) {
    shape *s = create_limb(20);
    test_random random = {3};
    for (uint32_t i = 0; i < 30; i++) {
        uint32_t *corners = &s->indices[test_random_below(&random, 600) * 3];
        ossa_vec3 a = s->positions[corners[0]], b = s->positions[corners[1]];
        shape_add_triangle(s, corners[0], corners[1], shape_add_vertex(s, V(a.x * 1.3f, a.y, a.z)));
        shape_add_triangle(s, corners[0], corners[1],
                           shape_add_vertex(s, ossa_vec3_lerp(a, b, 0.5f)));
        shape_add_triangle(s, corners[2], corners[1], corners[0]);
        shape_add_vertex(s, V(0.3f, a.y, 0.3f));
        uint32_t *hole = &s->indices[test_random_below(&random, 600) * 3];
        hole[1] = hole[0];
    }
    for (uint32_t m = 0; m < COUNT(smooth_methods); m++) {
        ossa_bind_options options = with_method(smooth_methods[m]);
        shape_bind(s, limb, 2, &options);
        check_limb(s, s->vertex_count);
    }
    test_free(s);
}

TEST(hundreds_of_loose_pieces_are_all_bound) {
    shape *s = shape_create();
    for (uint32_t i = 0; i < 300; i++) {
        float angle = (float)i * 2.4f;
        shape_add_cube(s, V(0.2f * cosf(angle), (float)i / 150, 0.2f * sinf(angle)), 0.02f);
    }
    for (ossa_bind_method method = OSSA_BIND_HEAT; method <= OSSA_BIND_VOXEL; method++) {
        ossa_bind_options options = with_method(method);
        shape_bind(s, limb, 2, &options);
        check_limb(s, s->vertex_count);
    }
    test_free(s);
}

TEST(bones_outside_the_mesh_still_bind_it) {
    const ossa_bone bones[] = {{{0.5f, 0, 0}, {0.5f, 1, 0}, 0}, {{0.5f, 1, 0}, {0.5f, 2, 0}, 1}};
    shape *s = create_limb(20);
    for (ossa_bind_method method = OSSA_BIND_HEAT; method <= OSSA_BIND_VOXEL; method++) {
        ossa_bind_options options = with_method(method);
        shape_bind(s, bones, 2, &options);
        assert_near(shape_weight(s, 0, 0), 1, 0.1);
        assert_near(shape_weight(s, s->vertex_count - 1, 1), 1, 0.1);
    }
    test_free(s);
}

TEST(clothing_moves_like_the_body_under_it) {
    for (uint32_t m = 0; m < COUNT(smooth_methods); m++) {
        shape *s = create_limb(40);
        uint32_t first = s->vertex_count;
        shape_add_tube(s, V(0, 0, 0), V(0, 2, 0), 40, 0.22f, false);
        ossa_bind_options options = with_method(smooth_methods[m]);
        shape_bind(s, limb, 2, &options);
        for (uint32_t v = first; v < s->vertex_count; v++) {
            assert_near(shape_weight(s, v, 0), shape_weight(s, v - first, 0), 0.06);
        }
        test_free(s);
    }
}

TEST(random_tangles_get_valid_weights) {
    test_random random = {11};
    for (uint32_t round = 0; round < 45; round++) {
        shape *s = shape_create();
        float size = powf(10, test_random_float(&random, -30, 30));
        for (uint32_t v = test_random_below(&random, 40); v > 0; v--) {
            ossa_vec3 p = test_random_vec3(&random, -size, size);
            shape_add_vertex(s, V(p.x, round % 4 ? p.y : 0, round % 2 ? p.z : 0));
        }
        for (uint32_t t = test_random_below(&random, 2 * s->vertex_count + 1); t > 0; t--) {
            uint32_t a = test_random_below(&random, s->vertex_count);
            uint32_t b = test_random_below(&random, s->vertex_count);
            shape_add_triangle(s, a, b, test_random_below(&random, s->vertex_count));
        }
        ossa_bone bones[6];
        for (uint16_t b = 0; b < (uint16_t)COUNT(bones); b++) {
            bones[b].head = test_random_vec3(&random, -2 * size, 2 * size);
            bones[b].tail = b % 2 ? bones[b].head : test_random_vec3(&random, -1, 1);
            bones[b].slot = (uint16_t)(b * 13107);
        }
        ossa_bind_options options = with_method((ossa_bind_method)(round % 3));
        options.voxel_resolution = 8;
        options.smoothing = round % 5 ? 0 : size;
        options.symmetry = round % 7 ? OSSA_SYMMETRY_NONE : OSSA_SYMMETRY_X;
        shape_bind(s, bones, COUNT(bones), &options);
        test_free(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_matches_the_solution_on_a_tube),
        cmocka_unit_test(nearest_matches_a_plain_search),
        cmocka_unit_test(the_arms_of_a_u_take_nothing_from_each_other),
        cmocka_unit_test(a_hand_beside_a_thigh_takes_nothing_from_it),
        cmocka_unit_test(detached_cubes_follow_what_is_beside_them),
        cmocka_unit_test(a_double_wall_is_bound_through_its_lining),
        cmocka_unit_test(a_long_bone_keeps_its_flesh_beside_a_short_one),
        cmocka_unit_test(scale_changes_nothing),
        cmocka_unit_test(seams_and_winding_change_nothing),
        cmocka_unit_test(holes_fins_slivers_and_stray_points_do_no_harm),
        cmocka_unit_test(hundreds_of_loose_pieces_are_all_bound),
        cmocka_unit_test(bones_outside_the_mesh_still_bind_it),
        cmocka_unit_test(clothing_moves_like_the_body_under_it),
        cmocka_unit_test(random_tangles_get_valid_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
