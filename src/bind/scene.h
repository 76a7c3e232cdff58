// Between scenes and plain arrays. A figure is a set of skins that share joints, with their meshes.
#ifndef OSSA_BIND_SCENE_H
#define OSSA_BIND_SCENE_H

#include "author/scene.h"
#include "bind/job.h"

// Where everything stood when it was bound, in the scene's own space as nearly as that can be told.
typedef struct ossa_bind_pose {
    ossa_scene *scene;
    ossa_matrix *frames;     // for each node; at rest unless it is a joint
    ossa_matrix *placements; // for each skin: of its meshes
    uint32_t *figure_of;     // for each skin; OSSA_NONE when it has no mesh that is shown
    uint32_t figure_count;
} ossa_bind_pose;

// Validates the scene first.
ossa_result ossa_find_bind_pose(ossa_bind_job *job, ossa_scene *scene, ossa_bind_pose *pose);

static inline bool ossa_shows_mesh(const ossa_scene_node *node) {
    return node->mesh != OSSA_NONE && !node->hidden;
}

static inline ossa_matrix ossa_placement_of(const ossa_bind_pose *pose, uint32_t node) {
    uint32_t skin = pose->scene->nodes[node].skin;
    return skin == OSSA_NONE ? pose->frames[node] : pose->placements[skin];
}

// One primitive of a figure's mesh.
typedef struct ossa_piece {
    uint32_t node, primitive;
    uint32_t first_vertex;
    size_t first_in_scene; // as the options' `locked` counts vertices
} ossa_piece;

typedef struct ossa_figure {
    const ossa_bind_pose *pose;
    uint32_t joint_count;
    uint32_t *nodes;    // for each joint
    uint32_t *joint_of; // for each node, or OSSA_NONE
    uint32_t piece_count;
    ossa_piece *pieces;
    ossa_bind_mesh mesh;
    ossa_bind_weights weights; // whose slots are the figure's joints
} ossa_figure;

// In place of a figure's number: all figures as one, and those with the unskinned meshes too.
#define OSSA_ALL_FIGURES (OSSA_NONE - 1)
#define OSSA_ALL_MESHES (OSSA_NONE - 2)

// Lists the joints only, in the order of the skins.
ossa_result ossa_figure_start(ossa_bind_job *job, const ossa_bind_pose *pose, uint32_t number,
                              ossa_figure *figure);
void ossa_figure_add_joint(ossa_figure *figure, uint32_t node);

// Lists the joints and joins the meshes. The weights are zeros unless `with_weights` is set.
ossa_result ossa_figure_gather(ossa_bind_job *job, const ossa_bind_pose *pose, uint32_t number,
                               bool with_weights, ossa_figure *figure);

// Gives one piece its share of the figure's weights, with `slot_of` each joint; NULL for the same.
ossa_result ossa_figure_store_piece(const ossa_figure *figure, ossa_piece piece,
                                    const uint32_t *slot_of, ossa_report *report);

// Gives every piece its weights. A skin gains, at its end, the joints that it lacks and now needs.
ossa_result ossa_figure_store(ossa_bind_job *job, const ossa_figure *figure);

// Fills in the figure's joints. `named` is for each node, or NULL to guess which deform.
ossa_result ossa_describe_joints(ossa_bind_job *job, const ossa_figure *figure, const bool *named,
                                 ossa_bind_joint *joints);

// Hangs the meshes, with the weights that they hold, on nodes of their scene that stand at
// `frames`.
ossa_result ossa_hang_meshes(ossa_bind_job *job, const ossa_figure *meshes, const uint32_t *nodes,
                             const ossa_matrix *frames, uint32_t joint_count);

// Copies another scene's joints, with the nodes above them and their clips, and hangs the meshes
// on them. Slots follow the order of the skeleton's joints.
ossa_result ossa_adopt_skeleton(ossa_bind_job *job, const ossa_figure *meshes,
                                const ossa_figure *skeleton);

#endif
