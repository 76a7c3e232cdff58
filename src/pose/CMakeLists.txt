target_sources(ossa PRIVATE
    animate.c
    pose.c
    sample.c)
ossa_add_kernels(pose blend_kernels.c compose_kernels.c sample_kernels.c)
