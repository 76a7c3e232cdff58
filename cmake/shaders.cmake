# Compiles GLSL to SPIR-V that is built into a target.
#
#   ossa_add_shaders(target shaders/mesh.vert ... [VULKAN 1.2] [SUFFIX _a] [DEFINES A=1 ...])
#
# gives the target's sources "mesh.vert.h", which defines `static const uint32_t mesh_vert[]`. With
# a SUFFIX they are "mesh_a.vert.h" and mesh_a_vert. Shaders may #include files beside them, and
# from the project's include/ and shaders/ folders. HLSL files are named like mesh.vert.hlsl.
function(ossa_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "VULKAN;SUFFIX" "DEFINES")
    find_program(OSSA_GLSLANG NAMES glslangValidator glslang REQUIRED)
    if(NOT arg_VULKAN)
        set(arg_VULKAN 1.1)
    endif()
    list(TRANSFORM arg_DEFINES PREPEND -D)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders)
    file(MAKE_DIRECTORY ${folder})
    foreach(shader ${arg_UNPARSED_ARGUMENTS})
        get_filename_component(source ${shader} ABSOLUTE)
        get_filename_component(stem ${shader} NAME_WLE)
        get_filename_component(stage ${shader} LAST_EXT)
        set(name ${stem}${arg_SUFFIX}${stage})
        string(MAKE_C_IDENTIFIER ${name} symbol)
        file(CONFIGURE OUTPUT ${folder}/${name}.h CONTENT
             "#include <stdint.h>\nstatic const uint32_t ${symbol}[] = {\n#include \"${name}.inc\"\n};\n")
        add_custom_command(OUTPUT ${folder}/${name}.inc
            COMMAND ${OSSA_GLSLANG} --quiet --target-env vulkan${arg_VULKAN} ${arg_DEFINES}
                    -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/shaders -e main
                    --depfile ${folder}/${name}.d
                    -x -o ${folder}/${name}.inc ${source}
            DEPENDS ${source} DEPFILE ${folder}/${name}.d
            COMMENT "Compiling shader ${name}" VERBATIM)
        target_sources(${target} PRIVATE ${folder}/${name}.inc)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
