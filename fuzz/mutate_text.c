// Random bytes seldom keep braces and tags balanced, so most mutations of a text change one word or
// one line. A binary file is changed in place, which keeps its offsets.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum { LONGEST_PIECE = 1024, HEADER_SIZE = 32, WINDOW = 4 };

typedef struct span {
    size_t start, end;
} span;

static size_t random_below(unsigned *seed, size_t limit) {
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % limit;
}

static bool divides(uint8_t c, bool lines) {
    return lines ? c == '\n' : c <= ' ' || strchr(",\"<>{}:=/#", c);
}

static span pick(const uint8_t *data, size_t size, bool line, unsigned *seed) {
    span found = {random_below(seed, size), 0};
    for (found.end = found.start; found.end < size && !divides(data[found.end], line);) {
        found.end++;
    }
    while (found.start > 0 && !divides(data[found.start - 1], line)) {
        found.start--;
    }
    return found;
}

static span pick_number(const uint8_t *data, size_t size, unsigned *seed) {
    span found = pick(data, size, false, seed);
    for (int tries = 0; tries < 32; tries++) {
        if (found.end > found.start && data[found.end - 1] >= '0' && data[found.end - 1] <= '9') {
            break;
        }
        found = pick(data, size, false, seed);
    }
    return found;
}

static size_t replace(uint8_t *data, size_t size, size_t max_size, span old, const void *text,
                      size_t length) {
    uint8_t piece[LONGEST_PIECE];
    if (length > sizeof piece || size - (old.end - old.start) + length > max_size) {
        return size;
    }
    memcpy(piece, text, length);
    memmove(data + old.start + length, data + old.end, size - old.end);
    memcpy(data + old.start, piece, length);
    return size - (old.end - old.start) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static const char *const numbers[] = {"",
                                          "0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "4",
                                          "16",
                                          "180",
                                          "0.5",
                                          "1e-30",
                                          "1e17",
                                          "-3e38",
                                          "nan",
                                          "inf",
                                          "65536",
                                          "2147483647",
                                          "4294967295",
                                          "-9223372036854775808"};
    size_t kind = random_below(&seed, 8);
    if (size < HEADER_SIZE || kind == 0) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    if (memchr(data, 0, HEADER_SIZE)) {
        LLVMFuzzerMutate(data + random_below(&seed, size - WINDOW), WINDOW, WINDOW);
        return size;
    }
    if (kind <= 3) {
        const char *number = numbers[random_below(&seed, sizeof numbers / sizeof *numbers)];
        return replace(data, size, max_size, pick_number(data, size, &seed), number,
                       strlen(number));
    }
    bool line = kind >= 6;
    span from = pick(data, size, line, &seed), to = pick(data, size, line, &seed);
    if (kind == 7) { // inserts the line, or deletes the other
        bool inserts = random_below(&seed, 2);
        from.end = inserts ? from.end + (from.end < size) : from.start;
        to.end = inserts ? to.start : to.end;
    }
    return replace(data, size, max_size, to, data + from.start, from.end - from.start);
}
