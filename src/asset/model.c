// Opens a .ossa file: checks the container, and hands each section to its validator.
#include "asset/model.h"

#include "asset/clip.h"
#include "asset/file.h"
#include "base/memory.h"
#include "base/options.h"
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Baked files are little-endian and are used in place."
#endif

enum { REQUIRED_ALIGNMENT = 16 };

static const struct section_kind {
    uint32_t tag, version;
    const char *name;
    ossa_result (*open)(ossa_model *model, ossa_section section, ossa_report *report);
} section_kinds[] = {
    {OSSA_SECTION_SKELETON, OSSA_SKELETON_VERSION, "skeleton", ossa_open_skeleton},
    {OSSA_SECTION_SKINS, OSSA_SKINS_VERSION, "skins", ossa_open_skins},
    {OSSA_SECTION_MATERIALS, OSSA_MATERIALS_VERSION, "materials", ossa_open_materials},
    {OSSA_SECTION_MESHES, OSSA_MESHES_VERSION, "meshes", ossa_open_meshes},
    {OSSA_SECTION_CLIPS, OSSA_CLIPS_VERSION, "clips", ossa_open_clips},
    {OSSA_SECTION_ATTACHMENTS, OSSA_ATTACHMENTS_VERSION, "attachments", ossa_open_attachments},
};

static ossa_result check_header(const uint8_t *data, size_t size, bool verify_checksum,
                                ossa_report *report) {
    const ossa_file_header *header = (const ossa_file_header *)data;
    if (size < 4 || memcmp(data, OSSA_FILE_MAGIC, 4) != 0) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "not a .ossa file: it does not start with \"OSSA\"");
    }
    if (size < sizeof *header) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "truncated .ossa file: %zu bytes are less than its header", size);
    }
    if (memcmp(header->magic, OSSA_FILE_MAGIC, sizeof header->magic) != 0) {
        return OSSA_CORRUPT(report, "its signature has changed; was it copied as text?");
    }
    if (!ossa_reads_version(header->version, OSSA_FILE_VERSION)) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "the .ossa file is of version %u, and this library reads up to version "
                         "%d: use a newer ossa",
                         header->version, OSSA_FILE_VERSION);
    }
    if (size < header->size) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "truncated .ossa file: it has %zu of its %u bytes", size, header->size);
    }
    if (sizeof *header + (uint64_t)header->section_count * sizeof(ossa_file_section) >
        header->size) {
        return OSSA_CORRUPT(report, "its table of sections runs past its end");
    }
    if (verify_checksum && header->checksum != ossa_file_checksum(data, header->size)) {
        return OSSA_CORRUPT(report, "its checksum does not match its contents");
    }
    return OSSA_OK;
}

static ossa_result open_section(ossa_model *model, const struct section_kind *kind,
                                ossa_report *report) {
    const ossa_file_header *header = (const ossa_file_header *)model->data;
    const ossa_file_section *entry = (const ossa_file_section *)(header + 1);
    const ossa_file_section *end = entry + header->section_count;
    while (entry < end && entry->tag != kind->tag) {
        entry++;
    }
    if (entry == end) {
        return OSSA_CORRUPT(report, "it has no %s section", kind->name);
    }
    if (!ossa_reads_version(entry->version, kind->version)) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "the .ossa file's %s section is of version %u, and this library reads up "
                         "to version %u: use a newer ossa",
                         kind->name, entry->version, kind->version);
    }
    if (entry->offset % OSSA_SECTION_ALIGNMENT != 0 ||
        (uint64_t)entry->offset + entry->size > header->size) {
        return OSSA_CORRUPT(report, "its %s section is out of place", kind->name);
    }
    return kind->open(
        model, (ossa_section){model->data + entry->offset, entry->size, entry->version}, report);
}

void ossa_open_fill_defaults(ossa_open_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_open_options, reserved, options, size, .verify_checksum = true);
}

ossa_result ossa_model_open(const void *data, size_t size, const ossa_open_options *options,
                            ossa_model **model, ossa_report *report) {
    *model = NULL;
    ossa_open_options chosen = ossa_open_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    if (!data || (uintptr_t)data % REQUIRED_ALIGNMENT != 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "the bytes of a .ossa file must be aligned to %d", REQUIRED_ALIGNMENT);
    }
    OSSA_TRY(check_header(data, size, chosen.verify_checksum, report));
    ossa_model opened = {.data = data,
                         .size = ((const ossa_file_header *)data)->size,
                         .allocator = chosen.allocator};
    for (size_t i = 0; i < OSSA_COUNT_OF(section_kinds); i++) {
        OSSA_TRY(open_section(&opened, &section_kinds[i], report));
    }
    size_t own_size = ossa_round_up(sizeof opened, OSSA_CACHE_LINE);
    *model = ossa_allocate(&chosen.allocator, 1, own_size + ossa_clip_handles_size(&opened));
    if (!*model) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    **model = opened;
    ossa_make_clip_handles(*model, (uint8_t *)*model + own_size);
    return OSSA_OK;
}

ossa_result ossa_model_adopt(ossa_bytes *bytes, ossa_model **model, ossa_report *report) {
    ossa_open_options options = ossa_open_defaults();
    options.allocator = bytes->allocator;
    ossa_result result = ossa_model_open(bytes->data, bytes->size, &options, model, report);
    if (result == OSSA_OK) {
        (*model)->owned = *bytes;
        bytes->data = NULL;
    }
    ossa_bytes_release(bytes);
    return result;
}

void ossa_model_destroy(ossa_model *model) {
    if (model) {
        ossa_allocator allocator = model->allocator;
        ossa_bytes_release(&model->owned);
        ossa_release(&allocator, model);
    }
}

const void *ossa_model_bytes(const ossa_model *model, size_t *size) {
    *size = model->size;
    return model->data;
}
