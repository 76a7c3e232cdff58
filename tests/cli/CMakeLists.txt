ossa_add_tool_test(play)
ossa_add_tool_test(reference)
ossa_add_tool_test(tool)
