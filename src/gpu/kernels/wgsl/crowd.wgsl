// What changing, animating and culling share.

const CROWD_THREADS = 64u;
const CHARACTER_QUADS = 6u;

struct Constants {
    row_length: u32, first_character: u32, character_count: u32,
    upload: u32, characters: u32, palettes: u32, curves: u32, joints: u32, bounds: u32,
    visibility: u32,
    change_kind: u32, upload_count: u32, batch_size: u32, dual_quaternions: u32, seconds: f32,
    slot_count: u32, curve_count: u32, clip_count: u32, mesh_count: u32, rounds: u32,
    writes_joints: u32, slot_joints: u32, inverse_binds: u32, clips: u32, meshes: u32,
}

@group(2) @binding(0) var<uniform> crowd: Constants;

fn first_palette_row(character: u32) -> u32 {
    return crowd.palettes / 4 + 3 * character * crowd.slot_count;
}

fn first_curve(character: u32) -> u32 {
    return crowd.curves + character * crowd.curve_count;
}
