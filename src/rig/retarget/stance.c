// Which way a humanoid faces, how long its legs are, and where its floor is.
#include "rig/retarget/retargeter.h"

#include <float.h>
#include <ossa/mesh.h>
#include <stdlib.h>

#define UPRIGHT_COSINE 0.8f
#define SYMMETRY_COSINE 0.985f
#define USUAL_FOOT_SLOPE 0.55f // radians, from the ankle down to the toes

// Legs within 15 degrees of straight down stand on flat feet. Further out, as in CMU's skeleton,
// the whole leg has been swung and the foot with it.
#define FLAT_FOOT_COSINE 0.966f

// The height of a standing ankle, in leg lengths.
#define USUAL_ANKLE_HEIGHT 0.09f
#define MAX_ANKLE_HEIGHT 0.4f

enum { FLOOR_SAMPLES = 64 };

static ossa_quat body_frame(ossa_vec3 up, ossa_vec3 left) {
    ossa_quat tilt = ossa_swing((ossa_vec3){0, 1, 0}, up);
    return ossa_twist_toward(tilt, up, (ossa_vec3){1, 0, 0}, left);
}

// One foot at one moment of a clip.
typedef struct footprint {
    float height; // of the ankle
    ossa_vec3 up; // +Y, as the foot would hold it in the neutral pose
} footprint;

static int compare_heights(const void *left, const void *right) {
    float a = ((const footprint *)left)->height, b = ((const footprint *)right)->height;
    return (a > b) - (a < b);
}

// Each foot at moments spread over the model's clips, lowest first.
static bool sample_feet(const ossa_retarget_rig *rig, ossa_arena *arena,
                        footprint feet[2][FLOOR_SAMPLES]) {
    const ossa_model *model = rig->figure.model;
    uint32_t clip_count = ossa_model_clip_count(model);
    ossa_pose *pose = ossa_pose_init(model, ossa_arena_allocate(arena, 1, ossa_pose_size(model)));
    ossa_matrix *joints = OSSA_ARENA_NEW(arena, ossa_matrix, rig->figure.joint_count);
    if (clip_count == 0 || !pose || !joints) {
        return false;
    }
    ossa_context exact = {.isa = OSSA_ISA_SCALAR};
    for (uint32_t i = 0; i < FLOOR_SAMPLES; i++) {
        const ossa_clip *clip = ossa_model_clip(model, i % clip_count);
        float time = ossa_clip_describe(clip).duration * (float)i / FLOOR_SAMPLES;
        ossa_sample(&exact, model, clip, time, pose);
        ossa_compose(&exact, model, pose, NULL, joints);
        for (uint32_t s = 0; s < 2; s++) {
            uint32_t foot = rig->bones.humanoid.sides[s].foot;
            ossa_vec3 up =
                ossa_quat_unrotate(ossa_rotation_of(&joints[foot]), (ossa_vec3){0, 1, 0});
            feet[s][i] =
                (footprint){ossa_clamp(joints[foot].m[1][3], -FLT_MAX, FLT_MAX),
                            ossa_quat_rotate(ossa_rotation_of(&rig->figure.matrices[foot]), up)};
        }
    }
    qsort(feet[0], FLOOR_SAMPLES, sizeof(footprint), compare_heights);
    qsort(feet[1], FLOOR_SAMPLES, sizeof(footprint), compare_heights);
    return true;
}

// In the lowest third of its moments a foot is taken to stand flat on the floor y = 0.
static void find_floor_in_clips(ossa_retarget_rig *rig, ossa_arena *arena) {
    ossa_stance *stance = &rig->stance;
    footprint feet[2][FLOOR_SAMPLES];
    if (!sample_feet(rig, arena, feet)) {
        return;
    }
    float height = (feet[0][FLOOR_SAMPLES / 6].height + feet[1][FLOOR_SAMPLES / 6].height) / 2;
    if (!(fabsf(height) < MAX_ANKLE_HEIGHT * stance->leg_length)) {
        return;
    }
    stance->origin.y = height;
    for (uint32_t s = 0; s < 2; s++) {
        ossa_vec3 sum = {0, 0, 0}, guess = ossa_quat_rotate(stance->feet[s], (ossa_vec3){0, 1, 0});
        for (uint32_t i = 0; i < FLOOR_SAMPLES / 3; i++) {
            sum = ossa_vec3_add(sum, feet[s][i].up);
        }
        if (ossa_vec3_dot(guess, ossa_direction(sum)) > UPRIGHT_COSINE) {
            stance->feet[s] =
                ossa_quat_mul(ossa_swing(guess, ossa_direction(sum)), stance->feet[s]);
        }
    }
}

