#include "support/support.h"

#include <ossa/io.h>
#include <stdio.h>
#include <string.h>

static char sample[1024];

static ossa_result load(const char *text, size_t size, ossa_load_options options,
                        ossa_scene **scene, test_report *log) {
    options.data = text;
    options.data_size = size;
    return ossa_load_scene("folder/reach.bvh", &options, scene, test_report_init(log));
}

// The sample, with each `old` replaced.
static const char *edited(const char *old, const char *replacement) {
    static char text[4 * sizeof sample];
    size_t length = 0;
    for (const char *at = sample; *at;) {
        bool found = strncmp(at, old, strlen(old)) == 0;
        size_t count = found ? strlen(replacement) : 1;
        memcpy(text + length, found ? replacement : at, count);
        length += count;
        at += found ? strlen(old) : 1;
    }
    text[length] = 0;
    assert_string_not_equal(text, sample);
    return text;
}

static ossa_vec3 tip_at(const ossa_scene *scene, float time) {
    ossa_transform locals[3];
    ossa_matrix worlds[3];
    ossa_scene_sample(scene, 0, time, locals);
    assert_int_equal(ossa_scene_compose(scene, locals, worlds, NULL), OSSA_OK);
    return ossa_matrix_column(&worlds[2], 3);
}

// Frame 1 turns (1.5, 2, 0) about X and then Z; frame 2 turns (1.5, 0, 0) about Y and then X.
static void check_sample(const char *text, float scale, const char *warning) {
    ossa_load_options options = ossa_load_defaults();
    options.scale = scale;
    ossa_scene *scene;
    test_report log;
    assert_ok(load(text, strlen(text), options, &scene, &log), &log.report);
    assert_int_equal(log.report.warning_count, warning[0] ? 1 : 0);
    assert_contains(log.warnings, warning);
    assert_int_equal(scene->node_count, 3);
    assert_string_equal(scene->nodes[2].name, "upper arm_End");
    assert_string_equal(scene->clips[0].name, "reach");
    assert_near(scene->clips[0].duration, 1, 1e-6);
    const ossa_vec3 expected[] = {{1.5f, 2, 0}, {1, 3.5f, 5}, {0, 3.5f, -12.5f}};
    for (int frame = 0; frame < 3; frame++) {
        assert_vec3_near(tip_at(scene, (float)frame / 2), ossa_vec3_scale(expected[frame], scale),
                         1e-5);
    }
    ossa_scene_destroy(scene);
}

TEST(follows_each_joints_channel_order) {
    check_sample(sample, 1, "");
    check_sample(sample, 0.01f, "");
}

TEST(reads_the_file_as_it_is_really_saved) {
    static const char *const edits[][2] = {{"\n", "\r\n"},
                                           {"\n", "\r"},
                                           {"\n", "  \n\n"},
                                           {"\t", "    "},
                                           {" 0 ", "\t0\t"},
                                           {"HIERARCHY", "\xEF\xBB\xBFHIERARCHY"},
                                           {"Xrotation", "XROTATION"},
                                           {"base\n{", "base {"},
                                           {"Frames: ", "Frames:"},
                                           {"Time: 0.5", "Time : .5"},
                                           {"90 90 0\n", "90 90 0"}};
    for (size_t e = 0; e < sizeof edits / sizeof *edits; e++) {
        const char *text = edited(edits[e][0], edits[e][1]);
        check_sample(text, 1, "");
    }
    check_sample(edited("Frames: 3", "Frames: 2"), 1, "2 frames are announced, and the 3 there");
    check_sample(edited("Frames: 3", "Frames: 4000000000"), 1, "and the 3 there are used");
}

TEST(errors_name_the_line) {
    static const char *const edits[][3] = {
        {"1.5", "1,5", "line 12: expected a number, not \"1,5\""},
        {"1.5", "nan", "line 12: expected a number"},
        {"1.5", "1e99", "line 12: expected a number"},
        {"Yposition", "Wposition", "line 5: expected a channel"},
        {"CHANNELS 3", "CHANNELS 300", "line 9: expected a count of channels"},
        {"1 2 3 90", "1 2 90", "line 20: the frame does not have one number for each of 9"},
        {"Time: 0.5", "Time: 0", "line 18: the Frame Time"},
        {"}\nMOTION", "MOTION", "line 15: expected OFFSET"}};
    for (size_t e = 0; e < sizeof edits / sizeof *edits; e++) {
        const char *text = edited(edits[e][0], edits[e][1]);
        ossa_scene *scene;
        test_report log;
        assert_int_equal(load(text, strlen(text), ossa_load_defaults(), &scene, &log),
                         OSSA_ERROR_MALFORMED);
        assert_contains(log.report.message, edits[e][2]);
    }
}

