// Every number here is a whole one below 2^24, so fusing and the order of sums change no bit.
#include "match/cost_kernels.h"

#include "base/simd.h"

// One byte of each lane, less the query's feature. The lower ones are masked where they lie.
SIMD_INLINE vfloat gap_to(vint word, int byte, vfloat negated_query) {
    if (byte == 3) {
        return vf_add(vi_to_float(vi_shift_right(word, 24)), negated_query);
    }
    vfloat in_place = vi_to_float(vi_and(word, vi_set(255U << 8 * byte)));
    return byte == 0 ? vf_add(in_place, negated_query)
                     : vf_mul_add(in_place, vf_set(byte == 1 ? 0x1p-8f : 0x1p-16f), negated_query);
}

SIMD_INLINE bool write_costs(const uint32_t *codes, const float *query, uint32_t words,
                             bool are_boxes, float ceiling, float *costs) {
    uint32_t too_dear = 0;
    for (size_t lane = 0; lane < OSSA_BRANCHES; lane += SIMD_LANES) {
        vfloat sums[2] = {vf_set(0), vf_set(0)};
        for (size_t w = 0; w < words; w++) {
            vint low = vi_load(codes + w * OSSA_BRANCHES + lane);
            vint high = are_boxes ? vi_load(codes + (words + w) * OSSA_BRANCHES + lane) : low;
            SIMD_UNROLL
            for (int byte = 0; byte < 4; byte++) {
                vfloat negated = vf_set(query[4 * w + (size_t)byte]);
                vfloat gap = gap_to(low, byte, negated);
                if (are_boxes) { // 0, brought within the gaps to the box's two sides
                    gap = vf_min(vf_max(gap, vf_set(0)), gap_to(high, byte, negated));
                }
                sums[byte % 2] = vf_mul_add(gap, gap, sums[byte % 2]);
            }
        }
        vfloat cost = vf_add(sums[0], sums[1]);
        vf_store(costs + lane, cost);
        too_dear += vm_count(vf_less(vf_set(ceiling), cost));
    }
    return too_dear < OSSA_BRANCHES;
}

static bool of_leaf(const uint32_t *codes, const float *query, uint32_t words, float ceiling,
                    float *costs) {
    return write_costs(codes, query, words, false, ceiling, costs);
}

static bool of_node(const uint32_t *codes, const float *query, uint32_t words, float ceiling,
                    float *costs) {
    return write_costs(codes, query, words, true, ceiling, costs);
}

const ossa_cost_kernels OSSA_KERNEL(ossa_cost_kernels) = {of_leaf, of_node};
