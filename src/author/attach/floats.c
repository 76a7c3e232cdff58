// The parts of a clip that pass between scenes by name alone: events, morph weights and curves.
#include "author/attach/attach.h"
#include "base/names.h"

#include <stdio.h>
#include <string.h>

uint32_t ossa_scene_begin_copied_clip(ossa_scene *scene, const ossa_scene_clip *original,
                                      const char *label, ossa_report *report) {
    ossa_scene_clip clip = *original;
    clip.channel_count = 0;
    clip.channels = NULL;
    if (label && (!clip.name[0] || ossa_scene_find_clip(scene, clip.name) != OSSA_NONE)) {
        clip.name = label;
    }
    char numbered[256];
    const char *stem = clip.name;
    for (uint32_t copy = 2; stem[0] && ossa_scene_find_clip(scene, clip.name) != OSSA_NONE;
         copy++) {
        snprintf(numbered, sizeof numbered, "%.240s.%u", stem, copy);
        clip.name = numbered;
    }
    if (original->name[0] && strcmp(original->name, clip.name) != 0) {
        ossa_warn(report, "there is already a clip \"%s\", so the new one is \"%s\"",
                  original->name, clip.name);
    }
    return ossa_scene_add_clip(scene, &clip);
}

static const char *morph_name(const ossa_scene_mesh *mesh, uint32_t morph) {
    return mesh->morph_names ? mesh->morph_names[morph] : "";
}

// Unnamed morphs match by their place, on nodes of one name.
static uint32_t find_morph(const ossa_scene_mesh *from, const ossa_scene_mesh *to, uint32_t morph,
                           bool same_node) {
    const char *name = morph_name(to, morph);
    if (!name[0]) {
        return same_node && from->morph_count == to->morph_count ? morph : OSSA_NONE;
    }
    for (uint32_t m = 0; m < from->morph_count; m++) {
        if (ossa_compare_names(morph_name(from, m), name, SIZE_MAX) == 0) {
            return m;
        }
    }
    return OSSA_NONE;
}

static float rest_weight(const ossa_scene *scene, uint32_t node, uint32_t morph) {
    const ossa_scene_node *owner = &scene->nodes[node];
    const float *defaults = scene->meshes[owner->mesh].morph_weights;
    return morph < owner->morph_weight_count ? owner->morph_weights[morph]
           : defaults                        ? defaults[morph]
                                             : 0;
}

typedef struct weight_copy {
    ossa_scene *scene;
    const ossa_scene *source;
    uint32_t clip;
    uint32_t node;
} weight_copy;

// Returns false, and adds nothing, when the two meshes share no morph.
static bool copy_weights(const weight_copy *copy, const ossa_scene_channel *original,
                         bool same_node) {
    ossa_scene *scene = copy->scene;
    const ossa_scene_mesh *from = &copy->source->meshes[copy->source->nodes[original->target].mesh];
    const ossa_scene_mesh *to = &scene->meshes[scene->nodes[copy->node].mesh];
    uint32_t shared = 0;
    while (shared < to->morph_count && find_morph(from, to, shared, same_node) == OSSA_NONE) {
        shared++;
    }
    if (shared == to->morph_count) {
        return false;
    }
    uint32_t rows = original->float_count / from->morph_count;
    float *values = ossa_scene_alloc(scene, rows, to->morph_count * sizeof *values);
    for (uint32_t m = 0; values && m < to->morph_count; m++) {
        uint32_t match = find_morph(from, to, m, same_node);
        for (size_t row = 0; row < rows; row++) {
            bool is_tangent = original->interpolation == OSSA_INTERPOLATION_CUBIC && row % 3 != 1;
            float still = is_tangent ? 0 : rest_weight(scene, copy->node, m);
            values[row * to->morph_count + m] =
                match == OSSA_NONE ? still : original->values[row * from->morph_count + match];
        }
    }
    ossa_scene_channel channel = *original;
    channel.target = copy->node;
    channel.float_count = rows * to->morph_count;
    channel.values = values;
    ossa_scene_add_channel(scene, copy->clip, &channel);
    return true;
}

// Takes the channel of the node with the same name, or else the first that shares a morph.
static bool copy_weights_to_node(const weight_copy *copy, const ossa_scene_clip *original) {
    const char *name = copy->scene->nodes[copy->node].name;
    for (int same_node = 1; same_node >= 0; same_node--) {
        for (uint32_t c = 0; c < original->channel_count; c++) {
            const ossa_scene_channel *channel = &original->channels[c];
            if (channel->path == OSSA_PATH_WEIGHTS &&
                (!same_node || strcmp(copy->source->nodes[channel->target].name, name) == 0) &&
                copy_weights(copy, channel, same_node)) {
                return true;
            }
        }
    }
    return false;
}

static uint32_t find_or_add_curve(ossa_scene *scene, const ossa_scene_curve *curve) {
    for (uint32_t c = 0; c < scene->curve_count; c++) {
        if (strcmp(scene->curves[c].name, curve->name) == 0) {
            return c;
        }
    }
    return ossa_scene_add_curve(scene, curve);
}

uint32_t ossa_scene_copy_float_channels(ossa_scene *scene, uint32_t clip, const ossa_scene *source,
                                        const ossa_scene_clip *original, ossa_report *report) {
    uint32_t morphed = 0, curves = 0;
    for (weight_copy copy = {scene, source, clip, 0}; copy.node < scene->node_count; copy.node++) {
        morphed +=
            ossa_node_morph_count(scene, copy.node) > 0 && copy_weights_to_node(&copy, original);
    }
    for (uint32_t c = 0; c < original->channel_count; c++) {
        ossa_scene_channel channel = original->channels[c];
        if (channel.path == OSSA_PATH_CURVE) {
            channel.target = find_or_add_curve(scene, &source->curves[channel.target]);
            ossa_scene_add_channel(scene, clip, &channel);
            curves++;
        } else if (channel.path == OSSA_PATH_WEIGHTS && morphed == 0) {
            ossa_warn(report, "clip \"%s\": no mesh has the morphs of \"%s\"", original->name,
                      source->nodes[channel.target].name);
        }
    }
    return morphed + curves;
}
