#include "deform/rig.h"

static ossa_bounds exact_bounds(test_rig *rig, const ossa_context *context, ossa_skinning skinning,
                                rig_output output) {
    ossa_deform_job job = rig_job(rig, skinning, (rig_output){.positions = output.positions});
    ossa_deform(context, rig->model, &job, rig->scratch);
    ossa_bounds bounds = ossa_bounds_empty();
    for (uint32_t i = 0; i < rig->mesh.vertex_count; i++) {
        bounds = ossa_bounds_add_point(bounds, output.positions[i]);
    }
    return bounds;
}

static void check_containment(rig_options options) {
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    test_rig rig = rig_create(options);
    rig_output output = rig_create_output(&rig);
    for (uint32_t round = 0; round < 600; round++) {
        rig_pose(&rig, (pose_kind)(round % POSE_KIND_COUNT), round % 3 == 0 ? 0 : OSSA_PI);
        ossa_skinning skinning = (ossa_skinning)(round % 2);
        const ossa_context *context = &contexts[test_random_below(&rig.random, context_count)];
        ossa_bounds found = ossa_deformed_bounds(rig.model, 0, rig.palette, rig.curves, skinning);
        ossa_bounds both = ossa_bounds_union(found, exact_bounds(&rig, context, skinning, output));
        assert_memory_equal(&both, &found, sizeof found);
    }
    rig_destroy(&rig);
}

// The fewer the vertices, the tighter the boxes, and the sooner a wrong margin shows.
TEST(bounds_hold_every_vertex) {
    for (uint32_t count = 1; count < 200; count += count) {
        for (uint32_t influences = 1; influences <= 8; influences += influences) {
            check_containment((rig_options){.vertex_count = count,
                                            .slot_count = 8,
                                            .influence_count = influences,
                                            .morph_count = count % 3 == 1 ? 3 : 0});
        }
    }
}

TEST(bounds_allow_for_rounding_far_from_the_origin) {
    for (uint32_t count = 1; count < 6; count++) {
        check_containment((rig_options){.vertex_count = count,
                                        .slot_count = 2,
                                        .influence_count = 2,
                                        .center = {3e4f, -2e5f, 7e4f}});
    }
}

TEST(bounds_are_tight_in_the_bind_pose) {
    test_rig rig =
        rig_create((rig_options){.vertex_count = 99, .slot_count = 5, .influence_count = 4});
    for (uint32_t slot = 0; slot < 5; slot++) {
        rig.palette[slot] = ossa_matrix_identity();
    }
    ossa_context context = ossa_context_fastest();
    ossa_bounds exact = exact_bounds(&rig, &context, OSSA_SKINNING_LINEAR, rig_create_output(&rig));
    for (int skinning = 0; skinning < 2; skinning++) {
        ossa_bounds found =
            ossa_deformed_bounds(rig.model, OSSA_NONE, rig.palette, NULL, (ossa_skinning)skinning);
        assert_vec3_near(found.min, exact.min, 1e-3);
        assert_vec3_near(found.max, exact.max, 1e-3);
    }
    assert_true(ossa_bounds_is_empty(
        ossa_deformed_bounds(rig.model, 1, rig.palette, NULL, OSSA_SKINNING_LINEAR)));
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_every_vertex),
        cmocka_unit_test(bounds_allow_for_rounding_far_from_the_origin),
        cmocka_unit_test(bounds_are_tight_in_the_bind_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
