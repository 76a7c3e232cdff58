target_sources(ossa_io PRIVATE
    allowance.c
    base64.c
    curve.c
    import.c
    inflate_zlib.c
    lookup.c
    morphs.c
    polygon.c
    primitive.c
    sampler.c
    surface.c
    text.c
    textures.c
    weights.c
    weld.c
    xml.c
    xml_expat.c)

# By name, since a full path would put the system's folder among programs' run-time search paths.
pkg_check_modules(EXPAT_AND_ZLIB REQUIRED expat zlib)
target_include_directories(ossa_io PRIVATE ${EXPAT_AND_ZLIB_INCLUDE_DIRS})
target_link_libraries(ossa_io PRIVATE ${EXPAT_AND_ZLIB_LDFLAGS})
