// Exact evaluation of a scene's channels, as the glTF specification defines it.
#ifndef OSSA_AUTHOR_CHANNEL_H
#define OSSA_AUTHOR_CHANNEL_H

#include <ossa/scene.h>

// Which value a channel has at the very moment of a jump.
typedef enum ossa_jump_side { OSSA_AFTER_JUMP, OSSA_BEFORE_JUMP } ossa_jump_side;

static inline uint32_t ossa_channel_values_per_key(const ossa_scene_channel *channel) {
    return channel->interpolation == OSSA_INTERPOLATION_CUBIC ? 3 : 1;
}

// The floats in one value of a validated channel.
static inline uint32_t ossa_channel_width(const ossa_scene_channel *channel) {
    return channel->float_count / channel->key_count / ossa_channel_values_per_key(channel);
}

// Writes `count` of the value's floats, from `first` on. A rotation must be asked for whole.
void ossa_sample_channel_part(const ossa_scene_channel *channel, float time, ossa_jump_side side,
                              uint32_t first, uint32_t count, float *value);

#endif
