target_sources(ossa_author PRIVATE
    feet.c
    loops.c
    review.c
    skins.c
    standing.c)
