// Divides a job into runs of blocks for the kernels. They read the model and write the caller's
// streams directly when they can. Blocks that are morphed, cut by the range or bound for a strided
// stream pass through a stage that is small enough to stay in the first-level cache.
#include "base/check.h"
#include "base/memory.h"
#include "base/options.h"
#include "deform/kernels.h"
#include <ossa/deform.h>
#include <string.h>

enum { STAGE_BLOCKS = 16, STAGE_VERTICES = STAGE_BLOCKS * OSSA_BLOCK_VERTICES };

static const size_t element_sizes[] = {sizeof(ossa_vec3), sizeof(ossa_vec3), sizeof(ossa_vec4)};

typedef struct stage {
    ossa_vec3_block inputs[OSSA_ATTRIBUTE_COUNT][STAGE_BLOCKS];
    ossa_float_block handedness[STAGE_BLOCKS];
    float outputs[OSSA_ATTRIBUTE_COUNT][STAGE_VERTICES * 4];
} stage;

typedef struct active_morph {
    const ossa_baked_morph *morph;
    const uint32_t *blocks;
    uint32_t next; // the first of `blocks` that is still to come
    float weight;
} active_morph;

typedef struct deformer {
    const ossa_model *model;
    const ossa_baked_geometry *geometry;
    const ossa_deform_kernels *kernels;
    ossa_skin_palette palette;
    ossa_stream streams[OSSA_ATTRIBUTE_COUNT];
    bool unit_length;
    bool lacks_tangents; // and the job wants them
    active_morph *morphs;
    uint32_t morph_count;
    stage *stage;
} deformer;

void ossa_deform_fill_defaults(ossa_deform_job *options, size_t size) {
    OSSA_FILL_OPTIONS(ossa_deform_job, reserved, options, size, .vertex_count = UINT32_MAX,
                      .unit_length = true);
}

size_t ossa_deform_scratch_size(const ossa_model *model) {
    uint32_t slots = 0, morphs = 0;
    for (uint32_t i = 0; i < ossa_model_mesh_count(model); i++) {
        const ossa_baked_mesh *mesh = ossa_find_mesh(model, i);
        slots = ossa_max_u32(slots, ossa_model_skin(model, mesh->skin).slot_count);
        morphs = ossa_max_u32(morphs, mesh->morph_count);
    }
    return OSSA_CACHE_LINE + ossa_scratch_size(1, sizeof(stage)) +
           ossa_scratch_size(morphs, sizeof(active_morph)) +
           3 * ossa_scratch_size(slots, sizeof(ossa_matrix)) +
           ossa_scratch_size(slots, sizeof(ossa_dual_quaternion));
}

// Setting up

static ossa_skin_palette prepare_palette(const ossa_context *context, const deformer *work,
                                         const ossa_baked_mesh *mesh, const ossa_deform_job *job,
                                         void *scratch) {
    const ossa_skin_palette_kernels *kernels =
        OSSA_SELECT_KERNELS(ossa_skin_palette_kernels, context);
    ossa_skin_info skin = ossa_model_skin(work->model, mesh->skin);
    ossa_span boxes = work->geometry->slot_boxes;
    ossa_used_slots used = {job->palette + skin.first_slot,
                            OSSA_MESH_DATA(work->model, ossa_slot_box, boxes), boxes.count};
    ossa_palette_scratch room;
    room.normal_matrices = ossa_scratch_take(&scratch, skin.slot_count, sizeof(ossa_matrix));
    room.stretches = ossa_scratch_take(&scratch, skin.slot_count, sizeof(ossa_matrix));
    room.lone_motions = ossa_scratch_take(&scratch, skin.slot_count, sizeof(ossa_matrix));
    room.motions = ossa_scratch_take(&scratch, skin.slot_count, sizeof(ossa_dual_quaternion));
    // With nothing to blend, the two methods agree and linear skinning is the faster.
    if (job->skinning == OSSA_SKINNING_DUAL_QUATERNION && work->geometry->max_influences > 1) {
        return kernels->prepare_dual_quaternions(used, room);
    }
    if (job->normals.data || job->tangents.data) {
        return kernels->prepare_linear(used, room);
    }
    return (ossa_skin_palette){.matrices = used.matrices};
}

