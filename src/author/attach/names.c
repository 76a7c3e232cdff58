#include "author/attach/names.h"

#include "author/channel.h"
#include "base/hash.h"
#include <stdio.h>
#include <string.h>

enum { MAX_FLOATS = 1 << 24 }; // as in a model

typedef struct ossa_taken_name {
    const char *name;     // NULL in a free place
    uint32_t last_number; // that was put after it
} taken_name;

static ossa_result list_names(const ossa_scene *scene, ossa_clip_copier *copier,
                              ossa_scene_names *names) {
    uint64_t float_count = scene->curve_count;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        float_count += ossa_node_morph_count(scene, n);
    }
    if (float_count > MAX_FLOATS) {
        return OSSA_FAIL(copier->report, OSSA_ERROR_LIMIT,
                         "nodes: together they have more than the limit of %d morph weights",
                         MAX_FLOATS);
    }
    ossa_name_entry *nodes = OSSA_ARENA_NEW(&copier->arena, ossa_name_entry, scene->node_count);
    ossa_name_entry *floats = OSSA_ARENA_NEW(&copier->arena, ossa_name_entry, (size_t)float_count);
    names->first_floats = OSSA_ARENA_NEW(&copier->arena, uint32_t, scene->node_count + (size_t)1);
    if (!nodes || !floats || !names->first_floats) {
        return OSSA_OUT_OF_MEMORY(copier->report);
    }
    uint32_t next = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        nodes[n] = (ossa_name_entry){node->name, node->parent, node->mesh != OSSA_NONE};
        names->first_floats[n] = next;
        for (uint32_t m = 0; m < ossa_node_morph_count(scene, n); m++) {
            const char *const *morphs = scene->meshes[node->mesh].morph_names;
            floats[next++] = (ossa_name_entry){morphs ? morphs[m] : "", n, false};
        }
    }
    names->first_floats[scene->node_count] = next;
    for (uint32_t c = 0; c < scene->curve_count; c++) {
        floats[next++] = (ossa_name_entry){scene->curves[c].name, OSSA_NONE, false};
    }
    names->rig = (ossa_rig_names){nodes, floats, scene->node_count, next};
    return OSSA_OK;
}

// A channel holds every weight of its mesh, so those that stay at zero do not count.
static void mark_animated_floats(const ossa_clip_copier *copier, bool *animated) {
    for (uint32_t clip = 0; clip < copier->source->clip_count; clip++) {
        const ossa_scene_clip *original = &copier->source->clips[clip];
        for (uint32_t c = 0; c < original->channel_count; c++) {
            const ossa_scene_channel *channel = &original->channels[c];
            if (channel->path <= OSSA_PATH_SCALE) {
                continue;
            }
            bool *first = animated + ossa_first_float(&copier->source_names, channel);
            uint32_t width = ossa_channel_width(channel);
            for (uint32_t i = 0; i < channel->float_count; i++) {
                first[i % width] |= channel->values[i] != 0;
            }
        }
    }
}

// One warning for each mesh. Curves are not lost: the scene gains those that it lacks.
static void warn_of_lost_morphs(const ossa_clip_copier *copier, bool *animated) {
    const ossa_scene_names *names = &copier->source_names;
    for (uint32_t f = 0; f < names->rig.curve_count; f++) {
        animated[f] &= copier->first_driven[f] == OSSA_NONE;
    }
    for (uint32_t n = 0; n < names->rig.joint_count; n++) {
        uint32_t first = names->first_floats[n], count = names->first_floats[n + 1] - first;
        if (count > 0) {
            char heading[160];
            snprintf(heading, sizeof heading, "animated morphs of \"%.100s\" that match none",
                     names->rig.joints[n].name);
            ossa_warn_of_names(copier->report, heading, names->rig.curves + first, animated + first,
                               count);
        }
    }
}

