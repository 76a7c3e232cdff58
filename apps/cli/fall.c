#include "cli/fall.h"

#include "cli/output.h"
#include <ode/ode.h>
#include <ossa/deform.h>
#include <ossa/ode.h>
#include <stdlib.h>
#include <string.h>

#define EARTH_GRAVITY 9.81f
#define PERSON_SIZE 1.8f
#define FLOOR_FRICTION 0.8f
enum { STEPS_A_FRAME = 6, SOLVER_ITERATIONS = 30 };

static const ossa_context same_everywhere = {OSSA_ISA_SCALAR};

typedef struct stage {
    cli_fall *fall;
    ossa_pose *start;
    ossa_matrix *joints;
    ossa_matrix placement; // raises the character onto the floor
    dWorldID world;
    dSpaceID space;
    ossa_ode_character *character;
} stage;

static float size_of(const ossa_model *model) {
    ossa_bounds bounds = ossa_model_rest_bounds(model);
    ossa_vec3 sides = ossa_vec3_sub(bounds.max, bounds.min);
    return fmaxf(sides.x, fmaxf(sides.y, sides.z));
}

float cli_natural_gravity(const ossa_model *model) {
    float size = size_of(model);
    return size >= 0.5f && size <= 4 ? EARTH_GRAVITY : EARTH_GRAVITY * size / PERSON_SIZE;
}

static void pose_at(stage *s, float time) {
    ossa_sample(&same_everywhere, s->fall->model, s->fall->clip, time, s->start);
    ossa_compose(&same_everywhere, s->fall->model, s->start, &s->placement, s->joints);
}

// The height of the lowest vertex that the ragdoll carries, or without any of the lowest joint.
static float lowest_point(const stage *s) {
    const ossa_model *model = s->fall->model;
    ossa_matrix *palette = cli_allocate(ossa_model_slot_count(model), sizeof *palette);
    void *scratch = cli_allocate(ossa_deform_scratch_size(model), 1);
    ossa_write_palette(&same_everywhere, model, s->joints, palette);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = palette;
    job.curves = ossa_pose_curves(s->start);
    float lowest = INFINITY;
    for (job.mesh = 0; job.mesh < ossa_model_mesh_count(model); job.mesh++) {
        ossa_mesh_info mesh = ossa_model_mesh(model, job.mesh);
        if (mesh.rigid && ossa_ragdoll_body_of_joint(s->fall->ragdoll, mesh.joint) == OSSA_NONE) {
            continue;
        }
        ossa_vec3 *positions = cli_allocate(mesh.vertex_count, sizeof *positions);
        job.positions.data = positions;
        ossa_deform(&same_everywhere, model, &job, scratch);
        for (uint32_t v = 0; v < mesh.vertex_count; v++) {
            lowest = fminf(lowest, positions[v].y);
        }
        free(positions);
    }
    free(scratch);
    free(palette);

    bool bare = isinf(lowest);
    for (uint32_t joint = 0; bare && joint < ossa_model_joint_count(model); joint++) {
        lowest = fminf(lowest, s->joints[joint].m[1][3]);
    }
    return lowest;
}

// The velocities that the clip has around the starting time.
static void find_velocities(stage *s, ossa_body_state *bodies) {
    const cli_fall *fall = s->fall;
    float duration = fall->clip ? ossa_clip_describe(fall->clip).duration : 0;
    float time = ossa_clamp(fall->time, 0, duration);
    float from = fmaxf(time - 1.0f / 60, 0), to = fminf(time + 1.0f / 60, duration);
    pose_at(s, from);
    ossa_ragdoll_place_bodies(fall->ragdoll, s->joints, NULL, 0, bodies);
    pose_at(s, to);
    ossa_ragdoll_place_bodies(fall->ragdoll, s->joints, bodies, to - from, bodies);
}

static void release(const stage *s, const ossa_body_state *moving) {
    ossa_ode_release(s->character, OSSA_NONE, 0);
    for (uint32_t b = 0; b < ossa_ragdoll_body_count(s->fall->ragdoll); b++) {
        ossa_vec3 linear = moving[b].linear_velocity, angular = moving[b].angular_velocity;
        dBodySetLinearVel(ossa_ode_body(s->character, b), linear.x, linear.y, linear.z);
        dBodySetAngularVel(ossa_ode_body(s->character, b), angular.x, angular.y, angular.z);
    }
}

static void record(stage *s) {
    cli_fall *fall = s->fall;
    dJointGroupID contacts = dJointGroupCreate(0);
    size_t pose_size = ossa_pose_size(fall->model);
    fall->still_after = INFINITY;
    for (uint32_t frame = 0; frame < fall->frame_count; frame++) {
        for (int step = 0; frame > 0 && step < STEPS_A_FRAME; step++) {
            float seconds = (fall->times[frame] - fall->times[frame - 1]) / STEPS_A_FRAME;
            ossa_ode_prepare_step(s->character, seconds);
            ossa_ode_add_contacts(s->world, s->space, contacts, &s->character, 1, FLOOR_FRICTION);
            dWorldQuickStep(s->world, seconds);
            dJointGroupEmpty(contacts);
        }
        if (ossa_ode_is_still(s->character)) {
            fall->still_after = fminf(fall->still_after, fall->times[frame]);
        }
        ossa_body_state bodies[OSSA_MAX_BODIES];
        ossa_ode_read_bodies(s->character, bodies);
        ossa_pose *pose = memcpy((uint8_t *)fall->poses + frame * pose_size, s->start, pose_size);
        ossa_ragdoll_write_pose(fall->ragdoll, bodies, NULL, pose, s->joints);
    }
    dJointGroupDestroy(contacts);
}

static void open_world(stage *s) {
    dInitODE2(0);
    dRandSetSeed(0); // the solver shuffles its constraints
    s->world = dWorldCreate();
    s->space = dSimpleSpaceCreate(NULL);
    dWorldSetGravity(s->world, 0, -s->fall->gravity, 0);
    dWorldSetCFM(s->world, 0); // it has units, and would soften the joints of a giant
    dWorldSetContactMaxCorrectingVel(s->world, 0.05f * s->fall->gravity);
    dWorldSetQuickStepNumIterations(s->world, SOLVER_ITERATIONS);
    dCreatePlane(s->space, 0, 1, 0, 0);
}

ossa_result cli_simulate_fall(cli_fall *fall, ossa_report *report) {
    stage s = {.fall = fall, .placement = ossa_matrix_identity()};
    s.start = ossa_pose_init(fall->model, cli_allocate(ossa_pose_size(fall->model), 1));
    s.joints = cli_allocate(ossa_model_joint_count(fall->model), sizeof *s.joints);
    ossa_body_state moving[OSSA_MAX_BODIES];
    find_velocities(&s, moving);
    pose_at(&s, fall->time);
    s.placement.m[1][3] = -lowest_point(&s);
    pose_at(&s, fall->time);

    open_world(&s);
    ossa_ode_options options = ossa_ode_defaults();
    options.joint_friction *= fall->gravity / EARTH_GRAVITY;
    ossa_result result = ossa_ode_character_create(fall->ragdoll, s.world, s.space, s.joints,
                                                   &options, &s.character, report);
    if (result == OSSA_OK) {
        release(&s, moving);
        record(&s);
    }
    ossa_ode_character_destroy(s.character);
    dSpaceDestroy(s.space);
    dWorldDestroy(s.world);
    dCloseODE();
    free(s.joints);
    free(s.start);
    return result;
}
