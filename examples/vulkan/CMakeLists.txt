if(NOT TARGET ossa_gpu)
    return()
endif()
find_package(Vulkan REQUIRED)
ossa_add_program(example_banner banner.c LIBRARIES ossa::author ossa::vulkan ossa_gpu)
ossa_add_program(example_own_device own_device.c LIBRARIES ossa::vulkan ossa_demo Vulkan::Vulkan
                 ossa_gpu_leaks)
if(TARGET ossa_ode)
    ossa_add_program(example_spheres spheres.c
                     LIBRARIES ossa::vulkan ossa_demo ossa_gpu PkgConfig::ODE)
endif()
