// A limp character's fall onto the floor y = 0, simulated with ODE.
#ifndef CLI_FALL_H
#define CLI_FALL_H

#include <ossa/ragdoll.h>
#include <ossa/record.h>

typedef struct cli_fall {
    const ossa_model *model;
    const ossa_ragdoll *ragdoll;
    const ossa_clip *clip; // gives the first pose and its velocities; NULL for the rest pose
    float time;            // in the clip
    float gravity;         // m/s^2; 0 is replaced by one that suits the character's size
    float shove;           // the head's speed, over the root of gravity times height

    uint32_t frame_count;
    const float *times; // of the frames, from 0 on
    void *poses;        // output: one for each frame
    float still_after;  // output: seconds, or INFINITY when it still moves at the end
} cli_fall;

ossa_result cli_simulate_fall(cli_fall *fall, ossa_report *report);

#endif
