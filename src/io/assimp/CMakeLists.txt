option(OSSA_ASSIMP "Read the older game formats, such as .x, MD5 and SMD, through assimp" ON)
if(NOT OSSA_ASSIMP)
    target_sources(ossa_io PRIVATE absent.c)
    return()
endif()

pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp>=5.2)
target_sources(ossa_io PRIVATE
    clips.c
    files.c
    materials.c
    meshes.c
    read.c)
target_link_libraries(ossa_io PRIVATE PkgConfig::ASSIMP)
