// What reducing, stripping and baking again must not lose.
#include "demo/demo.h"
#include "support/random_scene.h"

#include <ossa/constraints.h>
#include <ossa/humanoid.h>
#include <ossa/mesh.h>
#include <ossa/ragdoll.h>
#include <ossa/reduce.h>
#include <ossa/springs.h>
#include <string.h>

static ossa_scene *create_demo(void) {
    ossa_scene *scene;
    assert_int_equal(demo_create_character(NULL, &scene, NULL), OSSA_OK);
    scene->clip_count = 1;
    return scene;
}

static ossa_attachment attachment_of(const ossa_model *model, uint32_t tag) {
    assert_true(ossa_model_find_attachment(model, tag) != OSSA_NONE);
    return ossa_model_attachment(model, ossa_model_find_attachment(model, tag));
}

static const char *node_name(const ossa_model *model, uint32_t node) {
    assert_true(node < ossa_model_joint_count(model));
    return ossa_model_joint(model, ossa_model_joint_of_node(model, node)).name;
}

// The table has the sides crossed, which the names would never give.
static void attach_crossed_humanoid(ossa_scene *scene, const ossa_model *model) {
    ossa_humanoid found;
    assert_int_equal(ossa_find_humanoid(model, NULL, &found, NULL), OSSA_OK);
    ossa_humanoid crossed = found;
    crossed.sides[0] = found.sides[1];
    crossed.sides[1] = found.sides[0];
    uint32_t nodes[sizeof crossed / sizeof(uint32_t)];
    memcpy(nodes, &crossed, sizeof nodes);
    for (size_t b = 0; b < sizeof nodes / sizeof *nodes; b++) {
        nodes[b] = nodes[b] == OSSA_NONE ? OSSA_NONE : ossa_model_joint(model, nodes[b]).node;
    }
    ossa_scene_set_attachment(scene, &(ossa_attachment){OSSA_HUMANOID_TAG, 1, nodes, sizeof nodes});
}

static void attach_springs(ossa_scene *scene) {
    ossa_spring_bone bone = ossa_spring_bone_defaults();
    bone.node = ossa_scene_find_node(scene, "ponytail_2");
    ossa_spring_collider collider = {ossa_scene_find_node(scene, "right_toes"), .radius = 0.1f};
    ossa_spring_setup setup = {1, 1, .bones = &bone, .colliders = &collider};
    ossa_bytes storage;
    ossa_attachment packed;
    assert_int_equal(ossa_spring_setup_pack(&setup, NULL, &storage, &packed, NULL), OSSA_OK);
    ossa_scene_set_attachment(scene, &packed);
    ossa_bytes_release(&storage);
}

static void check_springs(const ossa_model *full, const ossa_model *reduced) {
    ossa_spring_setup before, after;
    ossa_attachment from = attachment_of(full, OSSA_SPRINGS_TAG);
    ossa_attachment to = attachment_of(reduced, OSSA_SPRINGS_TAG);
    assert_int_equal(ossa_spring_setup_unpack(&from, &before, NULL), OSSA_OK);
    assert_int_equal(ossa_spring_setup_unpack(&to, &after, NULL), OSSA_OK);
    assert_true(after.bone_count == 1 && after.colliders[0].node != before.colliders[0].node);
    for (uint32_t b = 0; b < before.bone_count; b++) {
        assert_string_equal(node_name(reduced, after.bones[b].node),
                            node_name(full, before.bones[b].node));
    }
    for (uint32_t c = 0; c < before.collider_count; c++) {
        assert_string_equal(node_name(reduced, after.colliders[c].node),
                            node_name(full, before.colliders[c].node));
    }
}

