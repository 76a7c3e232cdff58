// Cotangent weights, which make the result independent of how finely the surface is divided.
#include "bind/laplacian.h"

// A sliver's cotangents are unbounded, and an edge between obtuse angles has a negative sum.
#define MAX_COTANGENT 1e3f
#define MIN_CONDUCTANCE 1e-3f

static void add_edge(ossa_laplacian *laplacian, uint32_t from, uint32_t to, float conductance) {
    uint32_t place = --laplacian->starts[from];
    laplacian->neighbors[place] = to;
    laplacian->conductances[place] = conductance;
}

static void add_triangle(const ossa_surface *surface, uint32_t triangle,
                         ossa_laplacian *laplacian) {
    const uint32_t *corners = &surface->indices[triangle * 3];
    float twice_area = ossa_vec3_length(ossa_face_normal(surface, triangle));
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t a = corners[(i + 1) % 3], b = corners[(i + 2) % 3];
        float dot = ossa_corner_dot(surface, triangle, i);
        float cotangent =
            ossa_clamp(dot / fmaxf(twice_area, 1e-20f), -MAX_COTANGENT, MAX_COTANGENT);
        add_edge(laplacian, a, b, cotangent / 2);
        add_edge(laplacian, b, a, cotangent / 2);
    }
}

// Sums what each edge got from its triangles, however many those are.
static void merge_edges(uint32_t vertex_count, uint32_t *place_of, ossa_laplacian *laplacian) {
    uint32_t kept = 0;
    for (uint32_t v = 0; v < vertex_count; v++) {
        uint32_t first = kept;
        for (uint32_t e = laplacian->starts[v]; e < laplacian->starts[v + 1]; e++) {
            uint32_t neighbor = laplacian->neighbors[e], place = place_of[neighbor];
            if (place >= first && place < kept && laplacian->neighbors[place] == neighbor) {
                laplacian->conductances[place] += laplacian->conductances[e];
            } else {
                place_of[neighbor] = kept;
                laplacian->neighbors[kept] = neighbor;
                laplacian->conductances[kept++] = laplacian->conductances[e];
            }
        }
        laplacian->starts[v] = first;
    }
    laplacian->starts[vertex_count] = kept;
    for (uint32_t e = 0; e < kept; e++) {
        laplacian->conductances[e] = fmaxf(laplacian->conductances[e], MIN_CONDUCTANCE);
    }
}

ossa_result ossa_laplacian_build(ossa_bind_job *job, const ossa_surface *surface,
                                 ossa_laplacian *laplacian) {
    size_t edge_count = (size_t)surface->triangle_count * 6;
    laplacian->starts = OSSA_ARENA_NEW(&job->arena, uint32_t, (size_t)surface->vertex_count + 1);
    laplacian->neighbors = OSSA_ARENA_NEW(&job->arena, uint32_t, edge_count);
    laplacian->conductances = OSSA_ARENA_NEW(&job->arena, float, edge_count);
    uint32_t *place_of = OSSA_ARENA_NEW(&job->arena, uint32_t, surface->vertex_count);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    // Each start begins at its list's end, and adding edges moves it down.
    for (uint32_t i = 0; i < surface->triangle_count * 3; i++) {
        laplacian->starts[surface->indices[i]] += 2;
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        laplacian->starts[v + 1] += laplacian->starts[v];
    }
    for (uint32_t t = 0; t < surface->triangle_count; t++) {
        add_triangle(surface, t, laplacian);
    }
    merge_edges(surface->vertex_count, place_of, laplacian);
    return OSSA_OK;
}
