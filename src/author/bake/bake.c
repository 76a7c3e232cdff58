// Bakes a scene: plans it, writes each section, and joins them into a file.
#include "asset/file.h"
#include "asset/model.h"
#include "author/bake_plan.h"
#include "base/options.h"

#include <ossa/ragdoll.h>
#include <string.h>

// The skeleton comes first, since clips are measured by playing them on it.
static const struct section_baker {
    uint32_t tag, version;
    ossa_result (*bake)(ossa_bake_plan *plan, ossa_writer *writer, ossa_report *report);
} bakers[] = {
    {OSSA_SECTION_SKELETON, OSSA_SKELETON_VERSION, ossa_bake_skeleton},
    {OSSA_SECTION_SKINS, OSSA_SKINS_VERSION, ossa_bake_skins},
    {OSSA_SECTION_MATERIALS, OSSA_MATERIALS_VERSION, ossa_bake_materials},
    {OSSA_SECTION_MESHES, OSSA_MESHES_VERSION, ossa_bake_meshes},
    {OSSA_SECTION_CLIPS, OSSA_CLIPS_VERSION, ossa_bake_clips},
    {OSSA_SECTION_ATTACHMENTS, OSSA_ATTACHMENTS_VERSION, ossa_bake_attachments},
    {OSSA_SECTION_DETAILS, OSSA_DETAILS_VERSION, ossa_bake_details},
};

enum { SECTION_COUNT = OSSA_COUNT_OF(bakers) };

void ossa_bake_fill_defaults(ossa_bake_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_bake_options, expansion_budget, options, size,
                      .expansion_budget = OSSA_EXPANSION_BUDGET);
}

static ossa_result bake_sections(ossa_bake_plan *plan, ossa_writer *sections, ossa_report *report) {
    for (size_t s = 0; s < SECTION_COUNT; s++) {
        // Stripping changes neither of these.
        bool stays = bakers[s].tag == OSSA_SECTION_SKELETON || bakers[s].tag == OSSA_SECTION_CLIPS;
        if (!stays || sections[s].bytes.size == 0) {
            sections[s].bytes.allocator = plan->options.allocator;
            ossa_writer_clear(&sections[s]);
            OSSA_TRY(bakers[s].bake(plan, &sections[s], report));
            OSSA_TRY(ossa_writer_status(&sections[s], report));
        }
    }
    return OSSA_OK;
}

static ossa_result join_sections(const ossa_writer *sections, ossa_bytes *file,
                                 ossa_report *report) {
    ossa_file_section table[SECTION_COUNT];
    uint32_t count = SECTION_COUNT - (sections[SECTION_COUNT - 1].bytes.size == 0); // the details
    size_t size = sizeof(ossa_file_header) + count * sizeof *table;
    for (size_t s = 0; s < count; s++) {
        size_t offset = ossa_round_up(size, OSSA_SECTION_ALIGNMENT);
        if ((uint64_t)offset + sections[s].bytes.size > INT32_MAX) {
            return OSSA_FAIL(report, OSSA_ERROR_LIMIT, "the model would be larger than 2 GiB");
        }
        table[s] = (ossa_file_section){bakers[s].tag, bakers[s].version, (uint32_t)offset,
                                       (uint32_t)sections[s].bytes.size};
        size = offset + table[s].size;
    }
    file->data = ossa_allocate(&file->allocator, size, 1);
    if (!file->data) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    file->size = size;
    ossa_file_header *header = (ossa_file_header *)file->data;
    *header = (ossa_file_header){
        .version = OSSA_FILE_VERSION, .size = (uint32_t)size, .section_count = count};
    memcpy(header->magic, OSSA_FILE_MAGIC, sizeof header->magic);
    memcpy(header + 1, table, count * sizeof *table);
    for (size_t s = 0; s < count; s++) {
        memcpy(file->data + table[s].offset, sections[s].bytes.data, table[s].size);
    }
    header->checksum = ossa_file_checksum(file->data, size);
    return OSSA_OK;
}

static ossa_result bake_planned(ossa_bake_plan *plan, ossa_writer *sections, ossa_model **model,
                                ossa_report *report) {
    ossa_bytes file = {.allocator = plan->options.allocator};
    OSSA_TRY(bake_sections(plan, sections, report));
    OSSA_TRY(join_sections(sections, &file, report));
    return ossa_model_adopt(&file, plan->options.expansion_budget, model, report);
}

// A character with no saved bodies has them fitted to its skin when a game asks. A file without
// that skin carries them instead, so that a server has its clients' hitboxes.
static ossa_result fit_bodies(ossa_bake_plan *plan, ossa_writer *sections, ossa_report *report) {
    ossa_ragdoll_setup *setup = OSSA_ARENA_NEW(&plan->arena, ossa_ragdoll_setup, 1);
    ossa_attachment *bodies = OSSA_ARENA_NEW(&plan->arena, ossa_attachment, 1);
    if (!setup || !bodies) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_model *whole;
    OSSA_TRY(bake_planned(plan, sections, &whole, report));
    ossa_ragdoll_fit_options options = ossa_ragdoll_fit_defaults();
    options.allocator = plan->options.allocator;
    ossa_result result = ossa_ragdoll_fit(whole, &options, setup, NULL);
    ossa_model_destroy(whole);
    if (result == OSSA_ERROR_OUT_OF_MEMORY) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    if (result == OSSA_OK) {
        *bodies = ossa_ragdoll_setup_pack(setup);
        plan->bodies = bodies;
    }
    return OSSA_OK;
}

// The meshes' reach has been measured, so the clips are still as exact as those meshes need.
static ossa_result strip(ossa_bake_plan *plan, ossa_writer *sections, ossa_report *report) {
    bool wants_bodies = plan->scene->skin_count > 0 || plan->options.no_meshes;
    if (plan->mesh_count > 0 && wants_bodies &&
        ossa_scene_find_attachment(plan->scene, OSSA_RAGDOLL_TAG) == OSSA_NONE) {
        OSSA_TRY(fit_bodies(plan, sections, report));
    }
    plan->stripped = true;
    plan->mesh_count = 0;
    plan->skin_count = plan->options.clips_only ? 0 : plan->skin_count;
    return OSSA_OK;
}

static ossa_result bake(ossa_bake_plan *plan, ossa_writer *sections, ossa_model **model,
                        ossa_report *report) {
    OSSA_TRY(ossa_plan_bake(plan, report));
    if (plan->options.clips_only || plan->options.no_meshes) {
        OSSA_TRY(strip(plan, sections, report));
    }
    return bake_planned(plan, sections, model, report);
}

ossa_result ossa_bake_model(ossa_scene *scene, const ossa_bake_options *options, ossa_model **model,
                            ossa_report *report) {
    *model = NULL;
    ossa_bake_plan plan = {.scene = scene, .options = ossa_bake_defaults()};
    OSSA_TRY(ossa_read_options(options, &plan.options, sizeof plan.options, report));
    if (!(plan.options.tolerance >= 0 && isfinite(plan.options.tolerance))) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "options.tolerance must be finite and not negative");
    }
    OSSA_TRY(ossa_scene_validate(scene, report));

    plan.arena.allocator = plan.options.allocator;
    ossa_writer sections[SECTION_COUNT] = {0};
    ossa_result result = bake(&plan, sections, model, report);
    ossa_arena_release(&plan.arena);
    for (size_t s = 0; s < SECTION_COUNT; s++) {
        ossa_bytes_release(&sections[s].bytes);
    }
    return result;
}
