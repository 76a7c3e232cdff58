target_sources(ossa_author PRIVATE build.c measure.c store.c tree.c)
