// The checked build stops at each kind of mistake, with a message. scripts/test-checked builds it.
#include "support/support.h"
#include <ossa/ossa.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static ossa_context context;
static ossa_model *model, *other;
static ossa_graph *graph;
static ossa_pose *pose, *others_pose;
static ossa_animator *animator;
static ossa_matrix matrices[64];

static void assert_stops(void (*mistake)(void), const char *wanted) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        mistake();
        _exit(0);
    }
    close(ends[1]);
    char message[OSSA_MESSAGE_CAPACITY] = "";
    assert_true(read(ends[0], message, sizeof message - 1) >= 0);
    close(ends[0]);
    int status;
    waitpid(child, &status, 0);
    assert_contains(message, wanted);
    assert_true(WIFSIGNALED(status));
}

static void *scratch_of(size_t size) {
    static _Alignas(64) uint8_t block[1 << 20];
    return ossa_guard_scratch(block, size + OSSA_GUARD_SIZE);
}

#define MISTAKE(name, call)                                                                        \
    static void name(void) {                                                                       \
        (void)(call);                                                                              \
    }

MISTAKE(sample_into_others_pose, ossa_sample(&context, model, NULL, 0, others_pose))
MISTAKE(compose_others_pose, ossa_compose(&context, model, others_pose, NULL, matrices))
MISTAKE(animate_others_pose, ossa_animator_pose(&context, graph, animator, others_pose,
                                                scratch_of(ossa_graph_scratch_size(graph))))
MISTAKE(turn_others_pose, ossa_turn_joint(model, 1, ossa_quat_identity(), others_pose, matrices))

TEST(a_pose_of_another_model_stops) {
    assert_stops(sample_into_others_pose, "another model's");
    assert_stops(compose_others_pose, "another model's");
    assert_stops(animate_others_pose, "another model's");
    assert_stops(turn_others_pose, "another model's");
}

MISTAKE(sample_others_clip, ossa_sample(&context, model, ossa_model_clip(other, 0), 0, pose))

TEST(a_refused_clip_stops) {
    assert_stops(sample_others_clip, "ossa_library_bind");
}

MISTAKE(read_joint, ossa_model_joint(model, 99))
MISTAKE(read_clip, ossa_model_clip(model, 5))
MISTAKE(read_mesh, ossa_model_mesh(model, 1))
MISTAKE(write_curve, ossa_pose_set_curve(pose, 2, 0))
MISTAKE(set_parameter, ossa_animator_set(graph, animator, 2, 0))

TEST(an_index_out_of_range_stops_but_none_does_not) {
    assert_stops(read_joint, "ossa_model_joint: joint 99 is out of range");
    assert_stops(read_clip, "clip 5 is out of range: there are 5");
    assert_stops(read_mesh, "mesh 1 is out of range");
    assert_stops(write_curve, "curve 2 is out of range");
    assert_stops(set_parameter, "parameter 2 is out of range");
    assert_null(ossa_model_clip(model, OSSA_NONE));
}

static void animate_with(size_t scratch_size) {
    ossa_batch batch = ossa_batch_defaults();
    batch.joints = matrices;
    ossa_animate(&context, model, &batch, 0, 1, scratch_of(scratch_size));
}

static void deform_with_little(void) {
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = matrices;
    ossa_deform(&context, model, &job, scratch_of(64));
}

MISTAKE(animate_with_less, animate_with(ossa_animate_scratch_size(model) - 16))
MISTAKE(advance_with_little,
        ossa_animator_advance(&context, graph, animator, 1, NULL, scratch_of(64)))

TEST(too_little_scratch_stops_and_just_enough_does_not) {
    assert_stops(animate_with_less, "the scratch has");
    assert_stops(deform_with_little, "the scratch has 64 bytes");
    assert_stops(advance_with_little, "the scratch has 64 bytes");
    animate_with(ossa_animate_scratch_size(model));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_of_another_model_stops),
        cmocka_unit_test(a_refused_clip_stops),
        cmocka_unit_test(an_index_out_of_range_stops_but_none_does_not),
        cmocka_unit_test(too_little_scratch_stops_and_just_enough_does_not),
    };
    context = ossa_context_fastest();
    test_file file = test_read_file(TEST_DATA_DIR "/release-0.1/demo.ossa");
    test_file others_file = test_read_file(TEST_DATA_DIR "/version-1.ossa");
    if (ossa_model_open(file.data, file.size, NULL, &model, NULL) != OSSA_OK ||
        ossa_model_open(others_file.data, others_file.size, NULL, &other, NULL) != OSSA_OK ||
        ossa_graph_create(model, NULL, NULL, &graph, NULL) != OSSA_OK) {
        abort();
    }
    pose = ossa_pose_init(model, malloc(ossa_pose_size(model)));
    others_pose = ossa_pose_init(other, malloc(ossa_pose_size(other)));
    animator = ossa_animator_init(graph, malloc(ossa_animator_size(graph)));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
