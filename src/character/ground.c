// The feet as steps of an update, with a whole run's rays cast in one call.
#include "character/character.h"

#include "base/options.h"
#include <string.h>

// Jumps between captured frames drag a foot further and faster than a graph's blends do.
static ossa_feet_options firm_feet(void) {
    ossa_feet_options feet = ossa_feet_defaults();
    feet.plant_height = 0.04f;
    feet.plant_speed = 2;
    feet.max_slide = 0.2f;
    feet.half_life = 0.06f;
    return feet;
}

ossa_result ossa_bind_feet(ossa_archetype *a, const ossa_character_options *options,
                           ossa_report *report) {
    bool is_asked_for = options->feet || options->cast_ground;
    if (!is_asked_for && ossa_graph_match_foot_count(a->graph) == 0) {
        return OSSA_OK;
    }
    a->cast_ground = options->cast_ground;
    a->user = options->user;
    a->feet = ossa_graph_match_foot_count(a->graph) > 0 ? firm_feet() : ossa_feet_defaults();
    OSSA_TRY(ossa_read_options(options->feet, &a->feet, sizeof a->feet, report));
    if (a->feet.leg_count == 0) {
        ossa_result found =
            ossa_find_legs(a->model, &a->arena.allocator, &a->legs, is_asked_for ? report : NULL);
        if (found == OSSA_ERROR_UNSUPPORTED && !is_asked_for) {
            ossa_warn(
                report,
                "no legs were found, so matched feet are not locked: list them in options.feet");
            a->legs.count = 0;
            return OSSA_OK;
        }
        if (found == OSSA_ERROR_OUT_OF_MEMORY) {
            return OSSA_OUT_OF_MEMORY(report);
        }
        OSSA_TRY(found);
    } else {
        a->legs.pelvis = a->feet.pelvis;
        a->legs.count = ossa_min_u32(a->feet.leg_count, OSSA_MAX_LEGS);
        memcpy(a->legs.legs, a->feet.legs, a->legs.count * sizeof(ossa_leg));
    }
    a->feet.pelvis = a->legs.pelvis;
    a->feet.legs = a->legs.legs;
    a->feet.leg_count = a->legs.count;
    ossa_pair_matched_feet(a);
    return OSSA_OK;
}

static size_t most_rays(const ossa_archetype *a) {
    return (size_t)OSSA_CROWD_RUN * a->legs.count * OSSA_MAX_QUERIES_PER_LEG;
}

size_t ossa_ground_scratch_size(const ossa_archetype *a) {
    return ossa_scratch_size(most_rays(a), sizeof(ossa_ground_query)) +
           ossa_scratch_size(most_rays(a), sizeof(ossa_ground_hit)) + OSSA_CACHE_LINE;
}

static void cast_together(ossa_character *const *run, uint32_t count, void *scratch) {
    const ossa_archetype *a = run[0]->archetype;
    ossa_ground_query *queries = ossa_scratch_take(&scratch, most_rays(a), sizeof *queries);
    ossa_ground_hit *hits = ossa_scratch_take(&scratch, most_rays(a), sizeof *hits);
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; total += run[i++]->query_count) {
        memcpy(queries + total, run[i]->queries, run[i]->query_count * sizeof *queries);
    }
    memset(hits, 0, total * sizeof *hits);
    a->cast_ground(a->user, queries, total, hits);
    for (uint32_t i = 0; i < count; hits += run[i++]->query_count) {
        memcpy(run[i]->hits, hits, run[i]->query_count * sizeof *hits);
    }
}

static void cast_one_by_one(const ossa_feet_options *feet, ossa_character *c) {
    memset(c->hits, 0, c->query_count * sizeof *c->hits);
    for (uint32_t q = 0; feet->cast_ray && q < c->query_count; q++) {
        const ossa_ground_query *ray = &c->queries[q];
        ossa_ground_hit hit;
        if (feet->cast_ray(feet->user, ray->origin, ray->direction, ray->length, &hit)) {
            c->hits[q] = hit;
        }
    }
}

void ossa_query_ground(ossa_character *const *run, uint32_t count, void *scratch) {
    const ossa_archetype *a = run[0]->archetype;
    ossa_feet_options feet = a->feet;
    for (uint32_t i = 0; i < count; i++) {
        ossa_character *c = run[i];
        ossa_matrix placement = ossa_matrix_from_transform(c->controls->placement.transform);
        feet.weight = a->feet.weight * c->controls->feet_weight;
        feet.contacts = ossa_matched_contacts(c);
        c->query_count = ossa_feet_query(a->model, &feet, &placement, (float)c->pace.seconds,
                                         c->feet, c->pose, c->stance, c->queries);
        c->has_stance = true;
        if (!a->cast_ground) {
            cast_one_by_one(&feet, c);
        }
    }
    if (a->cast_ground) {
        cast_together(run, count, scratch);
    }
}

void ossa_stand_on_ground(ossa_character *c) {
    if (c->has_stance) {
        ossa_feet_apply(c->archetype->model, c->stance, c->hits, c->feet, c->pose);
    }
    c->has_stance = false;
}

ossa_ground_rays ossa_character_ground_rays(ossa_character *character) {
    return (ossa_ground_rays){character->queries, character->hits,
                              character->has_stance ? character->query_count : 0};
}
