target_sources(ossa PRIVATE
    context.c
    elementary.c
    hash.c
    matrix.c
    memory.c
    names.c
    report.c
    rotation.c)
if(NOT MSVC)
    target_link_libraries(ossa PUBLIC m)
endif()
