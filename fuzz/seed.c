// fuzz_seed FILE OUT: writes FILE in the binary form that OUT's extension names, for a fuzzer to
// start from: .glb, .ossa, or .graph for a compiled graph.
#include <ossa/graph_file.h>
#include <stdio.h>
#include <string.h>

static bool save(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(data, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

static bool convert(const char *from, const char *to, ossa_report *report) {
    ossa_scene *scene = NULL;
    ossa_model *model = NULL;
    ossa_bytes bytes = {0};
    const char *extension = strrchr(to, '.') ? strrchr(to, '.') : "";
    if (strcmp(extension, ".ossa") == 0) {
        ossa_load_model(from, NULL, &model, report);
    } else if (strcmp(extension, ".graph") == 0) {
        ossa_load_graph(from, NULL, &bytes, report);
    } else if (ossa_load_scene(from, NULL, &scene, report) == OSSA_OK) {
        ossa_write_glb(scene, &bytes, report);
    }
    size_t size = bytes.size;
    const void *data = model ? ossa_model_bytes(model, &size) : bytes.data;
    bool saved = data && save(to, data, size);
    ossa_bytes_release(&bytes);
    ossa_model_destroy(model);
    ossa_scene_destroy(scene);
    return saved;
}

int main(int count, char **words) {
    ossa_report report = {.message = "usage: fuzz_seed FILE OUT, where OUT can be written"};
    if (count != 3 || !convert(words[1], words[2], &report)) {
        fprintf(stderr, "%s\n", report.message);
        return 1;
    }
    return 0;
}
