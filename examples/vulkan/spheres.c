// Drops ODE spheres on a triangle mesh that the GPU skins and the readback brings to the CPU.
//
// The banner lies flat, a metre above the floor. Its far half twists and tips its spheres off,
// while those on the half that keeps still stay where they land.
#include "demo/demo.h"
#include "gpu/gpu.h"

#include <ode/ode.h>
#include <ossa/bake.h>
#include <ossa/pose.h>
#include <ossa/vulkan_readback.h>
#include <stdio.h>
#include <stdlib.h>

enum { SPHERE_COUNT = 4, MAX_CONTACTS = 8, FRAMES_A_SECOND = 120, STILL_SECONDS = 1, SECONDS = 3 };

static const float sphere_places[SPHERE_COUNT] = {0.1f, 0.25f, 1.6f, 1.85f}; // metres along it
static const float radius = 0.06f;

static ossa_report report;

static void require(bool holds, const char *message) {
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

#define CHECK(call) require((call) == OSSA_OK, report.message)

typedef struct physics {
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dBodyID spheres[SPHERE_COUNT];
    dTriMeshDataID triangles;
    dGeomID banner; // NULL until its first vertices arrive
} physics;

static physics start_physics(void) {
    dInitODE();
    physics p = {.world = dWorldCreate(),
                 .space = dSimpleSpaceCreate(NULL),
                 .contacts = dJointGroupCreate(0),
                 .triangles = dGeomTriMeshDataCreate()};
    dWorldSetGravity(p.world, 0, -9.81f, 0);
    dCreatePlane(p.space, 0, 1, 0, 0);
    for (int i = 0; i < SPHERE_COUNT; i++) {
        p.spheres[i] = dBodyCreate(p.world);
        dMass mass;
        dMassSetSphereTotal(&mass, 0.2f, radius);
        dBodySetMass(p.spheres[i], &mass);
        dBodySetPosition(p.spheres[i], 0.06f, 1.4f, -sphere_places[i]);
        dGeomSetBody(dCreateSphere(p.space, radius), p.spheres[i]);
    }
    return p;
}

// ODE borrows both arrays. The baked indices fit the vertices as they come back.
static void set_banner(physics *p, const ossa_mesh_info *mesh, ossa_stream positions) {
    dGeomTriMeshDataBuildSingle(p->triangles, positions.data, (int)positions.stride,
                                (int)mesh->vertex_count, mesh->indices,
                                3 * (int)mesh->triangle_count, 3 * sizeof *mesh->indices);
    if (p->banner) {
        dGeomTriMeshSetData(p->banner, p->triangles);
    } else {
        p->banner = dCreateTriMesh(p->space, p->triangles, NULL, NULL, NULL);
    }
}

static void add_contacts(void *user, dGeomID a, dGeomID b) {
    const physics *p = user;
    if (!dGeomGetBody(a) && !dGeomGetBody(b)) {
        return;
    }
    dContactGeom points[MAX_CONTACTS];
    int count = dCollide(a, b, MAX_CONTACTS, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = 0.6f}, .geom = points[i]};
        dJointAttach(dJointCreateContact(p->world, p->contacts, &contact), dGeomGetBody(a),
                     dGeomGetBody(b));
    }
}

static void step_physics(physics *p) {
    dSpaceCollide(p->space, p, add_contacts);
    dWorldQuickStep(p->world, 1.0f / FRAMES_A_SECOND);
    dJointGroupEmpty(p->contacts);
}

static void stop_physics(const physics *p) {
    dSpaceDestroy(p->space);
    dGeomTriMeshDataDestroy(p->triangles);
    dJointGroupDestroy(p->contacts);
    dWorldDestroy(p->world);
    dCloseODE();
}

static void print_heights(const physics *p, int frame) {
    printf("%.1f s:", (double)frame / FRAMES_A_SECOND);
    for (int i = 0; i < SPHERE_COUNT; i++) {
        printf(" %.2f", dBodyGetPosition(p->spheres[i])[1]);
    }
    printf("\n");
}

