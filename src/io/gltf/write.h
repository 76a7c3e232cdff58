// From a scene to a binary glTF file. The writer starts from a copy of the JSON that the scene was
// read from, or from nothing, and sets each member that the scene has a value for. A member or an
// accessor that already holds its value is left alone, and nothing of the source is renumbered, so
// whatever ossa does not understand stays true.
#ifndef OSSA_IO_GLTF_WRITE_H
#define OSSA_IO_GLTF_WRITE_H

#include "author/scene.h"
#include "io/common/lookup.h"
#include "io/gltf/read.h"
#include "io/json/edit.h"

// What an accessor is for. glTF lets no accessor or buffer view serve two of these.
typedef enum ossa_gltf_role {
    OSSA_GLTF_POSITIONS,
    OSSA_GLTF_ATTRIBUTE,
    OSSA_GLTF_JOINTS,
    OSSA_GLTF_INDICES,
    OSSA_GLTF_TIMES,
    OSSA_GLTF_VALUES,
    OSSA_GLTF_SPLINE,
    OSSA_GLTF_MATRICES,
    OSSA_GLTF_BYTES // an image, or a part of a sparse accessor
} ossa_gltf_role;

typedef struct ossa_gltf_array {
    ossa_gltf_role role;
    ossa_gltf_type type;
    uint32_t count;
    const void *numbers; // uint32_t for joints and indices, and otherwise floats
} ossa_gltf_array;

typedef struct ossa_gltf_view {
    const uint8_t *data;
    size_t size;
    uint32_t accessor; // the one that was added with it, or OSSA_NONE
} ossa_gltf_view;

typedef struct ossa_gltf_writer {
    const ossa_scene *given;
    ossa_scene *scene;                // a shallow copy, changed where glTF is stricter
    const ossa_gltf_document *source; // empty when the scene did not come from glTF
    ossa_json *json;
    ossa_json_status status;
    ossa_json_cursor root;
    ossa_arena scratch; // lasts for one primitive, skin or channel
    ossa_gltf_view *views;
    size_t view_count, view_capacity;
    ossa_lookup views_by_content;
    uint32_t *image_places, *mesh_places; // in the file; OSSA_NONE for what was left out
    uint32_t *mesh_holders;               // for each given node, the node that has its mesh
    ossa_vec3 *deltas;                    // zeros, in which one morph at a time is compared
    size_t delta_capacity;
} ossa_gltf_writer;

// The steps of writing, in order. Each leaves its failure in the writer's status.
void ossa_gltf_conform_hidden_meshes(ossa_gltf_writer *writer);
void ossa_gltf_conform_skins(ossa_gltf_writer *writer);
void ossa_gltf_write_plain_data(ossa_gltf_writer *writer);
void ossa_gltf_pack_textures(ossa_gltf_writer *writer);
void ossa_gltf_write_images(ossa_gltf_writer *writer);
void ossa_gltf_write_materials(ossa_gltf_writer *writer);
void ossa_gltf_write_meshes(ossa_gltf_writer *writer);
void ossa_gltf_write_nodes(ossa_gltf_writer *writer);
void ossa_gltf_write_clips(ossa_gltf_writer *writer);
void ossa_gltf_write_extensions(ossa_gltf_writer *writer);
void ossa_gltf_drop_replaced_data(ossa_gltf_writer *writer);
void ossa_gltf_pack(ossa_gltf_writer *writer, ossa_bytes *glb);

// Makes `reference` name the texture. `old` is what it names now, or NULL.
void ossa_gltf_write_texture(ossa_gltf_writer *writer, ossa_json *reference,
                             const ossa_texture *texture, const ossa_texture *old);
uint32_t ossa_gltf_place_of_image(const ossa_gltf_writer *writer, uint32_t image);

// The extension by which a texture names such an image; NULL for PNG and JPEG.
const char *ossa_gltf_image_extension(const ossa_image *image);

void ossa_gltf_write_attributes(ossa_gltf_writer *writer, ossa_json *attributes,
                                const ossa_scene_primitive *primitive);
void ossa_gltf_write_attribute_deltas(ossa_gltf_writer *writer, ossa_json *target,
                                      const ossa_json *attributes,
                                      const ossa_scene_primitive *primitive, uint32_t morph);
void ossa_gltf_write_influences(ossa_gltf_writer *writer, ossa_json *attributes,
                                const ossa_scene_primitive *primitive);
void ossa_gltf_write_morphs(ossa_gltf_writer *writer, ossa_json *object,
                            const ossa_scene_primitive *primitive, uint32_t morph_count);
void ossa_gltf_write_extras(ossa_gltf_writer *writer, ossa_json *object, const char *text);
void ossa_gltf_write_curve_rests(ossa_gltf_writer *writer);
void ossa_gltf_write_clip_extras(ossa_gltf_writer *writer, ossa_json *animation,
                                 const ossa_scene_clip *clip);

// The same motion in keys that glTF allows, in scratch memory. The last is at `end` or later.
ossa_scene_channel ossa_gltf_conform_keys(ossa_gltf_writer *writer,
                                          const ossa_scene_channel *channel, float end);

// Where a node stands in the hierarchy. Its subtree has the ranks from `rank` to `last_rank`.
typedef struct ossa_gltf_lineage {
    uint32_t root, rank, last_rank;
} ossa_gltf_lineage;

// Both are in scratch memory. The order is depth first.
const uint32_t *ossa_gltf_sort_nodes(ossa_gltf_writer *writer);
const ossa_gltf_lineage *ossa_gltf_trace_nodes(ossa_gltf_writer *writer);

