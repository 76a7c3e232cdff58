// Each take becomes a clip: transforms, blend shapes' weights, and the artist's own properties.
#include "io/fbx/reader.h"

#include <stdio.h>

// An animated property of the artist's, which is a named curve for each of its numbers.
typedef struct user_property {
    ossa_fbx_object *model;
    ossa_text name;
    float rest[OSSA_FBX_COMPONENT_COUNT];
    uint32_t width, first_curve;
    bool shares_name;
} user_property;

typedef struct clip_reader {
    ossa_fbx_reader *reader;
    ossa_import *import;
    ossa_sampler sampler;
    OSSA_LIST(user_property) properties;
} clip_reader;

typedef struct blend_signal {
    const ossa_fbx_morphed *morphed;
    ossa_fbx_track *tracks; // by blend
} blend_signal;

typedef struct curve_signal {
    ossa_fbx_track track;
    uint32_t component;
} curve_signal;

static ossa_signal signal_over_take(const clip_reader *clip,
                                    void (*evaluate)(void *, double, void *), void *user) {
    const ossa_fbx_take_info *take = clip->reader->animation.selected;
    return (ossa_signal){
        .evaluate = evaluate, .user = user, .breaks = {.start = take->start, .end = take->end}};
}

static void add_motion(const clip_reader *clip, const ossa_fbx_node *node, bool holder) {
    ossa_signal motion = ossa_fbx_motion(clip->reader, node, holder, false);
    if (motion.evaluate) {
        ossa_sample_motion(&clip->sampler, holder ? node->holder : node->joint, &motion);
    }
    ossa_import_clear_scratch(clip->import);
}

static void evaluate_blends(void *user, double time, void *value) {
    const blend_signal *signal = user;
    float *weights = value;
    for (uint32_t b = 0; b < signal->morphed->blends.count; b++) {
        const ossa_fbx_blend *blend = &signal->morphed->blends.items[b];
        ossa_fbx_weigh_shapes(blend, ossa_fbx_track_value(&signal->tracks[b], time).x, weights);
        weights += blend->shape_count;
    }
}

static void add_weights(const clip_reader *clip, const ossa_fbx_morphed *morphed) {
    blend_signal blends = {morphed,
                           OSSA_SCRATCH_NEW(clip->import, ossa_fbx_track, morphed->blends.count)};
    ossa_signal signal = signal_over_take(clip, evaluate_blends, &blends);
    bool bound = false;
    for (uint32_t b = 0; b < morphed->blends.count && ossa_import_spend(clip->import, 8); b++) {
        const ossa_fbx_blend *blend = &morphed->blends.items[b];
        blends.tracks[b].rest.x = blend->rest;
        bound |= ossa_fbx_load_track(&clip->reader->animation, blend->owner, blend->property,
                                     &blends.tracks[b]);
        ossa_fbx_add_breaks(clip->import, &blends.tracks[b], &signal.breaks);
        signal.breaks.curved |= blend->shape_count > 1;
        signal.cost += blends.tracks[b].strata.count;
    }
    if (bound) {
        ossa_sample_floats(&clip->sampler, OSSA_PATH_WEIGHTS, morphed->node, &signal);
    }
    ossa_import_clear_scratch(clip->import);
}

static void evaluate_curve(void *user, double time, void *value) {
    const curve_signal *signal = user;
    ossa_vec4 all = ossa_fbx_track_value(&signal->track, time);
    *(float *)value = ((const float[]){all.x, all.y, all.z, all.w})[signal->component];
}

static void add_curves(const clip_reader *clip, const user_property *property) {
    const float *rest = property->rest;
    curve_signal curve = {.track.rest = {rest[0], rest[1], rest[2], rest[3]}};
    if (ossa_import_spend(clip->import, 8) &&
        ossa_fbx_load_track(&clip->reader->animation, property->model, property->name,
                            &curve.track)) {
        ossa_signal signal = signal_over_take(clip, evaluate_curve, &curve);
        signal.cost = curve.track.strata.count * property->width;
        ossa_fbx_add_breaks(clip->import, &curve.track, &signal.breaks);
        for (; curve.component < property->width; curve.component++) {
            ossa_sample_floats(&clip->sampler, OSSA_PATH_CURVE,
                               property->first_curve + curve.component, &signal);
        }
    }
    ossa_import_clear_scratch(clip->import);
}

