ossa_add_program(ossa_gpu_bench
    animation.c
    crowd.c
    main.c
    rays.c
    skinning.c
    stopwatch.c
    LIBRARIES ossa::io ossa::vulkan ossa_gpu)
ossa_add_shaders(ossa_gpu_bench shaders/plain.comp shaders/write.comp)
target_compile_definitions(ossa_gpu_bench PRIVATE _POSIX_C_SOURCE=200809L)
set_target_properties(ossa_gpu_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(TARGET ossa_wgpu)
    target_sources(ossa_gpu_bench PRIVATE webgpu.c)
    target_link_libraries(ossa_gpu_bench PRIVATE ossa_wgpu)
    target_compile_definitions(ossa_gpu_bench PRIVATE BENCH_HAS_WEBGPU)
endif()
