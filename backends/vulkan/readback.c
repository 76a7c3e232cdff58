// Copies of output vertices in cached host memory: one for each frame in flight, and one more, so
// that the newest finished copy is never the one being overwritten.
#include "state.h"

#include "base/options.h"

#include <ossa/vulkan_readback.h>
#include <string.h>

enum { POSITIONS, NORMALS, TANGENTS, ATTRIBUTE_COUNT };

// An attribute's stream is copied whole, with whatever else is interleaved in it.
typedef struct copied_attribute {
    ossa_vulkan_attribute source; // zeroed when it is not wanted
    VkDeviceSize offset;          // of its first value in a copy
    bool shares_positions;        // it comes with their stream
} copied_attribute;

struct ossa_vulkan_readback {
    ossa_vk_retiree retiree;
    ossa_vulkan *vulkan;
    ossa_vulkan_range *ranges;
    uint32_t range_count;
    uint64_t vertex_count;
    copied_attribute attributes[ATTRIBUTE_COUNT];
    ossa_vk_buffer buffer;
    VkDeviceSize copy_size;
    uint32_t copy_count, newest;
    uint64_t frames[OSSA_VK_MAX_FRAMES + 1]; // that wrote each copy; 0 for none
};

void ossa_vulkan_readback_fill_defaults(ossa_vulkan_readback_options *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_vulkan_readback_options, reserved, options, size, 0);
}

static void release_readback(ossa_vulkan *vulkan, void *object) {
    ossa_vulkan_readback *readback = object;
    ossa_vk_buffer_destroy(&vulkan->device, &readback->buffer);
    ossa_release(&vulkan->options.allocator, readback->ranges);
    ossa_release(&vulkan->options.allocator, readback);
}

static ossa_result copy_ranges(const ossa_vulkan_readback_options *options,
                               ossa_vulkan_readback *readback, ossa_report *report) {
    const ossa_vulkan_options *owner = &readback->vulkan->options;
    if (options->range_count > 0 && !options->ranges) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "ranges is NULL");
    }
    readback->ranges =
        ossa_allocate(&owner->allocator, options->range_count, sizeof *readback->ranges);
    if (!readback->ranges) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    for (uint32_t i = 0; i < options->range_count; i++) {
        ossa_vulkan_range range = options->ranges[i];
        if ((uint64_t)range.first_vertex + range.vertex_count > owner->vertex_capacity) {
            return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT,
                             "ranges[%u] ends past the vertex_capacity of %u", i,
                             owner->vertex_capacity);
        }
        readback->ranges[readback->range_count++] = range;
        readback->vertex_count += range.vertex_count;
    }
    return OSSA_OK;
}

static ossa_result add_attribute(ossa_vulkan_readback *readback, int index,
                                 ossa_vulkan_attribute source, ossa_report *report) {
    if (source.format == VK_FORMAT_UNDEFINED) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "the output layout has no %s",
                         index == NORMALS ? "normals" : "tangents");
    }
    bool in_first_stream = source.offset < readback->vulkan->info.positions.stride;
    readback->attributes[index] =
        (copied_attribute){.source = source,
                           .offset = in_first_stream ? source.offset : readback->copy_size,
                           .shares_positions = in_first_stream && index != POSITIONS};
    if (!readback->attributes[index].shares_positions) {
        readback->copy_size += readback->vertex_count * source.stride;
    }
    return OSSA_OK;
}

static ossa_result fill(const ossa_vulkan_readback_options *options, ossa_vulkan_readback *readback,
                        ossa_report *report) {
    const ossa_vulkan *vulkan = readback->vulkan;
    OSSA_TRY(copy_ranges(options, readback, report));
    OSSA_TRY(add_attribute(readback, POSITIONS, vulkan->info.positions, report));
    if (options->normals) {
        OSSA_TRY(add_attribute(readback, NORMALS, vulkan->info.normals, report));
    }
    if (options->tangents) {
        OSSA_TRY(add_attribute(readback, TANGENTS, vulkan->info.tangents, report));
    }
    readback->copy_count = vulkan->options.frames_in_flight + 1;
    ossa_vk_buffer_plan plan = {"ossa readback", readback->copy_size * readback->copy_count,
                                VK_BUFFER_USAGE_TRANSFER_DST_BIT, OSSA_VK_READBACK};
    return ossa_vk_buffer_create(&vulkan->device, &plan, &readback->buffer, report);
}

ossa_result ossa_vulkan_readback_create(ossa_vulkan *vulkan,
                                        const ossa_vulkan_readback_options *options,
                                        ossa_vulkan_readback **readback, ossa_report *report) {
    *readback = NULL;
    ossa_vulkan_readback_options chosen = ossa_vulkan_readback_defaults();
    OSSA_TRY(ossa_read_options(options, &chosen, sizeof chosen, report));
    ossa_vulkan_readback *made = ossa_allocate(&vulkan->options.allocator, 1, sizeof *made);
    if (!made) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    made->vulkan = vulkan;
    ossa_result result = fill(&chosen, made, report);
    if (result != OSSA_OK) {
        release_readback(vulkan, made);
        return result;
    }
    *readback = made;
    return OSSA_OK;
}

