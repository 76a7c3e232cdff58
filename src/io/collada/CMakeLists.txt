target_sources(ossa_io PRIVATE
    archive.c
    channels.c
    clips.c
    controllers.c
    document.c
    faces.c
    geometry.c
    materials.c
    meshes.c
    nodes.c
    read.c
    samplers.c
    sources.c
    transforms.c)
