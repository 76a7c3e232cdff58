// Mouse events that arrive within one slow frame.
#include "support/support.h"
#include "viewer/pointer.h"

static void expect(viewer_pointer *pointer, float x, bool down) {
    ui_pointer state = viewer_pointer_take(pointer);
    assert_true(state.position.x == x);
    assert_int_equal(state.down[UI_LEFT], down);
}

TEST(a_drag_ends_where_it_was_released_and_the_next_click_counts) {
    viewer_pointer pointer = {0};
    viewer_pointer_press(&pointer, UI_LEFT, true);
    viewer_pointer_move(&pointer, (ossa_vec2){1, 0});
    viewer_pointer_move(&pointer, (ossa_vec2){2, 0});
    viewer_pointer_press(&pointer, UI_LEFT, false);
    viewer_pointer_move(&pointer, (ossa_vec2){9, 0});
    viewer_pointer_press(&pointer, UI_LEFT, true);
    viewer_pointer_press(&pointer, UI_LEFT, false);

    expect(&pointer, 0, true);
    expect(&pointer, 2, true);
    expect(&pointer, 2, false);
    expect(&pointer, 9, false);
    expect(&pointer, 9, true);
    expect(&pointer, 9, false);
    expect(&pointer, 9, false);
}

TEST(a_full_queue_still_ends_in_the_latest_state) {
    viewer_pointer pointer = {0};
    for (int i = 0; i <= 1000; i++) {
        viewer_pointer_move(&pointer, (ossa_vec2){(float)i, 0});
        viewer_pointer_press(&pointer, UI_LEFT, i % 2 == 0);
    }
    for (int i = 1; i < VIEWER_POINTER_CAPACITY; i++) {
        viewer_pointer_take(&pointer);
    }
    expect(&pointer, 1000, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_ends_where_it_was_released_and_the_next_click_counts),
        cmocka_unit_test(a_full_queue_still_ends_in_the_latest_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
