// A scene's meshes as one.
#ifndef OSSA_BIND_FIT_GATHER_H
#define OSSA_BIND_FIT_GATHER_H

#include "bind/job.h"

// The meshes at rest, in the scene's space and the job's arena: the skinned ones if `skinned`, and
// otherwise all, of a scene that must then have no skin. Fails when that leaves no triangle.
ossa_result ossa_gather_meshes(ossa_bind_job *job, const ossa_scene *scene, bool skinned,
                               ossa_bind_mesh *mesh);

#endif