// `shown_roots` says for each root whether the default scene has its tree.
void ossa_gltf_write_visibility(ossa_gltf_writer *writer, const ossa_gltf_lineage *lineage,
                                const bool *shown_roots);
bool ossa_gltf_is_invisible(const ossa_json *node);

static inline bool ossa_gltf_writing(const ossa_gltf_writer *writer) {
    return writer->status.result == OSSA_OK;
}

static inline ossa_arena *ossa_gltf_arena(ossa_gltf_writer *writer) {
    return &ossa_scene_storage_of(writer->scene)->arena;
}

// Editing the tree (write_tree.c). All accept NULL, which follows a failure.

// Zeroed memory until the file is written, and until the scratch is released.
void *ossa_gltf_lasting(ossa_gltf_writer *writer, size_t count, size_t element_size);
void *ossa_gltf_scratch(ossa_gltf_writer *writer, size_t count, size_t element_size);

ossa_json *ossa_gltf_make(ossa_gltf_writer *writer, ossa_json_type type);
ossa_json *ossa_gltf_number(ossa_gltf_writer *writer, double number);
ossa_json *ossa_gltf_text(ossa_gltf_writer *writer, const char *text);
ossa_json *ossa_gltf_copy(ossa_gltf_writer *writer, const ossa_json *object); // or an empty one
ossa_json *ossa_gltf_parse(ossa_gltf_writer *writer, const char *text, const char *what);

// Both return the value, or NULL.
ossa_json *ossa_gltf_set(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                         ossa_json *value);
ossa_json *ossa_gltf_append(ossa_gltf_writer *writer, ossa_json *list, ossa_json *value);

// A member or an item, which is added when it is not there.
ossa_json *ossa_gltf_object(ossa_gltf_writer *writer, ossa_json *object, const char *key);
ossa_json *ossa_gltf_list(ossa_gltf_writer *writer, ossa_json *object, const char *key);
ossa_json *ossa_gltf_item(ossa_gltf_writer *writer, ossa_json *list, size_t index);
ossa_json *ossa_gltf_own(ossa_gltf_writer *writer, ossa_json *object); // "ossa" in its extras
ossa_json *ossa_gltf_extension(ossa_gltf_writer *writer, ossa_json *object, const char *name);

// Returns the place of a recent item that is the same, or else adds this one.
uint32_t ossa_gltf_find_or_add(ossa_gltf_writer *writer, ossa_json *list, ossa_json *item);

void ossa_gltf_remove_extension(ossa_json *object, const char *name);

// Cuts the member's list to at most `count` items, and removes a member that is then empty.
void ossa_gltf_trim(ossa_json *object, const char *key, size_t count);

// These remove the member for OSSA_NONE, "" or NULL, and add none that only repeats the `usual`.
void ossa_gltf_set_index(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                         uint32_t index);
void ossa_gltf_set_text(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                        const char *text);
void ossa_gltf_set_bool(ossa_gltf_writer *writer, ossa_json *object, const char *key, bool value,
                        bool usual);
void ossa_gltf_set_float(ossa_gltf_writer *writer, ossa_json *object, const char *key, float value,
                         float usual);
void ossa_gltf_set_floats(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                          uint32_t count, const void *floats, const void *usual);

// `list` is "extensionsUsed" or "extensionsRequired".
void ossa_gltf_declare(ossa_gltf_writer *writer, const char *list, const char *extension,
                       bool declared);

// Binary data (write_accessors.c)

// Adds a view of data that outlives the writer.
uint32_t ossa_gltf_add_view(ossa_gltf_writer *writer, const void *data, size_t size,
                            ossa_gltf_role role);

// A view of a copy of the data, shared with any earlier one of the same content.
uint32_t ossa_gltf_store(ossa_gltf_writer *writer, const void *data, size_t size,
                         ossa_gltf_role role, ossa_gltf_type type);

ossa_json *ossa_gltf_make_accessor(ossa_gltf_writer *writer, ossa_gltf_type type,
                                   ossa_gltf_component component, uint32_t count);

// Adds an accessor that has no data yet, and points the member at it.
ossa_json *ossa_gltf_add_accessor(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                                  ossa_gltf_type type, ossa_gltf_component component,
                                  uint32_t count);

// The source's accessor that the member names, if it has the array's shape and suits its role.
const ossa_gltf_accessor *ossa_gltf_old_accessor(const ossa_gltf_writer *writer,
                                                 const ossa_json *object, const char *key,
                                                 ossa_gltf_array array);

// Its numbers in scratch memory, or NULL.
const void *ossa_gltf_old_numbers(ossa_gltf_writer *writer, const ossa_json *object,
                                  const char *key, ossa_gltf_array array);

// Makes the member name an accessor of these numbers; without any it is removed.
void ossa_gltf_put(ossa_gltf_writer *writer, ossa_json *object, const char *key,
                   ossa_gltf_array array);

// Sets an accessor's "min" and "max" from the elements that `data` stores, and its zeros.
void ossa_gltf_write_bounds(ossa_gltf_writer *writer, ossa_json *accessor, ossa_gltf_accessor data);

// Gives the source's accessor that the member names its bounds, if it has none.
void ossa_gltf_require_bounds(ossa_gltf_writer *writer, const ossa_json *object, const char *key);

// Takes the data of the dropped accessors out of the source's views (write_repack.c).
void ossa_gltf_repack_views(ossa_gltf_writer *writer, const bool *dropped);

#endif