TEST(a_reduced_model_keeps_its_springs_bodies_and_humanoid) {
    ossa_scene *scene = create_demo();
    attach_springs(scene);
    ossa_model *full = test_bake(scene, 0), *reduced;
    static ossa_ragdoll_setup bodies, kept;
    assert_int_equal(ossa_ragdoll_fit(full, NULL, &bodies, NULL), OSSA_OK);
    ossa_attachment packed = ossa_ragdoll_setup_pack(&bodies);
    ossa_scene_set_attachment(scene, &packed);
    ossa_scene_set_attachment(scene, &(ossa_attachment){OSSA_TAG('m', 'i', 'n', 'e'), 1, "x", 1});
    attach_crossed_humanoid(scene, full);
    ossa_constraint copy = {ossa_scene_find_node(scene, "right_hand"),
                            ossa_scene_find_node(scene, "left_toes"), OSSA_CONSTRAINT_ROTATION,
                            .weight = 1};
    packed = ossa_constraint_setup_pack(&(ossa_constraint_setup){1, &copy});
    ossa_scene_set_attachment(scene, &packed);
    ossa_reduce_options options = ossa_reduce_defaults();
    options.reach = 0.5f;
    test_report log;
    assert_ok(ossa_bake_reduced(scene, &options, &reduced, test_report_init(&log)), &log.report);
    assert_true(ossa_model_joint_count(reduced) < scene->node_count);
    assert_contains(log.warnings, "\"mine\" is left out");

    check_springs(full, reduced);
    const ossa_constraint *constraint = attachment_of(reduced, OSSA_CONSTRAINTS_TAG).data;
    assert_string_equal(node_name(reduced, constraint->node), "right_hand");
    assert_string_equal(node_name(reduced, constraint->source), "left_toes");
    packed = attachment_of(reduced, OSSA_RAGDOLL_TAG);
    assert_int_equal(ossa_ragdoll_setup_unpack(&packed, &kept, NULL), OSSA_OK);
    assert_int_equal(kept.part_count, bodies.part_count);
    for (uint32_t p = 0; p < bodies.part_count; p++) {
        assert_string_equal(node_name(reduced, kept.parts[p].node),
                            node_name(full, bodies.parts[p].node));
    }
    ossa_humanoid humanoid;
    assert_int_equal(ossa_find_humanoid(reduced, NULL, &humanoid, NULL), OSSA_OK);
    assert_string_equal(ossa_model_joint(reduced, humanoid.sides[0].hand).name, "right_hand");
    ossa_model_destroy(full);
    ossa_model_destroy(reduced);
    ossa_scene_destroy(scene);
}

TEST(a_file_without_meshes_has_the_bodies_of_the_whole_one) {
    ossa_scene *scene = create_demo();
    ossa_model *whole = test_bake(scene, 0);
    static ossa_ragdoll_setup bodies;
    assert_int_equal(ossa_ragdoll_fit(whole, NULL, &bodies, NULL), OSSA_OK);
    for (int saved = 0; saved < 2; saved++) {
        bodies.parts[0].mass += (float)saved;
        ossa_attachment expected = ossa_ragdoll_setup_pack(&bodies);
        if (saved) {
            ossa_scene_set_attachment(scene, &expected);
        }
        ossa_bake_options options = ossa_bake_defaults();
        options.clips_only = saved;
        options.no_meshes = !saved;
        ossa_model *bare;
        assert_int_equal(ossa_bake_model(scene, &options, &bare, NULL), OSSA_OK);
        assert_int_equal(ossa_model_mesh_count(bare), 0);
        assert_int_equal(ossa_model_slot_count(bare), saved ? 0 : ossa_model_slot_count(whole));
        assert_int_equal(attachment_of(bare, OSSA_RAGDOLL_TAG).size, expected.size);
        assert_memory_equal(attachment_of(bare, OSSA_RAGDOLL_TAG).data, expected.data,
                            expected.size);
        ossa_model_destroy(bare);
    }
    ossa_model_destroy(whole);
    ossa_scene_destroy(scene);
}

TEST(baking_again_keeps_a_clip_and_its_tolerance) {
    ossa_scene *scene = create_demo(), *again;
    ossa_model *first = test_bake(scene, 1e-5f);
    ossa_clip_info before = ossa_clip_describe(ossa_model_clip(first, 0));
    assert_int_equal(ossa_scene_from_model(first, NULL, &again, NULL), OSSA_OK);
    ossa_model *second = test_bake(again, 0);
    ossa_clip_info after = ossa_clip_describe(ossa_model_clip(second, 0));
    assert_true(after.bytes == before.bytes && after.error == before.error);
    assert_near(after.tolerance, 1e-5f, 0);

    again->clips[0].name = "renamed";
    ossa_model *edited = test_bake(again, 0), *loosened = test_bake(again, 1e-3f);
    assert_string_equal(ossa_clip_describe(ossa_model_clip(edited, 0)).name, "renamed");
    assert_near(ossa_clip_describe(ossa_model_clip(edited, 0)).tolerance, 1e-5f, 0);
    assert_near(ossa_clip_describe(ossa_model_clip(loosened, 0)).tolerance, 1e-3f, 0);
    ossa_model_destroy(first);
    ossa_model_destroy(second);
    ossa_model_destroy(edited);
    ossa_model_destroy(loosened);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reduced_model_keeps_its_springs_bodies_and_humanoid),
        cmocka_unit_test(a_file_without_meshes_has_the_bodies_of_the_whole_one),
        cmocka_unit_test(baking_again_keeps_a_clip_and_its_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
