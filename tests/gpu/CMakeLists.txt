# What every back end's tests share. Each of their folders builds test_crowds.c and test_groups.c.
ossa_add_app_library(ossa_test_gpu creature.c scene.c troupe.c)
target_link_libraries(ossa_test_gpu PUBLIC ossa_test_support ossa_demo)

function(ossa_add_common_gpu_tests backend)
    foreach(name crowds groups)
        ossa_add_program(test_${backend}_${name} ${PROJECT_SOURCE_DIR}/tests/gpu/test_${name}.c
                         LIBRARIES ossa_test_${backend})
        add_test(NAME ${backend}/${name} COMMAND test_${backend}_${name})
        set_tests_properties(${backend}/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
    endforeach()
endfunction()
