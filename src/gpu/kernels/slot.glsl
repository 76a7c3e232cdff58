// What skinning derives from one palette matrix, as src/deform/axes.h does on the CPU. A mat3x4
// holds the matrix's three rows, so `vec4(point, 1) * matrix` applies it.

vec3 matrix_column(mat3x4 matrix, int column) {
    return vec3(matrix[0][column], matrix[1][column], matrix[2][column]);
}

mat3 axes_of(mat3x4 matrix) {
    return transpose(mat3(matrix));
}

float mean_square(mat3 a) {
    return (dot(a[0], a[0]) + dot(a[1], a[1]) + dot(a[2], a[2])) / 3;
}

mat3 cofactors(mat3 a) {
    return mat3(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
}

bool keeps_angles(mat3x4 matrix) {
    mat3 a = axes_of(matrix);
    float xx = dot(a[0], a[0]);
    float skew = abs(dot(a[0], a[1])) + abs(dot(a[1], a[2])) + abs(dot(a[2], a[0])) +
                 abs(dot(a[1], a[1]) - xx) + abs(dot(a[2], a[2]) - xx);
    return skew <= 1e-4 * xx && dot(cross(a[0], a[1]), a[2]) >= 0;
}

// A matrix with its size and its mirroring taken out.
struct shape {
    mat3 unit;
    float sign; // -1 for a mirror
    mat3 normal_matrix;
};

shape shape_of(mat3x4 matrix) {
    mat3 given = axes_of(matrix);
    float scale = sqrt(mean_square(given));
    mat3 unit = given * (scale > 1e-15 ? 1 / scale : 0);
    mat3 normal = cofactors(unit);
    float volume = dot(unit[0], normal[0]);
    float upright = dot(unit[0], unit[0]) * dot(unit[1], unit[1]) * dot(unit[2], unit[2]);
    if (!(volume * volume > 1e-12 * upright)) {
        return shape(unit, 1, given);
    }
    float sign = volume < 0 ? -1 : 1;
    return shape(unit * sign, sign, normal * (sign * scale));
}

vec4 quaternion_of(mat3 a) {
    vec4 q;
    if (a[0].x + a[1].y + a[2].z >= 0) {
        q = vec4(a[1].z - a[2].y, a[2].x - a[0].z, a[0].y - a[1].x, 1 + a[0].x + a[1].y + a[2].z);
    } else if (a[0].x >= a[1].y && a[0].x >= a[2].z) {
        q = vec4(1 + a[0].x - a[1].y - a[2].z, a[1].x + a[0].y, a[2].x + a[0].z, a[1].z - a[2].y);
    } else if (a[1].y >= a[2].z) {
        q = vec4(a[1].x + a[0].y, 1 - a[0].x + a[1].y - a[2].z, a[2].y + a[1].z, a[2].x - a[0].z);
    } else {
        q = vec4(a[2].x + a[0].z, a[2].y + a[1].z, 1 - a[0].x - a[1].y + a[2].z, a[0].y - a[1].x);
    }
    return normalize(q);
}

// Newton's iteration for the polar decomposition.
mat3 nearest_rotation(mat3x4 matrix) {
    mat3 a = shape_of(matrix).unit;
    for (int step = 0; step < 6; step++) {
        mat3 dual = cofactors(a);
        float size = mean_square(dual);
        if (!(size > 1e-12 / 3) || mean_square(a - dual) < 1e-11) {
            break;
        }
        a = a * (0.5 * inversesqrt(mean_square(a))) + dual * (0.5 * inversesqrt(size));
    }
    return a;
}
