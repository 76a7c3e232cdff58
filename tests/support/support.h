// What the C tests share: cmocka, comparisons of floats, seeded randomness, a counting allocator.
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <ossa/math.h>
#include <stdarg.h>

#ifdef TEST_WITHOUT_CMOCKA
#include "support/runner.h"
#else
#include <setjmp.h>

#include <cmocka.h>
#endif

#ifdef __clang_analyzer__
// A failed assertion leaves the test by longjmp, which the analyser cannot see.
#include <stdlib.h>
#undef assert_true
#undef assert_non_null
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true(pointer)
#define fail() abort()
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

// The exit status that tells CTest that the whole program was skipped.
enum { TEST_SKIPPED = 77 };

// These fail on NaN. Rotations are compared by the angle between them, in radians.
#define assert_near(actual, expected, tolerance)                                                   \
    test_check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_vec3_near(actual, expected, tolerance)                                              \
    test_check_vec3(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_rotation_near(actual, expected, tolerance)                                          \
    test_check_rotation(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_matrix_near(actual, expected, tolerance)                                            \
    test_check_matrix(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) test_check_contains(text, part, __FILE__, __LINE__)

// Prints the report's message when the call fails.
#define assert_ok(call, report)                                                                    \
    do {                                                                                           \
        if ((call) != OSSA_OK) {                                                                   \
            fail_msg("%s", (report)->message);                                                     \
        }                                                                                          \
    } while (0)

void test_check_near(double actual, double expected, double tolerance, const char *file, int line);
void test_check_vec3(ossa_vec3 actual, ossa_vec3 expected, double tolerance, const char *file,
                     int line);
void test_check_rotation(ossa_quat actual, ossa_quat expected, double tolerance, const char *file,
                         int line);
void test_check_matrix(ossa_matrix actual, ossa_matrix expected, double tolerance, const char *file,
                       int line);
void test_check_contains(const char *text, const char *part, const char *file, int line);

// Start from `test_random random = {seed};`.
typedef struct test_random {
    uint64_t state;
} test_random;

uint32_t test_random_below(test_random *random, uint32_t limit);
float test_random_float(test_random *random, float low, float high);
ossa_vec3 test_random_vec3(test_random *random, float low, float high);
ossa_quat test_random_rotation(test_random *random);

typedef struct test_memory {
    size_t allocation_count;
    size_t live_count;
    size_t largest;
    size_t fail_at; // the allocation that fails, counted from 1; 0 for none
} test_memory;

ossa_allocator test_allocator(test_memory *memory);

// A report that keeps its warnings, one a line.
typedef struct test_report {
    ossa_report report;
    char warnings[8192];
} test_report;

ossa_report *test_report_init(test_report *log);

// Fills `contexts` with one for each family of kernels that runs here, the scalar twin first.
enum { TEST_MAX_CONTEXTS = 8 };
uint32_t test_contexts(ossa_context contexts[TEST_MAX_CONTEXTS]);

// Skips the test, and says so, unless the file is there. Use it on TEST_SHARED_DIR "/models/...".
const char *test_require_file(const char *path);

typedef struct test_file {
    void *block;   // to free
    uint8_t *data; // aligned to 64 bytes
    size_t size;
} test_file;

test_file test_read_file(const char *path);

#endif
