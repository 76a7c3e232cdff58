// Numbers a scene's joints, curves, skins and meshes as its model will have them.
#include "author/bake_plan.h"

#include "asset/pose_layout.h"
#include "author/scene.h"
#include <string.h>

// Instancing multiplies what a small file describes, so the products have limits of their own.
enum { MAX_MESHES = 1 << 22 };

static ossa_result plan_joints(ossa_bake_plan *plan, ossa_report *report) {
    const ossa_scene *scene = plan->scene;
    if (scene->node_count > OSSA_MAX_JOINTS) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "nodes: there are %u; the limit is %d",
                         scene->node_count, OSSA_MAX_JOINTS);
    }
    plan->node_of_joint = OSSA_ARENA_NEW(&plan->arena, uint32_t, scene->node_count);
    plan->joint_of_node = OSSA_ARENA_NEW(&plan->arena, uint32_t, scene->node_count);
    plan->parents = OSSA_ARENA_NEW(&plan->arena, uint32_t, scene->node_count);
    plan->rest_worlds = OSSA_ARENA_NEW(&plan->arena, ossa_matrix, scene->node_count);
    if (plan->arena.failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    OSSA_TRY(ossa_scene_sort_nodes(scene, plan->node_of_joint, report));
    for (uint32_t joint = 0; joint < scene->node_count; joint++) {
        uint32_t node = plan->node_of_joint[joint], parent = scene->nodes[node].parent;
        plan->joint_of_node[node] = joint;
        plan->parents[joint] = parent == OSSA_NONE ? OSSA_NONE : plan->joint_of_node[parent];
    }
    return ossa_scene_compose(scene, NULL, plan->rest_worlds, report);
}

static ossa_result plan_curves(ossa_bake_plan *plan, ossa_report *report) {
    const ossa_scene *scene = plan->scene;
    uint64_t count = scene->curve_count;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        count += ossa_node_morph_count(scene, n);
    }
    if (count > OSSA_MAX_CURVES) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "nodes: together they have more than the limit of %d morph weights",
                         OSSA_MAX_CURVES);
    }
    plan->curve_count = (uint32_t)count;
    plan->first_curve_of_node = OSSA_ARENA_NEW(&plan->arena, uint32_t, scene->node_count);
    plan->rest_curves = OSSA_ARENA_NEW(&plan->arena, float, plan->curve_count);
    if (plan->arena.failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    uint32_t next = 0;
    for (uint32_t joint = 0; joint < scene->node_count; joint++) {
        uint32_t n = plan->node_of_joint[joint], morph_count = ossa_node_morph_count(scene, n);
        const ossa_scene_node *node = &scene->nodes[n];
        plan->first_curve_of_node[n] = next;
        if (morph_count > 0) {
            const float *weights = node->morph_weight_count
                                       ? node->morph_weights
                                       : scene->meshes[node->mesh].morph_weights;
            if (weights) {
                memcpy(plan->rest_curves + next, weights, morph_count * sizeof *weights);
            }
        }
        next += morph_count;
    }
    plan->first_named_curve = next;
    for (uint32_t c = 0; c < scene->curve_count; c++) {
        plan->rest_curves[next + c] = scene->curves[c].rest;
    }
    return OSSA_OK;
}

static uint32_t count_shown_primitives(const ossa_scene *scene, uint32_t n) {
    const ossa_scene_node *node = &scene->nodes[n];
    return node->hidden || node->mesh == OSSA_NONE ? 0 : scene->meshes[node->mesh].primitive_count;
}

static void plan_node_meshes(ossa_bake_plan *plan, uint32_t n) {
    const ossa_scene_node *node = &plan->scene->nodes[n];
    uint32_t rigid_skin = OSSA_NONE;
    for (uint32_t p = 0; p < count_shown_primitives(plan->scene, n); p++) {
        bool rigid = node->skin == OSSA_NONE ||
                     plan->scene->meshes[node->mesh].primitives[p].influence_count == 0;
        if (rigid && rigid_skin == OSSA_NONE) {
            rigid_skin = plan->skin_count++;
            const uint32_t *own_node = &plan->node_of_joint[plan->joint_of_node[n]];
            plan->skins[rigid_skin] = (ossa_scene_skin){node->name, 1, own_node, NULL};
        }
        plan->meshes[plan->mesh_count++] =
            (ossa_planned_mesh){n, p, rigid ? rigid_skin : node->skin, rigid};
    }
}

static ossa_result plan_meshes(ossa_bake_plan *plan, ossa_report *report) {
    const ossa_scene *scene = plan->scene;
    uint64_t count = 0;
    for (uint32_t n = 0; n < scene->node_count; n++) {
        count += count_shown_primitives(scene, n);
    }
    if (count > MAX_MESHES) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "nodes: together they show more than the limit of %d primitives",
                         MAX_MESHES);
    }
    plan->meshes = OSSA_ARENA_NEW(&plan->arena, ossa_planned_mesh, (size_t)count);
    plan->skins = OSSA_ARENA_NEW(&plan->arena, ossa_scene_skin, scene->skin_count + (size_t)count);
    if (plan->arena.failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (; plan->skin_count < scene->skin_count; plan->skin_count++) {
        plan->skins[plan->skin_count] = scene->skins[plan->skin_count];
    }
    for (uint32_t n = 0; n < scene->node_count; n++) {
        plan_node_meshes(plan, n);
    }
    return OSSA_OK;
}

ossa_result ossa_plan_bake(ossa_bake_plan *plan, ossa_report *report) {
    OSSA_TRY(plan_joints(plan, report));
    OSSA_TRY(plan_curves(plan, report));
    OSSA_TRY(plan_meshes(plan, report));
    return ossa_measure_reach(plan, report);
}
