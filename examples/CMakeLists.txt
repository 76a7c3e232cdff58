add_subdirectory(sdl3_gpu)
ossa_add_program(example_play_file play_file.c LIBRARIES ossa::io)
add_subdirectory(vulkan)
