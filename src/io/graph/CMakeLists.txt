target_sources(ossa_io PRIVATE read.c read_layer.c reader.c)
