# A stranger's project, in C alone. It fetches ossa when OSSA_URL is set, and otherwise finds it.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

if(OSSA_URL)
    include(FetchContent)
    FetchContent_Declare(ossa GIT_REPOSITORY ${OSSA_URL} GIT_TAG main)
    FetchContent_MakeAvailable(ossa)
else()
    find_package(ossa 0.1 REQUIRED COMPONENTS io)
    add_executable(with_shared main.c)
    target_link_libraries(with_shared PRIVATE ossa::io_shared)
endif()

add_executable(with_static main.c)
target_link_libraries(with_static PRIVATE ossa::io)

if(NOT EXISTS ${OSSA_SHADER_DIR}/ossa/skinning.glsl)
    message(FATAL_ERROR "no shader includes in \"${OSSA_SHADER_DIR}\"")
endif()
