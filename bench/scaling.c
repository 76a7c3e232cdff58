// How time and memory grow with a model: each stage at a usual size, and at ten times the joints,
// the keys and the vertices. A stage in proportion to one of them shows at most about 10.
#include <ossa/deform.h>
#include <ossa/io.h>
#include <ossa/pose.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { REPEATS = 3, FRAMES = 50, INFLUENCES = 4, HEADER_SIZE = 16, SHAPE_COUNT = 4 };
enum { WRITE, READ, BAKE, OPEN, POSE, SKIN, STAGE_COUNT };

typedef struct shape {
    const char *name;
    uint32_t joint_count, key_count, vertex_count;
} shape;

typedef struct cost {
    double seconds;
    size_t bytes; // the most that the stage held at once
} cost;

static size_t held_bytes, most_bytes;

static void *checked(void *memory) {
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static void *allocate(void *user, size_t size) {
    (void)user;
    held_bytes += size;
    most_bytes = held_bytes > most_bytes ? held_bytes : most_bytes;
    return (uint8_t *)memcpy(checked(malloc(HEADER_SIZE + size)), &size, sizeof size) + HEADER_SIZE;
}

static void release(void *user, void *memory) {
    (void)user;
    size_t size;
    memcpy(&size, (uint8_t *)memory - HEADER_SIZE, sizeof size);
    held_bytes -= size;
    free((uint8_t *)memory - HEADER_SIZE);
}

static const ossa_allocator allocator = {allocate, release, NULL};

// Limbs of ten joints from one root, each swaying to its own rhythm at 30 keys a second.
static void add_skeleton(ossa_scene *scene, shape size) {
    float *times = ossa_scene_alloc(scene, size.key_count, sizeof *times);
    ossa_quat *keys = ossa_scene_alloc(scene, size.key_count, sizeof *keys);
    uint32_t *joints = ossa_scene_alloc(scene, size.joint_count, sizeof *joints);
    ossa_scene_add_clip(scene, &(ossa_scene_clip){.name = "sway"});
    for (uint32_t j = 0; j < size.joint_count; j++) {
        uint32_t parent = j == 0 ? OSSA_NONE : j % 10 == 1 ? 0 : j - 1;
        joints[j] = ossa_scene_add_joint(scene, "", parent, (ossa_vec3){0, 0.1f, 0});
        for (uint32_t k = 0; k < size.key_count; k++) {
            times[k] = (float)k / 30;
            float phase = times[k] * (float)(2 + j % 5) + (float)j;
            keys[k] = ossa_quat_from_rotation_vector(
                (ossa_vec3){0.3f * ossa_sin(phase), 0, 0.2f * ossa_cos(phase)});
        }
        ossa_scene_add_channel(scene, 0,
                               &(ossa_scene_channel){j, OSSA_PATH_ROTATION,
                                                     OSSA_INTERPOLATION_LINEAR, size.key_count,
                                                     times, size.key_count * 4, &keys->x});
    }
    ossa_scene_add_skin(scene, &(ossa_scene_skin){"", size.joint_count, joints, NULL});
    ossa_scene_bind_skin(scene, 0, NULL);
}

// One long strip that passes all the joints in turn.
static void add_mesh(ossa_scene *scene, shape size) {
    uint32_t count = size.vertex_count;
    ossa_vec3 *positions = ossa_scene_alloc(scene, count, sizeof *positions);
    uint16_t *slots = ossa_scene_alloc(scene, count, INFLUENCES * sizeof *slots);
    float *weights = ossa_scene_alloc(scene, count, INFLUENCES * sizeof *weights);
    uint32_t *indices = ossa_scene_alloc(scene, count, 3 * sizeof *indices);
    for (uint32_t v = 0; v < count; v++) {
        uint32_t first = (uint32_t)((uint64_t)v * size.joint_count / count);
        positions[v] = (ossa_vec3){(float)(v % 2) / 10, (float)v / (float)count, 0};
        for (uint32_t i = 0; i < INFLUENCES; i++) {
            slots[v * INFLUENCES + i] = (uint16_t)((first + i) % size.joint_count);
            weights[v * INFLUENCES + i] = 1.0f / INFLUENCES;
            indices[v * 3 + i % 3] = (v + i % 3) % count;
        }
    }
    ossa_scene_primitive primitive = {.vertex_count = count,
                                      .positions = positions,
                                      .influence_count = INFLUENCES,
                                      .slots = slots,
                                      .weights = weights,
                                      .triangle_count = count - 2,
                                      .indices = indices,
                                      .material = OSSA_NONE};
    ossa_scene_node node = ossa_scene_node_defaults();
    node.mesh = ossa_scene_add_mesh(
        scene, &(ossa_scene_mesh){.primitive_count = 1, .primitives = &primitive});
    node.skin = 0;
    ossa_scene_add_node(scene, &node);
}

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static cost begin(void) {
    most_bytes = held_bytes;
    return (cost){thread_seconds(), held_bytes};
}

static void end(cost *best, cost start) {
    double seconds = thread_seconds() - start.seconds;
    best->seconds = best->seconds > 0 && best->seconds < seconds ? best->seconds : seconds;
    best->bytes = most_bytes - start.bytes;
}

static void measure_frames(const ossa_model *model, shape size, cost *costs) {
    ossa_context context = ossa_context_fastest();
    cost start = begin();
    ossa_pose *pose = ossa_pose_init(model, allocate(NULL, ossa_pose_size(model)));
    ossa_matrix *joints = allocate(NULL, ossa_model_joint_count(model) * sizeof *joints);
    ossa_matrix *palette = allocate(NULL, ossa_model_slot_count(model) * sizeof *palette);
    for (int frame = 0; frame < FRAMES; frame++) {
        float time = (float)size.key_count / 30 * (float)frame / FRAMES;
        ossa_sample(&context, model, ossa_model_clip(model, 0), time, pose);
        ossa_compose(&context, model, pose, NULL, joints);
        ossa_write_palette(&context, model, joints, palette);
    }
    end(&costs[POSE], start);

    start = begin();
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = palette;
    job.positions.data = allocate(NULL, size.vertex_count * sizeof(ossa_vec3));
    void *scratch = allocate(NULL, ossa_deform_scratch_size(model));
    for (int frame = 0; frame < FRAMES; frame++) {
        ossa_deform(&context, model, &job, scratch);
    }
    end(&costs[SKIN], start);
    void *blocks[] = {pose, joints, palette, job.positions.data, scratch};
    for (size_t b = 0; b < sizeof blocks / sizeof *blocks; b++) {
        release(NULL, blocks[b]);
    }
}

static void require(ossa_result result, const ossa_report *report) {
    if (result != OSSA_OK) {
        fprintf(stderr, "%s\n", report->message);
        exit(1);
    }
}

static void measure(shape size, cost *costs) {
    ossa_report report = {0};
    ossa_scene *built, *scene;
    require(ossa_scene_create(&allocator, &built, &report), &report);
    add_skeleton(built, size);
    add_mesh(built, size);
    ossa_bytes glb;
    cost start = begin();
    require(ossa_write_glb(built, &glb, &report), &report);
    end(&costs[WRITE], start);

    ossa_load_options load = ossa_load_defaults();
    load.allocator = allocator;
    load.data = glb.data;
    load.data_size = glb.size;
    start = begin();
    require(ossa_load_scene(NULL, &load, &scene, &report), &report);
    end(&costs[READ], start);

    ossa_bake_options bake = ossa_bake_defaults();
    bake.allocator = allocator;
    ossa_model *baked, *model;
    start = begin();
    require(ossa_bake_model(scene, &bake, &baked, &report), &report);
    end(&costs[BAKE], start);

    size_t byte_count;
    const void *bytes = ossa_model_bytes(baked, &byte_count);
    start = begin();
    require(ossa_model_open(bytes, byte_count, NULL, &model, &report), &report);
    end(&costs[OPEN], start);
    costs[OPEN].bytes = byte_count;

    measure_frames(model, size, costs);
    ossa_model_destroy(model);
    ossa_model_destroy(baked);
    ossa_scene_destroy(scene);
    ossa_scene_destroy(built);
    ossa_bytes_release(&glb);
}

int main(void) {
    static const char *const stages[] = {"write glTF", "read glTF",     "bake",
                                         "open",       "pose 50 times", "skin 50 times"};
    static const shape shapes[SHAPE_COUNT] = {{"usual", 100, 300, 20000},
                                              {"10x joints", 1000, 300, 20000},
                                              {"10x keys", 100, 3000, 20000},
                                              {"10x vertices", 100, 300, 200000}};
    static cost costs[SHAPE_COUNT][STAGE_COUNT];
    for (int run = 0; run < REPEATS * SHAPE_COUNT; run++) {
        measure(shapes[run % SHAPE_COUNT], costs[run % SHAPE_COUNT]);
    }
    printf("%-14s %22s", "time, memory", shapes[0].name);
    for (int s = 1; s < SHAPE_COUNT; s++) {
        printf(" %14s", shapes[s].name);
    }
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        cost usual = costs[0][stage];
        printf("\n%-14s %8.2f ms, %6.0f kB", stages[stage], usual.seconds * 1000,
               (double)usual.bytes / 1000);
        for (int s = 1; s < SHAPE_COUNT; s++) {
            printf(" %6.1fx, %4.1fx", costs[s][stage].seconds / usual.seconds,
                   (double)costs[s][stage].bytes / (double)usual.bytes);
        }
    }
    putchar('\n');
    return 0;
}
