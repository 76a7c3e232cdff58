add_subdirectory(sdl3_gpu)
