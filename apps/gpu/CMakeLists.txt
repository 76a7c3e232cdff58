if(NOT OSSA_VULKAN)
    return()
endif()
find_package(Vulkan REQUIRED)
ossa_add_app_library(ossa_gpu
    bindings.c
    buffer.c
    commands.c
    device.c
    errors.c
    probe.c)
ossa_add_shaders(ossa_gpu shaders/probe.rgen shaders/probe.rchit shaders/probe.rmiss VULKAN 1.2)
target_link_libraries(ossa_gpu PUBLIC ossa Vulkan::Vulkan)
