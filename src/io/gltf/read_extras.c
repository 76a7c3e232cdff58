// Extras: the user's own, and under "ossa" the events, markers and named curves.
#include "author/scene.h"
#include "io/gltf/extensions.h"
#include "io/gltf/read.h"
#include "io/json/edit.h"

#include <string.h>

enum { MAX_CURVES = 4096 };

ossa_json_cursor ossa_gltf_own_extras(const ossa_json_cursor *object) {
    ossa_json_cursor own = ossa_json_member(object, "extras");
    own.value = ossa_json_member_of(own.value, "ossa"); // Extras need not be an object.
    own.key = "extras.ossa";
    own.count = 0;
    return own;
}

const char *const ossa_gltf_read_extras_keys[] = {"ossa", "targetNames"};

const char *ossa_gltf_read_extras(ossa_scene *scene, const ossa_json *object) {
    ossa_arena *lasting = &ossa_scene_storage_of(scene)->arena;
    ossa_arena brief = {.allocator = lasting->allocator};
    ossa_json *extras = ossa_json_copy(&brief, ossa_json_member_of(object, "extras"));
    for (size_t k = 0; k < OSSA_COUNT_OF(ossa_gltf_read_extras_keys); k++) {
        ossa_json_remove(extras, ossa_gltf_read_extras_keys[k]);
    }
    bool empty = ossa_json_type_of(extras) == OSSA_JSON_OBJECT && !ossa_json_key_count(extras);
    const char *text = empty ? NULL : ossa_json_to_text(lasting, extras);
    lasting->failed |= brief.failed;
    ossa_arena_release(&brief);
    return text;
}

uint32_t ossa_gltf_find_curve(ossa_scene *scene, const ossa_json_cursor *at, const char *name) {
    ossa_scene_curve curve = {.name = name};
    for (uint32_t c = 0; c < scene->curve_count; c++) {
        if (strcmp(scene->curves[c].name, curve.name) == 0) {
            return c;
        }
    }
    if (scene->curve_count == MAX_CURVES) {
        ossa_json_fail(at, NULL, OSSA_ERROR_LIMIT, "is past the limit of %d named curves",
                       MAX_CURVES);
        return OSSA_NONE;
    }
    return ossa_scene_add_curve(scene, &curve);
}

static uint32_t read_curve(ossa_scene *scene, const ossa_json_cursor *object) {
    ossa_json_require(object, "name");
    return ossa_gltf_find_curve(scene, object, ossa_json_text(object, "name", ""));
}

void ossa_gltf_read_curve_rests(ossa_gltf_reader *reader) {
    ossa_json_cursor own = ossa_gltf_own_extras(&reader->root);
    ossa_json_cursor list = ossa_json_array(&own, "curves");
    for (uint32_t c = 0; c < list.count && ossa_gltf_ok(&list); c++) {
        ossa_json_cursor object = ossa_json_item(&list, c);
        uint32_t curve = read_curve(reader->scene, &object);
        if (curve != OSSA_NONE) {
            reader->scene->curves[curve].rest = ossa_json_float(&object, "rest", 0);
        }
    }
}

static const float *read_numbers(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                                 const char *key, uint32_t count) {
    float *numbers = ossa_gltf_allocate(&reader->scratch, object, count, sizeof *numbers);
    if (numbers && ossa_json_require(object, key)) {
        ossa_json_floats(object, key, count, numbers);
    }
    return numbers;
}

static void read_curve_channel(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                               uint32_t clip) {
    ossa_scene_channel channel = {.target = read_curve(reader->scene, object),
                                  .path = OSSA_PATH_CURVE};
    channel.interpolation = (ossa_interpolation)ossa_json_choice(
        object, "interpolation", ossa_gltf_interpolation_names, OSSA_INTERPOLATION_LINEAR);
    channel.key_count = ossa_json_array(object, "times").count;
    channel.float_count =
        channel.key_count * (channel.interpolation == OSSA_INTERPOLATION_CUBIC ? 3 : 1);
    channel.times = read_numbers(reader, object, "times", channel.key_count);
    channel.values = read_numbers(reader, object, "values", channel.float_count);
    ossa_scene_add_channel(reader->scene, clip, &channel);
}

static void read_events(ossa_scene *scene, const ossa_json_cursor *own, const char *key,
                        ossa_event_kind kind, uint32_t clip) {
    ossa_json_cursor list = ossa_json_array(own, key);
    for (uint32_t e = 0; e < list.count; e++) {
        ossa_json_cursor object = ossa_json_item(&list, e);
        ossa_json_require(&object, "name");
        ossa_json_require(&object, "time");
        ossa_event event = {.name = ossa_json_text(&object, "name", ""), .kind = kind};
        event.time = ossa_json_float(&object, "time", 0);
        event.duration = ossa_json_float(&object, "duration", 0);
        ossa_scene_add_event(scene, clip, &event);
    }
}

void ossa_gltf_read_clip_extras(ossa_gltf_reader *reader, const ossa_json_cursor *animation,
                                uint32_t clip) {
    ossa_json_cursor own = ossa_gltf_own_extras(animation);
    read_events(reader->scene, &own, "events", OSSA_EVENT_NOTIFY, clip);
    read_events(reader->scene, &own, "markers", OSSA_EVENT_MARKER, clip);
    ossa_json_cursor curves = ossa_json_array(&own, "curves");
    for (uint32_t c = 0; c < curves.count && ossa_gltf_ok(&own); c++) {
        ossa_json_cursor object = ossa_json_item(&curves, c);
        read_curve_channel(reader, &object, clip);
    }
}
