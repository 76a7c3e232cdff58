// Opens a .ossa file: checks the container, and hands each section to its validator.
#include "asset/model.h"

#include "asset/clip_expand.h"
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
    {OSSA_SECTION_DETAILS, OSSA_DETAILS_VERSION, "details", ossa_open_details},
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
        return kind->tag == OSSA_SECTION_DETAILS
                   ? OSSA_OK
                   : OSSA_CORRUPT(report, "it has no %s section", kind->name);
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

static void measure_depths(ossa_model *model) {
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t j = 0; j < ossa_model_joint_count(model); j++) {
        model->depths[j] = parents[j] == OSSA_NONE ? 0 : model->depths[parents[j]] + 1;
        model->depth = ossa_max_u32(model->depth, model->depths[j] + 1);
    }
}

static void chain_slots(ossa_model *model) {
    const uint32_t *joints = OSSA_SPAN_DATA(model->skins, uint32_t, model->skins->joints);
    memset(model->first_slots, 0xFF, ossa_model_joint_count(model) * sizeof *model->first_slots);
    for (uint32_t slot = ossa_model_slot_count(model); slot-- > 0;) {
        model->next_slots[slot] = model->first_slots[joints[slot]];
        model->first_slots[joints[slot]] = slot;
    }
}

// Moves a validated model into memory of its own, beside the tables that playing it needs.
static ossa_model *make_handle(const ossa_model *opened) {
    size_t own_size = ossa_round_up(sizeof *opened, _Alignof(ossa_clip));
    size_t clips_size = ossa_clip_handles_size(opened), joints = ossa_model_joint_count(opened);
    size_t tables_size = (2 * joints + ossa_model_slot_count(opened)) * sizeof(uint32_t);
    ossa_model *model = ossa_allocate(&opened->allocator, 1, own_size + clips_size + tables_size);
    if (model) {
        *model = *opened;
        ossa_make_clip_handles(model, (uint8_t *)model + own_size);
        model->depths = (uint32_t *)((uint8_t *)model + own_size + clips_size);
        model->first_slots = model->depths + joints;
        model->next_slots = model->first_slots + joints;
        measure_depths(model);
        chain_slots(model);
    }
    return model;
}

void ossa_open_fill_defaults(ossa_open_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_open_options, expansion_budget, options, size, .verify_checksum = true);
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
                         .allocator = chosen.allocator,
                         .expanded.allocator = chosen.allocator};
    for (size_t i = 0; i < OSSA_COUNT_OF(section_kinds); i++) {
        OSSA_TRY(open_section(&opened, &section_kinds[i], report));
    }
    ossa_model *made = make_handle(&opened);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_result result = ossa_expand_clips(made->clips, made->clip_count, chosen.expansion_budget,
                                           &made->expanded, report);
    if (result != OSSA_OK) {
        ossa_model_destroy(made);
        return result;
    }
    *model = made;
    return OSSA_OK;
}

ossa_result ossa_model_adopt(ossa_bytes *bytes, size_t expansion_budget, ossa_model **model,
                             ossa_report *report) {
    ossa_open_options options = ossa_open_defaults();
    options.allocator = bytes->allocator;
    options.expansion_budget = expansion_budget;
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
        ossa_bytes_release(&model->expanded);
        ossa_release(&allocator, model);
    }
}

size_t ossa_model_expanded_size(const ossa_model *model) {
    return model->expanded.size;
}

const void *ossa_model_bytes(const ossa_model *model, size_t *size) {
    *size = model->size;
    return model->data;
}