// Maya, 3ds Max and HumanIK mark some of their own bookkeeping as the user's, and bake it too.
static bool is_users(const ossa_fbx_property *property) {
    static const char *const bookkeeping[] = {"lockInfluenceWeights", "liw", "filmboxTypeID",
                                              "MaxHandle"};
    for (size_t b = 0; b < OSSA_COUNT_OF(bookkeeping); b++) {
        if (ossa_text_is(property->name, bookkeeping[b])) {
            return false;
        }
    }
    ossa_text flags;
    ossa_fbx_open_property(property, &flags);
    return ossa_text_contains(flags, "U");
}

static user_property read_user_property(const clip_reader *clip, const ossa_fbx_binding *binding) {
    user_property read = {.model = binding->target, .name = binding->property};
    const ossa_fbx_property *property =
        ossa_fbx_find_property(&clip->reader->file, &read.model->properties, read.name);
    if (!property || !is_users(property)) {
        return read;
    }
    ossa_fbx_values values = ossa_fbx_open_property(property, NULL);
    for (uint32_t c = 0; c < OSSA_FBX_COMPONENT_COUNT; c++) {
        float rest = ossa_to_float(ossa_fbx_take_number(&values, 0));
        read.rest[c] = fabsf(rest) < 1e18f ? rest : 0;
        bool animated = binding->curves[c] || !isnan(binding->constants[c]);
        read.width = animated ? c + 1 : read.width; // a lone number is followed by its limits
    }
    return read;
}

static void note_user_property(clip_reader *clip, const ossa_fbx_binding *binding,
                               ossa_lookup *seen, ossa_lookup *by_name) {
    ossa_arena *arena = &clip->import->arena;
    uint64_t name = ossa_key_of_text(binding->property), key = name + binding->target->index;
    user_property property = read_user_property(clip, binding);
    if (property.width == 0 || ossa_lookup_find(seen, key) != OSSA_NONE) {
        return;
    }
    uint32_t namesake = ossa_lookup_find(by_name, name);
    if (namesake < clip->properties.count) {
        clip->properties.items[namesake].shares_name = property.shares_name = true;
    }
    ossa_lookup_add(seen, arena, key, 0);
    ossa_lookup_add(by_name, arena, name, clip->properties.count);
    OSSA_LIST_ADD(arena, clip->properties, property);
}

// A curve has its property's name. Its node's goes first where several have that property.
static void name_curves(const clip_reader *clip, user_property *property) {
    static const char *const suffixes[] = {".X", ".Y", ".Z", ".W"};
    property->first_curve = clip->import->scene->curve_count;
    for (uint32_t c = 0; c < property->width; c++) {
        char name[512];
        snprintf(name, sizeof name, "%.240s%s%.*s%s",
                 property->shares_name ? property->model->name : "",
                 property->shares_name ? "." : "",
                 property->name.length < 240 ? (int)property->name.length : 240,
                 property->name.start, property->width > 1 ? suffixes[c] : "");
        ossa_scene_add_curve(clip->import->scene, &(ossa_scene_curve){name, property->rest[c]});
    }
}

static bool moves_node(const ossa_fbx_binding *binding) {
    return binding->keyed && binding->target->kind == OSSA_FBX_MODEL &&
           binding->target->index != OSSA_NONE;
}

