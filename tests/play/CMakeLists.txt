add_library(ossa_play_fixture STATIC puppet.c)
ossa_configure_target(ossa_play_fixture)
target_link_libraries(ossa_play_fixture PUBLIC ossa::author ossa_test_support)

foreach(name time events root_motion blending machines layers properties compile detail
        control one_shots transfer travel review pacer warp)
    ossa_add_test(${name} LIBRARIES ossa_play_fixture)
endforeach()
ossa_add_test(matching LIBRARIES ossa::author ossa_demo)
if(OSSA_IO)
    ossa_add_test(graph_file LIBRARIES ossa::io ossa_demo)
    target_compile_definitions(test_play_graph_file PRIVATE
        GRAPHS_DIR="${PROJECT_SOURCE_DIR}/examples/graphs")
endif()
