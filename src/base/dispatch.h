// Run-time choice between builds of one kernel file. CMake's ossa_add_kernels compiles the file
// once for each instruction set, and OSSA_KERNEL gives each build's symbol its own suffix.
#ifndef OSSA_BASE_DISPATCH_H
#define OSSA_BASE_DISPATCH_H

#include <ossa/base.h>

#if defined(__x86_64__) || defined(_M_X64)
#define OSSA_X86_64 1
#define OSSA_MAX_LANES 16
#define OSSA_DECLARE_KERNELS(type, name)                                                           \
    extern const type name##_scalar, name##_sse2, name##_avx2_exact, name##_avx2, name##_avx512
#define OSSA_SELECT_KERNELS(name, context)                                                         \
    ((context)->isa == OSSA_ISA_AVX512 ? &name##_avx512                                            \
     : (context)->isa == OSSA_ISA_AVX2                                                             \
         ? ((context)->deterministic ? &name##_avx2_exact : &name##_avx2)                          \
     : (context)->isa == OSSA_ISA_SSE2 ? &name##_sse2                                              \
                                       : &name##_scalar)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define OSSA_ARM_64 1
#define OSSA_DECLARE_KERNELS(type, name) extern const type name##_scalar, name##_neon
#define OSSA_SELECT_KERNELS(name, context)                                                         \
    ((context)->isa == OSSA_ISA_NEON ? &name##_neon : &name##_scalar)
#elif defined(__wasm_simd128__)
#define OSSA_DECLARE_KERNELS(type, name) extern const type name##_scalar, name##_wasm
#define OSSA_SELECT_KERNELS(name, context)                                                         \
    ((context)->isa == OSSA_ISA_WASM ? &name##_wasm : &name##_scalar)
#else
#define OSSA_DECLARE_KERNELS(type, name) extern const type name##_scalar
#define OSSA_SELECT_KERNELS(name, context) ((void)(context), &name##_scalar)
#endif

// The floats in the widest vector of any build.
#ifndef OSSA_MAX_LANES
#define OSSA_MAX_LANES 4
#endif

#endif
