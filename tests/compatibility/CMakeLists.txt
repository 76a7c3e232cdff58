ossa_add_tool_test(files)
if(OSSA_SHARED_LIBRARIES AND OSSA_IO)
    ossa_add_tool_test(programs)
endif()
