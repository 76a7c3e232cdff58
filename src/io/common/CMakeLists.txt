target_sources(ossa_io PRIVATE
    base64.c
    lookup.c
    text.c)
