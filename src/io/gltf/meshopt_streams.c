#include "io/gltf/meshopt_streams.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { GROUP_SIZE = 16, MAX_BLOCK_SIZE = 256, BLOCK_BYTES = 8192, SMALLEST_TAIL = 24 };
enum { FEW_BITS, MORE_BITS, ZEROS, LITERAL };    // how one byte of each element is stored
enum { BYTE_DELTAS, SHORT_DELTAS, ROTATED_XOR }; // how four bytes follow from the last four

typedef struct stream_reader {
    const uint8_t *at, *end;
} stream_reader;

// NULL past the end.
static const uint8_t *take(stream_reader *stream, size_t size) {
    if (size > (size_t)(stream->end - stream->at)) {
        return NULL;
    }
    stream->at += size;
    return stream->at - size;
}

static uint32_t two_bits(const uint8_t *packed, size_t index) {
    return packed[index / 4] >> index % 4 * 2 & 3;
}

// A code of all ones stands for a whole byte, which follows the codes.
static bool read_group(stream_reader *stream, uint32_t bits, uint8_t *deltas) {
    const uint8_t *codes = take(stream, GROUP_SIZE * bits / 8);
    uint32_t ones = (1U << bits) - 1;
    for (uint32_t i = 0; codes && bits > 0 && i < GROUP_SIZE; i++) {
        uint32_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = (uint8_t)((uint32_t)codes[i * bits / 8] >> shift & ones);
        const uint8_t *whole = bits < 8 && deltas[i] == ones ? take(stream, 1) : &deltas[i];
        if (!whole) {
            return false;
        }
        deltas[i] = *whole;
    }
    return codes != NULL;
}

// Writes the deltas of one byte of `count` elements, `stride` apart.
static bool read_deltas(stream_reader *stream, uint32_t control, size_t count, size_t stride,
                        uint8_t *elements) {
    static const uint32_t widths[] = {0, 1, 2, 4, 8};
    size_t group_count = control < ZEROS ? (count + GROUP_SIZE - 1) / GROUP_SIZE : 0;
    const uint8_t *start = take(stream, control == LITERAL ? count : (group_count + 3) / 4);
    uint8_t deltas[MAX_BLOCK_SIZE] = {0};
    bool whole = start != NULL;
    for (size_t g = 0; whole && g < group_count; g++) {
        whole = read_group(stream, widths[control + two_bits(start, g)], deltas + g * GROUP_SIZE);
    }
    for (size_t e = 0; whole && e < count; e++) {
        elements[e * stride] = control == LITERAL ? start[e] : deltas[e];
    }
    return whole;
}

// Each lane of `width` bits holds a difference, with its sign in the lowest bit.
static uint32_t add_lanes(uint32_t last, uint32_t deltas, uint32_t width) {
    uint32_t sum = 0, mask = (1U << width) - 1;
    for (uint32_t shift = 0; shift < 32; shift += width) {
        uint32_t code = deltas >> shift & mask, delta = code & 1 ? ~(code >> 1) : code >> 1;
        sum |= (((last >> shift) + delta) & mask) << shift;
    }
    return sum;
}

static bool add_up_channel(uint8_t *words, size_t count, size_t stride, const uint8_t *baseline,
                           uint32_t mode) {
    uint32_t last, delta, turn = mode >> 4, kind = mode & 15;
    memcpy(&last, baseline, sizeof last);
    for (size_t e = 0; e < count; e++) {
        memcpy(&delta, words + e * stride, sizeof delta);
        last = kind == ROTATED_XOR ? last ^ (delta >> turn | delta << (32 - turn) % 32)
                                   : add_lanes(last, delta, kind == SHORT_DELTAS ? 16 : 8);
        memcpy(words + e * stride, &last, sizeof last);
    }
    return kind == ROTATED_XOR || mode <= SHORT_DELTAS;
}

bool ossa_meshopt_decode_version_1(uint8_t *elements, size_t count, size_t stride,
                                   const uint8_t *stream, size_t size) {
    size_t tail = stride + stride / 4, padded_tail = tail < SMALLEST_TAIL ? SMALLEST_TAIL : tail;
    if (size < 1 + padded_tail) {
        return false;
    }
    stream_reader reader = {stream + 1, stream + size - padded_tail};
    size_t block = ossa_min_u32((uint32_t)(BLOCK_BYTES / stride) & ~15U, MAX_BLOCK_SIZE);
    bool whole = true;
    for (size_t first = 0; whole && first < count; first += block) {
        const uint8_t *controls = take(&reader, stride / 4);
        whole = controls != NULL;
        for (size_t byte = 0; whole && byte < stride; byte++) {
            whole = read_deltas(&reader, two_bits(controls, byte),
                                count - first < block ? count - first : block, stride,
                                elements + first * stride + byte);
        }
    }
    const uint8_t *baseline = stream + size - tail, *modes = baseline + stride;
    for (size_t word = 0; whole && word < stride / 4; word++) {
        whole =
            add_up_channel(elements + word * 4, count, stride, baseline + word * 4, modes[word]);
    }
    return whole && reader.at == reader.end;
}

void ossa_meshopt_unfilter_colors(void *elements, size_t count, size_t stride) {
    size_t size = stride / 4;
    int32_t largest = size == 1 ? UINT8_MAX : UINT16_MAX;
    for (uint8_t *at = elements; count > 0; count--, at += stride) {
        int32_t in[4];
        for (size_t c = 0; c < 4; c++) {
            in[c] = size == 1 ? at[c] : at[c * 2] | at[c * 2 + 1] << 8;
            in[c] -= (c == 1 || c == 2) && in[c] > largest / 2 ? largest + 1 : 0; // signed
        }
        int32_t one = 1; // Alpha's highest set bit marks how many bits each component has.
        while (one < in[3]) {
            one = one * 2 + 1;
        }
        int32_t luma = in[0], orange = in[1], green = in[2], alpha = in[3] & one / 2;
        const int32_t out[] = {luma + orange - green, luma + green, luma - orange - green,
                               alpha * 2 + alpha % 2};
        for (size_t byte = 0; byte < stride; byte++) {
            int32_t channel = out[byte / size];
            float level = fminf(fmaxf((float)channel / (float)one, 0), 1);
            at[byte] = (uint8_t)((uint32_t)(level * (float)largest + 0.5f) >> byte % size * 8);
        }
    }
}
