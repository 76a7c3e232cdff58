// Rigid binding, a block of vertices at a time, in loops that compilers vectorise.
#include "base/memory.h"
#include "bind/segment.h"
#include <ossa/bind.h>

enum { BLOCK_SIZE = 64 };

// Outside a bend, both bones are nearest at the joint that they share. Leaving this much off each
// end parts them along the bisector instead of by rounding error.
#define END_GAP 0.005f

typedef struct block {
    float x[BLOCK_SIZE], y[BLOCK_SIZE], z[BLOCK_SIZE];
    float squared_distances[BLOCK_SIZE];
    uint32_t slots[BLOCK_SIZE];
} block;

static ossa_bone shorten(ossa_bone bone) {
    return (ossa_bone){ossa_vec3_lerp(bone.head, bone.tail, END_GAP),
                       ossa_vec3_lerp(bone.tail, bone.head, END_GAP), bone.slot};
}

static float distance_to(ossa_bone bone, ossa_vec3 point) {
    return ossa_vec3_distance(ossa_segment_nearest(bone.head, bone.tail, point), point);
}

static void offer_bone(block *restrict b, ossa_bone bone) {
    ossa_vec3 along = ossa_vec3_sub(bone.tail, bone.head);
    float squared_length = ossa_vec3_dot(along, along);
    ossa_vec3 measure = ossa_vec3_scale(along, squared_length > 1e-36f ? 1 / squared_length : 0);
    for (int i = 0; i < BLOCK_SIZE; i++) {
        float x = b->x[i] - bone.head.x, y = b->y[i] - bone.head.y, z = b->z[i] - bone.head.z;
        float fraction = x * measure.x + y * measure.y + z * measure.z;
        fraction = (fabsf(fraction) - fabsf(fraction - 1) + 1) / 2; // clamps without a branch
        x -= along.x * fraction;
        y -= along.y * fraction;
        z -= along.z * fraction;
        float squared = x * x + y * y + z * z, best = b->squared_distances[i];
        uint32_t nearer = 0U - (squared < best);
        b->slots[i] = (bone.slot & nearer) | (b->slots[i] & ~nearer);
        b->squared_distances[i] = squared < best ? squared : best;
    }
}

static void bind_block(const ossa_vec3 *positions, uint32_t count, const ossa_bone *bones,
                       uint32_t bone_count, uint16_t *slots) {
    block b;
    ossa_bounds box = ossa_bounds_empty();
    for (uint32_t i = 0; i < BLOCK_SIZE; i++) {
        ossa_vec3 position = positions[i < count ? i : 0];
        box = ossa_bounds_add_point(box, position);
        b.x[i] = position.x;
        b.y[i] = position.y;
        b.z[i] = position.z;
        b.squared_distances[i] = INFINITY;
        b.slots[i] = bone_count > 0 ? bones[0].slot : 0;
    }
    // A bone that is further from the block's centre than another, by more than the block's
    // diameter, is nearest to none of its vertices.
    ossa_vec3 center = ossa_vec3_lerp(box.min, box.max, 0.5f);
    float reach = INFINITY;
    for (uint32_t n = 0; n < bone_count; n++) {
        float distance = distance_to(shorten(bones[n]), center);
        reach = distance < reach ? distance : reach;
    }
    reach = (reach + ossa_bounds_diagonal(box)) * 1.001f;
    for (uint32_t n = 0; n < bone_count; n++) {
        ossa_bone bone = shorten(bones[n]);
        if (!(distance_to(bone, center) > reach)) {
            offer_bone(&b, bone);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = (uint16_t)b.slots[i];
    }
}

void ossa_bind_nearest(const ossa_vec3 *positions, uint32_t count, const ossa_bone *bones,
                       uint32_t bone_count, uint16_t *slots) {
    for (size_t first = 0; first < count; first += BLOCK_SIZE) {
        bind_block(positions + first, ossa_min_u32(count - (uint32_t)first, BLOCK_SIZE), bones,
                   bone_count, slots + first);
    }
}
