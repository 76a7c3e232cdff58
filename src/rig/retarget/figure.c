#include "rig/retarget/figure.h"

#include <ossa/mesh.h>

static float sign_of(float value) {
    return value < 0 ? -1.0f : 1.0f;
}

void ossa_figure_set_pose(ossa_figure *figure, const ossa_pose *pose) {
    ossa_matrix placement = ossa_figure_placement(figure);
    ossa_vec3 *signs = figure->signs;
    figure->pose = pose;
    ossa_compose(&(ossa_context){.isa = OSSA_ISA_SCALAR}, figure->model, pose, &placement,
                 figure->matrices);
    for (uint32_t joint = 0; joint < figure->joint_count; joint++) {
        uint32_t parent = figure->parents[joint];
        ossa_transform local = ossa_pose_joint(figure->pose, joint);
        ossa_vec3 above = parent == OSSA_NONE ? (ossa_vec3){1, 1, 1} : signs[parent];
        ossa_vec3 own = {sign_of(local.scale.x), sign_of(local.scale.y), sign_of(local.scale.z)};
        signs[joint] = ossa_vec3_mul(above, own);
        figure->mirrors[joint] = ossa_vec3_scale(above, above.x * above.y * above.z);
        ossa_quat rotation = ossa_mirror_rotation(local.rotation, figure->mirrors[joint]);
        figure->rotations[joint] = ossa_unit_quat(ossa_quat_mul(
            parent == OSSA_NONE ? figure->upright : figure->rotations[parent], rotation));
    }
}

static void mark_skinned(ossa_figure *figure) {
    const ossa_model *model = figure->model;
    uint32_t latest = OSSA_NONE;
    for (uint32_t m = 0; m < ossa_model_mesh_count(model); m++) {
        ossa_mesh_info mesh = ossa_model_mesh(model, m);
        ossa_skin_info skin = ossa_model_skin(model, mesh.skin);
        for (uint32_t s = 0; !mesh.rigid && mesh.skin != latest && s < skin.slot_count; s++) {
            figure->skinned[skin.joints[s]] = true;
        }
        latest = mesh.skin;
    }
}

bool ossa_figure_init(const ossa_model *model, const ossa_pose *pose, ossa_arena *arena,
                      ossa_figure *figure) {
    uint32_t count = ossa_model_joint_count(model);
    *figure = (ossa_figure){.model = model, .joint_count = count, .upright = ossa_quat_identity()};
    figure->pose =
        pose ? pose : ossa_pose_init(model, ossa_arena_allocate(arena, 1, ossa_pose_size(model)));
    figure->parents = ossa_model_parents(model);
    figure->ends = OSSA_ARENA_NEW(arena, uint32_t, count);
    figure->names = OSSA_ARENA_NEW(arena, ossa_joint_name, count);
    figure->skinned = OSSA_ARENA_NEW(arena, bool, count);
    figure->matrices = OSSA_ARENA_NEW(arena, ossa_matrix, count);
    figure->rotations = OSSA_ARENA_NEW(arena, ossa_quat, count);
    figure->mirrors = OSSA_ARENA_NEW(arena, ossa_vec3, count);
    figure->signs = OSSA_ARENA_NEW(arena, ossa_vec3, count);
    if (arena->failed) {
        return false;
    }
    for (uint32_t joint = count; joint-- > 0;) {
        uint32_t parent = figure->parents[joint];
        figure->names[joint] = ossa_parse_joint_name(ossa_model_joint(model, joint).name);
        figure->ends[joint] = ossa_max_u32(figure->ends[joint], joint + 1);
        if (parent != OSSA_NONE) {
            figure->ends[parent] = ossa_max_u32(figure->ends[parent], figure->ends[joint]);
        }
    }
    ossa_figure_set_pose(figure, figure->pose);
    mark_skinned(figure);
    return true;
}

uint32_t ossa_common_ancestor(const ossa_figure *figure, uint32_t a, uint32_t b) {
    while (a != OSSA_NONE && a != b && !ossa_figure_is_below(figure, b, a)) {
        a = figure->parents[a];
    }
    return a;
}

uint32_t ossa_child_toward(const ossa_figure *figure, uint32_t ancestor, uint32_t joint) {
    if (!ossa_figure_is_below(figure, joint, ancestor)) {
        return OSSA_NONE;
    }
    while (figure->parents[joint] != ancestor) {
        joint = figure->parents[joint];
    }
    return joint;
}
