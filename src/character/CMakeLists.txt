target_sources(ossa PRIVATE
    archetype.c
    character.c
    control.c
    finish.c
    ground.c
    meshes.c
    outfit.c
    sockets.c
    steer.c
    step.c
    switch.c)
