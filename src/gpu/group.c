// Groups of characters: their places in the output, and the meshes that each one shows.
#include "base/options.h"
#include "gpu/state.h"

#include <string.h>

void ossa_gpu_group_fill_defaults(ossa_gpu_group_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_gpu_group_options, reserved, options, size, .character_count = 1);
}

static void release_group(ossa_gpu *gpu, void *object) {
    ossa_gpu_group *group = object;
    ossa_gpu_span_give_back(&gpu->output_spans, &group->span);
    if (group->ray_data) {
        gpu->extension.tracer->release_group(group);
    }
    ossa_release(&gpu->options.allocator, group->hidden);
    ossa_release(&gpu->options.allocator, group->jumps);
    ossa_release(&gpu->options.allocator, group);
}

// A character without vertices never makes a run.
static uint32_t most_runs(const ossa_gpu_group *group) {
    return group->model->vertex_stride > 0 ? group->character_count : 0;
}

static ossa_result reserve_runs(ossa_gpu *gpu, uint32_t count, ossa_report *report) {
    if (count <= gpu->run_capacity) {
        return OSSA_OK;
    }
    const ossa_allocator *allocator = &gpu->options.allocator;
    uint32_t capacity = ossa_max_u32(count, 2 * gpu->run_capacity);
    ossa_gpu_run *runs = ossa_allocate(allocator, capacity, sizeof *runs);
    ossa_gpu_range *moved = ossa_allocate(allocator, capacity, sizeof *moved);
    if (!runs || !moved) {
        ossa_release(allocator, runs);
        ossa_release(allocator, moved);
        return OSSA_OUT_OF_MEMORY(report);
    }
    if (gpu->runs) {
        memcpy(runs, gpu->runs, gpu->run_count * sizeof *runs);
        memcpy(moved, gpu->moved, gpu->moved_count * sizeof *moved);
    }
    ossa_release(allocator, gpu->runs);
    ossa_release(allocator, gpu->moved);
    gpu->runs = runs;
    gpu->moved = moved;
    gpu->run_capacity = capacity;
    return OSSA_OK;
}

static ossa_result fill(ossa_gpu_group *group, bool ray_traced, ossa_report *report) {
    ossa_gpu *gpu = group->model->gpu;
    uint64_t vertex_count = (uint64_t)group->model->vertex_stride * group->character_count;
    if (!ossa_gpu_span_take(&gpu->output_spans, vertex_count, &group->span)) {
        return OSSA_FAIL(
            report, OSSA_ERROR_LIMIT, "no room for %llu more vertices in a vertex capacity of %llu",
            (unsigned long long)vertex_count, (unsigned long long)gpu->options.capacity.vertices);
    }
    OSSA_TRY(reserve_runs(gpu, gpu->character_count + most_runs(group), report));
    size_t mask_size = ossa_gpu_mask_words(group->model) * sizeof(uint32_t);
    group->hidden = ossa_allocate(&gpu->options.allocator, group->character_count, mask_size);
    group->jumps = ossa_allocate(&gpu->options.allocator, group->character_count, mask_size);
    if (!group->hidden || !group->jumps) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    ossa_gpu_group_teleport(group, 0, most_runs(group)); // a character that appears has not moved
    if (!ray_traced) {
        return OSSA_OK;
    }
    if (!gpu->extension.tracer) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "a ray-traced group needs ray_tracing in ossa_vulkan_options");
    }
    OSSA_TRY(ossa_gpu_create_kernels(gpu, true, report));
    return gpu->extension.tracer->create_group(group, report);
}

