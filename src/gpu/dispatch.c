// Turns the frame's runs into as few dispatches as the device's limits allow: usually one.
//
// A dispatch binds just the part of each buffer that it uses. The runs are sorted, so no two
// dispatches bind the same output, and none needs a barrier after another.
#include "gpu/state.h"

#include <string.h>

// Where the next character to deform stands in the list of runs.
typedef struct cursor {
    uint32_t run;
    uint32_t character; // counted from the run's first
} cursor;

typedef struct dispatch {
    ossa_skinning skinning;
    bool general;
    ossa_gpu_binding inputs[OSSA_GPU_INPUT_COUNT];
    uint32_t first_vertex, end_vertex;
    uint64_t chunk_count;            // of all its characters together
    uint64_t task_bytes, mask_bytes; // the tasks' may be more than they need
    cursor start, end;
} dispatch;

uint32_t ossa_gpu_run_limit(const ossa_gpu *gpu, const ossa_gpu_run *run) {
    uint64_t room = gpu->driver.max_binding_size - OSSA_GPU_ALIGNMENT;
    uint64_t largest =
        (uint64_t)run->group->model->vertex_stride * gpu->streams.of[OSSA_GPU_POSITIONS].stride;
    for (int input = 0; input < OSSA_GPU_INPUT_COUNT; input++) {
        largest = run->inputs[input].stride > largest ? run->inputs[input].stride : largest;
    }
    return (uint32_t)(room / largest);
}

static uint64_t mask_size(const ossa_gpu_group *group, uint32_t count) {
    return group->hide_count > 0 ? 4 * (uint64_t)count * ossa_gpu_mask_words(group->model) : 0;
}

uint64_t ossa_gpu_task_size(const ossa_gpu_group *group, uint32_t count) {
    return sizeof(struct ossa_gpu_task) + ossa_gpu_round_up(mask_size(group, count), 16);
}

// Returns as much of the cursor's run as one dispatch could take, and moves the cursor past it.
static ossa_gpu_run next_piece(const ossa_gpu *gpu, cursor *at) {
    ossa_gpu_run piece = gpu->runs[at->run];
    uint32_t left = piece.count - at->character;
    uint32_t stride = piece.group->model->vertex_stride;
    piece.count = ossa_min_u32(left, ossa_gpu_run_limit(gpu, &piece));
    piece.first += at->character;
    piece.vertices.first_vertex += at->character * stride;
    piece.vertices.vertex_count = piece.count * stride;
    for (int input = 0; input < OSSA_GPU_INPUT_COUNT; input++) {
        piece.inputs[input].place.offset += at->character * piece.inputs[input].stride;
    }
    *at = piece.count == left ? (cursor){at->run + 1, 0}
                              : (cursor){at->run, at->character + piece.count};
    return piece;
}

// Returns false when one binding cannot hold both what it has and the array.
static bool widen(const ossa_gpu *gpu, ossa_gpu_binding *bound, const ossa_gpu_array *array,
                  uint32_t count) {
    if (!array->place.buffer) {
        return true;
    }
    ossa_gpu_binding added =
        ossa_gpu_bind(gpu, array->place, (count - 1) * array->stride + array->size);
    if (!bound->buffer) {
        *bound = added;
        return true;
    }
    uint64_t end = bound->offset + bound->size, added_end = added.offset + added.size;
    bound->offset = added.offset < bound->offset ? added.offset : bound->offset;
    bound->size = (added_end > end ? added_end : end) - bound->offset;
    return bound->buffer == added.buffer && bound->size <= gpu->driver.max_binding_size;
}

