// A Vulkan device for the tool, the examples, the tests and the benchmarks: the part that an engine
// already has. One queue does graphics, compute and transfers.
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include <ossa/vulkan.h>

// Start from `gpu_options options = {0};`, which is a headless device.
typedef struct gpu_options {
    bool validation;  // with synchronization validation; fails when the layer is missing
    bool quiet;       // counts validation messages without printing them
    bool ray_tracing; // acceleration structures and ray-tracing pipelines; fails without them
    bool ray_tracing_if_able; // the same, but only where the fastest device has them

    // For a window: the instance extensions that it needs, and a call that makes its surface.
    uint32_t extension_count;
    const char *const *extensions;
    VkResult (*create_surface)(void *user, VkInstance instance, VkSurfaceKHR *surface);
    void *user;
} gpu_options;

// Read only.
typedef struct gpu_device {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    uint32_t queue_family;
    VkSurfaceKHR surface; // with VK_KHR_swapchain enabled; VK_NULL_HANDLE when headless
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures
        features; // those enabled: a few common ones, where the device has them
    VkPhysicalDeviceMemoryProperties memory;
    VkCommandPool command_pool; // its command buffers can be reset one by one
    bool ray_tracing;
    bool debug_labels;
    bool mip_lod_bias;     // samplers may have one
    bool compact_vertices; // vertex input takes the directions of ossa's compact layout
    bool quiet;
    uint32_t message_count; // warnings and errors from validation so far
    VkDebugUtilsMessengerEXT messenger;
} gpu_device;

// Picks the fastest device that has what the options ask for. Fails with OSSA_ERROR_UNSUPPORTED,
// and a message that says what is missing, when there is no driver or no such device.
ossa_result gpu_create(const gpu_options *options, gpu_device **gpu, ossa_report *report);

// Waits for the device first. Returns the final message_count, which includes leaked objects.
// Accepts NULL.
uint32_t gpu_destroy(gpu_device *gpu);

// The handles that ossa_vulkan_create borrows.
ossa_vulkan_device gpu_handles(const gpu_device *gpu);

// Records a failure in the report, which may be NULL, and returns `result`.
ossa_result gpu_fail(ossa_report *report, ossa_result result, const char *format, ...);

// OSSA_OK, or OSSA_ERROR_DEVICE with a message that names `call` and what it returned.
ossa_result gpu_check(VkResult result, const char *call, ossa_report *report);

// Return from the calling function when an ossa call, or a Vulkan call, fails.
#define GPU_TRY(call)                                                                              \
    do {                                                                                           \
        ossa_result tried_ = (call);                                                               \
        if (tried_ != OSSA_OK) {                                                                   \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)
#define GPU_TRY_VK(call, report) GPU_TRY(gpu_check(call, #call, report))

// Memory and buffers

typedef enum gpu_memory_kind {
    GPU_MEMORY_DEVICE,  // not mapped
    GPU_MEMORY_UPLOAD,  // mapped and coherent, for the CPU to write
    GPU_MEMORY_DOWNLOAD // mapped, coherent and cached where possible, for the CPU to read
} gpu_memory_kind;

// For an image or a buffer of the caller's, who binds it and frees it with vkFreeMemory.
ossa_result gpu_allocate(const gpu_device *gpu, VkMemoryRequirements requirements,
                         gpu_memory_kind kind, VkDeviceMemory *memory, ossa_report *report);

typedef struct gpu_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize size;
    VkDeviceAddress address; // on a ray-tracing device, where every buffer has one
    void *mapped;            // NULL for GPU_MEMORY_DEVICE
} gpu_buffer;

// Both transfer usages are always added. A failure leaves the buffer zeroed.
ossa_result gpu_buffer_create(const gpu_device *gpu, VkDeviceSize size, VkBufferUsageFlags usage,
                              gpu_memory_kind kind, gpu_buffer *buffer, ossa_report *report);

// A buffer in device memory that holds a copy of `data`. Waits for the copy.
ossa_result gpu_buffer_upload(const gpu_device *gpu, const void *data, VkDeviceSize size,
                              VkBufferUsageFlags usage, gpu_buffer *buffer, ossa_report *report);

// Zeroes the struct. A zeroed struct is left alone.
void gpu_buffer_destroy(const gpu_device *gpu, gpu_buffer *buffer);

// Commands

// A new command buffer, ready to record into.
ossa_result gpu_begin(const gpu_device *gpu, VkCommandBuffer *commands, ossa_report *report);

// Ends it, submits it, waits for it and frees it. The CPU then sees all that it wrote.
ossa_result gpu_submit(const gpu_device *gpu, VkCommandBuffer commands, ossa_report *report);

// A barrier on all memory.
void gpu_barrier(VkCommandBuffer commands, VkPipelineStageFlags from_stages,
                 VkAccessFlags from_access, VkPipelineStageFlags to_stages,
                 VkAccessFlags to_access);

// From an array that CMake's ossa_add_shaders built in; `size` is its sizeof.
ossa_result gpu_shader_create(const gpu_device *gpu, const uint32_t *code, size_t size,
                              VkShaderModule *shader, ossa_report *report);

VkPipelineShaderStageCreateInfo gpu_shader_stage(VkShaderStageFlagBits stage,
                                                 VkShaderModule shader);

// Descriptors

enum { GPU_MAX_BINDINGS = 4 };

// One of the two.
typedef struct gpu_binding {
    VkBuffer buffer; // all of it, for storage
    VkAccelerationStructureKHR scene;
} gpu_binding;

typedef struct gpu_bindings {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout; // with 128 bytes of push constants
    VkDescriptorPool pool;
    VkDescriptorSet set;
} gpu_bindings;

// Set 0, with the list's entries at bindings 0 and up. Destroy it after a failure too.
ossa_result gpu_bindings_create(const gpu_device *gpu, VkShaderStageFlags stages,
                                const gpu_binding *list, uint32_t count, gpu_bindings *bindings,
                                ossa_report *report);
void gpu_bindings_destroy(const gpu_device *gpu, gpu_bindings *bindings);
void gpu_bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline,
              const gpu_bindings *bindings);

#endif
