ossa_add_library(ossa_author
    record.c
    scene.c
    writer.c)
target_link_libraries(ossa_author PUBLIC ossa)
