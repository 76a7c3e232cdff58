// A .zae file: a ZIP archive of a document and its images, whose manifest names the document.
#include "base/names.h"
#include "io/collada/document.h"
#include "io/common/inflate.h"
#include "io/formats.h"

enum {
    END_SIZE = 22,
    ENTRY_SIZE = 46,
    HEADER_SIZE = 30,
    STORED = 0,
    DEFLATED = 8,
    NAME_CAPACITY = 1024
};

typedef struct member {
    ossa_text name, bytes;
    uint32_t size;
    bool deflated;
} member;

typedef struct archive {
    ossa_import *import;
    OSSA_LIST(member) members;
    ossa_lookup by_name;
} archive;

static uint32_t load(const uint8_t *bytes, int size) {
    uint32_t number = 0;
    while (size-- > 0) {
        number = number << 8 | bytes[size];
    }
    return number;
}

// Of the path without "." and "..", and in lower case, as on the systems that make most archives.
static uint64_t key_of(ossa_text path) {
    char plain[NAME_CAPACITY];
    size_t length = 0, start = 0;
    for (size_t at = 0; at < path.length && length < sizeof plain; at++) {
        plain[length++] = (char)(path.start[at] == '\\' ? '/' : ossa_lower_case(path.start[at]));
        ossa_text step = {plain + start, length - start};
        if (ossa_text_is(step, "../")) {
            for (start -= start > 0; start > 0 && plain[start - 1] != '/';) {
                start--;
            }
            length = start;
        } else if (plain[length - 1] == '/') {
            start = length = ossa_text_is(step, "./") || step.length == 1 ? start : length;
        }
    }
    return ossa_key_of_text((ossa_text){plain, length});
}

// Returns the size of the directory's entry at `at`, or 0 when it is unsound.
static size_t read_entry(archive *zip, size_t at) {
    const uint8_t *file = zip->import->input->data, *entry = file + at;
    uint64_t size = zip->import->input->size;
    if (at + ENTRY_SIZE > size || memcmp(entry, "PK\1\2", 4) != 0) {
        return 0;
    }
    uint32_t method = load(entry + 10, 2), packed = load(entry + 20, 4),
             plain = load(entry + 24, 4);
    size_t length =
        (size_t)ENTRY_SIZE + load(entry + 28, 2) + load(entry + 30, 2) + load(entry + 32, 2);
    uint64_t start = load(entry + 42, 4);
    if (at + length > size || start + HEADER_SIZE > size) {
        return 0;
    }
    start += HEADER_SIZE + load(file + start + 26, 2) + load(file + start + 28, 2);
    bool sized = method == STORED ? plain == packed
                                  : method == DEFLATED && plain / OSSA_MAX_INFLATION <= packed;
    if (start + packed > size || !sized) {
        return 0;
    }
    member added = {{(const char *)entry + ENTRY_SIZE, load(entry + 28, 2)},
                    {(const char *)file + start, packed},
                    plain,
                    method == DEFLATED};
    ossa_lookup_add(&zip->by_name, &zip->import->arena, key_of(added.name), zip->members.count);
    OSSA_LIST_ADD(&zip->import->arena, zip->members, added);
    return length;
}

// The directory is found from a record at the end of the file.
static void list_members(archive *zip) {
    const ossa_input *input = zip->import->input;
    size_t end = input->size;
    while (end >= END_SIZE && memcmp(input->data + end - END_SIZE, "PK\5\6", 4) != 0) {
        end--;
    }
    if (end < END_SIZE) {
        ossa_import_fail(zip->import, OSSA_ERROR_MALFORMED,
                         "the file is cut short, or is no ZIP archive");
        return;
    }
    const uint8_t *record = input->data + end - END_SIZE;
    size_t at = load(record + 16, 4);
    for (uint32_t left = load(record + 10, 2); left > 0; left--) {
        size_t length = at < input->size ? read_entry(zip, at) : 0;
        if (length == 0) {
            ossa_import_fail(
                zip->import, OSSA_ERROR_MALFORMED,
                "the archive is damaged, or packed otherwise than by deflating: unpack it");
            return;
        }
        at += length;
    }
}

static void *open_member(void *user, const char *path, uint64_t *size) {
    archive *zip = user;
    uint32_t index = ossa_lookup_find(&zip->by_name, key_of(ossa_text_of(path)));
    member *found = index < zip->members.count ? &zip->members.items[index] : NULL;
    *size = found ? found->size : 0;
    return ossa_import_spend(zip->import, *size / 2) ? found : NULL;
}

static bool read_member(void *user, void *file, void *data, size_t size) {
    ossa_import *import = ((archive *)user)->import;
    const member *opened = file;
    if (!opened->deflated) {
        memcpy(data, opened->bytes.start, size);
        return true;
    }
    ossa_result result = ossa_inflate(opened->bytes, true, data, size, import->arena.allocator);
    import->arena.failed |= result == OSSA_ERROR_OUT_OF_MEMORY;
    return result == OSSA_OK;
}

static void close_member(void *user, void *file) {
    (void)user, (void)file;
}

// The archive is the document's file system.
static void read_document(archive *zip, const char *name) {
    ossa_import *import = zip->import;
    ossa_load_options options = import->input->options;
    options.files = (ossa_file_access){open_member, read_member, close_member, zip};
    options.data = NULL;
    options.on_read = NULL;
    options.root = "/";
    ossa_input input;
    ossa_result result = ossa_input_open(name, &options, &input, import->report);
    if (result == OSSA_OK) {
        result = ossa_read_collada(&input, import->scene, import->report);
        ossa_input_close(&input);
    }
    import->failure =
        ossa_import_ok(import) || result == OSSA_ERROR_OUT_OF_MEMORY ? result : import->failure;
}

// The text of the manifest's <dae_root>, which is a URL; "" without one.
static const char *read_manifest(archive *zip) {
    ossa_import *import = zip->import;
    uint64_t size;
    void *manifest = open_member(zip, "manifest.xml", &size);
    ossa_input inner = {.data = OSSA_IMPORT_NEW(import, uint8_t, (size_t)size),
                        .size = (size_t)size};
    if (!manifest || !inner.data || !read_member(zip, manifest, (void *)inner.data, inner.size)) {
        return "";
    }
    const ossa_input *outer = import->input;
    import->input = &inner;
    const ossa_xml *root = ossa_xml_parse(import);
    import->input = outer;
    const char *url =
        ossa_xml_text(ossa_xml_is(root, "dae_root") ? root : ossa_xml_child(root, "dae_root"));
    ossa_collada_document document = {.import = import};
    return ossa_collada_unescape(
        &document, ossa_text_copy(&import->scratch, (ossa_text){url, strcspn(url, "#")}));
}

static void read_archive(ossa_import *import) {
    archive zip = {.import = import};
    list_members(&zip);
    const char *name = read_manifest(&zip);
    for (uint32_t m = 0; m < zip.members.count && !name[0]; m++) {
        ossa_text own = zip.members.items[m].name;
        if (own.length > 4 && ossa_compare_names(own.start + own.length - 4, ".dae", 4) == 0) {
            name = ossa_text_copy(&import->arena, own);
        }
    }
    if (!name[0]) {
        ossa_import_fail(import, OSSA_ERROR_MALFORMED, "the archive holds no .dae file");
    }
    if (ossa_import_ok(import)) {
        read_document(&zip, name);
    }
}

ossa_result ossa_read_zae(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return ossa_import_run(input, scene, report, read_archive);
}
