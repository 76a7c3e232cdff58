option(OSSA_ASSIMP "Read FBX, COLLADA and OBJ through assimp" ON)
if(NOT OSSA_ASSIMP)
    target_sources(ossa_io PRIVATE absent.c)
    return()
endif()

pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp>=5.2)
target_sources(ossa_io PRIVATE
    clips.c
    files.c
    keywords.c
    materials.c
    meshes.c
    misread.c
    nodes.c
    read.c
    weld.c)
target_link_libraries(ossa_io PRIVATE PkgConfig::ASSIMP z)
