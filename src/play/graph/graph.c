// Creating a graph: finds in a model all that a program names.
#include "play/graph/animator.h"

#include "base/options.h"

#include <ossa/mask.h>
#include <string.h>

void ossa_graph_fill_defaults(ossa_graph_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_graph_options, reserved, options, size, 0);
}

static ossa_result copy_program(ossa_graph *graph, const ossa_bytes *given, ossa_report *report) {
    ossa_attachment bytes = {.data = given ? given->data : NULL, .size = given ? given->size : 0};
    if (!given) {
        uint32_t attachment = ossa_model_find_attachment(graph->model, OSSA_GRAPH_TAG);
        if (attachment == OSSA_NONE) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the model has no graph baked into it");
        }
        bytes = ossa_model_attachment(graph->model, attachment);
    }
    if (!bytes.data || bytes.size > INT32_MAX) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "these bytes are not a graph program");
    }
    uint8_t *copy = OSSA_ARENA_NEW(&graph->arena, uint8_t, bytes.size);
    if (!copy) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    memcpy(copy, bytes.data, bytes.size);
    graph->program_size = bytes.size;
    OSSA_TRY(ossa_program_open((ossa_section){.data = copy, .size = (uint32_t)bytes.size},
                               &graph->program, report));
    graph->layer_count = graph->program.header->layers.count;
    graph->parameter_count = graph->program.header->parameters.count;
    return OSSA_OK;
}

static ossa_result bind_root(ossa_graph *graph, const ossa_root *given, ossa_report *report) {
    if (given) {
        bool moves = given->joint < ossa_model_joint_count(graph->model) && given->axes != 0;
        graph->root = moves ? *given : (ossa_root){OSSA_NONE, 0};
        return OSSA_OK;
    }
    const char *name = ossa_program_text(&graph->program, graph->program.header->root_joint);
    graph->root = (ossa_root){OSSA_NONE, graph->program.header->root_axes};
    if (graph->root.axes == 0) {
        return OSSA_OK;
    }
    graph->root.joint = ossa_model_find_joint(graph->model, name);
    if (graph->root.joint == OSSA_NONE) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "root motion: joint \"%s\" is not in the model", name);
    }
    return OSSA_OK;
}

static ossa_result bind_mirror(ossa_graph *graph, const ossa_graph_options *options,
                               ossa_report *report) {
    graph->mirror = options->mirror;
    for (uint32_t m = 0; !graph->mirror && m < graph->program.header->motions.count; m++) {
        if (graph->motions[m].mirrored) {
            ossa_mirror_options mirroring = ossa_mirror_defaults();
            mirroring.allocator = options->allocator;
            OSSA_TRY(ossa_mirror_create(graph->model, &mirroring, &graph->own_mirror, report));
            graph->mirror = graph->own_mirror;
        }
    }
    return OSSA_OK;
}

static ossa_result bind_mask(ossa_graph *graph, uint32_t index, ossa_report *report) {
    const ossa_program *program = &graph->program;
    const ossa_program_layer *layer = &program->layers[index];
    float *mask = OSSA_ARENA_NEW(&graph->arena, float, ossa_mask_count(graph->model));
    if (!mask) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    graph->layers[index].mask = mask;
    for (uint32_t r = 0; r < layer->mask_rules.count; r++) {
        const ossa_program_mask_rule *rule = &program->mask_rules[layer->mask_rules.first + r];
        const char *name = ossa_program_text(program, rule->name);
        uint32_t joint = rule->is_curve ? OSSA_NONE : ossa_model_find_joint(graph->model, name);
        if (joint != OSSA_NONE) {
            ossa_mask_set_subtree(graph->model, joint, rule->weight, rule->falloff, mask);
        } else if (!rule->is_curve ||
                   !ossa_mask_set_curves(graph->model, name, rule->weight, mask)) {
            return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                             "layer \"%s\": the mask's %s \"%s\" is not in the model",
                             ossa_program_state_name(program, layer->states.first),
                             rule->is_curve ? "curve" : "joint", name);
        }
    }
    return OSSA_OK;
}

