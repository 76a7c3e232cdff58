// Writes motion as BVH. Link ossa::io.
#ifndef OSSA_BVH_H
#define OSSA_BVH_H

#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

// Validates the scene, and writes its skeleton and one clip with `scale` metres to the unit. Frames
// are evenly spaced, at the rate of the clip's keys and at least 24 a second. Each joint's place
// and turn in model space are kept; its own axes, its scale, meshes, morphs and events are not.
// Release `bvh` with ossa_bytes_release; after a failure it is empty.
OSSA_API ossa_result ossa_write_bvh(ossa_scene *scene, uint32_t clip, float scale, ossa_bytes *bvh,
                                    ossa_report *report);

OSSA_END_DECLARATIONS

#endif
