target_sources(ossa PRIVATE
    chain.c
    feet.c
    leg.c
    limit.c
    look_at.c
    ragdoll/bodies.c
    ragdoll/create.c
    ragdoll/fit.c
    ragdoll/fit_limits.c
    ragdoll/fit_parts.c
    ragdoll/fit_shapes.c
    ragdoll/fit_surface.c
    spring_setup.c
    springs.c
    turn.c
    two_bone.c)
add_subdirectory(retarget)
