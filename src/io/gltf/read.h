// From a document to a scene. Things keep their glTF indices, and the users of one accessor share
// one array. What ossa_scene_validate checks is left to it.
#ifndef OSSA_IO_GLTF_READ_H
#define OSSA_IO_GLTF_READ_H

#include "io/gltf/document.h"

// What has been made from one accessor, for its next user.
typedef struct ossa_gltf_decoded {
    const float *floats;
    struct ossa_gltf_derived {
        uint32_t recipe[3]; // what it is and what else went into it; zeros for nothing yet
        const void *data;
    } derived;
} ossa_gltf_decoded;

enum {
    OSSA_GLTF_TRIANGLES_RECIPE = 1,
    OSSA_GLTF_SLOTS_RECIPE,
    OSSA_GLTF_COLORS_RECIPE,
    OSSA_GLTF_UVS_RECIPE,
    OSSA_GLTF_MORPH_RECIPE // and the next two, by which of its accessors the morph is kept with
};

// Which texture coordinates a material's base colour uses, and how it transforms them.
typedef struct ossa_gltf_uv_map {
    uint32_t set;
    bool transformed;
    float m[2][3];
} ossa_gltf_uv_map;

typedef struct ossa_gltf_reader {
    const ossa_gltf_document *document;
    ossa_scene *scene;
    ossa_json_status status;
    ossa_json_cursor root;
    ossa_arena scratch;
    uint64_t decodable, usable; // numbers left within the limits
    ossa_gltf_decoded *decoded; // for each accessor
    ossa_gltf_uv_map *uv_maps;  // for each material
    ossa_vec3 *deltas;          // zeros, in which one morph at a time is unpacked
    size_t delta_capacity;
} ossa_gltf_reader;

// The document that a scene was loaded from, or NULL.
const ossa_gltf_document *ossa_gltf_document_of(ossa_scene *scene);

// The steps of reading, in order. Each leaves its failure in the reader's status.
void ossa_gltf_read_materials(ossa_gltf_reader *reader);
void ossa_gltf_read_meshes(ossa_gltf_reader *reader);
void ossa_gltf_read_nodes(ossa_gltf_reader *reader);
void ossa_gltf_read_skins(ossa_gltf_reader *reader);
void ossa_gltf_read_clips(ossa_gltf_reader *reader);
void ossa_gltf_read_extensions(ossa_gltf_reader *reader);

void ossa_gltf_read_morphs(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                           ossa_scene_primitive *primitive);

// The "weights" of a mesh or node, cut or padded to `count`; NULL when it has none.
const float *ossa_gltf_read_morph_weights(ossa_gltf_reader *reader, const ossa_json_cursor *object,
                                          uint32_t count);

// Events, markers and named curves, from extras.
void ossa_gltf_read_curve_rests(ossa_gltf_reader *reader);
void ossa_gltf_read_clip_extras(ossa_gltf_reader *reader, const ossa_json_cursor *animation,
                                uint32_t clip);

// Sets the target and path from an animation's channel. False when it moves nothing of a pose.
bool ossa_gltf_read_target(const ossa_json_cursor *object, uint32_t node_count,
                           ossa_scene_channel *channel);

ossa_material ossa_gltf_read_material(const ossa_json_cursor *root, const ossa_json_cursor *object,
                                      const ossa_scene *scene);
ossa_gltf_uv_map ossa_gltf_read_uv_map(const ossa_json_cursor *material);

static inline ossa_vec2 ossa_gltf_map_uv(const ossa_gltf_uv_map *map, ossa_vec2 uv) {
    return (ossa_vec2){map->m[0][0] * uv.x + map->m[0][1] * uv.y + map->m[0][2],
                       map->m[1][0] * uv.x + map->m[1][1] * uv.y + map->m[1][2]};
}

// Splits a sheared matrix into `outer` * `inner`. Returns false, with all of it in `inner`, when
// one transform is enough.
bool ossa_gltf_split_matrix(const ossa_matrix *matrix, ossa_transform *outer,
                            ossa_transform *inner);

extern const char *const ossa_gltf_path_names[], *const ossa_gltf_interpolation_names[];
extern const char *const ossa_gltf_alpha_names[];

// What counts against the limit on use, beside an accessor's numbers: work that multiplies.
enum {
    OSSA_GLTF_REPEATED_ELEMENTS_PER_NUMBER = 8,
    OSSA_GLTF_INSTANCED_PRIMITIVE_COST = 16,
    OSSA_GLTF_MISSING_TARGET_COST = 256, // in a primitive that has fewer than its mesh
    OSSA_GLTF_NODE_IN_CLIP_COST = 8
};

enum { OSSA_GLTF_CLAMP = 33071, OSSA_GLTF_MIRROR = 33648, OSSA_GLTF_REPEAT = 10497 };
enum { OSSA_GLTF_POINTS = 0, OSSA_GLTF_TRIANGLES = 4, OSSA_GLTF_STRIP, OSSA_GLTF_FAN };
enum { OSSA_GLTF_KEY_CAPACITY = 24 }; // for a numbered attribute's name
enum { OSSA_GLTF_SET_SIZE = 4 };      // the influences in one JOINTS_n

// Taking data from accessors, within the limits (read_data.c). All give NULL after any failure.

// Counts numbers against the limit on use; false when it is passed.
bool ossa_gltf_use(ossa_gltf_reader *reader, const ossa_json_cursor *at, uint64_t count);

// Room in the scene for four-byte numbers, counted against the limit on memory.
void *ossa_gltf_new_numbers(ossa_gltf_reader *reader, const ossa_json_cursor *at, uint64_t count);

// Room in the scene for things that the JSON lists one by one.
void *ossa_gltf_new(ossa_gltf_reader *reader, size_t count, size_t element_size);

// The accessor that the member names, which must be of that type and, unless `count` is
// OSSA_NONE, have that many elements. NULL when the member is absent.
const ossa_gltf_accessor *ossa_gltf_find_accessor(ossa_gltf_reader *reader,
                                                  const ossa_json_cursor *at, const char *key,
                                                  ossa_gltf_type type, uint32_t count);

// Both accept no accessor. The floats are shared; the integers are the caller's to change.
const float *ossa_gltf_floats(ossa_gltf_reader *reader, const ossa_json_cursor *at,
                              const ossa_gltf_accessor *accessor);
uint32_t *ossa_gltf_integers(ossa_gltf_reader *reader, const ossa_json_cursor *at,
                             const ossa_gltf_accessor *accessor);

// Where to keep what is made from the accessor by this recipe. It holds NULL until that is done.
const void **ossa_gltf_derived(ossa_gltf_reader *reader, const ossa_gltf_accessor *accessor,
                               uint32_t recipe, uint32_t first, uint32_t second);

#endif
