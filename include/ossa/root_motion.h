// Takes a clip's travel out of the pose and gives it to the game, and measures sliding feet.
//
// Nothing here allocates or fails. A root whose joint is out of range does not move.
#ifndef OSSA_ROOT_MOTION_H
#define OSSA_ROOT_MOTION_H

#include <ossa/play.h>
#include <ossa/pose.h>

OSSA_BEGIN_DECLARATIONS

// The axes are those of model space, whatever the joint's parents do.
typedef enum ossa_root_axis {
    OSSA_ROOT_X = 1,
    OSSA_ROOT_Y = 2,
    OSSA_ROOT_Z = 4,
    OSSA_ROOT_YAW = 8,
    OSSA_ROOT_GROUND = OSSA_ROOT_X | OSSA_ROOT_Z | OSSA_ROOT_YAW
} ossa_root_axis;

// What to extract. In X and Z the joint is then held over the origin; in Y and yaw it is held as
// it is at the start of the clip.
typedef struct ossa_root {
    uint32_t joint; // a root bone, or the hips
    uint32_t axes;  // ossa_root_axis values, or-ed together
} ossa_root;

// A move in the character's own frame, and then a turn. All zeros is no motion.
typedef struct ossa_motion {
    ossa_vec3 translation; // metres
    float yaw;             // radians about +Y
} ossa_motion;

// `first`, followed by `second` in the frame that `first` ends in.
OSSA_API ossa_motion ossa_motion_then(ossa_motion first, ossa_motion second);

// Between two motions of one step: `a` at 0, or at NaN, and `b` at 1.
OSSA_API ossa_motion ossa_motion_blend(ossa_motion a, ossa_motion b, float amount);

// Moves a transform once. To follow a character from frame to frame, use an ossa_placement.
OSSA_API ossa_transform ossa_motion_apply(ossa_transform placement, ossa_motion motion);

// Where a character is. A float has steps of 1 mm at 10 km, so it keeps what rounding leaves over,
// and no travel is too slow or too far away to count. Start from `ossa_placement at =
// {transform};`.
typedef struct ossa_placement {
    ossa_transform transform;
    ossa_motion remainder; // its translation is in world space
} ossa_placement;

OSSA_API void ossa_placement_move(ossa_placement *placement, ossa_motion motion);

// Moves it in world space. When the game shifts its origin to a point, pass minus that point.
OSSA_API void ossa_placement_shift(ossa_placement *placement, ossa_vec3 offset);

// How far the sweep moved the character, through any number of laps.
OSSA_API ossa_motion ossa_root_motion(const ossa_model *model, const ossa_clip *clip,
                                      ossa_root root, const ossa_sweep *sweep);

// Where the clip has the character at `time`, seen from the model's origin.
OSSA_API ossa_motion ossa_root_at(const ossa_model *model, const ossa_clip *clip, ossa_root root,
                                  float time);

// Takes that out of a pose which was just sampled from the clip at `time`. Do it before blending.
OSSA_API void ossa_root_remove(const ossa_model *model, const ossa_clip *clip, ossa_root root,
                               float time, ossa_pose *pose);

// Puts travel back into a pose, as a recording needs: the opposite of removing ossa_root_at.
OSSA_API void ossa_root_restore(const ossa_model *model, ossa_root root, ossa_motion travel,
                                ossa_pose *pose);

// Foot sliding

// Follows one foot through any run. Start from `ossa_slide_meter meter = {contact_height};`.
typedef struct ossa_slide_meter {
    float contact_height; // the foot is planted while its world Y is at most this
    float planted_seconds;
    float distance;  // metres that it slid while planted
    ossa_vec3 drift; // the same as a vector, in which slides back and forth cancel
    ossa_vec3 previous;
    bool was_planted;
} ossa_slide_meter;

// `foot` is in world space, `seconds` after the one before.
OSSA_API void ossa_slide_meter_add(ossa_slide_meter *meter, ossa_vec3 foot, float seconds);

typedef struct ossa_slide_test {
    uint32_t size;
    const uint32_t *feet; // joints; toes are better than ankles
    uint32_t foot_count;
    float contact_margin; // metres above its lowest point within which a foot is planted
    ossa_vec3 velocity;   // metres a second that the game adds to the clip's own travel
    uint32_t reserved;
} ossa_slide_test;

// No feet, a margin of 2 cm and no velocity.
OSSA_DEFAULTS(ossa_slide_test, ossa_slide_test_defaults, ossa_slide_test_fill_defaults);

typedef struct ossa_sliding {
    float speed;             // metres a second, on average, of a planted foot
    float planted_seconds;   // summed over the feet
    ossa_vec3 best_velocity; // the one that would leave the least drift
} ossa_sliding;

// Plays the clip once. On a clip that stays in place, `best_velocity` is the speed it was made for.
OSSA_API ossa_sliding ossa_measure_sliding(const ossa_model *model, const ossa_clip *clip,
                                           const ossa_slide_test *test);

OSSA_END_DECLARATIONS

#endif
