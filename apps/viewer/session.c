#include "viewer/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// In the character's own sizes. Further from the origin, floats would make it tremble.
#define FURTHEST_TRAVEL 256.0f

void viewer_session_init(viewer_session *session, const gpu_device *gpu) {
    *session = (viewer_session){.gpu = gpu, .settings = {.joint = OSSA_NONE, .character_count = 1}};
}

void viewer_session_release(viewer_session *session) {
    viewer_scene_release(&session->scene);
    viewer_actor_destroy(session->actor);
    viewer_document_close(session->document);
    free(session->folded);
}

static void show_error(viewer_session *session, const ossa_report *report) {
    snprintf(session->error, sizeof session->error, "%s", report->message);
    ossa_make_printable(session->error);
}

void viewer_session_drop(viewer_session *session, const char *path) {
    viewer_source *wanted = &session->wanted;
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".json") == 0) {
        *wanted = session->must_load ? *wanted : session->document->source;
        snprintf(wanted->graph_path, sizeof wanted->graph_path, "%s", path);
    } else {
        *wanted = (viewer_source){.scale = wanted->scale, .root = wanted->root};
        snprintf(wanted->path, sizeof wanted->path, "%s", path);
    }
    session->must_load = true;
}

void viewer_session_bind(viewer_session *session, viewer_weights weights) {
    session->wanted = session->document->source;
    session->wanted.weights = weights;
    session->must_load = true;
}

void viewer_session_match(viewer_session *session, bool matches) {
    session->wanted = session->document->source;
    session->wanted.matches = matches;
    session->must_load = true;
}

// The parts of a session that are made for each document, and replace the old ones all at once.
typedef struct cast {
    viewer_document *document;
    viewer_actor *actor;
    bool *folded;
    viewer_scene scene;
} cast;

static ossa_result make_cast(viewer_session *session, const viewer_source *source, cast *made,
                             ossa_report *report) {
    GPU_TRY(viewer_document_open(source, &session->watch, &made->document, report));
    made->actor = viewer_actor_create(made->document);
    made->folded = calloc((size_t)ossa_model_joint_count(made->document->model) + 1, sizeof(bool));
    if (!made->actor || !made->folded) {
        return gpu_fail(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    *report = viewer_document_report(made->document); // for textures that cannot be decoded
    return viewer_scene_prepare(&made->scene, session->gpu, made->document,
                                &(viewer_settings){.character_count = 1}, (VkExtent2D){1, 1},
                                report);
}

static void swap_cast(viewer_session *session, cast *other) {
    cast own = {session->document, session->actor, session->folded, session->scene};
    session->document = other->document;
    session->actor = other->actor;
    session->folded = other->folded;
    session->scene = other->scene;
    *other = own;
}

static void settle_in(viewer_session *session, const cast *old) {
    viewer_settings *settings = &session->settings;
    const viewer_document *document = session->document;
    if (old->document && strcmp(old->document->source.path, document->source.path) == 0) {
        viewer_actor_resume(session->actor, old->actor);
        settings->joint =
            viewer_find_joint_again(document->model, old->document->model, settings->joint);
        uint32_t limit = viewer_session_crowd_limit(session);
        settings->character_count =
            settings->character_count < limit ? settings->character_count : limit;
    } else {
        settings->joint = OSSA_NONE;
        settings->character_count = 1;
        session->orbit = viewer_orbit_around(viewer_scene_subject(session->actor, settings),
                                             viewer_document_survey(document, OSSA_NONE)->heading);
    }
    if (settings->overlays[VIEWER_COLLIDERS]) {
        settings->overlays[VIEWER_COLLIDERS] = false;
        viewer_session_toggle(session, VIEWER_COLLIDERS);
    }
}

static bool open_source(viewer_session *session, const viewer_source *source) {
    ossa_report report = {0};
    cast other = {0};
    bool loaded = make_cast(session, source, &other, &report) == OSSA_OK;
    if (loaded) {
        swap_cast(session, &other);
        settle_in(session, &other);
    } else {
        show_error(session, &report);
    }
    viewer_scene_release(&other.scene);
    viewer_actor_destroy(other.actor);
    viewer_document_close(other.document);
    free(other.folded);
    return loaded;
}

bool viewer_session_load(viewer_session *session) {
    session->must_load = false;
    session->watch = (viewer_watch){0};
    session->error[0] = '\0';
    bool loaded = open_source(session, &session->wanted);
    if (!session->document) {
        open_source(session, &(viewer_source){0});
    }
    return loaded;
}

void viewer_session_set_limp(viewer_session *session, bool limp) {
    ossa_report report = {0};
    if (viewer_actor_set_limp(session->actor, limp, &report) != OSSA_OK) {
        show_error(session, &report);
    }
}

void viewer_session_toggle(viewer_session *session, viewer_overlay overlay) {
    bool *shown = &session->settings.overlays[overlay];
    *shown = !*shown;
    ossa_report report = {0};
    if (overlay == VIEWER_COLLIDERS && *shown &&
        viewer_document_fit_ragdoll(session->document, &report) != OSSA_OK) {
        *shown = false;
        show_error(session, &report);
    }
}

// A skeleton's solids take about this many vertices for each joint.
enum { SOLID_VERTICES = 900 };

uint32_t viewer_session_crowd_limit(const viewer_session *session) {
    const viewer_document *document = session->document;
    bool slow = session->gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    bool bare = document->triangle_count == 0;
    double each = bare ? (double)ossa_model_joint_count(document->model) * SOLID_VERTICES
                       : document->vertex_count;
    double budget = bare || slow ? 3e6 : session->settings.ray_traced ? 1e7 : 5e7;
    return (uint32_t)fmax(fmin(budget / fmax(each, 1), 10000), 1);
}

// By whole tiles of the floor, whose sides are powers of two, so that nothing is seen to move.
static void return_to_origin(viewer_actor *actor) {
    float size = ossa_bounds_diagonal(viewer_document_survey(actor->document, OSSA_NONE)->extent);
    float span = FURTHEST_TRAVEL * exp2f(ceilf(log2f(size)));
    ossa_vec3 *ground = &actor->playback.ground.translation;
    if (!actor->physics && span > 0) {
        ground->x = fmodf(ground->x, span);
        ground->z = fmodf(ground->z, span);
    }
}

bool viewer_session_advance(viewer_session *session, float seconds) {
    viewer_actor *actor = session->actor;
    const ossa_playhead *playhead = &actor->playback.playhead;
    double start = viewer_seconds();
    return_to_origin(actor);
    viewer_actor_update(actor, playhead->paused ? 0 : seconds * (float)playhead->speed);
    session->actor_seconds = viewer_seconds() - start;
    bool gliding = viewer_orbit_follow(&session->orbit,
                                       viewer_scene_subject(actor, &session->settings), seconds);
    return gliding || viewer_actor_is_moving(actor);
}

ossa_result viewer_session_frame(viewer_session *session, render_camera camera, VkExtent2D size,
                                 render_frame *frame, ossa_report *report) {
    viewer_settings *settings = &session->settings;
    viewer_scene *scene = &session->scene;
    ossa_report refusal = {0};
    if (viewer_scene_prepare(scene, session->gpu, session->document, settings, size, &refusal) !=
        OSSA_OK) {
        show_error(session, &refusal);
        settings->character_count = 1;
        settings->ray_traced = false;
        viewer_scene_release(scene);
        GPU_TRY(
            viewer_scene_prepare(scene, session->gpu, session->document, settings, size, report));
    }
    *frame = viewer_scene_frame(scene, session->actor, settings, camera);
    return OSSA_OK;
}
