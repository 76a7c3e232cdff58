#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void test_check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void test_check_vec3(ossa_vec3 actual, ossa_vec3 expected, double tolerance, const char *file,
                     int line) {
    if (!(ossa_vec3_distance(actual, expected) <= tolerance)) {
        print_error("(%.7g, %.7g, %.7g) is not within %g of (%.7g, %.7g, %.7g)\n", actual.x,
                    actual.y, actual.z, tolerance, expected.x, expected.y, expected.z);
        _fail(file, line);
    }
}

void test_check_rotation(ossa_quat actual, ossa_quat expected, double tolerance, const char *file,
                         int line) {
    double side = ossa_quat_dot(actual, expected) < 0 ? -1 : 1;
    double chord = hypot(hypot(actual.x - side * expected.x, actual.y - side * expected.y),
                         hypot(actual.z - side * expected.z, actual.w - side * expected.w));
    if (!(4 * asin(chord / 2) <= tolerance)) {
        print_error("(%.7g, %.7g, %.7g, %.7g) is not within %g rad of (%.7g, %.7g, %.7g, %.7g)\n",
                    actual.x, actual.y, actual.z, actual.w, tolerance, expected.x, expected.y,
                    expected.z, expected.w);
        _fail(file, line);
    }
}

void test_check_matrix(ossa_matrix actual, ossa_matrix expected, double tolerance, const char *file,
                       int line) {
    for (int column = 0; column < 4; column++) {
        test_check_vec3(ossa_matrix_column(&actual, column), ossa_matrix_column(&expected, column),
                        tolerance, file, line);
    }
}

void test_check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" does not contain \"%s\"\n", text, part);
        _fail(file, line);
    }
}

// The high half of a 64-bit linear congruential generator.
static uint32_t next_bits(test_random *random) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random->state >> 32);
}

uint32_t test_random_below(test_random *random, uint32_t limit) {
    return (uint32_t)((uint64_t)next_bits(random) * limit >> 32);
}

float test_random_float(test_random *random, float low, float high) {
    return ossa_lerp(low, high, (float)(next_bits(random) >> 8) / 16777216.0f);
}

ossa_vec3 test_random_vec3(test_random *random, float low, float high) {
    ossa_vec3 v;
    v.x = test_random_float(random, low, high);
    v.y = test_random_float(random, low, high);
    v.z = test_random_float(random, low, high);
    return v;
}

ossa_quat test_random_rotation(test_random *random) {
    ossa_vec3 v = test_random_vec3(random, -1, 1);
    return ossa_quat_normalize((ossa_quat){v.x, v.y, v.z, test_random_float(random, -1, 1)});
}

static void *counted_allocate(void *user, size_t size) {
    test_memory *memory = user;
    memory->largest = size > memory->largest ? size : memory->largest;
    void *block = ++memory->allocation_count == memory->fail_at ? NULL : malloc(size);
    memory->live_count += block != NULL;
    return block;
}

static void counted_release(void *user, void *block) {
    test_memory *memory = user;
    memory->live_count--;
    free(block);
}

ossa_allocator test_allocator(test_memory *memory) {
    return (ossa_allocator){counted_allocate, counted_release, memory};
}

static void keep_warning(void *user, const char *message) {
    test_report *log = user;
    size_t used = strlen(log->warnings);
    snprintf(log->warnings + used, sizeof log->warnings - used, "%s\n", message);
}

ossa_report *test_report_init(test_report *log) {
    *log = (test_report){.report = {.on_warning = keep_warning, .user = log}};
    return &log->report;
}

uint32_t test_contexts(ossa_context contexts[TEST_MAX_CONTEXTS]) {
    uint32_t count = 0;
    ossa_context_options options = ossa_context_defaults();
    for (options.isa = OSSA_ISA_SCALAR; ossa_isa_name(options.isa); options.isa++) {
        count += ossa_context_init(&options, &contexts[count], NULL) == OSSA_OK;
    }
    options.isa = OSSA_ISA_AVX2; // the one family with a build of its own for determinism
    options.deterministic = true;
    return count + (ossa_context_init(&options, &contexts[count], NULL) == OSSA_OK);
}

const char *test_require_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        print_message("skipped: %s is not there\n", path);
        skip();
        return NULL;
    }
    fclose(file);
    return path;
}

test_file test_read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    assert_int_equal(fseek(stream, 0, SEEK_END), 0);
    test_file file = {.size = (size_t)ftell(stream)};
    file.block = malloc(file.size + 64);
    file.data = (uint8_t *)file.block + 64 - (uintptr_t)file.block % 64;
    rewind(stream);
    assert_int_equal(fread(file.data, 1, file.size, stream), file.size);
    fclose(stream);
    return file;
}
