// Two feet whose contacts are known by construction: each stands for 0.6 s of every second.
#include "author/contacts.h"
#include "author/series.h"
#include "support/support.h"

enum { SECONDS = 6, MAX_FRAMES = SECONDS * 120 + 1 };

#define STRIDE 1.4f

typedef struct gait {
    uint32_t rate;
    float unit, floor, slope, noise; // the slope is the floor's rise in each metre
    bool in_place;
} gait;

static float phase_of(float time, int foot) {
    return fmodf(time + 0.5f * (float)foot, 1);
}

static ossa_vec3 foot_at(const gait *g, float time, int foot) {
    float swing = fmaxf(phase_of(time, foot) - 0.6f, 0) / 0.4f;
    float steps = floorf(time + 0.5f * (float)foot) + swing * swing * (3 - 2 * swing);
    float z = STRIDE * (steps - 0.5f * (float)foot);
    return ossa_vec3_make(0.2f * (float)foot,
                          g->floor + g->slope * z + 0.1f * ossa_sin(OSSA_PI * swing),
                          z - (g->in_place ? STRIDE * time : 0));
}

static void check(gait g) {
    static float times[MAX_FRAMES];
    static ossa_vec3 positions[2 * MAX_FRAMES];
    uint32_t count = SECONDS * g.rate + 1;
    test_random random = {7};
    for (uint32_t i = 0; i < 2 * count; i++) {
        times[i % count] = (float)(i % count) / (float)g.rate;
        ossa_vec3 place = ossa_vec3_add(foot_at(&g, times[i % count], i >= count),
                                        test_random_vec3(&random, -g.noise, g.noise));
        positions[i] = ossa_vec3_scale(place, g.unit);
    }
    ossa_arena arena = {0};
    ossa_contacts found;
    assert_true(ossa_find_contacts(&(ossa_foot_paths){count, 2, times, positions, 0.85f * g.unit},
                                   &arena, &found));
    for (uint32_t i = 0; i < 2 * count; i++) {
        float phase = phase_of(times[i % count], i >= count);
        if ((phase > 0.04f && phase < 0.56f) || (phase > 0.66f && phase < 0.94f)) {
            assert_int_equal(found.planted[i], phase < 0.6f);
        }
        assert_vec3_near(ossa_vec3_scale(found.ground[i % count], 1 / g.unit),
                         ossa_vec3_make(0, 0, g.in_place ? -STRIDE : 0), 0.01f + 30 * g.noise);
    }
    assert_near(found.floor / g.unit, g.floor, 0.001f + g.noise + 4 * g.slope);
    ossa_arena_release(&arena);
}

TEST(a_clean_walk) {
    check((gait){.rate = 30, .unit = 1});
}

TEST(capture_in_centimetres_with_jitter_on_a_raised_and_sloping_floor) {
    check((gait){.rate = 120, .unit = 100, .floor = 0.7f, .slope = 0.008f, .noise = 0.002f});
}

TEST(a_walk_in_place) {
    check((gait){.rate = 60, .unit = 1, .floor = -1, .in_place = true});
}

TEST(a_foot_held_up_is_not_planted_however_still) {
    ossa_arena arena = {0};
    ossa_contacts found;
    const ossa_vec3 positions[] = {{0, 0, 0}, {0, 0.4f, 0}};
    assert_true(ossa_find_contacts(&(ossa_foot_paths){1, 2, (float[]){0}, positions, 0.85f}, &arena,
                                   &found));
    assert_true(found.planted[0] && !found.planted[1]);
    ossa_arena_release(&arena);
}

TEST(quantiles_are_those_of_the_sorted_values) {
    for (uint32_t rank = 0; rank <= 100; rank++) {
        float values[101];
        for (uint32_t i = 0; i <= 100; i++) {
            values[i] = floorf((float)(i * 37 % 101) / 4);
        }
        assert_near(ossa_quantile(values, 101, (float)rank / 100), floorf((float)rank / 4), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_walk),
        cmocka_unit_test(capture_in_centimetres_with_jitter_on_a_raised_and_sloping_floor),
        cmocka_unit_test(a_walk_in_place),
        cmocka_unit_test(a_foot_held_up_is_not_planted_however_still),
        cmocka_unit_test(quantiles_are_those_of_the_sorted_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
