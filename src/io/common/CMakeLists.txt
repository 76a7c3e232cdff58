pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
target_sources(ossa_io PRIVATE
    allowance.c
    base64.c
    curve.c
    import.c
    inflate_zlib.c
    lookup.c
    polygon.c
    sampler.c
    surface.c
    text.c
    textures.c
    weights.c
    weld.c
    xml.c
    xml_expat.c)
target_link_libraries(ossa_io PRIVATE PkgConfig::EXPAT PkgConfig::ZLIB)
