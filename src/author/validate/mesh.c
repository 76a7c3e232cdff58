// Validates a mesh, and repairs its weights. Repairs are made in a copy, since an importer may
// share one array between primitives.
#include "author/validate/validate.h"

#include <stdio.h>

// A sum this close to one is left alone; one within the wider margin is rounding, mended silently.
static const double exact_sum_margin = 1e-6, rounded_sum_margin = 2e-3;

typedef struct primitive_check {
    ossa_scene *scene;
    ossa_scene_primitive *primitive;
    uint32_t skin;
    char place[64];
    ossa_report *report;
} primitive_check;

// How many vertices needed one kind of repair.
typedef struct tally {
    uint32_t count, first;
} tally;

typedef struct weight_repairs {
    tally negative, weightless, unnormalised, rubbish;
} weight_repairs;

static ossa_result check_attribute(const primitive_check *check, const char *name, const void *data,
                                   size_t width) {
    size_t count = check->primitive->vertex_count * width;
    size_t bad = ossa_find_bad_float(data, count);
    if (bad < count) {
        return OSSA_INVALID(check->report, "%s.attributes.%s: vertex %zu is not finite",
                            check->place, name, bad / width);
    }
    return OSSA_OK;
}

static ossa_result check_vertices(const primitive_check *check) {
    const ossa_scene_primitive *primitive = check->primitive;
    if (primitive->vertex_count > 0 && !primitive->positions) {
        return OSSA_INVALID(check->report, "%s: it has no positions", check->place);
    }
    if (primitive->influence_count > 0 && (!primitive->slots || !primitive->weights)) {
        return OSSA_INVALID(check->report, "%s: influences need both joints and weights",
                            check->place);
    }
    OSSA_TRY(check_attribute(check, "POSITION", primitive->positions, 3));
    OSSA_TRY(check_attribute(check, "NORMAL", primitive->normals, 3));
    OSSA_TRY(check_attribute(check, "TANGENT", primitive->tangents, 4));
    OSSA_TRY(check_attribute(check, "TEXCOORD", primitive->uvs, 2));
    OSSA_TRY(check_attribute(check, "COLOR_0", primitive->colors, 4));
    return check_attribute(check, "WEIGHTS", primitive->weights, primitive->influence_count);
}

static ossa_result check_triangles(const primitive_check *check) {
    const ossa_scene_primitive *primitive = check->primitive;
    if (primitive->triangle_count > 0 && !primitive->indices) {
        return OSSA_INVALID(check->report, "%s: it has triangles but no indices", check->place);
    }
    for (size_t i = 0; i < (size_t)primitive->triangle_count * 3; i++) {
        if (primitive->indices[i] >= primitive->vertex_count) {
            return OSSA_INVALID(
                check->report, "%s.indices: triangle %zu uses vertex %u, but there are %u",
                check->place, i / 3, primitive->indices[i], primitive->vertex_count);
        }
    }
    return OSSA_OK;
}

static ossa_result check_morph(const primitive_check *check, uint32_t m) {
    const ossa_scene_morph *morph = &check->primitive->morphs[m];
    bool fits = morph->count <= check->primitive->vertex_count;
    for (uint32_t i = 0; fits && morph->vertices && i < morph->count; i++) {
        fits = morph->vertices[i] < check->primitive->vertex_count &&
               (i == 0 || morph->vertices[i] > morph->vertices[i - 1]);
    }
    if (!fits) {
        return OSSA_INVALID(check->report,
                            "%s.targets[%u]: its vertices must ascend, and be among the %u there",
                            check->place, m, check->primitive->vertex_count);
    }
    size_t floats = (size_t)morph->count * 3;
    if (!ossa_all_finite(morph->positions, floats) || !ossa_all_finite(morph->normals, floats) ||
        !ossa_all_finite(morph->tangents, floats)) {
        return OSSA_INVALID(check->report, "%s.targets[%u]: a delta is not finite", check->place,
                            m);
    }
    return OSSA_OK;
}

static bool is_clean(const uint16_t *slots, const float *weights, uint32_t count,
                     uint32_t slot_count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (weights[i] < 0 || (weights[i] > 0 ? slots[i] >= slot_count : slots[i] != 0)) {
            return false;
        }
        sum += weights[i];
    }
    return fabs(sum - 1) <= exact_sum_margin;
}

static void note(tally *repair, bool needed, uint32_t vertex) {
    if (needed && repair->count++ == 0) {
        repair->first = vertex;
    }
}

