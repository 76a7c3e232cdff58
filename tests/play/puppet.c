#include "puppet.h"

#include <stdio.h>
#include <stdlib.h>

puppet the;

static const ossa_vec3 up = {0, 1, 0};

static void add_keys(ossa_scene *scene, uint32_t target, ossa_channel_path path, uint32_t count,
                     const void *values) {
    uint32_t clip = scene->clip_count - 1;
    float times[121];
    for (uint32_t k = 0; k < count; k++) {
        times[k] = scene->clips[clip].duration * (float)k / (float)(count - 1);
    }
    uint32_t width = path == OSSA_PATH_CURVE ? 1 : path == OSSA_PATH_ROTATION ? 4 : 3;
    ossa_scene_channel channel = {target,        path,  OSSA_INTERPOLATION_LINEAR, count, times,
                                  count * width, values};
    ossa_scene_add_channel(scene, clip, &channel);
}

static uint32_t add_clip(ossa_scene *scene, const char *name, float duration) {
    return ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = name, .duration = duration});
}

static uint32_t add_mood(ossa_scene *scene, const char *name, float from, float to) {
    uint32_t clip = add_clip(scene, name, 1);
    add_keys(scene, MOOD, OSSA_PATH_CURVE, 2, (float[]){from, to});
    return clip;
}

// The rig turns +Z into +Y and halves lengths.
static ossa_vec3 in_rig(float x, float y, float z) {
    return (ossa_vec3){2 * x, -2 * z, 2 * y};
}

static void add_gait(ossa_scene *scene, const char *name, float duration, float distance,
                     float left, float right) {
    uint32_t clip = add_clip(scene, name, duration);
    add_keys(scene, ROOT, OSSA_PATH_TRANSLATION, 2,
             (ossa_vec3[]){{0, 0, 0}, in_rig(0, 0, distance)});
    for (ossa_event_kind kind = OSSA_EVENT_NOTIFY; kind <= OSSA_EVENT_MARKER; kind++) {
        ossa_scene_add_event(scene, clip, &(ossa_event){"left", left, 0, kind});
        ossa_scene_add_event(scene, clip, &(ossa_event){"right", right, 0, kind});
    }
}

static void add_arc(ossa_scene *scene) {
    ossa_vec3 places[121];
    ossa_quat turns[121];
    for (int k = 0; k <= 120; k++) {
        float angle = OSSA_PI / 2 * (float)k / 120;
        places[k] = in_rig(2 - 2 * cosf(angle), 0, 2 * sinf(angle));
        turns[k] =
            ossa_quat_mul(scene->nodes[ROOT].rest.rotation, ossa_quat_from_axis_angle(up, angle));
    }
    add_clip(scene, "arc", 1);
    add_keys(scene, ROOT, OSSA_PATH_TRANSLATION, 121, places);
    add_keys(scene, ROOT, OSSA_PATH_ROTATION, 121, turns);
}

static void add_swing(ossa_scene *scene) {
    const ossa_quat none = ossa_quat_identity();
    add_clip(scene, "swing", 1);
    add_keys(scene, LEFT_ARM, OSSA_PATH_ROTATION, 3,
             (ossa_quat[]){none, ossa_quat_from_rotation_vector((ossa_vec3){0.3f, 0.5f, 1}), none});
    add_keys(scene, LEFT_ARM, OSSA_PATH_TRANSLATION, 3,
             (ossa_vec3[]){{0.4f, 0, 0}, {0.5f, 0.1f, 0.2f}, {0.4f, 0, 0}});
    add_keys(scene, CHEST, OSSA_PATH_ROTATION, 3,
             (ossa_quat[]){none, ossa_quat_from_axis_angle(up, 0.6f), none});
    add_keys(scene, BLINK_LEFT, OSSA_PATH_CURVE, 3, (float[]){0, 1, 0});
}

static void add_flip(ossa_scene *scene) {
    ossa_quat turns[25];
    ossa_vec3 axis = ossa_vec3_normalize((ossa_vec3){1, 0.05f, 0}, up);
    for (int k = 0; k < 25; k++) {
        turns[k] = ossa_quat_from_axis_angle(axis, OSSA_PI * (float)k / 12);
    }
    add_clip(scene, "flip", 1);
    add_keys(scene, HIPS, OSSA_PATH_ROTATION, 25, turns);
}

