target_sources(ossa PRIVATE
    blend_space.c
    events.c
    mask.c
    mirror.c
    pacer.c
    phase.c
    playhead.c
    root_motion.c
    sides.c
    sliding.c
    graph/advance.c
    graph/animator.c
    graph/bind_clips.c
    graph/bind_states.c
    graph/evaluate.c
    graph/graph.c
    graph/inspect.c
    graph/machine.c
    graph/program.c
    graph/root_track.c
    graph/transition.c)
ossa_add_kernels(play lerp_kernels.c)
