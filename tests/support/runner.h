// The part of cmocka's interface that the runtime's tests use, for the platforms that have no
// packaged cmocka. WebAssembly has no longjmp either, so nothing here needs it.
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int test_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    test_fixture *set_up, *tear_down;
};

int test_run_group(const struct CMUnitTest *tests, size_t count, test_fixture *set_up,
                   test_fixture *tear_down);

// A failure ends the program. A skip runs the remaining tests, and then ends it.
_Noreturn void test_fail(const char *what, const char *file, int line);
_Noreturn void skip(void);

// clang-format off
#define cmocka_unit_test(test) {#test, test, NULL, NULL}
#define cmocka_unit_test_setup_teardown(test, set_up, tear_down) {#test, test, set_up, tear_down}
// clang-format on
#define cmocka_run_group_tests(tests, set_up, tear_down)                                           \
    test_run_group(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)
#define cmocka_run_group_tests_name(name, tests, set_up, tear_down)                                \
    (puts(name), cmocka_run_group_tests(tests, set_up, tear_down))

#define print_message(...) printf(__VA_ARGS__)
#define print_error(...) printf(__VA_ARGS__)
#define _fail(file, line) test_fail("", file, line) // NOLINT(bugprone-reserved-identifier)
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), fail())

#define assert_true(condition) ((condition) ? (void)0 : test_fail(#condition, __FILE__, __LINE__))
#define assert_false(condition) assert_true(!(condition))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_ptr_equal(a, b) assert_int_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_ptr_not_equal(a, b) assert_int_not_equal((uintptr_t)(a), (uintptr_t)(b))
#define assert_null(pointer) assert_ptr_equal(pointer, NULL)
#define assert_non_null(pointer) assert_ptr_not_equal(pointer, NULL)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)
#define assert_in_range(value, low, high)                                                          \
    assert_true(test_is_in_range((uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high)))

static inline bool test_is_in_range(uintmax_t value, uintmax_t low, uintmax_t high) {
    return low <= value && value <= high;
}

#endif
