// The UVs of each map, and the vertex colours. A mesh whose maps all lie like its base colour, and
// whose UVs and colours do not morph, is drawn from what the deformer uploaded. Any other has them
// worked out here: once at rest, and if they morph, again for each posed character in each frame.
#include "render/renderer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MORPHED_CHARACTERS = 64, VERTEX_SIZE = RENDER_MAP_COUNT * sizeof(ossa_vec2) + 4 };

struct render_streams {
    gpu_buffer buffer;
    float *scratch;         // four for each vertex of a mesh
    uint32_t morphed_count; // of the latest frame's characters
    struct mesh_streams {
        VkDeviceSize start;
        uint32_t copy_count; // 0 for a mesh that needs none; the first is at rest
    } meshes[];
};

static uint32_t count_copies(const render_renderer *renderer, uint32_t mesh) {
    const ossa_model *model = renderer->model;
    for (uint32_t a = 0; a < ossa_mesh_attribute_count(model, mesh); a++) {
        if (ossa_mesh_attribute(model, mesh, a).morphs) {
            uint32_t count = renderer->options.character_count;
            return 1 + (count < MAX_MORPHED_CHARACTERS ? count : MAX_MORPHED_CHARACTERS);
        }
    }
    ossa_material material = ossa_model_material(model, ossa_model_mesh(model, mesh).material);
    for (int map = 0; map < RENDER_MAP_COUNT; map++) {
        ossa_texture texture = render_map_of(&material, (render_map)map);
        if (texture.image != OSSA_NONE && memcmp(&texture.mapping, &material.mapping,
                                                 offsetof(ossa_texture_mapping, magnify)) != 0) {
            return 1;
        }
    }
    return 0;
}

// NULL when the attribute does not morph.
static const float *morph(const render_renderer *renderer, uint32_t mesh, const char *name,
                          const float *curves) {
    uint32_t attribute = ossa_mesh_find_attribute(renderer->model, mesh, name);
    if (!ossa_mesh_attribute(renderer->model, mesh, attribute).morphs) {
        return NULL;
    }
    ossa_mesh_morph_attribute(renderer->model, mesh, attribute, curves, renderer->streams->scratch);
    return renderer->streams->scratch;
}

static void fill_uvs(const render_renderer *renderer, uint32_t mesh, render_map map,
                     const float *curves, ossa_vec2 *uvs) {
    ossa_mesh_info info = ossa_model_mesh(renderer->model, mesh);
    ossa_material material = ossa_model_material(renderer->model, info.material);
    ossa_texture_mapping mapping = render_map_of(&material, map).mapping;
    char name[24];
    snprintf(name, sizeof name, "TEXCOORD_%u", mapping.uv_set);
    const ossa_vec2 *set = (const ossa_vec2 *)morph(renderer, mesh, name, curves);
    set = set ? set : ossa_mesh_uv_set(renderer->model, mesh, mapping.uv_set);
    for (uint32_t v = 0; v < info.vertex_count; v++) {
        uvs[v] = set        ? ossa_texture_map_uv(&mapping, set[v])
                 : info.uvs ? info.uvs[v]
                            : (ossa_vec2){0, 0};
    }
}

static void fill(const render_renderer *renderer, uint32_t mesh, uint32_t copy,
                 const float *curves) {
    ossa_mesh_info info = ossa_model_mesh(renderer->model, mesh);
    size_t count = info.vertex_count;
    uint8_t *at = (uint8_t *)renderer->streams->buffer.mapped +
                  renderer->streams->meshes[mesh].start + copy * count * VERTEX_SIZE;
    for (int map = 0; map < RENDER_MAP_COUNT; map++, at += count * sizeof(ossa_vec2)) {
        fill_uvs(renderer, mesh, (render_map)map, curves, (ossa_vec2 *)at);
    }
    const float *colors = morph(renderer, mesh, "COLOR_0", curves);
    for (size_t i = 0; i < count * 4; i++) {
        at[i] = colors        ? (uint8_t)lroundf(ossa_clamp(colors[i], 0, 1) * 255)
                : info.colors ? info.colors[i]
                              : 255;
    }
}

ossa_result render_streams_create(render_renderer *renderer, ossa_report *report) {
    render_streams *streams = renderer->streams =
        calloc(1, sizeof *streams + renderer->mesh_count * sizeof *streams->meshes);
    if (!streams) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    VkDeviceSize size = 0;
    for (uint32_t mesh = 0; mesh < renderer->mesh_count; mesh++) {
        streams->meshes[mesh] = (struct mesh_streams){size, count_copies(renderer, mesh)};
        size += (VkDeviceSize)streams->meshes[mesh].copy_count * VERTEX_SIZE *
                ossa_model_mesh(renderer->model, mesh).vertex_count;
    }
    if (size == 0) {
        return OSSA_OK;
    }
    streams->scratch = calloc(renderer->vertex_count, sizeof(float[4]));
    if (!streams->scratch) {
        return RENDER_OUT_OF_MEMORY(report);
    }
    GPU_TRY(gpu_buffer_create(
        renderer->gpu, size, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
        GPU_MEMORY_UPLOAD, &streams->buffer, report));
    for (uint32_t mesh = 0; mesh < renderer->mesh_count; mesh++) {
        if (streams->meshes[mesh].copy_count > 0) {
            fill(renderer, mesh, 0, NULL);
        }
    }
    return OSSA_OK;
}

void render_streams_morph(render_renderer *renderer, const render_frame *frame) {
    render_streams *streams = renderer->streams;
    streams->morphed_count = frame->poses.curves ? render_posed_count(renderer, frame) : 0;
    size_t curve_count = ossa_model_curve_count(renderer->model);
    for (uint32_t mesh = 0; streams->scratch && mesh < renderer->mesh_count; mesh++) {
        for (uint32_t copy = 1;
             copy < streams->meshes[mesh].copy_count && copy <= streams->morphed_count; copy++) {
            fill(renderer, mesh, copy, frame->poses.curves + (copy - 1) * curve_count);
        }
    }
}

void render_find_streams(const render_renderer *renderer, uint32_t mesh, uint32_t character,
                         render_stream found[RENDER_STREAM_COUNT]) {
    const render_streams *streams = renderer->streams;
    const struct mesh_streams *own = &streams->meshes[mesh];
    ossa_vulkan_mesh place = ossa_vulkan_group_mesh(renderer->group, character, mesh);
    uint32_t copy =
        character < streams->morphed_count && character + 1 < own->copy_count ? character + 1 : 0;
    VkDeviceSize count = place.vertex_count;
    for (int s = 0; s < RENDER_STREAM_COUNT; s++) {
        found[s] =
            own->copy_count > 0
                ? (render_stream){streams->buffer.buffer, streams->buffer.address,
                                  own->start +
                                      (copy * VERTEX_SIZE + (size_t)s * sizeof(ossa_vec2)) * count}
                : (render_stream){renderer->buffers.static_buffer, renderer->buffers.static_address,
                                  s == RENDER_STREAM_COLORS ? place.color_offset : place.uv_offset};
    }
    if (renderer->shows_weights) {
        VkDeviceSize first = ossa_model_mesh(renderer->model, mesh).vertex_offset;
        found[RENDER_STREAM_COLORS] = (render_stream){renderer->weight_colors.buffer,
                                                      renderer->weight_colors.address, first * 4};
    }
}

void render_streams_destroy(render_renderer *renderer) {
    if (renderer->streams) {
        gpu_buffer_destroy(renderer->gpu, &renderer->streams->buffer);
        free(renderer->streams->scratch);
        free(renderer->streams);
    }
}
