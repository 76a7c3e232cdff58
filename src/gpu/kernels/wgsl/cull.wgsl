// Bounds each character from its palette, and tests it in each view.

const LARGEST = 3.40282346e38;
const EPSILON = 1.1920929e-7;
const STRETCH_TOLERANCE = 1e-5;

@group(0) @binding(0) var<storage> data_quads: array<vec4u>;
@group(0) @binding(1) var<storage> planes: array<vec4f>;
@group(0) @binding(2) var<storage> palette_rows: array<vec4f>;
@group(0) @binding(3) var<storage> curves: array<f32>;
@group(1) @binding(0) var<storage, read_write> corners: array<f32>;
@group(1) @binding(1) var<storage, read_write> visibility: array<u32>;

struct Bounds {
    low: vec3f,
    high: vec3f,
}

struct CenteredBox {
    center: vec3f,
    extent: vec3f,
}

fn corner_at(address: u32) -> vec3f {
    return bitcast<vec3f>(data_quads[address].xyz);
}

fn slot_matrix(character: u32, slot: u32) -> mat3x4f {
    let row = first_palette_row(character) + 3 * slot;
    return mat3x4f(palette_rows[row], palette_rows[row + 1], palette_rows[row + 2]);
}

fn reach_of(m: mat3x4f, extent: vec3f) -> vec3f {
    return extent * mat3x3f(abs(m[0].xyz), abs(m[1].xyz), abs(m[2].xyz));
}

fn morphed_box(at: u32, morph_reach: Bounds) -> CenteredBox {
    let low = corner_at(at) + morph_reach.low;
    let high = corner_at(at + 1) + morph_reach.high;
    return CenteredBox((low + high) / 2, (high - low) / 2);
}

fn add_box(sum: Bounds, box: CenteredBox, m: mat3x4f, margin: f32) -> Bounds {
    let center = apply_point(m, box.center);
    let extent = reach_of(m, box.extent) + margin;
    return Bounds(min(sum.low, center - extent), max(sum.high, center + extent));
}

// `mesh` has the counts of morphs, boxes and seams, and the most influences.
fn bound_mesh(character: u32, mesh: vec4u, morphs: u32) -> Bounds {
    let boxes = morphs + 2 * mesh.x;
    let seams = boxes + 2 * mesh.y;
    var reach = Bounds();
    for (var at = morphs; at < boxes; at += 2) {
        let weight = curves[first_curve(character) + data_quads[at].w];
        let a = weight * corner_at(at);
        let b = weight * corner_at(at + 1);
        reach = Bounds(reach.low + min(a, b), reach.high + max(a, b));
    }
    var sum = Bounds(vec3f(LARGEST), vec3f(-LARGEST));
    var largest_terms = 0.0;
    for (var at = boxes; at < seams; at += 2) {
        let box = morphed_box(at, reach);
        let m = slot_matrix(character, data_quads[at].w);
        sum = add_box(sum, box, m, 0);
        let terms = reach_of(m, abs(box.center) + box.extent) + abs(translation_of(m));
        largest_terms = max(largest_terms, terms.x + terms.y + terms.z);
    }
    var margin = largest_terms * EPSILON * f32(4 + mesh.w);
    if crowd.dual_quaternions != 0 && mesh.y > 0 {
        for (var at = seams; at < seams + 3 * mesh.z; at += 3) {
            let box = morphed_box(at, reach);
            let heaviest = slot_matrix(character, data_quads[at].w);
            let gap = heaviest - slot_matrix(character, data_quads[at + 1].w);
            let widest = length(abs(apply_point(gap, box.center)) + reach_of(gap, box.extent));
            sum = add_box(sum, box, heaviest, corner_at(at + 2).x * widest);
        }
        margin += 4 * STRETCH_TOLERANCE * distance(sum.low, sum.high);
    }
    return Bounds(sum.low - margin, sum.high + margin);
}

fn sees(view: u32, box: Bounds) -> bool {
    var outside = box.low.x > box.high.x;
    for (var side = 0u; side < 6; side++) {
        let plane = planes[crowd.upload / 4 + 6 * view + side];
        let innermost = select(box.low, box.high, plane.xyz > vec3f());
        outside = outside || dot(plane, vec4f(innermost, 1)) < 0;
    }
    return !outside;
}

@compute @workgroup_size(CROWD_THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let character = (id.y * crowd.row_length + id.x) * CROWD_THREADS + thread;
    if character >= crowd.character_count {
        return;
    }
    var box = Bounds(vec3f(LARGEST), vec3f(-LARGEST));
    var at = crowd.meshes;
    for (var i = 0u; i < crowd.mesh_count; i++) {
        let mesh = data_quads[at];
        let own = bound_mesh(character, mesh, at + 1);
        box = Bounds(min(box.low, own.low), max(box.high, own.high));
        at += 1 + 2 * (mesh.x + mesh.y) + 3 * mesh.z;
    }
    var seen = 0u;
    for (var view = 0u; view < crowd.upload_count; view++) {
        seen |= u32(sees(view, box)) << view;
    }
    visibility[crowd.visibility + character] = seen;
    for (var axis = 0u; axis < 3; axis++) {
        corners[crowd.bounds + 6 * character + axis] = box.low[axis];
        corners[crowd.bounds + 6 * character + 3 + axis] = box.high[axis];
    }
}
