find_program(OSSA_PYTHON python3 HINTS /usr/bin)
set(OSSA_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Optional folder of third-party models; the tests that read it skip without it")

add_library(ossa_test_support STATIC support/support.c)
ossa_configure_target(ossa_test_support)
target_include_directories(ossa_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(ossa_test_support PUBLIC ossa)
if(CMAKE_CROSSCOMPILING)
    target_sources(ossa_test_support PRIVATE support/runner.c)
    target_compile_definitions(ossa_test_support PUBLIC TEST_WITHOUT_CMOCKA)
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
    target_link_libraries(ossa_test_support PUBLIC PkgConfig::CMOCKA)
endif()
target_compile_definitions(ossa_test_support PUBLIC
    TEST_DATA_DIR="${CMAKE_CURRENT_SOURCE_DIR}/data" TEST_SHARED_DIR="${OSSA_SHARED_DIR}")

add_library(ossa_test_scenes STATIC support/random_scene.c)
ossa_configure_target(ossa_test_scenes)
target_link_libraries(ossa_test_scenes PUBLIC ossa::author ossa_test_support)

# ossa_add_test(blend LIBRARIES ...) in tests/pose builds test_blend.c as the test pose/blend.
function(ossa_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    ossa_add_program(test_${folder}_${name} test_${name}.c ${arg_UNPARSED_ARGUMENTS}
                     LIBRARIES ${arg_LIBRARIES} ossa_test_support)
    add_test(NAME ${folder}/${name} COMMAND test_${folder}_${name})
    set_tests_properties(${folder}/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# The same for test_NAME.py, a unittest module that runs the tool.
function(ossa_add_tool_test name)
    if(NOT OSSA_APPS)
        return()
    endif()
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    add_test(NAME ${folder}/${name}
             COMMAND ${OSSA_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set(environment OSSA_BUILD=${PROJECT_BINARY_DIR} OSSA_SHARED=${OSSA_SHARED_DIR}
                    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support)
    set_tests_properties(${folder}/${name} PROPERTIES
        SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

ossa_add_folders(base asset pose deform play rig character retarget author edit platforms)
if(OSSA_IO)
    ossa_add_folders(gltf fbx robustness io)
endif()
if(OSSA_BIND)
    add_subdirectory(bind)
endif()
if(OSSA_APPS)
    ossa_add_folders(gpu webgpu)
endif()
if(OSSA_VULKAN)
    add_subdirectory(vulkan)
endif()
if(OSSA_ODE)
    add_subdirectory(ode)
endif()
if(OSSA_APPS)
    ossa_add_folders(install compatibility shaders demo render viewer lab cli docs)
endif()
