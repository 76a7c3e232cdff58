// From an animator to its pose.
#include "base/options.h"
#include "play/graph/animator.h"
#include "pose/animate.h"

#include <string.h>

// The work poses. Inertializing has the first three; it never runs while layers are combined.
enum { LAYER_POSE, CROWD_POSE, MIRRORED_POSE = OSSA_WORK_POSES - 1 };

#define LEAST_WEIGHT 1e-20f

float ossa_machine_coverage(const ossa_graph *graph, const ossa_machine *machine) {
    if (machine->track_count == 1) {
        return ossa_state_is_empty(graph, machine->tracks[0].state) ? 0 : 1;
    }
    float weights[OSSA_MAX_ACTIVE_STATES];
    ossa_track_weights(graph, machine, 0, weights);
    float playing = 0, empty = 0;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        *(ossa_state_is_empty(graph, machine->tracks[t].state) ? &empty : &playing) += weights[t];
    }
    return empty > 0 ? playing : 1;
}

// Lists a layer's plain clips, or its mirrored ones, in an empty recipe. Returns their weight.
static float gather(const ossa_workspace *work, const ossa_machine *machine, const float *values,
                    bool mirrored, ossa_recipe *recipe) {
    const ossa_graph *graph = work->graph;
    float weights[OSSA_MAX_ACTIVE_STATES], total = 0, held[OSSA_HELD_FLOATS] = {0};
    uint32_t sample_count = 0;
    ossa_track_weights(graph, machine, 0, weights);
    for (uint32_t t = 0; t < machine->track_count; t++) {
        uint32_t count = ossa_weigh_motions(graph, machine->tracks[t].state, values, work->clips);
        for (uint32_t c = 0; c < count; c++) {
            const ossa_bound_motion *motion = work->clips[c].motion;
            float weight = weights[t] * work->clips[c].weight;
            if (motion->mirrored != mirrored || !(weight > LEAST_WEIGHT)) {
                continue;
            }
            float time = ossa_track_time(graph, &machine->tracks[t], motion);
            work->samples[sample_count++] = (ossa_clip_layer){motion->clip->clip, time, weight};
            total += weight;
            if (graph->root.joint != OSSA_NONE) {
                ossa_root_track_add_held(&motion->clip->root, time, weight, held);
            }
        }
    }
    recipe->layers = work->samples;
    recipe->layer_count = sample_count;
    recipe->held_joint = sample_count > 0 ? graph->root.joint : OSSA_NONE;
    for (int i = 0; sample_count > 0 && i < OSSA_HELD_FLOATS; i++) {
        recipe->held[i] = held[i] / total;
    }
    return total;
}

static void sample_recipe(const ossa_workspace *work, const ossa_recipe *recipe, ossa_pose *pose) {
    ossa_sample_layers(work->context, work->graph->model, recipe->layers, recipe->layer_count, pose,
                       work->for_sampling);
    if (recipe->held_joint != OSSA_NONE) {
        const float *held = recipe->held;
        ossa_transform local = ossa_pose_joint(pose, recipe->held_joint);
        local.rotation = ossa_quat_normalize((ossa_quat){held[0], held[1], held[2], held[3]});
        local.translation = (ossa_vec3){held[4], held[5], held[6]};
        ossa_pose_set_joint(pose, recipe->held_joint, local);
    }
}

// The offset follows the cubic that starts with its momentum and ends at nothing, without speed.
static void add_inertia(const ossa_workspace *work, ossa_inertia inertia,
                        const ossa_machine *machine, ossa_pose *pose) {
    float duration = work->graph->program.transitions[machine->inertia_transition].duration;
    float progress = machine->inertia_age / duration;
    float coasted = machine->inertia_age * (1 - progress) * (1 - progress);
    ossa_pose_layer offset = {inertia.offset, 1 - ossa_smoothstep(progress), NULL};
    ossa_pose_layer momentum = {inertia.momentum, coasted / OSSA_MOMENTUM_SECONDS, NULL};
    ossa_blend_add(work->context, &offset, pose);
    ossa_blend_add(work->context, &momentum, pose);
}

void ossa_machine_pose(const ossa_workspace *work, const ossa_animator *animator, uint32_t layer,
                       const ossa_machine *machine, ossa_pose *pose) {
    const ossa_graph *graph = work->graph;
    const float *values = ossa_animator_values(graph, animator);
    ossa_recipe recipe = {0};
    float plain = gather(work, machine, values, false, &recipe);
    sample_recipe(work, &recipe, pose);
    float mirrored = graph->mirror ? gather(work, machine, values, true, &recipe) : 0;
    if (mirrored > 0) {
        ossa_pose *other = ossa_workspace_pose(work, MIRRORED_POSE);
        sample_recipe(work, &recipe, other);
        ossa_mirror_pose(graph->mirror, other);
        ossa_pose_layer share = {other, mirrored / (plain + mirrored), NULL};
        ossa_blend_override(work->context, &share, pose);
    }
    if (machine->inertia_transition != OSSA_NO_TRANSITION) {
        add_inertia(work, ossa_animator_inertia(graph, animator, layer), machine, pose);
    }
}