static void list_active_morphs(deformer *work, const ossa_baked_mesh *mesh, const float *curves) {
    ossa_span span = work->geometry->morphs;
    const ossa_baked_morph *morphs = OSSA_MESH_DATA(work->model, ossa_baked_morph, span);
    for (uint32_t i = 0; i < span.count; i++) {
        float weight = ossa_morph_weight(work->model, curves, mesh, i);
        if (weight != 0 && morphs[i].blocks.count > 0) {
            const uint32_t *blocks = OSSA_MESH_DATA(work->model, uint32_t, morphs[i].blocks);
            work->morphs[work->morph_count++] = (active_morph){&morphs[i], blocks, 0, weight};
        }
    }
}

// The same tangent that ossa_mesh_read_vertices gives for a mesh that has none.
static void stage_default_tangents(stage *staged) {
    for (uint32_t i = 0; i < STAGE_VERTICES; i++) {
        ossa_block_set(staged->inputs[OSSA_TANGENTS], i, (ossa_vec3){1, 0, 0});
        staged->handedness[i / OSSA_BLOCK_VERTICES].of[i % OSSA_BLOCK_VERTICES] = 1;
    }
}

// Returns false when there is nothing to do.
static bool start(const ossa_context *context, const ossa_model *model,
                  const ossa_deform_job *given, ossa_deform_job *job, deformer *work,
                  void *scratch) {
    *job = ossa_deform_defaults();
    bool usable = ossa_read_options(given, job, sizeof *job, NULL) == OSSA_OK && job->palette;
    OSSA_CHECK(usable, "a job must start from ossa_deform_defaults(), and have a palette");
    if (!usable) {
        return false;
    }
    OSSA_CHECK_INDEX("mesh", job->mesh, ossa_model_mesh_count(model));
    const ossa_baked_mesh *mesh = ossa_find_mesh(model, job->mesh);
    if (!mesh) {
        return false;
    }
    *work = (deformer){.model = model,
                       .geometry = ossa_geometry_of(model, mesh),
                       .kernels = OSSA_SELECT_KERNELS(ossa_deform_kernels, context),
                       .streams = {job->positions, job->normals, job->tangents},
                       .unit_length = job->unit_length};
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        work->streams[i].stride =
            work->streams[i].stride ? work->streams[i].stride : element_sizes[i];
    }
    work->stage = ossa_scratch_take(&scratch, 1, sizeof(stage));
    work->morphs = ossa_scratch_take(&scratch, mesh->morph_count, sizeof(active_morph));
    work->palette = prepare_palette(context, work, mesh, job, scratch);
    list_active_morphs(work, mesh, job->curves);
    work->lacks_tangents = job->tangents.data && work->geometry->handedness.count == 0;
    if (work->lacks_tangents) {
        stage_default_tangents(work->stage);
    }
    return true;
}

// Morphing

static void seek_morphs(deformer *work, uint32_t block) {
    for (active_morph *active = work->morphs; active < work->morphs + work->morph_count; active++) {
        uint32_t low = 0, high = active->morph->blocks.count;
        while (low < high) {
            uint32_t middle = low + (high - low) / 2;
            if (active->blocks[middle] < block) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        active->next = low;
    }
}

// OSSA_NONE when no more blocks are morphed.
static uint32_t next_morphed_block(const deformer *work) {
    uint32_t block = OSSA_NONE;
    for (uint32_t i = 0; i < work->morph_count; i++) {
        const active_morph *active = &work->morphs[i];
        if (active->next < active->morph->blocks.count) {
            block = ossa_min_u32(block, active->blocks[active->next]);
        }
    }
    return block;
}

static void apply_morph(deformer *work, active_morph *active, const ossa_skin_run *run,
                        ossa_morph_target targets[OSSA_ATTRIBUTE_COUNT]) {
    uint32_t first = active->next, end_block = targets->first_block + run->block_count;
    while (active->next < active->morph->blocks.count && active->blocks[active->next] < end_block) {
        active->next++;
    }
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT && active->next > first; i++) {
        ossa_span deltas = active->morph->deltas[i];
        if (deltas.count > 0 && run->outputs[i]) {
            ossa_morph_run morph = {active->next - first, active->blocks + first,
                                    OSSA_MESH_DATA(work->model, ossa_vec3_block, deltas) + first,
                                    active->weight};
            work->kernels->morph(&morph, &targets[i]);
        }
    }
}