static bool try_to_extend(const ossa_gpu *gpu, dispatch *plan) {
    uint32_t max_range = gpu->driver.max_binding_size;
    dispatch wider = *plan;
    ossa_gpu_run piece = next_piece(gpu, &wider.end);
    if (plan->chunk_count == 0) {
        wider.skinning = piece.skinning;
        wider.first_vertex = gpu->driver.binds_whole_buffers ? 0 : piece.vertices.first_vertex;
    }
    wider.general |= piece.group->model->wide || piece.group->hide_count > 0 || piece.guarded;
    wider.task_bytes += sizeof(struct ossa_gpu_task);
    wider.mask_bytes += mask_size(piece.group, piece.count);
    wider.end_vertex = piece.vertices.first_vertex + piece.vertices.vertex_count;
    wider.chunk_count += piece.vertices.vertex_count / OSSA_GPU_CHUNK_SIZE;
    bool fits = wider.skinning == piece.skinning &&
                wider.end_vertex - wider.first_vertex <=
                    max_range / gpu->streams.of[OSSA_GPU_POSITIONS].stride;
    for (int input = 0; fits && input < OSSA_GPU_INPUT_COUNT; input++) {
        fits = widen(gpu, &wider.inputs[input], &piece.inputs[input], piece.count);
    }
    if (fits) {
        *plan = wider;
    }
    return fits;
}

// Tasks

static uint32_t address_in(const dispatch *plan, const ossa_gpu_run *piece, ossa_gpu_input input) {
    ossa_gpu_place place = piece->inputs[input].place;
    return place.buffer ? ossa_gpu_address(plan->inputs[input], place) : OSSA_NONE;
}

static struct ossa_gpu_task make_task(const dispatch *plan, const ossa_gpu_run *piece) {
    const ossa_gpu_model *model = piece->group->model;
    return (struct ossa_gpu_task){
        .chunks = (uint32_t)(model->span.start / 4),
        .chunk_count = model->vertex_stride / OSSA_GPU_CHUNK_SIZE,
        .character_count = piece->count,
        .first_vertex = piece->vertices.first_vertex - plan->first_vertex,
        .mesh_count = model->mesh_count,
        .palettes = address_in(plan, piece, OSSA_GPU_PALETTES),
        .palette_stride = (uint32_t)(piece->inputs[OSSA_GPU_PALETTES].stride / 4),
        .curves = address_in(plan, piece, OSSA_GPU_CURVES),
        .curve_stride = (uint32_t)(piece->inputs[OSSA_GPU_CURVES].stride / 4),
        .visibility = address_in(plan, piece, OSSA_GPU_VISIBILITY),
        .hidden = OSSA_NONE,
        .collapses = piece->group->ray_data != NULL,
        .guards = piece->guarded};
}

static uint32_t advanced(uint32_t address, uint32_t words) {
    return address == OSSA_NONE ? OSSA_NONE : address + words;
}

// Characters that were added and posed one by one usually continue one another.
static bool continues(struct ossa_gpu_task task, const struct ossa_gpu_task *next) {
    uint32_t count = task.character_count;
    task.character_count = next->character_count;
    task.first_vertex += count * task.chunk_count * OSSA_GPU_CHUNK_SIZE;
    task.palettes += count * task.palette_stride;
    task.curves = advanced(task.curves, count * task.curve_stride);
    task.visibility = advanced(task.visibility, count);
    task.hidden = advanced(task.hidden, count * ((task.mesh_count + 31) / 32));
    return memcmp(&task, next, sizeof task) == 0;
}

// A dispatch's part of the ring: its tasks, and then its masks of hidden meshes.
typedef struct task_writer {
    ossa_gpu_upload upload;
    uint64_t next_mask; // bytes into the upload
    struct ossa_gpu_deform_constants *constants;
} task_writer;

static struct ossa_gpu_task next_task(const ossa_gpu *gpu, const dispatch *plan, cursor *at,
                                      task_writer *writer) {
    ossa_gpu_run piece = next_piece(gpu, at);
    struct ossa_gpu_task task = make_task(plan, &piece);
    size_t size = (size_t)mask_size(piece.group, piece.count);
    if (size > 0) {
        task.hidden = writer->constants->tasks + (uint32_t)(writer->next_mask / 4);
        memcpy(writer->upload.data + writer->next_mask,
               piece.group->hidden + (size_t)piece.first * ossa_gpu_mask_words(piece.group->model),
               size);
        writer->next_mask += size;
    }
    return task;
}

static void write_task(task_writer *writer, struct ossa_gpu_task task) {
    struct ossa_gpu_deform_constants *constants = writer->constants;
    task.first_workgroup = constants->workgroup_count;
    memcpy(writer->upload.data + constants->task_count++ * sizeof task, &task, sizeof task);
    uint32_t batches = (task.character_count - 1) / constants->batch_size + 1;
    constants->workgroup_count += batches * task.chunk_count;
}

