// <ossa/gpu_readback.h> by the names of ossa::vulkan.
#ifndef OSSA_VULKAN_READBACK_H
#define OSSA_VULKAN_READBACK_H

#include <ossa/gpu_readback.h>
#include <ossa/vulkan.h>

typedef ossa_gpu_readback ossa_vulkan_readback;
typedef ossa_gpu_readback_options ossa_vulkan_readback_options;

#define ossa_vulkan_readback_defaults ossa_gpu_readback_defaults
#define ossa_vulkan_readback_create ossa_gpu_readback_create
#define ossa_vulkan_readback_destroy ossa_gpu_readback_destroy
#define ossa_vulkan_readback_record ossa_gpu_readback_record
#define ossa_vulkan_readback_fetch ossa_gpu_readback_fetch
#define ossa_vulkan_readback_peek ossa_gpu_readback_peek

#endif
