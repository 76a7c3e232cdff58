if(NOT TARGET ossa_gpu)
    return()
endif()
ossa_add_test(skinning LIBRARIES ossa_gpu ossa_test_rig)
ossa_add_shaders(test_shaders_skinning deform.comp deform.comp.hlsl)

# The oldest versions of the language that the include promises, in a vertex shader.
foreach(version "330 core" "300 es")
    string(REPLACE " " _ name "glsl ${version}")
    configure_file(opengl.vert.in ${name}.vert @ONLY)
    add_test(NAME shaders/${name}
             COMMAND ${OSSA_GLSLANG} -l -I${PROJECT_SOURCE_DIR}/shaders ${name}.vert)
endforeach()

if(NOT OSSA_SANITIZE) # SDL and the Vulkan driver leak at exit.
    ossa_add_tool_test(sdl3_example)
endif()