// Only within the very last number can a cut go unseen.
TEST(a_file_cut_short_never_passes_in_silence) {
    for (size_t size = 1; size < strlen(sample) - 1; size++) {
        ossa_scene *scene;
        test_report log;
        ossa_result result = load(sample, size, ossa_load_defaults(), &scene, &log);
        assert_true(result != OSSA_OK || log.report.warning_count > 0);
        ossa_scene_destroy(scene);
    }
}

TEST(survives_running_out_of_memory) {
    ossa_result result = OSSA_ERROR_OUT_OF_MEMORY;
    for (size_t failing = 1; result != OSSA_OK; failing++) {
        test_memory memory = {.fail_at = failing};
        ossa_load_options options = ossa_load_defaults();
        options.allocator = test_allocator(&memory);
        ossa_scene *scene;
        test_report log;
        result = load(sample, strlen(sample), options, &scene, &log);
        assert_int_equal(result,
                         memory.allocation_count < failing ? OSSA_OK : OSSA_ERROR_OUT_OF_MEMORY);
        ossa_scene_destroy(scene);
        assert_int_equal(memory.live_count, 0);
    }
}

static ossa_scene *load_joint(const char *heading, const char *frames) {
    char text[512];
    snprintf(text, sizeof text,
             "HIERARCHY\nROOT hips\n{\nOFFSET 0 9 0\nCHANNELS 1 Yposition\nJOINT %s OFFSET 1 2 3\n"
             "CHANNELS 2 Xposition Yposition\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n%s\n",
             heading, frames);
    ossa_scene *scene;
    test_report log;
    assert_ok(load(text, strlen(text), ossa_load_defaults(), &scene, &log), &log.report);
    return scene;
}

// In Shift-JIS, the second bytes of these two characters are those of the braces.
TEST(a_names_bytes_are_opaque) {
    static const char *const headings[][2] = {{"\x83{\x83}:a\n{\n", "\x83{\x83}:a"},
                                              {"\x83{\n{\n", "\x83{"},
                                              {"\x83{ {", "\x83{"},
                                              {"arm{\n", "arm"}};
    for (size_t h = 0; h < sizeof headings / sizeof *headings; h++) {
        ossa_scene *scene = load_joint(headings[h][0], "0 0 0\n0 0 0");
        assert_string_equal(scene->nodes[1].name, headings[h][1]);
        ossa_scene_destroy(scene);
    }
}

TEST(positions_that_are_all_zero_leave_the_offset) {
    static const char *const frames[] = {"0 0 0\n0 0 0", "0 0 0\n0 0 5"};
    const ossa_vec3 expected[] = {{1, 2, 3}, {0, 0, 3}};
    for (size_t f = 0; f < 2; f++) {
        ossa_scene *scene = load_joint("arm {", frames[f]);
        ossa_transform locals[2];
        ossa_scene_sample(scene, 0, 0, locals);
        assert_vec3_near(locals[0].translation, ossa_vec3_make(0, 0, 0), 0);
        assert_vec3_near(locals[1].translation, expected[f], 0);
        ossa_scene_destroy(scene);
    }
}

int main(void) {
    FILE *file = fopen(TEST_DATA_DIR "/formats/arm.bvh", "r");
    if (!file) {
        return 1;
    }
    sample[fread(sample, 1, sizeof sample - 1, file)] = 0;
    fclose(file);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_each_joints_channel_order),
        cmocka_unit_test(reads_the_file_as_it_is_really_saved),
        cmocka_unit_test(a_names_bytes_are_opaque),
        cmocka_unit_test(positions_that_are_all_zero_leave_the_offset),
        cmocka_unit_test(errors_name_the_line),
        cmocka_unit_test(a_file_cut_short_never_passes_in_silence),
        cmocka_unit_test(survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
