// The editable scene: what importers fill, tools change, and baking turns into a model.
// Link ossa::author.
//
// A scene owns all that it points to. The ossa_scene_add_* calls copy their argument and its
// arrays, and return the new index. To edit, assign to the scene's structs, taking any new array
// from ossa_scene_alloc. Adding a thing may move the others of its kind.
//
// When memory runs out, a call returns OSSA_NONE or NULL and the scene remembers it, so that code
// which builds a scene need only check the result of validating or baking it.
#ifndef OSSA_SCENE_H
#define OSSA_SCENE_H

#include <ossa/model.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_scene_node {
    const char *name;
    uint32_t parent; // any other node, or OSSA_NONE
    ossa_transform rest;
    uint32_t mesh; // or OSSA_NONE
    uint32_t skin; // or OSSA_NONE; a skinned mesh ignores its own node's transform
    uint32_t morph_weight_count;
    const float *morph_weights; // replace the mesh's default weights, when there are any
    bool hidden;                // invisible, or outside the default scene: its mesh is not baked
    const char *extras;         // JSON text, or NULL
} ossa_scene_node;

// Offsets from the rest vertices, stored only for the vertices listed.
typedef struct ossa_scene_morph {
    uint32_t count;
    const uint32_t *vertices;   // ascending; NULL means the first `count` vertices
    const ossa_vec3 *positions; // each of these three may be NULL
    const ossa_vec3 *normals;
    const ossa_vec3 *tangents;
} ossa_scene_morph;

// More numbers for each vertex, named as in glTF: "TEXCOORD_1" has 2, "COLOR_1" has 4, and a custom
// attribute such as "_HEAT" has 1 to 4. The sets behind `uvs` and `colors` are listed only when
// they morph, or when `uvs` have been transformed.
typedef struct ossa_scene_attribute {
    const char *name;
    uint32_t width;
    uint32_t vertex_count; // validation drops an attribute that was made for other vertices
    const float *values;
    uint32_t morph_count;
    const float *const *deltas; // for each of the mesh's first morphs: as many as values, or NULL
} ossa_scene_attribute;

typedef struct ossa_scene_primitive {
    uint32_t vertex_count;
    const ossa_vec3 *positions;
    const ossa_vec3 *normals;  // or NULL, to have them generated
    const ossa_vec4 *tangents; // or NULL
    const ossa_vec2 *uvs;      // or NULL; those that the base colour's image uses
    const ossa_vec4 *colors;   // or NULL; linear RGBA
    uint32_t influence_count;  // for each vertex; 0 when the primitive has no weights
    const uint16_t *slots;     // vertex_count * influence_count places in the skin's joints
    const float *weights;      // as many
    uint32_t triangle_count;   // 0 for points and lines
    const uint32_t *indices;   // three for each triangle, counter-clockwise
    uint32_t material;         // or OSSA_NONE
    uint32_t morph_count;      // the mesh's morph_count, or fewer
    const ossa_scene_morph *morphs;
    uint32_t attribute_count;
    const ossa_scene_attribute *attributes; // those that the fields above do not hold
    bool flat; // each triangle is shaded by its own normal, as in a glTF primitive without normals
} ossa_scene_primitive;

typedef struct ossa_scene_mesh {
    const char *name;
    uint32_t primitive_count;
    ossa_scene_primitive *primitives;
    uint32_t morph_count;
    const char *const *morph_names; // or NULL
    const float *morph_weights;     // the defaults; NULL for zeros
    const char *extras;             // JSON text, or NULL
} ossa_scene_mesh;

typedef struct ossa_scene_skin {
    const char *name;
    uint32_t slot_count;              // at most 65,535
    const uint32_t *nodes;            // the joint of each slot
    const ossa_matrix *inverse_binds; // NULL for identities
} ossa_scene_skin;

