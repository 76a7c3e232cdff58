ossa_add_tool_test(animation)
ossa_add_tool_test(meshes)
ossa_add_tool_test(nodes)
ossa_add_tool_test(references)
