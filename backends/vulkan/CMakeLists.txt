ossa_add_library(ossa_vulkan
    buffer.c
    device.c
    kernels.c
    rays.c
    rays_motion.c
    rays_record.c
    vulkan.c)
# Only the headers: the caller's loader supplies the functions.
target_link_libraries(ossa_vulkan PUBLIC ossa Vulkan::Headers)
target_compile_definitions(ossa_vulkan PRIVATE VK_NO_PROTOTYPES)
ossa_add_gpu_kernels(ossa_vulkan)
