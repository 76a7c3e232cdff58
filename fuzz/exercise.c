#include "fuzz/exercise.h"

#include <ossa/ragdoll.h>
#include <ossa/raycast.h>
#include <ossa/springs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CROWD = 3, LAYERS = 2, MOST_CLIPS = 8 };

float exercise_number(uint32_t index) {
    static const float numbers[EXERCISE_NUMBER_COUNT] = {0.37f, NAN,       1,     INFINITY,
                                                         0,     -INFINITY, -2.5f, 3e38f};
    return numbers[index % EXERCISE_NUMBER_COUNT];
}

void exercise_expect(bool promise, const char *message) {
    if (!promise) {
        fprintf(stderr, "broken promise: %s\n", message);
        abort();
    }
}

void *exercise_memory(size_t count, size_t element_size) {
    void *memory = calloc(count ? count : 1, element_size ? element_size : 1);
    exercise_expect(memory != NULL, "an accepted file needs a sane amount of memory");
    return memory;
}

static void touch(const void *data, size_t size) {
    volatile uint8_t ends =
        size ? ((const uint8_t *)data)[0] ^ ((const uint8_t *)data)[size - 1] : 0;
    (void)ends;
}

static void touch_text(const char *text) {
    touch(text, strlen(text));
}

static void read_skeleton(const ossa_model *model) {
    uint32_t joint_count = ossa_model_joint_count(model);
    for (uint32_t j = 0; j < joint_count; j++) {
        ossa_joint_info joint = ossa_model_joint(model, j);
        touch_text(joint.name);
        exercise_expect(joint.parent == OSSA_NONE || joint.parent < j, "parents come first");
        uint32_t found = ossa_model_joint_of_node(model, joint.node);
        exercise_expect(found == OSSA_NONE || found < joint_count, "a node leads to a joint");
    }
    for (uint32_t c = 0; c < ossa_model_curve_count(model); c++) {
        touch_text(ossa_model_curve(model, c).name);
    }
    for (uint32_t s = 0; s < ossa_model_skin_count(model); s++) {
        ossa_skin_info skin = ossa_model_skin(model, s);
        touch_text(skin.name);
        touch(skin.inverse_binds, skin.slot_count * sizeof *skin.inverse_binds);
        for (uint32_t slot = 0; slot < skin.slot_count; slot++) {
            exercise_expect(skin.joints[slot] < joint_count, "a slot has a joint");
        }
    }
}

static void read_the_rest(const ossa_model *model) {
    for (uint32_t m = 0; m < ossa_model_material_count(model); m++) {
        touch_text(ossa_model_material(model, m).name);
    }
    for (uint32_t i = 0; i < ossa_model_image_count(model); i++) {
        ossa_image image = ossa_model_image(model, i);
        touch_text(image.name);
        touch_text(image.mime_type);
        touch(image.data, image.size);
    }
    for (uint32_t a = 0; a < ossa_model_attachment_count(model); a++) {
        touch(ossa_model_attachment(model, a).data, ossa_model_attachment(model, a).size);
    }
    for (uint32_t c = 0; c < ossa_model_clip_count(model); c++) {
        const ossa_clip *clip = ossa_model_clip(model, c);
        touch_text(ossa_clip_describe(clip).name);
        for (uint32_t e = 0; e < ossa_clip_describe(clip).event_count; e++) {
            touch_text(ossa_clip_event(clip, e).name);
        }
    }
}

static void read_mesh(const ossa_model *model, uint32_t m) {
    ossa_mesh_info mesh = ossa_model_mesh(model, m);
    touch_text(mesh.name);
    touch(mesh.uvs, mesh.uvs ? mesh.vertex_count * sizeof *mesh.uvs : 0);
    touch(mesh.colors, mesh.colors ? (size_t)mesh.vertex_count * 4 : 0);
    for (size_t i = 0; i < (size_t)mesh.triangle_count * 3; i++) {
        exercise_expect(mesh.indices[i] < mesh.vertex_count, "a triangle has vertices");
    }
    uint32_t slot_count = ossa_model_skin(model, mesh.skin).slot_count;
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        ossa_influence heaviest = {0};
        ossa_mesh_read_influences(model, m, v, &heaviest, 1);
        exercise_expect(heaviest.slot < slot_count, "an influence has a slot");
        exercise_expect(mesh.source_vertices[v] < mesh.vertex_count, "a vertex has a source");
    }
    for (uint32_t morph = 0; morph < mesh.morph_count; morph++) {
        ossa_morph_delta deltas[4] = {{0}};
        ossa_mesh_read_morph(model, m, morph, deltas, 4);
        exercise_expect(deltas[0].vertex <= mesh.vertex_count, "a delta has a vertex");
    }
}

