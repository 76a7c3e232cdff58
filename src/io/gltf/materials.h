// Where glTF keeps the parts of a material: what reading and writing them share.
#ifndef OSSA_IO_GLTF_MATERIALS_H
#define OSSA_IO_GLTF_MATERIALS_H

#include "io/json/cursor.h"
#include <ossa/scene.h>

#define OSSA_GLTF_MTOON "VRMC_materials_mtoon"
#define OSSA_GLTF_UNLIT "KHR_materials_unlit"
#define OSSA_GLTF_EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define OSSA_GLTF_SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"
#define OSSA_GLTF_METALLIC_ROUGHNESS "pbrMetallicRoughness"
#define OSSA_GLTF_TEXTURE_TRANSFORM "KHR_texture_transform"

// The place of a texture: under `key` in the material's member or extension `holder`.
typedef struct ossa_gltf_slot {
    const char *holder; // NULL for the material itself
    const char *key;
    const char *strength_key; // or NULL
} ossa_gltf_slot;

// The roles from here on have no place, and are listed under "ossa" in the material's extras.
#define OSSA_GLTF_FIRST_OWN_ROLE OSSA_TEXTURE_OPACITY

extern const ossa_gltf_slot ossa_gltf_slots[OSSA_GLTF_FIRST_OWN_ROLE];
extern const char *const ossa_gltf_own_role_names[];

static inline bool ossa_gltf_is_extension(const ossa_gltf_slot *slot) {
    return slot->holder && slot->holder[0] != 'p';
}

// The extensions by which a texture names an image that is not PNG or JPEG. Ends with NULLs.
extern const struct ossa_gltf_image_extension {
    const char *name, *type;
} ossa_gltf_image_extensions[];

extern const uint32_t ossa_gltf_wraps[3];         // by ossa_texture_wrap
extern const uint32_t ossa_gltf_filters[4][3];    // by mipmap filter, then by filter; 0 for none
extern const char *const ossa_gltf_alpha_names[]; // these end with NULL
extern const char *const ossa_gltf_outline_names[];

// The floats of an ossa_mtoon. Ends with a NULL key.
extern const struct ossa_gltf_mtoon_factor {
    const char *key;
    size_t offset;
    uint32_t count;
    float usual;
} ossa_gltf_mtoon_factors[];

// Its arrays and texts are in the scene. `object` is an item of the root's "materials".
ossa_material ossa_gltf_read_material(const ossa_json_cursor *root, const ossa_json_cursor *object,
                                      ossa_scene *scene);

// Reads a reference to a texture. After a fault it warns, and the image is OSSA_NONE.
ossa_texture ossa_gltf_read_texture(const ossa_json_cursor *root, const ossa_json_cursor *reference,
                                    const ossa_scene *scene, ossa_texture_role role);

// Sets the image and the sampler from the texture whose number is at `index`.
void ossa_gltf_read_image_of(const ossa_json_cursor *root, const ossa_json_cursor *index,
                             const ossa_scene *scene, ossa_texture *read);

// Gives the material VRM 1.0's or 0.x's toon shading, if it has any.
void ossa_gltf_read_mtoon(const ossa_json_cursor *root, const ossa_json_cursor *object,
                          ossa_scene *scene, ossa_material *material);

#endif