void ossa_vulkan_readback_destroy(ossa_vulkan_readback *readback) {
    if (readback) {
        ossa_vk_retire(readback->vulkan, &readback->retiree, release_readback);
    }
}

static void copy_streams(const ossa_vulkan_readback *readback, ossa_vk_copier *copier) {
    VkDeviceSize to = readback->newest * readback->copy_size;
    for (int index = 0; index < ATTRIBUTE_COUNT; index++) {
        const copied_attribute *attribute = &readback->attributes[index];
        VkDeviceSize stream = index == POSITIONS ? 0 : attribute->source.offset;
        VkDeviceSize stride = attribute->source.stride;
        for (uint32_t i = 0; i < readback->range_count && !attribute->shares_positions; i++) {
            ossa_vulkan_range range = readback->ranges[i];
            VkDeviceSize size = range.vertex_count * stride;
            ossa_vk_copy(copier, (VkBufferCopy){stream + range.first_vertex * stride, to, size});
            to += size;
        }
    }
    ossa_vk_flush_copies(copier);
}

void ossa_vulkan_readback_record(ossa_vulkan_readback *readback, VkCommandBuffer commands) {
    const ossa_vulkan *vulkan = readback->vulkan;
    const ossa_vk_device *device = &vulkan->device;
    if (readback->frames[readback->newest] != vulkan->frames.current) {
        readback->newest = (readback->newest + 1) % readback->copy_count;
        readback->frames[readback->newest] = vulkan->frames.current;
    }
    ossa_vk_begin_label(device, commands, "ossa readback");
    ossa_vk_barrier(device, commands, ossa_vk_both(OSSA_VK_COMPUTE, OSSA_VK_TRANSFER),
                    OSSA_VK_TRANSFER);
    copy_streams(readback, &(ossa_vk_copier){.device = device,
                                             .commands = commands,
                                             .from = vulkan->info.output_buffer,
                                             .to = readback->buffer.handle});
    ossa_vk_barrier(device, commands, OSSA_VK_TRANSFER,
                    (ossa_vk_scope){VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    ossa_vk_end_label(device, commands);
}

// The two's-complement value of `bits` bits of the word, from bit `shift` on.
static float signed_field(uint32_t word, uint32_t shift, uint32_t bits) {
    uint32_t sign = 1U << (bits - 1);
    return (float)((word >> shift & (2 * sign - 1)) ^ sign) - (float)sign;
}

static ossa_vec4 unpack_direction(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    ossa_vec3 v = {signed_field(word, 0, 10), signed_field(word, 10, 10),
                   signed_field(word, 20, 10)};
    v = ossa_vec3_normalize(v, v);
    return (ossa_vec4){v.x, v.y, v.z, signed_field(word, 30, 2)};
}

static void fetch_attribute(const ossa_vulkan_readback *readback, const uint8_t *copy, int index,
                            size_t size, ossa_stream stream) {
    const ossa_vulkan_attribute source = readback->attributes[index].source;
    if (!stream.data || source.format == VK_FORMAT_UNDEFINED) {
        return;
    }
    const uint8_t *from = copy + readback->attributes[index].offset;
    uint8_t *to = stream.data;
    size_t stride = stream.stride ? stream.stride : size;
    for (uint64_t left = readback->vertex_count; left > 0; left--) {
        ossa_vec4 unpacked;
        const void *value = from;
        if (source.format == VK_FORMAT_A2B10G10R10_SNORM_PACK32) {
            unpacked = unpack_direction(from);
            value = &unpacked;
        }
        // With sizes that the compiler can see, these are plain moves.
        if (size == sizeof(ossa_vec3)) {
            memcpy(to, value, sizeof(ossa_vec3));
        } else {
            memcpy(to, value, sizeof(ossa_vec4));
        }
        from += source.stride;
        to += stride;
    }
}

// NULL when none has finished.
static uint8_t *newest_finished(const ossa_vulkan_readback *readback, uint64_t *frame) {
    uint8_t *copy = NULL;
    *frame = 0;
    for (uint32_t i = 0; i < readback->copy_count; i++) {
        uint64_t written = readback->frames[i];
        if (written > *frame && written <= readback->vulkan->frames.finished) {
            *frame = written;
            copy = readback->buffer.mapped + i * readback->copy_size;
        }
    }
    return copy;
}

uint64_t ossa_vulkan_readback_fetch(const ossa_vulkan_readback *readback, ossa_stream positions,
                                    ossa_stream normals, ossa_stream tangents) {
    uint64_t frame;
    const uint8_t *copy = newest_finished(readback, &frame);
    if (copy) {
        fetch_attribute(readback, copy, POSITIONS, sizeof(ossa_vec3), positions);
        fetch_attribute(readback, copy, NORMALS, sizeof(ossa_vec3), normals);
        fetch_attribute(readback, copy, TANGENTS, sizeof(ossa_vec4), tangents);
    }
    return frame;
}

uint64_t ossa_vulkan_readback_peek(const ossa_vulkan_readback *readback, ossa_stream *positions) {
    uint64_t frame;
    uint8_t *copy = newest_finished(readback, &frame);
    const copied_attribute *attribute = &readback->attributes[POSITIONS];
    *positions = (ossa_stream){copy ? copy + attribute->offset : NULL, attribute->source.stride};
    return frame;
}
