// FBX, binary and text: its syntax, then its objects, then a scene.
#include "io/fbx/reader.h"
#include "io/formats.h"

enum { OLDEST_VERSION = 6000 };

static void parse(ossa_fbx_reader *reader) {
    ossa_fbx_document *document = &reader->file.document;
    const ossa_input *input = reader->import->input;
    document->import = reader->import;
    if (ossa_text_starts_with((ossa_text){(const char *)input->data, input->size}, "Kaydara FBX")) {
        ossa_fbx_parse_binary(document);
    } else {
        ossa_fbx_parse_text(document);
    }
    if (document->version < OLDEST_VERSION) {
        ossa_import_fail(reader->import, OSSA_ERROR_UNSUPPORTED,
                         "FBX version %u is older than any that ossa reads: export it again as "
                         "version 6.1 or later",
                         document->version);
    }
    const ossa_fbx_record *header = ossa_fbx_child(&document->root, "FBXHeaderExtension");
    reader->from_blender =
        ossa_text_starts_with(ossa_fbx_string(document, header, "Creator"), "Blender");
}

static void read_objects(ossa_fbx_reader *reader) {
    ossa_fbx_read_objects(&reader->file);
    reader->animation = ossa_fbx_read_takes(&reader->file);
}

static void read_file(ossa_import *import) {
    static void (*const stages[])(ossa_fbx_reader *) = {parse, read_objects, ossa_fbx_add_nodes,
                                                        ossa_fbx_add_meshes, ossa_fbx_add_clips};
    ossa_fbx_reader reader = {.import = import};
    for (size_t s = 0; s < OSSA_COUNT_OF(stages) && ossa_import_ok(import); s++) {
        stages[s](&reader);
    }
}

ossa_result ossa_read_fbx(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return ossa_import_run(input, scene, report, read_file);
}
