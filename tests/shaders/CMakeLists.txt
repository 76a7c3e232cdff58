if(NOT TARGET ossa_gpu)
    return()
endif()
ossa_add_test(skinning LIBRARIES ossa_gpu ossa_test_rig)
ossa_add_shaders(test_shaders_skinning deform.comp deform.comp.hlsl)

# The oldest versions of the language that the include promises, in a vertex shader.
foreach(version 330 300es)
    add_test(NAME shaders/glsl_${version}
             COMMAND ${OSSA_GLSLANG} -l --glsl-version ${version} -I${PROJECT_SOURCE_DIR}/shaders
                     ${CMAKE_CURRENT_SOURCE_DIR}/opengl.vert)
endforeach()
