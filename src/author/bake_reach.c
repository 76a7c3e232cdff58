// How far the meshes reach: around the whole rest pose, around each joint, and along each morph.
#include "author/bake_plan.h"
#include "author/scene.h"

// Meshes that many nodes share are measured by their boxes once this many vertices have been
// visited, which keeps the work in proportion to the file.
static const uint64_t vertex_budget = 50000000;

typedef struct primitive_reach {
    bool known;
    ossa_bounds box;
    float *morph_lengths; // each morph's longest offset
    float morph_length;   // the longest of them
} primitive_reach;

static void measure_primitive(const ossa_scene_primitive *primitive, primitive_reach *reach) {
    reach->known = true;
    reach->box = ossa_bounds_empty();
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        reach->box = ossa_bounds_add_point(reach->box, primitive->positions[v]);
    }
    for (uint32_t m = 0; m < primitive->morph_count; m++) {
        const ossa_scene_morph *morph = &primitive->morphs[m];
        for (uint32_t i = 0; morph->positions && i < morph->count; i++) {
            float length = ossa_vec3_length(morph->positions[i]);
            reach->morph_lengths[m] = fmaxf(reach->morph_lengths[m], length);
        }
        reach->morph_length = fmaxf(reach->morph_length, reach->morph_lengths[m]);
    }
}

static ossa_bounds widen(ossa_bounds box, float margin) {
    ossa_vec3 by = {margin, margin, margin};
    return (ossa_bounds){ossa_vec3_sub(box.min, by), ossa_vec3_add(box.max, by)};
}

// Notes that a slot's joint carries this box of the mesh, and returns it in the joint's space.
static ossa_bounds carry(ossa_bake_plan *plan, const ossa_scene_skin *skin, uint32_t slot,
                         ossa_bounds box, float morph_length) {
    ossa_matrix bind = ossa_inverse_bind(skin, slot);
    ossa_joint_reach *reach = &plan->joint_reach[plan->joint_of_node[skin->nodes[slot]]];
    ossa_bounds morphed = ossa_bounds_transform(widen(box, morph_length), &bind);
    reach->box = ossa_bounds_union(reach->box, morphed);
    if (morph_length > 0) {
        reach->morph_scale = fmaxf(reach->morph_scale, ossa_largest_scale(&bind));
    }
    return ossa_bounds_transform(box, &bind);
}

static void visit_vertices(ossa_bake_plan *plan, const ossa_planned_mesh *mesh,
                           const ossa_scene_primitive *primitive, float morph_length) {
    const ossa_scene_skin *skin = &plan->skins[mesh->skin];
    size_t count = mesh->rigid ? 1 : primitive->influence_count;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        ossa_bounds point = {primitive->positions[v], primitive->positions[v]};
        ossa_vec3 posed = {0, 0, 0};
        for (size_t i = v * count; i < (v + 1) * count; i++) {
            uint32_t slot = mesh->rigid ? 0 : primitive->slots[i];
            float weight = mesh->rigid ? 1 : primitive->weights[i];
            if (weight > 0) {
                ossa_vec3 local = carry(plan, skin, slot, point, morph_length).min;
                const ossa_matrix *world = &plan->rest_worlds[skin->nodes[slot]];
                posed = ossa_vec3_add_scaled(posed, ossa_matrix_apply_point(world, local), weight);
            }
        }
        plan->rest_bounds = ossa_bounds_add_point(plan->rest_bounds, posed);
    }
}

static void visit_box(ossa_bake_plan *plan, const ossa_planned_mesh *mesh,
                      const primitive_reach *reach) {
    const ossa_scene_skin *skin = &plan->skins[mesh->skin];
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        ossa_bounds local = carry(plan, skin, slot, reach->box, reach->morph_length);
        ossa_bounds posed = ossa_bounds_transform(local, &plan->rest_worlds[skin->nodes[slot]]);
        plan->rest_bounds = ossa_bounds_union(plan->rest_bounds, posed);
    }
}

static ossa_result visit_meshes(ossa_bake_plan *plan, primitive_reach **by_mesh,
                                ossa_report *report) {
    uint64_t visited = 0;
    for (uint32_t m = 0; m < plan->mesh_count; m++) {
        const ossa_planned_mesh *mesh = &plan->meshes[m];
        uint32_t source = plan->scene->nodes[mesh->node].mesh;
        const ossa_scene_primitive *primitive =
            &plan->scene->meshes[source].primitives[mesh->primitive];
        primitive_reach *reach = &by_mesh[source][mesh->primitive];
        visited += primitive->vertex_count;
        bool by_vertices = !reach->known || visited < vertex_budget;
        if (!reach->known) {
            reach->morph_lengths = OSSA_ARENA_NEW(&plan->arena, float, primitive->morph_count);
            if (!reach->morph_lengths) {
                return OSSA_OUT_OF_MEMORY(report);
            }
            measure_primitive(primitive, reach);
        }
        float *lengths = plan->morph_lengths + plan->first_curve_of_node[mesh->node];
        for (uint32_t morph = 0; morph < primitive->morph_count; morph++) {
            lengths[morph] = fmaxf(lengths[morph], reach->morph_lengths[morph]);
        }
        if (by_vertices) {
            visit_vertices(plan, mesh, primitive, reach->morph_length);
        } else {
            visit_box(plan, mesh, reach);
        }
    }
    return OSSA_OK;
}

ossa_result ossa_measure_reach(ossa_bake_plan *plan, ossa_report *report) {
    const ossa_scene *scene = plan->scene;
    plan->joint_reach = OSSA_ARENA_NEW(&plan->arena, ossa_joint_reach, scene->node_count);
    plan->morph_lengths = OSSA_ARENA_NEW(&plan->arena, float, plan->curve_count);
    primitive_reach **by_mesh = OSSA_ARENA_NEW(&plan->arena, primitive_reach *, scene->mesh_count);
    for (uint32_t m = 0; by_mesh && m < scene->mesh_count; m++) {
        by_mesh[m] =
            OSSA_ARENA_NEW(&plan->arena, primitive_reach, scene->meshes[m].primitive_count);
    }
    if (plan->arena.failed || !by_mesh) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_bounds joint_bounds = ossa_bounds_empty();
    for (uint32_t n = 0; n < scene->node_count; n++) {
        plan->joint_reach[n].box = ossa_bounds_empty();
        joint_bounds =
            ossa_bounds_add_point(joint_bounds, ossa_matrix_column(&plan->rest_worlds[n], 3));
    }
    plan->rest_bounds = ossa_bounds_empty();
    OSSA_TRY(visit_meshes(plan, by_mesh, report));
    if (ossa_bounds_is_empty(plan->rest_bounds)) {
        plan->rest_bounds = joint_bounds;
    }
    return OSSA_OK;
}
