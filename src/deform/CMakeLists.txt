target_sources(ossa PRIVATE
    bounds.c
    deform.c
    raycast.c)
ossa_add_kernels(deform palette_kernels.c skin_kernels.c)
