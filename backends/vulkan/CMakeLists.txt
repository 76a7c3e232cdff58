ossa_add_library(ossa_vulkan
    buffer.c
    crowd.c
    crowd_pack.c
    crowd_record.c
    device.c
    dispatch.c
    frames.c
    group.c
    layout.c
    model.c
    pack.c
    rays.c
    rays_motion.c
    rays_record.c
    readback.c
    record.c
    spans.c
    staging.c
    vulkan.c)
# Only the headers: the caller's loader supplies the functions.
target_link_libraries(ossa_vulkan PUBLIC ossa Vulkan::Headers)
target_compile_definitions(ossa_vulkan PRIVATE VK_NO_PROTOTYPES)
ossa_add_shaders(ossa_vulkan shaders/deform.comp SUFFIX _full DEFINES FULL)
ossa_add_shaders(ossa_vulkan shaders/deform.comp SUFFIX _compact DEFINES COMPACT)
ossa_add_shaders(ossa_vulkan shaders/deform.comp SUFFIX _interleaved DEFINES INTERLEAVED)
ossa_add_shaders(ossa_vulkan shaders/animate.comp shaders/cull.comp)
