// What skinning derives from one palette matrix.

fn mean_square(a: mat3x3f) -> f32 {
    return (dot(a[0], a[0]) + dot(a[1], a[1]) + dot(a[2], a[2])) / 3;
}

fn cofactors(a: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
}

fn keeps_angles(m: mat3x4f) -> bool {
    let a = transpose(turn_of(m));
    let xx = dot(a[0], a[0]);
    let skew = abs(dot(a[0], a[1])) + abs(dot(a[1], a[2])) + abs(dot(a[2], a[0])) +
               abs(dot(a[1], a[1]) - xx) + abs(dot(a[2], a[2]) - xx);
    return skew <= 1e-4 * xx && dot(cross(a[0], a[1]), a[2]) >= 0;
}

struct Shape {
    unit: mat3x3f,
    mirror: f32,
    normal_matrix: mat3x3f,
}

fn shape_of(m: mat3x4f) -> Shape {
    let given = transpose(turn_of(m));
    let scale = sqrt(mean_square(given));
    let unit = given * select(0.0, 1 / scale, scale > 1e-15);
    let normal = cofactors(unit);
    let volume = dot(unit[0], normal[0]);
    let upright = dot(unit[0], unit[0]) * dot(unit[1], unit[1]) * dot(unit[2], unit[2]);
    if !(volume * volume > 1e-12 * upright) {
        return Shape(unit, 1, given);
    }
    let mirror = select(1.0, -1.0, volume < 0);
    return Shape(unit * mirror, mirror, normal * (mirror * scale));
}

fn normal_matrix_of(m: mat3x4f) -> mat3x4f {
    let form = shape_of(m);
    let rows = transpose(form.normal_matrix);
    return mat3x4f(vec4f(rows[0], form.mirror), vec4f(rows[1], 0), vec4f(rows[2], 0));
}

fn quaternion_of(a: mat3x3f) -> vec4f {
    let sums = vec3f(a[2].y + a[1].z, a[2].x + a[0].z, a[1].x + a[0].y);
    let w = vec3f(a[1].z - a[2].y, a[2].x - a[0].z, a[0].y - a[1].x);
    let d = vec3f(a[0].x, a[1].y, a[2].z);
    var q = vec4f(sums.y, sums.x, 1 - d.x - d.y + d.z, w.z);
    if d.x + d.y + d.z >= 0 {
        q = vec4f(w, 1 + d.x + d.y + d.z);
    } else if d.x >= d.y && d.x >= d.z {
        q = vec4f(1 + d.x - d.y - d.z, sums.z, sums.y, w.x);
    } else if d.y >= d.z {
        q = vec4f(sums.z, 1 - d.x + d.y - d.z, sums.x, w.y);
    }
    return normalize(q);
}

fn nearest_rotation(m: mat3x4f) -> mat3x3f {
    var a = shape_of(m).unit;
    for (var i = 0; i < 6; i++) {
        let dual = cofactors(a);
        let size = mean_square(dual);
        if !(size > 1e-12 / 3) || mean_square(a - dual) < 1e-11 {
            break;
        }
        a = a * (0.5 * inverseSqrt(mean_square(a))) + dual * (0.5 * inverseSqrt(size));
    }
    return a;
}
