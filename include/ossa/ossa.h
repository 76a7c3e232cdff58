// All of ossa but the back ends, which need another library's headers: <ossa/vulkan.h> and the
// others of that name, <ossa/webgpu.h> and <ossa/ode.h>. Each header says which library to link,
// unless that is the runtime.
#ifndef OSSA_OSSA_H
#define OSSA_OSSA_H

#include <ossa/attach.h>
#include <ossa/bake.h>
#include <ossa/base.h>
#include <ossa/bind.h>
#include <ossa/bvh.h>
#include <ossa/character.h>
#include <ossa/constraints.h>
#include <ossa/crowd.h>
#include <ossa/deform.h>
#include <ossa/drivers.h>
#include <ossa/edit.h>
#include <ossa/explain.h>
#include <ossa/face.h>
#include <ossa/feet.h>
#include <ossa/fit.h>
#include <ossa/full_body.h>
#include <ossa/gpu.h>
#include <ossa/gpu_animation.h>
#include <ossa/gpu_driver.h>
#include <ossa/gpu_readback.h>
#include <ossa/graph.h>
#include <ossa/graph_control.h>
#include <ossa/graph_file.h>
#include <ossa/graph_source.h>
#include <ossa/history.h>
#include <ossa/hitboxes.h>
#include <ossa/humanoid.h>
#include <ossa/ik.h>
#include <ossa/io.h>
#include <ossa/joint_map.h>
#include <ossa/library.h>
#include <ossa/lines.h>
#include <ossa/mask.h>
#include <ossa/match.h>
#include <ossa/match_database.h>
#include <ossa/match_source.h>
#include <ossa/material.h>
#include <ossa/math.h>
#include <ossa/mesh.h>
#include <ossa/mirror.h>
#include <ossa/model.h>
#include <ossa/pacer.h>
#include <ossa/play.h>
#include <ossa/pose.h>
#include <ossa/ragdoll.h>
#include <ossa/raycast.h>
#include <ossa/record.h>
#include <ossa/reduce.h>
#include <ossa/retarget.h>
#include <ossa/review.h>
#include <ossa/root_motion.h>
#include <ossa/save.h>
#include <ossa/scene.h>
#include <ossa/springs.h>
#include <ossa/stride.h>

#endif