// A float that clips animate beside the joints, for the game to read.
typedef struct ossa_scene_curve {
    const char *name;
    float rest;
} ossa_scene_curve;

typedef enum ossa_channel_path {
    OSSA_PATH_TRANSLATION, // 3 floats a value
    OSSA_PATH_ROTATION,    // 4
    OSSA_PATH_SCALE,       // 3
    OSSA_PATH_WEIGHTS,     // one for each morph of the node's mesh
    OSSA_PATH_CURVE        // 1
} ossa_channel_path;

typedef enum ossa_interpolation {
    OSSA_INTERPOLATION_LINEAR, // slerp for rotations
    OSSA_INTERPOLATION_STEP,
    OSSA_INTERPOLATION_CUBIC // three values a key: in-tangent, value, out-tangent
} ossa_interpolation;

typedef struct ossa_scene_channel {
    uint32_t target; // a node, or a curve for OSSA_PATH_CURVE
    ossa_channel_path path;
    ossa_interpolation interpolation;
    uint32_t key_count;
    const float *times;   // seconds, never decreasing; a repeated time is a jump
    uint32_t float_count; // in `values`
    const float *values;
} ossa_scene_channel;

typedef struct ossa_scene_clip {
    const char *name;
    float duration; // seconds; validation raises it to the last key's time
    uint32_t channel_count;
    ossa_scene_channel *channels;
    uint32_t event_count;
    ossa_event *events;
    const char *extras; // JSON text, or NULL

    // Which animation of the scene's file this is, or NULL. Keep it through edits and copies, so
    // that writing gives the clip what ossa does not read of that animation.
    const void *source;
    float tolerance; // metres that baking may move the skin at most; 0 leaves it to the options
} ossa_scene_clip;

// Only ossa_scene_create makes one. Change the counts only downward.
typedef struct ossa_scene {
    uint32_t node_count, mesh_count, skin_count, curve_count, clip_count;
    uint32_t material_count, image_count, attachment_count;
    ossa_scene_node *nodes;
    ossa_scene_mesh *meshes;
    ossa_scene_skin *skins;
    ossa_scene_curve *curves;
    ossa_scene_clip *clips;
    ossa_material *materials;
    ossa_image *images;
    ossa_attachment *attachments;
    const char *extras; // JSON text, or NULL
} ossa_scene;

// `allocator` may be NULL. Destroying accepts NULL.
OSSA_API ossa_result ossa_scene_create(const ossa_allocator *allocator, ossa_scene **scene,
                                       ossa_report *report);
OSSA_API void ossa_scene_destroy(ossa_scene *scene);

// Zeroed memory that lives as long as the scene.
OSSA_API void *ossa_scene_alloc(ossa_scene *scene, size_t count, size_t element_size);

// Copies that live as long as the scene. No data gives NULL; no text gives "".
OSSA_API void *ossa_scene_copy(ossa_scene *scene, const void *data, size_t count,
                               size_t element_size);
OSSA_API const char *ossa_scene_copy_text(ossa_scene *scene, const char *text);

// A root at the origin with no mesh.
OSSA_DEFAULTS(ossa_scene_node, ossa_scene_node_defaults, ossa_scene_node_fill_defaults);

// No vertices and no material.
OSSA_DEFAULTS(ossa_scene_primitive, ossa_scene_primitive_defaults,
              ossa_scene_primitive_fill_defaults);

OSSA_API uint32_t ossa_scene_add_node(ossa_scene *scene, const ossa_scene_node *node);
OSSA_API uint32_t ossa_scene_add_mesh(ossa_scene *scene, const ossa_scene_mesh *mesh);
OSSA_API uint32_t ossa_scene_add_skin(ossa_scene *scene, const ossa_scene_skin *skin);
OSSA_API uint32_t ossa_scene_add_curve(ossa_scene *scene, const ossa_scene_curve *curve);
OSSA_API uint32_t ossa_scene_add_clip(ossa_scene *scene, const ossa_scene_clip *clip);
OSSA_API uint32_t ossa_scene_add_material(ossa_scene *scene, const ossa_material *material);
OSSA_API uint32_t ossa_scene_add_image(ossa_scene *scene, const ossa_image *image);
OSSA_API uint32_t ossa_scene_add_channel(ossa_scene *scene, uint32_t clip,
                                         const ossa_scene_channel *channel);
