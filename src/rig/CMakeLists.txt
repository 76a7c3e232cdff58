target_sources(ossa PRIVATE
    chain.c
    limit.c
    look_at.c
    turn.c
    two_bone.c)
