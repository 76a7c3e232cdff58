// Springs from VRM files, and ragdolls in glTF extras.
#include "support/support.h"
#include <ossa/io.h>
#include <ossa/ragdoll.h>
#include <ossa/springs.h>
#include <stdio.h>
#include <string.h>

// A head, scaled by 2, with a strand of three joints, listed tip first. ' stands for ".
static ossa_result load_with(const char *members, const ossa_allocator *allocator,
                             ossa_scene **scene, ossa_report *report) {
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'nodes':[{'name':'tip','translation':[0,0,-0.1]},"
             "{'name':'middle','translation':[0,-0.2,0],'children':[0]},"
             "{'name':'strand','translation':[0,0.1,0],'children':[1]},"
             "{'name':'head','scale':[2,2,2],'children':[2]}],%s}",
             members);
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    ossa_load_options options = ossa_load_defaults();
    options.allocator = allocator ? *allocator : options.allocator;
    options.data = text;
    options.data_size = strlen(text);
    return ossa_load_scene("avatar.gltf", &options, scene, report);
}

static ossa_scene *load(const char *members, test_report *log) {
    ossa_scene *scene;
    assert_ok(load_with(members, NULL, &scene, test_report_init(log)), &log->report);
    return scene;
}

static const ossa_attachment *attachment_of(const ossa_scene *scene, uint32_t tag) {
    uint32_t index = ossa_scene_find_attachment(scene, tag);
    assert_true(index != OSSA_NONE);
    return &scene->attachments[index];
}

static ossa_spring_setup springs_of(const ossa_scene *scene) {
    ossa_spring_setup setup;
    assert_int_equal(ossa_spring_setup_unpack(attachment_of(scene, OSSA_SPRINGS_TAG), &setup, NULL),
                     OSSA_OK);
    return setup;
}

static const char vrm0[] =
    "'extensions':{'VRM':{'secondaryAnimation':{'colliderGroups':[{'node':-1,'colliders':[{}]},"
    "{'node':3,'colliders':[{'offset':{'x':1,'y':2,'z':3},'radius':0.25}]}],"
    "'boneGroups':[{'stiffiness':0.7,'gravityPower':2,'gravityDir':{'x':0,'y':0,'z':1},"
    "'dragForce':0.4,'center':-1,'hitRadius':0.02,'bones':[-1,2,1],'colliderGroups':[0,1]}]}}}";

static const char vrm1[] =
    "'extensions':{'VRMC_springBone':{'specVersion':'1.0','colliders':["
    "{'node':3,'shape':{'sphere':{'offset':[1,2,3],'radius':0.25}}},{'node':-1},"
    "{'node':3,'shape':{'capsule':{'offset':[0,1,0],'tail':[0,2,0],'radius':0.5}}}],"
    "'colliderGroups':[{'colliders':[2,1]},{'colliders':[0]}],"
    "'springs':[{'center':3,'colliderGroups':[0,1],'joints':[{'node':2,'hitRadius':0.1,"
    "'stiffness':3,'gravityPower':2,'dragForce':0.25},{'node':0,'stiffness':9}]}]}}";

TEST(vrm_0_swings_whole_subtrees) {
    test_report log;
    ossa_scene *scene = load(vrm0, &log);
    ossa_spring_setup setup = springs_of(scene);
    assert_int_equal(setup.bone_count, 3);
    const ossa_vec3 tails[3] = {{0, -0.2f, 0}, {0, 0, -0.1f}, {0, 0, -0.035f}}; // 7 cm, scaled
    for (uint32_t i = 0; i < 3; i++) {
        ossa_spring_bone bone = setup.bones[i];
        assert_int_equal(bone.node, 2 - i);
        assert_int_equal(bone.center, OSSA_NONE);
        assert_int_equal(bone.obstacle_count, 1);
        assert_vec3_near(bone.tail, tails[i], 1e-6);
        assert_vec3_near(bone.gravity, ossa_vec3_make(0, 0, -2), 0);
        assert_vec3_near(ossa_vec3_make(bone.stiffness, bone.drag, bone.radius),
                         ossa_vec3_make(0.7f, 0.4f, 0.02f), 0);
    }
    assert_int_equal(setup.collider_count, 1);
    assert_vec3_near(setup.colliders[0].start, ossa_vec3_make(1, 2, -3), 0);
    assert_vec3_near(setup.colliders[0].end, ossa_vec3_make(1, 2, -3), 0);
    ossa_scene_destroy(scene);
}

TEST(vrm_1_swings_the_listed_joints_and_bakes_them) {
    test_report log;
    ossa_scene *scene = load(vrm1, &log);
    ossa_spring_setup setup = springs_of(scene);
    assert_int_equal(setup.bone_count, 1);
    ossa_spring_bone bone = setup.bones[0];
    assert_true(bone.node == 2 && bone.center == 3 && bone.obstacle_count == 2);
    assert_vec3_near(bone.tail, ossa_vec3_make(0, -0.2f, -0.1f), 1e-6);
    assert_vec3_near(bone.gravity, ossa_vec3_make(0, -2, 0), 0);
    assert_vec3_near(ossa_vec3_make(bone.stiffness, bone.drag, bone.radius),
                     ossa_vec3_make(3, 0.25f, 0.1f), 0);
    assert_vec3_near(setup.colliders[setup.obstacles[0]].end, ossa_vec3_make(0, 2, 0), 0);
    assert_vec3_near(setup.colliders[setup.obstacles[1]].end, ossa_vec3_make(1, 2, 3), 0);

    ossa_model *model;
    ossa_springs *own, *given;
    assert_ok(ossa_bake_model(scene, NULL, &model, &log.report), &log.report);
    assert_ok(ossa_springs_create(model, NULL, NULL, &own, &log.report), &log.report);
    assert_ok(ossa_springs_create(model, &setup, NULL, &given, &log.report), &log.report);
    assert_int_equal(ossa_springs_state_size(own), ossa_springs_state_size(given));
    ossa_springs_destroy(own);
    ossa_springs_destroy(given);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
}

