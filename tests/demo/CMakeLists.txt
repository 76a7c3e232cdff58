ossa_add_test(character LIBRARIES ossa_demo)
