// The input is also each library and image that it names, so that MTL is fuzzed too.
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise_reader("input.obj", data, size);
    return 0;
}
