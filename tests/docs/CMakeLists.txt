ossa_add_tool_test(docs)
