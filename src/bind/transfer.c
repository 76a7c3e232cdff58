// Weights taken from the nearest point of another surface.
#include "bind/diffuse.h"
#include "bind/methods.h"

// A match is trusted when it is within this share of the body's size, and faces the same way to
// within about 35 degrees. The rest is filled in, after Abdrashitov and others, "Robust Skin
// Weights Transfer via Weight Inpainting" (2023).
#define TRUSTED_DISTANCE 0.03f
#define TRUSTED_COSINE 0.82f

// A vertex this near lies on the body, whichever way it faces.
#define TOUCHING_DISTANCE 0.001f

static bool is_trusted(const ossa_surface *body, float body_size, ossa_surface_point match,
                       ossa_vec3 normal) {
    ossa_vec3 body_normal = {0};
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = body->indices[match.triangle * 3 + corner];
        body_normal =
            ossa_vec3_add_scaled(body_normal, body->normals[vertex], match.shares[corner]);
    }
    // A garment's lining faces the other way.
    float cosine = fabsf(ossa_vec3_dot(normal, body_normal));
    bool parallel =
        cosine >= TRUSTED_COSINE * ossa_vec3_length(normal) * ossa_vec3_length(body_normal);
    return match.distance < (parallel ? TRUSTED_DISTANCE : TOUCHING_DISTANCE) * body_size;
}

// Fills the empty rows, and pins those whose match is trusted.
static ossa_result match_rows(ossa_binding *binding, const ossa_rays *body,
                              const ossa_field *body_field) {
    const ossa_surface *surface = &binding->surface;
    ossa_bounds box = ossa_bounds_empty();
    for (uint32_t v = 0; v < body->surface->vertex_count; v++) {
        box = ossa_bounds_add_point(box, body->surface->positions[v]);
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        OSSA_TRY(ossa_job_tick(binding->job, v, surface->vertex_count));
        ossa_influence *row = ossa_field_row(&binding->field, v);
        binding->pulls[v] = OSSA_PINNED;
        if (!ossa_row_is_empty(row)) {
            continue;
        }
        ossa_surface_point match =
            ossa_rays_nearest(body, surface->positions[v], surface->normals[v], INFINITY);
        binding->pulls[v] = 0;
        if (match.triangle != OSSA_NONE) {
            ossa_field_sample(body_field, body->surface, match, row);
            if (is_trusted(body->surface, ossa_bounds_diagonal(box), match, surface->normals[v])) {
                binding->pulls[v] = OSSA_PINNED;
            }
        }
    }
    return OSSA_OK;
}

static ossa_result transfer(ossa_binding *binding, const ossa_surface *body, const bool *body_parts,
                            const ossa_field *body_field) {
    ossa_bind_job *job = binding->job;
    ossa_rays rays;
    ossa_job_stage(job, ossa_lerp(job->stage_end, 0.9f, 0.5f));
    ossa_result result = ossa_rays_create(job, body, body_parts, &rays);
    if (result == OSSA_OK) {
        result = match_rows(binding, &rays, body_field);
    }
    ossa_rays_destroy(&rays);
    OSSA_TRY(result);
    ossa_job_stage(job, 0.9f);
    return ossa_diffuse(job, &binding->surface, binding->pulls, &binding->field);
}

ossa_result ossa_fill_from_body(ossa_binding *binding, const ossa_surface *body,
                                const ossa_field *body_field) {
    OSSA_TRY(transfer(binding, body, NULL, body_field));
    for (uint32_t v = 0; v < binding->surface.vertex_count; v++) {
        if (binding->pulls[v] == OSSA_PINNED && !binding->locked[v]) {
            return OSSA_OK;
        }
    }
    ossa_warn(binding->job->report,
              "no vertex lies close to the body: are both in the same place, pose and units?");
    return OSSA_OK;
}

ossa_result ossa_fill_from_solved_parts(ossa_binding *binding) {
    const ossa_surface *surface = &binding->surface;
    bool *solved = OSSA_ARENA_NEW(&binding->job->arena, bool, surface->part_count);
    if (!solved) {
        return OSSA_OUT_OF_MEMORY(binding->job->report);
    }
    for (uint32_t p = 0; p < surface->part_count; p++) {
        solved[p] = true;
    }
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (ossa_row_is_empty(ossa_field_row(&binding->field, v))) {
            solved[surface->part_of[v]] = false;
        }
    }
    return transfer(binding, surface, solved, &binding->field);
}
