target_sources(ossa PRIVATE create.c express.c eyes.c setup.c)
