// Root extensions and extras that travel as a scene's attachments: VRM's springs, say. Each has a
// file of its own and a row in read_extensions.c. Writing keeps their JSON as it was, but for the
// ragdoll's.
#ifndef OSSA_IO_GLTF_EXTENSIONS_H
#define OSSA_IO_GLTF_EXTENSIONS_H

#include "io/json/cursor.h"
#include <ossa/scene.h>

// Runs on every glTF file, once the rest is read but before it is validated: the nodes may still
// form a cycle. It reports through the cursor; a failure becomes a warning, so it should set its
// attachment only while `root->status->result` is OSSA_OK.
typedef void ossa_gltf_extension_reader(const ossa_json_cursor *root, ossa_scene *scene);

ossa_gltf_extension_reader ossa_gltf_read_springs, ossa_gltf_read_ragdoll, ossa_gltf_read_humanoid;

// By ossa_shape_kind, ending with NULL.
extern const char *const ossa_gltf_shape_names[];

// What an object holds under "ossa" in its extras.
ossa_json_cursor ossa_gltf_own_extras(const ossa_json_cursor *object);

#endif
