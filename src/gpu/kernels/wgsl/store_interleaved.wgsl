// Writes a vertex in the interleaved layout.

@group(1) @binding(0) var<storage, read_write> vertices: array<f32>;

const STRIDE = OPTION_2;
const POSITION = OPTION_3;
const NORMAL = OPTION_4;
const TANGENT = OPTION_5;
const WORDS = 3 + 3 * u32(NORMAL != NONE) + 4 * u32(TANGENT != NONE);
const PACKED_POSITION = 3 * u32(NORMAL < POSITION) + 4 * u32(TANGENT < POSITION);
const PACKED_NORMAL = 3 * u32(POSITION < NORMAL) + 4 * u32(TANGENT < NORMAL);
const PACKED_TANGENT = 3 * u32(POSITION < TANGENT) + 3 * u32(NORMAL < TANGENT);

var<workgroup> packed_vertices: array<f32, 10 * CHUNK_SIZE>;
var<workgroup> wanted_vertices: array<u32, CHUNK_SIZE>;

fn pack_vec3(at: u32, value: vec3f) {
    packed_vertices[at] = value.x;
    packed_vertices[at + 1] = value.y;
    packed_vertices[at + 2] = value.z;
}

fn unpacked(word: u32) -> u32 {
    if word - PACKED_POSITION < 3 {
        return word - PACKED_POSITION + POSITION;
    }
    let in_normal = NORMAL != NONE && word - PACKED_NORMAL < 3;
    return select(word - PACKED_TANGENT + TANGENT, word - PACKED_NORMAL + NORMAL, in_normal);
}

fn store(index: u32, v: Vertex, wanted: bool) {
    let thread = index % CHUNK_SIZE;
    if GENERAL {
        wanted_vertices[thread] = u32(wanted);
    }
    pack_vec3(WORDS * thread + PACKED_POSITION, v.position);
    if NORMAL != NONE {
        pack_vec3(WORDS * thread + PACKED_NORMAL, v.normal);
    }
    if TANGENT != NONE {
        pack_vec3(WORDS * thread + PACKED_TANGENT, v.tangent);
        packed_vertices[WORDS * thread + PACKED_TANGENT + 3] = v.handedness;
    }
    workgroupBarrier();
    for (var turn = 0u; turn < WORDS; turn++) {
        let word = turn * CHUNK_SIZE + thread;
        let offset = select(word / WORDS * STRIDE + unpacked(word % WORDS), word, WORDS == STRIDE);
        if !GENERAL || wanted_vertices[word / WORDS] != 0 {
            vertices[(index - thread) * STRIDE + offset] = packed_vertices[word];
        }
    }
    workgroupBarrier();
}
