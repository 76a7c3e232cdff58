// Drives a character from two parameters: it sets off, speeds up, waves and stops.
//
//     ossa demo -o demo.glb && example_graph demo.glb examples/graphs/demo.json
#include <ossa/ossa.h>
#include <stdio.h>
#include <stdlib.h>

static void play(const ossa_model *model, const ossa_graph *graph) {
    ossa_context context = ossa_context_fastest();
    void *scratch = malloc(ossa_graph_scratch_size(graph));
    ossa_animator *animator = ossa_animator_init(graph, malloc(ossa_animator_size(graph)));
    uint32_t speed = ossa_graph_find_parameter(graph, "speed");
    uint32_t wave = ossa_graph_find_parameter(graph, "wave");

    ossa_placement place = {.transform = ossa_transform_identity()};
    ossa_matrix placement;
    ossa_batch batch = ossa_batch_defaults();
    batch.placements = &placement;
    batch.palettes = calloc(ossa_model_slot_count(model), sizeof(ossa_matrix));

    for (int frame = 0; frame < 300; frame++) {
        ossa_animator_set(graph, animator, speed, frame < 120 ? 1.3f : frame < 240 ? 3.4f : 0);
        if (frame == 60) {
            ossa_animator_set(graph, animator, wave, 1);
        }

        ossa_fired_event fired[8];
        ossa_event_buffer events = {.events = fired, .capacity = 8};
        ossa_motion motion =
            ossa_animator_advance(&context, graph, animator, 1.0 / 60, &events, scratch);
        ossa_placement_move(&place, motion);
        placement = ossa_matrix_from_transform(place.transform);
        ossa_animate_graph(&context, graph, animator, &batch, 0, 1, scratch); // ready to skin

        for (uint32_t e = 0; e < events.count; e++) {
            if (fired[e].heaviest) { // Walk and run step together; one sound is enough.
                printf("%.3f s: %s at z = %.2f m\n", frame / 60.0 + fired[e].offset, fired[e].name,
                       place.transform.translation.z);
            }
        }
    }
    free(batch.palettes);
    free(animator);
    free(scratch);
}

int main(int count, char **words) {
    if (count != 3) {
        fputs("usage: example_graph FILE GRAPH.json\n", stderr);
        return 2;
    }
    ossa_report report = {0};
    ossa_model *model = NULL;
    ossa_bytes program = {0};
    ossa_graph *graph = NULL;
    if (ossa_load_model(words[1], NULL, &model, &report) == OSSA_OK &&
        ossa_load_graph(words[2], NULL, &program, &report) == OSSA_OK &&
        ossa_graph_create(model, &program, NULL, &graph, &report) == OSSA_OK) {
        play(model, graph);
    } else {
        fprintf(stderr, "%s\n", report.message);
    }
    ossa_graph_destroy(graph);
    ossa_bytes_release(&program);
    ossa_model_destroy(model);
    return report.result != OSSA_OK;
}
