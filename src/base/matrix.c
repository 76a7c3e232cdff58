// Affine matrices.
#include <ossa/math.h>

#include <float.h>

ossa_matrix ossa_matrix_mul(const ossa_matrix *a, const ossa_matrix *b) {
    ossa_matrix product;
    for (int row = 0; row < 3; row++) {
        const float *left = a->m[row];
        for (int column = 0; column < 4; column++) {
            product.m[row][column] =
                left[0] * b->m[0][column] + left[1] * b->m[1][column] + left[2] * b->m[2][column];
        }
        product.m[row][3] += left[3];
    }
    return product;
}

static double cofactor(const ossa_matrix *m, int row, int column) {
    const float *upper = m->m[(row + 1) % 3], *lower = m->m[(row + 2) % 3];
    int left = (column + 1) % 3, right = (column + 2) % 3;
    return (double)upper[left] * lower[right] - (double)upper[right] * lower[left];
}

static double determinant(const ossa_matrix *m) {
    return m->m[0][0] * cofactor(m, 0, 0) + m->m[0][1] * cofactor(m, 0, 1) +
           m->m[0][2] * cofactor(m, 0, 2);
}

float ossa_matrix_determinant(const ossa_matrix *m) {
    return (float)determinant(m);
}

bool ossa_matrix_invert(const ossa_matrix *m, ossa_matrix *inverse) {
    double volume = determinant(m);
    double scale = volume != 0 ? 1 / volume : 0;
    bool finite = volume != 0;
    ossa_matrix result;
    for (int row = 0; row < 3; row++) {
        double values[4] = {0};
        for (int column = 0; column < 3; column++) {
            values[column] = cofactor(m, column, row) * scale;
            values[3] -= values[column] * m->m[column][3];
        }
        for (int column = 0; column < 4; column++) {
            finite = finite && fabs(values[column]) <= FLT_MAX;
            result.m[row][column] = finite ? (float)values[column] : 0;
        }
    }
    *inverse = finite ? result : ossa_matrix_identity();
    return finite;
}

ossa_matrix ossa_matrix_from_transform(ossa_transform t) {
    ossa_quat q = t.rotation;
    ossa_vec3 s = t.scale;
    float norm = ossa_quat_dot(q, q);
    float twice = norm > FLT_MIN ? 2 / norm : 0;
    float x = q.x * twice, y = q.y * twice, z = q.z * twice;
    float xx = q.x * x, yy = q.y * y, zz = q.z * z;
    float xy = q.x * y, xz = q.x * z, yz = q.y * z;
    float wx = q.w * x, wy = q.w * y, wz = q.w * z;
    return (ossa_matrix){{
        {(1 - yy - zz) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, t.translation.x},
        {(xy + wz) * s.x, (1 - xx - zz) * s.y, (yz - wx) * s.z, t.translation.y},
        {(xz - wy) * s.x, (yz + wx) * s.y, (1 - xx - yy) * s.z, t.translation.z},
    }};
}

// Starts from the largest component, which keeps the other three well conditioned.
static ossa_quat rotation_of_axes(ossa_vec3 x, ossa_vec3 y, ossa_vec3 z) {
    ossa_quat q;
    if (x.x + y.y + z.z > 0) {
        q = (ossa_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (ossa_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (ossa_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    } else {
        q = (ossa_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    }
    return ossa_quat_normalize(q);
}

ossa_transform ossa_matrix_to_transform(const ossa_matrix *m) {
    static const ossa_vec3 basis[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const ossa_vec3 none = {0, 0, 0};
    ossa_vec3 axes[3];
    float scale[3];
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        axes[i] = ossa_vec3_normalize(ossa_matrix_column(m, i), none);
        scale[i] = ossa_vec3_dot(axes[i], ossa_matrix_column(m, i));
        longest = scale[i] > scale[longest] ? i : longest;
    }
    if (determinant(m) < 0) {
        axes[0] = ossa_vec3_scale(axes[0], -1);
        scale[0] = -scale[0];
    }

    // Squares the frame up around its longest axis; the other two stand in for each other when
    // one has collapsed.
    int next = (longest + 1) % 3, last = (longest + 2) % 3;
    ossa_vec3 first = ossa_vec3_normalize(axes[longest], basis[longest]);
    ossa_vec3 across = ossa_vec3_add(ossa_vec3_cross(ossa_vec3_cross(first, axes[next]), first),
                                     ossa_vec3_cross(axes[last], first));
    ossa_vec3 unturned = ossa_quat_rotate(ossa_quat_between(basis[longest], first), basis[next]);
    axes[longest] = first;
    axes[next] = ossa_vec3_normalize(across, unturned);
    axes[last] = ossa_vec3_cross(first, axes[next]);
    return (ossa_transform){.translation = ossa_matrix_column(m, 3),
                            .rotation = rotation_of_axes(axes[0], axes[1], axes[2]),
                            .scale = {scale[0], scale[1], scale[2]}};
}

ossa_bounds ossa_bounds_transform(ossa_bounds b, const ossa_matrix *m) {
    if (ossa_bounds_is_empty(b)) {
        return b;
    }
    const float low[3] = {b.min.x, b.min.y, b.min.z}, high[3] = {b.max.x, b.max.y, b.max.z};
    ossa_bounds moved = {ossa_matrix_column(m, 3), ossa_matrix_column(m, 3)};
    for (int axis = 0; axis < 3; axis++) {
        ossa_vec3 from = ossa_vec3_scale(ossa_matrix_column(m, axis), low[axis]);
        ossa_vec3 to = ossa_vec3_scale(ossa_matrix_column(m, axis), high[axis]);
        moved.min = ossa_vec3_add(moved.min, ossa_vec3_min(from, to));
        moved.max = ossa_vec3_add(moved.max, ossa_vec3_max(from, to));
    }
    return moved;
}
