// Reads the pairs for a retargeter from JSON. Link ossa::io.
#ifndef OSSA_JOINT_MAP_H
#define OSSA_JOINT_MAP_H

#include <ossa/io.h>
#include <ossa/retarget.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_joint_map {
    ossa_joint_pair *pairs;
    uint32_t pair_count;
    ossa_allocator allocator;
} ossa_joint_map;

// Reads {"source joint": "target joint", "joint to leave out": null}. Names match in any case, and
// with or without a prefix such as "mixamorig:". One that its model lacks is an error, and so is a
// source joint that is named twice. "comment", "extras" and keys that start with _ or $ are yours.
OSSA_API ossa_result ossa_load_joint_map(const char *path, const ossa_load_options *options,
                                         const ossa_model *source, const ossa_model *target,
                                         ossa_joint_map *map, ossa_report *report);

// Frees the pairs and zeroes the struct. A zeroed struct is left alone.
OSSA_API void ossa_joint_map_release(ossa_joint_map *map);

OSSA_END_DECLARATIONS

#endif
