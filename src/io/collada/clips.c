// Each clip's channels, sampled into the scene's.
#include "io/collada/reader.h"

static bool is_animated(const ossa_collada_node *node) {
    for (uint32_t t = 0; t < node->transform_count; t++) {
        if (node->transforms[t].channels) {
            return true;
        }
    }
    return false;
}

static void add_motion(ossa_collada_reader *reader, const ossa_sampler *sampler,
                       const ossa_collada_node *node, bool outer) {
    ossa_signal motion = ossa_collada_motion(reader, node, outer);
    if (motion.evaluate) {
        ossa_sample_motion(sampler, outer ? node->outer : node->joint, &motion);
    }
    ossa_import_clear_scratch(reader->import);
}

static void evaluate_weights(void *track, double time, void *weights) {
    ossa_collada_track_values(track, time, weights);
}

static void add_weights(ossa_collada_reader *reader, const ossa_sampler *sampler,
                        ossa_collada_morphed morphed) {
    ossa_collada_track track;
    ossa_signal signal = {
        .evaluate = evaluate_weights,
        .user = &track,
        .breaks = {.start = reader->selected->start, .end = reader->selected->end}};
    track = ossa_collada_load_track(reader, morphed.weights, &signal);
    if (track.curves) {
        ossa_sample_floats(sampler, OSSA_PATH_WEIGHTS, morphed.node, &signal);
    }
    ossa_import_clear_scratch(reader->import);
}

void ossa_collada_add_clips(ossa_collada_reader *reader) {
    ossa_import *import = reader->import;
    ossa_sampler sampler =
        reader->clips.count > 0 ? ossa_sampler_create(import) : (ossa_sampler){0};
    for (uint32_t c = 0; c < reader->clips.count && ossa_import_ok(import); c++) {
        ossa_collada_clip *clip = &reader->clips.items[c];
        ossa_collada_select_clip(reader, clip);
        ossa_scene_clip header = {.name = clip->name,
                                  .duration = ossa_to_float(clip->end - clip->start)};
        sampler.clip = ossa_scene_add_clip(import->scene, &header);
        for (uint32_t n = 0; n < reader->nodes.count; n++) {
            const ossa_collada_node *node = &reader->nodes.items[n];
            if (is_animated(node) && node->sheared) {
                add_motion(reader, &sampler, node, true);
            }
            if (is_animated(node)) {
                add_motion(reader, &sampler, node, false);
            }
        }
        for (uint32_t m = 0; m < reader->morphed.count; m++) {
            add_weights(reader, &sampler, reader->morphed.items[m]);
        }
    }
}
