ossa_add_test(golden stages.c)
