// Gives a character that comes back into view no motion vectors.

struct Constants {
    row_length: u32, character_count: u32, chunk_count: u32, vertex_words: u32,
    positions: u32, previous: u32, culled: u32, visibility: u32, forgets: u32,
}

@group(2) @binding(0) var<uniform> constants: Constants;
@group(0) @binding(0) var<storage> positions: array<u32>;
@group(0) @binding(1) var<storage> visibility: array<u32>;
@group(1) @binding(0) var<storage, read_write> previous: array<u32>;
@group(1) @binding(1) var<storage, read_write> culled: array<u32>;

var<workgroup> returns: bool;

@compute @workgroup_size(CHUNK_SIZE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let character = id.y * constants.row_length + id.x;
    if character >= constants.character_count {
        return;
    }
    if thread == 0 {
        let at = constants.culled + character * constants.chunk_count;
        let seen =
            constants.visibility == NONE || visibility[constants.visibility + character] != 0;
        returns = seen && constants.forgets == 0 && culled[at] != 0;
        culled[at] = u32(!seen);
    }
    workgroupBarrier();
    let words = constants.chunk_count * CHUNK_SIZE * constants.vertex_words;
    for (var word = thread; returns && word < words; word += CHUNK_SIZE) {
        let at = character * words + word;
        previous[constants.previous + at] = positions[constants.positions + at];
    }
}
