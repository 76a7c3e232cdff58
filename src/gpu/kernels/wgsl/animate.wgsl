// From each character's layers to its palette and curves, with a thread for each joint.

const THREADS = OPTION_0;
const JOINT_COUNT = OPTION_1;
const MEMBERS = OPTION_2;
const COMPRESSED = OPTION_3 != 0;
const MOST_BATCH = 32u;
const IN_PASSES = JOINT_COUNT > THREADS;

@group(1) @binding(0) var<storage, read_write> characters: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> palette_rows: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> curves: array<f32>;
@group(1) @binding(3) var<storage, read_write> joint_rows: array<vec4f>;

var<workgroup> shared_rows: array<vec4f, 3 * THREADS>;
var<workgroup> placements: array<mat3x4f, MOST_BATCH>;
var<workgroup> cursors: array<Cursor, 4 * MOST_BATCH>;
var<workgroup> times: array<f32, 4 * MOST_BATCH>;

fn matrix_of(q: vec4f, translation: vec3f, scale: vec3f) -> mat3x4f {
    let twice = q.xyz * (2 / max(dot(q, q), 1e-30));
    let square = q.xyz * twice;
    let diagonal = 1 - square.yzx - square.zxy;
    let sum = q.yzx * twice.zxy + q.w * twice;
    let difference = q.yzx * twice.zxy - q.w * twice;
    return mat3x4f(vec4f(vec3f(diagonal.x, difference.z, sum.y) * scale, translation.x),
                   vec4f(vec3f(sum.z, diagonal.y, difference.x) * scale, translation.y),
                   vec4f(vec3f(difference.y, sum.x, diagonal.z) * scale, translation.z));
}

fn start_characters(first: u32, count: u32, thread: u32) {
    for (var layer = thread; layer < 4 * count; layer += THREADS) {
        let record = crowd.characters / 4 + CHARACTER_QUADS * (first + layer / 4);
        let place = bitcast<vec4f>(characters[record]);
        let rotation = bitcast<vec4f>(characters[record + 1]);
        let playing = play_layer(record + 2, layer % 4);
        cursors[layer] = playing.at;
        times[layer] = playing.time;
        if layer % 4 == 0 {
            placements[layer / 4] = matrix_of(rotation, place.xyz, place.www);
        }
    }
    workgroupBarrier();
}

// The rows are the rotation, the translation and the scale.
fn add_layer(sum: mat3x4f, layer: u32, joint: u32) -> mat3x4f {
    let at = cursors[layer];
    if !(at.weight > 0) {
        return sum;
    }
    let sources = data_quads[at.table + joint];
    let own = sample_source(sources.x, at, times[layer], true);
    return mat3x4f(sum[0] + own * select(at.weight, -at.weight, dot(own, sum[0]) < 0),
                   sum[1] + sample_source(sources.y, at, times[layer], false) * at.weight,
                   sum[2] + sample_source(sources.z, at, times[layer], false) * at.weight);
}

fn local_matrix(member: u32, joint: u32) -> mat3x4f {
    var sum = mat3x4f();
    for (var i = 0u; i < 4; i++) {
        sum = add_layer(sum, 4 * member + i, joint);
    }
    return matrix_of(sum[0], sum[1].xyz, sum[2].xyz);
}

fn write_curves(first: u32, member: u32, quad: u32) {
    var sum = vec4f();
    for (var layer = 4 * member; layer < 4 * member + 4; layer++) {
        let at = cursors[layer];
        if at.weight > 0 {
            let source = data_word(at.table + JOINT_COUNT, quad);
            sum += sample_source(source, at, times[layer], false) * at.weight;
        }
    }
    for (var curve = 4 * quad; curve < min(4 * quad + 4, crowd.curve_count); curve++) {
        curves[first_curve(first + member) + curve] = sum.x;
        sum = sum.yzwx;
    }
}

