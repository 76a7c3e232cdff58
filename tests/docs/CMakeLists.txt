ossa_add_tool_test(docs)
ossa_add_tool_test(architecture)
