// Finds one quad of a pose in a clip, as src/pose/sample_kernels.c does.

ossa_gpu_track_group group_at(uint address) {
    uvec4 words = data_quads[address];
    return ossa_gpu_track_group(words.x, words.y, words.z, words.w);
}

float key_time(ossa_gpu_track_group group, uint row) {
    return uintBitsToFloat(data_word(group.times, row));
}

// The last row at or before the time, short of the final one, and how far the time is past it.
// `guess` spares the search where keys are evenly spaced.
uint find_row(ossa_gpu_track_group group, float time, uint guess, out float share) {
    uint row = min(guess, group.row_count - 2);
    float start = key_time(group, row), end = key_time(group, row + 1);
    if (!(start <= time && time < end)) {
        row = 0;
        for (uint candidates = group.row_count - 1; candidates > 1; candidates -= candidates / 2) {
            uint middle = row + candidates / 2;
            row = key_time(group, middle) <= time ? middle : row;
        }
        start = key_time(group, row);
        end = key_time(group, row + 1);
    }
    bool stepped = group.shape >> 31 != 0;
    share = time >= end ? 1 : time <= start || stepped ? 0 : (time - start) / (end - start);
    return row;
}

// One component's codes in a row and in the next, `word` words into the group's rows.
// asset/clip_format.h describes a field.
vec2 read_codes(uint rows, uint word, uint row_words, uint field) {
    uint width = field >> 15 & 31, shift = field & 31;
    word += (field & 0x7FFF) >> 5;
    uvec2 bits = uvec2(data_word(rows, word), data_word(rows, word + row_words)) >> shift;
    if (shift + width > 32) {
        bits |= uvec2(data_word(rows, word + 1), data_word(rows, word + 1 + row_words))
                << (32 - shift);
    }
    return vec2(bits & ((1U << width) - 1));
}

// The keys on either side of a time.
struct key_pair {
    vec4 a, b;
    float share;
};

key_pair decode_keys(uint track, float time, bool rotation) {
    ossa_gpu_track_group group = group_at(track + 2);
    uvec4 fields = data_quads[track + 1];
    key_pair keys;
    uint row_words = group.shape & 0xFFFF, word = find_row(group, time, 0, keys.share) * row_words;
    vec2 x = read_codes(group.rows, word, row_words, fields.x);
    vec2 y = read_codes(group.rows, word, row_words, fields.y);
    vec2 z = read_codes(group.rows, word, row_words, fields.z);
    vec2 w = read_codes(group.rows, word, row_words, fields.w);
    vec4 base = data_vec4(track), steps = uintBitsToFloat(fields & 0x7FF00000);
    keys.a = base + steps * vec4(x[0], y[0], z[0], w[0]);
    keys.b = base + steps * vec4(x[1], y[1], z[1], w[1]);
    if (rotation) {
        keys.a *= inversesqrt(max(dot(keys.a, keys.a), 1e-20));
        keys.b *= inversesqrt(max(dot(keys.b, keys.b), 1e-20));
    }
    return keys;
}

// The keys' weights sin(u a) / sin(a), as a power series in cos(a) - 1.
vec2 slerp_weights(float cosine, vec2 shares) {
    vec2 squares = shares * shares, sum = vec2(1);
    [[unroll]] for (int n = 4; n >= 1; n--) {
        sum = 1 + (squares - n * n) * ((cosine - 1) * (1.0 / (n * (2 * n + 1)))) * sum;
    }
    return shares * sum;
}

// Where a layer stands in its clip. One thread finds it for all of the character's joints.
struct cursor {
    uint table;
    uint row; // the address of the expanded one
    float share;
    float weight; // the character's sum to one
};

vec4 sample_source(uint source, cursor at, float time, bool rotation) {
    key_pair keys;
    if (source >= OSSA_GPU_EXPANDED) {
        uint key = at.row + (source & 0x7FFF);
        keys = key_pair(data_vec4(key), data_vec4(key + (source >> 15 & 0x7FFF)), at.share);
    } else if (COMPRESSED != 0 && source >= OSSA_GPU_COMPRESSED) {
        keys = decode_keys(source - OSSA_GPU_COMPRESSED, time, rotation);
    } else {
        return data_vec4(source);
    }
    vec2 weights = vec2(1 - keys.share, keys.share);
    if (rotation) {
        weights = slerp_weights(dot(keys.a, keys.b), weights);
    }
    return weights[0] * keys.a + weights[1] * keys.b;
}
