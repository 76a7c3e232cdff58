ossa_add_tool_test(docs)
ossa_add_tool_test(architecture)
add_test(NAME docs/api COMMAND ${OSSA_PYTHON} -B ${PROJECT_SOURCE_DIR}/scripts/api_reference.py --check)
