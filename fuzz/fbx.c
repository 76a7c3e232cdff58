#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise_reader("input.fbx", data, size);
    return 0;
}
