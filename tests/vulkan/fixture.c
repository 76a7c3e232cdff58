#include "vulkan/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gpu_device *gpu;

bool fixture_open(bool ray_tracing) {
    gpu_options options = {.validation = true, .ray_tracing = ray_tracing};
    ossa_result result = gpu_create(&options, &gpu, &report);
    if (result == OSSA_ERROR_UNSUPPORTED) {
        printf("skipped: %s\n", report.message);
        return false;
    }
    OK(result);
    printf("on %s\n", gpu->properties.deviceName);
    return true;
}

int fixture_close(int failure_count) {
    return gpu_destroy(gpu) > 0 || failure_count > 0;
}

int fixture_end_test(void **state) {
    (void)state;
    fixture_free_all();
    bool failed = gpu->message_count > 0 || spy.asked_to_block;
    gpu->message_count = 0;
    gpu->quiet = false;
    spy = (spy_state){0};
    return failed;
}

ossa_vulkan_device fixture_handles(void) {
    ossa_vulkan_device handles = gpu_handles(gpu);
    handles.get_instance_proc_addr = spy_find;
    return handles;
}

ossa_vulkan_options fixture_options(void) {
    ossa_vulkan_options options = ossa_vulkan_defaults();
    options.static_capacity = options.upload_capacity = options.vertex_capacity = 0;
    options.debug_labels = true;
    options.ray_tracing = gpu->ray_tracing;
    return options;
}

VkCommandBuffer fixture_begin(void) {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    OK(gpu_begin(gpu, &commands, &report));
    return commands;
}

const void *fixture_download(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    gpu_buffer copy;
    OK(gpu_buffer_create(gpu, size, 0, GPU_MEMORY_DOWNLOAD, &copy, &report));
    VkCommandBuffer commands = fixture_begin();
    vkCmdCopyBuffer(commands, buffer, copy.buffer, 1, &(VkBufferCopy){offset, 0, size});
    OK(gpu_submit(gpu, commands, &report));
    const void *bytes = memcpy(fixture_allocate(size, 1), copy.mapped, size);
    gpu_buffer_destroy(gpu, &copy);
    return bytes;
}

troupe troupe_create(ossa_vulkan_options options, const ossa_model *model, uint32_t count) {
    ossa_vulkan_device handles = fixture_handles();
    ossa_vulkan *vulkan = NULL;
    ossa_vulkan_reserve(&options, model, count);
    OK(ossa_vulkan_create(&handles, &options, &vulkan, &report));
    return troupe_join(vulkan, model, count);
}

ossa_gpu *backend_create(const ossa_gpu_options *options) {
    ossa_vulkan_device handles = fixture_handles();
    ossa_vulkan_options own = fixture_options();
    own.frames_in_flight = options->frames_in_flight;
    own.layout = options->layout;
    own.interleaving = options->interleaving;
    own.previous_positions = options->previous_positions;
    own.vertex_capacity = (uint32_t)options->capacity.vertices;
    own.static_capacity = options->capacity.static_bytes;
    own.upload_capacity = options->capacity.upload_bytes;
    ossa_vulkan *vulkan = NULL;
    OK(ossa_vulkan_create(&handles, &own, &vulkan, &report));
    return vulkan;
}

bool backend_traces_rays(void) {
    return gpu->ray_tracing;
}

void *backend_begin(void) {
    return fixture_begin();
}

void backend_submit(void *commands) {
    OK(gpu_submit(gpu, commands, &report));
}

void backend_wait(void) {
}

const void *backend_download(ossa_gpu_handle buffer, uint64_t offset, uint64_t size) {
    return fixture_download((VkBuffer)buffer, offset, size); // NOLINT(*-int-to-ptr)
}
