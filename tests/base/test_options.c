// Options structs, contexts and printable text.
#include "support/support.h"

TEST(an_older_options_struct_keeps_the_newer_defaults) {
    ossa_context_options options = ossa_context_defaults();
    options.isa = OSSA_ISA_SCALAR;
    options.size = offsetof(ossa_context_options, isa);
    ossa_context context;
    assert_int_equal(ossa_context_init(&options, &context, NULL), OSSA_OK);
    assert_int_equal(context.isa, ossa_context_fastest().isa);
}

TEST(options_that_did_not_come_from_the_defaults_are_refused) {
    ossa_report report = {0};
    ossa_context context;
    assert_int_equal(ossa_context_init(&(ossa_context_options){0}, &context, &report),
                     OSSA_ERROR_ARGUMENT);
    assert_contains(report.message, "defaults");
}

TEST(no_cpu_runs_every_family_of_kernels) {
    ossa_context_options options = ossa_context_defaults();
    options.isa = ossa_context_fastest().isa == OSSA_ISA_NEON ? OSSA_ISA_AVX2 : OSSA_ISA_NEON;
    ossa_report report = {0};
    ossa_context context;
    assert_int_equal(ossa_context_init(&options, &context, &report), OSSA_ERROR_UNSUPPORTED);
    assert_contains(report.message, ossa_isa_name(options.isa));
}

TEST(a_deterministic_context_takes_the_widest_exact_kernels) {
    ossa_context_options options = ossa_context_defaults();
    options.deterministic = true;
    ossa_context context;
    assert_int_equal(ossa_context_init(&options, &context, NULL), OSSA_OK);
    assert_true(context.deterministic);
    ossa_isa best = ossa_context_fastest().isa;
    assert_int_equal(context.isa, best == OSSA_ISA_AVX512 ? OSSA_ISA_AVX2 : best);
}

TEST(control_characters_and_broken_text_become_harmless) {
    char text[] = "h\xC3\xBC"
                  "fte\n\x1B[2J \xFF";
    ossa_make_printable(text);
    assert_string_equal(text, "h\xC3\xBC"
                              "fte??[2J ?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_older_options_struct_keeps_the_newer_defaults),
        cmocka_unit_test(options_that_did_not_come_from_the_defaults_are_refused),
        cmocka_unit_test(no_cpu_runs_every_family_of_kernels),
        cmocka_unit_test(a_deterministic_context_takes_the_widest_exact_kernels),
        cmocka_unit_test(control_characters_and_broken_text_become_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
