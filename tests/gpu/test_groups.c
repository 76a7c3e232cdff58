// Each layout, masks of meshes, teleports and growth. It runs on each back end.
#include "gpu/troupe.h"

#include <string.h>

enum { BODY_VERTICES = 300 }; // the prop's follow, within the same chunk

static ossa_model *model;

static uint32_t prop_of(const troupe *t, uint32_t character) {
    return character * t->vertex_stride + BODY_VERTICES;
}

static void show(troupe *t, uint32_t character, uint32_t meshes) {
    OK(ossa_gpu_group_show(t->group, character, &meshes, &report));
}

static void check_masks(troupe *t, test_random *random) {
    size_t size = t->count * sizeof(ossa_vec3) * t->vertex_stride;
    const ossa_vec3 *before = memcpy(fixture_allocate(size, 1), t->positions, size);
    show(t, 0, 1);
    show(t, 2, 2);
    assert_int_equal(ossa_gpu_group_mesh(t->group, 0, 1).index_count, 0);
    assert_int_equal(ossa_gpu_group_mesh(t->group, 0, 0).index_count, BODY_VERTICES);
    troupe_shuffle(t, random, true);
    troupe_run(t);
    const ossa_vec3 *masked = memcpy(fixture_allocate(size, 1), t->positions, size);

    OK(ossa_gpu_group_show(t->group, 0, NULL, &report));
    show(t, 2, UINT32_MAX);
    troupe_run(t);
    troupe_check(t);
    for (uint32_t i = 0; i < t->count; i++) {
        for (uint32_t v = i * t->vertex_stride; v < prop_of(t, i) + 45; v++) {
            bool hidden = i == (v < prop_of(t, i) ? 2 : 0);
            assert_vec3_near(masked[v], hidden ? before[v] : t->positions[v], 1e-5);
        }
    }
}

TEST(each_layout_matches_the_cpu_and_skips_hidden_meshes) {
    test_random random = {1};
    for (int layout = 0; layout < 3; layout++) {
        ossa_gpu_options options = troupe_options();
        options.layout = (ossa_gpu_layout)layout;
        options.interleaving = (ossa_gpu_interleaving){48, 20, 36, 4};
        troupe t = troupe_open(options, model, 3);
        for (int round = 0; round < (layout == 0 ? 4 : 1); round++) {
            t.skinning =
                round == 1 || round == 2 ? OSSA_SKINNING_DUAL_QUATERNION : OSSA_SKINNING_LINEAR;
            troupe_shuffle(&t, &random, round >= 2);
            troupe_run(&t);
            troupe_check(&t);
        }
        check_masks(&t, &random);
        assert_refused(ossa_gpu_group_show(t.group, 3, NULL, &report), OSSA_ERROR_ARGUMENT,
                       "no character 3");
        troupe_destroy(&t);
    }
}

static void lift(troupe *t, float height) {
    for (uint32_t slot = 0; slot < t->count * ossa_model_slot_count(t->model); slot++) {
        t->palettes[slot].m[1][3] = height;
    }
}

static float motion_of(const troupe *t, uint32_t vertex) {
    ossa_gpu_attribute previous = ossa_gpu_describe(t->gpu).previous_positions;
    const ossa_vec3 *before = backend_download(
        previous.buffer, previous.offset + (uint64_t)vertex * previous.stride, sizeof *before);
    return t->positions[vertex].y - before->y;
}

TEST(what_teleports_or_is_shown_again_has_no_motion) {
    ossa_gpu_options options = troupe_options();
    options.previous_positions = true;
    troupe t = troupe_open(options, model, 3);
    troupe_run(&t);
    show(&t, 2, 1);
    lift(&t, 1);
    troupe_run(&t);

    ossa_gpu_group_teleport(t.group, 1, 1);
    show(&t, 2, 3);
    lift(&t, 11);
    troupe_run(&t);
    const float motions[3][2] = {{10, 10}, {0, 0}, {10, 0}};
    for (uint32_t i = 0; i < 3; i++) {
        assert_near(motion_of(&t, prop_of(&t, i) - 1), motions[i][0], 1e-5);
        assert_near(motion_of(&t, prop_of(&t, i)), motions[i][1], 1e-5);
    }
    lift(&t, 13);
    troupe_run(&t);
    assert_near(motion_of(&t, prop_of(&t, 1)), 2, 1e-5);
    troupe_destroy(&t);
}

// The newcomer's chunks are wide. The first is posed before growing, and the second not again.
TEST(growing_keeps_models_vertices_and_queued_poses) {
    ossa_model *wide = creature_create((creature_plan){300, 200, 12, false});
    ossa_gpu_options options = troupe_options();
    options.previous_positions = true;
    troupe t = troupe_open(options, model, 2);
    lift(&t, 1);
    troupe_run(&t);
    ossa_gpu_model *refused;
    assert_refused(ossa_gpu_model_create(t.gpu, wide, &refused, &report), OSSA_ERROR_LIMIT,
                   "static capacity");

    troupe_begin(&t);
    for (uint32_t slot = 0; slot < ossa_model_slot_count(model); slot++) {
        t.palettes[slot].m[1][3] = 4;
    }
    troupe_pose(&t, 0, 1);
    ossa_gpu_capacity capacity = ossa_gpu_describe(t.gpu).capacity;
    assert_refused(
        ossa_gpu_grow(t.gpu, (ossa_gpu_capacity){1000, 1ULL << 40, 0}, t.commands, &report),
        OSSA_ERROR_LIMIT, "static capacity");
    ossa_gpu_reserve(&capacity, wide, 2);
    OK(ossa_gpu_grow(t.gpu, capacity, t.commands, &report));
    troupe newcomer = troupe_join(t.gpu, wide, 2);
    troupe_shuffle(&newcomer, &(test_random){2}, true);
    troupe_pose(&newcomer, 0, 2);
    troupe_record(&t);
    ossa_gpu_readback_record(newcomer.readback, t.commands);
    troupe_finish(&t);
    troupe_check(&t);
    assert_near(motion_of(&t, 5), 3, 1e-5);
    assert_near(motion_of(&t, prop_of(&t, 1)), 0, 0);
    troupe_fetch(&newcomer);
    backend_wait();
    troupe_fetch(&newcomer);
    troupe_check(&newcomer);
    troupe_leave(&newcomer);
    troupe_destroy(&t);
    ossa_model_destroy(wide);
}

// As a game does it: with no word that a frame has finished, but for beginning later ones.
TEST(readbacks_arrive_frames_in_flight_later) {
    troupe t = troupe_open(troupe_options(), model, 1);
    for (uint64_t frame = 1; frame < 8; frame++) {
        troupe_begin(&t);
        assert_int_equal(troupe_fetch(&t), frame > 2 ? frame - 2 : 0);
        if (frame > 2) {
            lift(&t, (float)frame - 2);
            troupe_check(&t);
        }
        lift(&t, (float)frame);
        troupe_pose(&t, 0, 1);
        troupe_record(&t);
        backend_submit(t.commands);
    }
    troupe_destroy(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(each_layout_matches_the_cpu_and_skips_hidden_meshes),
        GPU_TEST(what_teleports_or_is_shown_again_has_no_motion),
        GPU_TEST(growing_keeps_models_vertices_and_queued_poses),
        GPU_TEST(readbacks_arrive_frames_in_flight_later)};
    model = creature_create((creature_plan){20, BODY_VERTICES, 7, false});
    int status = RUN_GPU_TESTS(tests, false);
    ossa_model_destroy(model);
    return status;
}
