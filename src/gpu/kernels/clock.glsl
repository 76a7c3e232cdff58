// Advances one layer's clock, and finds its place in its clip.

// Within the clip, and 0 for NaN.
float clamp_time(float time, float duration) {
    return floatBitsToUint(time) <= 0x7F800000 ? min(time, duration) : 0;
}

float advance(float time, float seconds, bool once, float duration) {
    time += seconds;
    if (!once && duration > 0) {
        time -= duration * floor(time / duration);
    }
    return clamp_time(time, duration);
}

// `first` is the character's first layer. When none has a weight, the rest pose stands in.
cursor play_layer(uint first, uint index, out float time) {
    uvec4 layer = characters[first + index];
    uint total = 0;
    for (uint i = 0; i < 4; i++) {
        total += characters[first + i].y >> 16;
    }
    uint clip = crowd.clips + 2 * min(layer.y & 0xFFFF, crowd.clip_count);
    float duration = data_vec4(clip).y, seconds = crowd.seconds * uintBitsToFloat(layer.z);
    time = clamp_time(uintBitsToFloat(layer.x), duration);
    if (crowd.seconds != 0 && seconds != 0) {
        time = advance(time, seconds, (layer.w & OSSA_GPU_ONCE) != 0, duration);
        characters[first + index].x = floatBitsToUint(time);
    }
    if (total == 0) {
        return cursor(data_quads[crowd.clips + 2 * crowd.clip_count].x, 0, 0, float(index == 0));
    }
    cursor at = cursor(data_quads[clip].x, 0, 0, float(layer.y >> 16) / float(total));
    ossa_gpu_track_group group = group_at(clip + 1);
    if (at.weight > 0 && group.row_count > 0) {
        uint guess = uint(time / max(duration, 1e-20) * float(group.row_count - 1));
        at.row = group.rows + find_row(group, time, guess, at.share) * (group.shape & 0xFFFF);
    }
    return at;
}
