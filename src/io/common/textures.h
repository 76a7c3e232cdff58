// Finds the images that a file names, and puts them on materials.
#ifndef OSSA_IO_COMMON_TEXTURES_H
#define OSSA_IO_COMMON_TEXTURES_H

#include "io/common/import.h"
#include "io/common/lookup.h"

// The images that have been asked for. Start from zeros.
typedef struct ossa_images {
    ossa_lookup by_path;
    OSSA_LIST(uint32_t) found;
} ossa_images;

// Returns the image, or warns once and returns OSSA_NONE. Without `embedded` bytes it is looked
// for at the path, and then by its bare name, since the path is often the artist's own.
uint32_t ossa_find_image(ossa_import *import, ossa_images *images, const char *path,
                         ossa_text embedded);

// Sets a mapping from a transform of coordinates whose V points up the image.
void ossa_map_texture(ossa_texture *texture, ossa_vec2 scale, float radians, ossa_vec2 offset);

// In these formats an image replaces its colour or factor, so this also sets that to one. A role
// keeps its first texture, and any more become OSSA_TEXTURE_OTHER.
void ossa_put_texture(ossa_import *import, ossa_material *material, ossa_texture texture);

// Brings the factors into range, and adds the material. An opacity of 0 counts as 1: exporters
// disagree on which is clear, and nobody means an invisible material.
uint32_t ossa_add_material(ossa_import *import, ossa_material material);

// The roughness whose highlight is as wide as that of a Phong exponent.
float ossa_roughness_of_exponent(float exponent);

#endif
