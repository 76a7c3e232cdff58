// Morph weights and curves. A mesh has one channel for all its weights, so that of a merged head is
// put together from those of several meshes.
#include "author/attach/names.h"

#include "author/channel.h"
#include <stdlib.h>

// One float of the scene's, and where it takes its values from.
typedef struct float_drive {
    uint32_t driven;
    uint32_t element; // of the channel's values
    const ossa_scene_channel *channel;
} float_drive;

typedef struct drive_list {
    float_drive *drives;
    size_t count, capacity;
} drive_list;

// The channel being made, and the drives that fill it.
typedef struct float_target {
    ossa_scene_channel channel;
    uint32_t first_float, width;
    const float_drive *drives;
    size_t drive_count;
} float_target;

static int compare_drives(const void *left, const void *right) {
    const float_drive *a = left, *b = right;
    if (a->driven != b->driven) {
        return a->driven < b->driven ? -1 : 1;
    }
    return (a->channel > b->channel) - (a->channel < b->channel);
}

// Returns whether one of the floats that it drives is a named curve.
static bool list_drives(const ossa_clip_copier *copier, const ossa_scene_channel *channel,
                        drive_list *list, ossa_arena *arena) {
    bool drives_curve = false;
    uint32_t first = ossa_first_float(&copier->source_names, channel);
    for (uint32_t element = 0; element < ossa_channel_width(channel); element++) {
        for (uint32_t driven = copier->first_driven[first + element]; driven != OSSA_NONE;
             driven = copier->next_driven[driven]) {
            float_drive *grown =
                ossa_arena_grow(arena, list->drives, list->count, &list->capacity, sizeof *grown);
            if (grown) {
                list->drives = grown;
                list->drives[list->count++] = (float_drive){driven, element, channel};
            }
            drives_curve |= copier->names.rig.curves[driven].owner == OSSA_NONE;
        }
    }
    return drives_curve;
}

static float rest_weight(const ossa_scene *scene, uint32_t node, uint32_t morph) {
    const ossa_scene_node *owner = &scene->nodes[node];
    const float *defaults = scene->meshes[owner->mesh].morph_weights;
    return morph < owner->morph_weight_count ? owner->morph_weights[morph]
           : defaults                        ? defaults[morph]
                                             : 0;
}

// Rows of the values that the target has at rest, with the flat tangents of a cubic.
static float *rest_rows(const ossa_scene *scene, const float_target *target, size_t row_count,
                        bool cubic, ossa_arena *arena) {
    float *values = ossa_arena_allocate(arena, row_count, target->width * sizeof *values);
    for (size_t row = cubic; values && target->channel.path == OSSA_PATH_WEIGHTS && row < row_count;
         row += cubic ? 3 : 1) {
        for (uint32_t m = 0; m < target->width; m++) {
            values[row * target->width + m] = rest_weight(scene, target->channel.target, m);
        }
    }
    return values;
}

static void copy_keys(ossa_scene *scene, uint32_t clip, const float_target *target,
                      ossa_arena *arena) {
    ossa_scene_channel channel = *target->drives->channel;
    size_t width = ossa_channel_width(&channel), row_count = channel.float_count / width;
    float *values = rest_rows(scene, target, row_count,
                              channel.interpolation == OSSA_INTERPOLATION_CUBIC, arena);
    if (!values) {
        return;
    }
    for (const float_drive *drive = target->drives; drive < target->drives + target->drive_count;
         drive++) {
        for (size_t row = 0; row < row_count; row++) {
            values[row * target->width + drive->driven - target->first_float] =
                channel.values[row * width + drive->element];
        }
    }
    channel.target = target->channel.target;
    channel.path = target->channel.path;
    channel.float_count = (uint32_t)row_count * target->width;
    channel.values = values;
    ossa_scene_add_channel(scene, clip, &channel);
}

static void merge_keys(ossa_scene *scene, uint32_t clip, const float_target *target,
                       ossa_arena *arena) {
    ossa_scene_clip merged = {.duration = scene->clips[clip].duration};
    merged.channels = OSSA_ARENA_NEW(arena, ossa_scene_channel, target->drive_count);
    for (size_t d = 0; merged.channels && d < target->drive_count; d++) {
        if (d == 0 || target->drives[d].channel != target->drives[d - 1].channel) {
            merged.channels[merged.channel_count++] = *target->drives[d].channel;
        }
    }
    ossa_times times = ossa_clip_times(&merged, arena);
    float *values = rest_rows(scene, target, times.count, false, arena);
    if (!values) {
        return;
    }
    for (const float_drive *drive = target->drives; drive < target->drives + target->drive_count;
         drive++) {
        float *value = values + drive->driven - target->first_float;
        for (size_t key = 0; key < times.count; key++) {
            ossa_sample_channel_part(drive->channel, times.seconds[key], OSSA_AFTER_JUMP,
                                     drive->element, 1, value + key * target->width);
        }
    }
    ossa_scene_add_values(scene, clip, target->channel.path, target->channel.target, &times, values,
                          target->width);
}

// The mesh or curve of the first drive, with all the drives that follow it there.
static float_target take_target(const ossa_scene_names *names, const float_drive *drives,
                                size_t count) {
    uint32_t node = names->rig.curves[drives->driven].owner;
    float_target target = {.first_float = drives->driven, .width = 1, .drives = drives};
    if (node == OSSA_NONE) {
        target.channel.path = OSSA_PATH_CURVE;
        target.channel.target = drives->driven - names->first_floats[names->rig.joint_count];
    } else {
        target.channel.path = OSSA_PATH_WEIGHTS;
        target.channel.target = node;
        target.first_float = names->first_floats[node];
        target.width = names->first_floats[node + 1] - target.first_float;
    }
    while (target.drive_count < count &&
           drives[target.drive_count].driven < target.first_float + target.width) {
        target.drive_count++;
    }
    return target;
}

static void add_new_curve(ossa_clip_copier *copier, uint32_t clip, ossa_scene_channel channel) {
    uint32_t *added = &copier->added_curves[channel.target];
    if (*added == OSSA_NONE) {
        *added = ossa_scene_add_curve(copier->scene, &copier->source->curves[channel.target]);
    }
    channel.target = *added;
    ossa_scene_add_channel(copier->scene, clip, &channel);
}

bool ossa_copy_floats(ossa_clip_copier *copier, uint32_t clip, const ossa_scene_clip *original,
                      ossa_arena *arena) {
    drive_list list = {0};
    bool any_curve = false;
    for (uint32_t c = 0; c < original->channel_count; c++) {
        const ossa_scene_channel *channel = &original->channels[c];
        if (channel->path > OSSA_PATH_SCALE && !list_drives(copier, channel, &list, arena) &&
            channel->path == OSSA_PATH_CURVE) {
            add_new_curve(copier, clip, *channel);
            any_curve = true;
        }
    }
    if (list.count > 0) {
        qsort(list.drives, list.count, sizeof *list.drives, compare_drives);
    }
    for (size_t done = 0; done < list.count;) {
        float_target target = take_target(&copier->names, list.drives + done, list.count - done);
        bool one_channel = true;
        for (size_t d = 1; d < target.drive_count; d++) {
            one_channel &= target.drives[d].channel == target.drives->channel;
        }
        (one_channel ? copy_keys : merge_keys)(copier->scene, clip, &target, arena);
        done += target.drive_count;
    }
    return any_curve || list.count > 0;
}
