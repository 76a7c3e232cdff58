#include "demo/graph.h"

#include "demo/demo.h"

static const ossa_parameter_source parameters[] = {
    {.name = "speed", .half_life = 0.15f},
    {.name = "wave", .type = OSSA_PARAMETER_TRIGGER},
};

static const ossa_motion_source gaits[] = {
    {.at.x = DEMO_WALK_SPEED, .clip = "walk"},
    {.at.x = DEMO_RUN_SPEED, .clip = "run"},
};

static const ossa_state_source body_states[] = {
    {.name = "idle", .motion.clip = "idle"},
    {.name = "move", .motion = {.blend_x = "speed", .points = OSSA_LIST(gaits)}},
};

static const ossa_condition_source moving[] = {{"speed", OSSA_COMPARE_GREATER, 0.1f}};
static const ossa_condition_source standing[] = {{"speed", OSSA_COMPARE_LESS_OR_EQUAL, 0.1f}};

// A quarter of the way into a stride the legs pass each other, which is nearest to standing.
static const ossa_transition_source body_transitions[] = {
    {"idle", "move", OSSA_LIST(moving), .duration = 0.3f, .offset = 0.25f},
    {"move", "idle", OSSA_LIST(standing), .duration = 0.4f},
};

static const ossa_mask_source upper_body[] = {
    {.joint = "chest", .weight = 1, .falloff = 1},
    {.joint = "left_shoulder", .weight = 0},
    {.joint = "ponytail_1", .weight = 0},
    {.curve = "smile", .weight = 1},
};

static const ossa_state_source upper_states[] = {
    {.name = "free"},
    {.name = "wave", .motion.clip = "wave"},
};

static const ossa_condition_source asked_to_wave[] = {{.parameter = "wave"}};

static const ossa_transition_source upper_transitions[] = {
    {"free", "wave", OSSA_LIST(asked_to_wave), .duration = 0.35f},
    {"wave", "free", .exit_time = 1, .duration = 0.45f},
};

static const ossa_layer_source layers[] = {
    {.name = "body", .states = OSSA_LIST(body_states), .transitions = OSSA_LIST(body_transitions)},
    {.name = "upper body",
     .mask = OSSA_LIST(upper_body),
     .states = OSSA_LIST(upper_states),
     .transitions = OSSA_LIST(upper_transitions)},
};

ossa_result demo_compile_graph(ossa_bytes *program, ossa_report *report) {
    ossa_graph_source source = {.size = sizeof source,
                                .parameters = OSSA_LIST(parameters),
                                .layers = OSSA_LIST(layers),
                                .root_joint = "root",
                                .root_axes = OSSA_ROOT_GROUND};
    return ossa_compile_graph(&source, program, report);
}
