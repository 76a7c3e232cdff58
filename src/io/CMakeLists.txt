find_package(PkgConfig REQUIRED)

ossa_add_library(ossa_io
    confine.c
    formats.c
    input.c
    joint_map.c
    load.c)
target_link_libraries(ossa_io PUBLIC ossa_author)

# Each of these adds its own sources and dependencies to ossa_io.
ossa_add_folders(common json image gltf fbx collada obj assimp bvh graph)
