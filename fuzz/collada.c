#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise_reader(size > 0 && data[0] == 'P' ? "input.zae" : "input.dae", data, size);
    return 0;
}
