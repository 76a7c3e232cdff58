// Every family of kernels against the reference, the scalar twin, and other ways to ask for the
// same vertices.
#include "deform/rig.h"
#include <string.h>

static const rig_options typical = {
    .vertex_count = 701, .slot_count = 9, .influence_count = 4, .morph_count = 4};

typedef void check_function(test_rig *rig, const ossa_context *context, ossa_skinning skinning);

static void check_every_case(rig_options options, check_function *check) {
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    test_rig rig = rig_create(options);
    for (int kind = 0; kind < POSE_KIND_COUNT; kind++) {
        rig_pose(&rig, (pose_kind)kind, 2.5f);
        for (uint32_t i = 0; i < context_count; i++) {
            check(&rig, &contexts[i], OSSA_SKINNING_LINEAR);
            check(&rig, &contexts[i], OSSA_SKINNING_DUAL_QUATERNION);
        }
    }
    rig_destroy(&rig);
}

// Blocks that no morph moves have loops of their own.
static void check_with_and_without_morphs(check_function *check) {
    rig_options options = typical;
    check_every_case(options, check);
    options.morph_count = 0;
    check_every_case(options, check);
}

static rig_output deform_whole(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output output = rig_create_output(rig);
    ossa_deform_job job = rig_job(rig, skinning, output);
    ossa_deform(context, rig->model, &job, rig->scratch);
    return output;
}

// The tolerance is some twenty units in the last place of the largest coordinates.
static void check_reference(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output expected = rig_create_output(rig);
    rig_reference(rig, skinning, expected);
    double size = 4 + ossa_vec3_length(rig->options.center);
    rig_compare(rig, deform_whole(rig, context, skinning), expected, 2.5e-6 * size);
}

TEST(matches_the_reference) {
    check_with_and_without_morphs(check_reference);
}

TEST(takes_any_number_of_influences_and_slots) {
    check_every_case((rig_options){.vertex_count = 50, .slot_count = 3, .influence_count = 1},
                     check_reference);
    check_every_case((rig_options){.vertex_count = 90, .slot_count = 300, .influence_count = 24},
                     check_reference);
}

TEST(takes_meshes_of_less_than_a_block_and_of_whole_blocks) {
    const uint32_t counts[] = {1, 15, 16, 17, 256};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        rig_options options = typical;
        options.vertex_count = counts[i];
        check_every_case(options, check_reference);
    }
}

TEST(stays_accurate_far_from_the_origin) {
    rig_options options = typical;
    options.center = (ossa_vec3){3000, -500, 8000};
    check_every_case(options, check_reference);
}

TEST(a_mesh_without_tangents_skins_the_x_axis) {
    rig_options options = typical;
    options.no_tangents = true;
    check_every_case(options, check_reference);
}

// The check of the palette takes several slots at a time, and must not miss any one of them.
TEST(one_stretched_or_mirrored_slot_among_many_is_noticed) {
    ossa_context contexts[TEST_MAX_CONTEXTS];
    uint32_t context_count = test_contexts(contexts);
    test_rig rig =
        rig_create((rig_options){.vertex_count = 160, .slot_count = 19, .influence_count = 2});
    for (uint32_t odd = 0; odd < 2 * rig.options.slot_count; odd++) {
        rig_pose(&rig, POSE_RIGID, 1);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                float factor = odd % 2 ? -1 : 1 + 0.01f * (float)(odd / 2 % 3 == (uint32_t)column);
                rig.palette[odd / 2].m[row][column] *= factor;
                rig.parts[odd / 2].stretch.m[row][column] *= factor;
            }
        }
        for (uint32_t i = 0; i < context_count; i++) {
            check_reference(&rig, &contexts[i], OSSA_SKINNING_LINEAR);
        }
    }
    rig_destroy(&rig);
}

static void check_lengths(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output output = rig_create_output(rig);
    ossa_deform_job job = rig_job(rig, skinning, output);
    job.unit_length = false;
    ossa_deform(context, rig->model, &job, rig->scratch);
    float furthest_from_one = 0;
    for (uint32_t i = 0; i < rig->mesh.vertex_count; i++) {
        ossa_vec4 *t = &output.tangents[i];
        ossa_vec3 tangent = ossa_vec3_normalize((ossa_vec3){t->x, t->y, t->z}, (ossa_vec3){0});
        furthest_from_one =
            fmaxf(furthest_from_one, fabsf(ossa_vec3_length(output.normals[i]) - 1));
        output.normals[i] = ossa_vec3_normalize(output.normals[i], (ossa_vec3){0});
        *t = (ossa_vec4){tangent.x, tangent.y, tangent.z, t->w};
    }
    rig_compare(rig, output, deform_whole(rig, context, skinning), 0);
    assert_true(furthest_from_one > 0.01f ||
                (rig->mesh.morph_count == 0 && skinning == OSSA_SKINNING_DUAL_QUATERNION));
}

