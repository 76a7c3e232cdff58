#include "state.h"

enum { SETS_PER_POOL = 256 };

typedef struct ossa_vk_pool {
    VkDescriptorPool handle;
    uint32_t used;
    struct ossa_vk_pool *next;
} ossa_vk_pool;

static uint32_t current_slot(const ossa_vulkan *vulkan) {
    return (uint32_t)(vulkan->frames.current % vulkan->options.frames_in_flight);
}

static ossa_result create_pool(ossa_vulkan *vulkan, ossa_vk_pool **pool, ossa_report *report) {
    const ossa_vk_device *device = &vulkan->device;
    ossa_vk_pool *made = ossa_allocate(&vulkan->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                 SETS_PER_POOL * OSSA_VK_BINDING_COUNT};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = SETS_PER_POOL,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size};
    VkResult result = device->CreateDescriptorPool(device->handle, &info, NULL, &made->handle);
    if (result != VK_SUCCESS) {
        ossa_release(&vulkan->options.allocator, made);
        return OSSA_FAIL(report, OSSA_ERROR_OUT_OF_MEMORY, "no memory for a descriptor pool");
    }
    *pool = made;
    return OSSA_OK;
}

ossa_result ossa_vk_frames_open(ossa_vulkan *vulkan, ossa_report *report) {
    ossa_vk_frames *frames = &vulkan->frames;
    for (uint32_t slot = 0; slot < vulkan->options.frames_in_flight; slot++) {
        OSSA_TRY(create_pool(vulkan, &frames->pools[slot], report));
    }
    frames->ring_share = ossa_vk_round_up(vulkan->options.upload_capacity, OSSA_VK_ALIGNMENT);
    ossa_vk_buffer_plan ring = {
        "ossa upload ring", frames->ring_share * vulkan->options.frames_in_flight,
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT, OSSA_VK_STREAMED};
    return ossa_vk_buffer_create(&vulkan->device, &ring, &frames->ring, report);
}

static void release_retirees(ossa_vulkan *vulkan, uint64_t finished) {
    ossa_vk_frames *frames = &vulkan->frames;
    while (frames->oldest_retiree && frames->oldest_retiree->frame <= finished) {
        ossa_vk_retiree *retiree = frames->oldest_retiree;
        frames->oldest_retiree = retiree->next;
        retiree->release(vulkan, retiree);
    }
}

void ossa_vk_frames_close(ossa_vulkan *vulkan) {
    release_retirees(vulkan, UINT64_MAX);
    for (uint32_t slot = 0; slot < OSSA_VK_MAX_FRAMES; slot++) {
        while (vulkan->frames.pools[slot]) {
            ossa_vk_pool *pool = vulkan->frames.pools[slot];
            vulkan->frames.pools[slot] = pool->next;
            vulkan->device.DestroyDescriptorPool(vulkan->device.handle, pool->handle, NULL);
            ossa_release(&vulkan->options.allocator, pool);
        }
    }
    ossa_vk_buffer_destroy(&vulkan->device, &vulkan->frames.ring);
}

void ossa_vk_retire(ossa_vulkan *vulkan, ossa_vk_retiree *retiree,
                    void (*release)(ossa_vulkan *vulkan, void *object)) {
    ossa_vk_frames *frames = &vulkan->frames;
    *retiree = (ossa_vk_retiree){.release = release, .frame = frames->current};
    if (frames->oldest_retiree) {
        frames->newest_retiree->next = retiree;
    } else {
        frames->oldest_retiree = retiree;
    }
    frames->newest_retiree = retiree;
    release_retirees(vulkan, frames->finished);
}

void ossa_vulkan_finish_frame(ossa_vulkan *vulkan, uint64_t frame) {
    ossa_vk_frames *frames = &vulkan->frames;
    if (frame > frames->finished && frame <= frames->current) {
        frames->finished = frame;
        release_retirees(vulkan, frame);
    }
}

uint64_t ossa_vulkan_begin_frame(ossa_vulkan *vulkan) {
    ossa_vk_frames *frames = &vulkan->frames;
    frames->current++;
    if (frames->current > vulkan->options.frames_in_flight) {
        ossa_vulkan_finish_frame(vulkan, frames->current - vulkan->options.frames_in_flight);
    }
    frames->ring_used = 0;
    frames->pool = frames->pools[current_slot(vulkan)];
    for (ossa_vk_pool *pool = frames->pool; pool && pool->used > 0; pool = pool->next) {
        vulkan->device.ResetDescriptorPool(vulkan->device.handle, pool->handle, 0);
        pool->used = 0;
    }
    vulkan->run_count = 0;
    return frames->current;
}

ossa_result ossa_vk_require_frame(const ossa_vulkan *vulkan, ossa_report *report) {
    if (vulkan->frames.current == vulkan->frames.finished) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                         "no frame is open: call ossa_vulkan_begin_frame first");
    }
    return OSSA_OK;
}

ossa_result ossa_vk_upload_take(ossa_vulkan *vulkan, VkDeviceSize size, ossa_vk_upload *upload,
                                ossa_report *report) {
    ossa_vk_frames *frames = &vulkan->frames;
    if (size > frames->ring_share - frames->ring_used) {
        return OSSA_FAIL(report, OSSA_ERROR_LIMIT,
                         "this frame uploads %llu bytes or more, but upload_capacity is %llu",
                         (unsigned long long)(frames->ring_used + size),
                         (unsigned long long)vulkan->options.upload_capacity);
    }
    VkDeviceSize offset = current_slot(vulkan) * frames->ring_share + frames->ring_used;
    *upload = (ossa_vk_upload){frames->ring.mapped + offset, {frames->ring.handle, offset}};
    frames->ring_used += ossa_vk_round_up(size, 16);
    return OSSA_OK;
}

static ossa_result take_set(ossa_vulkan *vulkan, VkDescriptorSet *set, ossa_report *report) {
    ossa_vk_pool *pool = vulkan->frames.pool;
    if (pool->used == SETS_PER_POOL) {
        if (!pool->next) {
            OSSA_TRY(create_pool(vulkan, &pool->next, report));
        }
        pool = vulkan->frames.pool = pool->next;
    }
    pool->used++;
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pool->handle,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &vulkan->device.set_layout};
    return ossa_vk_check(vulkan->device.AllocateDescriptorSets(vulkan->device.handle, &info, set),
                         "making a descriptor set", report);
}

ossa_result ossa_vk_bind(ossa_vulkan *vulkan, VkCommandBuffer commands, VkPipeline kernel,
                         const VkDescriptorBufferInfo buffers[OSSA_VK_BINDING_COUNT],
                         ossa_report *report) {
    const ossa_vk_device *device = &vulkan->device;
    VkDescriptorSet set;
    OSSA_TRY(take_set(vulkan, &set, report));
    VkWriteDescriptorSet writes[OSSA_VK_BINDING_COUNT];
    uint32_t count = 0;
    for (uint32_t binding = 0; binding < OSSA_VK_BINDING_COUNT; binding++) {
        if (buffers[binding].buffer) {
            writes[count++] =
                (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = binding,
                                       .descriptorCount = 1,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       .pBufferInfo = &buffers[binding]};
        }
    }
    device->UpdateDescriptorSets(device->handle, count, writes, 0, NULL);
    device->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
    device->CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->pipeline_layout,
                                  0, 1, &set, 0, NULL);
    return OSSA_OK;
}
