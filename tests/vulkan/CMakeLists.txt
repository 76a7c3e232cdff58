if(NOT TARGET ossa_gpu)
    return()
endif()
add_library(ossa_test_vulkan OBJECT depth.c fixture.c spy.c)
ossa_configure_target(ossa_test_vulkan)
ossa_add_shaders(ossa_test_vulkan shaders/depth.vert)
target_link_libraries(ossa_test_vulkan PUBLIC ossa_test_gpu ossa_gpu ossa::vulkan)

foreach(name animation deform frames memory rays)
    ossa_add_test(${name} LIBRARIES ossa_test_vulkan)
endforeach()
ossa_add_common_gpu_tests(vulkan)
# The newer lavapipe traces rays, and keeps the shaders that it compiles.
set_tests_properties(vulkan/rays vulkan/crowds vulkan/groups vulkan/memory
                     PROPERTIES ENVIRONMENT "${OSSA_RAY_ENVIRONMENT}")
ossa_add_tool_test(programs)

# This runs the tool many times, and only the newer lavapipe keeps the shaders that it compiles.
if(NOT OSSA_SANITIZE)
    ossa_add_tool_test(reference)
    set_property(TEST vulkan/reference APPEND PROPERTY ENVIRONMENT ${OSSA_RAY_ENVIRONMENT})
endif()
