// FBX, COLLADA and OBJ. Assimp parses them; the files beside this one convert what it found.
#include "io/assimp/import.h"
#include "io/formats.h"

#include <assimp/cimport.h>

static bool names_are_ambiguous(const ossa_assimp_import *import) {
    for (uint32_t n = 1; n < import->node_count; n++) {
        if (import->nodes[n].shares_name) {
            return true;
        }
    }
    return false;
}

// A COLLADA node has a name, which people know it by, and an id, which is unique. Assimp ties
// bones and channels to nodes by whichever it is told to use.
static ossa_result read_hierarchy(ossa_assimp_import *import) {
    OSSA_TRY(ossa_assimp_parse(import, true));
    OSSA_TRY(ossa_assimp_read_nodes(import));
    if (import->format != OSSA_ASSIMP_COLLADA || !names_are_ambiguous(import)) {
        return OSSA_OK;
    }
    aiReleaseImport(import->source);
    import->scene->node_count = 0;
    OSSA_TRY(ossa_assimp_parse(import, false));
    return ossa_assimp_read_nodes(import);
}

static ossa_result run_stages(ossa_assimp_import *import) {
    OSSA_TRY(read_hierarchy(import));
    OSSA_TRY(ossa_assimp_read_materials(import));
    OSSA_TRY(ossa_assimp_read_meshes(import));
    OSSA_TRY(ossa_assimp_read_clips(import));
    if (import->arena.failed) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    return ossa_assimp_warn_of_misreads(import);
}

static ossa_result read_as(ossa_assimp_format format, const ossa_input *input, ossa_scene *scene,
                           ossa_report *report) {
    ossa_assimp_import import = {.input = input,
                                 .format = format,
                                 .scene = scene,
                                 .report = report,
                                 .arena = {.allocator = input->options.allocator}};
    ossa_result result = run_stages(&import);
    aiReleaseImport(import.source);
    ossa_arena_release(&import.arena);
    return result;
}

ossa_result ossa_read_fbx(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return read_as(OSSA_ASSIMP_FBX, input, scene, report);
}

ossa_result ossa_read_collada(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return read_as(OSSA_ASSIMP_COLLADA, input, scene, report);
}

ossa_result ossa_read_obj(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return read_as(OSSA_ASSIMP_OBJ, input, scene, report);
}

ossa_result ossa_read_legacy(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return read_as(OSSA_ASSIMP_LEGACY, input, scene, report);
}
