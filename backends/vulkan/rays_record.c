// The policy that skips, refits or rebuilds each character, and the batch that carries it out.
#include "rays.h"

#include "base/options.h"

#define BUILDS                                                                                     \
    ((ossa_vk_scope){VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,                       \
                     VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR |                               \
                         VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR |                          \
                         VK_ACCESS_SHADER_READ_BIT})

void ossa_vulkan_policy_fill_defaults(ossa_vulkan_policy *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_policy, user, options, size, .rebuild_drift = 0.1f,
                      .rebuild_refits = 60, .rebuild_budget = 250000);
}

typedef struct batch {
    ossa_vulkan *vulkan;
    VkCommandBuffer commands;
    ossa_vulkan_policy policy;
    ossa_vulkan_ray_counts counts;
    uint64_t triangles_rebuilt;
    bool over_budget;
    bool started; // its first barrier has been recorded
    uint32_t build_count;
    VkDeviceSize scratch_used;
} batch;

static ossa_vulkan_action propose(const ossa_vulkan_policy *policy,
                                  const ossa_vk_ray_character *character) {
    bool worn = character->pose_known ? character->drift > policy->rebuild_drift
                                      : character->refit_count >= policy->rebuild_refits;
    if (worn) {
        return OSSA_VULKAN_ACTION_REBUILD;
    }
    return character->moved ? OSSA_VULKAN_ACTION_REFIT : OSSA_VULKAN_ACTION_SKIP;
}

// The first character that the budget turns away goes first next time.
static bool afford_rebuild(batch *b, uint32_t triangle_count, uint32_t turn) {
    uint64_t total = b->triangles_rebuilt + triangle_count;
    bool fits = total <= b->policy.rebuild_budget ||
                (b->triangles_rebuilt == 0 && b->policy.rebuild_budget > 0);
    if (!fits && !b->over_budget) {
        b->over_budget = true;
        ossa_vk_device_of(b->vulkan)->rays->next_turn = turn;
    }
    b->triangles_rebuilt = total;
    return !b->over_budget;
}

static ossa_vulkan_action decide(batch *b, const ossa_vk_ray_group *traced, uint32_t index,
                                 uint32_t turn) {
    const ossa_vk_ray_character *character = &traced->characters[index];
    if (character->must_build) {
        return character->moved ? OSSA_VULKAN_ACTION_REBUILD : OSSA_VULKAN_ACTION_SKIP;
    }
    ossa_vulkan_candidate candidate = {.group = traced->group,
                                       .character = index,
                                       .triangle_count =
                                           traced->group->model->ray_data->triangle_count,
                                       .refit_count = character->refit_count,
                                       .moved = character->moved,
                                       .drift = character->drift,
                                       .proposal = propose(&b->policy, character)};
    if (b->policy.decide) {
        return b->policy.decide(b->policy.user, &candidate);
    }
    if (candidate.proposal == OSSA_VULKAN_ACTION_REBUILD &&
        !afford_rebuild(b, candidate.triangle_count, turn)) {
        return character->moved ? OSSA_VULKAN_ACTION_REFIT : OSSA_VULKAN_ACTION_SKIP;
    }
    return candidate.proposal;
}

// The first barrier waits for deforming and for whoever traces the old structures; later ones let
// the scratch be used again.
static void flush(batch *b) {
    const ossa_vk_device *device = ossa_vk_device_of(b->vulkan);
    const ossa_vk_ray_scratch *scratch = ossa_vk_device_of(b->vulkan)->rays->scratch;
    ossa_vk_scope before = BUILDS;
    if (!b->started) {
        before.access = VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR;
        before = ossa_vk_both(before, ossa_vk_both(OSSA_VK_COMPUTE, OSSA_VK_TRANSFER));
        before.stages |= ossa_vk_device_of(b->vulkan)->options.reader_stages;
        ossa_gpu_label(b->vulkan, b->commands, "ossa refit");
    }
    ossa_vk_barrier(device, b->commands, before, BUILDS);
    device->CmdBuildAccelerationStructuresKHR(b->commands, b->build_count, scratch->builds,
                                              scratch->ranges);
    b->started = true;
    b->build_count = 0;
    b->scratch_used = 0;
}

