// Loads each file that is named with ossa and with assimp, and prints their time and memory.
//
// ossa gives a validated scene of welded triangles. Assimp is asked for the same, and apart from
// that for no more than parsing. It samples no curves in either case.
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <ossa/io.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TRIALS = 25 };

typedef bool loader(const char *path);

static bool load_with_ossa(const char *path) {
    ossa_scene *scene;
    ossa_result result = ossa_load_scene(path, NULL, &scene, NULL);
    ossa_scene_destroy(scene);
    return result == OSSA_OK;
}

static bool run_assimp(const char *path, unsigned steps) {
    const struct aiScene *scene = aiImportFile(path, steps);
    aiReleaseImport(scene);
    return scene != NULL;
}

static bool load_with_assimp(const char *path) {
    return run_assimp(path, aiProcess_Triangulate | aiProcess_JoinIdenticalVertices |
                                aiProcess_ValidateDataStructure);
}

static bool parse_with_assimp(const char *path) {
    return run_assimp(path, 0);
}

static double cpu_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_of(loader *load, const char *path) {
    double start = cpu_milliseconds();
    return load(path) ? cpu_milliseconds() - start : NAN;
}

static double peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss;
}

static double memory_of(loader *load, const char *path) {
    double start = peak_kilobytes();
    return load(path) ? peak_kilobytes() - start : NAN;
}

typedef struct row {
    double ossa_time, assimp_time, parsing_time, memory;
} row;

static row measure_time(loader *unused, const char *path) {
    (void)unused;
    row best = {INFINITY, INFINITY, INFINITY, 0};
    for (int trial = 0; trial < TRIALS; trial++) {
        best.ossa_time = fmin(best.ossa_time, time_of(load_with_ossa, path));
        best.assimp_time = fmin(best.assimp_time, time_of(load_with_assimp, path));
        best.parsing_time = fmin(best.parsing_time, time_of(parse_with_assimp, path));
    }
    return best;
}

static row measure_memory(loader *load, const char *path) {
    return (row){.memory = memory_of(load, path)};
}

// In a process of its own, so that none finds a heap that another has grown.
static row apart(row (*measure)(loader *, const char *), loader *load, const char *path) {
    row measured = {NAN, NAN, NAN, NAN};
    int ends[2];
    if (pipe(ends) != 0) {
        return measured;
    }
    pid_t child = fork();
    if (child == 0) {
        measured = measure(load, path);
        _exit(write(ends[1], &measured, sizeof measured) != sizeof measured);
    }
    close(ends[1]);
    if (child > 0 && read(ends[0], &measured, sizeof measured) >= 0) {
        waitpid(child, NULL, 0);
    }
    close(ends[0]);
    return measured;
}

int main(int count, char **paths) {
    if (count < 2) {
        fputs("usage: ossa_formats FILE...\n", stderr);
        return 2;
    }
    puts("| file | ossa, ms | assimp, ms | times as fast | assimp parsing, ms | ossa, MB | assimp, "
         "MB |\n"
         "| --- | --- | --- | --- | --- | --- | --- |");
    for (int p = 1; p < count; p++) {
        const char *slash = strrchr(paths[p], '/');
        row times = apart(measure_time, NULL, paths[p]);
        printf("| `%s` | %.1f | %.1f | %.1f | %.1f | %.1f | %.1f |\n", slash ? slash + 1 : paths[p],
               times.ossa_time, times.assimp_time, times.assimp_time / times.ossa_time,
               times.parsing_time, apart(measure_memory, load_with_ossa, paths[p]).memory / 1000,
               apart(measure_memory, load_with_assimp, paths[p]).memory / 1000);
    }
    return 0;
}