ossa_result ossa_gpu_group_create(ossa_gpu_model *model, const ossa_gpu_group_options *options,
                                  ossa_gpu_group **group, ossa_report *report) {
    *group = NULL;
    ossa_gpu_group_options chosen = ossa_gpu_group_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    ossa_gpu *gpu = model->gpu;
    ossa_gpu_group *made = ossa_allocate(&gpu->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->model = model;
    made->character_count = chosen.character_count;
    ossa_result result = fill(made, chosen.ray_traced, report);
    if (result != OSSA_OK) {
        release_group(gpu, made);
        return result;
    }
    gpu->character_count += most_runs(made);
    *group = made;
    return OSSA_OK;
}

void ossa_gpu_group_destroy(ossa_gpu_group *group) {
    if (!group) {
        return;
    }
    ossa_gpu *gpu = group->model->gpu;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gpu->run_count; i++) {
        if (gpu->runs[i].group != group) {
            gpu->runs[kept++] = gpu->runs[i];
        }
    }
    gpu->run_count = kept;
    gpu->character_count -= most_runs(group);
    if (group->ray_data) {
        gpu->extension.tracer->withdraw_group(group);
    }
    ossa_gpu_retire(gpu, &group->retiree, release_group);
}

ossa_gpu_mesh ossa_gpu_group_mesh(const ossa_gpu_group *group, uint32_t character, uint32_t mesh) {
    if (character >= group->character_count || mesh >= group->model->mesh_count) {
        return (ossa_gpu_mesh){0};
    }
    ossa_gpu_mesh placed = group->model->meshes[mesh];
    placed.first_vertex += (uint32_t)group->span.start + character * placed.character_stride;
    placed.index_count *= !ossa_gpu_mask_has(group, group->hidden, character, mesh);
    return placed;
}

ossa_gpu_range ossa_gpu_group_range(const ossa_gpu_group *group, uint32_t character) {
    uint32_t first = ossa_gpu_group_mesh(group, character, 0).first_vertex;
    ossa_gpu_mesh last = ossa_gpu_group_mesh(group, character, group->model->mesh_count - 1);
    return (ossa_gpu_range){first, last.first_vertex + last.vertex_count - first};
}

// Masks of meshes

static bool any_set(const uint32_t *mask, uint32_t words) {
    uint32_t all = 0;
    for (uint32_t i = 0; i < words; i++) {
        all |= mask[i];
    }
    return all != 0;
}

// The bits of a mask's word that stand for meshes.
static uint32_t mesh_bits(const ossa_gpu_model *model, uint32_t word) {
    uint32_t left = model->mesh_count - 32 * word;
    return left >= 32 ? UINT32_MAX : (1U << left) - 1;
}

static void add_jump(ossa_gpu_group *group, size_t character, uint32_t word, uint32_t meshes) {
    uint32_t words = ossa_gpu_mask_words(group->model), *jumps = group->jumps + character * words;
    if (meshes != 0 && group->model->gpu->options.previous_positions) {
        group->jump_count += !any_set(jumps, words);
        jumps[word] |= meshes;
    }
}

void ossa_gpu_group_teleport(ossa_gpu_group *group, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < group->character_count && i - first < count; i++) {
        for (uint32_t word = 0; word < ossa_gpu_mask_words(group->model); word++) {
            add_jump(group, i, word, mesh_bits(group->model, word));
        }
    }
}

ossa_result ossa_gpu_group_show(ossa_gpu_group *group, uint32_t character, const uint32_t *shown,
                                ossa_report *report) {
    ossa_gpu *gpu = group->model->gpu;
    if (character >= group->character_count) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "the group has %u characters, and no character %u", group->character_count,
                         character);
    }
    if (shown) {
        OSSA_TRY(ossa_gpu_create_kernels(gpu, true, report));
    }
    uint32_t words = ossa_gpu_mask_words(group->model),
             *hidden = group->hidden + (size_t)character * words;
    bool changed = false;
    group->hide_count -= any_set(hidden, words);
    for (uint32_t word = 0; word < words; word++) {
        uint32_t now = shown ? ~shown[word] & mesh_bits(group->model, word) : 0;
        add_jump(group, character, word, hidden[word] & ~now);
        changed |= hidden[word] != now;
        hidden[word] = now;
    }
    group->hide_count += any_set(hidden, words);
    if (changed && group->ray_data) {
        gpu->extension.tracer->note_meshes(group, character);
    }
    return OSSA_OK;
}
