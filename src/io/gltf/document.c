// The container, the version and the required extensions.
#include "io/gltf/document.h"

#include <string.h>

void *ossa_gltf_allocate(ossa_arena *arena, const ossa_json_cursor *at, size_t count,
                         size_t element_size) {
    void *memory = ossa_gltf_ok(at) ? ossa_arena_allocate(arena, count, element_size) : NULL;
    if (!memory) {
        ossa_gltf_out_of_memory(at);
    }
    return memory;
}

uint8_t *ossa_gltf_add_bytes(ossa_gltf_document *document, const ossa_json_cursor *at,
                             uint64_t size) {
    if (size > OSSA_MAX_FILE_SIZE - document->size) {
        ossa_json_fail(at, NULL, OSSA_ERROR_LIMIT, "all the data is past the limit of 2 GiB");
        return NULL;
    }
    document->size += size;
    return ossa_gltf_allocate(&document->arena, at, (size_t)size, 1);
}

const char *ossa_gltf_name(const ossa_json_cursor *object) {
    const char *name = ossa_json_string_of(ossa_json_member(object, "name").value);
    return name ? name : "";
}

uint32_t ossa_gltf_index_of(const ossa_json *value) {
    double number = ossa_json_type_of(value) == OSSA_JSON_NUMBER ? ossa_json_number_of(value) : -1;
    return number >= 0 && number < OSSA_NONE ? (uint32_t)number : OSSA_NONE;
}

uint32_t ossa_gltf_get_index(const ossa_json *object, const char *key) {
    return ossa_gltf_index_of(ossa_json_member_of(object, key));
}

ossa_json *ossa_gltf_find_extension(const ossa_json *object, const char *name) {
    ossa_json *extension = ossa_json_member_of(ossa_json_member_of(object, "extensions"), name);
    return ossa_json_type_of(extension) == OSSA_JSON_OBJECT ? extension : NULL;
}

bool ossa_gltf_has_prefix(const char *name, const char *const *prefixes) {
    while (name && *prefixes && strncmp(name, *prefixes, strlen(*prefixes)) != 0) {
        prefixes++;
    }
    return name && *prefixes;
}

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static ossa_result split_glb(const ossa_input *input, ossa_gltf_bytes *json,
                             ossa_gltf_bytes *binary, ossa_report *report) {
    if (input->size < OSSA_GLB_HEADER_SIZE) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "GLB header: the file is cut short");
    }
    uint32_t version = word_at(input->data + 4), size = word_at(input->data + 8);
    if (version != 2) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "GLB header: version %u, but only 2 is read", version);
    }
    if (size > input->size) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "GLB header: the file is cut short, with %zu of its %u bytes", input->size,
                         size);
    }
    for (uint32_t at = OSSA_GLB_HEADER_SIZE, c = 0; at + OSSA_GLB_CHUNK_HEADER_SIZE <= size; c++) {
        uint32_t length = word_at(input->data + at), type = word_at(input->data + at + 4);
        at += OSSA_GLB_CHUNK_HEADER_SIZE;
        if (length > size - at) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "GLB chunk %u: its %u bytes run past the end of the file", c, length);
        }
        ossa_gltf_bytes *chunk = type == OSSA_GLB_JSON  ? json
                                 : type == OSSA_GLB_BIN ? binary
                                                        : NULL;
        if (chunk && !chunk->data) {
            *chunk = (ossa_gltf_bytes){.data = input->data + at, .size = length};
        }
        at += length;
    }
    if (!json->data) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "GLB chunk 0: there is no JSON");
    }
    while (json->size > 0 && json->data[json->size - 1] == 0) { // wrongly padded with zeros
        json->size--;
    }
    return OSSA_OK;
}