// An attribute that any morph moves is skinned from the stage, where its other blocks join it.
static void morph_run(deformer *work, uint32_t first_block, ossa_skin_run *run) {
    ossa_morph_target targets[OSSA_ATTRIBUTE_COUNT];
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        targets[i] = (ossa_morph_target){first_block, run->inputs[i], work->stage->inputs[i], 0};
    }
    for (uint32_t i = 0; i < work->morph_count; i++) {
        apply_morph(work, &work->morphs[i], run, targets);
    }
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        for (uint32_t block = 0; targets[i].staged && block < run->block_count; block++) {
            if (!(targets[i].staged >> block & 1)) {
                targets[i].stage[block] = targets[i].rest[block];
            }
        }
        run->inputs[i] = targets[i].staged ? targets[i].stage : targets[i].rest;
    }
}

// Skinning

// Completes a run that has its count and its outputs, and carries it out.
static void deform_run(deformer *work, uint32_t first_block, ossa_skin_run *run) {
    const ossa_model *model = work->model;
    const ossa_baked_geometry *geometry = work->geometry;
    run->block_starts = OSSA_MESH_DATA(model, uint32_t, geometry->block_starts) + first_block;
    run->unit_length = work->unit_length;
    run->slots = OSSA_MESH_DATA(model, uint16_t, geometry->slots);
    run->weights = OSSA_MESH_DATA(model, ossa_float_block, geometry->weights);
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        // The kernels may read an input that they have no output for.
        ossa_span rest = geometry->rest[geometry->rest[i].count > 0 ? i : OSSA_POSITIONS];
        run->inputs[i] = OSSA_MESH_DATA(model, ossa_vec3_block, rest) + first_block;
    }
    if (work->lacks_tangents) {
        run->inputs[OSSA_TANGENTS] = work->stage->inputs[OSSA_TANGENTS];
    }
    ossa_span signs = geometry->handedness;
    run->handedness = signs.count > 0 ? OSSA_MESH_DATA(model, ossa_float_block, signs) + first_block
                                      : work->stage->handedness;
    if (work->morph_count > 0) {
        morph_run(work, first_block, run);
    }
    work->kernels->skin(&work->palette, run);
}

static void *element_of(ossa_stream stream, size_t index) {
    return (uint8_t *)stream.data + index * stream.stride;
}

static void deform_to_streams(deformer *work, uint32_t first_block, uint32_t block_count,
                              bool bypass_cache) {
    ossa_skin_run run = {.block_count = block_count, .bypass_cache = bypass_cache};
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        if (work->streams[i].data) {
            run.outputs[i] =
                element_of(work->streams[i], (size_t)first_block * OSSA_BLOCK_VERTICES);
        }
    }
    deform_run(work, first_block, &run);
}

static void deform_to_stage(deformer *work, uint32_t first_block, uint32_t block_count) {
    ossa_skin_run run = {.block_count = block_count};
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        run.outputs[i] = work->streams[i].data ? work->stage->outputs[i] : NULL;
    }
    deform_run(work, first_block, &run);
}

// Inlined with a constant `size`, which turns the copies into moves.
static inline void scatter(ossa_stream stream, size_t to, const float *staged, size_t from,
                           size_t count, size_t size) {
    for (size_t i = 0; stream.data && i < count; i++) {
        memcpy(element_of(stream, to + i), (const uint8_t *)staged + (from + i) * size, size);
    }
}

