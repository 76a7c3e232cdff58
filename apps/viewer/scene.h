// Turns the actor and the user's settings into the renderer's frames.
#ifndef VIEWER_SCENE_H
#define VIEWER_SCENE_H

#include "render/render.h"
#include "viewer/actor.h"

typedef enum viewer_overlay {
    VIEWER_BONES,
    VIEWER_WIREFRAME,
    VIEWER_BIND_POSE, // a second figure, beside the character
    VIEWER_WEIGHTS,
    VIEWER_NORMALS,
    VIEWER_BOUNDS,
    VIEWER_COLLIDERS,
    VIEWER_ROOT_PATH,
    VIEWER_OVERLAY_COUNT
} viewer_overlay;

typedef struct viewer_settings {
    bool overlays[VIEWER_OVERLAY_COUNT];
    uint32_t joint; // the selected one, or OSSA_NONE
    ossa_skinning skinning;
    bool on_cpu; // never with ray_traced
    bool ray_traced;
    uint32_t character_count;
} viewer_settings;

// Seconds, smoothed over the last frames.
typedef struct viewer_times {
    double cpu_pose, cpu_deform;
    double gpu[RENDER_STEP_COUNT];
    bool has_gpu;
} viewer_times;

enum { VIEWER_TRAIL_CAPACITY = 256 };

// Start from zeros.
typedef struct viewer_scene {
    render_renderer *renderer;
    render_options options;
    uint32_t weighted_joint; // as render_show_weights was last given it
    render_crowd crowd;

    // Of the character, and then of the figure in the bind pose.
    ossa_matrix *palettes;
    float *curves;
    ossa_matrix *bind_joints;

    ossa_vec3 *positions, *normals; // of those that the CPU deforms
    uint32_t deformed_capacity;     // characters
    void *scratch;                  // for deforming, or a ray cast

    render_shapes shapes, overlay;
    ossa_vec3 trail[VIEWER_TRAIL_CAPACITY]; // where a graph has taken the ground point
    uint32_t trail_count;
    viewer_times times;
    double crowd_seconds; // of the latest frame, on the CPU
} viewer_scene;

// Makes or replaces what the settings and the size call for. After a failure, release the scene.
ossa_result viewer_scene_prepare(viewer_scene *scene, const gpu_device *gpu,
                                 viewer_document *document, const viewer_settings *settings,
                                 VkExtent2D size, ossa_report *report);

// Leaves zeros.
void viewer_scene_release(viewer_scene *scene);

// What the camera should show, relative to the ground point.
ossa_bounds viewer_scene_subject(const viewer_actor *actor, const viewer_settings *settings);

// The frame's pointers last until the next call.
render_frame viewer_scene_frame(viewer_scene *scene, const viewer_actor *actor,
                                const viewer_settings *settings, render_camera camera);

// Call it when the GPU has finished the frame, with the seconds that the actor's update took.
void viewer_scene_note_times(viewer_scene *scene, double actor_seconds);

// A steady clock.
double viewer_seconds(void);

// Adds the overlays that are shapes. The character's vertices must be deformed for its normals.
void viewer_add_overlays(viewer_scene *scene, const viewer_actor *actor,
                         const viewer_settings *settings);

#endif
