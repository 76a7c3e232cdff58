// Exports the header's inline math, for Zig, Odin, Rust and other languages that bind to symbols.
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#endif

#define OSSA_INLINE OSSA_API
#include <ossa/math.h>