OSSA_API uint32_t ossa_scene_add_event(ossa_scene *scene, uint32_t clip, const ossa_event *event);

// Replaces the material's texture of the same role, or adds one. The base colour's goes to the
// material's own fields, and an image of OSSA_NONE removes the texture.
OSSA_API void ossa_scene_set_texture(ossa_scene *scene, ossa_material *material,
                                     const ossa_texture *texture);

// Gives a primitive, which has its vertex_count and material, all its UV sets or colour sets: one
// goes to `uvs` or `colors`, and the others to `attributes`. The sets are not copied here.
OSSA_API void ossa_scene_set_uv_sets(ossa_scene *scene, ossa_scene_primitive *primitive,
                                     const ossa_vec2 *const *sets, uint32_t count);
OSSA_API void ossa_scene_set_color_sets(ossa_scene *scene, ossa_scene_primitive *primitive,
                                        const ossa_vec4 *const *sets, uint32_t count);

// One of those sets, before any texture's transform; NULL when the primitive lacks it.
OSSA_API const ossa_vec2 *ossa_scene_uv_set(const ossa_scene *scene,
                                            const ossa_scene_primitive *primitive, uint32_t set);
OSSA_API const ossa_vec4 *ossa_scene_color_set(const ossa_scene_primitive *primitive, uint32_t set);

// Replaces the attachment of the same tag, if there is one.
OSSA_API uint32_t ossa_scene_set_attachment(ossa_scene *scene, const ossa_attachment *attachment);

// Adds a node that is only moved from its parent.
OSSA_API uint32_t ossa_scene_add_joint(ossa_scene *scene, const char *name, uint32_t parent,
                                       ossa_vec3 translation);

// Takes the skin's inverse binds from where its joints stand now.
OSSA_API ossa_result ossa_scene_bind_skin(ossa_scene *scene, uint32_t skin, ossa_report *report);

// The first of that name or tag, or OSSA_NONE.
OSSA_API uint32_t ossa_scene_find_node(const ossa_scene *scene, const char *name);
OSSA_API uint32_t ossa_scene_find_clip(const ossa_scene *scene, const char *name);
OSSA_API uint32_t ossa_scene_find_attachment(const ossa_scene *scene, uint32_t tag);

// Refuses what cannot be played, and repairs, with a warning each, what can: weights that do not
// sum to one, weightless vertices, rotations that are not of unit length. It generates missing
// normals. Places are named as in glTF. Importers and baking call it; a second call finds nothing.
OSSA_API ossa_result ossa_scene_validate(ossa_scene *scene, ossa_report *report);

// Exact, unhurried evaluation of a validated scene, for tools

// Writes the channel's value at `time`, which clamps to its keys.
OSSA_API void ossa_scene_sample_channel(const ossa_scene_channel *channel, float time,
                                        float *value);

// Writes each node's transform relative to its parent. OSSA_NONE for `clip` gives the rest pose.
OSSA_API void ossa_scene_sample(const ossa_scene *scene, uint32_t clip, float time,
                                ossa_transform *locals);

// Writes the nodes in depth-first order, parents first: the order of the model's joints.
OSSA_API ossa_result ossa_scene_sort_nodes(const ossa_scene *scene, uint32_t *order,
                                           ossa_report *report);

// Writes each node's world matrix. NULL for `locals` means the rest pose.
OSSA_API ossa_result ossa_scene_compose(const ossa_scene *scene, const ossa_transform *locals,
                                        ossa_matrix *worlds, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
