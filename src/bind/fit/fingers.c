// Fingers are too fine for the voxels. They are the peaks of the distance from the wrist over the
// surface: going down from the highest, each stands alone until it meets another at a web.
#include "bind/fit/fingers.h"

#include <stdlib.h>

enum { MAX_SWEEPS = 400, MAX_PEAKS = 5 };

#define SHORTEST_FINGER 0.09f // of the hand's length
#define KNUCKLE 1.3f          // from the tip, in lengths of the free finger

typedef struct edge {
    uint32_t ends[2];
    float length, low; // the lower of its ends' distances
} edge;

typedef struct finder {
    const ossa_surface *surface;
    edge *edges;
    size_t edge_count;
    float *distances; // INFINITY outside the hand
    uint32_t *peaks;  // of each vertex: another on the way to its peak
    float *webs;      // of each peak: the distance at which it first meets a finger; or 0
    float length;
} finder;

// The hand is what lies past the wrist, and near it.
static void list_edges(finder *f, ossa_vec3 elbow, ossa_vec3 wrist) {
    const ossa_vec3 *places = f->surface->positions;
    ossa_vec3 arm = ossa_vec3_sub(wrist, elbow), along = ossa_vec3_normalize(arm, (ossa_vec3){0});
    for (size_t corner = 0; corner < 3 * (size_t)f->surface->triangle_count; corner++) {
        uint32_t a = f->surface->indices[corner],
                 b = f->surface->indices[corner / 3 * 3 + (corner + 1) % 3];
        ossa_vec3 out = ossa_vec3_sub(places[a], wrist);
        if (ossa_vec3_dot(out, along) > 0 && ossa_vec3_length(out) < 1.9f * ossa_vec3_length(arm)) {
            if (ossa_vec3_dot(ossa_vec3_sub(places[b], wrist), along) <= 0) {
                f->distances[a] = ossa_vec3_dot(out, along);
            } else {
                f->edges[f->edge_count++] =
                    (edge){{a, b}, ossa_vec3_distance(places[a], places[b]), 0};
            }
        }
    }
}

static void measure_distances(finder *f) {
    bool changed = true;
    for (int sweep = 0; changed && sweep < MAX_SWEEPS; sweep++) {
        changed = false;
        for (const edge *e = f->edges; e < f->edges + f->edge_count; e++) {
            for (int end = 0; end < 2; end++) {
                float through = f->distances[e->ends[end]] + e->length;
                changed = changed || through < f->distances[e->ends[!end]];
                f->distances[e->ends[!end]] = fminf(f->distances[e->ends[!end]], through);
            }
        }
    }
    for (edge *e = f->edges; e < f->edges + f->edge_count; e++) {
        e->low = fminf(f->distances[e->ends[0]], f->distances[e->ends[1]]);
        f->length = isfinite(e->low) ? fmaxf(f->length, e->low) : f->length;
    }
}

static int highest_first(const void *left, const void *right) {
    float a = ((const edge *)left)->low, b = ((const edge *)right)->low;
    return (a < b) - (a > b);
}

static uint32_t peak_of(const finder *f, uint32_t vertex) {
    while (f->peaks[vertex] != vertex) {
        vertex = f->peaks[vertex] = f->peaks[f->peaks[vertex]];
    }
    return vertex;
}

// The middle of a peak's vertices whose distance is in a range, or else the peak itself.
static ossa_vec3 middle_of(const finder *f, uint32_t peak, float low, float high) {
    ossa_bounds box = ossa_bounds_empty();
    for (uint32_t v = 0; v < f->surface->vertex_count; v++) {
        if (f->distances[v] >= low && f->distances[v] <= high && peak_of(f, v) == peak) {
            box = ossa_bounds_add_point(box, f->surface->positions[v]);
        }
    }
    return ossa_bounds_is_empty(box) ? f->surface->positions[peak]
                                     : ossa_vec3_lerp(box.min, box.max, 0.5f);
}

