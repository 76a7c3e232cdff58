// Devices and engines that differ in their memory and formats.
#include "vulkan/fixture.h"

#include <stdlib.h>

static ossa_model *model;

static void check_a_frame(troupe *t) {
    troupe_shuffle(t, &(test_random){1}, false);
    troupe_run(t);
    troupe_check(t);
}

TEST(a_device_without_snorm10_or_a_coherent_cache_is_served) {
    spy.lacks_snorm10 = spy.incoherent_cache = true;
    ossa_vulkan_options options = fixture_options();
    options.layout = OSSA_VULKAN_LAYOUT_COMPACT;
    troupe t = troupe_create(options, model, 1);
    assert_int_equal(ossa_vulkan_describe(t.gpu).normals.format, VK_FORMAT_R32_UINT);
    assert_int_equal(spy.incoherent_count, options.frames_in_flight + 1); // the readback's copies
    check_a_frame(&t);
    assert_true(spy.invalidation_count > 0);
    troupe_destroy(&t);
}

typedef struct engine {
    int live_count, invalidation_count;
} engine;

static VkResult create_buffer(void *user, const VkBufferCreateInfo *info,
                              ossa_vulkan_memory_kind kind, ossa_vulkan_allocation *made) {
    gpu_buffer *buffer = NEW(gpu_buffer, 1);
    OK(gpu_buffer_create(gpu, info->size, info->usage,
                         kind == OSSA_VULKAN_MEMORY_DEVICE ? GPU_MEMORY_DEVICE
                                                           : GPU_MEMORY_DOWNLOAD,
                         buffer, &report));
    *made = (ossa_vulkan_allocation){buffer->buffer, buffer, buffer->mapped};
    ((engine *)user)->live_count++;
    return VK_SUCCESS;
}

static void destroy_buffer(void *user, const ossa_vulkan_allocation *made) {
    assert_true(((gpu_buffer *)made->allocation)->buffer == made->buffer);
    gpu_buffer_destroy(gpu, made->allocation);
    ((engine *)user)->live_count--;
}

static void invalidate(void *user, const ossa_vulkan_allocation *made) {
    assert_non_null(made->mapped);
    ((engine *)user)->invalidation_count++;
}

static gpu_buffer create_output(const ossa_vulkan_options *options) {
    gpu_buffer buffer;
    OK(gpu_buffer_create(gpu, ossa_vulkan_output_size(options), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                         GPU_MEMORY_DEVICE, &buffer, &report));
    return buffer;
}

TEST(the_callers_allocator_and_output_buffer_serve_and_grow) {
    engine own = {0};
    ossa_vulkan_options options = fixture_options(), sized = options;
    ossa_vulkan_reserve(&sized, model, 1);
    gpu_buffer small = create_output(&sized);
    options.memory = (ossa_vulkan_memory){create_buffer, destroy_buffer, invalidate, &own};
    options.output_buffer = small.buffer;
    troupe t = troupe_create(options, model, 1);
    check_a_frame(&t);

    ossa_vulkan_reserve(&sized, model, 2);
    gpu_buffer large = create_output(&sized);
    troupe_begin(&t);
    sized.output_buffer = small.buffer;
    assert_refused(ossa_vulkan_grow(t.gpu, &sized, t.commands, &report), OSSA_ERROR_ARGUMENT,
                   "a new output_buffer");
    sized.output_buffer = large.buffer;
    OK(ossa_vulkan_grow(t.gpu, &sized, t.commands, &report));
    assert_true(ossa_vulkan_describe(t.gpu).output_buffer == large.buffer);
    troupe_record(&t);
    troupe_finish(&t);
    troupe_check(&t);

    assert_true(own.live_count > 0 && own.invalidation_count > 0);
    troupe_destroy(&t);
    assert_int_equal(own.live_count, 0);
    assert_int_equal(spy.allocation_count, 0);
    gpu_buffer_destroy(gpu, &small);
    gpu_buffer_destroy(gpu, &large);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_device_without_snorm10_or_a_coherent_cache_is_served),
        GPU_TEST(the_callers_allocator_and_output_buffer_serve_and_grow)};
    model = creature_create((creature_plan){8, 150, 3, false});
    int status = RUN_GPU_TESTS(tests, false);
    ossa_model_destroy(model);
    return status;
}