static ossa_result upload_tasks(ossa_gpu *gpu, const dispatch *plan, ossa_gpu_binding *tasks,
                                struct ossa_gpu_deform_constants *constants, ossa_report *report) {
    task_writer writer = {.next_mask = plan->task_bytes, .constants = constants};
    uint64_t size = plan->task_bytes + ossa_gpu_round_up(plan->mask_bytes, 16);
    OSSA_TRY(ossa_gpu_take_upload(gpu, size, &writer.upload, report));
    *tasks = ossa_gpu_bind(gpu, writer.upload.place, size);
    constants->tasks = ossa_gpu_address(*tasks, writer.upload.place);
    cursor at = plan->start;
    struct ossa_gpu_task open = next_task(gpu, plan, &at, &writer);
    while (at.run != plan->end.run || at.character != plan->end.character) {
        struct ossa_gpu_task next = next_task(gpu, plan, &at, &writer);
        if (continues(open, &next)) {
            open.character_count += next.character_count;
        } else {
            write_task(&writer, open);
            open = next;
        }
    }
    write_task(&writer, open);
    return OSSA_OK;
}

// Recording

enum { STATIC_INPUT, TASK_INPUT, FIRST_POSE_INPUT };

static void bind_buffers(const ossa_gpu *gpu, const dispatch *plan, ossa_gpu_dispatch *call) {
    const ossa_gpu_buffer *models = &gpu->buffers[OSSA_GPU_STATIC];
    call->inputs[STATIC_INPUT] = (ossa_gpu_binding){models->handle, 0, models->size};
    for (int input = 0; input < OSSA_GPU_INPUT_COUNT; input++) {
        // The kernel mentions every input, so one that it will not read is bound to the tasks.
        call->inputs[FIRST_POSE_INPUT + input] =
            plan->inputs[input].buffer ? plan->inputs[input] : call->inputs[TASK_INPUT];
    }
    ossa_gpu_binding *output = call->outputs;
    for (int stream = 0; stream < OSSA_GPU_PREVIOUS; stream++) {
        uint64_t size =
            (uint64_t)(plan->end_vertex - plan->first_vertex) * gpu->streams.of[stream].stride;
        if (size > 0) {
            *output++ =
                (ossa_gpu_binding){ossa_gpu_stream_buffer(gpu, stream)->handle,
                                   ossa_gpu_stream_offset(gpu, stream, plan->first_vertex), size};
        }
    }
}

// Longer batches spread the cost of loading a chunk, which the full layout's stores hide anyway.
static uint32_t choose_batch_size(const ossa_gpu *gpu, const dispatch *plan) {
    uint32_t most = gpu->options.layout == OSSA_GPU_LAYOUT_FULL ? 8 : 16;
    return ossa_min_u32((uint32_t)(plan->chunk_count / OSSA_GPU_ENOUGH_WORKGROUPS) + 1, most);
}

static ossa_result record_dispatch(ossa_gpu *gpu, void *commands, const dispatch *plan,
                                   ossa_report *report) {
    struct ossa_gpu_deform_constants constants = {.batch_size = choose_batch_size(gpu, plan)};
    ossa_gpu_dispatch call = {.kernel = &gpu->deform[plan->general][plan->skinning]};
    OSSA_TRY(upload_tasks(gpu, plan, &call.inputs[TASK_INPUT], &constants, report));
    bind_buffers(gpu, plan, &call);
    return ossa_gpu_run_kernel(gpu, commands, &call, &constants.row_length, sizeof constants,
                               constants.workgroup_count, report);
}

ossa_result ossa_gpu_record_runs(ossa_gpu *gpu, void *commands, ossa_report *report) {
    for (cursor at = {0}; at.run < gpu->run_count;) {
        dispatch plan = {.start = at, .end = at};
        while (plan.end.run < gpu->run_count && try_to_extend(gpu, &plan)) {
        }
        OSSA_TRY(record_dispatch(gpu, commands, &plan, report));
        at = plan.end;
    }
    return OSSA_OK;
}
