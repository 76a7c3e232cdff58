#include "viewer/playback.h"

#include <stdlib.h>
#include <string.h>

static ossa_clip_info describe(const ossa_model *model, uint32_t clip) {
    const ossa_clip *found = ossa_model_clip(model, clip);
    return found ? ossa_clip_describe(found) : (ossa_clip_info){0};
}

bool viewer_playback_init(viewer_playback *playback, const viewer_document *document) {
    const ossa_model *model = document->model;
    *playback =
        (viewer_playback){.context = ossa_context_fastest(),
                          .document = document,
                          .clips = {OSSA_NONE, OSSA_NONE},
                          .blend = 0.5f,
                          .playhead = ossa_playhead_make(0, OSSA_WRAP_LOOP),
                          .ground = ossa_transform_identity(),
                          .second_pose = ossa_pose_init(model, malloc(ossa_pose_size(model)))};
    // Libraries often start with a T-pose of a frame or two.
    uint32_t first = 0;
    while (first < ossa_model_clip_count(model) && describe(model, first).duration < 0.25f) {
        first++;
    }
    viewer_playback_choose(playback, first < ossa_model_clip_count(model) ? first : 0);
    playback->uses_graph = document->source.graph_path[0] != '\0' || document->source.matches;
    return playback->second_pose &&
           ossa_character_spawn(document->archetype, &playback->character, NULL) == OSSA_OK;
}

void viewer_playback_release(viewer_playback *playback) {
    ossa_character_destroy(playback->character);
    free(playback->second_pose);
}

void viewer_playback_choose(viewer_playback *playback, uint32_t clip) {
    const ossa_model *model = playback->document->model;
    playback->clips[0] = clip < ossa_model_clip_count(model) ? clip : OSSA_NONE;
    playback->playhead.duration = describe(model, clip).duration;
    playback->playhead.position = 0;
    playback->uses_graph = false;
}

// The same place counts before the same name, since clips may share a name or have none.
static uint32_t find_again(const ossa_model *model, const ossa_model *old, uint32_t clip) {
    const char *name = describe(old, clip).name;
    if (!name) {
        return OSSA_NONE;
    }
    const char *here = describe(model, clip).name;
    return here && strcmp(here, name) == 0 ? clip : ossa_model_find_clip(model, name);
}

void viewer_playback_resume(viewer_playback *playback, viewer_playback *old) {
    const viewer_document *document = playback->document;
    uint32_t first = find_again(document->model, old->document->model, old->clips[0]);
    bool was_empty = ossa_model_clip_count(old->document->model) == 0;
    bool graph_is_new =
        strcmp(document->source.graph_path, old->document->source.graph_path) != 0 ||
        document->source.matches != old->document->source.matches;
    if (first != OSSA_NONE || (old->clips[0] == OSSA_NONE && !was_empty)) {
        viewer_playback_choose(playback, first);
    }
    playback->clips[1] = find_again(document->model, old->document->model, old->clips[1]);
    playback->blend = old->blend;
    float duration = playback->playhead.duration;
    playback->playhead = old->playhead;
    playback->playhead.duration = duration;
    ossa_playhead_seek(&playback->playhead, ossa_playhead_time(&old->playhead));
    playback->ground = old->ground;
    playback->uses_graph = document->has_graph && (old->uses_graph || graph_is_new);

    ossa_character *living = old->character;
    if (ossa_character_switch(living, document->archetype, NULL) == OSSA_OK) {
        old->character = playback->character;
        playback->character = living;
    }
}

void viewer_playback_play(viewer_playback *playback, double direction) {
    ossa_playhead *playhead = &playback->playhead;
    playhead->speed = copysign(playhead->speed, direction);
    playhead->paused = false;
    if (ossa_playhead_finished(playhead)) {
        viewer_playback_seek(playback, direction > 0 ? 0 : playhead->duration);
    }
}

static render_part part_of(const viewer_playback *playback, ossa_clip_layer layer) {
    const ossa_model *model = playback->document->model;
    uint32_t clip = ossa_model_clip_count(model) - 1;
    while (clip != OSSA_NONE && ossa_model_clip(model, clip) != layer.clip) {
        clip--;
    }
    return (render_part){clip, layer.time, layer.weight,
                         viewer_document_survey(playback->document, clip)};
}

static uint32_t graph_parts(const viewer_playback *playback, render_part parts[RENDER_MAX_PARTS]) {
    enum { CAPACITY = 32 };
    ossa_clip_layer layers[CAPACITY];
    uint32_t count =
        ossa_animator_clips(ossa_character_graph(playback->character),
                            ossa_character_animator(playback->character), 0, layers, CAPACITY);
    ossa_clip_layer heaviest = {.weight = 1e-6f};
    ossa_clip_layer next = {0};
    for (uint32_t i = 0; i < count && i < CAPACITY; i++) {
        if (layers[i].weight > heaviest.weight) {
            next = heaviest;
            heaviest = layers[i];
        } else if (layers[i].weight > next.weight) {
            next = layers[i];
        }
    }
    next.weight = next.clip ? next.weight / (heaviest.weight + next.weight) : 0;
    heaviest.weight = 1 - next.weight;
    parts[0] = part_of(playback, heaviest);
    parts[1] = part_of(playback, next);
    return next.clip ? 2 : 1;
}

