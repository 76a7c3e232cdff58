#include "base/hash.h"

#include <string.h>

enum { LANE_COUNT = 4 }; // independent chains, so that the multiplies overlap

// One-to-one in each argument, so changing any single word changes the hash.
static uint64_t mix(uint64_t state, uint64_t word) {
    uint64_t product = (state ^ word) * 0x9E3779B97F4A7C15U;
    return product ^ product >> 32;
}

uint64_t ossa_hash(uint64_t seed, const void *data, size_t size) {
    const uint8_t *bytes = data;
    uint64_t lanes[LANE_COUNT] = {1, 2, 3, 4};
    uint64_t words[LANE_COUNT];
    size_t done = 0;
    for (; size - done >= sizeof words; done += sizeof words) {
        memcpy(words, bytes + done, sizeof words);
        lanes[0] = mix(lanes[0], words[0]);
        lanes[1] = mix(lanes[1], words[1]);
        lanes[2] = mix(lanes[2], words[2]);
        lanes[3] = mix(lanes[3], words[3]);
    }
    memset(words, 0, sizeof words);
    if (size > done) {
        memcpy(words, bytes + done, size - done);
    }
    uint64_t hash = mix(seed, size);
    for (int i = 0; i < LANE_COUNT; i++) {
        hash = mix(hash, mix(lanes[i], words[i]));
    }
    return hash;
}
