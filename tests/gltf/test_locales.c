// Loads and writes glTF on several threads at once, each in a locale that the arguments name.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier)
#include "support/support.h"

#include <locale.h>
#include <ossa/io.h>
#include <pthread.h>
#include <string.h>

enum { MAX_THREADS = 4, ROUNDS = 20 };

typedef struct worker {
    const char *locale;
    pthread_t thread;
    uint32_t same_count;
} worker;

static worker workers[MAX_THREADS] = {{.locale = "C"}};
static int worker_count = 1;
static ossa_bytes expected;

static ossa_bytes convert(void) {
    ossa_scene *scene;
    ossa_bytes glb = {0};
    if (ossa_load_scene(TEST_DATA_DIR "/gltf/everything.gltf", NULL, &scene, NULL) == OSSA_OK) {
        scene->nodes[1].rest.translation.x = scene->materials[0].base_color.y * 1.5e-7f;
        scene->nodes[1].rest.translation.y = -1234.5f;
        ossa_write_glb(scene, &glb, NULL);
    }
    ossa_scene_destroy(scene);
    return glb;
}

static void *work(void *user) {
    worker *self = user;
    locale_t locale = newlocale(LC_ALL_MASK, self->locale, (locale_t)0);
    if (!locale) {
        return NULL;
    }
    uselocale(locale);
    for (int round = 0; round < ROUNDS; round++) {
        ossa_bytes glb = convert();
        self->same_count +=
            glb.data && glb.size == expected.size && memcmp(glb.data, expected.data, glb.size) == 0;
        ossa_bytes_release(&glb);
    }
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(locale);
    return NULL;
}

TEST(every_locale_gives_the_same_file) {
    expected = convert();
    assert_non_null(expected.data);
    assert_contains((const char *)expected.data + 20, "\"translation\":[3.0000002e-08,-1234.5,");
    for (int w = 0; w < worker_count; w++) {
        assert_int_equal(pthread_create(&workers[w].thread, NULL, work, &workers[w]), 0);
    }
    for (int w = 0; w < worker_count; w++) {
        pthread_join(workers[w].thread, NULL);
        assert_int_equal(workers[w].same_count, ROUNDS);
    }
    ossa_bytes_release(&expected);
}

int main(int count, char **words) {
    for (; worker_count < count && worker_count < MAX_THREADS; worker_count++) {
        workers[worker_count].locale = words[worker_count];
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_locale_gives_the_same_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
