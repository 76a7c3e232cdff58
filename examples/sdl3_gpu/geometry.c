// Turns a model's meshes into the storage buffers that skinned.vert reads.
#include "example.h"

typedef struct vertex {
    ossa_vec3 position;
    uint32_t first_influence;
    ossa_vec3 normal;
    uint32_t influence_count;
    ossa_vec3 color;
    uint32_t last_delta; // a vertex's deltas are a linked list, which ends in OSSA_NONE
} vertex;

typedef struct delta {
    ossa_vec3 position;
    uint32_t curve;
    ossa_vec3 normal;
    uint32_t previous;
} delta;

// The buffers' contents so far.
typedef struct arrays {
    vertex *vertices;
    ossa_influence *influences;
    delta *deltas;
    uint32_t *indices;
    uint32_t vertex_count, influence_count, delta_count, index_count;
} arrays;

static arrays allocate_arrays(const ossa_model *model) {
    size_t vertices = 4, influences = 1, deltas = 1, indices = 6; // the floor, and nothing empty
    for (uint32_t i = 0; i < ossa_model_mesh_count(model); i++) {
        ossa_mesh_info mesh = ossa_model_mesh(model, i);
        vertices += mesh.vertex_count;
        influences += (size_t)mesh.vertex_count * mesh.max_influences;
        indices += (size_t)mesh.triangle_count * 3;
        for (uint32_t morph = 0; morph < mesh.morph_count; morph++) {
            deltas += ossa_mesh_read_morph(model, i, morph, NULL, 0);
        }
    }
    return (arrays){.vertices = allocate(vertices, sizeof(vertex)),
                    .influences = allocate(influences, sizeof(ossa_influence)),
                    .deltas = allocate(deltas, sizeof(delta)),
                    .indices = allocate(indices, sizeof(uint32_t))};
}

static ossa_vec3 color_of(const ossa_model *model, const ossa_mesh_info *mesh, size_t index) {
    ossa_vec4 base = ossa_model_material(model, mesh->material).base_color;
    const uint8_t *own = mesh->colors ? mesh->colors + index * 4 : (const uint8_t[]){255, 255, 255};
    ossa_vec3 product =
        ossa_vec3_mul((ossa_vec3){base.x, base.y, base.z}, (ossa_vec3){own[0], own[1], own[2]});
    return ossa_vec3_scale(product, 1.0f / 255);
}

static void add_vertices(arrays *all, const ossa_model *model, uint32_t index) {
    ossa_mesh_info mesh = ossa_model_mesh(model, index);
    uint32_t first_slot = ossa_model_skin(model, mesh.skin).first_slot;
    ossa_vec3 *positions = allocate(mesh.vertex_count, sizeof *positions);
    ossa_vec3 *normals = allocate(mesh.vertex_count, sizeof *normals);
    ossa_mesh_read_vertices(model, index, positions, normals, NULL);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        ossa_influence *influences = all->influences + all->influence_count;
        uint32_t count =
            ossa_mesh_read_influences(model, index, i, influences, mesh.max_influences);
        for (uint32_t k = 0; k < count; k++) {
            influences[k].slot += first_slot;
        }
        all->vertices[all->vertex_count++] = (vertex){.position = positions[i],
                                                      .normal = normals[i],
                                                      .color = color_of(model, &mesh, i),
                                                      .first_influence = all->influence_count,
                                                      .influence_count = count,
                                                      .last_delta = OSSA_NONE};
        all->influence_count += count;
    }
    SDL_free(positions);
    SDL_free(normals);
}

static void add_mesh(arrays *all, const ossa_model *model, uint32_t index) {
    ossa_mesh_info mesh = ossa_model_mesh(model, index);
    uint32_t first_vertex = all->vertex_count;
    add_vertices(all, model, index);
    for (uint32_t i = 0; i < mesh.triangle_count * 3; i++) {
        all->indices[all->index_count++] = first_vertex + mesh.indices[i];
    }
    ossa_morph_delta *moved = allocate(mesh.vertex_count, sizeof *moved);
    for (uint32_t morph = 0; morph < mesh.morph_count; morph++) {
        uint32_t count = ossa_mesh_read_morph(model, index, morph, moved, mesh.vertex_count);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t *last = &all->vertices[first_vertex + moved[i].vertex].last_delta;
            all->deltas[all->delta_count] =
                (delta){moved[i].position, mesh.first_curve + morph, moved[i].normal, *last};
            *last = all->delta_count++;
        }
    }
    SDL_free(moved);
}

