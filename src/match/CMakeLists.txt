target_sources(ossa PRIVATE database.c features.c search.c)
ossa_add_kernels(match cost_kernels.c)
