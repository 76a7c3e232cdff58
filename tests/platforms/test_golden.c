// In a deterministic context each stage gives the same bits on every platform, and in every
// release: games store replays. The character is a file that release 0.1 baked.
#include "platforms/stages.h"
#include "support/support.h"
#include <stdlib.h>

// A hash changes only to correct a wrong result, with a line in CHANGELOG.md.
static const struct golden {
    const char *name;
    void (*run)(stage *s);
    uint64_t hash;
} goldens[] = {
    {"sampling", run_sampling, 0x701e7e759197f9adULL},
    {"blending", run_blending, 0x75cbcf4b21955d1fULL},
    {"additive", run_additive, 0xbaaab01e65dbc1b9ULL},
    {"hierarchy", run_hierarchy, 0xc6a9e5bfc3d8781dULL},
    {"skinning", run_skinning, 0x410d7218a97f35d2ULL},
    {"graph", run_graph, 0x8ceff01b06f2ea34ULL},
    {"ik", run_ik, 0x8957d2ae9e11dc51ULL},
    {"look-at", run_look_at, 0xab7bb7e3af0b0eafULL},
    {"feet", run_feet, 0x5af8ebdf1fbee3f8ULL},
    {"springs", run_springs, 0x5c4eb7811f8fef7dULL},
};

static bool gives_hash(const struct golden *golden, const ossa_model *model, ossa_context context) {
    stage s = {.context = context,
               .model = model,
               .pose = ossa_pose_init(model, malloc(ossa_pose_size(model))),
               .other = ossa_pose_init(model, malloc(ossa_pose_size(model))),
               .joints = calloc(ossa_model_joint_count(model), sizeof(ossa_matrix)),
               .palette = calloc(ossa_model_slot_count(model), sizeof(ossa_matrix))};
    golden->run(&s);
    free(s.palette);
    free(s.joints);
    free(s.other);
    free(s.pose);
    if (s.hash != golden->hash) {
        print_message("%s with %s gives 0x%016llx\n", golden->name, ossa_isa_name(context.isa),
                      (unsigned long long)s.hash);
    }
    return s.hash == golden->hash;
}

TEST(every_deterministic_context_gives_each_stage_its_hash) {
    test_file file = test_read_file(TEST_DATA_DIR "/release-0.1/demo.ossa");
    ossa_report report = {0};
    ossa_model *model;
    assert_ok(ossa_model_open(file.data, file.size, NULL, &model, &report), &report);

    ossa_context_options options = ossa_context_defaults();
    options.deterministic = true;
    uint32_t run_count = 0, wrong_count = 0;
    for (options.isa = OSSA_ISA_SCALAR; ossa_isa_name(options.isa); options.isa++) {
        ossa_context context;
        if (ossa_context_init(&options, &context, NULL) != OSSA_OK) {
            continue;
        }
        for (size_t i = 0; i < sizeof goldens / sizeof *goldens; i++, run_count++) {
            wrong_count += !gives_hash(&goldens[i], model, context);
        }
    }
    ossa_model_destroy(model);
    free(file.block);
    assert_true(run_count > 0);
    assert_int_equal(wrong_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_deterministic_context_gives_each_stage_its_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
