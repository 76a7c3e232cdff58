#include "gpu/troupe.h"

#include <stdlib.h>

ossa_report report;

typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

static block *blocks;

void *fixture_allocate(size_t count, size_t element_size) {
    block *made = calloc(1, sizeof *made + count * element_size);
    assert_non_null(made);
    made->next = blocks;
    blocks = made;
    return made->data;
}

void fixture_free_all(void) {
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static bool has_tangents(const ossa_gpu *gpu) {
    return ossa_gpu_describe(gpu).tangents.format != OSSA_GPU_FORMAT_NONE;
}

troupe troupe_join(ossa_gpu *gpu, const ossa_model *model, uint32_t count) {
    troupe t = {.gpu = gpu, .model = model, .count = count};
    OK(ossa_gpu_model_create(gpu, model, &t.uploaded, &report));
    ossa_gpu_group_options group = ossa_gpu_group_defaults();
    group.character_count = count;
    group.ray_traced = backend_traces_rays();
    OK(ossa_gpu_group_create(t.uploaded, &group, &t.group, &report));
    ossa_gpu_mesh first = ossa_gpu_group_mesh(t.group, 0, 0);
    t.vertex_stride = first.character_stride;

    ossa_gpu_range all = {first.first_vertex, count * t.vertex_stride};
    ossa_gpu_readback_options readback = ossa_gpu_readback_defaults();
    readback.range_count = 1;
    readback.ranges = &all;
    readback.normals = true;
    readback.tangents = has_tangents(gpu);
    OK(ossa_gpu_readback_create(gpu, &readback, &t.readback, &report));
    t.positions = NEW(ossa_vec3, all.vertex_count);
    t.normals = NEW(ossa_vec3, all.vertex_count);
    t.tangents = NEW(ossa_vec4, all.vertex_count);
    t.curves = NEW(float, count *ossa_model_curve_count(model));
    t.palettes = NEW(ossa_matrix, count * ossa_model_slot_count(model));
    for (uint32_t i = 0; i < count * ossa_model_slot_count(model); i++) {
        t.palettes[i] = ossa_matrix_identity();
    }
    return t;
}

void troupe_leave(troupe *t) {
    ossa_gpu_readback_destroy(t->readback);
    ossa_gpu_group_destroy(t->group);
    ossa_gpu_model_destroy(t->uploaded);
}

ossa_gpu_options troupe_options(void) {
    ossa_gpu_options options = ossa_gpu_defaults();
    options.capacity = (ossa_gpu_capacity){0};
    return options;
}

troupe troupe_open(ossa_gpu_options options, const ossa_model *model, uint32_t count) {
    ossa_gpu_reserve(&options.capacity, model, count);
    return troupe_join(backend_create(&options), model, count);
}

void troupe_destroy(troupe *t) {
    troupe_leave(t);
    ossa_gpu_destroy(t->gpu);
}

void troupe_shuffle(troupe *t, test_random *random, bool distorted) {
    for (uint32_t i = 0; i < t->count * ossa_model_slot_count(t->model); i++) {
        ossa_transform motion = ossa_transform_identity();
        motion.translation = test_random_vec3(random, -1, 1);
        motion.rotation = test_random_rotation(random);
        if (distorted) {
            motion.scale = test_random_vec3(random, 0.8f, 1.25f);
            motion.scale.x *= i % 3 == 0 ? -1 : 1;
        }
        t->palettes[i] = ossa_matrix_from_transform(motion);
    }
    for (uint32_t i = 0; i < t->count * ossa_model_curve_count(t->model); i++) {
        t->curves[i] = i % 5 == 4 ? 0 : test_random_float(random, -1, 1);
    }
}

void troupe_begin(troupe *t) {
    t->frame = ossa_gpu_begin_frame(t->gpu);
    t->commands = backend_begin();
}

void troupe_pose(troupe *t, uint32_t first, uint32_t count) {
    ossa_gpu_poses poses = ossa_gpu_poses_defaults();
    poses.first = first;
    poses.count = count;
    poses.skinning = t->skinning;
    poses.palettes = t->palettes + first * ossa_model_slot_count(t->model);
    poses.curves = t->curves + first * ossa_model_curve_count(t->model);
    OK(ossa_gpu_pose(t->group, &poses, &report));
}

void troupe_record(troupe *t) {
    OK(ossa_gpu_record(t->gpu, t->commands, &report));
    ossa_gpu_readback_record(t->readback, t->commands);
}

uint64_t troupe_fetch(troupe *t) {
    return ossa_gpu_readback_fetch(t->readback, (ossa_stream){t->positions, 0},
                                   (ossa_stream){t->normals, 0}, (ossa_stream){t->tangents, 0});
}

void troupe_finish(troupe *t) {
    backend_submit(t->commands);
    ossa_gpu_finish_frame(t->gpu, t->frame);
    troupe_fetch(t); // which starts mapping, where that takes time
    backend_wait();
    assert_int_equal(troupe_fetch(t), t->frame);
}

void troupe_run(troupe *t) {
    troupe_begin(t);
    troupe_pose(t, 0, t->count);
    troupe_record(t);
    troupe_finish(t);
}

static ossa_vec3 direction_of(ossa_vec4 tangent) {
    return ossa_vec3_make(tangent.x, tangent.y, tangent.z);
}

void troupe_check_character(const troupe *t, uint32_t character) {
    // Ten bits a component put a direction up to sqrt(3) / 1022 off.
    bool compact = ossa_gpu_describe(t->gpu).normals.format != OSSA_GPU_FORMAT_FLOAT3;
    const double position_tolerance = 2e-5, direction_tolerance = compact ? 1.8e-3 : 1e-4;
    ossa_context context = ossa_context_fastest();
    ossa_vec3 *positions = NEW(ossa_vec3, t->vertex_stride);
    ossa_vec3 *normals = NEW(ossa_vec3, t->vertex_stride);
    ossa_vec4 *tangents = NEW(ossa_vec4, t->vertex_stride);
    void *scratch = fixture_allocate(ossa_deform_scratch_size(t->model), 1);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = t->palettes + character * ossa_model_slot_count(t->model);
    job.curves = t->curves + character * ossa_model_curve_count(t->model);
    job.skinning = t->skinning;
    job.positions.data = positions;
    job.normals.data = normals;
    job.tangents.data = tangents;
    uint32_t start = ossa_gpu_group_mesh(t->group, 0, 0).first_vertex;
    for (job.mesh = 0; job.mesh < ossa_model_mesh_count(t->model); job.mesh++) {
        ossa_deform(&context, t->model, &job, scratch);
        ossa_mesh_info mesh = ossa_model_mesh(t->model, job.mesh);
        uint32_t first = ossa_gpu_group_mesh(t->group, character, job.mesh).first_vertex - start;
        for (uint32_t v = 0; v < mesh.vertex_count; v++) {
            assert_vec3_near(t->positions[first + v], positions[v], position_tolerance);
            assert_vec3_near(t->normals[first + v], normals[v], direction_tolerance);
            if (mesh.has_tangents && has_tangents(t->gpu)) {
                assert_vec3_near(direction_of(t->tangents[first + v]), direction_of(tangents[v]),
                                 direction_tolerance);
                assert_near(t->tangents[first + v].w, tangents[v].w, 0);
            }
        }
    }
}

void troupe_check(const troupe *t) {
    for (uint32_t character = 0; character < t->count; character++) {
        troupe_check_character(t, character);
    }
}