static void place_finger(const finder *f, uint32_t peak, float web, ossa_vec3 joints[3]) {
    float length = f->distances[peak] - web;
    ossa_vec3 base = middle_of(f, peak, web, web + 0.4f * length);
    joints[2] = middle_of(f, peak, web + 0.5f * length, web + 0.8f * length);
    joints[0] = ossa_vec3_lerp(f->surface->positions[peak], base, KNUCKLE / 0.8f);
    joints[1] = ossa_vec3_lerp(joints[2], base, 0.85f);
}

// Returns how many fingers there are, and places the first five in no order.
static uint32_t descend(const finder *f, ossa_hand *hand, float webs[MAX_PEAKS]) {
    uint32_t count = 0;
    for (const edge *e = f->edges; e < f->edges + f->edge_count; e++) {
        uint32_t pair[2] = {peak_of(f, e->ends[0]), peak_of(f, e->ends[1])};
        int lower = f->distances[pair[1]] <= f->distances[pair[0]];
        if (!isfinite(e->low) || pair[0] == pair[1]) {
            continue;
        }
        for (int p = 0; p < 2 && f->distances[pair[lower]] - e->low > SHORTEST_FINGER * f->length;
             p++) {
            if (f->webs[pair[p]] == 0 && count++ < MAX_PEAKS) {
                place_finger(f, pair[p], e->low, hand->joints[count - 1]);
                webs[count - 1] = e->low;
            }
            f->webs[pair[p]] = e->low;
        }
        f->peaks[pair[lower]] = pair[!lower];
    }
    return count;
}

// The thumb's web is nearest to the wrist, and each finger is the nearest to the one before it.
static void put_in_order(ossa_hand *hand, const float webs[MAX_PEAKS]) {
    for (int place = 0; place < MAX_PEAKS - 1; place++) {
        int best = place;
        for (int other = place + 1; other < MAX_PEAKS; other++) {
            ossa_vec3 last = hand->joints[place > 0 ? place - 1 : 0][0];
            bool nearer = place == 0 ? webs[other] < webs[best]
                                     : ossa_vec3_distance(hand->joints[other][0], last) <
                                           ossa_vec3_distance(hand->joints[best][0], last);
            best = nearer ? other : best;
        }
        for (int joint = 0; joint < 3; joint++) {
            ossa_vec3 swapped = hand->joints[place][joint];
            hand->joints[place][joint] = hand->joints[best][joint];
            hand->joints[best][joint] = swapped;
        }
    }
}

ossa_result ossa_find_fingers(ossa_bind_job *job, const ossa_surface *surface, ossa_vec3 elbow,
                              ossa_vec3 wrist, ossa_hand *hand) {
    finder f = {.surface = surface,
                .edges = ossa_arena_allocate(&job->arena, surface->triangle_count, sizeof(edge[3])),
                .distances = OSSA_ARENA_NEW(&job->arena, float, surface->vertex_count),
                .peaks = OSSA_ARENA_NEW(&job->arena, uint32_t, surface->vertex_count),
                .webs = OSSA_ARENA_NEW(&job->arena, float, surface->vertex_count)};
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        f.distances[v] = INFINITY;
        f.peaks[v] = v;
    }
    list_edges(&f, elbow,
               ossa_vec3_lerp(wrist, elbow, 0.2f)); // the thumb may start right at the wrist
    measure_distances(&f);
    qsort(f.edges, f.edge_count, sizeof *f.edges, highest_first);
    float webs[MAX_PEAKS] = {0};
    hand->has_fingers = descend(&f, hand, webs) == MAX_PEAKS;
    if (hand->has_fingers) {
        put_in_order(hand, webs);
        // A thumb's first bone lies in the palm, and only its last two stand free.
        ossa_vec3 *thumb = hand->joints[0];
        thumb[2] = ossa_vec3_lerp(thumb[1], thumb[2], 0.6f);
        thumb[1] = ossa_vec3_lerp(thumb[0], thumb[1], 0.35f);
        thumb[0] = ossa_vec3_lerp(wrist, thumb[1], 0.45f);
    }
    return OSSA_OK;
}
