# The caller links an implementation, so only the header is needed.
find_path(OSSA_WEBGPU_HEADERS webgpu.h HINTS ${OSSA_EXTRAS}/include PATH_SUFFIXES webgpu)
if(NOT OSSA_WEBGPU_HEADERS)
    message(STATUS "ossa::webgpu is left out: it needs webgpu.h")
    return()
endif()
ossa_add_library(ossa_webgpu
    buffer.c
    kernels.c
    webgpu.c)
target_link_libraries(ossa_webgpu PUBLIC ossa)
target_include_directories(ossa_webgpu SYSTEM PRIVATE ${OSSA_WEBGPU_HEADERS} ${PROJECT_BINARY_DIR}/wgsl)
set_target_properties(ossa_webgpu PROPERTIES OSSA_CALLER_LINKS_THE_REST ON)
