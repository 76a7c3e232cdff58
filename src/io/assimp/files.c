// Runs assimp so that it reads nothing but through the caller's file access.
#include "io/assimp/import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

// Assimp chooses its reader by the extension, so the input is given a name that settles it. The
// older formats keep their own, from which assimp makes those of the files that go with them.
static const char *input_name(const ossa_assimp_import *import) {
    static const char *const names[] = {"input.fbx", "input.dae", "input.obj"};
    return import->format == OSSA_ASSIMP_LEGACY ? ossa_file_name(import->input->path)
                                                : names[import->format];
}

typedef struct file_system {
    struct aiFileIO callbacks; // first, so that its address is the whole's
    ossa_assimp_import *import;
    bool out_of_memory;
    bool warned;
} file_system;

typedef struct memory_file {
    struct aiFile callbacks; // likewise
    const uint8_t *data;
    size_t size, position;
    ossa_bytes owned;
} memory_file;

static size_t read_elements(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    memory_file *file = (memory_file *)handle;
    size_t available = size > 0 ? (file->size - file->position) / size : 0;
    count = count < available ? count : available;
    if (count > 0) {
        memcpy(buffer, file->data + file->position, size * count);
    }
    file->position += size * count;
    return count;
}

static size_t position_of(struct aiFile *handle) {
    return ((memory_file *)handle)->position;
}

static size_t size_of(struct aiFile *handle) {
    return ((memory_file *)handle)->size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    memory_file *file = (memory_file *)handle;
    size_t start = origin == aiOrigin_SET   ? 0
                   : origin == aiOrigin_CUR ? file->position
                                            : file->size;
    if (start + offset > file->size) { // a step back wraps round, as it should
        return aiReturn_FAILURE;
    }
    file->position = start + offset;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *callbacks, struct aiFile *handle) {
    ossa_bytes_release(&((memory_file *)handle)->owned);
    ossa_release(&((file_system *)callbacks)->import->arena.allocator, handle);
}

// Assimp tries several spellings of an OBJ's materials, and looks for others' optional files.
static bool read_beside(file_system *files, const char *name, memory_file *file) {
    ossa_report failure = {0};
    ossa_result result = ossa_input_read_beside(files->import->input, name, &file->owned, &failure);
    files->out_of_memory |= result == OSSA_ERROR_OUT_OF_MEMORY;
    if (result != OSSA_OK && !files->warned && files->import->format == OSSA_ASSIMP_OBJ) {
        ossa_warn(files->import->report, "materials: %s", failure.message);
        files->warned = true;
    }
    file->data = file->owned.data;
    file->size = file->owned.size;
    return result == OSSA_OK;
}

static struct aiFile *open_file(struct aiFileIO *callbacks, const char *name, const char *mode) {
    file_system *files = (file_system *)callbacks;
    const ossa_assimp_import *import = files->import;
    bool is_input = strcmp(name, input_name(import)) == 0;
    if (mode[0] != 'r' || (!is_input && import->format < OSSA_ASSIMP_OBJ)) {
        return NULL;
    }
    memory_file *file = ossa_allocate(&import->arena.allocator, 1, sizeof *file);
    if (!file) {
        files->out_of_memory = true;
        return NULL;
    }
    file->callbacks = (struct aiFile){.ReadProc = read_elements,
                                      .TellProc = position_of,
                                      .FileSizeProc = size_of,
                                      .SeekProc = seek};
    file->data = import->input->data;
    file->size = import->input->size;
    if (!is_input && !read_beside(files, name, file)) {
        close_file(callbacks, &file->callbacks);
        return NULL;
    }
    return &file->callbacks;
}

// Pivots stay as helper nodes, which nodes.c folds: assimp's own folding loses their animation.
static struct aiPropertyStore *create_settings(bool collada_names) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, collada_names);
    return settings;
}

ossa_result ossa_assimp_parse(ossa_assimp_import *import, bool collada_names) {
    file_system files = {.callbacks = {.OpenProc = open_file, .CloseProc = close_file},
                         .import = import};
    struct aiPropertyStore *settings = create_settings(collada_names);
    import->source = aiImportFileExWithProperties(input_name(import), aiProcess_Triangulate,
                                                  &files.callbacks, settings);
    aiReleasePropertyStore(settings);
    if (files.out_of_memory) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    if (!import->source || !import->source->mRootNode) {
        return OSSA_FAIL(import->report, OSSA_ERROR_MALFORMED, "assimp cannot read the file: %s",
                         aiGetErrorString());
    }
    if (import->format == OSSA_ASSIMP_OBJ && import->source->mNumMeshes == 0) {
        return OSSA_FAIL(import->report, OSSA_ERROR_MALFORMED, "the OBJ file has no geometry");
    }
    return OSSA_OK;
}

size_t ossa_assimp_count_in_file(const ossa_assimp_import *import, const char *text,
                                 size_t length) {
    const ossa_input *input = import->input;
    size_t count = 0;
    for (size_t at = 0; at + length <= input->size; at++) {
        count += input->data[at] == (uint8_t)text[0] && memcmp(input->data + at, text, length) == 0;
    }
    return count;
}
