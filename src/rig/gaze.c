// Setting up a gaze: which joints turn, and which way the head looks.
#include "rig/posture.h"
#include "rig/retarget/figure.h"

static ossa_gaze make_gaze(ossa_posture posture, const ossa_gaze_joint *joints,
                           uint32_t joint_count) {
    uint32_t head = joint_count > 0 ? joints[joint_count - 1].joint : OSSA_NONE;
    ossa_matrix standing = ossa_posture_matrix(&posture, head), into_head;
    ossa_matrix_invert(&standing, &into_head);
    return (ossa_gaze){.joints = joints,
                       .joint_count = joint_count,
                       .forward =
                           ossa_direction(ossa_matrix_apply_vector(&into_head, posture.facing)),
                       .up = ossa_direction(ossa_matrix_apply_vector(&into_head, posture.up))};
}

ossa_gaze ossa_gaze_of(const ossa_model *model, const ossa_gaze_joint *joints,
                       uint32_t joint_count) {
    return make_gaze(ossa_rest_posture(model), joints, joint_count);
}

static ossa_gaze gaze_of_humanoid(const ossa_model *model, const ossa_humanoid *body,
                                  ossa_gaze_joint *joints) {
    const ossa_gaze_joint usual[] = {{body->chest, 1, 0.3f},
                                     {body->neck, 1.5f, 0.5f},
                                     {body->head, 2, body->neck == OSSA_NONE ? 1.2f : 0.7f}};
    uint32_t count = 0;
    for (size_t i = 0; i < OSSA_COUNT_OF(usual); i++) {
        if (usual[i].joint != OSSA_NONE) {
            joints[count++] = usual[i];
        }
    }
    return make_gaze(ossa_humanoid_posture(model, body), joints, count);
}

static uint32_t find_head(const ossa_figure *figure) {
    uint32_t head = OSSA_NONE;
    for (uint32_t joint = figure->joint_count; joint-- > 0;) {
        const ossa_joint_name *name = &figure->names[joint];
        if (ossa_name_has(name, "head skull") && !ossa_name_is_helper(name) &&
            (head == OSSA_NONE || figure->skinned[joint] >= figure->skinned[head])) {
            head = joint;
        }
    }
    return head;
}

// The neck is what lies above the head before a limb branches off.
static ossa_gaze gaze_of_animal(const ossa_figure *figure, uint32_t head, ossa_gaze_joint *joints) {
    uint32_t count = 1;
    for (uint32_t top = head; count < OSSA_MAX_FOUND_GAZE_JOINTS; count++) {
        uint32_t parent = figure->parents[top];
        if (parent == OSSA_NONE || figure->parents[parent] == OSSA_NONE ||
            figure->ends[parent] - parent > figure->ends[top] - top + 3) {
            break;
        }
        top = parent;
    }
    for (uint32_t i = count, joint = head; i-- > 0; joint = figure->parents[joint]) {
        joints[i] = (ossa_gaze_joint){joint, 1, 1.6f / (float)count};
    }
    return ossa_gaze_of(figure->model, joints, count);
}

static ossa_result find_in(const ossa_figure *figure, ossa_gaze_joint *joints, ossa_gaze *gaze,
                           ossa_report *report) {
    ossa_humanoid body;
    if (ossa_recognise_humanoid(figure, &body) && body.head != OSSA_NONE) {
        *gaze = gaze_of_humanoid(figure->model, &body, joints);
        return OSSA_OK;
    }
    uint32_t head = find_head(figure);
    if (head == OSSA_NONE) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "no head was found: name a joint \"head\", or use ossa_gaze_of");
    }
    *gaze = gaze_of_animal(figure, head, joints);
    return OSSA_OK;
}

ossa_result ossa_find_gaze(const ossa_model *model, const ossa_allocator *allocator,
                           ossa_gaze_joint joints[OSSA_MAX_FOUND_GAZE_JOINTS], ossa_gaze *gaze,
                           ossa_report *report) {
    *gaze = (ossa_gaze){0};
    ossa_arena arena = {.allocator = allocator ? *allocator : (ossa_allocator){0}};
    ossa_figure figure;
    if (!ossa_figure_init(model, NULL, &arena, &figure)) {
        ossa_arena_release(&arena);
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_result result = find_in(&figure, joints, gaze, report);
    ossa_arena_release(&arena);
    return result;
}
