// Writes what a frame has uploaded into the characters that stay on the device.

const CHARACTERS = 0u;
const MOVES = 1u;
const CUES = 2u;
const KEEP_TIME = 2u;

@group(0) @binding(0) var<storage> words: array<u32>;
@group(1) @binding(0) var<storage, read_write> quads: array<vec4u>;

fn quad_at(at: u32) -> vec4u {
    return vec4u(words[at], words[at + 1], words[at + 2], words[at + 3]);
}

@compute @workgroup_size(CROWD_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let change = (id.y * crowd.row_length + id.x) * CROWD_THREADS + thread;
    if change >= crowd.upload_count {
        return;
    }
    let whole = crowd.change_kind == CHARACTERS;
    var at = crowd.upload + change * select(select(5u, 9u, crowd.change_kind == MOVES), 16u, whole);
    var character = change;
    if !whole {
        character = words[at] - crowd.first_character;
        at++;
    }
    if character >= crowd.character_count {
        return;
    }
    let first = crowd.characters / 4 + CHARACTER_QUADS * character;
    if crowd.change_kind == CUES {
        let cue = quad_at(at);
        let layer = first + 2 + (cue.x & 3);
        let flags = cue.x >> 16;
        let time = select(cue.y, quads[layer].x, (flags & KEEP_TIME) != 0);
        quads[layer] = vec4u(time, cue.zw, flags);
        return;
    }
    quads[first] = quad_at(at);
    quads[first + 1] = quad_at(at + 4);
    for (var layer = 0u; whole && layer < 4; layer++) {
        let given = at + 8 + 2 * layer;
        quads[first + 2 + layer] = vec4u(words[given], words[given + 1], bitcast<u32>(1.0f), 0);
    }
}
