ossa_add_test(golden LIBRARIES ossa_demo)
