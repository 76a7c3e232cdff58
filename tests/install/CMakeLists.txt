# These take the build as it would be shipped, which a sanitized or partial one is not.
if(OSSA_SANITIZE OR NOT (OSSA_INSTALL AND OSSA_SHARED_LIBRARIES AND OSSA_IO))
    return()
endif()
foreach(name fetch_content headers package symbols)
    ossa_add_tool_test(${name})
endforeach()

add_test(NAME install/abi COMMAND ${OSSA_PYTHON} -B ${PROJECT_SOURCE_DIR}/scripts/abi.py)
