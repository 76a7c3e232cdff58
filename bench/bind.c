// The rows for automatic weights, on the model's first skin with its triangles cut up until there
// are enough. With OSSA_BLENDER naming Blender's program, it binds the same mesh to the same bones.
#include "bench.h"

#include <ossa/bind.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct subject {
    ossa_bind_mesh mesh;
    ossa_vec3 *positions;
    uint32_t *indices;
    ossa_bind_joint *joints;
    ossa_bone *bones;
    uint32_t joint_count, bone_count;
    ossa_bind_weights weights;
    ossa_bind_method method;
} subject;

static void read_joints(const ossa_scene *scene, subject *s) {
    const ossa_scene_skin *skin = &scene->skins[0];
    s->joint_count = skin->slot_count;
    s->joints = bench_allocate(s->joint_count, sizeof *s->joints);
    s->bones = bench_allocate(2 * (size_t)s->joint_count, sizeof *s->bones);
    for (uint32_t j = 0; j < s->joint_count; j++) {
        ossa_matrix bind = ossa_matrix_identity();
        if (skin->inverse_binds) {
            ossa_matrix_invert(&skin->inverse_binds[j], &bind);
        }
        s->joints[j] = (ossa_bind_joint){
            .position = ossa_matrix_column(&bind, 3), .parent = OSSA_NONE, .role = OSSA_ROLE_GUESS};
        for (uint32_t other = 0; other < s->joint_count; other++) {
            if (skin->nodes[other] == scene->nodes[skin->nodes[j]].parent) {
                s->joints[j].parent = other;
            }
        }
    }
}

// Each triangle gets vertices of its own, so binding has those along its edges to weld.
static void add_triangle(subject *s, const ossa_vec3 corners[3], uint32_t cuts) {
    for (uint32_t row = 0; row <= cuts; row++) {
        for (uint32_t column = 0; column + row <= cuts; column++) {
            uint32_t v = s->mesh.vertex_count++, above = v + cuts + 1 - row;
            ossa_vec3 sum = ossa_vec3_scale(corners[0], (float)(cuts - row - column));
            sum = ossa_vec3_add_scaled(sum, corners[1], (float)column);
            sum = ossa_vec3_add_scaled(sum, corners[2], (float)row);
            s->positions[v] = ossa_vec3_scale(sum, 1 / (float)cuts);
            uint32_t pair[6] = {v, v + 1, above, v + 1, above + 1, above};
            uint32_t count = cuts - row - column < 2 ? cuts - row - column : 2;
            memcpy(&s->indices[(size_t)s->mesh.triangle_count * 3], pair,
                   count * sizeof(uint32_t[3]));
            s->mesh.triangle_count += count;
        }
    }
}

// Returns how many triangles the skin has. With no cuts, it only counts them.
static size_t add_meshes(const ossa_scene *scene, subject *s, uint32_t cuts) {
    size_t count = 0;
    for (const ossa_scene_node *node = scene->nodes; node < scene->nodes + scene->node_count;
         node++) {
        for (uint32_t p = 0; node->skin == 0 && node->mesh != OSSA_NONE &&
                             p < scene->meshes[node->mesh].primitive_count;
             p++) {
            const ossa_scene_primitive *from = &scene->meshes[node->mesh].primitives[p];
            count += from->triangle_count;
            for (size_t t = 0; cuts > 0 && t < from->triangle_count; t++) {
                const uint32_t *i = &from->indices[t * 3];
                ossa_vec3 corners[3] = {from->positions[i[0]], from->positions[i[1]],
                                        from->positions[i[2]]};
                add_triangle(s, corners, cuts);
            }
        }
    }
    return count;
}

// A closed surface has half as many distinct vertices as triangles.
static subject create_subject(const ossa_scene *scene, double vertex_count) {
    subject s = {0};
    size_t count = add_meshes(scene, &s, 0);
    uint32_t cuts = (uint32_t)ceil(sqrt(2 * vertex_count / (double)count));
    s.mesh.positions = s.positions =
        bench_allocate(count * (cuts + 1) * (cuts + 2) / 2, sizeof *s.positions);
    s.mesh.indices = s.indices = bench_allocate(count * cuts * cuts * 3, sizeof *s.indices);
    add_meshes(scene, &s, cuts);
    read_joints(scene, &s);
    s.weights = (ossa_bind_weights){4, bench_allocate(s.mesh.vertex_count, 4 * sizeof(uint16_t)),
                                    bench_allocate(s.mesh.vertex_count, 4 * sizeof(float))};
    return s;
}

