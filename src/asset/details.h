// The details section: what an engine draws with, and posing never reads. A file has it only when
// there is something to put in it.
#ifndef OSSA_ASSET_DETAILS_H
#define OSSA_ASSET_DETAILS_H

#include "asset/model.h"
#include <string.h>

_Static_assert(sizeof(ossa_texture) == 60 && sizeof(ossa_mtoon) == 104,
               "these structs are part of the file format");

// The rest of an ossa_material. A text that is absent has a count of zero.
typedef struct ossa_material_details {
    uint32_t unlit;
    ossa_vec3 emissive;
    ossa_texture_mapping mapping;
    ossa_span textures; // ossa_texture
    ossa_span mtoon;    // one ossa_mtoon, or none
    ossa_span extras, extensions;
} ossa_material_details;

typedef struct ossa_attribute_morph {
    uint32_t morph;
    ossa_span vertices; // uint32_t: those that it changes
    ossa_span deltas;   // float, `width` for each of them
} ossa_attribute_morph;

typedef struct ossa_baked_attribute {
    ossa_span name;
    uint32_t width;
    ossa_span values; // float, in the baked order
    ossa_span morphs; // ossa_attribute_morph
} ossa_baked_attribute;

// Why a geometry has more vertices than its source had.
enum { OSSA_SPLIT_FOR_FLAT_SHADING = 1, OSSA_SPLIT_FOR_TANGENTS = 2 };

typedef struct ossa_geometry_details {
    uint32_t splits;
    ossa_span attributes; // ossa_baked_attribute
} ossa_geometry_details;

typedef struct ossa_baked_extras {
    uint32_t owner; // an ossa_extras_owner
    uint32_t index;
    ossa_span text;
} ossa_baked_extras;

typedef struct ossa_baked_details {
    ossa_span materials;  // ossa_material_details for each material
    ossa_span geometries; // ossa_geometry_details for each geometry
    ossa_span extras;     // ossa_baked_extras, by owner and then by index
} ossa_baked_details;

#define OSSA_DETAIL_DATA(model, type, span) OSSA_SPAN_DATA((model)->details, type, span)

static inline bool ossa_width_suits(const char *name, uint32_t width) {
    return strncmp(name, "TEXCOORD_", strlen("TEXCOORD_")) == 0 ? width == 2
           : strncmp(name, "COLOR_", strlen("COLOR_")) == 0     ? width == 4
                                                                : width - 1 < 4;
}

// Fills in the fields that the materials section lacks.
void ossa_add_material_details(const ossa_model *model, uint32_t index, ossa_material *material);

// NULL in a file without the section, or for an index out of range.
const ossa_geometry_details *ossa_mesh_details(const ossa_model *model, uint32_t mesh);
const ossa_baked_attribute *ossa_find_attribute(const ossa_model *model, uint32_t mesh,
                                                uint32_t attribute);

#endif