// A character stands on its floor at rest. A bare skeleton often has its hips at the origin.
static void find_floor(ossa_retarget_rig *rig, ossa_arena *arena) {
    const ossa_humanoid_side *sides = rig->bones.humanoid.sides;
    ossa_stance *stance = &rig->stance;
    float height = ossa_min(ossa_figure_position(&rig->figure, sides[0].foot).y,
                            ossa_figure_position(&rig->figure, sides[1].foot).y);
    bool near_floor = height >= 0 && height < MAX_ANKLE_HEIGHT * stance->leg_length;
    bool stands = stance->upright && (near_floor || ossa_model_mesh_count(rig->figure.model) > 0);
    stance->origin.y = stands ? height : USUAL_ANKLE_HEIGHT * stance->leg_length;
    if (!stands || stance->posed) {
        find_floor_in_clips(rig, arena);
    }
}

static float leg_length(const ossa_figure *figure, const ossa_humanoid_side *side) {
    return ossa_vec3_length(ossa_figure_span(figure, side->upper_leg, side->lower_leg)) +
           ossa_vec3_length(ossa_figure_span(figure, side->lower_leg, side->foot));
}

// A file of clips alone often rests at its first frame, in which the legs are no mirror images.
static bool is_posed(const ossa_retarget_rig *rig) {
    ossa_vec3 shins[2];
    for (uint32_t s = 0; s < 2; s++) {
        const ossa_humanoid_side *side = &rig->bones.humanoid.sides[s];
        ossa_vec3 shin = ossa_figure_span(&rig->figure, side->lower_leg, side->foot);
        shins[s] = ossa_quat_unrotate(rig->stance.body, ossa_direction(shin));
    }
    shins[1].x = -shins[1].x;
    return ossa_vec3_dot(shins[0], shins[1]) < SYMMETRY_COSINE;
}

static ossa_quat foot_frame(const ossa_retarget_rig *rig, const ossa_humanoid_side *side,
                            ossa_vec3 up) {
    ossa_quat body = rig->stance.body;
    if (rig->stance.posed && side->toes != OSSA_NONE) {
        ossa_vec3 usual = ossa_quat_rotate(
            body, (ossa_vec3){0, -ossa_sin(USUAL_FOOT_SLOPE), ossa_cos(USUAL_FOOT_SLOPE)});
        ossa_vec3 toes = ossa_direction(ossa_figure_span(&rig->figure, side->foot, side->toes));
        return ossa_quat_mul(ossa_swing(usual, toes), body);
    }
    ossa_vec3 leg = ossa_direction(ossa_figure_span(&rig->figure, side->foot, side->upper_leg));
    return ossa_vec3_dot(leg, up) > FLAT_FOOT_COSINE ? body
                                                     : ossa_quat_mul(ossa_swing(up, leg), body);
}

void ossa_measure_stance(ossa_retarget_rig *rig, ossa_arena *arena) {
    const ossa_figure *figure = &rig->figure;
    const ossa_humanoid_side *sides = rig->bones.humanoid.sides;
    ossa_stance *stance = &rig->stance;
    ossa_vec3 hips = ossa_midpoint(figure->matrices, sides[0].upper_leg, sides[1].upper_leg);
    ossa_vec3 arms = ossa_midpoint(figure->matrices, sides[0].upper_arm, sides[1].upper_arm);
    ossa_vec3 left = ossa_figure_span(figure, sides[1].upper_leg, sides[0].upper_leg);
    ossa_vec3 up = ossa_vec3_normalize(ossa_vec3_sub(arms, hips), (ossa_vec3){0, 1, 0});
    stance->upright = up.y > UPRIGHT_COSINE;
    up = stance->upright ? (ossa_vec3){0, 1, 0} : up;
    stance->body = body_frame(up, ossa_direction(left));
    stance->heading = ossa_atan2(-left.z, left.x);
    stance->leg_length = (leg_length(figure, &sides[0]) + leg_length(figure, &sides[1])) / 2;
    stance->posed = is_posed(rig);
    for (uint32_t s = 0; s < 2; s++) {
        stance->feet[s] = foot_frame(rig, &sides[s], up);
    }
    stance->origin = hips;
    find_floor(rig, arena);
}
