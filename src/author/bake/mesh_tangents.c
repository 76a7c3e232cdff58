// Generates the tangents that normal maps are baked against, by the rules of MikkTSpace (Morten
// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008). Around each vertex, the triangles
// that join at edges and lie the same way round in the texture share one tangent. Vertices count as
// one when they agree in position, normal and UV, and one with several tangents is split.
#include "author/bake/mesh.h"

#include "asset/details.h"
#include "author/validate/validate.h"
#include <stdlib.h>

#define SAME_TANGENT 1e-5f // the distance between unit tangents that can share a vertex
#define CANCELLED 0.005f   // a sum this short, for each radian, is rounding error
enum { TRIED_COPIES = 8 }; // which keeps the hub of a large fan linear

static const ossa_vec3 none = {0, 0, 0};

typedef struct weld_key {
    float parts[8];
    uint32_t vertex;
} weld_key;

// The edge that leaves a corner.
typedef struct edge {
    uint32_t low, high; // its welded vertices
    bool reversed;      // it runs from high to low
    uint32_t corner;
} edge;

typedef struct tangent_maker {
    const ossa_scene_primitive *source;
    ossa_vec2 *uvs;
    uint32_t *welded; // by vertex: the first that is the same
    struct corner {
        ossa_vec4 share; // `along` times `angle`; see measure_corner for its w
        ossa_vec3 along; // the unit direction in which u grows, across the normal
        float angle;     // a leader's is the group's sum
        uint32_t
            opposite;    // the corner whose edge runs the other way along this one's; or OSSA_NONE
        uint32_t leader; // of its group, whose share is the group's sum; or OSSA_NONE
        bool leads;      // it may start a group, since its texture has an area
    } * corners;
} tangent_maker;

static int compare_parts(const weld_key *a, const weld_key *b) {
    size_t i = 0;
    while (i + 1 < OSSA_COUNT_OF(a->parts) && a->parts[i] == b->parts[i]) {
        i++;
    }
    return OSSA_COMPARE(a->parts[i], b->parts[i]);
}

static int compare_keys(const void *left, const void *right) {
    const weld_key *a = left, *b = right;
    int order = compare_parts(a, b);
    return order ? order : OSSA_COMPARE(a->vertex, b->vertex);
}

static void weld(const tangent_maker *job, weld_key *keys) {
    const ossa_scene_primitive *source = job->source;
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        ossa_vec3 p = source->positions[v], n = source->normals[v];
        keys[v] = (weld_key){{p.x, p.y, p.z, n.x, n.y, n.z, job->uvs[v].x, job->uvs[v].y}, v};
    }
    qsort(keys, source->vertex_count, sizeof *keys, compare_keys);
    for (uint32_t k = 0, first = 0; k < source->vertex_count; k++) {
        first = compare_parts(&keys[first], &keys[k]) == 0 ? first : k;
        job->welded[keys[k].vertex] = keys[first].vertex;
    }
}

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static bool is_degenerate(const ossa_scene_primitive *source, uint32_t corner) {
    const uint32_t *three = source->indices + corner / 3 * 3;
    for (int c = 0; c < 3; c++) {
        if (ossa_vec3_is_zero(ossa_vec3_sub(source->positions[three[c]],
                                            source->positions[three[(c + 1) % 3]]))) {
            return true;
        }
    }
    return false;
}

// The unit direction in the plane across the normal.
static ossa_vec3 flatten(ossa_vec3 v, ossa_vec3 normal) {
    return ossa_vec3_normalize(ossa_vec3_add_scaled(v, normal, -ossa_vec3_dot(v, normal)), none);
}

// The share's w is 1 when the texture lies the right way round, -1 when it is mirrored, and 0 when
// it has no area.
static struct corner measure_corner(const tangent_maker *job, uint32_t corner) {
    const uint32_t *indices = job->source->indices;
    uint32_t a = indices[corner], b = indices[next_corner(corner)],
             c = indices[next_corner(next_corner(corner))];
    const ossa_vec3 *points = job->source->positions;
    ossa_vec3 first = ossa_vec3_sub(points[b], points[a]),
              second = ossa_vec3_sub(points[c], points[a]);
    const ossa_vec2 *uvs = job->uvs;
    float u1 = uvs[b].x - uvs[a].x, u2 = uvs[c].x - uvs[a].x;
    float v1 = uvs[a].y - uvs[b].y, v2 = uvs[a].y - uvs[c].y; // glTF's v grows down the image
    float area = u1 * v2 - u2 * v1, side = area > 0 ? 1.0f : -1.0f;
    if (area == 0 || is_degenerate(job->source, corner)) {
        return (struct corner){.opposite = OSSA_NONE, .leader = OSSA_NONE};
    }
    ossa_vec3 normal = ossa_vec3_normalize(job->source->normals[a], none);
    float reach = fmaxf(fabsf(v1), fabsf(v2)) * side;
    ossa_vec3 along = ossa_vec3_add_scaled(ossa_vec3_scale(first, v2 / reach), second, -v1 / reach);
    first = flatten(first, normal);
    second = flatten(second, normal);
    float angle = ossa_acos(ossa_vec3_dot(first, second));
    along = flatten(along, normal);
    ossa_vec4 share = {along.x * angle, along.y * angle, along.z * angle, side};
    return (struct corner){share, along, angle, OSSA_NONE, OSSA_NONE, true};
}

