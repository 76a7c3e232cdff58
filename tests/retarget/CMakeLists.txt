ossa_add_test(humanoid rigs.c LIBRARIES ossa_test_scenes)
ossa_add_test(poses rigs.c LIBRARIES ossa_test_scenes ossa_demo)
ossa_add_test(clips LIBRARIES ossa_test_scenes ossa_demo)
ossa_add_tool_test(tool)
