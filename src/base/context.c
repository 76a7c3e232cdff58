#include "base/dispatch.h"
#include "base/options.h"
#include "base/report.h"

#if defined(OSSA_X86_64) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(OSSA_X86_64)
#include <cpuid.h>
#endif

#define TEXT(value) #value
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *ossa_version(void) {
    return VERSION_TEXT(OSSA_VERSION_MAJOR, OSSA_VERSION_MINOR, OSSA_VERSION_PATCH);
}

const char *ossa_isa_name(ossa_isa isa) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    return (size_t)isa < OSSA_COUNT_OF(names) ? names[isa] : NULL;
}

#ifdef OSSA_X86_64
typedef struct cpu_leaf {
    uint32_t eax, ebx, ecx, edx;
} cpu_leaf;

static cpu_leaf read_leaf(uint32_t number) {
    cpu_leaf leaf = {0};
#ifdef _MSC_VER
    __cpuidex((int *)&leaf, (int)number, 0);
#else
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

// The registers that the operating system saves across a context switch.
static uint32_t read_saved_registers(void) {
#ifdef _MSC_VER
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

static ossa_isa detect_isa(void) {
    const uint32_t fma_osxsave_avx = 1U << 12 | 1U << 27 | 1U << 28;
    const uint32_t avx2 = 1U << 5;
    const uint32_t avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    const uint32_t ymm_state = 0x06, zmm_state = 0xE6;
    if (read_leaf(0).eax < 7 || !has_all(read_leaf(1).ecx, fma_osxsave_avx)) {
        return OSSA_ISA_SSE2;
    }
    uint32_t features = read_leaf(7).ebx;
    uint32_t saved = read_saved_registers();
    if (!has_all(features, avx2) || !has_all(saved, ymm_state)) {
        return OSSA_ISA_SSE2;
    }
    bool avx512 = has_all(features, avx512_f_dq_bw_vl) && has_all(saved, zmm_state);
    return avx512 ? OSSA_ISA_AVX512 : OSSA_ISA_AVX2;
}
#else
// Every 64-bit ARM has NEON, and a WebAssembly module with SIMD loads only where that runs.
static ossa_isa detect_isa(void) {
#if defined(OSSA_ARM_64)
    return OSSA_ISA_NEON;
#elif defined(__wasm_simd128__)
    return OSSA_ISA_WASM;
#else
    return OSSA_ISA_SCALAR;
#endif
}
#endif

static bool runs_on(ossa_isa isa, ossa_isa best) {
    bool older_x86 = isa >= OSSA_ISA_SSE2 && isa < best && best <= OSSA_ISA_AVX512;
    return isa == best || isa == OSSA_ISA_SCALAR || older_x86;
}

void ossa_context_fill_defaults(ossa_context_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_context_options, reserved, options, size, .isa = OSSA_ISA_BEST);
}

ossa_context ossa_context_fastest(void) {
    return (ossa_context){.isa = detect_isa()};
}

ossa_result ossa_context_init(const ossa_context_options *options, ossa_context *context,
                              ossa_report *report) {
    ossa_context_options chosen = ossa_context_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    ossa_isa best = detect_isa();
    ossa_isa isa = chosen.isa;
    if (!ossa_isa_name(isa)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "options.isa: %d is no ossa_isa", (int)isa);
    }
    if (isa == OSSA_ISA_BEST) {
        isa = chosen.deterministic && best == OSSA_ISA_AVX512 ? OSSA_ISA_AVX2 : best;
    }
    if (!runs_on(isa, best)) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED, "this CPU does not run the %s kernels",
                         ossa_isa_name(isa));
    }
    if (chosen.deterministic && isa == OSSA_ISA_AVX512) { // built only with fused arithmetic
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED, "the %s kernels are not deterministic",
                         ossa_isa_name(isa));
    }
    *context = (ossa_context){isa, chosen.deterministic};
    return OSSA_OK;
}