static void list_user_properties(clip_reader *clip) {
    const ossa_fbx_animation *animation = &clip->reader->animation;
    ossa_lookup seen = {0}, by_name = {0};
    for (uint32_t t = 0; t < animation->takes.count; t++) {
        const ossa_fbx_take_info *take = &animation->takes.items[t];
        for (uint32_t b = 0; b < take->bindings.count; b++) {
            const ossa_fbx_binding *binding = &take->bindings.items[b];
            if (moves_node(binding) && !ossa_text_starts_with(binding->property, "Lcl ")) {
                note_user_property(clip, binding, &seen, &by_name);
            }
        }
    }
    for (uint32_t p = 0; p < clip->properties.count; p++) {
        name_curves(clip, &clip->properties.items[p]);
    }
}

static void note_visibility(const clip_reader *clip, const ossa_fbx_node *node) {
    if (clip->import->scene->nodes[node->holder].mesh == OSSA_NONE) {
        return;
    }
    ossa_fbx_track track = {0};
    ossa_fbx_load_track(&clip->reader->animation, node->model, ossa_text_of("Visibility"), &track);
    ossa_breaks breaks = signal_over_take(clip, NULL, NULL).breaks;
    ossa_fbx_add_breaks(clip->import, &track, &breaks);
    bool shown = ossa_fbx_track_value(&track, breaks.end).x > 0, changes = false;
    for (uint32_t b = 0; b <= breaks.count && ossa_import_spend(clip->import, track.strata.count);
         b++) {
        changes |= (ossa_fbx_track_value(&track, b > 0 ? breaks.times[b - 1] : breaks.start).x >
                    0) != shown;
    }
    if (changes) {
        ossa_import_leave_out(clip->import, "animations of visibility");
    }
}

// Exporters write an empty take for the timeline, as "Take 001" beside Mixamo's, which is no clip.
static bool has_content(const ossa_fbx_take_info *take, const ossa_scene_clip *clip) {
    for (uint32_t b = 0; b < take->bindings.count; b++) {
        const ossa_fbx_binding *binding = &take->bindings.items[b];
        if (moves_node(binding) ||
            (binding->keyed && binding->target->kind == OSSA_FBX_BLEND_CHANNEL)) {
            return true;
        }
    }
    return clip->channel_count > 0;
}

static void add_clip(clip_reader *clip, ossa_fbx_take_info *take) {
    ossa_fbx_reader *reader = clip->reader;
    ossa_scene *scene = clip->import->scene;
    ossa_fbx_select_take(&reader->animation, take);
    ossa_scene_clip header = {.name = take->name, .duration = (float)(take->end - take->start)};
    clip->sampler.clip = ossa_scene_add_clip(scene, &header);
    for (uint32_t n = 0; n < reader->node_count && ossa_import_ok(clip->import); n++) {
        note_visibility(clip, &reader->nodes[n]);
        add_motion(clip, &reader->nodes[n], false);
        if (reader->nodes[n].split) {
            add_motion(clip, &reader->nodes[n], true);
        }
    }
    for (uint32_t m = 0; m < reader->morphed.count; m++) {
        add_weights(clip, &reader->morphed.items[m]);
    }
    for (uint32_t p = 0; p < clip->properties.count; p++) {
        add_curves(clip, &clip->properties.items[p]);
    }
    if (ossa_import_ok(clip->import) && !has_content(take, &scene->clips[clip->sampler.clip])) {
        scene->clip_count--;
    }
}

void ossa_fbx_add_clips(ossa_fbx_reader *reader) {
    ossa_fbx_animation *animation = &reader->animation;
    clip_reader clip = {.reader = reader, .import = reader->import};
    list_user_properties(&clip);
    for (uint32_t t = 0; t < animation->takes.count && ossa_import_ok(reader->import); t++) {
        if (animation->takes.items[t].bindings.count > 0) {
            clip.sampler = clip.sampler.import ? clip.sampler : ossa_sampler_create(reader->import);
            add_clip(&clip, &animation->takes.items[t]);
        }
    }
    if (animation->timeline.met_velocity) {
        ossa_import_leave_out(reader->import,
                              "velocities on keys, which retime a curve between them");
    }
}
