// The materials of MTL files.
#ifndef OSSA_IO_OBJ_MATERIALS_H
#define OSSA_IO_OBJ_MATERIALS_H

#include "io/common/textures.h"

// Start from the import alone.
typedef struct ossa_obj_materials {
    ossa_import *import;
    ossa_lookup libraries, by_name;
    OSSA_LIST(struct ossa_obj_material) defined;
    ossa_images images;
} ossa_obj_materials;

// Reads what an `mtllib` statement names, or warns.
void ossa_obj_read_library(ossa_obj_materials *materials, ossa_text names);

// Returns the scene's material, which is added on first use. One that no library has is plain.
uint32_t ossa_obj_use_material(ossa_obj_materials *materials, ossa_text name);

#endif