static const char ragdoll[] =
    "'extras':{'ossa':{'ragdoll':{'parts':["
    "{'node':'head','shape':'box','halfExtents':[1,2,3],'position':[0,1,0],'mass':5},"
    "{'node':1,'parent':0,'shape':'capsule','radius':0.1,'halfHeight':0.3,'position':[0,0,1],"
    "'axes':[0,1,0,0],'twist':[0.1,2],'swing':[0.3,0.4],'ignored':[0]}]}}}";

TEST(a_ragdoll_is_read_edited_and_written) {
    test_report log;
    ossa_scene *scene = load(ragdoll, &log), *copy;
    static ossa_ragdoll_setup setup, written;
    assert_ok(
        ossa_ragdoll_setup_unpack(attachment_of(scene, OSSA_RAGDOLL_TAG), &setup, &log.report),
        &log.report);
    const ossa_ragdoll_part *part = &setup.parts[1];
    assert_true(setup.part_count == 2 && setup.parts[0].node == 3 && setup.parts[0].mass == 5);
    assert_true(part->node == 1 && part->parent == 0 && part->ignored == 1);
    assert_true(part->shape.kind == OSSA_SHAPE_CAPSULE && part->shape.half_height == 0.3f);
    assert_true(part->limits.max_twist == 2 && part->limits.max_swing_z == 0.4f);
    assert_rotation_near(part->center, ossa_quat_make(0, 1, 0, 0), 0);

    setup.parts[0].shape = (ossa_shape){.kind = OSSA_SHAPE_SPHERE, .radius = 0.7f};
    setup.parts[1].center = ossa_quat_identity();
    ossa_attachment edited = ossa_ragdoll_setup_pack(&setup);
    ossa_scene_set_attachment(scene, &edited);
    ossa_bytes glb;
    assert_ok(ossa_write_glb(scene, &glb, &log.report), &log.report);
    ossa_load_options options = ossa_load_defaults();
    options.data = glb.data;
    options.data_size = glb.size;
    assert_ok(ossa_load_scene(NULL, &options, &copy, &log.report), &log.report);
    assert_ok(
        ossa_ragdoll_setup_unpack(attachment_of(copy, OSSA_RAGDOLL_TAG), &written, &log.report),
        &log.report);
    assert_memory_equal(written.parts, setup.parts, 2 * sizeof *setup.parts);
    assert_int_equal(log.report.warning_count, 0);
    ossa_bytes_release(&glb);
    ossa_scene_destroy(copy);
    ossa_scene_destroy(scene);
}

TEST(a_faulty_setup_is_left_out_with_a_warning) {
    static const char *const cases[][2] = {
        {"'extensions':{'VRMC_springBone':{'springs':[{'joints':[{'node':2},{'node':9}]}]}}",
         "springs[0].joints[1].node: index 9 is out of range"},
        {"'extensions':{'VRM':{'secondaryAnimation':{'boneGroups':[{'bones':[2],'dragForce':'a'}]}}"
         "}",
         "boneGroups[0].dragForce: expected a number"},
        {"'extras':{'ossa':{'ragdoll':{'parts':[{'node':'nose'}]}}}",
         "parts[0].node: no node is named \"nose\""},
        {"'extras':{'ossa':{'ragdoll':{'parts':[{'node':0,'shape':'box','position':[0,0,0]}]}}}",
         "parts[0]: its shape needs"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_report log;
        ossa_scene *scene = load(cases[i][0], &log);
        assert_contains(log.warnings, cases[i][1]);
        assert_contains(log.warnings, "left out");
        assert_int_equal(scene->attachment_count, 0);
        ossa_scene_destroy(scene);
    }
}

TEST(every_allocation_may_fail) {
    const char *const files[] = {vrm0, vrm1, ragdoll};
    for (int i = 0; i < 3; i++) {
        ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
        for (size_t fail_at = 1; result == OSSA_ERROR_OUT_OF_MEMORY; fail_at++) {
            test_memory memory = {.fail_at = fail_at};
            ossa_allocator allocator = test_allocator(&memory);
            ossa_scene *scene = NULL;
            result = load_with(files[i], &allocator, &scene, NULL);
            assert_true(result != OSSA_OK || scene->attachment_count == 1);
            ossa_scene_destroy(scene);
            assert_int_equal(memory.live_count, 0);
        }
        assert_int_equal(result, OSSA_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vrm_0_swings_whole_subtrees),
        cmocka_unit_test(vrm_1_swings_the_listed_joints_and_bakes_them),
        cmocka_unit_test(a_ragdoll_is_read_edited_and_written),
        cmocka_unit_test(a_faulty_setup_is_left_out_with_a_warning),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
