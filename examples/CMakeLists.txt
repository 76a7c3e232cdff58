add_subdirectory(sdl3_gpu)
ossa_add_program(example_play_file play_file.c LIBRARIES ossa::io)
add_subdirectory(vulkan)
ossa_add_program(example_graph graph.c LIBRARIES ossa::io)
if(UNIX AND NOT APPLE) # for POSIX barriers
    find_package(Threads REQUIRED)
    ossa_add_program(example_threads threads.c LIBRARIES ossa::io Threads::Threads)
    target_compile_definitions(example_threads PRIVATE _POSIX_C_SOURCE=200809L)
endif()