// One character's memory.
typedef struct character {
    const ossa_model *model;
    ossa_context context;
    ossa_pose *pose, *other;
    ossa_matrix *joints, *palette;
} character;

static void skin_mesh(const character *self, uint32_t m, ossa_skinning skinning, void *scratch) {
    uint32_t count = ossa_model_mesh(self->model, m).vertex_count;
    ossa_deform_job job = ossa_deform_defaults();
    job.mesh = m;
    job.palette = self->palette;
    job.curves = ossa_pose_curves(self->pose);
    job.skinning = skinning;
    job.positions.data = exercise_memory(count, sizeof(ossa_vec3));
    job.normals.data = exercise_memory(count, sizeof(ossa_vec3));
    job.tangents.data = exercise_memory(count, sizeof(ossa_vec4));
    ossa_mesh_read_vertices(self->model, m, job.positions.data, job.normals.data,
                            job.tangents.data);
    ossa_deform(&self->context, self->model, &job, scratch);
    ossa_deform_vertices(&self->context, self->model, &job, &(uint32_t){count - 1}, 1, scratch);
    free(job.positions.data);
    free(job.normals.data);
    free(job.tangents.data);
}

static void skin(const character *self, ossa_skinning skinning) {
    const ossa_model *model = self->model;
    ossa_compose(&self->context, model, self->pose, NULL, self->joints);
    ossa_write_palette(&self->context, model, self->joints, self->palette);
    void *scratch = exercise_memory(1, ossa_deform_scratch_size(model));
    for (uint32_t m = 0; m < ossa_model_mesh_count(model); m++) {
        skin_mesh(self, m, skinning, scratch);
    }
    free(scratch);
    ossa_deformed_bounds(model, OSSA_NONE, self->palette, ossa_pose_curves(self->pose), skinning);
    ossa_raycast_job ray = ossa_raycast_defaults();
    ray.origin = (ossa_vec3){0.1f, 0.5f, 5};
    ray.direction = (ossa_vec3){0, 0, -1};
    ray.palette = self->palette;
    scratch = exercise_memory(1, ossa_raycast_scratch_size(model));
    ossa_raycast(&self->context, model, &ray, &(ossa_ray_hit){0}, scratch);
    free(scratch);
}

static void play_clip(const character *self, const ossa_clip *clip) {
    ossa_playhead playhead = ossa_playhead_make(ossa_clip_describe(clip).duration, OSSA_WRAP_LOOP);
    for (uint32_t i = 0; i < EXERCISE_NUMBER_COUNT; i++) {
        float time = exercise_number(i) * ossa_clip_describe(clip).duration;
        ossa_sample(&self->context, self->model, clip, time, self->other);
        ossa_sample_joint(self->model, clip, time, i);
        const ossa_pose_layer layers[] = {{self->pose, 0.5f, NULL},
                                          {self->other, exercise_number(i + 2), NULL}};
        ossa_blend(&self->context, self->model, layers, 2, self->pose);
        ossa_sweep sweep = ossa_playhead_advance(&playhead, exercise_number(i));
        ossa_fired_event events[2];
        ossa_collect_clip_events(clip, &sweep, 1, &(ossa_event_buffer){events, 2, 0, 0});
        ossa_clip_time_at(clip, ossa_clip_phase_at(clip, time));
    }
    ossa_sample(&self->context, self->model, clip, 0.4f, self->pose);
}

