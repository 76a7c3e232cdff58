// Vertex colours that show skin weights.
#include "render/renderer.h"

#include <ossa/mesh.h>
#include <stdlib.h>

// Linear and saturated. A hue of 0 is red, a third green and two thirds blue.
static ossa_vec3 from_hue(float hue) {
    float channels[3];
    for (int i = 0; i < 3; i++) {
        float turn = hue - (float)i / 3;
        float value = ossa_clamp(2 - 6 * fabsf(turn - roundf(turn)), 0, 1);
        channels[i] = 0.03f + 0.85f * value * value;
    }
    return ossa_vec3_make(channels[0], channels[1], channels[2]);
}

// Steps of the golden ratio keep joints that are near in the list far apart in hue.
static ossa_vec3 joint_color(uint32_t joint) {
    return from_hue((float)fmod(joint * 0.6180339887, 1));
}

static ossa_vec3 vertex_color(const ossa_influence *influences, uint32_t count,
                              const uint32_t *slot_joints, uint32_t shown) {
    ossa_vec3 mix = {0, 0, 0};
    float heat = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t joint = slot_joints[influences[i].slot];
        mix = ossa_vec3_add_scaled(mix, joint_color(joint), influences[i].weight);
        heat += joint == shown ? influences[i].weight : 0;
    }
    return shown == RENDER_ALL_JOINTS ? mix : from_hue((1 - heat) * 2 / 3);
}

static uint8_t to_byte(float value) {
    return (uint8_t)lroundf(255 * ossa_clamp(value, 0, 1));
}

ossa_result render_show_weights(render_renderer *renderer, uint32_t joint, ossa_report *report) {
    renderer->shows_weights = false;
    if (joint == OSSA_NONE) {
        return OSSA_OK;
    }
    GPU_TRY(render_reserve(renderer->gpu, (VkDeviceSize)renderer->vertex_count * 4,
                           VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                           &renderer->weight_colors, report));
    uint8_t *bytes = renderer->weight_colors.mapped;
    for (uint32_t mesh = 0; mesh < renderer->mesh_count; mesh++) {
        ossa_mesh_info info = ossa_model_mesh(renderer->model, mesh);
        const uint32_t *slot_joints = ossa_model_skin(renderer->model, info.skin).joints;
        ossa_influence *influences = calloc((size_t)info.max_influences + 1, sizeof *influences);
        if (!influences) {
            return RENDER_OUT_OF_MEMORY(report);
        }
        for (uint32_t vertex = 0; vertex < info.vertex_count; vertex++) {
            ossa_mesh_read_influences(renderer->model, mesh, vertex, influences,
                                      info.max_influences);
            ossa_vec3 color = vertex_color(influences, info.max_influences, slot_joints, joint);
            *bytes++ = to_byte(color.x);
            *bytes++ = to_byte(color.y);
            *bytes++ = to_byte(color.z);
            *bytes++ = 255;
        }
        free(influences);
    }
    renderer->shows_weights = true;
    return OSSA_OK;
}
