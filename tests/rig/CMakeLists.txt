add_library(ossa_test_figure STATIC figure.c)
ossa_configure_target(ossa_test_figure)
target_link_libraries(ossa_test_figure PUBLIC ossa_demo ossa_test_support)

foreach(name two_bone chain look_at feet springs ragdoll)
    ossa_add_test(${name} LIBRARIES ossa_test_figure)
endforeach()
