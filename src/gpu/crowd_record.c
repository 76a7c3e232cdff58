// The commands that change, pose and cull a crowd.
#include "base/options.h"
#include "gpu/crowd.h"

#include <string.h>

_Static_assert(sizeof(ossa_gpu_character) == 64 && sizeof(ossa_gpu_move) == 36 &&
                   sizeof(ossa_gpu_cue) == 20,
               "change.comp reads these");
_Static_assert(OSSA_GPU_CUE_ONCE == OSSA_GPU_ONCE && OSSA_GPU_CUE_KEEP_TIME == OSSA_GPU_KEEP_TIME,
               "the flags differ");
_Static_assert(sizeof(struct ossa_gpu_crowd_constants) <= 128, "too many constants");

void ossa_gpu_crowd_job_fill_defaults(ossa_gpu_crowd_job *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_gpu_crowd_job, reserved, options, size, .count = UINT32_MAX);
}

ossa_gpu_view ossa_gpu_view_from_matrix(const float clip_from_world[16]) {
    // The factors of a clip-space x, y, z and w in -w <= x <= w, -w <= y <= w and 0 <= z <= w.
    static const float sides[6][4] = {{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                                      {0, -1, 0, 1}, {0, 0, 1, 0},  {0, 0, -1, 1}};
    ossa_gpu_view view;
    for (int side = 0; side < 6; side++) {
        float plane[4] = {0};
        for (int i = 0; i < 16; i++) {
            plane[i / 4] += sides[side][i % 4] * clip_from_world[i];
        }
        view.planes[side] = (ossa_vec4){plane[0], plane[1], plane[2], plane[3]};
    }
    return view;
}

// Checking

// The moves and then the cues, as the character and the bit of crowd->changed that each one is for.
static uint32_t change_at(const ossa_gpu_crowd_job *job, size_t index, uint8_t *bit) {
    if (index < job->move_count) {
        *bit = 1U << OSSA_GPU_LAYER_COUNT;
        return job->moves[index].character;
    }
    const ossa_gpu_cue *cue = &job->cues[index - job->move_count];
    *bit = (uint8_t)(cue->layer < OSSA_GPU_LAYER_COUNT ? 1U << cue->layer : 0);
    return cue->character;
}

// Threads apply the changes all at once, so two of one thing would be mixed.
static ossa_result check_changes(ossa_gpu_crowd *crowd, const ossa_gpu_crowd_job *job,
                                 ossa_report *report) {
    const char *fault = NULL;
    size_t good = 0;
    uint8_t bit;
    for (; good < (size_t)job->move_count + job->cue_count; good++) {
        uint32_t character = change_at(job, good, &bit);
        fault = character - job->first >= job->count ? "its character is not among the job's"
                : bit == 0                           ? "there is no such layer"
                : crowd->changed[character] & bit    ? "an earlier one makes the same change"
                                                     : NULL;
        if (fault) {
            break;
        }
        crowd->changed[character] |= bit;
    }
    for (size_t i = 0; i < good; i++) {
        crowd->changed[change_at(job, i, &bit)] = 0;
    }
    bool is_move = good < job->move_count;
    return fault ? OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "job.%s[%u]: %s",
                             is_move ? "moves" : "cues",
                             (uint32_t)(is_move ? good : good - job->move_count), fault)
                 : OSSA_OK;
}

static ossa_result check_job(ossa_gpu_crowd *crowd, const ossa_gpu_crowd_job *job,
                             ossa_report *report) {
    const char *fault = NULL;
    if ((job->move_count > 0 && !job->moves) || (job->cue_count > 0 && !job->cues)) {
        fault = "moves or cues is NULL";
    } else if (job->view_count > 0 && !job->views) {
        fault = "views is NULL";
    } else if (job->view_count > OSSA_GPU_MAX_VIEWS) {
        fault = "view_count is more than 32";
    } else if (!isfinite(job->seconds)) {
        fault = "seconds is not finite";
    }
    if (fault) {
        return OSSA_FAIL(report, OSSA_ERROR_ARGUMENT, "job: %s", fault);
    }
    return check_changes(crowd, job, report);
}

// Recording

// One of the job's arrays, in the ring.
typedef struct uploaded {
    ossa_gpu_place place;
    uint32_t count, size; // of an element
} uploaded;

typedef struct uploads {
    uploaded characters, moves, cues, views;
} uploads;