// Returns the first weighted influence whose slot is out of range, or OSSA_NONE.
static uint32_t repair_vertex(uint16_t *slots, float *weights, uint32_t count, uint32_t slot_count,
                              uint32_t vertex, weight_repairs *repairs) {
    double sum = 0;
    bool negative = false, rubbish = false;
    for (uint32_t i = 0; i < count; i++) {
        negative = negative || weights[i] < 0;
        weights[i] = weights[i] > 0 ? weights[i] : 0;
        sum += weights[i];
    }
    note(&repairs->negative, negative, vertex);
    note(&repairs->weightless, sum == 0, vertex);
    if (sum == 0) {
        weights[0] = 1;
        slots[0] = slots[0] < slot_count ? slots[0] : 0;
        sum = 1;
    }
    note(&repairs->unnormalised, fabs(sum - 1) > rounded_sum_margin, vertex);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = (float)(weights[i] / sum);
        if (weights[i] == 0) {
            rubbish = rubbish || slots[i] >= slot_count;
            slots[i] = 0;
        } else if (slots[i] >= slot_count) {
            return i;
        }
    }
    note(&repairs->rubbish, rubbish, vertex);
    return OSSA_NONE;
}

static void warn_of(const primitive_check *check, tally repair, const char *what) {
    if (repair.count > 0) {
        ossa_warn(check->report, "%s: %u %s (first: vertex %u) had %s", check->place, repair.count,
                  repair.count == 1 ? "vertex" : "vertices", repair.first, what);
    }
}

static ossa_result repair_weights(const primitive_check *check) {
    ossa_scene_primitive *primitive = check->primitive;
    uint32_t count = primitive->influence_count;
    size_t total = (size_t)primitive->vertex_count * count;
    uint32_t slot_count =
        check->skin == OSSA_NONE ? UINT32_MAX : check->scene->skins[check->skin].slot_count;
    uint16_t *slots = NULL;
    float *weights = NULL;
    weight_repairs repairs = {0};
    for (uint32_t v = 0; count > 0 && v < primitive->vertex_count; v++) {
        size_t at = (size_t)v * count;
        if (is_clean(primitive->slots + at, primitive->weights + at, count, slot_count)) {
            continue;
        }
        if (!weights) {
            slots = ossa_scene_copy(check->scene, primitive->slots, total, sizeof *slots);
            weights = ossa_scene_copy(check->scene, primitive->weights, total, sizeof *weights);
            if (!slots || !weights) {
                return OSSA_OUT_OF_MEMORY(check->report);
            }
        }
        uint32_t bad = repair_vertex(slots + at, weights + at, count, slot_count, v, &repairs);
        if (bad != OSSA_NONE) {
            return OSSA_INVALID(check->report,
                                "%s.attributes.JOINTS_%u: vertex %u is weighted to joint %u, but "
                                "skins[%u] has %u joints",
                                check->place, bad / 4, v, slots[at + bad], check->skin, slot_count);
        }
    }
    if (weights) {
        primitive->slots = slots;
        primitive->weights = weights;
    }
    warn_of(check, repairs.negative, "a negative weight; dropped it");
    warn_of(check, repairs.weightless, "no weight; each follows the first joint that it lists");
    warn_of(check, repairs.unnormalised, "weights that did not sum to one; scaled them");
    warn_of(check, repairs.rubbish, "a joint index out of range in an unweighted slot; ignored it");
    return OSSA_OK;
}

static ossa_result validate_primitive(const primitive_check *check, uint32_t morph_count) {
    ossa_scene_primitive *primitive = check->primitive;
    if (primitive->material != OSSA_NONE && primitive->material >= check->scene->material_count) {
        return OSSA_INVALID(check->report, "%s.material: there is no material %u", check->place,
                            primitive->material);
    }
    if (primitive->morph_count > (primitive->morphs ? morph_count : 0)) {
        return OSSA_INVALID(check->report, "%s.targets: %u morph targets, but the mesh has %u",
                            check->place, primitive->morph_count, morph_count);
    }
    OSSA_TRY(check_vertices(check));
    OSSA_TRY(check_triangles(check));
    for (uint32_t m = 0; m < primitive->morph_count; m++) {
        OSSA_TRY(check_morph(check, m));
    }
    OSSA_TRY(repair_weights(check));
    return primitive->normals ? OSSA_OK
                              : ossa_generate_normals(check->scene, primitive, check->report);
}

ossa_result ossa_validate_mesh(ossa_scene *scene, uint32_t mesh, uint32_t skin,
                               ossa_report *report) {
    const ossa_scene_mesh *source = &scene->meshes[mesh];
    if (source->primitive_count > 0 && !source->primitives) {
        return OSSA_INVALID(report, "meshes[%u]: its primitives are missing", mesh);
    }
    if (!ossa_all_finite(source->morph_weights, source->morph_count)) {
        return OSSA_INVALID(report, "meshes[%u].weights: a weight is not finite", mesh);
    }
    for (uint32_t p = 0; p < source->primitive_count; p++) {
        primitive_check check = {
            .scene = scene, .primitive = &source->primitives[p], .skin = skin, .report = report};
        snprintf(check.place, sizeof check.place, "meshes[%u].primitives[%u]", mesh, p);
        OSSA_TRY(validate_primitive(&check, source->morph_count));
    }
    return OSSA_OK;
}
