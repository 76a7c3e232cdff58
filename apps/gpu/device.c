// Making the instance, choosing a physical device and opening it.
#define VK_ENABLE_BETA_EXTENSIONS // the portability subset is still among them
#include "gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_beta.h>

enum { MAX_EXTENSIONS = 16, MAX_DEVICES = 32, MAX_FAMILIES = 32, RAY_EXTENSION_COUNT = 3 };

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";
static const char *const ray_extensions[RAY_EXTENSION_COUNT] = {
    VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
    VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME};

static ossa_result no_driver(ossa_report *report) {
    return gpu_fail(report, OSSA_ERROR_UNSUPPORTED,
                    "no Vulkan 1.2 driver was found: install the GPU's, or Mesa's lavapipe "
                    "(mesa-vulkan-drivers), which needs no GPU");
}

static VkResult list_extensions(VkPhysicalDevice device, uint32_t *count,
                                VkExtensionProperties *extensions) {
    return device ? vkEnumerateDeviceExtensionProperties(device, NULL, count, extensions)
                  : vkEnumerateInstanceExtensionProperties(NULL, count, extensions);
}

// Without a device, asks about the instance.
static bool has_extension(VkPhysicalDevice device, const char *name) {
    uint32_t count = 0;
    list_extensions(device, &count, NULL);
    VkExtensionProperties *extensions = calloc((size_t)count + 1, sizeof *extensions);
    bool found = false;
    if (extensions && list_extensions(device, &count, extensions) >= VK_SUCCESS) {
        for (uint32_t i = 0; i < count && !found; i++) {
            found = strcmp(extensions[i].extensionName, name) == 0;
        }
    }
    free(extensions);
    return found;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user) {
    (void)severity;
    (void)type;
    gpu_device *gpu = user;
    gpu->message_count++;
    if (!gpu->quiet) {
        fprintf(stderr, "%s\n", data->pMessage);
    }
    return VK_FALSE;
}

static ossa_result listen_to_validation(gpu_device *gpu, ossa_report *report) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = gpu};
    PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    GPU_TRY_VK(create_messenger(gpu->instance, &info, NULL, &gpu->messenger), report);
    return OSSA_OK;
}

static ossa_result create_instance(gpu_device *gpu, const gpu_options *options,
                                   ossa_report *report) {
    const char *extensions[MAX_EXTENSIONS + 3];
    uint32_t count = 0;
    for (; count < options->extension_count && count < MAX_EXTENSIONS; count++) {
        extensions[count] = options->extensions[count];
    }
    gpu->debug_labels = options->validation || has_extension(NULL, "VK_EXT_debug_utils");
    if (gpu->debug_labels) {
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    }
    if (options->validation) {
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }
    // Without this the loader hides drivers that fall short of the specification, as MoltenVK does.
    bool portable = has_extension(NULL, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    if (portable) {
        extensions[count++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    }
    VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                          .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &synchronization};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "ossa",
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = options->validation ? &validation : NULL,
        .flags = portable ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
        .pApplicationInfo = &application,
        .enabledLayerCount = options->validation,
        .ppEnabledLayerNames = &validation_layer,
        .enabledExtensionCount = count,
        .ppEnabledExtensionNames = extensions};
    VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        return no_driver(report);
    }
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        return gpu_fail(report, OSSA_ERROR_UNSUPPORTED,
                        "the Vulkan validation layer is not installed (vulkan-validationlayers)");
    }
    GPU_TRY(gpu_check(result, "vkCreateInstance", report));
    return options->validation ? listen_to_validation(gpu, report) : OSSA_OK;
}

static uint32_t find_queue_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (uint32_t family = 0; family < count; family++) {
        VkBool32 presents = VK_TRUE;
        if (surface) {
            vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents);
        }
        if (presents && (families[family].queueFlags & needed) == needed) {
            return family;
        }
    }
    return OSSA_NONE;
}

static bool traces_rays(VkPhysicalDevice device) {
    for (uint32_t i = 0; i < RAY_EXTENSION_COUNT; i++) {
        if (!has_extension(device, ray_extensions[i])) {
            return false;
        }
    }
    return true;
}

// 0 for a device that will not do. One that lacks ray tracing ranks low, but can still be named.
static int rank_device(const gpu_device *gpu, VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_2 ||
        find_queue_family(device, gpu->surface) == OSSA_NONE) {
        return 0;
    }
    int speed = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
                : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU        ? 1
                                                                              : 2;
    return gpu->ray_tracing && traces_rays(device) ? speed + 3 : speed;
}

static ossa_result choose_device(gpu_device *gpu, ossa_report *report) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(gpu->instance, &count, devices) < VK_SUCCESS) {
        return no_driver(report);
    }
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        int rank = rank_device(gpu, devices[i]);
        if (rank > best) {
            best = rank;
            gpu->physical_device = devices[i];
        }
    }
    if (best == 0) {
        return no_driver(report);
    }
    vkGetPhysicalDeviceProperties(gpu->physical_device, &gpu->properties);
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &gpu->memory);
    gpu->queue_family = find_queue_family(gpu->physical_device, gpu->surface);
    if (gpu->ray_tracing && !traces_rays(gpu->physical_device)) {
        return gpu_fail(report, OSSA_ERROR_UNSUPPORTED,
                        "the Vulkan device \"%s\" has no ray tracing: it lacks "
                        "VK_KHR_acceleration_structure or VK_KHR_ray_tracing_pipeline",
                        gpu->properties.deviceName);
    }
    return OSSA_OK;
}