static void check_version(const ossa_json_cursor *root) {
    if (!ossa_json_member_of(root->value, "asset")) {
        ossa_json_fail(root, "asset", OSSA_ERROR_MALFORMED, "is missing: this JSON is not glTF");
    }
    ossa_json_cursor asset = ossa_json_member(root, "asset");
    ossa_json_require(&asset, "version");
    const char *version = ossa_json_text(&asset, "version", "");
    if (version[0] != '2' || (version[1] != '.' && version[1] != '\0')) {
        ossa_json_fail(&asset, "version", OSSA_ERROR_UNSUPPORTED, "glTF %.16s, but only 2 is read",
                       version);
    }
    const char *needed = ossa_json_text(&asset, "minVersion", "2.0");
    if (strcmp(needed, "2.0") != 0) {
        ossa_json_fail(&asset, "minVersion", OSSA_ERROR_UNSUPPORTED,
                       "the file needs a reader of glTF %.16s", needed);
    }
}

// Those that are read, and the families that cannot change where a vertex is.
static bool can_play_with(const char *extension) {
    static const char *const prefixes[] = {
#ifdef OSSA_HAS_MESHOPT
        "EXT_meshopt_compression",
        "KHR_meshopt_compression",
#endif
#ifdef OSSA_HAS_DRACO
        "KHR_draco_mesh_compression",
#endif
        "KHR_mesh_quantization",
        "KHR_animation_pointer",
        "KHR_materials_",
        "KHR_technique",
        "KHR_texture_",
        "EXT_texture_",
        "MSFT_texture_",
        "KHR_lights_",
        "EXT_lights_",
        "KHR_xmp",
        "GODOT_single_root",
        "KHR_node_visibility",
        "VRMC_materials_",
        NULL};
    static const char *const vrm[] = {"VRM",
                                      "VRMC_vrm",
                                      "VRMC_vrm_animation",
                                      "VRMC_springBone",
                                      "VRMC_springBone_extended_collider",
                                      "VRMC_node_constraint"};
    for (size_t v = 0; v < OSSA_COUNT_OF(vrm); v++) {
        if (strcmp(extension, vrm[v]) == 0) {
            return true;
        }
    }
    return ossa_gltf_has_prefix(extension, prefixes);
}

static void check_extensions(const ossa_json_cursor *root) {
    ossa_json_cursor required = ossa_json_array(root, "extensionsRequired");
    for (uint32_t e = 0; e < required.count; e++) {
        ossa_json_cursor extension = ossa_json_item(&required, e);
        const char *name = ossa_json_text(&extension, NULL, "");
        if (!can_play_with(name)) {
            ossa_json_fail(&extension, NULL, OSSA_ERROR_UNSUPPORTED,
                           "this build of ossa does not read %.100s", name);
        }
    }
}

static void list_animations(ossa_gltf_document *document, const ossa_json_cursor *root) {
    ossa_json_cursor list = ossa_json_array(root, "animations");
    document->animations = ossa_gltf_allocate(&document->arena, root, list.count, sizeof(void *));
    for (; document->animations && document->animation_count < list.count;
         document->animation_count++) {
        document->animations[document->animation_count] =
            ossa_json_element_of(list.value, document->animation_count);
    }
}

ossa_result ossa_gltf_open(const ossa_input *input, ossa_gltf_document *document,
                           ossa_report *report) {
    ossa_gltf_bytes json = {0}, binary = {0};
    if (input->size >= sizeof(uint32_t) && word_at(input->data) == OSSA_GLB_MAGIC) {
        OSSA_TRY(split_glb(input, &json, &binary, report));
    } else {
        json = (ossa_gltf_bytes){.data = input->data, .size = (uint32_t)input->size};
    }
    OSSA_TRY(ossa_json_parse(json.data, json.size, &document->arena, &document->json, report));
    document->size = json.size;

    ossa_json_status status = {.report = report};
    ossa_json_cursor root = ossa_json_root(document->json, &status);
    check_version(&root);
    check_extensions(&root);
    ossa_gltf_open_buffers(document, &root, input, binary);
    ossa_gltf_open_accessors(document, &root);
#ifdef OSSA_HAS_DRACO
    ossa_gltf_open_draco(document, &root);
#endif
    ossa_gltf_open_images(document, &root, input);
    list_animations(document, &root);
    return status.result;
}

void ossa_gltf_close(ossa_gltf_document *document) {
    ossa_arena_release(&document->arena);
}
