add_library(ossa_test_rig STATIC reference.c rig.c)
ossa_configure_target(ossa_test_rig)
target_link_libraries(ossa_test_rig PUBLIC ossa_author ossa_test_support)

foreach(name bounds by_hand kernels meshes raycast rest_weights)
    ossa_add_test(${name} LIBRARIES ossa_test_rig)
endforeach()
