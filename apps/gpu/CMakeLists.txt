if(NOT OSSA_VULKAN)
    return()
endif()
find_package(Vulkan REQUIRED)
ossa_add_app_library(ossa_gpu
    buffer.c
    commands.c
    device.c
    errors.c)
target_link_libraries(ossa_gpu PUBLIC ossa Vulkan::Vulkan)
