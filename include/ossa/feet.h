// Puts the feet of a character, animated on a flat floor, onto the caller's uneven ground.
//
// The call changes a pose and its world matrices as the solvers of ik.h do. It does not allocate,
// and characters may be placed on different threads if the ray-cast callback allows it.
#ifndef OSSA_FEET_H
#define OSSA_FEET_H

#include <ossa/ik.h>

OSSA_BEGIN_DECLARATIONS

#define OSSA_MAX_LEGS 8

typedef struct ossa_leg {
    ossa_limb limb;       // it ends at the ankle
    ossa_vec3 heel, ball; // two points of the sole, in the ankle's own space
    ossa_vec3 side;       // from the sole's middle line to either edge, in the same space
    uint32_t toes;        // a joint at or below the ankle
    ossa_vec3 tip;        // the sole's front end, in that joint's own space
} ossa_leg;

// The leg above `ankle`, with the sole that the foot's skin has in the rest pose. Its first child
// is taken for the toes. This reads every vertex, so keep the result.
OSSA_API ossa_leg ossa_leg_of(const ossa_model *model, uint32_t ankle);

typedef struct ossa_ground_hit {
    ossa_vec3 point, normal; // the normal is of unit length
} ossa_ground_hit;

// Lengths here are fractions of a leg's length, so that the defaults suit any size of character.
typedef struct ossa_feet_options {
    uint32_t size;
    uint32_t pelvis; // a joint above all the legs; OSSA_NONE leaves the body where it is
    const ossa_leg *legs;
    uint32_t leg_count; // those past OSSA_MAX_LEGS are left alone

    // Finds the first ground within `length` metres along the unit direction, in world space.
    // It is called four or five times for each leg, and up to eleven on an edge.
    bool (*cast_ray)(void *user, ossa_vec3 origin, ossa_vec3 direction, float length,
                     ossa_ground_hit *hit);
    void *user;

    float max_step;     // how far above or below the clip's floor ground is looked for; 0.5
    float max_tilt;     // radians that a foot turns to match a slope; 0.7
    float plant_height; // a sole this near the clip's floor may be planted; 0.02
    float plant_speed;  // if it also moves less than this in a second; 1
    float max_slide;    // how far a planted foot is held back from the clip; 0.15, or 0 for never
    float half_life;    // seconds, of the smoothing; 0.04. It never lets a sole into the ground.
    float weight;       // fade it to 0 while the character is in the air
    uint32_t reserved;
} ossa_feet_options;

// No legs and no callback.
OSSA_DEFAULTS(ossa_feet_options, ossa_feet_defaults, ossa_feet_fill_defaults);

typedef struct ossa_foot_state {
    bool planted;
    float level;       // metres from the clip's floor up to the ground under the foot
    ossa_vec3 tilt;    // a rotation vector
    ossa_vec3 slide;   // from where the clip has the foot to where it is held
    ossa_vec3 sole[3]; // where the clip had the heel, the ball and the tip
} ossa_foot_state;

// One character's memory of the frame before. Zero it to start. It starts afresh by itself when
// the character moves more than two leg lengths in a frame.
typedef struct ossa_feet_state {
    bool started;
    ossa_vec3 origin;
    float pelvis_level;
    ossa_foot_state feet[OSSA_MAX_LEGS];
} ossa_feet_state;

// `joints` was composed with `placement`, whose plane y = 0 is the clip's floor; NULL means the
// identity. `seconds` is the time since the last call; negative or NaN counts as 0.
OSSA_API void ossa_place_feet(const ossa_model *model, const ossa_feet_options *options,
                              const ossa_matrix *placement, float seconds, ossa_feet_state *state,
                              ossa_pose *pose, ossa_matrix *joints);

OSSA_END_DECLARATIONS

#endif
