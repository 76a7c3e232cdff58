ossa_add_test(bvh LIBRARIES ossa::io)
if(OSSA_ASSIMP)
    ossa_add_test(assimp_memory LIBRARIES ossa::io)
    ossa_add_tool_test(assimp)
    get_property(tests DIRECTORY PROPERTY TESTS)
    list(FILTER tests INCLUDE REGEX assimp)
    set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
        LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/assimp.supp)
endif()