static void add_skeleton(ossa_scene *scene) {
    const ossa_vec3 across = {1, 0, 0}, nowhere = {0, 0, 0};
    ossa_scene_add_joint(scene, "rig", OSSA_NONE, nowhere);
    ossa_scene_add_joint(scene, "root", RIG, nowhere);
    ossa_scene_add_joint(scene, "hips", ROOT, (ossa_vec3){0, 2, 0});
    ossa_scene_add_joint(scene, "chest", HIPS, up);
    ossa_scene_add_joint(scene, "LeftArm", CHEST, (ossa_vec3){0.4f, 0, 0});
    ossa_scene_add_joint(scene, "hand.L", LEFT_ARM, across);
    ossa_scene_add_joint(scene, "RightArm", CHEST, (ossa_vec3){-0.4f, 0, 0});
    ossa_scene_add_joint(scene, "hand.R", RIGHT_ARM, up);
    scene->nodes[RIG].rest.rotation = ossa_quat_from_axis_angle(across, -OSSA_PI / 2);
    scene->nodes[RIG].rest.scale = (ossa_vec3){0.5f, 0.5f, 0.5f};
    scene->nodes[ROOT].rest.rotation = ossa_quat_from_axis_angle(across, OSSA_PI / 2);
    scene->nodes[RIGHT_ARM].rest.rotation =
        ossa_quat_from_axis_angle((ossa_vec3){0, 0, 1}, OSSA_PI / 2);
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"mood", 0});
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"blink_L", 0});
    ossa_scene_add_curve(scene, &(ossa_scene_curve){"blink_R", 0});
}

ossa_scene *puppet_scene(void) {
    ossa_report report = {0};
    ossa_scene *scene;
    assert_ok(ossa_scene_create(NULL, &scene, &report), &report);
    add_skeleton(scene);
    add_mood(scene, "zero", 0, 0);
    add_mood(scene, "one", 1, 1);
    add_mood(scene, "two", 2, 2);
    add_mood(scene, "four", 4, 4);
    ossa_scene_add_event(scene, add_mood(scene, "ramp", 0, 1),
                         &(ossa_event){"window", 0.25f, 0.5f, OSSA_EVENT_NOTIFY});
    add_gait(scene, "walk", 1, 2, 0, 0.5f);
    add_gait(scene, "run", 0.5f, 3, 0.25f, 0.125f);
    add_arc(scene);
    add_clip(scene, "hop", 1);
    add_keys(scene, HIPS, OSSA_PATH_TRANSLATION, 3, (ossa_vec3[]){{0, 2, 0}, {1, 3, 0}, {2, 2, 0}});
    add_swing(scene);
    add_clip(scene, "strafe", 0.75f);
    add_keys(scene, ROOT, OSSA_PATH_TRANSLATION, 2, (ossa_vec3[]){{0, 0, 0}, in_rig(1.5f, 0, 0)});
    add_clip(scene, "back", 1.25f);
    add_keys(scene, ROOT, OSSA_PATH_TRANSLATION, 2, (ossa_vec3[]){{0, 0, 0}, in_rig(0, 0, -2.5f)});
    add_flip(scene);
    return scene;
}

int puppet_set_up(void **state) {
    (void)state;
    ossa_report report = {0};
    ossa_scene *scene = puppet_scene();
    ossa_bake_options options = ossa_bake_defaults();
    options.tolerance = 2e-6f;
    assert_ok(ossa_bake_model(scene, &options, &the.model, &report), &report);
    ossa_scene_destroy(scene);
    the.context = ossa_context_fastest();
    the.pose = ossa_pose_init(the.model, malloc(ossa_pose_size(the.model)));
    the.other_pose = ossa_pose_init(the.model, malloc(ossa_pose_size(the.model)));
    return 0;
}

int puppet_tear_down(void **state) {
    (void)state;
    free(the.pose);
    free(the.other_pose);
    ossa_model_destroy(the.model);
    return 0;
}

const ossa_clip *puppet_clip(const char *name) {
    const ossa_clip *clip = ossa_model_clip(the.model, ossa_model_find_clip(the.model, name));
    assert_non_null(clip);
    return clip;
}

ossa_vec3 puppet_place(const ossa_pose *pose, uint32_t joint) {
    ossa_matrix joints[JOINT_COUNT];
    ossa_compose(&the.context, the.model, pose, NULL, joints);
    return ossa_matrix_column(&joints[joint], 3);
}

void puppet_assert_same_pose(const ossa_pose *a, const ossa_pose *b, double tolerance) {
    for (uint32_t j = 0; j < JOINT_COUNT; j++) {
        assert_matrix_near(ossa_matrix_from_transform(ossa_pose_joint(a, j)),
                           ossa_matrix_from_transform(ossa_pose_joint(b, j)), tolerance);
    }
    for (uint32_t c = 0; c < CURVE_COUNT; c++) {
        assert_near(ossa_pose_curves(a)[c], ossa_pose_curves(b)[c], tolerance);
    }
}