static ossa_result bind_reference(ossa_graph *graph, uint32_t index, ossa_report *report) {
    const ossa_program_layer *layer = &graph->program.layers[index];
    ossa_pose *pose =
        ossa_pose_init(graph->model, ossa_arena_allocate(&graph->arena, 1, graph->pose_size));
    if (!pose) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    graph->layers[index].reference = pose;
    if (layer->reference_clip != OSSA_NONE) {
        const ossa_context same_everywhere = {.isa = OSSA_ISA_SCALAR};
        const ossa_clip *clip = graph->clips[layer->reference_clip].clip;
        ossa_sample(&same_everywhere, graph->model, clip, layer->reference_time, pose);
        ossa_root_remove(graph->model, clip, graph->root, layer->reference_time, pose);
    }
    return OSSA_OK;
}

static bool inertializes(const ossa_program *program, ossa_run transitions) {
    for (uint32_t t = 0; t < transitions.count; t++) {
        if (program->transitions[transitions.first + t].flags & OSSA_INERTIALIZE) {
            return true;
        }
    }
    return false;
}

static ossa_result bind_layers(ossa_graph *graph, ossa_report *report) {
    graph->layers = OSSA_ARENA_NEW(&graph->arena, ossa_bound_layer, graph->layer_count);
    if (!graph->layers) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    graph->animator_size = ossa_animator_size_without_poses(graph);
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        const ossa_program_layer *layer = &graph->program.layers[l];
        ossa_bound_layer *bound = &graph->layers[l];
        if (layer->mask_rules.count > 0) {
            OSSA_TRY(bind_mask(graph, l, report));
        }
        if (layer->additive) {
            OSSA_TRY(bind_reference(graph, l, report));
        } else if (graph->root.joint != OSSA_NONE) {
            bound->root_share = bound->mask ? bound->mask[graph->root.joint] : 1;
        }
        if (inertializes(&graph->program, layer->transitions)) {
            bound->inertia = ossa_round_up(graph->animator_size, OSSA_CACHE_LINE);
            graph->animator_size = bound->inertia + 2 * graph->pose_size;
        }
    }
    return OSSA_OK;
}

static ossa_result bind(ossa_graph *graph, const ossa_bytes *program,
                        const ossa_graph_options *options, ossa_report *report) {
    OSSA_TRY(copy_program(graph, program, report));
    OSSA_TRY(bind_root(graph, options->root, report));
    OSSA_TRY(ossa_bind_clips(graph, options, report));
    OSSA_TRY(ossa_bind_states(graph, report));
    OSSA_TRY(bind_mirror(graph, options, report));
    graph->scratch = ossa_plan_scratch(graph);
    return bind_layers(graph, report);
}

ossa_result ossa_graph_create(const ossa_model *model, const ossa_bytes *program,
                              const ossa_graph_options *given, ossa_graph **graph,
                              ossa_report *report) {
    *graph = NULL;
    ossa_graph_options options = ossa_graph_defaults();
    OSSA_TRY(ossa_read_options(given, &options, sizeof options, report));
    ossa_graph *made = ossa_allocate(&options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->arena.allocator = options.allocator;
    made->model = model;
    made->pose_size = ossa_pose_size(model);
    ossa_result result = bind(made, program, &options, report);
    if (result == OSSA_OK) {
        *graph = made;
    } else {
        ossa_graph_destroy(made);
    }
    return result;
}

void ossa_graph_destroy(ossa_graph *graph) {
    if (graph) {
        ossa_allocator allocator = graph->arena.allocator;
        ossa_mirror_destroy(graph->own_mirror);
        ossa_arena_release(&graph->arena);
        ossa_release(&allocator, graph);
    }
}
