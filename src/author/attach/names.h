// What passes between two scenes by name alone: clips' names, events, morph weights and curves.
#ifndef OSSA_AUTHOR_ATTACH_NAMES_H
#define OSSA_AUTHOR_ATTACH_NAMES_H

#include "author/tracks.h"
#include "base/name_match.h"

// A scene's floats are its nodes' morph weights, node by node, and then its curves.
typedef struct ossa_scene_names {
    ossa_rig_names rig;
    uint32_t *first_floats; // by node, and one more for the curves
} ossa_scene_names;

// Made once for a pair of scenes, so that each clip costs only what it holds.
typedef struct ossa_clip_copier {
    ossa_scene *scene;
    const ossa_scene *source;
    ossa_report *report;
    ossa_arena arena;
    ossa_scene_names names, source_names;
    uint32_t *source_of_node;
    uint32_t *first_driven;        // by the source's float: a float of the scene's, or OSSA_NONE
    uint32_t *next_driven;         // by the scene's float: another with the same source
    uint32_t *added_curves;        // by the source's curve: what the scene has gained for it
    struct ossa_taken_name *taken; // a hash table of the scene's clips' names
    size_t taken_count;
} ossa_clip_copier;

// Fills in everything after `arena`, with room for `clip_count` more clips, and warns of the
// animated morphs that match nothing. The caller releases the arena.
ossa_result ossa_copier_init(ossa_clip_copier *copier, uint32_t clip_count);

// Adds a clip without channels, with the original's duration and events, under a name that no
// other clip has. `label` is as for ossa_scene_attach_clips.
uint32_t ossa_begin_copied_clip(ossa_clip_copier *copier, const ossa_scene_clip *original,
                                const char *label);

// Copies the original's morph weights and curves, and returns whether any had a place to go.
// `arena` is for working memory; the caller checks it.
bool ossa_copy_floats(ossa_clip_copier *copier, uint32_t clip, const ossa_scene_clip *original,
                      ossa_arena *arena);

// The first float that a channel of morph weights or of a curve animates.
static inline uint32_t ossa_first_float(const ossa_scene_names *names,
                                        const ossa_scene_channel *channel) {
    return channel->path == OSSA_PATH_WEIGHTS
               ? names->first_floats[channel->target]
               : names->first_floats[names->rig.joint_count] + channel->target;
}

#endif