static int compare_places(const edge *a, const edge *b) {
    return a->low != b->low ? OSSA_COMPARE(a->low, b->low) : OSSA_COMPARE(a->high, b->high);
}

static int compare_edges(const void *left, const void *right) {
    const edge *a = left, *b = right;
    int order = compare_places(a, b);
    return order                        ? order
           : a->reversed != b->reversed ? OSSA_COMPARE(a->reversed, b->reversed)
                                        : OSSA_COMPARE(a->corner, b->corner);
}

// Neighbours run along their edge in opposite directions.
static void pair_edges(const tangent_maker *job, edge *edges) {
    const uint32_t *indices = job->source->indices;
    uint32_t count = 0;
    for (uint32_t c = 0; c < job->source->triangle_count * 3; c++) {
        uint32_t from = job->welded[indices[c]], to = job->welded[indices[next_corner(c)]];
        job->corners[c] = measure_corner(job, c);
        edges[count] = (edge){ossa_min_u32(from, to), ossa_max_u32(from, to), from > to, c};
        count += !is_degenerate(job->source, c);
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t e = 0, waiting = 0; e < count; e++) {
        waiting = compare_places(&edges[waiting], &edges[e]) == 0 ? waiting : e;
        if (edges[e].reversed && !edges[waiting].reversed) {
            job->corners[edges[e].corner].opposite = edges[waiting].corner;
            job->corners[edges[waiting++].corner].opposite = edges[e].corner;
        }
    }
}

// The corner at the same vertex in the triangle across the edge that leaves it, or that arrives.
static uint32_t step_around(const tangent_maker *job, uint32_t corner, bool leaving) {
    uint32_t other = job->corners[leaving ? corner : next_corner(next_corner(corner))].opposite;
    return leaving && other != OSSA_NONE ? next_corner(other) : other;
}

// A triangle whose texture has no area takes the side of the first group that reaches it.
static void grow_group(const tangent_maker *job, uint32_t leader, bool leaving) {
    ossa_vec4 *sum = &job->corners[leader].share;
    for (uint32_t c = step_around(job, leader, leaving);
         c != OSSA_NONE && job->corners[c].leader == OSSA_NONE &&
         job->corners[c].share.w != -sum->w;
         c = step_around(job, c, leaving)) {
        ossa_vec4 share = job->corners[c].share;
        *sum = (ossa_vec4){sum->x + share.x, sum->y + share.y, sum->z + share.z, sum->w};
        job->corners[leader].angle += job->corners[c].angle;
        job->corners[c].leader = leader;
        for (uint32_t own = c / 3 * 3; own < c / 3 * 3 + 3; own++) {
            job->corners[own].share.w = sum->w;
        }
    }
}

static void group_corners(const tangent_maker *job) {
    for (uint32_t c = 0; c < job->source->triangle_count * 3; c++) {
        if (job->corners[c].leader == OSSA_NONE && job->corners[c].leads) {
            job->corners[c].leader = c;
            grow_group(job, c, true);
            grow_group(job, c, false);
        }
    }
}

// The group's sum, unless it has no direction: its corners have no angle, or their tangents oppose
// each other, which MikkTSpace also keeps apart. Then each keeps its own.
static ossa_vec4 direction_of(const tangent_maker *job, const struct corner *corner) {
    const struct corner *leader = &job->corners[corner->leader];
    ossa_vec4 sum = leader->share;
    if (ossa_vec3_length((ossa_vec3){sum.x, sum.y, sum.z}) > CANCELLED * leader->angle) {
        return sum;
    }
    ossa_vec3 own = corner->leads ? corner->along : leader->along;
    return (ossa_vec4){own.x, own.y, own.z, sum.w};
}

