// What an animation's channel moves, by its node and path or by KHR_animation_pointer.
#include "io/gltf/read.h"

#include <string.h>

const char *const ossa_gltf_path_names[] = {"translation", "rotation", "scale", "weights", NULL};

static void read_path(const char *name, ossa_gltf_target *target) {
    for (int path = 0; ossa_gltf_path_names[path]; path++) {
        if (strcmp(name, ossa_gltf_path_names[path]) == 0) {
            target->kind = OSSA_GLTF_WHOLE_PATH;
            target->path = (ossa_channel_path)path;
        }
    }
}

static bool take_prefix(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

// OSSA_NONE without digits, or with too many.
static uint32_t take_index(const char **text) {
    size_t length = strspn(*text, "0123456789");
    uint32_t index = 0;
    for (size_t i = 0; i < length && length < 10; i++) {
        index = index * 10 + (uint32_t)((*text)[i] - '0');
    }
    *text += length;
    return length > 0 && length < 10 ? index : OSSA_NONE;
}

// Pointers like "/nodes/4/rotation" and "/nodes/4/weights/1".
static ossa_gltf_target read_pointer(const ossa_json_cursor *object, uint32_t node_count) {
    ossa_json_cursor extensions = ossa_json_member(object, "extensions");
    ossa_json_cursor extension = ossa_json_member(&extensions, "KHR_animation_pointer");
    const char *pointer = ossa_json_text(&extension, "pointer", ""), *rest = pointer;
    ossa_gltf_target target = {0};
    if (!take_prefix(&rest, "/nodes/")) {
        return target;
    }
    target.node = take_index(&rest);
    if (target.node >= node_count) {
        ossa_json_fail(&extension, "pointer", OSSA_ERROR_MALFORMED, "%.64s is no node's", pointer);
    } else if (take_prefix(&rest, "/weights/")) {
        target.morph = take_index(&rest);
        target.path = OSSA_PATH_WEIGHTS;
        target.kind = *rest ? OSSA_GLTF_UNPLAYED : OSSA_GLTF_ONE_WEIGHT;
    } else if (strcmp(rest, "/extensions/" OSSA_GLTF_VISIBILITY "/visible") == 0) {
        target.kind = OSSA_GLTF_VISIBLE;
    } else if (*rest == '/') {
        read_path(rest + 1, &target);
    }
    return target;
}

ossa_gltf_target ossa_gltf_read_target(const ossa_json_cursor *channel, uint32_t node_count) {
    ossa_json_require(channel, "target");
    ossa_json_cursor object = ossa_json_member(channel, "target");
    const char *path = ossa_json_text(&object, "path", "");
    if (strcmp(path, "pointer") == 0) {
        return read_pointer(&object, node_count);
    }
    ossa_gltf_target target = {.node = ossa_json_index(&object, "node", node_count)};
    if (target.node != OSSA_NONE) {
        read_path(path, &target);
    }
    return target;
}
