# How every library, program and kernel of the project is compiled.

function(ossa_configure_target target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_compile_definitions(${target} PRIVATE $<$<BOOL:${OSSA_CHECKED}>:OSSA_CHECKED>)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise)
        return()
    endif()
    # Without contraction the same source rounds the same way on every platform.
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wconversion -Wshadow -Wvla -ffp-contract=off -fno-math-errno
        $<$<COMPILE_LANGUAGE:C>:-Wpedantic -Wstrict-prototypes -Wmissing-prototypes>
        $<$<BOOL:${OSSA_WERROR}>:-Werror>)
    if(MINGW) # Its isfinite macro narrows a double, in a branch that is never taken.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
    if(OSSA_SANITIZE)
        target_compile_options(${target} PRIVATE
            -fsanitize=${OSSA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
        target_compile_definitions(${target} PRIVATE OSSA_SANITIZED)
        get_target_property(type ${target} TYPE)
        if(NOT type STREQUAL OBJECT_LIBRARY)
            target_link_options(${target} PUBLIC -fsanitize=${OSSA_SANITIZE})
        endif()
    endif()
endfunction()

# An installed library: ossa, or ossa_NAME with the alias ossa::NAME. It sees the internal headers.
function(ossa_add_library target)
    string(REGEX REPLACE "^ossa_" "" name ${target})
    add_library(${target} STATIC ${ARGN})
    add_library(ossa::${name} ALIAS ${target})
    ossa_configure_target(${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_property(GLOBAL APPEND PROPERTY OSSA_LIBRARIES ${target})
endfunction()

# Code that the apps share. It sees only the public headers, and its neighbours under apps/.
function(ossa_add_app_library target)
    add_library(${target} STATIC ${ARGN})
    ossa_configure_target(${target})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/apps)
endfunction()

function(ossa_add_program target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    add_executable(${target} ${arg_UNPARSED_ARGUMENTS})
    ossa_configure_target(${target})
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
endfunction()

# Asks the compiler, as src/base/dispatch.h does: its flags may choose another processor than CMake's.
include(CheckCSourceCompiles)
set(OSSA_ISAS scalar)
macro(ossa_add_isas_if name condition)
    check_c_source_compiles("#if ${condition}\nint main(void) { return 0; }\n#else\n#error\n#endif"
                            OSSA_TARGETS_${name})
    if(OSSA_TARGETS_${name})
        list(APPEND OSSA_ISAS ${ARGN})
    endif()
endmacro()
ossa_add_isas_if(X86_64 "defined(__x86_64__) || defined(_M_X64)" sse2 avx2_exact avx2 avx512)
ossa_add_isas_if(ARM_64 "defined(__aarch64__) || defined(_M_ARM64)" neon)
ossa_add_isas_if(WASM_SIMD "defined(__wasm_simd128__)" wasm)
if(MSVC)
    set(OSSA_FLAGS_avx2_exact /arch:AVX2)
    set(OSSA_FLAGS_avx2 /arch:AVX2)
    set(OSSA_FLAGS_avx512 /arch:AVX512)
else()
    set(OSSA_FLAGS_avx2_exact -mavx2)
    set(OSSA_FLAGS_avx2 -mavx2 -mfma)
    set(OSSA_FLAGS_avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma)
endif()

# Compiles the sources into the runtime once for each instruction set; see src/base/dispatch.h.
function(ossa_add_kernels name)
    foreach(isa ${OSSA_ISAS})
        set(target ossa_${name}_${isa})
        string(TOUPPER OSSA_SIMD_${isa} macros)
        string(REPLACE _EXACT ";OSSA_SIMD_EXACT" macros ${macros})
        add_library(${target} OBJECT ${ARGN})
        ossa_configure_target(${target})
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_include_directories(${target} PRIVATE
            ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
        target_compile_definitions(${target} PRIVATE ${macros})
        target_compile_options(${target} PRIVATE ${OSSA_FLAGS_${isa}})
        if(OSSA_SANITIZE) # Instrumenting each inlined copy is very slow.
            target_compile_options(${target} PRIVATE -fno-inline)
        endif()
        target_sources(ossa PRIVATE $<TARGET_OBJECTS:${target}>)
    endforeach()
endfunction()
