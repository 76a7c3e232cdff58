ossa_add_library(ossa_author
    bake_mesh.c
    bake_mesh_morphs.c
    bake_mesh_order.c
    bake_mesh_tangents.c
    bake_mesh_weights.c
    record.c
    channel.c
    hierarchy.c
    normals.c
    scene.c
    validate.c
    validate_clips.c
    validate_mesh.c
    writer.c)
target_link_libraries(ossa_author PUBLIC ossa)