uint32_t viewer_playback_parts(const viewer_playback *playback,
                               render_part parts[RENDER_MAX_PARTS]) {
    if (playback->uses_graph) {
        return graph_parts(playback, parts);
    }
    const viewer_document *document = playback->document;
    float time = ossa_playhead_time(&playback->playhead);
    parts[0] = (render_part){playback->clips[0], time, 1,
                             viewer_document_survey(document, playback->clips[0])};
    if (playback->clips[1] == OSSA_NONE) {
        return 1;
    }
    const render_survey *second = viewer_document_survey(document, playback->clips[1]);
    float share = ossa_clamp(time / playback->playhead.duration, 0, 1);
    parts[0].weight = 1 - playback->blend;
    parts[1] = (render_part){playback->clips[1], share * second->duration, playback->blend, second};
    return 2;
}

// Where the clips have the character, after that many whole laps.
static ossa_vec3 place_in_clips(const viewer_playback *playback, int64_t laps) {
    render_part parts[RENDER_MAX_PARTS];
    ossa_vec3 sum = {0, 0, 0};
    for (uint32_t i = viewer_playback_parts(playback, parts); i-- > 0;) {
        ossa_vec3 place = ossa_vec3_add_scaled(render_survey_place(parts[i].survey, parts[i].time),
                                               render_survey_travel(parts[i].survey), (float)laps);
        sum = ossa_vec3_add_scaled(sum, place, parts[i].weight);
    }
    return sum;
}

static void move_ground(viewer_playback *playback, ossa_vec3 from, int64_t laps) {
    playback->ground.translation = ossa_vec3_add(
        playback->ground.translation, ossa_vec3_sub(place_in_clips(playback, laps), from));
}

void viewer_playback_step(viewer_playback *playback, double seconds) {
    if (playback->uses_graph) {
        ossa_character_place(playback->character, playback->ground);
        ossa_character_step(playback->character, OSSA_STEP_ADVANCE, seconds);
        playback->unposed_seconds += seconds;
        playback->ground = ossa_character_placement(playback->character);
        return;
    }
    // A blend's lap lasts the weighted mean of the clips' own.
    render_part parts[RENDER_MAX_PARTS];
    float lap = 0;
    for (uint32_t i = viewer_playback_parts(playback, parts); i-- > 0;) {
        lap += parts[i].weight * parts[i].survey->duration;
    }
    ossa_playhead *playhead = &playback->playhead;
    ossa_vec3 from = place_in_clips(playback, 0);
    ossa_sweep sweep =
        ossa_playhead_step(playhead, lap > 0 ? seconds * playhead->duration / lap : 0);
    move_ground(playback, from, playhead->wrap == OSSA_WRAP_LOOP ? sweep.laps : 0);
}

void viewer_playback_seek(viewer_playback *playback, float time) {
    ossa_vec3 from = place_in_clips(playback, 0);
    // The very end of a loop would wrap to its start.
    ossa_playhead_seek(&playback->playhead, fmin(time, playback->playhead.duration * (1 - 1e-6)));
    move_ground(playback, from, 0);
}

ossa_bounds viewer_playback_extent(const viewer_playback *playback, float *floor_height) {
    uint32_t first = playback->uses_graph ? OSSA_NONE : playback->clips[0];
    const render_survey *survey = viewer_document_survey(playback->document, first);
    *floor_height = survey->floor_height;
    if (playback->uses_graph || playback->clips[1] == OSSA_NONE) {
        return survey->extent;
    }
    return ossa_bounds_union(
        survey->extent, viewer_document_survey(playback->document, playback->clips[1])->extent);
}

// The timeline scrubs and reverses any two clips, so it samples them itself.
ossa_pose *viewer_playback_pose(viewer_playback *playback) {
    ossa_character *character = playback->character;
    if (playback->uses_graph) {
        ossa_character_place(character, playback->ground);
        ossa_character_step(character, OSSA_STEP_SAMPLE | OSSA_STEP_QUERY | OSSA_STEP_ADJUST,
                            playback->unposed_seconds);
        playback->unposed_seconds = 0;
        return ossa_character_pose(character);
    }
    const ossa_context *context = &playback->context;
    const ossa_model *model = playback->document->model;
    ossa_pose *pose = ossa_character_pose(character), *second = playback->second_pose;
    render_part parts[RENDER_MAX_PARTS];
    uint32_t count = viewer_playback_parts(playback, parts);
    ossa_sample(context, model, ossa_model_clip(model, parts[0].clip), parts[0].time, pose);
    if (count > 1) {
        ossa_sample(context, model, ossa_model_clip(model, parts[1].clip), parts[1].time, second);
        ossa_blend_override(context, &(ossa_pose_layer){second, parts[1].weight, NULL}, pose);
    }
    ossa_transform placement = ossa_transform_identity();
    placement.translation =
        ossa_vec3_sub(playback->ground.translation, place_in_clips(playback, 0));
    ossa_character_place(character, placement);
    return pose;
}