static ossa_result match_floats(ossa_clip_copier *copier) {
    const ossa_rig_names *source = &copier->source_names.rig, *target = &copier->names.rig;
    ossa_arena *arena = &copier->arena;
    bool *animated = OSSA_ARENA_NEW(arena, bool, source->curve_count);
    uint32_t *source_of_float = OSSA_ARENA_NEW(arena, uint32_t, target->curve_count);
    copier->first_driven = OSSA_ARENA_NEW(arena, uint32_t, source->curve_count);
    copier->next_driven = OSSA_ARENA_NEW(arena, uint32_t, target->curve_count);
    copier->added_curves = OSSA_ARENA_NEW(arena, uint32_t, copier->source->curve_count);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(copier->report);
    }
    mark_animated_floats(copier, animated);
    OSSA_TRY(ossa_match_curves(source, target, copier->source_of_node, animated, &arena->allocator,
                               source_of_float, copier->report));
    memset(copier->first_driven, 0xFF, source->curve_count * sizeof(uint32_t));
    memset(copier->added_curves, 0xFF, copier->source->curve_count * sizeof(uint32_t));
    for (uint32_t f = 0; f < target->curve_count; f++) {
        if (source_of_float[f] != OSSA_NONE) {
            copier->next_driven[f] = copier->first_driven[source_of_float[f]];
            copier->first_driven[source_of_float[f]] = f;
        }
    }
    warn_of_lost_morphs(copier, animated);
    return OSSA_OK;
}

// The name's place in the table, or the free one where it would go.
static taken_name *find_taken(const ossa_clip_copier *copier, const char *name) {
    size_t place = (size_t)(ossa_hash(0, name, strlen(name)) % copier->taken_count);
    while (copier->taken[place].name && strcmp(copier->taken[place].name, name) != 0) {
        place = (place + 1) % copier->taken_count;
    }
    return &copier->taken[place];
}

ossa_result ossa_copier_init(ossa_clip_copier *copier, uint32_t clip_count) {
    const ossa_scene *scene = copier->scene;
    OSSA_TRY(list_names(scene, copier, &copier->names));
    OSSA_TRY(list_names(copier->source, copier, &copier->source_names));
    copier->source_of_node = OSSA_ARENA_NEW(&copier->arena, uint32_t, scene->node_count);
    copier->taken_count = 2 * ((size_t)scene->clip_count + clip_count) + 1;
    copier->taken = OSSA_ARENA_NEW(&copier->arena, taken_name, copier->taken_count);
    if (!copier->source_of_node || !copier->taken) {
        return OSSA_OUT_OF_MEMORY(copier->report);
    }
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        *find_taken(copier, scene->clips[c].name) = (taken_name){scene->clips[c].name, 1};
    }
    OSSA_TRY(ossa_match_joints(&copier->source_names.rig, &copier->names.rig,
                               &copier->arena.allocator, copier->source_of_node, copier->report));
    return match_floats(copier);
}

uint32_t ossa_begin_copied_clip(ossa_clip_copier *copier, const ossa_scene_clip *original,
                                const char *label) {
    ossa_scene_clip clip = *original;
    clip.channel_count = 0;
    clip.channels = NULL;
    if (label && (!clip.name[0] || find_taken(copier, clip.name)->name)) {
        clip.name = label;
    }
    char numbered[256];
    taken_name *stem = find_taken(copier, clip.name), *place = stem;
    while (clip.name[0] && place->name) {
        snprintf(numbered, sizeof numbered, "%.240s.%u", stem->name, ++stem->last_number);
        clip.name = numbered;
        place = find_taken(copier, numbered);
    }
    if (original->name[0] && strcmp(original->name, clip.name) != 0) {
        ossa_warn(copier->report, "there is already a clip \"%s\", so the new one is \"%s\"",
                  original->name, clip.name);
    }
    uint32_t index = ossa_scene_add_clip(copier->scene, &clip);
    if (index != OSSA_NONE) {
        *place = (taken_name){copier->scene->clips[index].name, 1};
    }
    return index;
}