// Where u grows along the normal, flattening leaves only rounding error, which may point anywhere.
static ossa_vec4 to_tangent(ossa_vec4 sum, ossa_vec3 normal) {
    ossa_vec3 across = ossa_vec3_cross(normal, (ossa_vec3){sum.x, sum.y, sum.z});
    ossa_vec3 unit =
        ossa_vec3_normalize(ossa_vec3_cross(across, normal), ossa_vec3_perpendicular(normal));
    return (ossa_vec4){unit.x, unit.y, unit.z, sum.w < 0 ? -1.0f : 1.0f};
}

typedef struct tangent_vertices {
    uint32_t count;
    ossa_vec4 *tangents; // w is 0 until one is given
    uint32_t *origins;
    uint32_t *next; // another vertex of the same origin, or 0
} tangent_vertices;

static uint32_t vertex_for(tangent_vertices *all, uint32_t origin, ossa_vec4 tangent) {
    ossa_vec3 wanted = {tangent.x, tangent.y, tangent.z};
    uint32_t vertex = origin;
    for (int tried = 0; tried < TRIED_COPIES && (tried == 0 || vertex != 0); tried++) {
        ossa_vec4 has = all->tangents[vertex];
        if (has.w == tangent.w &&
            ossa_vec3_distance((ossa_vec3){has.x, has.y, has.z}, wanted) < SAME_TANGENT) {
            return vertex;
        }
        vertex = all->next[vertex];
    }
    vertex = all->tangents[origin].w == 0 ? origin : all->count++;
    if (vertex != origin) {
        all->origins[vertex] = origin;
        all->next[vertex] = all->next[origin];
        all->next[origin] = vertex;
    }
    all->tangents[vertex] = tangent;
    return vertex;
}

// A corner that is in no group takes what its vertex has from others, or any tangent. `lent`
// has room for each vertex.
static void assign(const tangent_maker *job, tangent_vertices *all, uint32_t *indices,
                   ossa_vec4 *lent) {
    const ossa_scene_primitive *source = job->source;
    for (uint32_t c = 0; c < source->triangle_count * 3; c++) {
        uint32_t v = indices[c] = source->indices[c];
        if (job->corners[c].leader != OSSA_NONE) {
            ossa_vec4 sum = direction_of(job, &job->corners[c]);
            indices[c] = vertex_for(all, v, to_tangent(sum, source->normals[v]));
            lent[job->welded[v]] = sum;
        }
    }
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        if (all->tangents[v].w == 0) {
            all->tangents[v] = to_tangent(lent[job->welded[v]], source->normals[v]);
        }
    }
}

static void gather_uvs(const ossa_split_primitive *mesh, const ossa_vec2 *given, ossa_vec2 *uvs) {
    for (uint32_t v = 0; given && v < mesh->primitive.vertex_count; v++) {
        ossa_vec2 uv = given[mesh->origins ? mesh->origins[v] : v];
        uvs[v] = ossa_all_finite(&uv, 2) ? uv : (ossa_vec2){0, 0};
    }
}

ossa_result ossa_generate_tangents(ossa_split_primitive *mesh, const ossa_vec2 *uvs,
                                   ossa_scene *store, ossa_report *report) {
    const ossa_scene_primitive *source = &mesh->primitive;
    tangent_vertices all = {.count = source->vertex_count};
    uint32_t *indices;
    OSSA_TRY(ossa_begin_split(mesh, store, &all.origins, &indices, report));
    ossa_arena *arena = &ossa_scene_storage_of(store)->arena;
    size_t count = source->vertex_count, corner_count = (size_t)source->triangle_count * 3;
    tangent_maker job = {source, OSSA_ARENA_NEW(arena, ossa_vec2, count),
                         OSSA_ARENA_NEW(arena, uint32_t, count),
                         OSSA_ARENA_NEW(arena, struct corner, corner_count)};
    all.tangents = OSSA_ARENA_NEW(arena, ossa_vec4, count + corner_count);
    all.next = OSSA_ARENA_NEW(arena, uint32_t, count + corner_count);
    weld_key *keys = OSSA_ARENA_NEW(arena, weld_key, count);
    edge *edges = OSSA_ARENA_NEW(arena, edge, corner_count);
    ossa_vec4 *lent = OSSA_ARENA_NEW(arena, ossa_vec4, count);
    OSSA_TRY(ossa_scene_status(store, report));
    gather_uvs(mesh, uvs, job.uvs);
    weld(&job, keys);
    pair_edges(&job, edges);
    group_corners(&job);
    assign(&job, &all, indices, lent);
    if (all.count > count) {
        ossa_split_vertices(mesh, all.origins, all.count, indices, store);
        mesh->splits |= OSSA_SPLIT_FOR_TANGENTS;
    }
    mesh->primitive.tangents = all.tangents;
    return ossa_scene_status(store, report);
}