static void add_floor(arrays *all, uint32_t slot) {
    for (uint32_t i = 0; i < 6; i++) {
        all->indices[all->index_count++] = all->vertex_count + i / 3 + i % 3;
    }
    for (int i = 0; i < 4; i++) {
        all->vertices[all->vertex_count++] =
            (vertex){.position = {i & 1 ? 1 : -1, 0, i & 2 ? 1 : -1},
                     .normal = {0, 1, 0},
                     .color = {0.45f, 0.47f, 0.5f},
                     .first_influence = all->influence_count,
                     .influence_count = 1,
                     .last_delta = OSSA_NONE};
    }
    all->influences[all->influence_count++] = (ossa_influence){slot, 1};
}

void upload(SDL_GPUDevice *device, SDL_GPUCopyPass *pass, SDL_GPUBuffer *buffer, const void *data,
            size_t size) {
    SDL_GPUTransferBufferCreateInfo info = {SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, (Uint32)size, 0};
    SDL_GPUTransferBuffer *transfer = SDL_CreateGPUTransferBuffer(device, &info);
    void *mapped = transfer ? SDL_MapGPUTransferBuffer(device, transfer, false) : NULL;
    require(mapped);
    SDL_memcpy(mapped, data, size);
    SDL_UnmapGPUTransferBuffer(device, transfer);
    SDL_UploadToGPUBuffer(pass, &(SDL_GPUTransferBufferLocation){transfer, 0},
                          &(SDL_GPUBufferRegion){buffer, 0, info.size}, true);
    SDL_ReleaseGPUTransferBuffer(device, transfer);
}

geometry geometry_create(SDL_GPUDevice *device, const ossa_model *model) {
    arrays all = allocate_arrays(model);
    for (uint32_t mesh = 0; mesh < ossa_model_mesh_count(model); mesh++) {
        add_mesh(&all, model, mesh);
    }
    add_floor(&all, ossa_model_slot_count(model));
    const struct {
        void *data;
        size_t size;
    } contents[BUFFER_COUNT] = {
        [VERTICES] = {all.vertices, all.vertex_count * sizeof(vertex)},
        [INFLUENCES] = {all.influences, all.influence_count * sizeof(ossa_influence)},
        [DELTAS] = {all.deltas, (all.delta_count + 1) * sizeof(delta)},
        [PALETTE] = {NULL, (ossa_model_slot_count(model) + 1) * sizeof(ossa_matrix)},
        [CURVES] = {NULL, (ossa_model_curve_count(model) + 1) * sizeof(float)},
        [INDICES] = {all.indices, all.index_count * sizeof(uint32_t)}};

    geometry shapes = {.index_count = all.index_count};
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    require(commands);
    SDL_GPUCopyPass *pass = SDL_BeginGPUCopyPass(commands);
    for (int i = 0; i < BUFFER_COUNT; i++) {
        SDL_GPUBufferCreateInfo info = {.usage = i == INDICES
                                                     ? SDL_GPU_BUFFERUSAGE_INDEX
                                                     : SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ,
                                        .size = (Uint32)contents[i].size};
        shapes.buffers[i] = SDL_CreateGPUBuffer(device, &info);
        require(shapes.buffers[i]);
        if (contents[i].data) {
            upload(device, pass, shapes.buffers[i], contents[i].data, contents[i].size);
            SDL_free(contents[i].data);
        }
    }
    SDL_EndGPUCopyPass(pass);
    require(SDL_SubmitGPUCommandBuffer(commands));
    return shapes;
}

void geometry_destroy(SDL_GPUDevice *device, const geometry *shapes) {
    for (int i = 0; i < BUFFER_COUNT; i++) {
        SDL_ReleaseGPUBuffer(device, shapes->buffers[i]);
    }
}
