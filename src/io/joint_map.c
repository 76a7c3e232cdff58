// The JSON object that pairs two skeletons' joints by name.
#include "base/names.h"
#include "io/input.h"
#include "io/json/cursor.h"
#include <ossa/joint_map.h>

// A model's joints by their whole names, and by their names without prefixes.
typedef struct joint_index {
    uint32_t count;
    ossa_named *whole, *stripped;
} joint_index;

static joint_index index_joints(const ossa_model *model, ossa_arena *arena) {
    uint32_t count = ossa_model_joint_count(model);
    joint_index index = {count, OSSA_ARENA_NEW(arena, ossa_named, count),
                         OSSA_ARENA_NEW(arena, ossa_named, count)};
    if (!index.whole || !index.stripped) {
        return index;
    }
    for (uint32_t joint = 0; joint < count; joint++) {
        index.whole[joint] = (ossa_named){ossa_model_joint(model, joint).name, joint};
        index.stripped[joint] = index.whole[joint];
    }
    ossa_strip_name_prefixes(index.stripped, count);
    ossa_sort_names(index.whole, count);
    ossa_sort_names(index.stripped, count);
    return index;
}

static uint32_t find_joint(const joint_index *index, const char *name) {
    uint32_t joint = ossa_find_name(index->whole, index->count, name);
    return joint != OSSA_NONE ? joint : ossa_find_name(index->stripped, index->count, name);
}

static ossa_result read_pairs(const ossa_json *document, const joint_index *source,
                              const joint_index *target, ossa_joint_map *map, ossa_report *report) {
    ossa_json_status status = {.report = report};
    ossa_json_cursor root = ossa_json_root(document, &status);
    size_t count = 0;
    if (ossa_json_type_of(document) != OSSA_JSON_OBJECT) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "expected an object such as {\"source joint\": \"target joint\"}");
    }
    for (const char *key = NULL; (key = ossa_json_next_key(document, key));) {
        count++;
    }
    map->pairs = ossa_allocate(&map->allocator, count, sizeof *map->pairs);
    if (!map->pairs) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (const char *key = NULL; (key = ossa_json_next_key(document, key));) {
        const char *name = ossa_json_text(&root, key, NULL);
        ossa_joint_pair pair = {find_joint(source, key),
                                name ? find_joint(target, name) : OSSA_NONE};
        if (pair.source == OSSA_NONE) {
            bool swapped = name && find_joint(source, name) != OSSA_NONE;
            return ossa_json_fail(&root, key, OSSA_ERROR_MALFORMED,
                                  "the source has no such joint%s",
                                  swapped ? "; its names go on the left" : "");
        }
        if (name && pair.target == OSSA_NONE) {
            return ossa_json_fail(&root, key, OSSA_ERROR_MALFORMED,
                                  "the target has no joint \"%s\"", name);
        }
        map->pairs[map->pair_count++] = pair;
    }
    return status.result;
}

static ossa_result read_map(const ossa_input *input, const ossa_model *source,
                            const ossa_model *target, ossa_joint_map *map, ossa_report *report) {
    ossa_json *document;
    OSSA_TRY(ossa_json_parse(input->data, input->size, &document, report));
    ossa_arena arena = {.allocator = input->options.allocator};
    joint_index sources = index_joints(source, &arena), targets = index_joints(target, &arena);
    ossa_result result = arena.failed ? OSSA_OUT_OF_MEMORY(report) : OSSA_OK;
    result = result == OSSA_OK ? read_pairs(document, &sources, &targets, map, report) : result;
    ossa_arena_release(&arena);
    ossa_json_destroy(document);
    return result;
}

ossa_result ossa_load_joint_map(const char *path, const ossa_load_options *options,
                                const ossa_model *source, const ossa_model *target,
                                ossa_joint_map *map, ossa_report *report) {
    *map = (ossa_joint_map){0};
    ossa_input input;
    OSSA_TRY(ossa_input_open(path, options, &input, report));
    map->allocator = input.options.allocator;
    ossa_result result = read_map(&input, source, target, map, report);
    ossa_input_close(&input);
    if (result != OSSA_OK) {
        ossa_joint_map_release(map);
    }
    return result;
}

void ossa_joint_map_release(ossa_joint_map *map) {
    ossa_release(&map->allocator, map->pairs);
    *map = (ossa_joint_map){0};
}
