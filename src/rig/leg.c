// Finds a leg's sole in the rest pose.
#include "asset/mesh.h"
#include "rig/joints.h"
#include <ossa/feet.h>

// Grows a box, in the space that `into_foot` leads to, around the vertices that follow the foot.
static void add_skin(const ossa_model *model, uint32_t mesh, uint32_t ankle,
                     const ossa_matrix *into_foot, ossa_bounds *box) {
    const ossa_baked_geometry *geometry = ossa_geometry_of(model, ossa_find_mesh(model, mesh));
    const ossa_vec3_block *positions =
        OSSA_MESH_DATA(model, ossa_vec3_block, geometry->rest[OSSA_POSITIONS]);
    ossa_skin_info skin = ossa_model_skin(model, ossa_model_mesh(model, mesh).skin);
    uint32_t end = ossa_subtree_end(model, ankle), cached_slot = OSSA_NONE;
    ossa_matrix to_foot = *into_foot;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        ossa_influence heaviest;
        ossa_mesh_read_influences(model, mesh, vertex, &heaviest, 1);
        uint32_t joint = skin.joints[heaviest.slot];
        if (joint < ankle || joint >= end) {
            continue;
        }
        if (heaviest.slot != cached_slot) {
            cached_slot = heaviest.slot;
            to_foot = ossa_rest_matrix(model, joint);
            to_foot = ossa_matrix_mul(&to_foot, &skin.inverse_binds[heaviest.slot]);
            to_foot = ossa_matrix_mul(into_foot, &to_foot);
        }
        ossa_vec3 point = ossa_matrix_apply_point(&to_foot, ossa_block_get(positions, vertex));
        *box = ossa_bounds_add_point(*box, point);
    }
}

static ossa_vec3 within(const ossa_matrix *joint, ossa_vec3 point) {
    ossa_matrix inverse;
    ossa_matrix_invert(joint, &inverse);
    return ossa_matrix_apply_point(&inverse, point);
}

ossa_leg ossa_leg_of(const ossa_model *model, uint32_t ankle) {
    ossa_leg leg = {.limb = ossa_limb_of(model, ankle), .toes = ankle};
    if (leg.limb.root == OSSA_NONE) {
        return leg;
    }
    leg.toes += ossa_joint_is_below(model, ankle + 1, ankle);
    const ossa_matrix knee = ossa_rest_matrix(model, leg.limb.middle);
    const ossa_matrix foot = ossa_rest_matrix(model, ankle);
    const ossa_matrix toes = ossa_rest_matrix(model, leg.toes);

    // The foot's space is level, with the ankle at its origin and the toes along +Z.
    ossa_vec3 to_toes = ossa_vec3_sub(ossa_origin(&toes), ossa_origin(&foot));
    ossa_transform heading = {
        ossa_origin(&foot),
        ossa_quat_from_axis_angle((ossa_vec3){0, 1, 0}, ossa_atan2(to_toes.x, to_toes.z)),
        {1, 1, 1}};
    ossa_matrix out_of_foot = ossa_matrix_from_transform(heading), into_foot;
    ossa_matrix_invert(&out_of_foot, &into_foot);
    float ball = ossa_matrix_apply_vector(&into_foot, to_toes).z;

    ossa_bounds box = ossa_bounds_empty();
    for (uint32_t mesh = 0; mesh < ossa_model_mesh_count(model); mesh++) {
        add_skin(model, mesh, ankle, &into_foot, &box);
    }
    if (ossa_bounds_is_empty(box)) {
        float shin = ossa_vec3_distance(ossa_origin(&foot), ossa_origin(&knee));
        float lowest = ossa_min(ossa_model_rest_bounds(model).min.y - ossa_origin(&foot).y, 0);
        box = (ossa_bounds){{0, lowest, -0.12f * shin}, {0, 0, ossa_max(0.4f * shin, ball)}};
    }

    // Without toes to show the way, the foot points where it is longer.
    bool backward = ball == 0 && -box.min.z > box.max.z;
    float heel = backward ? box.max.z : box.min.z, tip = backward ? box.min.z : box.max.z;
    ball = ball == 0 ? ossa_lerp(heel, tip, 0.7f) : ball;
    float x = (box.min.x + box.max.x) / 2, y = box.min.y;
    leg.heel = within(&foot, ossa_matrix_apply_point(&out_of_foot, (ossa_vec3){x, y, heel}));
    leg.ball = within(&foot, ossa_matrix_apply_point(&out_of_foot, (ossa_vec3){x, y, ball}));
    ossa_vec3 edge = ossa_matrix_apply_point(&out_of_foot, (ossa_vec3){box.max.x, y, ball});
    leg.side = ossa_vec3_sub(within(&foot, edge), leg.ball);
    leg.tip = within(&toes, ossa_matrix_apply_point(&out_of_foot, (ossa_vec3){x, y, tip}));
    return leg;
}