TEST(leaving_directions_at_any_length_changes_nothing_else) {
    check_with_and_without_morphs(check_lengths);
}

static void check_twin(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output twin = deform_whole(rig, &(ossa_context){.isa = OSSA_ISA_SCALAR}, skinning);
    if (context->deterministic ||
        (context->isa != OSSA_ISA_AVX2 && context->isa != OSSA_ISA_AVX512)) {
        rig_compare_bits(rig, deform_whole(rig, context, skinning), twin);
    } else {
        rig_compare(rig, deform_whole(rig, context, skinning), twin, 1e-5);
    }
}

TEST(matches_the_scalar_twin_and_to_the_bit_when_deterministic) {
    check_with_and_without_morphs(check_twin);
}

static void check_ranges(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output pieces = rig_create_output(rig);
    ossa_deform_job job = rig_job(rig, skinning, pieces);
    for (; job.first_vertex < rig->mesh.vertex_count; job.first_vertex += job.vertex_count) {
        job.vertex_count = test_random_below(&rig->random, 90);
        ossa_deform(context, rig->model, &job, rig->scratch);
        uint32_t end = job.first_vertex + job.vertex_count;
        assert_true(end >= rig->mesh.vertex_count || pieces.tangents[end].w == 0);
    }
    rig_compare_bits(rig, pieces, deform_whole(rig, context, skinning));
}

TEST(ranges_write_only_their_own_vertices_with_the_same_bits) {
    check_with_and_without_morphs(check_ranges);
}

static void check_interleaved(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    struct vertex {
        ossa_vec3 position;
        float untouched;
        ossa_vec4 tangent;
        ossa_vec3 normal;
    } *vertices = ossa_scene_alloc(rig->scene, rig->mesh.vertex_count, sizeof *vertices);
    ossa_deform_job job = rig_job(rig, skinning, (rig_output){0});
    job.positions = (ossa_stream){&vertices->position, sizeof *vertices};
    job.normals = (ossa_stream){&vertices->normal, sizeof *vertices};
    job.tangents = (ossa_stream){&vertices->tangent, sizeof *vertices};
    job.first_vertex = 5;
    ossa_deform(context, rig->model, &job, rig->scratch);
    rig_output whole = deform_whole(rig, context, skinning);
    for (uint32_t i = 0; i < rig->mesh.vertex_count; i++) {
        struct vertex expected = {whole.positions[i], 0, whole.tangents[i], whole.normals[i]};
        expected = i < job.first_vertex ? (struct vertex){0} : expected;
        assert_memory_equal(&vertices[i], &expected, sizeof expected);
    }
}

TEST(interleaved_streams_get_the_same_bits_and_keep_their_gaps) {
    check_every_case(typical, check_interleaved);
}

// Several of these choices have loops of their own.
static void check_choices(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output whole = rig_create_output(rig), part = rig_create_output(rig);
    for (int choice = 0; choice < 32; choice++) {
        ossa_deform_job job = rig_job(rig, skinning, whole);
        job.unit_length = choice & 16;
        if (choice % 16 == 0) {
            ossa_deform(context, rig->model, &job, rig->scratch);
        }
        size_t size = rig->mesh.vertex_count * sizeof(ossa_vec3), tangent_size = size / 3 * 4;
        job.positions.data = choice & 1 ? memset(part.positions, 0, size) : NULL;
        job.normals.data = choice & 2 ? memset(part.normals, 0, size) : NULL;
        job.tangents.data = choice & 4 ? memset(part.tangents, 0, tangent_size) : NULL;
        job.bypass_cache = choice & 8;
        ossa_deform(context, rig->model, &job, rig->scratch);
        assert_true(!job.positions.data || memcmp(job.positions.data, whole.positions, size) == 0);
        assert_true(!job.normals.data || memcmp(job.normals.data, whole.normals, size) == 0);
        assert_true(!job.tangents.data ||
                    memcmp(job.tangents.data, whole.tangents, tangent_size) == 0);
    }
}

// With few slots, blocks follow one, two and three of them.
static const rig_options sparse = {.vertex_count = 203, .slot_count = 3, .influence_count = 2};

TEST(every_choice_of_attributes_gets_the_same_bits) {
    rig_options options = sparse;
    check_every_case(options, check_reference);
    check_every_case(options, check_twin);
    check_every_case(options, check_choices);
    options.morph_count = 2;
    check_every_case(options, check_choices);
}

static void check_bypass(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output output = rig_create_output(rig), whole = deform_whole(rig, context, skinning);
    ossa_deform_job job = rig_job(rig, skinning, output);
    job.bypass_cache = true;
    ossa_deform(context, rig->model, &job, rig->scratch);
    rig_compare_bits(rig, output, whole);

    job.positions.data = &output.positions[1]; // no longer aligned
    job.vertex_count = rig->mesh.vertex_count - 1;
    ossa_deform(context, rig->model, &job, rig->scratch);
    assert_memory_equal(job.positions.data, whole.positions, job.vertex_count * sizeof(ossa_vec3));
}

