// Deforms one pose on a Vulkan device of its own.
#ifndef CLI_POSE_VULKAN_H
#define CLI_POSE_VULKAN_H

#include <ossa/deform.h>

// Writes every mesh's vertices to the job's streams, one mesh after another. Returns the exit
// status.
int cli_deform_on_vulkan(const ossa_model *model, const ossa_deform_job *job);

#endif
