ossa_add_app_library(ossa_demo
    banner.c body.c character.c clips.c face.c gait.c get_up.c graph.c head.c loft.c posing.c
    routine.c scenes.c skeleton.c surface.c)
target_link_libraries(ossa_demo PUBLIC ossa::author)
