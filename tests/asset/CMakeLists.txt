ossa_add_test(open LIBRARIES ossa_test_scenes)