static ossa_result upload(ossa_gpu *gpu, const void *data, uint32_t count, uint32_t size,
                          uploaded *array, ossa_report *report) {
    ossa_gpu_upload part;
    *array = (uploaded){.count = data ? count : 0, .size = size};
    if (array->count > 0) {
        OSSA_TRY(ossa_gpu_take_upload(gpu, (uint64_t)count * size, &part, report));
        memcpy(part.data, data, (size_t)count * size);
        array->place = part.place;
    }
    return OSSA_OK;
}

static ossa_result upload_job(ossa_gpu *gpu, const ossa_gpu_crowd_job *job, uploads *all,
                              ossa_report *report) {
    OSSA_TRY(upload(gpu, job->characters, job->count, sizeof *job->characters, &all->characters,
                    report));
    OSSA_TRY(upload(gpu, job->moves, job->move_count, sizeof *job->moves, &all->moves, report));
    OSSA_TRY(upload(gpu, job->cues, job->cue_count, sizeof *job->cues, &all->cues, report));
    return upload(gpu, job->views, job->view_count, sizeof *job->views, &all->views, report);
}

// As many of the crowd's characters as can be bound at once.
typedef struct slice {
    const ossa_gpu_crowd *crowd;
    void *commands;
    struct ossa_gpu_crowd_constants constants;
    ossa_gpu_binding data, arrays[OSSA_CROWD_ARRAY_COUNT];
} slice;

static ossa_gpu_place place_of(const ossa_gpu_crowd *crowd, int array, uint32_t character) {
    return (ossa_gpu_place){crowd->arrays[array].handle, character * crowd->strides[array]};
}

static void bind_slice(slice *s, uint32_t first, uint32_t count) {
    struct ossa_gpu_crowd_constants *c = &s->constants;
    uint32_t *const addresses[] = {&c->characters, &c->palettes, &c->curves,
                                   &c->joints,     &c->bounds,   &c->visibility};
    c->first_character = first;
    c->character_count = count;
    for (int i = 0; i < OSSA_CROWD_ARRAY_COUNT; i++) {
        ossa_gpu_place place = place_of(s->crowd, i, first);
        s->arrays[i] = ossa_gpu_bind(s->crowd->gpu, place, count * s->crowd->strides[i]);
        *addresses[i] = ossa_gpu_address(s->arrays[i], place);
    }
}

static ossa_gpu_binding bind_upload(slice *s, uploaded array, uint32_t first, uint32_t count) {
    array.place.offset += (uint64_t)first * array.size;
    ossa_gpu_binding binding =
        ossa_gpu_bind(s->crowd->gpu, array.place, (uint64_t)count * array.size);
    s->constants.upload = ossa_gpu_address(binding, array.place);
    s->constants.upload_count = count;
    return binding;
}

static ossa_result run(slice *s, ossa_gpu_dispatch dispatch, uint32_t count, uint32_t per_workgroup,
                       ossa_report *report) {
    ossa_gpu *gpu = s->crowd->gpu;
    OSSA_TRY(ossa_gpu_run_kernel(gpu, s->commands, &dispatch, &s->constants.row_length,
                                 sizeof s->constants, (count - 1) / per_workgroup + 1, report));
    ossa_gpu_barrier(gpu, s->commands, OSSA_GPU_STAGE_KERNELS,
                     OSSA_GPU_STAGE_KERNELS | OSSA_GPU_STAGE_READERS);
    return OSSA_OK;
}

static ossa_result change(slice *s, uint32_t kind, uploaded array, uint32_t first, uint32_t end,
                          ossa_report *report) {
    s->constants.change_kind = kind;
    for (uint32_t count; first < end; first += count) {
        count = ossa_min_u32(end - first,
                             (s->crowd->gpu->driver.max_binding_size - OSSA_GPU_ALIGNMENT) /
                                 array.size);
        ossa_gpu_dispatch dispatch = {.kernel = &s->crowd->change,
                                      .inputs = {bind_upload(s, array, first, count)},
                                      .outputs = {s->arrays[OSSA_CROWD_CHARACTERS]}};
        OSSA_TRY(run(s, dispatch, count, OSSA_GPU_CROWD_THREADS, report));
    }
    return OSSA_OK;
}

// Longer batches spread the wait for their clocks and rows.
static uint32_t choose_batch_size(uint32_t members, uint32_t count) {
    return members * ossa_min_u32(count / members / OSSA_GPU_ENOUGH_WORKGROUPS + 1,
                                  OSSA_GPU_MOST_BATCH / members);
}

