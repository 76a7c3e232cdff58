ossa_add_test(math)
ossa_add_test(options)
ossa_add_test(names)
