#include "gpu/scene.h"

#include <ossa/pose.h>

scene scene_create(const ossa_model *model, ossa_gpu_crowd_options options) {
    uint32_t count = options.character_count;
    ossa_gpu_options room = troupe_options();
    room.previous_positions = true;
    room.capacity.upload_bytes = OSSA_GPU_MAX_VIEWS * sizeof(ossa_gpu_view);
    scene s = {.options = options,
               .t = troupe_open(room, model, count),
               .characters = NEW(ossa_gpu_character, count),
               .joints = NEW(ossa_matrix, count * ossa_model_joint_count(model))};
    OK(ossa_gpu_crowd_create(s.t.gpu, model, &options, &s.crowd, &report));
    s.info = ossa_gpu_crowd_describe(s.crowd);
    return s;
}

void scene_destroy(scene *s) {
    ossa_gpu_crowd_destroy(s->crowd);
    troupe_destroy(&s->t);
}

// Includes times on keys, outside the clip and NaN; clips out of range; and no weight at all.
void scene_shuffle(scene *s, test_random *random) {
    static const float odd_times[] = {0, 0.3f, 1, 2, -1, 1e9f, NAN, INFINITY};
    for (uint32_t i = 0; i < s->t.count; i++) {
        ossa_gpu_character *character = &s->characters[i];
        character->position = test_random_vec3(random, -2, 2);
        character->scale = test_random_float(random, 0.5f, 1.5f);
        character->rotation = test_random_rotation(random);
        for (uint32_t layer = 0; layer < OSSA_GPU_LAYER_COUNT; layer++) {
            uint32_t kind = test_random_below(random, 24);
            ossa_gpu_layer *made = &character->layers[layer];
            made->time = kind < 8 ? odd_times[kind] : test_random_float(random, 0, 2);
            made->clip = (uint16_t)test_random_below(random, ossa_model_clip_count(s->t.model) + 1);
            made->weight = (uint16_t)((i >> layer & 1) * (1 + test_random_below(random, 65535)));
        }
    }
}

static const ossa_clip *clip_of(const scene *s, uint32_t index) {
    if (s->options.clips) {
        return index < s->options.clip_count ? s->options.clips[index] : NULL;
    }
    return ossa_model_clip(s->t.model, index);
}

void scene_animate_on_the_cpu(scene *s) {
    const ossa_model *model = s->t.model;
    ossa_clip_layer *layers = NEW(ossa_clip_layer, OSSA_GPU_LAYER_COUNT * s->t.count);
    ossa_matrix *placements = NEW(ossa_matrix, s->t.count);
    for (uint32_t i = 0; i < s->t.count; i++) {
        const ossa_gpu_character *c = &s->characters[i];
        placements[i] = ossa_matrix_from_transform(
            (ossa_transform){c->position, c->rotation, {c->scale, c->scale, c->scale}});
        for (uint32_t j = 0; j < OSSA_GPU_LAYER_COUNT; j++) {
            layers[OSSA_GPU_LAYER_COUNT * i + j] = (ossa_clip_layer){
                clip_of(s, c->layers[j].clip), c->layers[j].time, c->layers[j].weight};
        }
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.layers_per_character = OSSA_GPU_LAYER_COUNT;
    batch.layers = layers;
    batch.placements = placements;
    batch.palettes = s->t.palettes;
    batch.joints = s->joints;
    batch.curves = s->t.curves;
    ossa_context context = ossa_context_fastest();
    ossa_animate(&context, model, &batch, 0, s->t.count,
                 fixture_allocate(ossa_animate_scratch_size(model), 1));
}

void scene_animate(scene *s, ossa_gpu_crowd_job job) {
    ossa_gpu_poses poses;
    job.characters = s->stays ? NULL : s->characters + job.first;
    job.skinning = s->t.skinning;
    OK(ossa_gpu_animate(s->crowd, s->t.commands, &job, &poses, &report));
    OK(ossa_gpu_pose(s->t.group, &poses, &report));
}

void scene_run(scene *s, ossa_gpu_crowd_job job) {
    scene_animate_on_the_cpu(s);
    troupe_begin(&s->t);
    scene_animate(s, job);
    troupe_record(&s->t);
    troupe_finish(&s->t);
}

static void check_floats(ossa_gpu_handle buffer, const void *expected, size_t count,
                         double tolerance) {
    const float *actual = backend_download(buffer, 0, count * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        assert_near(actual[i], ((const float *)expected)[i], tolerance);
    }
}

void scene_check(const scene *s) {
    const ossa_model *model = s->t.model;
    size_t count = s->t.count;
    double tolerance = ossa_clip_describe(clip_of(s, 0)).tolerance / 4;
    check_floats(s->info.palettes, s->t.palettes, 12 * count * ossa_model_slot_count(model),
                 tolerance);
    check_floats(s->info.curves, s->t.curves, count * ossa_model_curve_count(model), 1e-6);
    if (s->options.joints) {
        check_floats(s->info.joints, s->joints, 12 * count * ossa_model_joint_count(model),
                     tolerance);
    }
}

ossa_gpu_crowd_options scene_options(uint32_t count, bool joints) {
    ossa_gpu_crowd_options options = ossa_gpu_crowd_defaults();
    options.character_count = count;
    options.joints = joints;
    return options;
}

void check_poses(const ossa_model *model, ossa_gpu_crowd_options options) {
    scene s = scene_create(model, options);
    scene_shuffle(&s, &(test_random){options.character_count});
    scene_run(&s, ossa_gpu_crowd_job_defaults());
    scene_check(&s);
    scene_destroy(&s);
}
