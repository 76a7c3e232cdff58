ossa_add_test(open LIBRARIES ossa_test_scenes)
ossa_add_tool_test(version_1)