static void pose_a_moment_later(const ossa_workspace *work, const ossa_animator *animator,
                                uint32_t layer, ossa_machine machine, ossa_pose *pose) {
    const float *values = ossa_animator_values(work->graph, animator);
    ossa_machine_plan(work->graph, &machine, values, 0, work->plans, work->clips);
    ossa_machine_move(work->graph, &machine, work->plans, OSSA_MOMENTUM_SECONDS);
    ossa_machine_pose(work, animator, layer, &machine, pose);
}

// A pose follows from the machine alone, so the old speed needs no history of earlier frames, and
// does not depend on their length.
void ossa_inertialize(const ossa_workspace *work, ossa_animator *animator, uint32_t layer,
                      const ossa_machine *before) {
    ossa_machine *machine = &animator->machines[layer];
    ossa_pose *offset = ossa_workspace_pose(work, 0);
    ossa_pose *momentum = ossa_workspace_pose(work, 1);
    ossa_pose *target = ossa_workspace_pose(work, 2);

    ossa_machine_pose(work, animator, layer, before, offset);
    ossa_machine_pose(work, animator, layer, machine, target);
    ossa_blend_subtract(work->context, target, offset);

    pose_a_moment_later(work, animator, layer, *before, momentum);
    pose_a_moment_later(work, animator, layer, *machine, target);
    ossa_blend_add(work->context, &(ossa_pose_layer){offset, 1, NULL}, target);
    ossa_blend_subtract(work->context, target, momentum);

    ossa_inertia inertia = ossa_animator_inertia(work->graph, animator, layer);
    memcpy(inertia.offset, offset, work->graph->pose_size);
    memcpy(inertia.momentum, momentum, work->graph->pose_size);
    machine->inertia_transition = machine->tracks[0].transition;
}

static float shown_weight(const ossa_graph *graph, const ossa_animator *animator, uint32_t layer) {
    return ossa_layer_weight(graph, layer, ossa_animator_values(graph, animator)) *
           ossa_machine_coverage(graph, &animator->machines[layer]);
}

static bool hides_those_below(const ossa_bound_layer *layer, float weight) {
    return weight == 1 && !layer->mask && !layer->reference;
}

static void combine_layers(const ossa_workspace *work, const ossa_animator *animator,
                           ossa_pose *pose) {
    const ossa_graph *graph = work->graph;
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        const ossa_bound_layer *layer = &graph->layers[l];
        const ossa_machine *machine = &animator->machines[l];
        float weight = shown_weight(graph, animator, l);
        if (hides_those_below(layer, weight)) {
            ossa_machine_pose(work, animator, l, machine, pose);
            continue;
        }
        if (l == 0) {
            ossa_pose_init(graph->model, pose);
        }
        if (!(weight > 0)) {
            continue;
        }
        ossa_pose *own = ossa_workspace_pose(work, LAYER_POSE);
        ossa_machine_pose(work, animator, l, machine, own);
        ossa_pose_layer blend = {own, weight, layer->mask};
        if (layer->reference) {
            ossa_blend_subtract(work->context, layer->reference, own);
            ossa_blend_add(work->context, &blend, pose);
        } else {
            ossa_blend_override(work->context, &blend, pose);
        }
    }
}

void ossa_animator_pose(const ossa_context *context, const ossa_graph *graph,
                        const ossa_animator *animator, ossa_pose *pose, void *scratch) {
    ossa_workspace work = ossa_workspace_of(context, graph, scratch);
    combine_layers(&work, animator, pose);
}

// The machine whose blended clips are the whole pose, as they are in most frames; or NULL.
static const ossa_machine *plain_machine(const ossa_graph *graph, const ossa_animator *animator) {
    uint32_t layer = graph->layer_count - 1;
    float weight = shown_weight(graph, animator, layer);
    while (weight == 0 && layer > 0) {
        weight = shown_weight(graph, animator, --layer);
    }
    const ossa_machine *machine = &animator->machines[layer];
    bool plain = hides_those_below(&graph->layers[layer], weight) &&
                 machine->inertia_transition == OSSA_NO_TRANSITION;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        plain &= !graph->states[machine->tracks[t].state].has_mirrored;
    }
    return plain ? machine : NULL;
}

typedef struct crowd {
    ossa_workspace work;
    const uint8_t *animators;
    ossa_pose *pose;
} crowd;

static void write_recipe(const void *user, size_t character, ossa_recipe *recipe) {
    const crowd *all = user;
    const ossa_graph *graph = all->work.graph;
    const void *animator = all->animators + character * graph->animator_size;
    const ossa_machine *machine = plain_machine(graph, animator);
    if (machine) {
        gather(&all->work, machine, ossa_animator_values(graph, animator), false, recipe);
    } else {
        combine_layers(&all->work, animator, all->pose);
        recipe->pose = all->pose;
    }
}

void ossa_animate_graph(const ossa_context *context, const ossa_graph *graph, const void *animators,
                        const ossa_batch *batch, uint32_t first, uint32_t count, void *scratch) {
    ossa_batch whole = ossa_batch_defaults();
    if (ossa_read_options(batch, &whole, sizeof whole, NULL) != OSSA_OK) {
        return;
    }
    crowd all = {.work = ossa_workspace_of(context, graph, scratch), .animators = animators};
    all.pose = ossa_workspace_pose(&all.work, CROWD_POSE);
    ossa_animate_recipes(context, graph->model, &whole, first, count, write_recipe, &all,
                         all.work.for_batches);
}
