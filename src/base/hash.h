// A quick 64-bit hash for noticing damage and difference. It does not resist forgery.
#ifndef OSSA_BASE_HASH_H
#define OSSA_BASE_HASH_H

#include "base/report.h"

// Pass one result as the next seed to hash several pieces. Baked files depend on these exact bits.
uint64_t ossa_hash(uint64_t seed, const void *data, size_t size);

#endif
