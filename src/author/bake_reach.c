// How far the meshes reach: around the whole rest pose, around each joint and subtree, and
// along each morph.
#include "author/bake_plan.h"
#include "author/scene.h"
#include <ossa/constraints.h>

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

// Notes that a slot's joint carries this box of the mesh.
static void carry(ossa_bake_plan *plan, const ossa_scene_skin *skin, uint32_t slot, ossa_bounds box,
                  float morph_length) {
    ossa_matrix bind = ossa_inverse_bind(skin, slot);
    ossa_joint_reach *reach = &plan->joint_reach[plan->joint_of_node[skin->nodes[slot]]];
    ossa_bounds morphed = ossa_bounds_transform(widen(box, morph_length), &bind);
    reach->box = ossa_bounds_union(reach->box, morphed);
    if (morph_length > 0) {
        reach->morph_scale = fmaxf(reach->morph_scale, ossa_largest_scale(&bind));
    }
}

// Notes that this box of the rest pose, in the world, moves with a slot's joint.
static void show(ossa_bake_plan *plan, const ossa_scene_skin *skin, uint32_t slot,
                 ossa_bounds posed) {
    ossa_subtree *subtree = &plan->subtrees[plan->joint_of_node[skin->nodes[slot]]];
    subtree->meshes = ossa_bounds_union(subtree->meshes, posed);
}

// `morphed` has the positions with the rest pose's morph weights applied.
static void visit_vertices(ossa_bake_plan *plan, const ossa_planned_mesh *mesh,
                           const ossa_scene_primitive *primitive, const ossa_vec3 *morphed,
                           float morph_length) {
    const ossa_scene_skin *skin = &plan->skins[mesh->skin];
    size_t count = mesh->rigid ? 1 : primitive->influence_count;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        const uint16_t *slots = mesh->rigid ? &(uint16_t){0} : primitive->slots + v * count;
        const float *weights = mesh->rigid ? &(float){1} : primitive->weights + v * count;
        ossa_bounds point = {primitive->positions[v], primitive->positions[v]};
        ossa_vec3 posed = {0, 0, 0};
        for (size_t i = 0; i < count; i++) {
            if (weights[i] > 0) {
                ossa_matrix bind = ossa_inverse_bind(skin, slots[i]);
                ossa_vec3 local = ossa_matrix_apply_point(&bind, morphed[v]);
                const ossa_matrix *world = &plan->rest_worlds[skin->nodes[slots[i]]];
                posed =
                    ossa_vec3_add_scaled(posed, ossa_matrix_apply_point(world, local), weights[i]);
            }
        }
        for (size_t i = 0; i < count; i++) {
            if (weights[i] > 0) {
                carry(plan, skin, slots[i], point, morph_length);
                show(plan, skin, slots[i], (ossa_bounds){posed, posed});
            }
        }
    }
}

static bool visit_morphed_vertices(ossa_bake_plan *plan, const ossa_planned_mesh *mesh,
                                   const ossa_scene_primitive *primitive, float morph_length) {
    ossa_vec3 *morphed =
        ossa_allocate(&plan->arena.allocator, primitive->vertex_count, sizeof *morphed);
    if (!morphed) {
        return false;
    }
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        morphed[v] = primitive->positions[v];
    }
    for (uint32_t m = 0; m < primitive->morph_count; m++) {
        const ossa_scene_morph *morph = &primitive->morphs[m];
        float weight = plan->rest_curves[plan->first_curve_of_node[mesh->node] + m];
        for (uint32_t i = 0; weight != 0 && morph->positions && i < morph->count; i++) {
            uint32_t v = morph->vertices ? morph->vertices[i] : i;
            morphed[v] = ossa_vec3_add_scaled(morphed[v], morph->positions[i], weight);
        }
    }
    visit_vertices(plan, mesh, primitive, morphed, morph_length);
    ossa_release(&plan->arena.allocator, morphed);
    return true;
}

static void visit_box(ossa_bake_plan *plan, const ossa_planned_mesh *mesh,
                      const primitive_reach *reach, float rest_offset) {
    const ossa_scene_skin *skin = &plan->skins[mesh->skin];
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        ossa_matrix bind = ossa_inverse_bind(skin, slot);
        ossa_matrix posed = ossa_matrix_mul(&plan->rest_worlds[skin->nodes[slot]], &bind);
        carry(plan, skin, slot, reach->box, reach->morph_length);
        show(plan, skin, slot, ossa_bounds_transform(widen(reach->box, rest_offset), &posed));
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
        const float *weights = plan->rest_curves + plan->first_curve_of_node[mesh->node];
        float rest_offset = 0; // the furthest that the rest pose's morphs may move a vertex
        for (uint32_t morph = 0; morph < primitive->morph_count; morph++) {
            lengths[morph] = fmaxf(lengths[morph], reach->morph_lengths[morph]);
            rest_offset += fabsf(weights[morph]) * reach->morph_lengths[morph];
            visited += weights[morph] != 0 ? primitive->morphs[morph].count : 0;
        }
        if (!by_vertices) {
            visit_box(plan, mesh, reach, rest_offset);
        } else if (rest_offset == 0) {
            visit_vertices(plan, mesh, primitive, primitive->positions, reach->morph_length);
        } else if (!visit_morphed_vertices(plan, mesh, primitive, reach->morph_length)) {
            return OSSA_OUT_OF_MEMORY(report);
        }
    }
    return OSSA_OK;
}