static void animate_crowd(const character *self) {
    const ossa_model *model = self->model;
    ossa_clip_layer layers[CROWD * LAYERS];
    for (uint32_t i = 0; i < CROWD * LAYERS; i++) {
        layers[i] = (ossa_clip_layer){ossa_model_clip(model, i / 3), exercise_number(i + 1),
                                      exercise_number(i)};
    }
    ossa_batch batch = ossa_batch_defaults();
    batch.layers_per_character = LAYERS;
    batch.layers = layers;
    batch.palettes = exercise_memory(ossa_model_slot_count(model), CROWD * sizeof(ossa_matrix));
    batch.joints = exercise_memory(ossa_model_joint_count(model), CROWD * sizeof(ossa_matrix));
    batch.curves = exercise_memory(ossa_model_curve_count(model), CROWD * sizeof(float));
    void *scratch = exercise_memory(1, ossa_animate_scratch_size(model));
    ossa_animate(&self->context, model, &batch, 0, CROWD, scratch);
    free(scratch);
    free(batch.palettes);
    free(batch.joints);
    free(batch.curves);
}

static void swing_springs(const character *self) {
    ossa_allocator allocator = exercise_allocator();
    ossa_springs *springs;
    if (ossa_springs_create(self->model, NULL, &allocator, &springs, NULL) != OSSA_OK) {
        return;
    }
    void *state = exercise_memory(1, ossa_springs_state_size(springs));
    void *scratch = exercise_memory(1, ossa_springs_scratch_size(springs));
    ossa_springs_state_init(springs, state);
    for (uint32_t i = 0; i < 3; i++) {
        ossa_springs_update(springs, NULL, exercise_number(i) / 8, state, self->pose, self->joints,
                            scratch);
    }
    free(scratch);
    free(state);
    ossa_springs_destroy(springs);
}

static void place_ragdoll(const character *self) {
    ossa_allocator allocator = exercise_allocator();
    ossa_ragdoll *ragdoll;
    if (ossa_ragdoll_create(self->model, NULL, &allocator, &ragdoll, NULL) != OSSA_OK) {
        return;
    }
    ossa_body_state *bodies = exercise_memory(ossa_ragdoll_body_count(ragdoll), sizeof *bodies);
    ossa_ragdoll_place_bodies(ragdoll, self->joints, NULL, 0, bodies);
    ossa_ragdoll_write_pose(ragdoll, bodies, NULL, self->pose, self->joints);
    free(bodies);
    ossa_ragdoll_destroy(ragdoll);
}

void exercise_model(const ossa_model *model) {
    read_skeleton(model);
    read_the_rest(model);
    for (uint32_t m = 0; m < ossa_model_mesh_count(model); m++) {
        read_mesh(model, m);
    }
    character self = {.model = model,
                      .pose = ossa_pose_init(model, exercise_memory(1, ossa_pose_size(model))),
                      .other = ossa_pose_init(model, exercise_memory(1, ossa_pose_size(model))),
                      .joints = exercise_memory(ossa_model_joint_count(model), sizeof(ossa_matrix)),
                      .palette =
                          exercise_memory(ossa_model_slot_count(model), sizeof(ossa_matrix))};
    // The narrowest kernels and the widest.
    ossa_context_options options = ossa_context_defaults();
    for (int pass = 0; pass < 2; pass++) {
        options.isa = pass == 0 ? OSSA_ISA_SCALAR : OSSA_ISA_BEST;
        ossa_context_init(&options, &self.context, NULL);
        for (uint32_t c = 0; c < ossa_model_clip_count(model) && c < MOST_CLIPS; c++) {
            play_clip(&self, ossa_model_clip(model, c));
        }
        skin(&self, OSSA_SKINNING_LINEAR);
        ossa_pose_set_curve(self.pose, 0, exercise_number((uint32_t)pass));
        skin(&self, OSSA_SKINNING_DUAL_QUATERNION);
        animate_crowd(&self);
    }
    swing_springs(&self);
    place_ragdoll(&self);
    exercise_graph(model, NULL);
    free(self.pose);
    free(self.other);
    free(self.joints);
    free(self.palette);
}
