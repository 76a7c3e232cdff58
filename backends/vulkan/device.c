#include "device.h"

ossa_result ossa_vk_check(VkResult result, const char *action, ossa_report *report) {
    if (result == VK_SUCCESS) {
        return OSSA_OK;
    }
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        return OSSA_FAIL(report, OSSA_ERROR_OUT_OF_MEMORY, "%s: the Vulkan driver is out of memory",
                         action);
    }
    return OSSA_FAIL(report, OSSA_ERROR_DEVICE, "%s: the Vulkan driver returned %d", action,
                     (int)result);
}

typedef struct loader {
    const ossa_vulkan_device *handles;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    const char *missing; // a function that was not found
} loader;

static PFN_vkVoidFunction find_on_instance(loader *from, const char *name) {
    PFN_vkVoidFunction found = from->handles->get_instance_proc_addr(from->handles->instance, name);
    from->missing = found ? from->missing : name;
    return found;
}

static PFN_vkVoidFunction find_on_device(loader *from, const char *name) {
    PFN_vkVoidFunction found = from->get_device_proc_addr(from->handles->device, name);
    from->missing = found ? from->missing : name;
    return found;
}

#define FROM_INSTANCE(name) ((PFN_vk##name)find_on_instance(from, "vk" #name))
#define LOAD_FROM_INSTANCE(name) device->name = FROM_INSTANCE(name);
#define LOAD_FROM_DEVICE(name) device->name = (PFN_vk##name)find_on_device(from, "vk" #name);

static ossa_result require_functions(const loader *from, const char *what, ossa_report *report) {
    if (from->missing) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED, "%s is needed, but %s is missing", what,
                         from->missing);
    }
    return OSSA_OK;
}

static ossa_result load_functions(loader *from, const ossa_vulkan_options *options,
                                  ossa_vk_device *device, ossa_report *report) {
    from->get_device_proc_addr = FROM_INSTANCE(GetDeviceProcAddr);
    if (from->get_device_proc_addr) {
        OSSA_VK_CORE_FUNCTIONS(LOAD_FROM_DEVICE)
        OSSA_TRY(require_functions(from, "Vulkan 1.1", report));
    }
    if (from->get_device_proc_addr && options->ray_tracing) {
        OSSA_VK_RAY_FUNCTIONS(LOAD_FROM_DEVICE)
        OSSA_TRY(require_functions(
            from, "for ray tracing, Vulkan 1.2 with VK_KHR_acceleration_structure", report));
    }
    OSSA_TRY(require_functions(from, "Vulkan 1.1", report));
    if (options->debug_labels) {
        OSSA_VK_LABEL_FUNCTIONS(LOAD_FROM_INSTANCE)
    }
    return require_functions(from, "for debug labels, VK_EXT_debug_utils", report);
}

static ossa_result read_properties(loader *from, bool ray_tracing, ossa_vk_device *device,
                                   ossa_report *report) {
    PFN_vkGetPhysicalDeviceProperties2 get_properties = FROM_INSTANCE(GetPhysicalDeviceProperties2);
    PFN_vkGetPhysicalDeviceMemoryProperties get_memory =
        FROM_INSTANCE(GetPhysicalDeviceMemoryProperties);
    PFN_vkGetPhysicalDeviceFormatProperties get_format =
        FROM_INSTANCE(GetPhysicalDeviceFormatProperties);
    if (!get_properties || !get_memory || !get_format) {
        return require_functions(from, "Vulkan 1.1", report);
    }
    VkPhysicalDeviceAccelerationStructurePropertiesKHR rays = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = ray_tracing ? &rays : NULL};
    get_properties(from->handles->physical_device, &all);
    get_memory(from->handles->physical_device, &device->memory);
    VkFormatProperties snorm10;
    get_format(from->handles->physical_device, VK_FORMAT_A2B10G10R10_SNORM_PACK32, &snorm10);
    device->reads_snorm10 = snorm10.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    device->limits = all.properties.limits;
    device->scratch_alignment = rays.minAccelerationStructureScratchOffsetAlignment;
    if (device->limits.maxPerStageDescriptorStorageBuffers < OSSA_VK_BINDING_COUNT) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "the device binds %u storage buffers to a shader, and ossa needs %d",
                         device->limits.maxPerStageDescriptorStorageBuffers, OSSA_VK_BINDING_COUNT);
    }
    return OSSA_OK;
}

static ossa_result create_layouts(ossa_vk_device *device, ossa_report *report) {
    VkDescriptorSetLayoutBinding bindings[OSSA_VK_BINDING_COUNT];
    for (uint32_t i = 0; i < OSSA_VK_BINDING_COUNT; i++) {
        bindings[i] =
            (VkDescriptorSetLayoutBinding){.binding = i,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .descriptorCount = 1,
                                           .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    }
    VkDescriptorSetLayoutCreateInfo set = {.sType =
                                               VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                           .bindingCount = OSSA_VK_BINDING_COUNT,
                                           .pBindings = bindings};
    VkResult result =
        device->CreateDescriptorSetLayout(device->handle, &set, NULL, &device->set_layout);
    OSSA_TRY(ossa_vk_check(result, "making a descriptor set layout", report));
    VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, OSSA_VK_PUSH_SIZE};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &device->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &push};
    result = device->CreatePipelineLayout(device->handle, &layout, NULL, &device->pipeline_layout);
    return ossa_vk_check(result, "making a pipeline layout", report);
}

ossa_result ossa_vk_device_open(const ossa_vulkan_device *handles, ossa_vk_device *device,
                                ossa_report *report) {
    if (!handles || !handles->get_instance_proc_addr || !handles->instance ||
        !handles->physical_device || !handles->device) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "every field of the device must be set");
    }
    loader from = {.handles = handles};
    device->handle = handles->device;
    OSSA_TRY(load_functions(&from, &device->options, device, report));
    OSSA_TRY(read_properties(&from, device->options.ray_tracing, device, report));
    OSSA_TRY(create_layouts(device, report));
    return ossa_vk_pools_open(device, report);
}

void ossa_vk_device_close(ossa_vk_device *device) {
    ossa_vk_pools_close(device);
    if (device->set_layout) {
        device->DestroyPipelineLayout(device->handle, device->pipeline_layout, NULL);
        device->DestroyDescriptorSetLayout(device->handle, device->set_layout, NULL);
    }
}

void ossa_vk_barrier(const ossa_vk_device *device, VkCommandBuffer commands, ossa_vk_scope before,
                     ossa_vk_scope after) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = before.access,
                               .dstAccessMask = after.access};
    device->CmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &barrier, 0, NULL, 0,
                               NULL);
}

void ossa_vk_label(void *device, void *commands, const char *name) {
    const ossa_vk_device *own = device;
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                  .pLabelName = name};
    if (own->options.debug_labels && name) {
        own->CmdBeginDebugUtilsLabelEXT(commands, &label);
    } else if (own->options.debug_labels) {
        own->CmdEndDebugUtilsLabelEXT(commands);
    }
}
