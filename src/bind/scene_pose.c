// Recovers the bind pose from the inverse binds, and finds the skins that share joints.
#include "bind/scene.h"

#include <string.h>

static ossa_matrix inverse_bind(const ossa_scene_skin *skin, uint32_t slot) {
    return skin->inverse_binds ? skin->inverse_binds[slot] : ossa_matrix_identity();
}

// Takes the skin's meshes to where the slot's joint carries them.
static ossa_matrix carried_by(const ossa_bind_pose *pose, const ossa_scene_skin *skin,
                              uint32_t slot) {
    ossa_matrix inverse = inverse_bind(skin, slot);
    return ossa_matrix_mul(&pose->frames[skin->nodes[slot]], &inverse);
}

static bool turn_alike(const ossa_matrix *a, const ossa_matrix *b) {
    for (int axis = 0; axis < 3; axis++) {
        ossa_vec3 column = ossa_matrix_column(a, axis);
        if (ossa_vec3_distance(column, ossa_matrix_column(b, axis)) >
            0.01f * ossa_vec3_length(column)) {
            return false;
        }
    }
    return true;
}

// Keeps the scale and the nearest quarter turns.
static ossa_matrix squared_up(const ossa_matrix *m) {
    ossa_matrix square = {{{0}}};
    for (int column = 0; column < 3; column++) {
        int row = 0;
        for (int other = 1; other < 3; other++) {
            row = fabsf(m->m[other][column]) > fabsf(m->m[row][column]) ? other : row;
        }
        square.m[row][column] =
            copysignf(ossa_vec3_length(ossa_matrix_column(m, column)), m->m[row][column]);
    }
    return square;
}

// When a figure rests in its bind pose, all joints agree on where its meshes stand. When it rests
// in another, the first joint, which is usually the root, still shows the units and the way up.
static ossa_matrix place_first_skin(const ossa_bind_pose *pose, const ossa_scene_skin *skin) {
    ossa_matrix placement = carried_by(pose, skin, 0), unused;
    for (uint32_t slot = 1; slot < skin->slot_count; slot++) {
        ossa_matrix other = carried_by(pose, skin, slot);
        if (!turn_alike(&placement, &other)) {
            placement = squared_up(&placement);
            break;
        }
    }
    return ossa_matrix_invert(&placement, &unused) ? placement : ossa_matrix_identity();
}

static void add_skin(ossa_bind_pose *pose, uint32_t index, ossa_matrix placement, bool *placed) {
    const ossa_scene_skin *skin = &pose->scene->skins[index];
    pose->figure_of[index] = pose->figure_count;
    pose->placements[index] = placement;
    for (uint32_t slot = 0; slot < skin->slot_count; slot++) {
        ossa_matrix inverse = inverse_bind(skin, slot), bind;
        if (!placed[skin->nodes[slot]] && ossa_matrix_invert(&inverse, &bind)) {
            pose->frames[skin->nodes[slot]] = ossa_matrix_mul(&placement, &bind);
            placed[skin->nodes[slot]] = true;
        }
    }
}

// Each skin may have a space of its own, as quantised meshes do: a shared joint relates them.
static bool add_related_skins(ossa_bind_pose *pose, const bool *shown, bool *placed) {
    bool added = false;
    for (uint32_t s = 0; s < pose->scene->skin_count; s++) {
        const ossa_scene_skin *skin = &pose->scene->skins[s];
        for (uint32_t slot = 0;
             shown[s] && pose->figure_of[s] == OSSA_NONE && slot < skin->slot_count; slot++) {
            if (placed[skin->nodes[slot]]) {
                add_skin(pose, s, carried_by(pose, skin, slot), placed);
                added = true;
            }
        }
    }
    return added;
}

ossa_result ossa_find_bind_pose(ossa_bind_job *job, ossa_scene *scene, ossa_bind_pose *pose) {
    if (!scene) {
        return OSSA_FAIL(job->report, OSSA_ERROR_ARGUMENT, "a scene is missing");
    }
    OSSA_TRY(ossa_scene_validate(scene, job->report));
    *pose = (ossa_bind_pose){.scene = scene};
    pose->frames = OSSA_ARENA_NEW(&job->arena, ossa_matrix, scene->node_count);
    pose->placements = OSSA_ARENA_NEW(&job->arena, ossa_matrix, scene->skin_count);
    pose->figure_of = OSSA_ARENA_NEW(&job->arena, uint32_t, scene->skin_count);
    bool *shown = OSSA_ARENA_NEW(&job->arena, bool, scene->skin_count);
    bool *placed = OSSA_ARENA_NEW(&job->arena, bool, scene->node_count);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    OSSA_TRY(ossa_scene_compose(scene, NULL, pose->frames, job->report));
    memset(pose->figure_of, 0xFF, scene->skin_count * sizeof *pose->figure_of);
    for (uint32_t n = 0; n < scene->node_count; n++) {
        if (ossa_shows_mesh(&scene->nodes[n]) && scene->nodes[n].skin != OSSA_NONE) {
            shown[scene->nodes[n].skin] = true;
        }
    }
    for (uint32_t s = 0; s < scene->skin_count; s++) {
        if (shown[s] && pose->figure_of[s] == OSSA_NONE) {
            add_skin(pose, s, place_first_skin(pose, &scene->skins[s]), placed);
            while (add_related_skins(pose, shown, placed)) {
            }
            pose->figure_count++;
        }
    }
    return OSSA_OK;
}
