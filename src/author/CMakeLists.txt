ossa_add_library(ossa_author
    scene.c
    writer.c)
target_link_libraries(ossa_author PUBLIC ossa)
