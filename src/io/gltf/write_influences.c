// Joints and weights, in sets of four.
#include "io/gltf/write.h"

#include <stdio.h>

enum { SET_SIZE = OSSA_GLTF_SET_SIZE };

// What glTF allows each weight to add to the error of their sum.
static const float sum_margin = 2e-7f;

// glTF weights no joint twice. `places` holds zeros for all slots, before and after.
static void merge_repeats(uint32_t *slots, float *weights, uint32_t count, uint32_t *places) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *place = &places[slots[i]];
        if (weights[i] > 0 && *place == 0) {
            *place = i + 1;
        } else if (weights[i] > 0) {
            weights[*place - 1] += weights[i];
            weights[i] = 0;
            slots[i] = 0;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        places[slots[i]] = 0;
    }
}

// Many programs read only the first set.
static void bring_heaviest_forward(uint32_t *slots, float *weights, uint32_t count) {
    for (uint32_t i = SET_SIZE; i < count; i++) {
        uint32_t lightest = 0;
        for (uint32_t first = 1; first < SET_SIZE; first++) {
            lightest = weights[first] < weights[lightest] ? first : lightest;
        }
        if (weights[i] > weights[lightest]) {
            uint32_t slot = slots[i];
            float weight = weights[i];
            slots[i] = slots[lightest];
            weights[i] = weights[lightest];
            slots[lightest] = slot;
            weights[lightest] = weight;
        }
    }
}

static void tighten_sum(float *weights, uint32_t count) {
    float rounded_sum = 0, margin = 0;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        rounded_sum += weights[i];
        sum += weights[i];
        margin += weights[i] > 0 ? sum_margin : 0;
    }
    for (uint32_t i = 0; i < count && fabsf(rounded_sum - 1) > margin; i++) {
        weights[i] = (float)(weights[i] / sum);
    }
}

// All vertices' first sets, then all their second sets, and so on.
typedef struct sets {
    uint32_t *slots;
    float *weights;
} sets;

static sets arrange(ossa_gltf_writer *writer, const ossa_scene_primitive *primitive,
                    size_t set_count) {
    uint32_t count = primitive->influence_count, largest = 0;
    size_t vertex_count = primitive->vertex_count;
    for (size_t i = 0; i < vertex_count * count; i++) {
        largest = ossa_max_u32(largest, primitive->slots[i]);
    }
    uint32_t *places = ossa_gltf_scratch(writer, largest + 1, sizeof *places);
    uint32_t *slots = ossa_gltf_scratch(writer, count, sizeof *slots);
    float *weights = ossa_gltf_scratch(writer, count, sizeof *weights);
    sets all;
    all.slots = ossa_gltf_scratch(writer, vertex_count * set_count, SET_SIZE * sizeof *slots);
    all.weights = ossa_gltf_scratch(writer, vertex_count * set_count, SET_SIZE * sizeof *weights);
    for (size_t v = 0; all.weights && v < vertex_count; v++) {
        for (uint32_t i = 0; i < count; i++) {
            slots[i] = primitive->slots[v * count + i];
            weights[i] = primitive->weights[v * count + i];
        }
        merge_repeats(slots, weights, count, places);
        bring_heaviest_forward(slots, weights, count);
        tighten_sum(weights, count);
        for (uint32_t i = 0; i < count; i++) {
            size_t place = (i / SET_SIZE * vertex_count + v) * SET_SIZE + i % SET_SIZE;
            all.slots[place] = slots[i];
            all.weights[place] = weights[i];
        }
    }
    return all;
}

void ossa_gltf_write_influences(ossa_gltf_writer *writer, ossa_json *attributes,
                                const ossa_scene_primitive *primitive) {
    uint32_t set_count = (primitive->influence_count + SET_SIZE - 1) / SET_SIZE;
    sets all = arrange(writer, primitive, set_count);
    for (uint32_t set = 0; ossa_gltf_writing(writer); set++) {
        char joints_key[OSSA_GLTF_KEY_CAPACITY], weights_key[OSSA_GLTF_KEY_CAPACITY];
        snprintf(joints_key, sizeof joints_key, "JOINTS_%u", set);
        snprintf(weights_key, sizeof weights_key, "WEIGHTS_%u", set);
        if (set >= set_count && !ossa_json_member_of(attributes, joints_key)) {
            break;
        }
        size_t first = (size_t)set * primitive->vertex_count * SET_SIZE;
        ossa_gltf_put(writer, attributes, joints_key,
                      (ossa_gltf_array){OSSA_GLTF_JOINTS, OSSA_GLTF_VEC4, primitive->vertex_count,
                                        set < set_count ? all.slots + first : NULL});
        ossa_gltf_put(writer, attributes, weights_key,
                      (ossa_gltf_array){OSSA_GLTF_ATTRIBUTE, OSSA_GLTF_VEC4,
                                        primitive->vertex_count,
                                        set < set_count ? all.weights + first : NULL});
    }
}
