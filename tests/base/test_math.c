// The scalar functions against the C library's, and rotations and matrices against hand results.
#include "support/support.h"

static const ossa_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

TEST(elementary_functions_match_the_c_library) {
    test_random random = {1};
    for (int i = 0; i < 2000; i++) {
        float angle = test_random_float(&random, -100, 100), unit = angle / 100;
        float run = test_random_float(&random, -3, 3);
        assert_near(ossa_sin(angle), sin((double)angle), 1e-7);
        assert_near(ossa_cos(angle), cos((double)angle), 1e-7);
        assert_near(ossa_atan2(unit, run), atan2((double)unit, (double)run), 3e-7);
        assert_near(ossa_acos(unit), acos((double)unit), 3e-7);
        assert_near(ossa_exp(angle / 2) / exp((double)angle / 2), 1, 2e-7);
    }
    assert_near(ossa_acos(1.5f), 0, 0);
    assert_near(ossa_atan2(0, 0), 0, 0);
}

TEST(a_product_applies_its_right_side_first) {
    ossa_quat about_z = ossa_quat_from_axis_angle(z_axis, OSSA_PI / 2);
    ossa_quat about_x = ossa_quat_from_axis_angle(x_axis, OSSA_PI / 2);
    assert_vec3_near(ossa_quat_rotate(about_z, x_axis), y_axis, 1e-6);
    assert_vec3_near(ossa_quat_rotate(ossa_quat_mul(about_x, about_z), x_axis), z_axis, 1e-6);
}

TEST(slerp_turns_evenly_and_the_short_way) {
    ossa_quat far = ossa_quat_from_axis_angle(y_axis, 3);
    ossa_quat negated = {-far.x, -far.y, -far.z, -far.w};
    ossa_quat fifth = {0, sinf(0.3f), 0, cosf(0.3f)};
    assert_rotation_near(ossa_quat_slerp(ossa_quat_identity(), far, 0.2f), fifth, 1e-6);
    assert_rotation_near(ossa_quat_slerp(ossa_quat_identity(), negated, 0.2f), fifth, 1e-6);
}

TEST(a_rotation_between_directions_joins_them_even_when_opposite) {
    test_random random = {2};
    for (int i = 0; i < 200; i++) {
        ossa_vec3 from = ossa_quat_rotate(test_random_rotation(&random), x_axis);
        ossa_vec3 to = i % 2 ? ossa_vec3_scale(from, -1)
                             : ossa_quat_rotate(test_random_rotation(&random), x_axis);
        ossa_quat turn = ossa_quat_between(ossa_vec3_scale(from, 3), to);
        assert_vec3_near(ossa_quat_rotate(turn, from), to, 1e-5);
    }
}

TEST(a_transform_scales_then_rotates_then_translates) {
    ossa_transform t = {{1, 2, 3}, ossa_quat_from_axis_angle(z_axis, OSSA_PI / 2), {2, 3, -4}};
    ossa_matrix expected = {{{0, -3, 0, 1}, {2, 0, 0, 2}, {0, 0, -4, 3}}};
    ossa_matrix m = ossa_matrix_from_transform(t), inverse;
    assert_matrix_near(m, expected, 1e-6);
    assert_near(ossa_matrix_determinant(&m), -24, 1e-4);
    assert_true(ossa_matrix_invert(&m, &inverse));
    assert_vec3_near(ossa_matrix_apply_point(&inverse, ossa_vec3_make(-2, 4, -1)),
                     ossa_vec3_make(1, 1, 1), 1e-6);
    assert_matrix_near(ossa_matrix_from_transform(ossa_matrix_to_transform(&m)), expected, 1e-5);
}

TEST(a_flat_matrix_has_no_inverse_but_a_finite_transform) {
    ossa_matrix flat = {{{0, 0, 0, 1}, {0, 2, 0, 0}, {0, 0, 0, 0}}}, inverse;
    assert_false(ossa_matrix_invert(&flat, &inverse));
    assert_matrix_near(inverse, ossa_matrix_identity(), 0);
    assert_matrix_near(ossa_matrix_from_transform(ossa_matrix_to_transform(&flat)), flat, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_match_the_c_library),
        cmocka_unit_test(a_product_applies_its_right_side_first),
        cmocka_unit_test(slerp_turns_evenly_and_the_short_way),
        cmocka_unit_test(a_rotation_between_directions_joins_them_even_when_opposite),
        cmocka_unit_test(a_transform_scales_then_rotates_then_translates),
        cmocka_unit_test(a_flat_matrix_has_no_inverse_but_a_finite_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
