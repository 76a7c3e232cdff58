// Results, reports, memory and the choice of CPU kernels: what every other module shares.
//
// These rules hold for the whole library.
// - A call that can fail returns an ossa_result and takes an ossa_report last, which may be NULL.
// - Options come in a struct from ossa_*_defaults(). Passing NULL for it means the defaults.
// - Objects that a call only reads (const pointers) may be shared between threads.
// - Nothing prints, exits or keeps global state, and no per-frame call allocates.
#ifndef OSSA_BASE_H
#define OSSA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OSSA_VERSION_MAJOR 0
#define OSSA_VERSION_MINOR 2
#define OSSA_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(_WIN32)
#define OSSA_API __attribute__((visibility("default")))
#else
#define OSSA_API
#endif

// clang-format off
#ifdef __cplusplus
#define OSSA_BEGIN_DECLARATIONS extern "C" {
#define OSSA_END_DECLARATIONS }
#else
#define OSSA_BEGIN_DECLARATIONS
#define OSSA_END_DECLARATIONS
#endif
// clang-format on

// Declares `type defaults(void)`. It tells the exported `fill` how large the struct is in these
// headers, so a later library with more fields never writes past it. Other languages call `fill`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define OSSA_DEFAULTS(type, defaults, fill)                                                        \
    OSSA_API void fill(type *, size_t size);                                                       \
    static inline type defaults(void) {                                                            \
        type filled;                                                                               \
        fill(&filled, sizeof filled);                                                              \
        return filled;                                                                             \
    }                                                                                              \
    static inline type defaults(void)
// NOLINTEND(bugprone-macro-parentheses)

OSSA_BEGIN_DECLARATIONS

// The index of nothing: no parent, no skin, no such name.
#define OSSA_NONE UINT32_MAX

// The linked library's version, as "major.minor.patch".
OSSA_API const char *ossa_version(void);

typedef enum ossa_result {
    OSSA_OK = 0,
    OSSA_ERROR_ARGUMENT,      // the caller passed something that the call does not accept
    OSSA_ERROR_OUT_OF_MEMORY, // the allocator returned NULL
    OSSA_ERROR_FILE,          // a file could not be read or written
    OSSA_ERROR_MALFORMED,     // the data breaks the rules of its format
    OSSA_ERROR_UNSUPPORTED,   // valid, but beyond this build, CPU or device
    OSSA_ERROR_LIMIT,         // past a stated limit of size, count or depth
    OSSA_ERROR_CANCELLED,     // a progress callback asked to stop
    OSSA_ERROR_DEVICE         // the GPU driver refused a call
} ossa_result;

#define OSSA_MESSAGE_CAPACITY 512

// Receives what went wrong and what was repaired. Start from `ossa_report report = {0};`.
// Messages name the place, are valid UTF-8 and hold no control characters.
typedef struct ossa_report {
    void (*on_warning)(void *user, const char *message); // optional; `message` is borrowed
    void *user;
    uint32_t warning_count;
    ossa_result result;                  // of the latest failure
    char message[OSSA_MESSAGE_CAPACITY]; // of the latest failure
} ossa_report;

// Replaces control characters and broken UTF-8 by '?', in place. Names come from files: pass a
// copy through this before it reaches a terminal or a line-based format.
OSSA_API void ossa_make_printable(char *text);

// Where memory comes from. All zeros means malloc and free. Objects keep a copy of this struct.
typedef struct ossa_allocator {
    void *(*allocate)(void *user, size_t size); // aligned like malloc's; NULL on failure
    void (*release)(void *user, void *memory);  // never given NULL
    void *user;
} ossa_allocator;

// Memory that a call hands over to the caller, who frees it with ossa_bytes_release.
typedef struct ossa_bytes {
    uint8_t *data; // aligned to 64 bytes
    size_t size;
    ossa_allocator allocator;
} ossa_bytes;

// Frees the bytes and zeroes the struct. A zeroed struct is left alone.
OSSA_API void ossa_bytes_release(ossa_bytes *bytes);

// Lets the checked build (-DOSSA_CHECKED=ON) see where a block of scratch ends, and stop before a
// call overruns it. The block's last OSSA_GUARD_SIZE bytes are then not scratch. Returns `block`.
#define OSSA_GUARD_SIZE 16
OSSA_API void *ossa_guard_scratch(void *block, size_t size);

// A family of CPU kernels.
typedef enum ossa_isa {
    OSSA_ISA_BEST = 0, // the fastest that this CPU runs
    OSSA_ISA_SCALAR,
    OSSA_ISA_SSE2,
    OSSA_ISA_AVX2,
    OSSA_ISA_AVX512,
    OSSA_ISA_NEON,
    OSSA_ISA_WASM
} ossa_isa;

// "best", "scalar", "sse2", "avx2", "avx512", "neon" or "wasm"; NULL past the last.
OSSA_API const char *ossa_isa_name(ossa_isa isa);

// Says which kernels the per-frame calls run. It owns nothing: make one at start-up, since asking
// the CPU is slow, and copy or share it freely.
typedef struct ossa_context {
    ossa_isa isa;       // read only
    bool deterministic; // read only
} ossa_context;

typedef struct ossa_context_options {
    uint32_t size;
    ossa_isa isa;       // forces a family of kernels
    bool deterministic; // the same bits on every platform: no fused or estimated arithmetic
    uint8_t reserved[3];
} ossa_context_options;

OSSA_DEFAULTS(ossa_context_options, ossa_context_defaults, ossa_context_fill_defaults);

// Fails with OSSA_ERROR_UNSUPPORTED when the forced kernels do not run here, or are not
// deterministic and were asked to be. It cannot fail with the default options.
OSSA_API ossa_result ossa_context_init(const ossa_context_options *options, ossa_context *context,
                                       ossa_report *report);

// The context that the default options give.
OSSA_API ossa_context ossa_context_fastest(void);

OSSA_END_DECLARATIONS

#endif
