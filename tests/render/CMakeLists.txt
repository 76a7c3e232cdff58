if(NOT TARGET ossa_render)
    return()
endif()
ossa_add_test(pictures card.c LIBRARIES ossa_render ossa::author)
add_test(NAME render/pictures-ray-traced COMMAND test_render_pictures ray-traced)
set_tests_properties(render/pictures-ray-traced PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT "${OSSA_RAY_ENVIRONMENT}")
ossa_add_test(shot LIBRARIES ossa_render ossa_demo)
ossa_add_tool_test(commands)
