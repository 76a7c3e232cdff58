# The same work through ozz-animation. Its inline math gets the best instructions of this machine.
ossa_add_app_library(ossa_bench_ozz
    ik.cpp
    pose.cpp
    rig.cpp
    skin.cpp)
target_compile_options(ossa_bench_ozz PRIVATE -O3 -march=native -ffp-contract=fast)
target_compile_definitions(ossa_bench_ozz PUBLIC BENCH_HAS_OZZ PRIVATE NDEBUG)
target_include_directories(ossa_bench_ozz SYSTEM PRIVATE ${OZZ_ROOT}/include)
target_include_directories(ossa_bench_ozz PRIVATE ..)
target_link_libraries(ossa_bench_ozz PRIVATE ossa::author)
foreach(name animation_offline animation geometry base)
    find_library(OZZ_${name} NAMES ozz_${name} ozz_${name}_r PATHS ${OZZ_ROOT}/lib
                 REQUIRED NO_DEFAULT_PATH NO_CACHE)
    target_link_libraries(ossa_bench_ozz PRIVATE ${OZZ_${name}})
endforeach()
target_link_libraries(ossa_bench PRIVATE ossa_bench_ozz)
