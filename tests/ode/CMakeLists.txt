ossa_add_test(character LIBRARIES ossa::ode ossa_test_figure)
ossa_add_tool_test(falls)
