#include "fuzz/exercise.h"

#include <ossa/graph_control.h>
#include <stdlib.h>

enum { STEP_COUNT = 24, MOST_PARAMETERS = 16 };

static void look_inside(const ossa_graph *graph, const ossa_animator *animator) {
    for (uint32_t layer = 0; layer < ossa_graph_layer_count(graph); layer++) {
        ossa_layer_status status = ossa_animator_layer(graph, animator, layer);
        exercise_expect(status.state_count <= OSSA_MAX_ACTIVE_STATES, "the active states fit");
        ossa_graph_find_state(graph, layer, status.name);
        ossa_clip_layer clips[2];
        ossa_animator_clips(graph, animator, layer, clips, 2);
    }
}

static void give_order(const ossa_graph *graph, ossa_animator *animator, uint32_t step,
                       bool absurd) {
    uint32_t clip =
        ossa_graph_clip_count(graph) > 0 ? step % ossa_graph_clip_count(graph) : OSSA_NONE;
    ossa_one_shot_options once = ossa_one_shot_defaults();
    ossa_fade_options fade = ossa_fade_defaults();
    once.mask = step % 2;
    once.additive = step % 3 == 0;
    once.model_space = step % 5 < 2;
    if (absurd) {
        once.speed = fade.speed = exercise_number(step);
        once.fade_in = once.weight = fade.seconds = exercise_number(step + 1);
        once.fade_out = once.offset = fade.offset = exercise_number(step + 2);
    }
    if (step % 7 == 3) {
        ossa_animator_fade_to_clip(graph, animator, 0, clip, &fade);
    } else if (step % 7 == 4) {
        ossa_animator_fade_to_state(graph, animator, 0, &fade);
    } else if (step % 7 < 2) {
        ossa_animator_play_once(graph, animator, clip, &once);
    }
    ossa_animator_transfer(graph, animator, graph, animator);
}

// Mostly frames of ordinary length and plausible parameters, so that transitions are taken.
static void play(const ossa_model *model, const ossa_graph *graph) {
    ossa_context context = ossa_context_fastest();
    ossa_animator *animator =
        ossa_animator_init(graph, exercise_memory(1, ossa_animator_size(graph)));
    ossa_pose *pose = ossa_pose_init(model, exercise_memory(1, ossa_pose_size(model)));
    void *scratch = exercise_memory(1, ossa_graph_scratch_size(graph));
    for (uint32_t step = 0; step < STEP_COUNT; step++) {
        bool absurd = step >= STEP_COUNT - EXERCISE_NUMBER_COUNT;
        for (uint32_t p = 0; p < ossa_graph_parameter_count(graph) && p < MOST_PARAMETERS; p++) {
            ossa_parameter_info parameter = ossa_graph_parameter(graph, p);
            float usual = ossa_lerp(parameter.low, parameter.high, (float)((step / 2 + p) % 3) / 2);
            ossa_animator_set(graph, animator, p, absurd ? exercise_number(step + p + 1) : usual);
        }
        give_order(graph, animator, step, absurd);
        ossa_fired_event events[2];
        ossa_animator_advance(&context, graph, animator, absurd ? exercise_number(step) : 0.13,
                              &(ossa_event_buffer){events, 2, 0, 0}, scratch);
        if (step % 3 == 0) {
            ossa_animator_pose(&context, graph, animator, pose, scratch);
            look_inside(graph, animator);
        }
        if (step % 11 == 10) {
            ossa_animator_seek(graph, animator, step / 11 % 2, exercise_number(step / 11));
        }
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.palettes = exercise_memory(ossa_model_slot_count(model), sizeof(ossa_matrix));
    ossa_animate_graph(&context, graph, animator, &batch, 0, 1, scratch);
    free(batch.palettes);
    free(scratch);
    free(pose);
    free(animator);
}

void exercise_graph(const ossa_model *model, const ossa_bytes *program) {
    ossa_graph_options options = ossa_graph_defaults();
    options.allocator = exercise_allocator();
    ossa_graph *graph;
    if (ossa_graph_create(model, program, &options, &graph, NULL) == OSSA_OK) {
        play(model, graph);
        ossa_graph_destroy(graph);
    }
}
