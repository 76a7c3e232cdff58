# A conda-forge environment with newer Vulkan software than Debian 12 has: a lavapipe that traces
# rays, and validation layers that see the barriers around acceleration structures.
set(OSSA_EXTRAS "" CACHE PATH "Optional conda-forge environment; the tests that need it skip")

# OSSA_RAY_ENVIRONMENT is a test's ENVIRONMENT for using them, or empty.
file(GLOB driver "${OSSA_EXTRAS}/share/vulkan/icd.d/lvp_icd.*.json")
set(OSSA_RAY_ENVIRONMENT "")
if(OSSA_EXTRAS AND driver)
    set(OSSA_RAY_ENVIRONMENT
        VK_DRIVER_FILES=${driver}
        VK_LAYER_PATH=${OSSA_EXTRAS}/share/vulkan/explicit_layer.d
        LD_LIBRARY_PATH=${OSSA_EXTRAS}/lib
        VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)
endif()
