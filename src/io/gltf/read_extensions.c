#include "io/gltf/extensions.h"
#include "io/gltf/read.h"

static const struct row {
    ossa_gltf_extension_reader *read;
    const char *outcome; // of a failure, for the warning: "the springs are left out"
} rows[] = {
    {ossa_gltf_read_springs, "the spring bones are left out"},
    {ossa_gltf_read_ragdoll, "the ragdoll is left out"},
    {ossa_gltf_read_humanoid, "the table of humanoid bones is left out"},
    {NULL, NULL},
};

void ossa_gltf_read_extensions(ossa_gltf_reader *reader) {
    for (const struct row *row = rows; row->read; row++) {
        ossa_json_attempt attempt;
        ossa_json_cursor root = ossa_json_try(&attempt, reader->root);
        row->read(&root, reader->scene);
        ossa_json_forgive(&attempt, row->outcome);
    }
}
