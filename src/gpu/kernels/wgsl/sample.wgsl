// Advances a layer's clock, and finds one quad of a pose in its clip.

const EXPANDED = 0x80000000u;
const COMPRESSED_SOURCE = 0x40000000u;
const ONCE = 1u;

@group(0) @binding(0) var<storage> data_quads: array<vec4u>;

fn data_vec4(address: u32) -> vec4f {
    return bitcast<vec4f>(data_quads[address]);
}

fn data_word(address: u32, word: u32) -> u32 {
    return data_quads[address + (word >> 2)][word & 3];
}

struct TrackGroup {
    times: u32, row_count: u32, rows: u32, shape: u32,
}

fn group_at(address: u32) -> TrackGroup {
    let words = data_quads[address];
    return TrackGroup(words.x, words.y, words.z, words.w);
}

fn key_time(group: TrackGroup, row: u32) -> f32 {
    return bitcast<f32>(data_word(group.times, row));
}

struct Moment {
    row: u32,
    share: f32,
}

fn find_row(group: TrackGroup, time: f32, guess: u32) -> Moment {
    var row = min(guess, group.row_count - 2);
    var start = key_time(group, row);
    var end = key_time(group, row + 1);
    if !(start <= time && time < end) {
        row = 0;
        for (var left = group.row_count - 1; left > 1; left -= left / 2) {
            let middle = row + left / 2;
            row = select(row, middle, key_time(group, middle) <= time);
        }
        start = key_time(group, row);
        end = key_time(group, row + 1);
    }
    let holds = time <= start || (group.shape >> 31) != 0;
    let share = select((time - start) / (end - start), 0.0, holds);
    return Moment(row, select(share, 1.0, time >= end));
}

fn read_codes(rows: u32, first_word: u32, row_words: u32, field: u32) -> vec2f {
    let width = (field >> 15) & 31;
    let shift = field & 31;
    let word = first_word + ((field & 0x7FFF) >> 5);
    var bits = vec2u(data_word(rows, word), data_word(rows, word + row_words)) >> vec2u(shift);
    if shift + width > 32 {
        let next = vec2u(data_word(rows, word + 1), data_word(rows, word + 1 + row_words));
        bits |= next << vec2u(32 - shift);
    }
    return vec2f(bits & vec2u((1u << width) - 1));
}

struct KeyPair {
    a: vec4f,
    b: vec4f,
    share: f32,
}

fn decode_keys(track: u32, time: f32, rotation: bool) -> KeyPair {
    let group = group_at(track + 2);
    let fields = data_quads[track + 1];
    let moment = find_row(group, time, 0);
    let row_words = group.shape & 0xFFFF;
    let word = moment.row * row_words;
    let x = read_codes(group.rows, word, row_words, fields.x);
    let y = read_codes(group.rows, word, row_words, fields.y);
    let z = read_codes(group.rows, word, row_words, fields.z);
    let w = read_codes(group.rows, word, row_words, fields.w);
    let steps = bitcast<vec4f>(fields & vec4u(0x7FF00000));
    var a = data_vec4(track) + steps * vec4f(x[0], y[0], z[0], w[0]);
    var b = data_vec4(track) + steps * vec4f(x[1], y[1], z[1], w[1]);
    if rotation {
        a *= inverseSqrt(max(dot(a, a), 1e-20));
        b *= inverseSqrt(max(dot(b, b), 1e-20));
    }
    return KeyPair(a, b, moment.share);
}

fn slerp_weights(cosine: f32, shares: vec2f) -> vec2f {
    let squares = shares * shares;
    var sum = 1 + (squares - 16) * ((cosine - 1) * (1.0 / 36));
    sum = 1 + (squares - 9) * ((cosine - 1) * (1.0 / 21)) * sum;
    sum = 1 + (squares - 4) * ((cosine - 1) * (1.0 / 10)) * sum;
    return shares * (1 + (squares - 1) * ((cosine - 1) * (1.0 / 3)) * sum);
}

struct Cursor {
    @align(16) table: u32,
    row: u32,
    share: f32,
    weight: f32,
}

fn sample_source(source: u32, at: Cursor, time: f32, rotation: bool) -> vec4f {
    var keys: KeyPair;
    if source >= EXPANDED {
        let key = at.row + (source & 0x7FFF);
        keys = KeyPair(data_vec4(key), data_vec4(key + ((source >> 15) & 0x7FFF)), at.share);
    } else if COMPRESSED && source >= COMPRESSED_SOURCE {
        keys = decode_keys(source - COMPRESSED_SOURCE, time, rotation);
    } else {
        return data_vec4(source);
    }
    var weights = vec2f(1 - keys.share, keys.share);
    if rotation {
        weights = slerp_weights(dot(keys.a, keys.b), weights);
    }
    return weights[0] * keys.a + weights[1] * keys.b;
}

fn clamp_time(bits: u32, duration: f32) -> f32 {
    return select(0.0, bitcast<f32>(min(bits, bitcast<u32>(duration))), bits <= 0x7F800000);
}

struct Playing {
    at: Cursor,
    time: f32,
}

fn play_layer(first: u32, index: u32) -> Playing {
    let layer = characters[first + index];
    let total = (characters[first].y >> 16) + (characters[first + 1].y >> 16) +
                (characters[first + 2].y >> 16) + (characters[first + 3].y >> 16);
    let clip = crowd.clips + 2 * min(layer.y & 0xFFFF, crowd.clip_count);
    let duration = data_vec4(clip).y;
    let seconds = crowd.seconds * bitcast<f32>(layer.z);
    var time = clamp_time(layer.x, duration);
    if crowd.seconds != 0 && seconds != 0 {
        time += seconds;
        if (layer.w & ONCE) == 0 && duration > 0 {
            time -= duration * floor(time / duration);
        }
        time = clamp_time(bitcast<u32>(time), duration);
        characters[first + index].x = bitcast<u32>(time);
    }
    if total == 0 {
        let rest = data_quads[crowd.clips + 2 * crowd.clip_count].x;
        return Playing(Cursor(rest, 0, 0, f32(index == 0)), time);
    }
    var at = Cursor(data_quads[clip].x, 0, 0, f32(layer.y >> 16) / f32(total));
    let group = group_at(clip + 1);
    if at.weight > 0 && group.row_count > 0 {
        let guess = u32(time / max(duration, 1e-20) * f32(group.row_count - 1));
        let moment = find_row(group, time, guess);
        at.row = group.rows + moment.row * (group.shape & 0xFFFF);
        at.share = moment.share;
    }
    return Playing(at, time);
}
