target_sources(ossa_io PRIVATE
    read.c
    words.c
    write.c)
