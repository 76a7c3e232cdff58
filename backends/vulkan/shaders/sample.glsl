// Decodes one quad of a pose from a compressed clip, as src/pose/sample_kernels.c does.

float key_time(ossa_vk_track_group group, uint row) {
    return uintBitsToFloat(data_words[4 * group.times + row]);
}

// The last row at or before the time, short of the final one, and how far the time is past it.
uint find_row(ossa_vk_track_group group, float time, out float share) {
    uint row = 0;
    for (uint candidates = group.row_count - 1; candidates > 1; candidates -= candidates / 2) {
        uint middle = row + candidates / 2;
        row = key_time(group, middle) <= time ? middle : row;
    }
    float start = key_time(group, row), end = key_time(group, row + 1);
    bool stepped = group.shape >> 31 != 0;
    share = time >= end ? 1 : time <= start || stepped ? 0 : (time - start) / (end - start);
    return row;
}

// One component's codes in a row and in the next. asset/clip.h describes a field.
vec2 read_codes(uint row, uint row_words, uint field) {
    uint width = field >> 15 & 31, shift = field & 31;
    uint word = row + ((field & 0x7FFF) >> 5);
    uvec2 bits = uvec2(data_words[word], data_words[word + row_words]) >> shift;
    if (shift + width > 32) {
        bits |= uvec2(data_words[word + 1], data_words[word + 1 + row_words]) << (32 - shift);
    }
    return vec2(bits & ((1U << width) - 1));
}

// The keys' weights sin(u a) / sin(a), as a power series in cos(a) - 1. They need not be unit.
vec2 slerp_weights(vec4 a, vec4 b, vec2 shares) {
    vec2 inverse_lengths = inversesqrt(max(vec2(dot(a, a), dot(b, b)), 1e-20));
    float bend = dot(a, b) * inverse_lengths.x * inverse_lengths.y - 1;
    vec2 squares = shares * shares, sum = vec2(1);
    [[unroll]] for (int n = 4; n >= 1; n--) {
        sum = 1 + (squares - n * n) * (bend * (1.0 / (n * (2 * n + 1)))) * sum;
    }
    return inverse_lengths * shares * sum;
}

vec4 sample_quad(uint clip, uint quad, float time, bool rotation) {
    uvec2 entry = data_pairs[2 * crowd.tables + clip * crowd.quad_count + quad];
    vec4 base = data_vec4(entry.x);
    if (entry.y == 0) {
        return base;
    }
    uvec4 words = data_quads[entry.y];
    ossa_vk_track_group group = ossa_vk_track_group(words.x, words.y, words.z, words.w);
    uvec4 fields = data_quads[entry.x + (group.shape >> 16 & 0x7FFF)];
    uint row_words = group.shape & 0xFFFF;
    float share;
    uint row = 4 * group.rows + find_row(group, time, share) * row_words;
    vec2 x = read_codes(row, row_words, fields.x), y = read_codes(row, row_words, fields.y);
    vec2 z = read_codes(row, row_words, fields.z), w = read_codes(row, row_words, fields.w);
    vec4 steps = uintBitsToFloat(fields & 0x7FF00000);
    vec4 a = base + steps * vec4(x[0], y[0], z[0], w[0]);
    vec4 b = base + steps * vec4(x[1], y[1], z[1], w[1]);
    vec2 weights = vec2(1 - share, share);
    if (rotation) {
        weights = slerp_weights(a, b, weights);
    }
    return weights[0] * a + weights[1] * b;
}