ossa_graph_source puppet_source(const ossa_layer_source *layers, uint32_t layer_count) {
    static const ossa_parameter_source parameters[] = {
        {.name = "x"},
        {.name = "y"},
        {.name = "smooth", .half_life = 0.25f},
        {.name = "n", .type = OSSA_PARAMETER_INT},
        {.name = "on", .type = OSSA_PARAMETER_BOOL},
        {.name = "go", .type = OSSA_PARAMETER_TRIGGER},
        {.name = "stop", .type = OSSA_PARAMETER_TRIGGER}};
    return (ossa_graph_source){.size = sizeof(ossa_graph_source),
                               .parameters = OSSA_LIST(parameters),
                               .layers = layers,
                               .layer_count = layer_count,
                               .root_joint = "root",
                               .root_axes = OSSA_ROOT_GROUND};
}

static actor *actor_of_graph(ossa_graph *graph) {
    actor *a = calloc(1, sizeof *a);
    assert_non_null(a);
    a->graph = graph;
    a->animator = ossa_animator_init(graph, malloc(ossa_animator_size(graph)));
    a->scratch = malloc(ossa_graph_scratch_size(graph));
    return a;
}

actor *actor_create(const ossa_graph_source *source, const ossa_graph_options *options) {
    ossa_report report = {0};
    ossa_bytes program;
    assert_ok(ossa_compile_graph(source, &program, &report), &report);
    ossa_graph *graph;
    assert_ok(ossa_graph_create(the.model, &program, options, &graph, &report), &report);
    ossa_bytes_release(&program);
    return actor_of_graph(graph);
}

actor *actor_without_graph(const ossa_graph_options *given) {
    const ossa_root root = {ROOT, OSSA_ROOT_GROUND};
    ossa_graph_options options = given ? *given : ossa_graph_defaults();
    options.root = options.root ? options.root : &root;
    ossa_report report = {0};
    ossa_graph *graph;
    assert_ok(ossa_graph_create_empty(the.model, &options, &graph, &report), &report);
    return actor_of_graph(graph);
}

actor *actor_of_layer(ossa_layer_source layer) {
    layer.name = "base";
    ossa_graph_source source = puppet_source(&layer, 1);
    return actor_create(&source, NULL);
}

void actor_destroy(actor *a) {
    ossa_graph_destroy(a->graph);
    free(a->animator);
    free(a->scratch);
    free(a);
}

void actor_restart(actor *a) {
    ossa_animator_init(a->graph, a->animator);
    a->now = 0;
    a->travel = (ossa_motion){0};
    a->event_count = 0;
}

void actor_set(actor *a, const char *parameter, float value) {
    uint32_t index = ossa_graph_find_parameter(a->graph, parameter);
    assert_true(index != OSSA_NONE);
    ossa_animator_set(a->graph, a->animator, index, value);
}

void actor_advance(actor *a, double seconds) {
    ossa_event_buffer fired = {a->events + a->event_count, ACTOR_EVENTS - a->event_count, 0, 0};
    ossa_motion motion =
        ossa_animator_advance(&the.context, a->graph, a->animator, seconds, &fired, a->scratch);
    assert_true(fired.dropped == 0);
    for (uint32_t e = 0; e < fired.count; e++) {
        fired.events[e].offset += a->now;
    }
    a->event_count += fired.count;
    a->travel = ossa_motion_then(a->travel, motion);
    a->now += seconds;
}

const ossa_pose *actor_pose(actor *a) {
    ossa_animator_pose(&the.context, a->graph, a->animator, the.pose, a->scratch);
    return the.pose;
}

float actor_mood(actor *a) {
    return ossa_pose_curves(actor_pose(a))[MOOD];
}

const char *actor_state(const actor *a, uint32_t layer) {
    return ossa_animator_layer(a->graph, a->animator, layer).states[0].name;
}

uint32_t actor_clip(const actor *a, const char *name) {
    uint32_t clip = ossa_graph_find_clip(a->graph, name);
    assert_true(clip != OSSA_NONE);
    return clip;
}

const char *actor_log(actor *a) {
    static const char *const edges[] = {"", "+", "-", ""};
    static const char *const endings[] = {"", ":finished", ":interrupted", ":stopped", ":dropped"};
    static char texts[2][ACTOR_EVENTS * 32];
    static int turn;
    char *text = texts[turn ^= 1], *end = text;
    *text = 0;
    for (const ossa_fired_event *e = a->events; e < a->events + a->event_count; e++) {
        if (e->heaviest || e->edge != OSSA_EDGE_POINT) {
            end += snprintf(end, 32, "%s%s%s%s", end > text ? " " : "", edges[e->edge], e->name,
                            endings[e->ending]);
        }
    }
    a->event_count = 0;
    return text;
}
