#include "author/unbake/originals.h"

#include "base/hash.h"
#include <stdlib.h>
#include <string.h>

typedef struct original {
    uint64_t hash; // of the scene's clip
    const ossa_baked_clip *clip;
} original;

typedef struct original_list {
    uint32_t count;
    original *by_hash;
} original_list;

// It all lives in the scene's arena. The function tells this kind of source from an importer's.
static void release_originals(void *data) {
    ((original_list *)data)->count = 0;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return ossa_hash(hash, text, text ? strlen(text) : 0);
}

static uint64_t hash_clip(const ossa_scene_clip *clip) {
    float numbers[] = {clip->duration, clip->tolerance};
    uint64_t hash = hash_text(ossa_hash(0, numbers, sizeof numbers), clip->name);
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        const ossa_scene_channel *channel = &clip->channels[c];
        uint32_t kind[] = {channel->target, channel->path, channel->interpolation};
        hash = ossa_hash(hash, kind, sizeof kind);
        hash = ossa_hash(hash, channel->times, channel->key_count * sizeof(float));
        hash = ossa_hash(hash, channel->values, channel->float_count * sizeof(float));
    }
    for (uint32_t e = 0; e < clip->event_count; e++) {
        const ossa_event *event = &clip->events[e];
        float timing[] = {event->time, event->duration, (float)event->kind};
        hash = hash_text(ossa_hash(hash, timing, sizeof timing), event->name);
    }
    return hash;
}

static int compare_hashes(const void *left, const void *right) {
    const original *a = left, *b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

void ossa_keep_originals(ossa_scene *scene, const ossa_model *model) {
    original_list *list = ossa_scene_alloc(scene, 1, sizeof *list);
    original *originals = ossa_scene_alloc(scene, scene->clip_count, sizeof *originals);
    if (!list || !originals) {
        return;
    }
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        const ossa_baked_clip *clip = ossa_model_clip(model, c)->baked;
        originals[c] =
            (original){hash_clip(&scene->clips[c]), ossa_scene_copy(scene, clip, clip->size, 1)};
    }
    qsort(originals, scene->clip_count, sizeof *originals, compare_hashes);
    *list = (original_list){scene->clip_count, originals};
    ossa_scene_storage_of(scene)->source = (ossa_scene_source){list, release_originals};
}

const ossa_baked_clip *ossa_find_original(const ossa_scene *scene, const ossa_scene_clip *clip,
                                          const ossa_baked_skeleton *skeleton) {
    const ossa_scene_source *source = &((const ossa_scene_storage *)scene)->source;
    if (source->release != release_originals) {
        return NULL;
    }
    const original_list *list = source->data;
    original wanted = {hash_clip(clip), NULL};
    const original *found =
        bsearch(&wanted, list->by_hash, list->count, sizeof wanted, compare_hashes);
    return found && found->clip->skeleton_hash == skeleton->hash &&
                   found->clip->quad_count == skeleton->layout.quad_count
               ? found->clip
               : NULL;
}
