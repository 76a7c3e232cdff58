// Plays an encoded clip beside its source, and finds how far each joint's skin is off.
#ifndef OSSA_AUTHOR_COMPRESS_MEASURE_H
#define OSSA_AUTHOR_COMPRESS_MEASURE_H

#include "author/compress/compress.h"
#include <ossa/pose.h>

// The moments to compare at. A kept source spares evaluating it again in every trial.
typedef struct ossa_moments {
    size_t count;
    float *times;
    ossa_matrix *joints; // for each moment, or for the one at hand
    float *curves;       // likewise
    bool kept;
} ossa_moments;

typedef struct ossa_meter {
    const ossa_compression *work;
    ossa_model model; // only its skeleton
    ossa_context context;
    ossa_clip_group *groups; // for the handle of the clip on trial
    ossa_pose *pose;
    ossa_matrix *joints;
    ossa_moments rows;       // the times of the rows, or an even sample of them
    ossa_moments everywhere; // those of the rows and the source's keys, and all between them
    float *errors;           // metres, by joint, from the latest measurement
    float *limits;           // the tolerance, or what floats can resolve where the joint goes
} ossa_meter;

// Returns false when the arena has run out of memory.
bool ossa_meter_init(ossa_meter *meter, ossa_compression *work);

// Fills in the errors, and returns whether all are within their limits.
bool ossa_measure_clip(ossa_meter *meter, const ossa_moments *moments, const ossa_baked_clip *clip);

#endif
