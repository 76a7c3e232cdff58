// Gives a scene's meshes a skin, on its own nodes or on a skeleton from another scene.
#include "bind/scene.h"

#include <string.h>

static ossa_result add_skin(ossa_bind_job *job, const ossa_bind_pose *pose, uint32_t node,
                            ossa_scene_skin skin, const ossa_matrix *frames, uint32_t *index) {
    ossa_matrix *inverse_binds = OSSA_ARENA_NEW(&job->arena, ossa_matrix, skin.slot_count);
    if (!inverse_binds) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    ossa_matrix placement = ossa_placement_of(pose, node), inverse;
    for (uint32_t slot = 0; slot < skin.slot_count; slot++) {
        if (!ossa_matrix_invert(&frames[slot], &inverse)) {
            return OSSA_FAIL(job->report, OSSA_ERROR_MALFORMED,
                             "the joint \"%s\" has zero scale, so nothing can be bound to it",
                             pose->scene->nodes[skin.nodes[slot]].name);
        }
        inverse_binds[slot] = ossa_matrix_mul(&inverse, &placement);
    }
    skin.inverse_binds = inverse_binds;
    *index = ossa_scene_add_skin(pose->scene, &skin);
    return ossa_scene_status(pose->scene, job->report);
}

// A skinned mesh ignores its node's transform, so that moves into the inverse binds. Neighbours
// that stand in the same place share a skin.
static ossa_result add_skins(ossa_bind_job *job, const ossa_figure *meshes, ossa_scene_skin skin,
                             const ossa_matrix *frames, uint32_t *skins) {
    ossa_matrix previous = {{{0}}};
    for (uint32_t p = 0; p < meshes->piece_count; p++) {
        ossa_matrix placement = ossa_placement_of(meshes->pose, meshes->pieces[p].node);
        if (p > 0 && memcmp(&placement, &previous, sizeof placement) == 0) {
            skins[p] = skins[p - 1];
        } else {
            OSSA_TRY(add_skin(job, meshes->pose, meshes->pieces[p].node, skin, frames, &skins[p]));
        }
        previous = placement;
    }
    return OSSA_OK;
}

ossa_result ossa_hang_meshes(ossa_bind_job *job, const ossa_figure *meshes, const uint32_t *nodes,
                             const ossa_matrix *frames, uint32_t joint_count) {
    uint32_t *skins = OSSA_ARENA_NEW(&job->arena, uint32_t, meshes->piece_count);
    if (!skins) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    ossa_scene_skin skin = {.name = "skin", .slot_count = joint_count, .nodes = nodes};
    OSSA_TRY(add_skins(job, meshes, skin, frames, skins));
    for (uint32_t p = 0; p < meshes->piece_count; p++) {
        meshes->pose->scene->nodes[meshes->pieces[p].node].skin = skins[p];
    }
    for (uint32_t p = 0; p < meshes->piece_count; p++) {
        OSSA_TRY(ossa_figure_store_piece(meshes, meshes->pieces[p], NULL, job->report));
    }
    return OSSA_OK;
}

// Numbers the joints and the nodes above them from `first` on, and returns how many are roots.
static uint32_t number_copies(const ossa_figure *skeleton, uint32_t first, uint32_t *copy_of) {
    const ossa_scene *source = skeleton->pose->scene;
    memset(copy_of, 0xFF, source->node_count * sizeof *copy_of);
    for (uint32_t j = 0; j < skeleton->joint_count; j++) {
        for (uint32_t n = skeleton->nodes[j]; n != OSSA_NONE && copy_of[n] == OSSA_NONE;
             n = source->nodes[n].parent) {
            copy_of[n] = 0;
        }
    }
    uint32_t root_count = 0;
    for (uint32_t n = 0; n < source->node_count; n++) {
        if (copy_of[n] != OSSA_NONE) {
            copy_of[n] = first++;
            root_count += source->nodes[n].parent == OSSA_NONE;
        }
    }
    return root_count;
}

static void copy_nodes(ossa_scene *scene, const ossa_figure *skeleton, uint32_t *copy_of) {
    const ossa_scene *source = skeleton->pose->scene;
    uint32_t root = OSSA_NONE;
    if (number_copies(skeleton, scene->node_count, copy_of) > 1) {
        // glTF wants a skin's joints under one root.
        root = ossa_scene_add_joint(scene, "skeleton", OSSA_NONE, (ossa_vec3){0});
        number_copies(skeleton, scene->node_count, copy_of);
    }
    for (uint32_t n = 0; n < source->node_count; n++) {
        if (copy_of[n] != OSSA_NONE) {
            uint32_t parent = source->nodes[n].parent;
            ossa_scene_node node = ossa_scene_node_defaults();
            node.name = source->nodes[n].name;
            node.rest = source->nodes[n].rest;
            node.parent = parent == OSSA_NONE ? root : copy_of[parent];
            ossa_scene_add_node(scene, &node);
        }
    }
}

// Morphs stay behind with their meshes. Curves come along, numbered from `first_curve`.
static void copy_clip(ossa_scene *scene, const ossa_scene_clip *source, const uint32_t *copy_of,
                      uint32_t first_curve) {
    ossa_scene_clip empty = *source;
    empty.channel_count = 0;
    empty.channels = NULL;
    uint32_t clip = OSSA_NONE;
    for (uint32_t c = 0; c < source->channel_count; c++) {
        ossa_scene_channel channel = source->channels[c];
        bool is_curve = channel.path == OSSA_PATH_CURVE;
        channel.target = is_curve ? first_curve + channel.target : copy_of[channel.target];
        if (channel.target != OSSA_NONE && channel.path != OSSA_PATH_WEIGHTS) {
            clip = clip == OSSA_NONE ? ossa_scene_add_clip(scene, &empty) : clip;
            ossa_scene_add_channel(scene, clip, &channel);
        }
    }
}

ossa_result ossa_adopt_skeleton(ossa_bind_job *job, const ossa_figure *meshes,
                                const ossa_figure *skeleton) {
    ossa_scene *scene = meshes->pose->scene;
    const ossa_scene *source = skeleton->pose->scene;
    uint32_t *copy_of = OSSA_ARENA_NEW(&job->arena, uint32_t, source->node_count);
    uint32_t *nodes = OSSA_ARENA_NEW(&job->arena, uint32_t, skeleton->joint_count);
    ossa_matrix *frames = OSSA_ARENA_NEW(&job->arena, ossa_matrix, skeleton->joint_count);
    if (job->arena.failed) {
        return OSSA_OUT_OF_MEMORY(job->report);
    }
    copy_nodes(scene, skeleton, copy_of);
    for (uint32_t c = 0; c < source->clip_count; c++) {
        copy_clip(scene, &source->clips[c], copy_of, scene->curve_count);
    }
    for (uint32_t c = 0; c < source->curve_count; c++) {
        ossa_scene_add_curve(scene, &source->curves[c]);
    }
    OSSA_TRY(ossa_scene_status(scene, job->report));
    for (uint32_t j = 0; j < skeleton->joint_count; j++) {
        nodes[j] = copy_of[skeleton->nodes[j]];
        frames[j] = skeleton->pose->frames[skeleton->nodes[j]];
    }
    return ossa_hang_meshes(job, meshes, nodes, frames, skeleton->joint_count);
}
