// Moves a character through the world.
#include <ossa/root_motion.h>

static const ossa_vec3 up = {0, 1, 0};

static ossa_vec3 way_of(const ossa_transform *placement, ossa_motion motion) {
    return ossa_quat_rotate(placement->rotation,
                            ossa_vec3_mul(motion.translation, placement->scale));
}

static ossa_quat turned(ossa_quat rotation, float yaw) {
    return ossa_quat_normalize(ossa_quat_mul(rotation, ossa_quat_from_axis_angle(up, yaw)));
}

ossa_transform ossa_motion_apply(ossa_transform placement, ossa_motion motion) {
    placement.translation = ossa_vec3_add(placement.translation, way_of(&placement, motion));
    placement.rotation =
        motion.yaw != 0 ? turned(placement.rotation, motion.yaw) : placement.rotation;
    return placement;
}

// Knuth's two-sum: returns a + b as a float rounds it, and writes exactly what that lost.
static float two_sum(float a, float b, float *lost) {
    float sum = a + b, part_of_b = sum - a;
    *lost = (a - (sum - part_of_b)) + (b - part_of_b);
    return sum;
}

static void add_exactly(float *sum, float *remainder, float addend) {
    float lost, rough = two_sum(*sum, addend, &lost);
    *sum = two_sum(rough, *remainder + lost, remainder);
}

void ossa_placement_shift(ossa_placement *placement, ossa_vec3 offset) {
    ossa_vec3 *sum = &placement->transform.translation;
    ossa_vec3 *remainder = &placement->remainder.translation;
    add_exactly(&sum->x, &remainder->x, offset.x);
    add_exactly(&sum->y, &remainder->y, offset.y);
    add_exactly(&sum->z, &remainder->z, offset.z);
}

// The twist about +Y of the small turn from `a` to `b`: twice the y of conj(a) b.
static double small_yaw_between(ossa_quat a, ossa_quat b) {
    return 2 * (((double)a.w * b.y - (double)a.y * b.w) + ((double)a.x * b.z - (double)a.z * b.x));
}

void ossa_placement_move(ossa_placement *placement, ossa_motion motion) {
    ossa_placement_shift(placement, way_of(&placement->transform, motion));
    if (motion.yaw == 0) {
        return;
    }
    float yaw = motion.yaw + placement->remainder.yaw;
    ossa_quat before = placement->transform.rotation;
    placement->transform.rotation = turned(before, yaw);
    // Rounding only matters to a turn so small that its sine is itself.
    placement->remainder.yaw =
        fabsf(yaw) < 1e-3f ? (float)(yaw - small_yaw_between(before, placement->transform.rotation))
                           : 0;
}
