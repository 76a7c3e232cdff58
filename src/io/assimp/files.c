// Runs assimp so that it reads nothing but through the caller's file access.
#include "io/assimp/import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

typedef struct file_system {
    struct aiFileIO callbacks; // first, so that its address is the whole's
    ossa_import *import;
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

// Assimp makes the names of a format's other files from the input's, and many are optional.
static struct aiFile *open_file(struct aiFileIO *callbacks, const char *name, const char *mode) {
    ossa_import *import = ((file_system *)callbacks)->import;
    memory_file *file =
        mode[0] == 'r' ? ossa_allocate(&import->arena.allocator, 1, sizeof *file) : NULL;
    if (!file) {
        import->arena.failed |= mode[0] == 'r';
        return NULL;
    }
    bool is_input = strcmp(name, ossa_file_name(import->input->path)) == 0;
    ossa_result result =
        is_input ? OSSA_OK : ossa_input_read_beside(import->input, name, &file->owned, NULL);
    import->arena.failed |= result == OSSA_ERROR_OUT_OF_MEMORY;
    if (result != OSSA_OK) {
        close_file(callbacks, &file->callbacks);
        return NULL;
    }
    file->callbacks = (struct aiFile){.ReadProc = read_elements,
                                      .TellProc = position_of,
                                      .FileSizeProc = size_of,
                                      .SeekProc = seek};
    file->data = is_input ? import->input->data : file->owned.data;
    file->size = is_input ? import->input->size : file->owned.size;
    return &file->callbacks;
}

const struct aiScene *ossa_assimp_parse(ossa_import *import) {
    file_system files = {.callbacks = {.OpenProc = open_file, .CloseProc = close_file},
                         .import = import};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *source = aiImportFileExWithProperties(ossa_file_name(import->input->path),
                                                                0, &files.callbacks, settings);
    aiReleasePropertyStore(settings);
    if (!source || !source->mRootNode) {
        ossa_import_fail(import, OSSA_ERROR_MALFORMED, "assimp cannot read the file: %s",
                         aiGetErrorString());
    }
    return source;
}
