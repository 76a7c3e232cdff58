// From a scene's meshes to a skeleton: voxels, landmarks, the user's markers, and then nodes.
#include "author/scene.h"
#include "bind/fit/fingers.h"
#include "bind/fit/gather.h"
#include "bind/fit/solid.h"

#include <ossa/fit.h>
#include <stdio.h>
#include <string.h>

enum { SIDED = OSSA_FIT_COUNT - OSSA_FIT_SHOULDER, JOINT_COUNT = OSSA_FIT_COUNT + SIDED };

static const struct {
    const char *name;
    uint32_t parent;
} JOINTS[OSSA_FIT_COUNT] = {{"hips", OSSA_NONE},
                            {"spine", OSSA_FIT_HIPS},
                            {"chest", OSSA_FIT_SPINE},
                            {"neck", OSSA_FIT_CHEST},
                            {"head", OSSA_FIT_NECK},
                            {"Shoulder", OSSA_FIT_CHEST},
                            {"UpperArm", OSSA_FIT_SHOULDER},
                            {"LowerArm", OSSA_FIT_UPPER_ARM},
                            {"Hand", OSSA_FIT_LOWER_ARM},
                            {"UpperLeg", OSSA_FIT_HIPS},
                            {"LowerLeg", OSSA_FIT_UPPER_LEG},
                            {"Foot", OSSA_FIT_LOWER_LEG},
                            {"Toes", OSSA_FIT_FOOT}};

// The right side's joints follow the left's.
typedef struct fit {
    char names[JOINT_COUNT][24];
    ossa_vec3 places[JOINT_COUNT], moves[JOINT_COUNT], left;
    bool pinned[JOINT_COUNT];
    ossa_hand hands[2];
} fit;

static uint32_t kind_of(uint32_t joint) {
    return joint < OSSA_FIT_COUNT ? joint : joint - SIDED;
}

static uint32_t twin_of(uint32_t joint) {
    return joint < OSSA_FIT_SHOULDER ? joint
           : joint < OSSA_FIT_COUNT  ? joint + SIDED
                                     : joint - SIDED;
}

static ossa_result pin(fit *f, const ossa_fit_marker *marker, ossa_report *report) {
    for (uint32_t joint = 0; joint < JOINT_COUNT && ossa_is_finite_point(marker->place); joint++) {
        if (strcmp(f->names[joint], marker->joint) == 0) {
            f->moves[joint] = ossa_vec3_sub(marker->place, f->places[joint]);
            f->pinned[joint] = true;
            return OSSA_OK;
        }
    }
    return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                     "marker \"%s\" is no finite place of a joint such as head or leftLowerArm",
                     marker->joint);
}

// A twin moves in mirror image, an elbow or a knee as the mean of its neighbours, and toes with
// their foot.
static void follow_pins(fit *f) {
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) {
        ossa_vec3 move = f->moves[twin_of(joint)];
        if (!f->pinned[joint] && f->pinned[twin_of(joint)]) {
            f->moves[joint] =
                ossa_vec3_add_scaled(move, f->left, -2 * ossa_vec3_dot(move, f->left));
        }
    }
    for (uint32_t joint = OSSA_FIT_SHOULDER; joint < JOINT_COUNT; joint++) {
        uint32_t kind = kind_of(joint);
        bool is_free = !f->pinned[joint] && !f->pinned[twin_of(joint)];
        if (is_free &&
            (kind == OSSA_FIT_LOWER_ARM || kind == OSSA_FIT_LOWER_LEG || kind == OSSA_FIT_TOES)) {
            f->moves[joint] = ossa_vec3_lerp(
                f->moves[joint - 1], f->moves[kind == OSSA_FIT_TOES ? joint - 1 : joint + 1], 0.5f);
        }
    }
}

static ossa_result place_fingers(ossa_bind_job *job, const ossa_surface *surface, fit *f) {
    for (uint32_t side = 0; side < 2; side++) {
        ossa_vec3 arm[2];
        for (uint32_t j = 0, joint = OSSA_FIT_LOWER_ARM + side * SIDED; j < 2; j++, joint++) {
            arm[j] =
                ossa_to_unit(&surface->frame, ossa_vec3_add(f->places[joint], f->moves[joint]));
        }
        OSSA_TRY(ossa_find_fingers(job, surface, arm[0], arm[1], &f->hands[side]));
        for (int j = 0; j < 15; j++) {
            ossa_vec3 *place = &f->hands[side].joints[j / 3][j % 3];
            *place = ossa_from_unit(&surface->frame, *place);
        }
    }
    return OSSA_OK;
}

