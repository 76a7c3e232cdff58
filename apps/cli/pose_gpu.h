// Deforms one pose on a GPU device of its own.
#ifndef CLI_POSE_GPU_H
#define CLI_POSE_GPU_H

#include <ossa/deform.h>

// Both write every mesh's vertices to the job's streams, one mesh after another, and return the
// exit status.
int cli_deform_on_vulkan(const ossa_model *model, const ossa_deform_job *job);
int cli_deform_on_webgpu(const ossa_model *model, const ossa_deform_job *job);

#endif