static VkPhysicalDeviceFeatures common_features(VkPhysicalDevice device) {
    VkPhysicalDeviceFeatures has;
    vkGetPhysicalDeviceFeatures(device, &has);
    return (VkPhysicalDeviceFeatures){
        .fullDrawIndexUint32 = has.fullDrawIndexUint32,
        .independentBlend = has.independentBlend,
        .multiDrawIndirect = has.multiDrawIndirect,
        .drawIndirectFirstInstance = has.drawIndirectFirstInstance,
        .depthClamp = has.depthClamp,
        .fillModeNonSolid = has.fillModeNonSolid,
        .samplerAnisotropy = has.samplerAnisotropy,
        .vertexPipelineStoresAndAtomics = has.vertexPipelineStoresAndAtomics,
        .shaderSampledImageArrayDynamicIndexing = has.shaderSampledImageArrayDynamicIndexing,
        .shaderInt64 = has.shaderInt64};
}

// A device that has the subset must be opened with it. Returns whether it has.
static bool read_subset(VkPhysicalDevice device,
                        VkPhysicalDevicePortabilitySubsetFeaturesKHR *subset) {
    *subset = (VkPhysicalDevicePortabilitySubsetFeaturesKHR){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR};
    if (!has_extension(device, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME)) {
        return false;
    }
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = subset};
    vkGetPhysicalDeviceFeatures2(device, &all);
    return true;
}

static ossa_result open_device(gpu_device *gpu, ossa_report *report) {
    const char *extensions[RAY_EXTENSION_COUNT + 2];
    uint32_t count = 0;
    for (; gpu->ray_tracing && count < RAY_EXTENSION_COUNT; count++) {
        extensions[count] = ray_extensions[count];
    }
    if (gpu->surface) {
        extensions[count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    }
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
        .rayTracingPipeline = VK_TRUE};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR,
        .pNext = &pipelines,
        .accelerationStructure = VK_TRUE};
    // VK_KHR_acceleration_structure promises all of these.
    VkPhysicalDeviceVulkan12Features ray_features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &structures,
        .shaderSampledImageArrayNonUniformIndexing = VK_TRUE,
        .runtimeDescriptorArray = VK_TRUE,
        .bufferDeviceAddress = VK_TRUE};
    void *features = gpu->ray_tracing ? &ray_features : NULL;
    VkPhysicalDevicePortabilitySubsetFeaturesKHR subset;
    gpu->mip_lod_bias = true;
    if (read_subset(gpu->physical_device, &subset)) {
        extensions[count++] = VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
        gpu->mip_lod_bias = subset.samplerMipLodBias;
        subset.pNext = features;
        features = &subset;
    }
    VkFormatProperties snorm10;
    vkGetPhysicalDeviceFormatProperties(gpu->physical_device, VK_FORMAT_A2B10G10R10_SNORM_PACK32,
                                        &snorm10);
    gpu->compact_vertices = snorm10.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT;
    gpu->features = common_features(gpu->physical_device);
    const float priority = 1;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = count,
                               .ppEnabledExtensionNames = extensions,
                               .pEnabledFeatures = &gpu->features};
    GPU_TRY_VK(vkCreateDevice(gpu->physical_device, &info, NULL, &gpu->device), report);
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->queue_family};
    GPU_TRY_VK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->command_pool), report);
    return OSSA_OK;
}

static ossa_result start(gpu_device *gpu, const gpu_options *options, ossa_report *report) {
    gpu->ray_tracing = options->ray_tracing;
    gpu->quiet = options->quiet;
    GPU_TRY(create_instance(gpu, options, report));
    if (options->create_surface) {
        GPU_TRY(gpu_check(options->create_surface(options->user, gpu->instance, &gpu->surface),
                          "making the window's surface", report));
    }
    GPU_TRY(choose_device(gpu, report));
    gpu->ray_tracing |= options->ray_tracing_if_able && traces_rays(gpu->physical_device);
    return open_device(gpu, report);
}

ossa_result gpu_create(const gpu_options *options, gpu_device **gpu, ossa_report *report) {
    *gpu = calloc(1, sizeof **gpu);
    if (!*gpu) {
        return gpu_fail(report, OSSA_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    ossa_result result = start(*gpu, options ? options : &(gpu_options){0}, report);
    if (result != OSSA_OK) {
        gpu_destroy(*gpu);
        *gpu = NULL;
    }
    return result;
}

uint32_t gpu_destroy(gpu_device *gpu) {
    if (!gpu) {
        return 0;
    }
    if (gpu->device) {
        vkDeviceWaitIdle(gpu->device);
        vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
        vkDestroyDevice(gpu->device, NULL);
    }
    if (gpu->surface) {
        vkDestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
    }
    if (gpu->messenger) {
        PFN_vkVoidFunction destroy =
            vkGetInstanceProcAddr(gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
        ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(gpu->instance, gpu->messenger, NULL);
    }
    vkDestroyInstance(gpu->instance, NULL);
    uint32_t message_count = gpu->message_count;
    free(gpu);
    return message_count;
}

ossa_vulkan_device gpu_handles(const gpu_device *gpu) {
    return (ossa_vulkan_device){.get_instance_proc_addr = vkGetInstanceProcAddr,
                                .instance = gpu->instance,
                                .physical_device = gpu->physical_device,
                                .device = gpu->device};
}