TEST(bypassing_the_cache_changes_nothing_whatever_the_alignment) {
    check_with_and_without_morphs(check_bypass);
}

static void check_chosen(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    const uint32_t chosen[] = {700, 0, 1, 701, 350, 350, 17, OSSA_NONE, 16};
    const uint32_t count = sizeof chosen / sizeof *chosen;
    rig_output output = rig_create_output(rig), expected = rig_create_output(rig);
    ossa_deform_job job = rig_job(rig, skinning, output);
    ossa_deform_vertices(context, rig->model, &job, chosen, count, rig->scratch);
    rig_output whole = deform_whole(rig, context, skinning);
    for (uint32_t i = 0; i < count; i++) {
        if (chosen[i] < rig->mesh.vertex_count) {
            expected.positions[i] = whole.positions[chosen[i]];
            expected.normals[i] = whole.normals[chosen[i]];
            expected.tangents[i] = whole.tangents[chosen[i]];
        }
    }
    rig_compare_bits(rig, output, expected);
}

TEST(chosen_vertices_get_the_same_bits) {
    check_every_case(typical, check_chosen);
}

TEST(morph_weights_that_are_not_finite_count_as_zero) {
    test_rig rig = rig_create(typical);
    ossa_context context = ossa_context_fastest();
    rig_pose(&rig, POSE_RIGID, 1);
    memcpy(rig.curves, (float[]){NAN, INFINITY, -INFINITY, 0}, 4 * sizeof(float));
    rig_output odd = deform_whole(&rig, &context, OSSA_SKINNING_LINEAR);
    rig.curves = NULL;
    rig_compare_bits(&rig, odd, deform_whole(&rig, &context, OSSA_SKINNING_LINEAR));
    rig_destroy(&rig);
}

static void check_spoiled(test_rig *rig, const ossa_context *context, ossa_skinning skinning) {
    rig_output clean = deform_whole(rig, context, skinning);
    ossa_matrix kept = rig->palette[0];
    rig->palette[0].m[1][1] = NAN;
    rig_output spoiled = deform_whole(rig, context, skinning);
    rig->palette[0] = kept;

    // Baking puts the vertices that follow slot 0 first: under half of them here.
    for (uint32_t i = rig->mesh.vertex_count / 2; i < rig->mesh.vertex_count; i++) {
        assert_vec3_near(spoiled.positions[i], clean.positions[i], 1e-5);
        assert_vec3_near(spoiled.normals[i], clean.normals[i], 1e-3);
    }
}

TEST(a_palette_entry_that_is_not_finite_spoils_only_its_own_blocks) {
    check_every_case(typical, check_spoiled);
}

TEST(a_job_out_of_range_writes_nothing) {
    test_rig rig = rig_create(typical);
    ossa_context context = ossa_context_fastest();
    rig_output output = rig_create_output(&rig);
    ossa_deform_job jobs[3];
    jobs[0] = jobs[1] = jobs[2] = rig_job(&rig, OSSA_SKINNING_LINEAR, output);
    jobs[0].mesh = 1;
    jobs[1].first_vertex = rig.mesh.vertex_count;
    jobs[2].palette = NULL;
    for (int i = 0; i < 3; i++) {
        ossa_deform(&context, rig.model, &jobs[i], rig.scratch);
    }
    rig_compare_bits(&rig, output, rig_create_output(&rig));
    rig_destroy(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_the_reference),
        cmocka_unit_test(takes_any_number_of_influences_and_slots),
        cmocka_unit_test(takes_meshes_of_less_than_a_block_and_of_whole_blocks),
        cmocka_unit_test(stays_accurate_far_from_the_origin),
        cmocka_unit_test(a_mesh_without_tangents_skins_the_x_axis),
        cmocka_unit_test(one_stretched_or_mirrored_slot_among_many_is_noticed),
        cmocka_unit_test(leaving_directions_at_any_length_changes_nothing_else),
        cmocka_unit_test(matches_the_scalar_twin_and_to_the_bit_when_deterministic),
        cmocka_unit_test(ranges_write_only_their_own_vertices_with_the_same_bits),
        cmocka_unit_test(interleaved_streams_get_the_same_bits_and_keep_their_gaps),
        cmocka_unit_test(every_choice_of_attributes_gets_the_same_bits),
        cmocka_unit_test(bypassing_the_cache_changes_nothing_whatever_the_alignment),
        cmocka_unit_test(chosen_vertices_get_the_same_bits),
        cmocka_unit_test(morph_weights_that_are_not_finite_count_as_zero),
        cmocka_unit_test(a_palette_entry_that_is_not_finite_spoils_only_its_own_blocks),
        cmocka_unit_test(a_job_out_of_range_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
