// Another scene's clips on this one's skeleton. Keys are copied where a joint and its parent both
// match. Elsewhere, as at the top of the skeleton, the joint is put where its match is in the
// world.
#include "author/attach/attach.h"

// A joint that hangs from the origin stands where it is put; any other ends a bone.
#define ORIGIN_RADIUS 1e-4f

static float translation_ratio(const ossa_attacher *attacher, uint32_t node) {
    return attacher->size_ratio / attacher->matches[attacher->scene->nodes[node].parent].axis_ratio;
}

static void copy_channel(const ossa_attacher *attacher, uint32_t clip, uint32_t node,
                         ossa_scene_channel channel, ossa_arena *arena) {
    channel.target = node;
    if (channel.path == OSSA_PATH_TRANSLATION) {
        float *values = OSSA_ARENA_NEW(arena, float, channel.float_count);
        for (uint32_t i = 0; values && i < channel.float_count; i++) {
            values[i] = channel.values[i] * translation_ratio(attacher, node);
        }
        channel.values = values;
    }
    ossa_scene_add_channel(attacher->scene, clip, &channel);
}

// What a clip does not animate is at the source's rest, which need not be the scene's. Bones keep
// their own lengths. `animated` has one bit for each path.
static void hold_unanimated(const ossa_attacher *attacher, uint32_t clip, uint32_t node,
                            unsigned animated) {
    const ossa_scene_node *own = &attacher->scene->nodes[node];
    const ossa_transform *other = &attacher->source->nodes[attacher->matches[node].source].rest;
    ossa_vec3 parent_origin = ossa_matrix_column(&attacher->rest_worlds[own->parent], 3);
    ossa_transform held = own->rest;
    if (!(animated & 1U << OSSA_PATH_TRANSLATION) &&
        ossa_vec3_length(parent_origin) < ORIGIN_RADIUS) {
        held.translation = ossa_vec3_scale(other->translation, translation_ratio(attacher, node));
    }
    held.rotation = animated & 1U << OSSA_PATH_ROTATION ? held.rotation : other->rotation;
    held.scale = animated & 1U << OSSA_PATH_SCALE ? held.scale : other->scale;
    float start = 0;
    ossa_scene_add_motion(attacher->scene, clip, node, &(ossa_times){.seconds = &start, .count = 1},
                          &held);
}

static void copy_direct_channels(const ossa_attacher *attacher, uint32_t clip,
                                 const ossa_scene_clip *original, ossa_arena *arena) {
    unsigned *animated = OSSA_ARENA_NEW(arena, unsigned, attacher->scene->node_count);
    for (uint32_t c = 0; animated && c < original->channel_count; c++) {
        const ossa_scene_channel *channel = &original->channels[c];
        uint32_t node = channel->path <= OSSA_PATH_SCALE ? attacher->node_of_source[channel->target]
                                                         : OSSA_NONE;
        if (node != OSSA_NONE && attacher->matches[node].direct) {
            copy_channel(attacher, clip, node, *channel, arena);
            animated[node] |= 1U << channel->path;
        }
    }
    for (uint32_t node = 0; animated && node < attacher->scene->node_count; node++) {
        if (attacher->matches[node].direct) {
            hold_unanimated(attacher, clip, node, animated[node]);
        }
    }
}

static ossa_matrix follow_world(const ossa_attacher *attacher, uint32_t node,
                                const ossa_matrix *source_worlds) {
    ossa_matrix world = source_worlds[attacher->matches[node].source];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            world.m[row][column] *=
                column == 3 ? attacher->size_ratio : attacher->matches[node].axis_ratio;
        }
    }
    return world;
}

// Writes key `key` of each node that has `keys`.
static void place_nodes(const ossa_attacher *attacher, const ossa_matrix *source_worlds,
                        ossa_matrix *worlds, ossa_transform *const *keys, uint32_t key) {
    for (uint32_t i = 0; i < attacher->scene->node_count; i++) {
        uint32_t node = attacher->order[i];
        const ossa_scene_node *own = &attacher->scene->nodes[node];
        ossa_matrix parent =
            own->parent == OSSA_NONE ? ossa_matrix_identity() : worlds[own->parent];
        ossa_matrix local = ossa_matrix_from_transform(own->rest), inverse;
        worlds[node] = attacher->matches[node].source == OSSA_NONE
                           ? ossa_matrix_mul(&parent, &local)
                           : follow_world(attacher, node, source_worlds);
        if (keys[node]) {
            ossa_matrix_invert(&parent, &inverse);
            local = ossa_matrix_mul(&inverse, &worlds[node]);
            keys[node][key] = ossa_matrix_to_transform(&local);
        }
    }
}

