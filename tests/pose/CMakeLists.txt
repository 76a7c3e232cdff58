ossa_add_test(animate LIBRARIES ossa_test_scenes)
ossa_add_test(blend LIBRARIES ossa_test_scenes)
ossa_add_test(library LIBRARIES ossa_test_scenes)
ossa_add_test(sample LIBRARIES ossa_test_scenes)
