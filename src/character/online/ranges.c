// Measures how far each clip takes the zones, so that a cast can pass a character without posing
// it.
#include "character/online/hitboxes.h"

#include "play/graph/graph.h"

enum { SAMPLES_A_SECOND = 15, MOST_SAMPLES = 900 };

// The deepest joint that is above, or at, every zone's. Joints are in depth-first order.
static uint32_t common_joint(const ossa_hitboxes *h, const uint32_t *parents) {
    uint32_t common = h->zones[0].anchor.joint;
    for (uint32_t z = 1; z < h->zone_count; z++) {
        for (uint32_t joint = h->zones[z].anchor.joint; common != OSSA_NONE && joint != common;) {
            if (joint != OSSA_NONE && joint > common) {
                joint = parents[joint];
            } else {
                common = parents[common];
            }
        }
    }
    return common;
}

static void measure_pose(const ossa_hitboxes *h, const ossa_model *model, const ossa_matrix *joints,
                         ossa_zone_range *range) {
    const uint32_t *parents = ossa_model_parents(model);
    uint32_t common = common_joint(h, parents);
    ossa_vec3 origin =
        common == OSSA_NONE ? (ossa_vec3){0, 0, 0} : ossa_matrix_column(&joints[common], 3);
    range->travel = ossa_bounds_add_point(range->travel, origin);
    for (const ossa_bound_zone *zone = h->zones; zone < h->zones + h->zone_count; zone++) {
        ossa_matrix placed = ossa_matrix_mul(&joints[zone->anchor.joint], &zone->anchor.offset);
        ossa_vec3 below = ossa_matrix_column(&placed, 3);
        float length = ossa_shape_radius(&zone->zone.shape) * ossa_largest_scale(&placed);
        for (uint32_t j = zone->anchor.joint; j != common; j = parents[j]) {
            length += ossa_vec3_distance(below, ossa_matrix_column(&joints[j], 3));
            below = ossa_matrix_column(&joints[j], 3);
        }
        range->reach = fmaxf(range->reach, length + ossa_vec3_distance(below, origin));
    }
}

static void measure_clip(const ossa_hitboxes *h, const ossa_archetype *a,
                         const ossa_bound_clip *clip, ossa_pose *pose, ossa_matrix *joints,
                         ossa_zone_range *range) {
    uint32_t count = (uint32_t)ossa_clamp(clip->duration * SAMPLES_A_SECOND, 1, MOST_SAMPLES);
    for (uint32_t s = 0; s <= count; s++) {
        float time = clip->duration * (float)s / (float)count;
        ossa_sample(&a->context, a->model, clip->clip, time, pose);
        ossa_root_remove(a->model, clip->clip, a->graph->root, time, pose);
        ossa_compose(&a->context, a->model, pose, NULL, joints);
        measure_pose(h, a->model, joints, range);
    }
    // It may also play mirrored.
    range->travel.max.x = fmaxf(range->travel.max.x, -range->travel.min.x);
    range->travel.min.x = -range->travel.max.x;
}

ossa_result ossa_measure_ranges(ossa_hitboxes *h, const ossa_archetype *a, ossa_pose *pose,
                                ossa_matrix *joints, ossa_report *report) {
    const ossa_graph *graph = a->graph;
    h->ranges = OSSA_ARENA_NEW(&h->arena, ossa_zone_range, ossa_empty_source(graph));
    if (!h->ranges) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_zone_range rest = {ossa_bounds_empty(), 0};
    measure_pose(h, a->model, joints, &rest);
    h->fingerprint = a->fingerprint;
    h->rest_range = h->whole_range = rest;
    for (uint32_t c = 0; c < graph->clip_count; c++) {
        ossa_zone_range range = rest;
        measure_clip(h, a, &graph->clips[c], pose, joints, &range);
        h->whole_range = ossa_zone_range_union(h->whole_range, range);
        for (ossa_wrap wrap = OSSA_WRAP_LOOP; wrap <= OSSA_WRAP_CLAMP; wrap++) {
            h->ranges[ossa_source_of_clip(graph, c, wrap)] = range;
        }
    }
    for (uint32_t s = 0; s < graph->state_count; s++) {
        h->ranges[s] = rest;
        for (uint32_t m = 0; m < graph->sources[s].motion_count; m++) {
            const ossa_bound_clip *clip = graph->sources[s].motions[m].clip;
            uint32_t own =
                clip ? ossa_source_of_clip(graph, (uint32_t)(clip - graph->clips), OSSA_WRAP_LOOP)
                     : s;
            h->ranges[s] = ossa_zone_range_union(h->ranges[s], h->ranges[own]);
        }
    }
    return OSSA_OK;
}
