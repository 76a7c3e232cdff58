// Which way a clip's root joint faces, as a yaw from the clip's start.
#ifndef OSSA_PLAY_HEADING_H
#define OSSA_PLAY_HEADING_H

#include <ossa/pose.h>

// Reads one joint of one clip at any times. It remembers the last span that was upside down, which
// saves work and changes no result.
typedef struct ossa_heading {
    const ossa_model *model;
    const ossa_clip *clip;
    uint32_t joint;
    ossa_matrix start;
    ossa_quat from_start;
    float span_start, span_end; // seconds
    float yaw_before, yaw_after;
} ossa_heading;

// The part of a rotation that is about +Y, in radians.
float ossa_twist_about_up(ossa_quat change);

ossa_heading ossa_heading_of(const ossa_model *model, const ossa_clip *clip, uint32_t joint);

// `now` is the joint's model-space matrix at that time.
float ossa_heading_yaw(ossa_heading *heading, float time, const ossa_matrix *now);

#endif