static void simulate(const gpu_device *gpu, const ossa_model *model, ossa_vulkan *vulkan,
                     ossa_vulkan_group *banner, ossa_vulkan_readback *readback) {
    static const ossa_matrix lying_flat = {{{1, 0, 0, 0}, {0, 0, 1, 1}, {0, -1, 0, 0}}};
    ossa_context context = ossa_context_fastest();
    ossa_mesh_info mesh = ossa_model_mesh(model, 0);
    ossa_clip_layer twist = {ossa_model_clip(model, ossa_model_find_clip(model, "twist")), 0, 1};
    ossa_matrix palette[2];
    ossa_batch batch = ossa_batch_defaults();
    batch.layers = &twist;
    batch.placements = &lying_flat;
    batch.palettes = palette;
    ossa_vulkan_poses poses = ossa_vulkan_poses_defaults();
    poses.palettes = palette;
    void *scratch = malloc(ossa_animate_scratch_size(model));
    require(scratch, "out of memory");

    physics p = start_physics();
    printf("The spheres' heights in metres, from the still end to the twisting one\n");
    for (int frame = 1; frame <= SECONDS * FRAMES_A_SECOND; frame++) {
        ossa_vulkan_begin_frame(vulkan);
        ossa_stream positions;
        if (ossa_vulkan_readback_peek(readback, &positions)) {
            set_banner(&p, &mesh, positions); // as it was in the frame before
        }
        step_physics(&p);
        if (frame % (FRAMES_A_SECOND / 2) == 0) {
            print_heights(&p, frame);
        }

        twist.time = ((float)frame / FRAMES_A_SECOND - STILL_SECONDS) / 4;
        ossa_animate(&context, model, &batch, 0, 1, scratch);
        VkCommandBuffer commands;
        CHECK(gpu_begin(gpu, &commands, &report));
        CHECK(ossa_vulkan_pose(banner, &poses, &report));
        CHECK(ossa_vulkan_record(vulkan, commands, &report));
        ossa_vulkan_readback_record(readback, commands);
        CHECK(gpu_submit(gpu, commands, &report));
    }
    stop_physics(&p);
    free(scratch);
}

int main(void) {
    ossa_scene *scene;
    ossa_model *model;
    CHECK(demo_create_banner(NULL, &scene, &report));
    CHECK(ossa_bake_model(scene, NULL, &model, &report));
    ossa_scene_destroy(scene);

    gpu_device *gpu;
    CHECK(gpu_create(NULL, &gpu, &report));
    ossa_vulkan_device device = gpu_handles(gpu);
    ossa_vulkan_options options = ossa_vulkan_defaults();
    options.frames_in_flight = 1; // own_device.c shows more
    ossa_vulkan *vulkan;
    ossa_vulkan_model *uploaded;
    ossa_vulkan_group *banner;
    CHECK(ossa_vulkan_create(&device, &options, &vulkan, &report));
    CHECK(ossa_vulkan_model_create(vulkan, model, &uploaded, &report));
    CHECK(ossa_vulkan_group_create(uploaded, NULL, &banner, &report));
    ossa_vulkan_range vertices = ossa_vulkan_group_range(banner, 0);
    ossa_vulkan_readback_options wanted = ossa_vulkan_readback_defaults();
    wanted.range_count = 1;
    wanted.ranges = &vertices;
    ossa_vulkan_readback *readback;
    CHECK(ossa_vulkan_readback_create(vulkan, &wanted, &readback, &report));

    simulate(gpu, model, vulkan, banner, readback);

    ossa_vulkan_readback_destroy(readback);
    ossa_vulkan_group_destroy(banner);
    ossa_vulkan_model_destroy(uploaded);
    ossa_vulkan_destroy(vulkan);
    gpu_destroy(gpu);
    ossa_model_destroy(model);
    return EXIT_SUCCESS;
}
