add_library(ossa_test_cast STATIC cast.c)
ossa_configure_target(ossa_test_cast)
target_link_libraries(ossa_test_cast PUBLIC ossa_demo ossa_test_support)

foreach(name playing outfit crowd reload)
    ossa_add_test(${name} LIBRARIES ossa_test_cast)
endforeach()
ossa_add_tool_test(tool)
