// Turns the frame's runs into as few dispatches as the device's limits allow: usually one.
//
// A dispatch binds just the part of each buffer that it uses. The runs are sorted, so no two
// dispatches bind the same output, and none needs a barrier after another.
#include "shaders/records.h"
#include "state.h"

#include <string.h>

// With fewer workgroups than this a large GPU idles, so small batches are spread more thinly.
enum { ENOUGH_WORKGROUPS = 4096 };

// The part of a buffer that is bound.
typedef struct window {
    VkBuffer buffer;
    VkDeviceSize start, end;
} window;

// Where the next character to deform stands in the list of runs.
typedef struct cursor {
    uint32_t run;
    uint32_t character; // counted from the run's first
} cursor;

typedef struct dispatch {
    ossa_skinning skinning;
    bool wide;
    window inputs[OSSA_VK_INPUT_COUNT];
    uint32_t first_vertex, end_vertex;
    uint64_t chunk_count; // of all its characters together
    cursor start, end;
} dispatch;

uint32_t ossa_vk_run_limit(const ossa_vulkan *vulkan, const ossa_vk_run *run) {
    VkDeviceSize room = vulkan->device.limits.maxStorageBufferRange - OSSA_VK_ALIGNMENT;
    VkDeviceSize largest =
        (VkDeviceSize)run->group->model->vertex_stride * vulkan->info.positions.stride;
    for (int input = 0; input < OSSA_VK_INPUT_COUNT; input++) {
        largest = run->inputs[input].stride > largest ? run->inputs[input].stride : largest;
    }
    return (uint32_t)(room / largest);
}

// Returns as much of the cursor's run as one dispatch could take, and moves the cursor past it.
static ossa_vk_run next_piece(const ossa_vulkan *vulkan, cursor *at) {
    ossa_vk_run piece = vulkan->runs[at->run];
    uint32_t left = piece.count - at->character;
    uint32_t stride = piece.group->model->vertex_stride;
    piece.count = ossa_min_u32(left, ossa_vk_run_limit(vulkan, &piece));
    piece.vertices.first_vertex += at->character * stride;
    piece.vertices.vertex_count = piece.count * stride;
    for (int input = 0; input < OSSA_VK_INPUT_COUNT; input++) {
        piece.inputs[input].place.offset += at->character * piece.inputs[input].stride;
    }
    *at = piece.count == left ? (cursor){at->run + 1, 0}
                              : (cursor){at->run, at->character + piece.count};
    return piece;
}

// Returns false when one binding cannot hold both the window and the array.
static bool widen(window *bound, const ossa_vk_array *array, uint32_t count, uint32_t max_range) {
    if (!array->place.buffer) {
        return true;
    }
    window added = {array->place.buffer,
                    array->place.offset / OSSA_VK_ALIGNMENT * OSSA_VK_ALIGNMENT,
                    array->place.offset + (count - 1) * array->stride + array->size};
    if (!bound->buffer) {
        *bound = added;
    }
    bound->start = added.start < bound->start ? added.start : bound->start;
    bound->end = added.end > bound->end ? added.end : bound->end;
    return bound->buffer == added.buffer && bound->end - bound->start <= max_range;
}

static bool try_to_extend(const ossa_vulkan *vulkan, dispatch *plan) {
    uint32_t max_range = vulkan->device.limits.maxStorageBufferRange;
    dispatch wider = *plan;
    ossa_vk_run piece = next_piece(vulkan, &wider.end);
    if (plan->chunk_count == 0) {
        wider.skinning = piece.skinning;
        wider.first_vertex = piece.vertices.first_vertex;
    }
    wider.wide |= piece.group->model->wide;
    wider.end_vertex = piece.vertices.first_vertex + piece.vertices.vertex_count;
    wider.chunk_count += piece.vertices.vertex_count / OSSA_VK_CHUNK_SIZE;
    bool fits = wider.skinning == piece.skinning &&
                wider.end_vertex - wider.first_vertex <= max_range / vulkan->info.positions.stride;
    for (int input = 0; fits && input < OSSA_VK_INPUT_COUNT; input++) {
        fits = widen(&wider.inputs[input], &piece.inputs[input], piece.count, max_range);
    }
    if (fits) {
        *plan = wider;
    }
    return fits;
}

// Tasks

static uint32_t address_in(const dispatch *plan, const ossa_vk_run *piece, ossa_vk_input input) {
    ossa_vulkan_place place = piece->inputs[input].place;
    return place.buffer ? (uint32_t)((place.offset - plan->inputs[input].start) / 4) : OSSA_NONE;
}

static struct ossa_vk_task make_task(const dispatch *plan, const ossa_vk_run *piece) {
    const ossa_vulkan_model *model = piece->group->model;
    return (struct ossa_vk_task){
        .chunks = (uint32_t)(model->span.start / 4),
        .chunk_count = model->vertex_stride / OSSA_VK_CHUNK_SIZE,
        .character_count = piece->count,
        .first_vertex = piece->vertices.first_vertex - plan->first_vertex,
        .vertex_stride = model->vertex_stride,
        .palettes = address_in(plan, piece, OSSA_VK_PALETTES),
        .palette_stride = (uint32_t)(piece->inputs[OSSA_VK_PALETTES].stride / 4),
        .curves = address_in(plan, piece, OSSA_VK_CURVES),
        .curve_stride = (uint32_t)(piece->inputs[OSSA_VK_CURVES].stride / 4),
        .visibility = address_in(plan, piece, OSSA_VK_VISIBILITY)};
}

static uint32_t advanced(uint32_t address, uint32_t words) {
    return address == OSSA_NONE ? OSSA_NONE : address + words;
}

