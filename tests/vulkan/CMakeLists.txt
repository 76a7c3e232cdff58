if(NOT TARGET ossa_gpu)
    return()
endif()
ossa_add_app_library(ossa_test_vulkan creature.c depth.c fixture.c spy.c)
ossa_add_shaders(ossa_test_vulkan shaders/depth.vert)
target_link_libraries(ossa_test_vulkan PUBLIC ossa_test_support ossa_gpu ossa_demo ossa::vulkan)

foreach(name animation deform frames rays)
    ossa_add_test(${name} LIBRARIES ossa_test_vulkan)
endforeach()
set_tests_properties(vulkan/rays PROPERTIES ENVIRONMENT "${OSSA_RAY_ENVIRONMENT}")
ossa_add_tool_test(programs)

# This runs the tool many times, and only the newer lavapipe keeps the shaders that it compiles.
if(NOT OSSA_SANITIZE)
    ossa_add_tool_test(reference)
    set_property(TEST vulkan/reference APPEND PROPERTY ENVIRONMENT ${OSSA_RAY_ENVIRONMENT})
endif()