static void copy_from_stage(const deformer *work, uint32_t from, uint32_t to, uint32_t count) {
    const stage *staged = work->stage;
    for (int i = OSSA_POSITIONS; i <= OSSA_NORMALS; i++) {
        scatter(work->streams[i], to, staged->outputs[i], from, count, sizeof(ossa_vec3));
    }
    scatter(work->streams[OSSA_TANGENTS], to, staged->outputs[OSSA_TANGENTS], from, count,
            sizeof(ossa_vec4));
}

// How many blocks from this one on can go in one run: all that need no stage, or else a stageful.
static uint32_t longest_run(const deformer *work, uint32_t block) {
    uint32_t unmorphed = next_morphed_block(work) - block;
    return unmorphed == 0 || work->lacks_tangents ? STAGE_BLOCKS : unmorphed;
}

void ossa_deform(const ossa_context *context, const ossa_model *model, const ossa_deform_job *job,
                 void *scratch) {
    OSSA_CHECK_SCRATCH(scratch, ossa_deform_scratch_size(model));
    ossa_deform_job full;
    deformer work;
    if (!start(context, model, job, &full, &work, scratch) ||
        full.first_vertex >= work.geometry->vertex_count) {
        return;
    }
    bool packed = true, bypass_cache = full.bypass_cache;
    for (int i = 0; i < OSSA_ATTRIBUTE_COUNT; i++) {
        packed &= !work.streams[i].data || work.streams[i].stride == element_sizes[i];
        bypass_cache &= (uintptr_t)work.streams[i].data % OSSA_CACHE_LINE == 0;
    }
    uint32_t vertex = full.first_vertex;
    uint32_t end = vertex + ossa_min_u32(full.vertex_count, work.geometry->vertex_count - vertex);
    seek_morphs(&work, vertex / OSSA_BLOCK_VERTICES);
    while (vertex < end) {
        uint32_t block = vertex / OSSA_BLOCK_VERTICES, lane = vertex % OSSA_BLOCK_VERTICES;
        uint32_t whole_blocks = (end - vertex) / OSSA_BLOCK_VERTICES;
        if (packed && lane == 0 && whole_blocks > 0) {
            uint32_t block_count = ossa_min_u32(whole_blocks, longest_run(&work, block));
            deform_to_streams(&work, block, block_count, bypass_cache);
            vertex += block_count * OSSA_BLOCK_VERTICES;
        } else {
            uint32_t room = (packed ? OSSA_BLOCK_VERTICES : STAGE_VERTICES) - lane;
            uint32_t count = ossa_min_u32(end - vertex, room);
            deform_to_stage(&work, block, ossa_block_count(lane + count));
            copy_from_stage(&work, lane, vertex, count);
            vertex += count;
        }
    }
    if (bypass_cache) {
        work.kernels->finish_bypass();
    }
}

void ossa_deform_vertices(const ossa_context *context, const ossa_model *model,
                          const ossa_deform_job *job, const uint32_t *vertices,
                          uint32_t vertex_count, void *scratch) {
    OSSA_CHECK_SCRATCH(scratch, ossa_deform_scratch_size(model));
    ossa_deform_job full;
    deformer work;
    if (!start(context, model, job, &full, &work, scratch)) {
        return;
    }
    uint32_t staged_block = OSSA_NONE;
    for (uint32_t i = 0; i < vertex_count; i++) {
        OSSA_CHECK_INDEX("vertex", vertices[i], work.geometry->vertex_count);
        if (vertices[i] >= work.geometry->vertex_count) {
            continue;
        }
        uint32_t block = vertices[i] / OSSA_BLOCK_VERTICES;
        if (block != staged_block) {
            seek_morphs(&work, block);
            deform_to_stage(&work, block, 1);
            staged_block = block;
        }
        copy_from_stage(&work, vertices[i] % OSSA_BLOCK_VERTICES, i, 1);
    }
}