static void add_build(batch *b, const ossa_vk_ray_group *traced, uint32_t index, bool refit) {
    const ossa_vulkan_model *model = traced->group->model;
    ossa_vk_ray_scratch *scratch = ossa_vk_device_of(b->vulkan)->rays->scratch;
    VkDeviceSize size = refit ? model->ray_data->refit_scratch : model->ray_data->build_scratch;
    if (b->scratch_used + size > scratch->size) {
        flush(b);
    }
    VkAccelerationStructureBuildGeometryInfoKHR build = ossa_vk_build_info(model);
    build.dstAccelerationStructure = traced->characters[index].structure;
    build.pGeometries = traced->geometries + (size_t)index * model->mesh_count;
    build.scratchData.deviceAddress = scratch->start + b->scratch_used;
    if (refit) {
        build.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
        build.srcAccelerationStructure = build.dstAccelerationStructure;
    }
    scratch->builds[b->build_count] = build;
    scratch->ranges[b->build_count++] = model->ray_data->ranges;
    b->scratch_used += size;
}

static void update_character(batch *b, ossa_vk_ray_group *traced, uint32_t index, uint32_t turn) {
    ossa_vulkan_action action = decide(b, traced, index, turn);
    if (action == OSSA_VULKAN_ACTION_REFIT) {
        traced->characters[index].refit_count++;
        b->counts.refitted++;
    } else if (action == OSSA_VULKAN_ACTION_REBUILD) {
        ossa_vk_note_build(traced, index);
        b->counts.rebuilt++;
    } else {
        b->counts.skipped++;
        return;
    }
    traced->characters[index].moved = false;
    add_build(b, traced, index, action == OSSA_VULKAN_ACTION_REFIT);
}

// Visits the characters whose places in the list of all lie from `first` up to `end`.
static void update_characters(batch *b, uint32_t first, uint32_t end) {
    uint32_t start = 0;
    for (ossa_vk_ray_group *traced = ossa_vk_device_of(b->vulkan)->rays->groups; traced;
         traced = traced->after) {
        uint32_t stop = ossa_min_u32(end, start + traced->count);
        for (uint32_t turn = ossa_max_u32(first, start); turn < stop; turn++) {
            update_character(b, traced, turn - start, turn);
        }
        start += traced->count;
    }
}

ossa_result ossa_vulkan_record_rays(ossa_vulkan *vulkan, VkCommandBuffer commands,
                                    const ossa_vulkan_policy *policy,
                                    ossa_vulkan_ray_counts *counts, ossa_report *report) {
    batch b = {.vulkan = vulkan, .commands = commands, .policy = ossa_vulkan_policy_defaults()};
    OSSA_TRY(ossa_read_options(policy, &b.policy, sizeof b.policy, report));
    OSSA_TRY(ossa_gpu_require_frame(vulkan, report));
    if (!ossa_vk_device_of(vulkan)->rays || vulkan->run_count > 0) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "%s",
                         ossa_vk_device_of(vulkan)->rays
                             ? "poses are queued: call ossa_vulkan_record first"
                             : "ray_tracing is not set in ossa_vulkan_options");
    }
    uint32_t first = ossa_vk_device_of(vulkan)->rays->next_turn;
    update_characters(&b, first, UINT32_MAX);
    update_characters(&b, 0, first);
    if (b.build_count > 0) {
        flush(&b);
        // Naming the structures' own kind of read would be invalid with some of the caller's
        // stages.
        ossa_vk_scope tracers = {ossa_vk_readers(ossa_vk_device_of(vulkan)).stages,
                                 VK_ACCESS_MEMORY_READ_BIT};
        ossa_vk_barrier(ossa_vk_device_of(vulkan), commands, BUILDS, tracers);
        ossa_gpu_label(vulkan, commands, NULL);
    }
    if (counts) {
        *counts = b.counts;
    }
    return OSSA_OK;
}
