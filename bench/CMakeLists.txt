find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

ossa_add_program(ossa_bench
    assets.c
    character.c
    clips.c
    feet.c
    growth.c
    ik.c
    main.c
    match.c
    morph.c
    online.c
    play.c
    pose.c
    retarget.c
    rig.c
    rows.c
    skin.c
    timing.c
    LIBRARIES ossa::io ossa_demo PkgConfig::JANSSON)
target_include_directories(ossa_bench PRIVATE .)
target_compile_definitions(ossa_bench PRIVATE _POSIX_C_SOURCE=200809L)
set_target_properties(ossa_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The dense loop in it is a peer, so it gets the best instructions of this machine.
set_source_files_properties(morph.c PROPERTIES
    COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")

ossa_add_program(ossa_bench_portable portable.c LIBRARIES ossa)
target_compile_definitions(ossa_bench_portable PRIVATE _POSIX_C_SOURCE=200809L)

ossa_add_program(ossa_scaling scaling.c LIBRARIES ossa::io)
target_compile_definitions(ossa_scaling PRIVATE _POSIX_C_SOURCE=200809L)
set_target_properties(ossa_scaling PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TARGET PkgConfig::ASSIMP)
    ossa_add_program(ossa_formats formats.c LIBRARIES ossa::io PkgConfig::ASSIMP)
    target_compile_definitions(ossa_formats PRIVATE _POSIX_C_SOURCE=200809L)
    set_target_properties(ossa_formats PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(TARGET ossa_bind)
    target_sources(ossa_bench PRIVATE bind.c)
    target_link_libraries(ossa_bench PRIVATE ossa::bind)
    target_compile_definitions(ossa_bench PRIVATE
        BENCH_HAS_BIND BENCH_BLENDER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/blender_bind.py")
endif()

set(OZZ_ROOT "" CACHE PATH "An installed ozz-animation, to measure beside ossa")
if(OZZ_ROOT)
    add_subdirectory(ozz)
endif()

if(TARGET ossa_gpu)
    add_subdirectory(gpu)
endif()
