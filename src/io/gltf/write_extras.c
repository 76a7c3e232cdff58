// Extras: the user's own, and under "ossa" the events, markers and named curves.
#include "io/gltf/write.h"

#include <string.h>

// No text leaves them as they are.
void ossa_gltf_write_extras(ossa_gltf_writer *writer, ossa_json *object, const char *text) {
    const char *old_text = text ? ossa_gltf_read_extras(writer->scene, object) : NULL;
    if (!text || (old_text && strcmp(text, old_text) == 0)) {
        return;
    }
    const ossa_json *old = ossa_json_member_of(object, "extras");
    ossa_json *extras =
        ossa_gltf_set(writer, object, "extras", ossa_gltf_parse(writer, text, "extras"));
    for (size_t k = 0; k < OSSA_COUNT_OF(ossa_gltf_read_extras_keys); k++) {
        const char *key = ossa_gltf_read_extras_keys[k];
        ossa_json_set(ossa_gltf_arena(writer), extras, key, ossa_json_member_of(old, key));
    }
}

// One of the lists under "ossa", being rewritten. The object gains no extras until it has an item.
typedef struct own_list {
    ossa_gltf_writer *writer;
    ossa_json *object;
    const char *key;
    size_t count;
} own_list;

// An item that keeps its name and place also keeps the members that ossa does not know.
static ossa_json *next_item(own_list *list, const char *name) {
    ossa_gltf_writer *writer = list->writer;
    ossa_json *own = ossa_gltf_own(writer, list->object);
    ossa_json *item = ossa_gltf_item(writer, ossa_gltf_list(writer, own, list->key), list->count++);
    const char *old = ossa_json_string_of(ossa_json_member_of(item, "name"));
    if (!old || !name || strcmp(old, name) != 0) {
        ossa_json_truncate(item, 0);
        ossa_gltf_set(writer, item, "name", ossa_gltf_text(writer, name));
    }
    return item;
}

static void end_list(const own_list *list) {
    ossa_json *own = ossa_json_member_of(ossa_json_member_of(list->object, "extras"), "ossa");
    ossa_gltf_trim(own, list->key, list->count);
}

void ossa_gltf_write_curve_rests(ossa_gltf_writer *writer) {
    own_list list = {writer, writer->json, "curves", 0};
    for (uint32_t c = 0; c < writer->scene->curve_count; c++) {
        const ossa_scene_curve *curve = &writer->scene->curves[c];
        if (curve->rest != 0 || !ossa_gltf_is_face_curve(curve->name)) { // Reading adds those.
            ossa_gltf_set_float(writer, next_item(&list, curve->name), "rest", curve->rest, 0);
        }
    }
    end_list(&list);
}

static void write_events(own_list list, const ossa_scene_clip *clip, ossa_event_kind kind) {
    for (uint32_t e = 0; e < clip->event_count; e++) {
        const ossa_event *event = &clip->events[e];
        if (event->kind == kind) {
            ossa_json *item = next_item(&list, event->name);
            ossa_gltf_set_float(list.writer, item, "time", event->time, NAN);
            ossa_gltf_set_float(list.writer, item, "duration", event->duration, 0);
        }
    }
    end_list(&list);
}

void ossa_gltf_write_clip_extras(ossa_gltf_writer *writer, ossa_json *animation,
                                 const ossa_scene_clip *clip) {
    write_events((own_list){writer, animation, "events", 0}, clip, OSSA_EVENT_NOTIFY);
    write_events((own_list){writer, animation, "markers", 0}, clip, OSSA_EVENT_MARKER);
    own_list list = {writer, animation, "curves", 0};
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        const ossa_scene_channel *channel = &clip->channels[c];
        if (channel->path != OSSA_PATH_CURVE) {
            continue;
        }
        ossa_json *item = next_item(&list, writer->scene->curves[channel->target].name);
        ossa_gltf_set_text(writer, item, "interpolation",
                           ossa_gltf_interpolation_names[channel->interpolation]);
        ossa_gltf_set_floats(writer, item, "times", channel->key_count, channel->times, NULL);
        ossa_gltf_set_floats(writer, item, "values", channel->float_count, channel->values, NULL);
    }
    end_list(&list);
}
