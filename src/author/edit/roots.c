// Changes the size of a whole scene, by its roots.
#include "author/edit/clips.h"

static void resize_channel(ossa_scene *scene, ossa_scene_channel *channel, float factor) {
    float *values = ossa_scene_alloc(scene, channel->float_count, sizeof *values);
    for (uint32_t i = 0; values && i < channel->float_count; i++) {
        values[i] = channel->values[i] * factor;
    }
    channel->values = values ? values : channel->values;
}

ossa_result ossa_edit_resize(ossa_scene *scene, float factor, ossa_report *report) {
    OSSA_TRY(ossa_scene_validate(scene, report));
    if (!(factor >= 1e-6f && factor <= 1e6f)) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "a size changes by 1e-6 to 1e6 times, unlike %g", factor);
    }
    for (ossa_scene_node *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        if (node->parent == OSSA_NONE) {
            node->rest.translation = ossa_vec3_scale(node->rest.translation, factor);
            node->rest.scale = ossa_vec3_scale(node->rest.scale, factor);
        }
    }
    for (const ossa_scene_clip *clip = scene->clips; clip < scene->clips + scene->clip_count;
         clip++) {
        for (uint32_t c = 0; c < clip->channel_count; c++) {
            ossa_scene_channel *channel = &clip->channels[c];
            bool has_length =
                channel->path == OSSA_PATH_TRANSLATION || channel->path == OSSA_PATH_SCALE;
            if (has_length && scene->nodes[channel->target].parent == OSSA_NONE) {
                resize_channel(scene, channel, factor);
            }
        }
    }
    return ossa_scene_status(scene, report);
}
