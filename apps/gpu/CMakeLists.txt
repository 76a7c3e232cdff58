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

add_library(ossa_gpu_leaks INTERFACE)
if(OSSA_SANITIZE MATCHES address)
    target_sources(ossa_gpu_leaks INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/leaks.c)
endif()
target_link_libraries(ossa_gpu INTERFACE ossa_gpu_leaks)
