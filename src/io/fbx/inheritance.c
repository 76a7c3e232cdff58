// Scale inheritance, in a hierarchy that only multiplies matrices.
//
// A node's full scale K is its own times that of its `scale_source`. A child that does not inherit
// it whole is moved by the parent's K, but then turns in a frame without it, so its local transform
// is translation * K(parent)^-1 * rotation * K(child). That is one translation, rotation and scale
// when the parent's K is even, or the child never turns, provided that K can be divided by.
// Otherwise the parent is split: its joint has no scale, and the child's translation is stretched.
#include "io/fbx/reader.h"

// Exporters' rounding stays well within the first. Below the second, a quotient loses precision.
static const float most_unevenness = 1e-4f, least_scale = 0.01f;

typedef struct traits {
    bool passes_on; // whether some child does not inherit its scale whole
    bool uneven, vanishes, turns;
    ossa_vec3 first; // scale, whose signs the others should keep
} traits;

static void note_scale(traits *node, ossa_vec3 scale) {
    float spread = fmaxf(fabsf(scale.x - scale.y), fabsf(scale.x - scale.z));
    ossa_vec3 size = {copysignf(1, node->first.x) * scale.x, copysignf(1, node->first.y) * scale.y,
                      copysignf(1, node->first.z) * scale.z};
    node->uneven |= spread > most_unevenness * fabsf(scale.x);
    node->vanishes |= fminf(size.x, fminf(size.y, size.z)) < least_scale * 0.999f;
}

static void note_scale_at(traits *node, const ossa_fbx_track *track, double time) {
    ossa_vec4 scale = ossa_fbx_track_value(track, time);
    note_scale(node, ossa_vec3_make(scale.x, scale.y, scale.z));
}

static void note_scaling(ossa_fbx_reader *reader, const ossa_fbx_node *node, traits *noted) {
    ossa_fbx_track track;
    if (!ossa_fbx_load_factor(reader, node, OSSA_FBX_SCALING, &track)) {
        return;
    }
    ossa_breaks breaks = {.start = reader->animation.selected->start,
                          .end = reader->animation.selected->end};
    ossa_fbx_add_breaks(reader->import, &track, &breaks);
    if (!ossa_import_spend(reader->import, (uint64_t)breaks.count * track.strata.count * 8)) {
        return;
    }
    for (uint32_t b = 0; b <= breaks.count; b++) {
        double from = b > 0 ? breaks.times[b - 1] : breaks.start;
        note_scale_at(noted, &track, from);
        note_scale_at(noted, &track,
                      from + ((b < breaks.count ? breaks.times[b] : breaks.end) - from) / 3);
    }
    note_scale_at(noted, &track, breaks.end);
}

static void note_turning(ossa_fbx_reader *reader, const ossa_fbx_node *node, traits *noted) {
    static const ossa_fbx_factor turns[] = {OSSA_FBX_ROTATION, OSSA_FBX_PRE_ROTATION,
                                            OSSA_FBX_POST_ROTATION};
    for (size_t f = 0; f < OSSA_COUNT_OF(turns) && !noted->turns; f++) {
        ossa_fbx_track track;
        ossa_fbx_load_factor(reader, node, turns[f], &track);
        noted->turns = track.strata.count > 0 ||
                       fabsf(track.rest.x) + fabsf(track.rest.y) + fabsf(track.rest.z) > 1e-4f;
    }
}

static bool is_special(const ossa_fbx_node *node) {
    return node->inheritance != OSSA_FBX_INHERIT_WHOLE;
}

// Notes either the nodes' scaling or their turning, in each take.
static void visit_takes(ossa_fbx_reader *reader, traits *noted, bool turning) {
    ossa_fbx_animation *animation = &reader->animation;
    for (uint32_t t = 0;
         t < animation->takes.count && ossa_import_spend(reader->import, reader->node_count); t++) {
        ossa_fbx_select_take(animation, &animation->takes.items[t]);
        for (uint32_t n = 0; n < reader->node_count; n++) {
            const ossa_fbx_node *node = &reader->nodes[n];
            if (!turning && noted[n].passes_on) {
                note_scaling(reader, node, &noted[n]);
            } else if (turning && is_special(node) && noted[node->parent - reader->nodes].uneven) {
                note_turning(reader, node, &noted[n]);
            }
            ossa_import_clear_scratch(reader->import);
        }
    }
    ossa_fbx_select_take(animation, NULL);
}

void ossa_fbx_plan_inheritance(ossa_fbx_reader *reader) {
    traits *noted = OSSA_IMPORT_NEW(reader->import, traits, reader->node_count);
    if (!ossa_import_ok(reader->import)) {
        return;
    }
    for (uint32_t n = 0; n < reader->node_count; n++) {
        const ossa_fbx_node *node = &reader->nodes[n];
        noted[n].first = node->factors[OSSA_FBX_SCALING];
        note_scale(&noted[n], noted[n].first);
        note_turning(reader, node, &noted[n]);
        if (is_special(node)) {
            noted[node->parent - reader->nodes].passes_on = true;
        }
    }
    visit_takes(reader, noted, false);
    for (uint32_t n = 0; n < reader->node_count; n++) {
        const ossa_fbx_node *source = reader->nodes[n].scale_source;
        noted[n].uneven |= source && noted[source - reader->nodes].uneven;
        noted[n].vanishes |= source && noted[source - reader->nodes].vanishes;
    }
    visit_takes(reader, noted, true);
    for (uint32_t n = reader->node_count; n-- > 0;) {
        const ossa_fbx_node *node = &reader->nodes[n];
        if (is_special(node)) {
            const traits *above = &noted[node->parent - reader->nodes];
            bool divides = node->split || node->inheritance == OSSA_FBX_INHERIT_NONE;
            node->parent->split |=
                (above->uneven && noted[n].turns) || (above->vanishes && divides);
        }
    }
}
