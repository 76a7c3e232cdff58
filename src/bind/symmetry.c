// Makes the two halves agree. Bones and vertices are paired by position, not by name or number.
#include "bind/methods.h"

#include <string.h>

// How far from a perfect mirror image a bone's head, or the surface, may be.
#define BONE_TOLERANCE 0.02f
#define SURFACE_TOLERANCE 0.01f

typedef struct mirror {
    ossa_vec3 axis;
    float offset;
    uint32_t *opposites; // for each slot; OSSA_NONE when it has no mirror image
} mirror;

static ossa_vec3 reflect(const mirror *m, ossa_vec3 point) {
    return ossa_vec3_add_scaled(point, m->axis, 2 * (m->offset - ossa_vec3_dot(point, m->axis)));
}

static uint32_t opposite_bone(const ossa_binding *binding, const mirror *m, uint32_t bone,
                              float *mismatch) {
    ossa_vec3 head = reflect(m, binding->bones[bone].head);
    ossa_vec3 tail = reflect(m, binding->bones[bone].tail);
    uint32_t best = OSSA_NONE;
    *mismatch = INFINITY;
    for (uint32_t b = 0; b < binding->bone_count; b++) {
        float gap = ossa_vec3_distance(binding->bones[b].head, head);
        // Tails may have been guessed from the mesh, so they only break ties.
        float cost = gap + ossa_vec3_distance(binding->bones[b].tail, tail) / 4;
        if (gap < BONE_TOLERANCE && (cost < *mismatch || (cost == *mismatch && b == bone))) {
            *mismatch = cost;
            best = b;
        }
    }
    return best;
}

static float total_mismatch(const ossa_binding *binding, const mirror *m) {
    float total = 0, mismatch;
    for (uint32_t b = 0; b < binding->bone_count; b++) {
        opposite_bone(binding, m, b, &mismatch);
        total += fminf(mismatch, BONE_TOLERANCE);
    }
    return total;
}

// Midway between the outermost bones, or through the median one if that pairs them better: a limb
// on one side only moves the first but hardly the second.
static void place_mirror(const ossa_binding *binding, mirror *m) {
    float low = INFINITY, high = -INFINITY, least_spread = INFINITY;
    mirror median = *m;
    for (uint32_t b = 0; b < binding->bone_count; b++) {
        float offset = ossa_vec3_dot(binding->bones[b].head, m->axis), spread = 0;
        for (uint32_t other = 0; other < binding->bone_count; other++) {
            spread += fabsf(ossa_vec3_dot(binding->bones[other].head, m->axis) - offset);
        }
        if (spread < least_spread) {
            least_spread = spread;
            median.offset = offset;
        }
        low = fminf(low, offset);
        high = fmaxf(high, offset);
    }
    m->offset = (low + high) / 2;
    if (total_mismatch(binding, &median) < total_mismatch(binding, m)) {
        *m = median;
    }
}

static void pair_slots(const ossa_binding *binding, mirror *m) {
    memset(m->opposites, 0xFF, (UINT16_MAX + 1) * sizeof *m->opposites);
    float mismatch;
    for (uint32_t b = 0; b < binding->bone_count; b++) {
        uint32_t other = opposite_bone(binding, m, b, &mismatch);
        if (other != OSSA_NONE && opposite_bone(binding, m, other, &mismatch) == b) {
            m->opposites[binding->bones[b].slot] = binding->bones[other].slot;
        }
    }
}

// What follows a bone without a mirror image is left alone, and is not copied across.
static void average_rows(const mirror *m, uint32_t width, const ossa_influence *own,
                         const ossa_influence *image, ossa_influence *row) {
    float paired = 0;
    for (uint32_t i = 0; i < width; i++) {
        paired += m->opposites[own[i].slot] == OSSA_NONE ? 0 : own[i].weight;
    }
    // Twice as wide, so that neither side's light weights drop out before they are summed.
    ossa_influence sum[2 * OSSA_MAX_ROW] = {{0}};
    for (uint32_t i = 0; i < width; i++) {
        ossa_row_add(sum, 2 * width, own[i].slot, own[i].weight);
        if (m->opposites[image[i].slot] != OSSA_NONE) {
            ossa_row_add(sum, 2 * width, m->opposites[image[i].slot], image[i].weight * paired);
        }
    }
    memcpy(row, sum, width * sizeof *row);
    ossa_row_normalize(row, width);
}

static ossa_result average_field(ossa_binding *binding, const ossa_rays *rays, const mirror *m) {
    const ossa_surface *surface = &binding->surface;
    ossa_field old = binding->field;
    OSSA_TRY(ossa_field_create(binding->job, surface->vertex_count, &binding->field));
    uint32_t unmatched = 0;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        OSSA_TRY(ossa_job_tick(binding->job, v, surface->vertex_count));
        ossa_surface_point match = ossa_rays_nearest(rays, reflect(m, surface->positions[v]),
                                                     (ossa_vec3){0}, SURFACE_TOLERANCE);
        ossa_influence image[OSSA_MAX_ROW] = {{0}};
        unmatched += match.triangle == OSSA_NONE;
        if (match.triangle != OSSA_NONE && !binding->locked[v]) {
            ossa_field_sample(&old, surface, match, image);
        }
        average_rows(m, old.width, ossa_field_row(&old, v), image,
                     ossa_field_row(&binding->field, v));
    }
    uint32_t unpaired = 0;
    for (uint32_t b = 0; b < binding->bone_count; b++) {
        unpaired += m->opposites[binding->bones[b].slot] == OSSA_NONE;
    }
    if (unmatched > 0 || unpaired > 0) {
        ossa_warn(binding->job->report,
                  "symmetry: %u vertices and %u bones have no mirror image, and are left alone",
                  unmatched, unpaired);
    }
    return OSSA_OK;
}

ossa_result ossa_symmetrize(ossa_binding *binding) {
    ossa_bind_job *job = binding->job;
    ossa_bind_symmetry axis = job->options.symmetry;
    mirror m = {.axis = {(float)(axis == OSSA_SYMMETRY_X), (float)(axis == OSSA_SYMMETRY_Y),
                         (float)(axis == OSSA_SYMMETRY_Z)},
                .opposites = OSSA_ARENA_NEW(&job->arena, uint32_t, UINT16_MAX + 1)};
    if (!m.opposites) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    place_mirror(binding, &m);
    pair_slots(binding, &m);
    ossa_job_stage(job, 0.99f);
    ossa_rays rays;
    ossa_result result = ossa_rays_create(job, &binding->surface, NULL, &rays);
    if (result == OSSA_OK) {
        result = average_field(binding, &rays, &m);
    }
    ossa_rays_destroy(&rays);
    return result;
}