static void destroy_subject(subject *s) {
    free(s->positions);
    free(s->indices);
    free(s->joints);
    free(s->bones);
    free(s->weights.slots);
    free(s->weights.weights);
}

static void run_find_bones(void *data) {
    subject *s = data;
    ossa_report report = {0};
    bench_require(ossa_bind_find_bones(&s->mesh, s->joints, s->joint_count, NULL, s->bones,
                                       &s->bone_count, &report),
                  &report);
}

static void run_bind(void *data) {
    subject *s = data;
    ossa_report report = {0};
    ossa_bind_options options = ossa_bind_defaults();
    options.method = s->method;
    bench_require(ossa_bind(&s->mesh, s->bones, s->bone_count, &options, &s->weights, &report),
                  &report);
}

static void run_frame(void *data) {
    subject *s = data;
    ossa_bind_nearest(s->positions, s->mesh.vertex_count, s->bones, s->bone_count,
                      s->weights.slots);
}

static double time_ms(const bench *b, void (*run)(void *), subject *s) {
    double seconds;
    bench_time(&(bench_work){run, s}, 1, b->seconds, &seconds);
    return seconds * 1e3;
}

// The script reads the subject from a file and replaces it by the milliseconds that it took.
static double time_blender(const subject *s) {
    const char *program = getenv("OSSA_BLENDER");
    char path[] = "/tmp/ossa-bind-XXXXXX";
    FILE *file = program ? fdopen(mkstemp(path), "w+") : NULL;
    if (!file) {
        return NAN;
    }
    uint32_t counts[3] = {s->mesh.vertex_count, s->mesh.triangle_count, s->bone_count};
    fwrite(counts, sizeof counts, 1, file);
    fwrite(s->positions, sizeof *s->positions, counts[0], file);
    fwrite(s->indices, 3 * sizeof *s->indices, counts[1], file);
    fwrite(s->bones, sizeof *s->bones, counts[2], file);
    fflush(file);
    pid_t child = fork();
    if (child == 0) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execlp(program, program, "-b", "--factory-startup", "-t", "1", "--python-exit-code", "1",
               "-P", BENCH_BLENDER_SCRIPT, "--", path, (char *)NULL);
        _exit(1);
    }
    int status = 1;
    double milliseconds = NAN;
    waitpid(child, &status, 0);
    rewind(file);
    if (status != 0 || fread(&milliseconds, sizeof milliseconds, 1, file) != 1) {
        fprintf(stderr, "%s did not bind the mesh\n", program);
    }
    fclose(file);
    unlink(path);
    return milliseconds;
}

// The peak is the whole program's, so it means something only when this suite runs alone.
static void add_memory_row(bench *b, const char *name) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    bench_add(b, name, "MB, peak", (double)usage.ru_maxrss / 1000, NAN, NULL);
}

static void add_method_rows(bench *b) {
    subject s = create_subject(b->scene, 1e5);
    bench_add(b, "bind-bones", "ms", time_ms(b, run_find_bones, &s), NAN, NULL);
    double blender = time_blender(&s);
    const char *peer = isnan(blender) ? NULL : "Blender's heat";
    static const char *const names[] = {"bind-heat", "bind-nearest", "bind-voxel"};
    for (s.method = OSSA_BIND_HEAT; s.method <= OSSA_BIND_VOXEL; s.method++) {
        bench_add(b, names[s.method], "ms", time_ms(b, run_bind, &s), blender, peer);
    }
    bench_add(b, "bind-frame", "ms", time_ms(b, run_frame, &s), blender, peer);
    add_memory_row(b, "bind-memory");
    destroy_subject(&s);
}

// These take a while, and run only when named: "bind" or "bind-million".
void bench_bind(bench *b) {
    if (!b->only || b->scene->skin_count == 0 || add_meshes(b->scene, NULL, 0) == 0) {
        return;
    }
    if (bench_wants(b, "bind")) {
        add_method_rows(b);
    }
    if (bench_wants(b, "bind-million")) {
        subject s = create_subject(b->scene, 1e6);
        run_find_bones(&s);
        clock_t start = clock();
        run_bind(&s);
        bench_add(b, "bind-million", "s", (double)(clock() - start) / CLOCKS_PER_SEC, NAN, NULL);
        add_memory_row(b, "bind-million-memory");
        destroy_subject(&s);
    }
}