// `done` counts the job's characters before the slice.
static ossa_result record_slice(slice *s, const uploads *all, uint32_t done, ossa_report *report) {
    const ossa_gpu_binding *arrays = s->arrays;
    uint32_t count = s->constants.character_count;
    if (all->characters.count > 0) {
        OSSA_TRY(
            change(s, OSSA_GPU_CHANGE_CHARACTERS, all->characters, done, done + count, report));
    }
    OSSA_TRY(change(s, OSSA_GPU_CHANGE_MOVES, all->moves, 0, all->moves.count, report));
    OSSA_TRY(change(s, OSSA_GPU_CHANGE_CUES, all->cues, 0, all->cues.count, report));
    ossa_gpu_dispatch animate = {.kernel = &s->crowd->animate,
                                 .inputs = {s->data},
                                 .outputs = {arrays[OSSA_CROWD_CHARACTERS],
                                             arrays[OSSA_CROWD_PALETTES], arrays[OSSA_CROWD_CURVES],
                                             arrays[OSSA_CROWD_JOINTS]}};
    s->constants.batch_size = choose_batch_size(s->crowd->members, count);
    OSSA_TRY(run(s, animate, count, s->constants.batch_size, report));
    if (all->views.count == 0) {
        return OSSA_OK;
    }
    ossa_gpu_dispatch cull = {
        .kernel = &s->crowd->cull,
        .inputs = {s->data, bind_upload(s, all->views, 0, all->views.count),
                   arrays[OSSA_CROWD_PALETTES], arrays[OSSA_CROWD_CURVES]},
        .outputs = {arrays[OSSA_CROWD_BOUNDS], arrays[OSSA_CROWD_VISIBILITY]}};
    return run(s, cull, count, OSSA_GPU_CROWD_THREADS, report);
}

static ossa_result record_job(const ossa_gpu_crowd *crowd, void *commands,
                              const ossa_gpu_crowd_job *job, const uploads *all,
                              ossa_report *report) {
    ossa_gpu *gpu = crowd->gpu;
    ossa_gpu_wait_for_readers(gpu, commands);
    if (gpu->frames.stagings) {
        ossa_gpu_record_stagings(gpu, commands);
        ossa_gpu_barrier(gpu, commands, OSSA_GPU_STAGE_COPIES, OSSA_GPU_STAGE_KERNELS);
    }
    slice s = {.crowd = crowd,
               .commands = commands,
               .constants = crowd->constants,
               .data = {crowd->data.handle, 0, crowd->data.size}};
    s.constants.dual_quaternions = job->skinning == OSSA_SKINNING_DUAL_QUATERNION;
    s.constants.seconds = job->seconds;
    for (uint32_t done = 0; done < job->count; done += s.constants.character_count) {
        bind_slice(&s, job->first + done, ossa_min_u32(job->count - done, crowd->dispatch_limit));
        OSSA_TRY(record_slice(&s, all, done, report));
    }
    return OSSA_OK;
}

// It writes no field after device_visibility, since the caller's struct may end there.
static void describe_poses(const ossa_gpu_crowd *crowd, const ossa_gpu_crowd_job *job,
                           ossa_gpu_poses *poses) {
    ossa_gpu_poses_fill_defaults(poses, offsetof(ossa_gpu_poses, device_visibility) +
                                            sizeof poses->device_visibility);
    poses->first = job->first;
    poses->count = job->count;
    poses->skinning = job->skinning;
    poses->device_palettes = place_of(crowd, OSSA_CROWD_PALETTES, job->first);
    poses->device_curves = place_of(crowd, OSSA_CROWD_CURVES, job->first);
    if (job->view_count > 0) {
        poses->device_visibility = place_of(crowd, OSSA_CROWD_VISIBILITY, job->first);
    }
}

ossa_result ossa_gpu_animate(ossa_gpu_crowd *crowd, void *commands, const ossa_gpu_crowd_job *job,
                             ossa_gpu_poses *poses, ossa_report *report) {
    ossa_gpu *gpu = crowd->gpu;
    ossa_gpu_crowd_job chosen = ossa_gpu_crowd_job_defaults();
    OSSA_TRY(ossa_read_options(job, &chosen, sizeof chosen, report));
    chosen.first = ossa_min_u32(chosen.first, crowd->character_count);
    chosen.count = ossa_min_u32(chosen.count, crowd->character_count - chosen.first);
    OSSA_TRY(check_job(crowd, &chosen, report));
    OSSA_TRY(ossa_gpu_require_frame(gpu, report));
    uploads all;
    OSSA_TRY(upload_job(gpu, &chosen, &all, report));

    ossa_gpu_label(gpu, commands, "ossa animate");
    ossa_result result = record_job(crowd, commands, &chosen, &all, report);
    ossa_gpu_label(gpu, commands, NULL);
    if (result == OSSA_OK && poses) {
        describe_poses(crowd, &chosen, poses);
    }
    return result;
}