static ossa_result place_joints(ossa_bind_job *job, const ossa_scene *scene,
                                const ossa_fit_marker *markers, uint32_t marker_count, fit *f) {
    ossa_surface surface;
    ossa_grid grid;
    ossa_solid solid;
    ossa_landmarks found;
    ossa_bind_mesh mesh;
    OSSA_TRY(ossa_gather_meshes(job, scene, false, &mesh));
    OSSA_TRY(ossa_surface_build(job, &mesh, "mesh", NULL, &surface));
    OSSA_TRY(ossa_grid_build(job, &surface, &grid));
    OSSA_TRY(ossa_solid_stand(job, &grid, &solid));
    OSSA_TRY(ossa_find_landmarks(job, &solid, &found));
    if (!solid.front_is_clear) {
        ossa_warn(job->report, "the feet do not show which way the figure faces: see that its left "
                               "is the joints' left");
    }
    f->left = solid.axes[0];
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) {
        uint32_t kind = kind_of(joint);
        snprintf(f->names[joint], sizeof *f->names, "%s%s",
                 joint < OSSA_FIT_SHOULDER ? ""
                 : joint == kind           ? "left"
                                           : "right",
                 JOINTS[kind].name);
        ossa_vec3 own = found.places[kind],
                  place =
                      ossa_vec3_add_scaled(solid.origin, f->left, joint == kind ? own.x : -own.x);
        place = ossa_vec3_add_scaled(ossa_vec3_add_scaled(place, solid.axes[1], own.y),
                                     solid.axes[2], own.z);
        f->places[joint] = ossa_from_unit(&surface.frame,
                                          ossa_vec3_add_scaled(grid.origin, place, grid.cell_size));
    }
    for (uint32_t m = 0; m < marker_count; m++) {
        OSSA_TRY(pin(f, &markers[m], job->report));
    }
    follow_pins(f);
    for (uint32_t joint = 0; joint < OSSA_FIT_COUNT; joint++) {
        if (found.doubtful[joint] && !f->pinned[joint] && !f->pinned[twin_of(joint)]) {
            ossa_vec3 place = ossa_vec3_add(f->places[joint], f->moves[joint]);
            ossa_warn(job->report,
                      "the shape leaves %s in doubt: look at it, and pin it with a marker such as "
                      "{\"%s\": [%.3g, %.3g, %.3g]}",
                      f->names[joint], f->names[joint], place.x, place.y, place.z);
        }
    }
    return place_fingers(job, &surface, f);
}

static void add_fingers(const fit *f, uint32_t side, ossa_scene *skeleton) {
    static const char *const FINGERS[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    static const char *const BONES[2][3] = {{"Metacarpal", "Proximal", "Distal"},
                                            {"Proximal", "Intermediate", "Distal"}};
    uint32_t hand = OSSA_FIT_HAND + side * SIDED;
    for (int finger = 0; finger < 5 && f->hands[side].has_fingers; finger++) {
        uint32_t parent = hand;
        ossa_vec3 above = ossa_vec3_add(f->places[hand], f->moves[hand]);
        for (int bone = 0; bone < 3; bone++) {
            char name[32];
            snprintf(name, sizeof name, "%s%s%s", side == 0 ? "left" : "right", FINGERS[finger],
                     BONES[finger > 0][bone]);
            ossa_vec3 place = f->hands[side].joints[finger][bone];
            parent = ossa_scene_add_joint(skeleton, name, parent, ossa_vec3_sub(place, above));
            above = place;
        }
    }
}

static ossa_result add_joints(const fit *f, ossa_scene *skeleton, ossa_report *report) {
    for (uint32_t joint = 0; joint < JOINT_COUNT; joint++) {
        uint32_t parent = JOINTS[kind_of(joint)].parent;
        ossa_vec3 offset = ossa_vec3_add(f->places[joint], f->moves[joint]);
        if (parent != OSSA_NONE) {
            parent = joint < OSSA_FIT_COUNT ? parent : twin_of(parent);
            offset = ossa_vec3_sub(offset, ossa_vec3_add(f->places[parent], f->moves[parent]));
        }
        ossa_scene_add_joint(skeleton, f->names[joint], parent, offset);
    }
    add_fingers(f, 0, skeleton);
    add_fingers(f, 1, skeleton);
    return ossa_scene_status(skeleton, report);
}

ossa_result ossa_fit_humanoid(ossa_scene *scene, const ossa_fit_marker *markers,
                              uint32_t marker_count, ossa_scene **skeleton, ossa_report *report) {
    *skeleton = NULL;
    OSSA_TRY(ossa_scene_validate(scene, report));
    ossa_bind_options options = ossa_bind_defaults();
    options.allocator = ossa_scene_allocator(scene);
    options.voxel_resolution = 96;
    ossa_bind_job job;
    fit f = {0};
    OSSA_TRY(ossa_job_start(&options, &job, report));
    OSSA_TRY(ossa_job_finish(&job, place_joints(&job, scene, markers, marker_count, &f)));
    OSSA_TRY(ossa_scene_create(&options.allocator, skeleton, report));
    ossa_result result = add_joints(&f, *skeleton, report);
    if (result != OSSA_OK) {
        ossa_scene_destroy(*skeleton);
        *skeleton = NULL;
    }
    return result;
}
