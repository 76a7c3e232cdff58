find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

ossa_add_library(ossa_io
    confine.c
    formats.c
    input.c
    joint_map.c
    load.c
    json/cursor.c
    json/jansson.c)
target_link_libraries(ossa_io PUBLIC ossa_author PRIVATE PkgConfig::JANSSON)

# Each of these adds its own sources and dependencies to ossa_io.
ossa_add_folders(common image gltf assimp bvh graph)
