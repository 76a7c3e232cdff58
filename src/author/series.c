#include "author/series.h"

uint32_t ossa_frame_at(const float *times, uint32_t count, float time) {
    uint32_t first = 0;
    while (count > 1) {
        uint32_t half = count / 2;
        first += times[first + half] <= time ? half : 0;
        count -= half;
    }
    return first;
}

ossa_vec3 ossa_series_at(const float *times, const ossa_vec3 *values, uint32_t count, float time) {
    uint32_t frame = ossa_frame_at(times, count, time);
    if (frame + 1 == count) {
        return values[frame];
    }
    float amount = (time - times[frame]) / (times[frame + 1] - times[frame]);
    return ossa_vec3_lerp(values[frame], values[frame + 1], ossa_clamp(amount, 0, 1));
}

// Hoare's selection, "Algorithm 65: Find" (1961). Equal values divide evenly, so that a foot which
// never moves is no slower than any other.
float ossa_quantile(float *values, uint32_t count, float fraction) {
    int64_t wanted = (int64_t)((double)fraction * (count - 1) + 0.5), low = 0, high = count - 1;
    while (low < high) {
        float pivot = values[low + (high - low) / 2];
        int64_t left = low, right = high;
        while (left <= right) {
            if (values[left] < pivot) {
                left++;
            } else if (values[right] > pivot) {
                right--;
            } else {
                float swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    return values[wanted];
}
