// Tells from the palettes, without looking at a vertex, whether a character has moved and how far
// it has drifted from the pose that its structure was built for.
#include "rays.h"

#include <string.h>

// Adds each vertex's position and weight to the part of its heaviest slot.
static void weigh_mesh(const ossa_model *source, uint32_t index, ossa_vec3 *positions,
                       ossa_vk_part *parts) {
    ossa_mesh_info mesh = ossa_model_mesh(source, index);
    parts += ossa_model_skin(source, mesh.skin).first_slot;
    ossa_mesh_read_vertices(source, index, positions, NULL, NULL);
    for (uint32_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        ossa_influence heaviest;
        ossa_mesh_read_influences(source, index, vertex, &heaviest, 1);
        ossa_vk_part *part = &parts[heaviest.slot];
        part->share += 1;
        part->center = ossa_vec3_lerp(part->center, positions[vertex], 1 / part->share);
    }
}

ossa_result ossa_vk_find_parts(const ossa_model *source, ossa_vulkan_model *model,
                               ossa_report *report) {
    const ossa_allocator *allocator = &model->gpu->options.allocator;
    ossa_vk_ray_model *data = model->ray_data;
    data->parts = ossa_allocate(allocator, model->slot_count, sizeof *data->parts);
    data->rest_curves = ossa_allocate(allocator, model->curve_count, sizeof(float));
    ossa_vec3 *positions = ossa_allocate(allocator, model->vertex_stride, sizeof *positions);
    if (!data->parts || !data->rest_curves || !positions) {
        ossa_release(allocator, positions);
        return OSSA_OUT_OF_MEMORY(report);
    }
    uint32_t vertex_count = 0;
    for (uint32_t mesh = 0; mesh < model->mesh_count; mesh++) {
        weigh_mesh(source, mesh, positions, data->parts);
        vertex_count += model->meshes[mesh].vertex_count;
    }
    ossa_release(allocator, positions);
    for (uint32_t slot = 0; slot < model->slot_count && vertex_count > 0; slot++) {
        data->parts[slot].share /= (float)vertex_count;
    }
    for (uint32_t curve = 0; curve < model->curve_count; curve++) {
        data->rest_curves[curve] = ossa_model_curve(source, curve).rest;
    }
    float size = ossa_bounds_diagonal(ossa_model_rest_bounds(source));
    data->size = size > 0 ? size : 1;
    return OSSA_OK;
}

// The deviation of the parts' displacements from their mean. Not finite when the palette is not.
static float measure_drift(const ossa_vk_ray_group *traced, size_t character) {
    const ossa_vulkan_model *model = traced->group->model;
    const ossa_matrix *palette = traced->palettes + character * model->slot_count;
    const ossa_vec3 *built = traced->built_parts + character * model->slot_count;
    ossa_vec3 reference = {0, 0, 0}; // taken off first, so that a long walk costs no precision
    ossa_vec3 mean = {0, 0, 0};
    float mean_square = 0;
    for (uint32_t slot = 0; slot < model->slot_count; slot++) {
        ossa_vk_part part = model->ray_data->parts[slot];
        ossa_vec3 moved =
            ossa_vec3_sub(ossa_matrix_apply_point(&palette[slot], part.center), built[slot]);
        reference = slot == 0 ? moved : reference;
        moved = ossa_vec3_sub(moved, reference);
        mean = ossa_vec3_add_scaled(mean, moved, part.share);
        mean_square += part.share * ossa_vec3_dot(moved, moved);
    }
    return sqrtf(fabsf(mean_square - ossa_vec3_dot(mean, mean))) / model->ray_data->size;
}

// Returns whether the copy changed.
static bool update_floats(float *copy, const float *source, size_t count) {
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        changed |= copy[i] != source[i];
        copy[i] = source[i];
    }
    return changed;
}

static void note_pose(ossa_vk_ray_group *traced, const ossa_gpu_poses *poses, size_t given) {
    const ossa_vulkan_model *model = traced->group->model;
    size_t index = poses->first + given;
    ossa_vk_ray_character *character = &traced->characters[index];
    ossa_matrix *copy = traced->palettes + index * model->slot_count;
    const ossa_matrix *palette = poses->palettes + given * model->slot_count;
    const float *curves =
        poses->curves ? poses->curves + given * model->curve_count : model->ray_data->rest_curves;
    bool changed =
        update_floats(traced->curves + index * model->curve_count, curves, model->curve_count);
    if (changed || !character->pose_known || traced->skinnings[index] != poses->skinning ||
        memcmp(copy, palette, model->slot_count * sizeof *copy) != 0) {
        memcpy(copy, palette, model->slot_count * sizeof *copy);
        traced->skinnings[index] = poses->skinning;
        character->moved = character->pose_known = true;
        character->drift = measure_drift(traced, index);
        character->must_build |= !isfinite(character->drift);
    }
}

void ossa_vk_note_poses(ossa_vulkan_group *group, const ossa_gpu_poses *poses) {
    ossa_vk_ray_group *traced = group->ray_data;
    for (uint32_t i = 0; i < poses->count && traced->count > 0; i++) {
        ossa_vk_ray_character *character = &traced->characters[poses->first + i];
        if (character->reshown) {
            character->moved = character->must_build = true;
            character->reshown = false;
        }
        if (poses->palettes) {
            note_pose(traced, poses, i);
        } else {
            character->moved = true;
            character->pose_known = false;
            character->drift = 0;
        }
    }
}

// A structure that was built around a collapsed mesh would be slow to trace once that is shown.
void ossa_vk_note_meshes(ossa_vulkan_group *group, uint32_t character) {
    if (character < group->ray_data->count) {
        group->ray_data->characters[character].reshown = true;
    }
}

void ossa_vk_note_build(ossa_vk_ray_group *traced, uint32_t character) {
    const ossa_vulkan_model *model = traced->group->model;
    ossa_vk_ray_character *state = &traced->characters[character];
    size_t first = (size_t)character * model->slot_count;
    for (uint32_t slot = 0; slot < model->slot_count && state->pose_known; slot++) {
        traced->built_parts[first + slot] = ossa_matrix_apply_point(
            &traced->palettes[first + slot], model->ray_data->parts[slot].center);
    }
    state->built = true;
    state->refit_count = 0;
    state->drift = 0;
    state->must_build = state->pose_known && !isfinite(measure_drift(traced, character));
}
