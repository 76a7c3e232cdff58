#include "asset/rig_names.h"

#include <ossa/mesh.h>

ossa_rig_names ossa_model_names(const ossa_model *model, ossa_arena *arena) {
    uint32_t joint_count = ossa_model_joint_count(model);
    uint32_t curve_count = ossa_model_curve_count(model);
    ossa_name_entry *joints = OSSA_ARENA_NEW(arena, ossa_name_entry, joint_count);
    ossa_name_entry *curves = OSSA_ARENA_NEW(arena, ossa_name_entry, curve_count);
    if (!joints || !curves) {
        return (ossa_rig_names){0};
    }
    for (uint32_t j = 0; j < joint_count; j++) {
        ossa_joint_info joint = ossa_model_joint(model, j);
        joints[j] = (ossa_name_entry){joint.name, joint.parent, false};
    }
    for (uint32_t c = 0; c < curve_count; c++) {
        ossa_curve_info curve = ossa_model_curve(model, c);
        curves[c] = (ossa_name_entry){curve.name, curve.joint, false};
        if (curve.joint != OSSA_NONE) {
            joints[curve.joint].secondary = true; // which a file without meshes still shows
        }
    }
    for (uint32_t m = 0; m < ossa_model_mesh_count(model); m++) {
        joints[ossa_model_mesh(model, m).joint].secondary = true;
    }
    return (ossa_rig_names){joints, curves, joint_count, curve_count};
}