static ossa_result resample_other_nodes(const ossa_attacher *attacher, uint32_t clip,
                                        uint32_t original, ossa_arena *arena) {
    const ossa_scene *source = attacher->source;
    uint32_t count = attacher->scene->node_count;
    ossa_scene_clip trimmed = source->clips[original];
    trimmed.duration = attacher->scene->clips[clip].duration;
    ossa_times times = ossa_clip_times(&trimmed, arena);
    ossa_transform *source_locals = OSSA_ARENA_NEW(arena, ossa_transform, source->node_count);
    ossa_matrix *source_worlds = OSSA_ARENA_NEW(arena, ossa_matrix, source->node_count);
    ossa_matrix *worlds = OSSA_ARENA_NEW(arena, ossa_matrix, count);
    ossa_transform **keys = OSSA_ARENA_NEW(arena, ossa_transform *, count);
    for (uint32_t node = 0; keys && node < count; node++) {
        if (attacher->matches[node].source != OSSA_NONE && !attacher->matches[node].direct) {
            keys[node] = OSSA_ARENA_NEW(arena, ossa_transform, times.count);
        }
    }
    if (!keys || arena->failed) {
        return OSSA_OUT_OF_MEMORY(attacher->report);
    }
    for (uint32_t key = 0; key < times.count; key++) {
        ossa_scene_sample(source, original, times.seconds[key], source_locals);
        OSSA_TRY(ossa_scene_compose(source, source_locals, source_worlds, attacher->report));
        place_nodes(attacher, source_worlds, worlds, keys, key);
    }
    for (uint32_t node = 0; node < count; node++) {
        if (keys[node]) {
            ossa_scene_add_motion(attacher->scene, clip, node, &times, keys[node]);
        }
    }
    return ossa_scene_status(attacher->scene, attacher->report);
}

// A file's timeline may go on for a camera after the character is done, which would spoil a loop.
static float useful_duration(const ossa_attacher *attacher, const ossa_scene_clip *clip) {
    float useful = 0, any = 0;
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        const ossa_scene_channel *channel = &clip->channels[c];
        float end = channel->times[channel->key_count - 1];
        bool matters = channel->path > OSSA_PATH_SCALE || attacher->moves_match[channel->target];
        useful = matters ? fmaxf(useful, end) : useful;
        any = fmaxf(any, end);
    }
    return useful > 0 && useful < any && clip->event_count == 0 ? useful : clip->duration;
}

static bool any_node_matches(const ossa_attacher *attacher) {
    for (uint32_t node = 0; node < attacher->scene->node_count; node++) {
        if (attacher->matches[node].source != OSSA_NONE) {
            return true;
        }
    }
    return false;
}

static ossa_result attach_all(ossa_attacher *attacher, const char *label) {
    OSSA_TRY(ossa_copier_init(&attacher->copier, attacher->source->clip_count));
    OSSA_TRY(ossa_match_nodes(attacher));
    bool matched = any_node_matches(attacher);
    for (uint32_t c = 0; c < attacher->source->clip_count; c++) {
        const ossa_scene_clip *original = &attacher->source->clips[c];
        uint32_t clip = ossa_begin_copied_clip(&attacher->copier, original, label);
        OSSA_TRY(ossa_scene_status(attacher->scene, attacher->report));
        attacher->scene->clips[clip].duration = useful_duration(attacher, original);
        ossa_arena arena = {.allocator = attacher->arena.allocator};
        matched |= ossa_copy_floats(&attacher->copier, clip, original, &arena);
        copy_direct_channels(attacher, clip, original, &arena);
        ossa_result result = resample_other_nodes(attacher, clip, c, &arena);
        ossa_arena_release(&arena);
        OSSA_TRY(result);
    }
    if (!matched) {
        return OSSA_FAIL(
            attacher->report, OSSA_ERROR_ARGUMENT,
            "no joint or morph that the clips animate has a match: retarget them instead");
    }
    return OSSA_OK;
}

ossa_result ossa_scene_attach_clips(ossa_scene *scene, const ossa_scene *source, const char *label,
                                    ossa_report *report) {
    if (scene == source) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "a scene cannot take clips from itself");
    }
    if (source->clip_count == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "there are no clips to attach");
    }
    ossa_attacher attacher = {.scene = scene,
                              .source = source,
                              .report = report,
                              .arena = {.allocator = ossa_scene_allocator(scene)}};
    attacher.copier = (ossa_clip_copier){scene, source, report, .arena = attacher.arena};
    uint32_t clip_count = scene->clip_count, curve_count = scene->curve_count;
    ossa_result result = attach_all(&attacher, label);
    ossa_arena_release(&attacher.arena);
    ossa_arena_release(&attacher.copier.arena);
    if (result != OSSA_OK) {
        scene->clip_count = clip_count;
        scene->curve_count = curve_count;
    }
    return result;
}
