// From an animator to its pose.
#include "play/graph/animator.h"

#include <string.h>

// The work poses. Inertializing has the first three; it never runs while layers are combined.
enum { LAYER_POSE, CROWD_POSE, MIRRORED_POSE = OSSA_WORK_POSES - 1 };

float ossa_machine_coverage(const ossa_graph *graph, const ossa_machine *machine) {
    float weights[OSSA_MAX_ACTIVE_STATES];
    ossa_track_weights(graph, machine, 0, weights);
    float playing = 0, empty = 0;
    for (uint32_t t = 0; t < machine->track_count; t++) {
        *(ossa_state_is_empty(graph, machine->tracks[t].state) ? &empty : &playing) += weights[t];
    }
    return empty > 0 ? playing : 1;
}

// Clips that are sampled and blended in one go: a layer's plain ones, or its mirrored ones.
typedef struct clip_group {
    ossa_clip_layer *samples;
    uint32_t count;
    float weight;
    float root[OSSA_HELD_FLOATS];
} clip_group;

static clip_group gather(const ossa_workspace *work, const ossa_machine *machine,
                         const float *values, bool mirrored) {
    const ossa_graph *graph = work->graph;
    clip_group group = {.samples = work->samples};
    float weights[OSSA_MAX_ACTIVE_STATES];
    ossa_track_weights(graph, machine, 0, weights);
    for (uint32_t t = 0; t < machine->track_count; t++) {
        uint32_t count = ossa_weigh_motions(graph, machine->tracks[t].state, values, work->clips);
        for (uint32_t c = 0; c < count; c++) {
            const ossa_bound_motion *motion = work->clips[c].motion;
            float weight = weights[t] * work->clips[c].weight;
            if (motion->mirrored != mirrored || !(weight > 0)) {
                continue;
            }
            float time = ossa_track_time(graph, &machine->tracks[t], motion);
            group.samples[group.count++] = (ossa_clip_layer){motion->clip->clip, time, weight};
            group.weight += weight;
            if (graph->root.joint != OSSA_NONE) {
                ossa_root_track_add_held(&motion->clip->root, time, weight, group.root);
            }
        }
    }
    return group;
}

static void sample_group(const ossa_workspace *work, const clip_group *group, ossa_pose *pose) {
    const ossa_graph *graph = work->graph;
    ossa_sample_layers(work->context, graph->model, group->samples, group->count, pose, work->rest);
    if (graph->root.joint != OSSA_NONE && group->count > 0) {
        ossa_transform local = ossa_pose_joint(pose, graph->root.joint);
        const float *sum = group->root;
        local.translation = ossa_vec3_scale((ossa_vec3){sum[4], sum[5], sum[6]}, 1 / group->weight);
        local.rotation = ossa_quat_normalize((ossa_quat){sum[0], sum[1], sum[2], sum[3]});
        ossa_pose_set_joint(pose, graph->root.joint, local);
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
    clip_group plain = gather(work, machine, values, false);
    sample_group(work, &plain, pose);
    clip_group mirrored = graph->mirror ? gather(work, machine, values, true) : (clip_group){0};
    if (mirrored.count > 0) {
        ossa_pose *other = ossa_workspace_pose(work, MIRRORED_POSE);
        sample_group(work, &mirrored, other);
        ossa_mirror_pose(graph->mirror, other);
        ossa_pose_layer share = {other, mirrored.weight / (plain.weight + mirrored.weight), NULL};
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

static void combine_layers(const ossa_workspace *work, const ossa_animator *animator,
                           ossa_pose *pose) {
    const ossa_graph *graph = work->graph;
    const float *values = ossa_animator_values(graph, animator);
    for (uint32_t l = 0; l < graph->layer_count; l++) {
        const ossa_bound_layer *layer = &graph->layers[l];
        const ossa_machine *machine = &animator->machines[l];
        float weight = ossa_layer_weight(graph, l, values) * ossa_machine_coverage(graph, machine);
        if (weight == 1 && !layer->mask && !layer->reference) {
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

void ossa_animate_graph(const ossa_context *context, const ossa_graph *graph, const void *animators,
                        const ossa_batch *batch, uint32_t first, uint32_t count, void *scratch) {
    const ossa_model *model = graph->model;
    ossa_workspace work = ossa_workspace_of(context, graph, scratch);
    ossa_pose *pose = ossa_workspace_pose(&work, CROWD_POSE);
    size_t joint_count = ossa_model_joint_count(model), slot_count = ossa_model_slot_count(model);
    size_t curve_count = ossa_model_curve_count(model);
    for (size_t c = first; c < (size_t)first + count; c++) {
        combine_layers(&work, (const void *)((const uint8_t *)animators + c * graph->animator_size),
                       pose);
        if (batch->curves) {
            memcpy(batch->curves + c * curve_count, ossa_pose_curves(pose),
                   curve_count * sizeof(float));
        }
        ossa_matrix *joints = batch->joints ? batch->joints + c * joint_count : work.joints;
        ossa_compose(context, model, pose, batch->placements ? &batch->placements[c] : NULL,
                     joints);
        if (batch->palettes) {
            ossa_write_palette(context, model, joints, batch->palettes + c * slot_count);
        }
    }
}
