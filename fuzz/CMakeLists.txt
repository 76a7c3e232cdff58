# The tests use this part too.
add_library(ossa_exercise STATIC exercise.c exercise_file.c exercise_graph.c)
ossa_configure_target(ossa_exercise)
target_include_directories(ossa_exercise PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(ossa_exercise PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(ossa_exercise PUBLIC ossa::io)

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson) # for mutating JSON

ossa_add_program(fuzz_seed seed.c LIBRARIES ossa::io)

# Without libFuzzer the targets are still compiled, so that they cannot fall behind the API.
function(ossa_add_fuzzer name)
    if(OSSA_SANITIZE MATCHES fuzzer-no-link)
        add_executable(fuzz_${name} ${name}.c ${ARGN})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${name}.c ${ARGN})
    endif()
    ossa_configure_target(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ossa_exercise ossa_demo PkgConfig::JANSSON)
endfunction()

ossa_add_fuzzer(baked mutate.c)
ossa_add_fuzzer(bvh)
ossa_add_fuzzer(collada mutate_text.c)
ossa_add_fuzzer(fbx mutate_text.c)
ossa_add_fuzzer(gltf mutate.c)
ossa_add_fuzzer(graph mutate.c)
ossa_add_fuzzer(obj mutate_text.c)
ossa_add_fuzzer(state)
target_include_directories(fuzz_state PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(fuzz_state PRIVATE FUZZ_ROOT="${PROJECT_SOURCE_DIR}")
