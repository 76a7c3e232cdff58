target_sources(ossa PRIVATE
    bounds.c
    deform.c
    palette.c
    raycast.c)
ossa_add_kernels(deform kernels.c)