// Characters that were added and posed one by one usually continue one another.
static bool continues(struct ossa_vk_task task, const struct ossa_vk_task *next) {
    uint32_t count = task.character_count;
    task.character_count = next->character_count;
    task.first_vertex += count * task.vertex_stride;
    task.palettes += count * task.palette_stride;
    task.curves = advanced(task.curves, count * task.curve_stride);
    task.visibility = advanced(task.visibility, count);
    return memcmp(&task, next, sizeof task) == 0;
}

static ossa_result upload_task(ossa_vulkan *vulkan, struct ossa_vk_task task, window *tasks,
                               struct ossa_vk_constants *constants, ossa_report *report) {
    ossa_vk_upload upload;
    OSSA_TRY(ossa_vk_upload_take(vulkan, sizeof task, &upload, report));
    task.first_workgroup = constants->workgroup_count;
    memcpy(upload.data, &task, sizeof task);
    widen(tasks, &(ossa_vk_array){upload.place, sizeof task, 0}, 1, UINT32_MAX);
    if (constants->task_count++ == 0) {
        constants->tasks = (uint32_t)((upload.place.offset - tasks->start) / 4);
    }
    uint32_t batches = (task.character_count - 1) / constants->batch_size + 1;
    constants->workgroup_count += batches * task.chunk_count;
    return OSSA_OK;
}

static ossa_result upload_tasks(ossa_vulkan *vulkan, const dispatch *plan, window *tasks,
                                struct ossa_vk_constants *constants, ossa_report *report) {
    cursor at = plan->start;
    ossa_vk_run piece = next_piece(vulkan, &at);
    struct ossa_vk_task open = make_task(plan, &piece);
    while (at.run != plan->end.run || at.character != plan->end.character) {
        piece = next_piece(vulkan, &at);
        struct ossa_vk_task next = make_task(plan, &piece);
        if (continues(open, &next)) {
            open.character_count += next.character_count;
        } else {
            OSSA_TRY(upload_task(vulkan, open, tasks, constants, report));
            open = next;
        }
    }
    return upload_task(vulkan, open, tasks, constants, report);
}

// Recording

static VkDescriptorBufferInfo describe_window(window bound) {
    return (VkDescriptorBufferInfo){bound.buffer, bound.start, bound.end - bound.start};
}

// An attribute that shares its stream with the positions has no binding of its own.
static VkDescriptorBufferInfo describe_stream(const ossa_vulkan_info *info, const dispatch *plan,
                                              const ossa_vulkan_attribute *attribute) {
    bool leads = attribute == &info->positions;
    if (!leads && attribute->offset < info->positions.stride) {
        return (VkDescriptorBufferInfo){0};
    }
    VkDeviceSize start = leads ? 0 : attribute->offset;
    VkDeviceSize stride = attribute->stride;
    return describe_window((window){info->output_buffer, start + plan->first_vertex * stride,
                                    start + plan->end_vertex * stride});
}

static ossa_result bind(ossa_vulkan *vulkan, VkCommandBuffer commands, const dispatch *plan,
                        window tasks, ossa_report *report) {
    const ossa_vulkan_info *info = &vulkan->info;
    VkDescriptorBufferInfo buffers[OSSA_VK_BINDING_COUNT] = {
        [OSSA_VK_BINDING_STATIC] = {info->static_buffer, 0, VK_WHOLE_SIZE},
        [OSSA_VK_BINDING_TASKS] = describe_window(tasks),
        [OSSA_VK_BINDING_POSITIONS] = describe_stream(info, plan, &info->positions),
        [OSSA_VK_BINDING_NORMALS] = describe_stream(info, plan, &info->normals),
        [OSSA_VK_BINDING_TANGENTS] = describe_stream(info, plan, &info->tangents)};
    for (int input = 0; input < OSSA_VK_INPUT_COUNT; input++) {
        // The shader mentions every input, so one that it will not read is bound to the tasks.
        buffers[OSSA_VK_BINDING_PALETTES + input] =
            describe_window(plan->inputs[input].buffer ? plan->inputs[input] : tasks);
    }
    return ossa_vk_bind(vulkan, commands, vulkan->kernels[plan->wide][plan->skinning], buffers,
                        report);
}

// Longer batches spread the cost of loading a chunk, which the full layout's stores hide anyway.
static uint32_t choose_batch_size(const ossa_vulkan *vulkan, const dispatch *plan) {
    uint32_t most = vulkan->options.layout == OSSA_VULKAN_LAYOUT_FULL ? 8 : 16;
    return ossa_min_u32((uint32_t)(plan->chunk_count / ENOUGH_WORKGROUPS) + 1, most);
}

static ossa_result record_dispatch(ossa_vulkan *vulkan, VkCommandBuffer commands,
                                   const dispatch *plan, ossa_report *report) {
    struct ossa_vk_constants constants = {.batch_size = choose_batch_size(vulkan, plan)};
    window tasks = {0};
    OSSA_TRY(upload_tasks(vulkan, plan, &tasks, &constants, report));
    OSSA_TRY(bind(vulkan, commands, plan, tasks, report));
    const ossa_vk_device *device = &vulkan->device;
    device->CmdPushConstants(commands, device->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             sizeof constants, &constants);
    ossa_vk_dispatch(device, commands, constants.workgroup_count);
    return OSSA_OK;
}

ossa_result ossa_vk_record_runs(ossa_vulkan *vulkan, VkCommandBuffer commands,
                                ossa_report *report) {
    for (cursor at = {0}; at.run < vulkan->run_count;) {
        dispatch plan = {.start = at, .end = at};
        while (plan.end.run < vulkan->run_count && try_to_extend(vulkan, &plan)) {
        }
        OSSA_TRY(record_dispatch(vulkan, commands, &plan, report));
        at = plan.end;
    }
    return OSSA_OK;
}
