#include "render/shot.h"
#include "render/renderer.h"
#include "render/survey.h"

#include <ossa/pose.h>
#include <stdlib.h>

enum { BONE_COLOR = 0x1FA39A };

struct render_shot {
    ossa_context context;
    const ossa_model *model;
    render_shot_options options;
    bool has_surface;
    render_survey survey;
    ossa_bounds subject; // all the characters, less their place on the survey's path

    ossa_clip_layer *layers;
    ossa_matrix *placements;
    ossa_batch batch;
    void *scratch;
    render_shapes skeletons;
};

render_shot_options render_shot_defaults(void) {
    return (render_shot_options){
        .character_count = 1, .aspect = 1, .yaw = RENDER_YAW, .pitch = RENDER_PITCH};
}

// From 0 to 1, evenly spread with no pattern to see, and 0 for the first character.
static float scatter(uint32_t character, double step) {
    return (float)fmod(character * step, 1);
}

// A spot in a square of loose rows.
static ossa_vec3 home_of(const render_shot *shot, uint32_t character) {
    ossa_vec3 size = ossa_vec3_sub(shot->survey.extent.max, shot->survey.extent.min);
    float least = 0.4f * ossa_vec3_length(size);
    uint32_t side = (uint32_t)ceil(sqrt(shot->options.character_count));
    uint32_t row = character / side;
    float across = (float)(character % side) + 0.5f * (float)(row % 2);
    return ossa_vec3_make(
        1.3f * fmaxf(size.x, least) * (across + 0.2f * scatter(character, 0.7549)), 0,
        -1.3f * fmaxf(size.z, least) * ((float)row + 0.2f * scatter(character, 0.5698)));
}

static ossa_bounds moved(ossa_bounds bounds, ossa_vec3 offset) {
    return (ossa_bounds){ossa_vec3_add(bounds.min, offset), ossa_vec3_add(bounds.max, offset)};
}

static bool prepare(render_shot *shot) {
    const ossa_model *model = shot->model;
    const render_shot_options *options = &shot->options;
    if (!render_survey_clip(model, options->clip, options->skinning, options->time,
                            &shot->survey)) {
        return false;
    }
    size_t count = options->character_count;
    shot->subject = shot->survey.chosen;
    for (uint32_t character = 0; character < count && (count > 1 || !options->still); character++) {
        shot->subject =
            ossa_bounds_union(shot->subject, moved(shot->survey.extent, home_of(shot, character)));
    }
    shot->subject = render_usable_bounds(shot->subject);
    shot->subject.min.y = fminf(shot->subject.min.y, shot->survey.floor_height);

    ossa_batch *batch = &shot->batch;
    batch->layers = shot->layers = calloc(count + 1, sizeof *shot->layers);
    batch->placements = shot->placements = calloc(count + 1, sizeof *shot->placements);
    batch->palettes = calloc(count * ossa_model_slot_count(model) + 1, sizeof(ossa_matrix));
    batch->curves = calloc(count * ossa_model_curve_count(model) + 1, sizeof(float));
    if (options->skeleton) {
        batch->joints = calloc(count * ossa_model_joint_count(model) + 1, sizeof(ossa_matrix));
    }
    shot->scratch = malloc(ossa_animate_scratch_size(model));
    return shot->layers && shot->placements && batch->palettes && batch->curves && shot->scratch &&
           (batch->joints || !options->skeleton);
}

ossa_result render_shot_create(const ossa_model *model, const render_shot_options *options,
                               render_shot **shot, ossa_report *report) {
    render_shot *made = *shot = calloc(1, sizeof *made);
    if (!made) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    made->context = ossa_context_fastest();
    made->model = model;
    made->has_surface = render_has_surface(model);
    made->options = *options;
    made->options.skeleton |= !made->has_surface;
    made->batch = ossa_batch_defaults();
    if (!prepare(made)) {
        render_shot_destroy(made);
        *shot = NULL;
        return RENDER_OUT_OF_MEMORY(report);
    }
    return OSSA_OK;
}

void render_shot_destroy(render_shot *shot) {
    if (shot) {
        render_shapes_release(&shot->skeletons);
        free(shot->scratch);
        free(shot->batch.joints);
        free(shot->batch.curves);
        free(shot->batch.palettes);
        free(shot->placements);
        free(shot->layers);
        free(shot);
    }
}

// Each character is ahead in the clip by its own amount, and is moved back by as far as that has
// carried it, so that the crowd keeps its shape.
static void direct(render_shot *shot, float time) {
    const render_survey *survey = &shot->survey;
    ossa_vec3 lead_place = render_survey_place(survey, time);
    for (uint32_t character = 0; character < shot->options.character_count; character++) {
        float own_time = time + survey->duration * scatter(character, 0.6180339887);
        own_time -= own_time > survey->duration ? survey->duration : 0;
        shot->layers[character] = (ossa_clip_layer){shot->options.clip, own_time, 1};
        ossa_transform placement = ossa_transform_identity();
        placement.translation =
            ossa_vec3_add(home_of(shot, character),
                          ossa_vec3_sub(lead_place, render_survey_place(survey, own_time)));
        shot->placements[character] = ossa_matrix_from_transform(placement);
    }
}

static const render_shapes *draw_skeletons(render_shot *shot) {
    size_t joint_count = ossa_model_joint_count(shot->model);
    render_shapes_clear(&shot->skeletons);
    for (uint32_t character = 0; character < shot->options.character_count; character++) {
        render_add_skeleton(&shot->skeletons, shot->model,
                            &shot->batch.joints[character * joint_count], BONE_COLOR);
    }
    return &shot->skeletons;
}

render_frame render_shot_frame(render_shot *shot, float time) {
    const render_shot_options *options = &shot->options;
    const render_survey *survey = &shot->survey;
    time = ossa_clamp(time, 0, survey->duration);
    direct(shot, time);
    ossa_animate(&shot->context, shot->model, &shot->batch, 0, options->character_count,
                 shot->scratch);

    render_frame frame = render_frame_around(survey->extent, options->aspect);
    render_fit_tiles(&frame, ossa_vec3_sub(survey->path[survey->count - 1], survey->path[0]));
    frame.floor_height = survey->floor_height;
    frame.focus = moved(shot->subject, render_survey_place(survey, time));
    frame.camera = render_camera_fit(frame.focus, options->aspect, options->yaw, options->pitch);
    frame.poses.count = options->character_count;
    frame.poses.skinning = options->skinning;
    frame.poses.palettes = shot->batch.palettes;
    frame.poses.curves = shot->batch.curves;
    if (options->skeleton) {
        *(shot->has_surface ? &frame.overlay : &frame.shapes) = draw_skeletons(shot);
    }
    return frame;
}
