#include "support/runner.h"

#include <stdlib.h>

static struct {
    const struct CMUnitTest *next, *end;
    test_fixture *tear_down;
    void *state;
} group;

static void run_fixture(test_fixture *fixture, void **state) {
    assert_true(!fixture || fixture(state) == 0);
}

static void run_remaining_tests(void) {
    while (group.next < group.end) {
        const struct CMUnitTest *test = group.next++;
        void *state = group.state;
        puts(test->name);
        fflush(stdout);
        run_fixture(test->set_up, &state);
        test->run(&state);
        run_fixture(test->tear_down, &state);
    }
    run_fixture(group.tear_down, &group.state);
}

int test_run_group(const struct CMUnitTest *tests, size_t count, test_fixture *set_up,
                   test_fixture *tear_down) {
    group.next = tests;
    group.end = tests + count;
    group.tear_down = tear_down;
    group.state = NULL;
    run_fixture(set_up, &group.state);
    run_remaining_tests();
    return 0;
}

void test_fail(const char *what, const char *file, int line) {
    printf("\n%s:%d: failed %s\n", file, line, what);
    exit(1);
}

void skip(void) {
    puts("    skipped");
    run_remaining_tests();
    exit(0);
}