static void gather_subtrees(ossa_bake_plan *plan) {
    const ossa_scene *scene = plan->scene;
    ossa_bounds meshes = ossa_bounds_empty(), joints = ossa_bounds_empty();
    for (uint32_t joint = scene->node_count; joint-- > 0;) {
        ossa_subtree *own = &plan->subtrees[joint];
        ossa_bounds box = plan->joint_reach[joint].box;
        if (!ossa_bounds_is_empty(box)) {
            ossa_vec3 corner = ossa_vec3_max(box.max, ossa_vec3_scale(box.min, -1));
            own->radius = fmaxf(own->radius, ossa_vec3_length(corner));
        }
        meshes = ossa_bounds_union(meshes, own->meshes);
        joints = ossa_bounds_union(joints, own->joints);
        if (plan->parents[joint] != OSSA_NONE) {
            ossa_subtree *above = &plan->subtrees[plan->parents[joint]];
            ossa_transform rest = scene->nodes[plan->node_of_joint[joint]].rest;
            ossa_matrix local = ossa_matrix_from_transform(rest);
            above->end = ossa_max_u32(above->end, own->end);
            above->radius = fmaxf(above->radius, ossa_vec3_length(rest.translation) +
                                                     ossa_largest_scale(&local) * own->radius);
            above->meshes = ossa_bounds_union(above->meshes, own->meshes);
            above->joints = ossa_bounds_union(above->joints, own->joints);
        }
    }
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        for (uint32_t slot = 0; slot < scene->skins[s].slot_count; slot++) {
            plan->subtrees[plan->joint_of_node[scene->skins[s].nodes[slot]]].is_bone = true;
        }
    }
    plan->rest_bounds = ossa_bounds_is_empty(meshes) ? joints : meshes;
}

// An error in a constraint's source turns all that hangs from the constrained node.
static void carry_constrained(ossa_bake_plan *plan) {
    const ossa_scene *scene = plan->scene;
    uint32_t index = ossa_scene_find_attachment(scene, OSSA_CONSTRAINTS_TAG);
    ossa_constraint_setup setup;
    if (index == OSSA_NONE ||
        ossa_constraint_setup_unpack(&scene->attachments[index], &setup, NULL) != OSSA_OK) {
        return;
    }
    for (const ossa_constraint *c = setup.constraints; c < setup.constraints + setup.count; c++) {
        if (c->node >= scene->node_count || c->source >= scene->node_count) {
            continue;
        }
        const ossa_subtree *follower = &plan->subtrees[plan->joint_of_node[c->node]];
        uint32_t source = plan->joint_of_node[c->source];
        ossa_bounds *box = &plan->joint_reach[source].box, *moved = &plan->subtrees[source].meshes;
        if (c->kind != OSSA_CONSTRAINT_AIM && follower->radius > 0) {
            *box = ossa_bounds_union(*box,
                                     widen((ossa_bounds){{0, 0, 0}, {0, 0, 0}}, follower->radius));
        }
        *moved = ossa_bounds_union(*moved, follower->meshes);
    }
    gather_subtrees(plan);
}

ossa_result ossa_measure_reach(ossa_bake_plan *plan, ossa_report *report) {
    const ossa_scene *scene = plan->scene;
    plan->joint_reach = OSSA_ARENA_NEW(&plan->arena, ossa_joint_reach, scene->node_count);
    plan->subtrees = OSSA_ARENA_NEW(&plan->arena, ossa_subtree, scene->node_count);
    plan->morph_lengths = OSSA_ARENA_NEW(&plan->arena, float, plan->curve_count);
    primitive_reach **by_mesh = OSSA_ARENA_NEW(&plan->arena, primitive_reach *, scene->mesh_count);
    for (uint32_t m = 0; by_mesh && m < scene->mesh_count; m++) {
        by_mesh[m] =
            OSSA_ARENA_NEW(&plan->arena, primitive_reach, scene->meshes[m].primitive_count);
    }
    if (plan->arena.failed || !by_mesh) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t joint = 0; joint < scene->node_count; joint++) {
        ossa_vec3 origin = ossa_matrix_column(&plan->rest_worlds[plan->node_of_joint[joint]], 3);
        plan->joint_reach[joint].box = ossa_bounds_empty();
        plan->subtrees[joint] = (ossa_subtree){
            .end = joint + 1, .meshes = ossa_bounds_empty(), .joints = {origin, origin}};
    }
    OSSA_TRY(visit_meshes(plan, by_mesh, report));
    gather_subtrees(plan);
    carry_constrained(plan);
    return OSSA_OK;
}
