// The viewer's main loop.
#include "viewer/viewer.h"
#include "viewer/controls.h"
#include "viewer/ui/backend.h"
#include "viewer/window.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WATCH_SECONDS 0.2
#define LONGEST_STEP 0.25

// The interface takes this many frames to come to rest after an event.
enum { SETTLING_FRAMES = 3 };

typedef struct viewer {
    viewer_window window;
    viewer_session session;
    viewer_controls controls;
    uint32_t frames_owed; // at 0 it sleeps until an event or a changed file
    double frame_time, watch_time;
} viewer;

static void on_key(void *user, int key, int modifiers) {
    viewer *app = user;
    if (!(modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER | GLFW_MOD_ALT))) {
        viewer_handle_key(&app->session, &app->controls, key);
    } else if (key == GLFW_KEY_Q || key == GLFW_KEY_W) {
        glfwSetWindowShouldClose(app->window.handle, GLFW_TRUE);
    }
}

static void on_drop(void *user, const char *path) {
    viewer_session_drop(&((viewer *)user)->session, path);
}

static void load(viewer *app, ossa_report *report) {
    viewer_session *session = &app->session;
    if (!viewer_session_load(session) && session->document && report && report->on_warning) {
        report->on_warning(report->user, session->error);
    }
    if (session->document) {
        char title[256];
        snprintf(title, sizeof title, "%.200s - ossa", viewer_document_name(session->document));
        ossa_make_printable(title);
        glfwSetWindowTitle(app->window.handle, title);
    }
}

static ossa_result load_first(viewer *app, const viewer_options *options, ossa_report *report) {
    viewer_session *session = &app->session;
    viewer_session_init(session, app->window.gpu);
    viewer_source *source = &session->wanted;
    *source = (viewer_source){.clip_paths = options->clip_paths,
                              .clip_path_count = options->clip_path_count,
                              .scale = options->scale,
                              .root = options->root,
                              .matches = options->matches};
    snprintf(source->path, sizeof source->path, "%s", options->path ? options->path : "");
    snprintf(source->graph_path, sizeof source->graph_path, "%s",
             options->graph_path ? options->graph_path : "");
    load(app, report);
    return session->document ? OSSA_OK : gpu_fail(report, OSSA_ERROR_DEVICE, "%s", session->error);
}

// A CPU traces too slowly for more than one sample while anything moves.
static uint32_t ray_samples(const viewer *app) {
    bool slow = app->window.gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    bool last = app->frames_owed == 0;
    return slow ? (last ? 6 : 1) : (last ? 64 : 8);
}

static ossa_result draw(viewer *app, const viewer_lens *lens, ossa_report *report) {
    viewer_session *session = &app->session;
    VkRect2D area = viewer_window_pixels(&app->window, lens->area);
    render_frame frame;
    GPU_TRY(viewer_session_frame(session, lens->camera, area.extent, &frame, report));
    frame.ray_samples = ray_samples(app);
    VkCommandBuffer commands;
    GPU_TRY(gpu_begin(app->window.gpu, &commands, report));
    GPU_TRY(render_record(session->scene.renderer, &frame, commands, report));
    GPU_TRY(viewer_window_show(&app->window, commands, render_image(session->scene.renderer), area,
                               report));
    viewer_scene_note_times(&session->scene, session->actor_seconds);
    return OSSA_OK;
}

static viewer_lens lens_of(const viewer_session *session, ui_rect area) {
    return viewer_orbit_lens(&session->orbit, session->actor->playback.ground.translation, area);
}

static ossa_result run_frame(viewer *app, ossa_report *report) {
    viewer_session *session = &app->session;
    double now = viewer_seconds();
    float seconds = (float)fmin(now - app->frame_time, LONGEST_STEP);
    app->frame_time = now;

    // A load waits for a frame that says so, since the window stands still meanwhile.
    bool announces_load = session->must_load;
    ui_begin_frame(viewer_pointer_take(&app->window.pointer));
    ui_rect area = viewer_show_panels(session, &app->controls);
    viewer_lens lens = lens_of(session, area);
    viewer_handle_mouse(session, &app->controls, &lens);
    if (viewer_is_steered(&session->actor->playback)) {
        viewer_steer(&session->actor->playback, viewer_window_sticks(&app->window), &lens.axes);
    }
    bool moving = viewer_session_advance(session, seconds);
    lens = lens_of(session, area);
    viewer_draw_handles(session, &app->controls, &lens);
    ui_end_frame();

    app->frames_owed = moving || session->must_load ? SETTLING_FRAMES : app->frames_owed - 1;
    GPU_TRY(draw(app, &lens, report));
    if (announces_load) {
        load(app, report);
        app->frame_time = viewer_seconds();
    }
    return OSSA_OK;
}

static void gather_events(viewer *app) {
    viewer_window *window = &app->window;
    if (app->frames_owed > 0 && !glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) {
        glfwPollEvents();
    } else {
        glfwWaitEventsTimeout(WATCH_SECONDS);
        app->frame_time = viewer_seconds();
    }
    if (viewer_seconds() - app->watch_time >= WATCH_SECONDS) {
        app->watch_time = viewer_seconds();
        app->session.must_load |= viewer_watch_poll(&app->session.watch);
    }
    if (window->stirred || window->pointer.waiting_count > 0 || app->session.must_load) {
        app->frames_owed = SETTLING_FRAMES;
    }
    window->stirred = false;
}

static ossa_result open_and_loop(viewer *app, const viewer_options *options, ossa_report *report) {
    app->window.listener = (viewer_listener){on_key, on_drop, app};
    GPU_TRY(viewer_window_open(&app->window, options->width, options->height, options->validation,
                               report));
    GPU_TRY(load_first(app, options, report));
    app->frame_time = viewer_seconds();
    app->frames_owed = SETTLING_FRAMES;
    while (!glfwWindowShouldClose(app->window.handle)) {
        if (app->frames_owed > 0 && !glfwGetWindowAttrib(app->window.handle, GLFW_ICONIFIED)) {
            GPU_TRY(run_frame(app, report));
        }
        gather_events(app);
    }
    return OSSA_OK;
}

ossa_result viewer_run(const viewer_options *options, ossa_report *report) {
    viewer *app = calloc(1, sizeof *app);
    if (!app) {
        return gpu_fail(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    ossa_result result = open_and_loop(app, options, report);
    viewer_session_release(&app->session);
    uint32_t message_count = viewer_window_close(&app->window);
    free(app);
    if (result == OSSA_OK && message_count > 0) {
        return gpu_fail(report, OSSA_ERROR_DEVICE, "Vulkan's validation had %u messages",
                        message_count);
    }
    return result;
}
