// One clip on its way to another rig. Each frame is first retargeted by itself, as at run time.
// Contacts need to see the whole clip, and are added to that as moves of the hips, feet and hands.
#ifndef OSSA_AUTHOR_RETARGET_TRANSFER_H
#define OSSA_AUTHOR_RETARGET_TRANSFER_H

#include "author/retarget/shape.h"
#include "author/tracks.h"

// Everything is in the target's model space, where the source stands scaled to the target's legs.
typedef struct ossa_transfer {
    const ossa_retargeter *retargeter;
    const ossa_scene *source;
    const ossa_body_shape *source_shape, *shape; // NULL when there are no contacts to keep

    // The frame last played.
    ossa_transform *locals; // by the source's node
    ossa_pose *source_pose, *pose;
    ossa_matrix *source_joints, *joints;
    void *scratch;

    uint32_t clip;
    ossa_arena arena; // until the clip is done
    ossa_times times;
    bool loops; // it ends in the pose in which it starts

    // By frame; NULL until they have been found.
    ossa_vec3 *hip_moves, *foot_moves[2], *hand_moves[2];
    ossa_vec3 *levelling[2]; // x and y: how fully the foot and its toes are laid flat
} ossa_transfer;

// Poses both rigs at that frame, with the moves found so far.
void ossa_play_transfer(ossa_transfer *transfer, uint32_t frame);

// Whether the source's limbs end as they start.
bool ossa_transfer_loops(ossa_transfer *transfer);

// Evens a move out over about that many seconds. `spare` has room for as many.
void ossa_smooth_moves(const ossa_transfer *transfer, float seconds, ossa_vec3 *moves,
                       ossa_vec3 *spare);

// Makes the last move of a loop its first, by spreading their difference over the clip.
void ossa_close_moves(const ossa_transfer *transfer, ossa_vec3 *moves);

// Each returns false when memory runs out.
bool ossa_find_foot_moves(ossa_transfer *transfer);
bool ossa_find_hand_moves(ossa_transfer *transfer);

// The target's metre, were it a human.
float ossa_transfer_metre(const ossa_transfer *transfer);

#endif
