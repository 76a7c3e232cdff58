// Sine, arctangent and exponential from Taylor series in double precision. They use only
// operations that IEEE 754 rounds exactly, which makes them the same on every platform.
#include <ossa/math.h>

static const double pi = 3.14159265358979323846;

// Sums x - x^3/3! + ... after folding the angle into [-pi/2, pi/2].
static double sine(double angle) {
    double half_turns = floor(angle / pi + 0.5);
    double x = angle - half_turns * pi;
    if (fabs(x) > 2) {
        return 0; // the angle is so large that its last bit spans whole turns
    }
    double square = x * x;
    double series = 1.0 / 6227020800.0;
    series = 1.0 / 39916800.0 - square * series;
    series = 1.0 / 362880.0 - square * series;
    series = 1.0 / 5040.0 - square * series;
    series = 1.0 / 120.0 - square * series;
    series = 1.0 / 6.0 - square * series;
    double value = x - x * square * series;
    bool odd = half_turns != 2 * floor(half_turns / 2);
    return odd ? -value : value;
}

float ossa_sin(float angle) {
    return (float)sine(angle);
}

float ossa_cos(float angle) {
    return (float)sine((double)angle + pi / 2);
}

// For a ratio from 0 to 1. Past tan(pi/8) it measures from the diagonal, where the series is short.
static double arctangent(double ratio) {
    static const double inverse_odds[] = {1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9,
                                          1.0 / 7,  1.0 / 5,  1.0 / 3,  1.0};
    bool steep = ratio > 0.41421356237309503;
    double x = steep ? (ratio - 1) / (ratio + 1) : ratio;
    double series = 0;
    for (size_t i = 0; i < sizeof inverse_odds / sizeof *inverse_odds; i++) {
        series = inverse_odds[i] - x * x * series;
    }
    return x * series + (steep ? pi / 4 : 0);
}

static double angle_of(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0) {
        return 0;
    }
    double angle = rise <= run ? arctangent(rise / run) : pi / 2 - arctangent(run / rise);
    if (x < 0) {
        angle = pi - angle;
    }
    return y < 0 ? -angle : angle;
}

float ossa_atan2(float y, float x) {
    return (float)angle_of(y, x);
}

float ossa_acos(float cosine) {
    double x = ossa_clamp(cosine, -1, 1);
    return (float)angle_of(sqrt(1 - x * x), x);
}

float ossa_exp(float power) {
    static const double ln2 = 0.6931471805599453;
    static const double inverse_factorials[] = {
        1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1.0, 1.0};
    if (isnan(power) || power > 88.72f) {
        return power * INFINITY;
    }
    double clamped = power < -110 ? -110 : power;
    double doublings = floor(clamped / ln2 + 0.5);
    double x = clamped - doublings * ln2;
    double series = 0;
    for (size_t i = 0; i < sizeof inverse_factorials / sizeof *inverse_factorials; i++) {
        series = inverse_factorials[i] + x * series;
    }
    return (float)ldexp(series, (int)doublings);
}