fn row_times(row: vec4f, m: mat3x4f) -> vec4f {
    return vec4f(0, 0, 0, row.w) + row.x * m[0] + row.y * m[1] + row.z * m[2];
}

fn multiply(left: mat3x4f, right: mat3x4f) -> mat3x4f {
    return mat3x4f(row_times(left[0], right), row_times(left[1], right), row_times(left[2], right));
}

fn first_joint_row(character: u32) -> u32 {
    return crowd.joints / 4 + 3 * character * JOINT_COUNT;
}

fn share(thread: u32, m: mat3x4f) {
    shared_rows[3 * thread] = m[0];
    shared_rows[3 * thread + 1] = m[1];
    shared_rows[3 * thread + 2] = m[2];
}

fn compose(working: bool, first: u32, member: u32, joint: u32, thread: u32) {
    var m = mat3x4f();
    var ancestors = vec4u();
    if working {
        ancestors = data_quads[joint];
        m = local_matrix(member, joint);
        if ancestors.w == NONE {
            m = multiply(placements[member], m);
        } else if IN_PASSES && ancestors.z != 0 {
            let row = first_joint_row(first) + 3 * ancestors.w;
            m = multiply(mat3x4f(joint_rows[row], joint_rows[row + 1], joint_rows[row + 2]), m);
        }
    }
    workgroupBarrier();
    share(thread, m);
    for (var i = 0u; i < crowd.rounds; i++) {
        workgroupBarrier();
        let back = (select(ancestors.y, ancestors.x, i < 4) >> (8 * (i & 3))) & 0xFF;
        if back != 0 {
            let row = 3 * (thread - back);
            m = multiply(mat3x4f(shared_rows[row], shared_rows[row + 1], shared_rows[row + 2]), m);
            share(thread, m);
        }
    }
    workgroupBarrier();
}

fn write_palettes(first: u32, count: u32, thread: u32) {
    for (var row = thread; row < 3 * crowd.slot_count; row += THREADS) {
        let bind = crowd.inverse_binds + row / 3 * 3;
        let joint_row = 3 * data_word(crowd.slot_joints, row / 3) + row % 3;
        let inverse_bind = mat3x4f(data_vec4(bind), data_vec4(bind + 1), data_vec4(bind + 2));
        for (var member = 0u; member < count; member++) {
            var world: vec4f;
            if IN_PASSES {
                world = joint_rows[first_joint_row(first) + joint_row];
            } else {
                world = shared_rows[3 * member * JOINT_COUNT + joint_row];
            }
            palette_rows[first_palette_row(first + member) + row] = row_times(world, inverse_bind);
        }
    }
}

fn animate(first: u32, member: u32, count: u32, thread: u32) {
    let joint_total = count * JOINT_COUNT;
    for (var start = 0u; start < MEMBERS * JOINT_COUNT; start += THREADS) {
        let own = start + thread;
        let offset = own / max(JOINT_COUNT, 1);
        let joint = own - offset * JOINT_COUNT;
        compose(own < joint_total, first + member, member + offset, joint, thread);
        if crowd.writes_joints != 0 {
            for (var row = thread; row < 3 * min(THREADS, joint_total - start); row += THREADS) {
                joint_rows[first_joint_row(first + member) + 3 * start + row] = shared_rows[row];
            }
            storageBarrier();
            workgroupBarrier();
        }
    }
    write_palettes(first + member, count, thread);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = (id.y * crowd.row_length + id.x) * crowd.batch_size;
    if first >= crowd.character_count {
        return;
    }
    let count = min(crowd.batch_size, crowd.character_count - first);
    start_characters(first, count, thread);
    let curve_quads = (crowd.curve_count + 3) / 4;
    for (var quad = thread; quad < count * curve_quads; quad += THREADS) {
        write_curves(first, quad / curve_quads, quad % curve_quads);
    }
    for (var member = 0u; member < count; member += MEMBERS) {
        animate(first, member, min(MEMBERS, count - member), thread);
    }
}
