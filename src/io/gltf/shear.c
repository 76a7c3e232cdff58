// A sheared matrix as two transforms. glTF forbids shear, but converters write it.
#include "io/gltf/read.h"

enum { SWEEP_COUNT = 8 };

// The cosine between two axes up to which their skew is taken for rounding.
static const double rounding_skew = 5e-5;

static double dot_columns(double m[3][3], int a, int b) {
    return m[0][a] * m[0][b] + m[1][a] * m[1][b] + m[2][a] * m[2][b];
}

static bool is_skew(double m[3][3], int a, int b, double cosine) {
    return fabs(dot_columns(m, a, b)) > cosine * sqrt(dot_columns(m, a, a) * dot_columns(m, b, b));
}

static void turn_columns(double m[3][3], int a, int b, double cosine, double sine) {
    for (int row = 0; row < 3; row++) {
        double first = m[row][a], second = m[row][b];
        m[row][a] = cosine * first - sine * second;
        m[row][b] = sine * first + cosine * second;
    }
}

// One step of Jacobi's method: mixes two axes until they are at right angles, and records the
// same rotation in `turn`.
static void square_up(double axes[3][3], double turn[3][3], int a, int b) {
    double ratio =
        (dot_columns(axes, b, b) - dot_columns(axes, a, a)) / (2 * dot_columns(axes, a, b));
    double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    double cosine = 1 / sqrt(1 + tangent * tangent);
    turn_columns(axes, a, b, cosine, cosine * tangent);
    turn_columns(turn, a, b, cosine, cosine * tangent);
}

bool ossa_gltf_split_matrix(const ossa_matrix *matrix, ossa_transform *outer,
                            ossa_transform *inner) {
    double axes[3][3], turn[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 9; i++) {
        axes[i / 3][i % 3] = matrix->m[i / 3][i % 3];
    }
    if (!is_skew(axes, 0, 1, rounding_skew) && !is_skew(axes, 1, 2, rounding_skew) &&
        !is_skew(axes, 2, 0, rounding_skew)) {
        *inner = ossa_matrix_to_transform(matrix);
        return false;
    }
    for (int step = 0; step < SWEEP_COUNT * 3; step++) {
        if (is_skew(axes, step % 3, (step + 1) % 3, 1e-12)) {
            square_up(axes, turn, step % 3, (step + 1) % 3);
        }
    }

    // Now matrix * turn = axes, so matrix = axes * transposed turn. What rounding leaves of a
    // collapsed axis has no direction, and must not steer the others.
    double size = dot_columns(axes, 0, 0) + dot_columns(axes, 1, 1) + dot_columns(axes, 2, 2);
    ossa_matrix squared = *matrix, turned_back = ossa_matrix_identity();
    for (int i = 0; i < 9; i++) {
        int row = i / 3, column = i % 3;
        bool collapsed = dot_columns(axes, column, column) < size * 1e-24;
        squared.m[row][column] = collapsed ? 0 : (float)axes[row][column];
        turned_back.m[row][column] = (float)turn[column][row];
    }
    *outer = ossa_matrix_to_transform(&squared);
    *inner = ossa_transform_identity();
    inner->rotation = ossa_matrix_to_transform(&turned_back).rotation;
    return true;
}
