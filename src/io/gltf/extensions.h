// Extensions and extras that travel as a scene's attachments: VRM's springs, say. Each has a row in
// extensions.c. Writing keeps the JSON of one that was read and not replaced.
#ifndef OSSA_IO_GLTF_EXTENSIONS_H
#define OSSA_IO_GLTF_EXTENSIONS_H

#include "io/json/cursor.h"
#include <ossa/scene.h>

#define OSSA_GLTF_EXTENDED_COLLIDER "VRMC_springBone_extended_collider"
#define OSSA_GLTF_VRM_ANIMATION "VRMC_vrm_animation"

struct ossa_gltf_writer;

// Runs on every glTF file, once the rest is read but before it is validated: the nodes may still
// form a cycle. It reports through the cursor; a failure becomes a warning, so it should set its
// attachment only while `root->status->result` is OSSA_OK.
typedef void ossa_gltf_extension_reader(const ossa_json_cursor *root, ossa_scene *scene);

// Runs once the nodes are written.
typedef void ossa_gltf_extension_writer(struct ossa_gltf_writer *writer,
                                        const ossa_attachment *attachment);

ossa_gltf_extension_reader ossa_gltf_read_springs, ossa_gltf_read_ragdoll, ossa_gltf_read_humanoid,
    ossa_gltf_read_constraints, ossa_gltf_read_face, ossa_gltf_read_opaque_attachments;
ossa_gltf_extension_writer ossa_gltf_write_springs, ossa_gltf_write_ragdoll,
    ossa_gltf_write_humanoid, ossa_gltf_write_constraints, ossa_gltf_write_opaque_attachment;

// By ossa_shape_kind, ending with NULL.
extern const char *const ossa_gltf_shape_names[];

// What an object holds under "ossa" in its extras.
ossa_json_cursor ossa_gltf_own_extras(const ossa_json_cursor *object);

// The node of a bone in a VRM extension's humanoid table, or OSSA_NONE.
uint32_t ossa_gltf_find_bone(const ossa_json_cursor *vrm, const ossa_scene *scene,
                             const char *name);

// VRM 0.x left its vectors in Unity's space, whose z is reversed.
ossa_vec3 ossa_gltf_read_unity_vector(const ossa_json_cursor *at, const char *key,
                                      ossa_vec3 fallback);

// An object's "node", by its name where that is its own, since an editor renumbers the nodes.
uint32_t ossa_gltf_read_node(const ossa_json_cursor *object, const ossa_scene *scene);
void ossa_gltf_write_node(struct ossa_gltf_writer *writer, ossa_json *object, uint32_t node,
                          const char *user);

// Returns the node, or fails and returns OSSA_NONE. `user` is for the message: "a spring".
uint32_t ossa_gltf_check_node(struct ossa_gltf_writer *writer, uint32_t node, const char *user);

#endif
