// Other formats keep opacity, roughness and metalness in images of their own. This packs them into
// the channels where glTF wants them, in the writer's copy of the scene.
#include "author/scene.h"
#include "io/gltf/write.h"
#include "io/image/image.h"

#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };
enum { BASE, FIRST_GREY, PART_COUNT = 3 };

// An image made of others: a whole one, or else white, and grey ones that each fill a channel.
typedef struct packing {
    uint32_t parts[PART_COUNT]; // images, or OSSA_NONE
    uint32_t channels[PART_COUNT];
    uint32_t inverted; // whether the first grey one is
} packing;

typedef struct packer {
    ossa_gltf_writer *writer;
    struct made {
        packing from;
        uint32_t image;
    } * made;
    uint32_t made_count;
} packer;

static const uint8_t *pixel_at(const ossa_bitmap *from, const ossa_bitmap *to, size_t x, size_t y) {
    size_t column = (size_t)((uint64_t)x * from->width / to->width);
    size_t row = (size_t)((uint64_t)y * from->height / to->height);
    return from->pixels + (row * from->width + column) * 4;
}

static bool has_alpha(const ossa_bitmap *bitmap) {
    size_t p = 0, count = (size_t)bitmap->width * bitmap->height;
    while (p < count && bitmap->pixels[p * 4 + ALPHA] == 255) {
        p++;
    }
    return p < count;
}

static void copy_channel(const ossa_bitmap *from, uint32_t source, const ossa_bitmap *to,
                         uint32_t channel, bool inverted) {
    for (size_t y = 0; y < to->height; y++) {
        for (size_t x = 0; x < to->width; x++) {
            uint8_t value = pixel_at(from, to, x, y)[source];
            to->pixels[(y * to->width + x) * 4 + channel] = inverted ? (uint8_t)~value : value;
        }
    }
}

// The result is as large as the largest part, and empty when one cannot be decoded.
static ossa_image combine(const ossa_scene *scene, const packing *plan, ossa_arena *arena) {
    ossa_bitmap parts[PART_COUNT] = {{0}}, whole = {0};
    for (size_t p = 0; p < PART_COUNT; p++) {
        if (plan->parts[p] != OSSA_NONE &&
            ossa_decode_image(&scene->images[plan->parts[p]], arena, &parts[p])) {
            return (ossa_image){0};
        }
        whole.width = ossa_max_u32(whole.width, parts[p].width);
        whole.height = ossa_max_u32(whole.height, parts[p].height);
    }
    if (ossa_bitmap_allocate(&whole, whole.width, whole.height, arena)) {
        return (ossa_image){0};
    }
    memset(whole.pixels, 255, (size_t)whole.width * whole.height * 4);
    for (uint32_t channel = RED; parts[BASE].pixels && channel <= ALPHA; channel++) {
        copy_channel(&parts[BASE], channel, &whole, channel, false);
    }
    for (size_t p = FIRST_GREY; p < PART_COUNT; p++) {
        if (parts[p].pixels) {
            bool own_alpha = plan->channels[p] == ALPHA && has_alpha(&parts[p]);
            copy_channel(&parts[p], own_alpha ? ALPHA : GREEN, &whole, plan->channels[p],
                         p == FIRST_GREY && plan->inverted);
        }
    }
    return ossa_encode_png(&whole, arena);
}

// Returns the new image, or OSSA_NONE.
static uint32_t pack(packer *job, const packing *plan, const char *name) {
    for (uint32_t m = 0; m < job->made_count; m++) {
        if (memcmp(&job->made[m].from, plan, sizeof *plan) == 0) {
            return job->made[m].image;
        }
    }
    ossa_scene *scene = job->writer->scene;
    ossa_arena arena = {.allocator = ossa_scene_allocator(scene)};
    ossa_image image = combine(scene, plan, &arena);
    image.name = name;
    uint32_t index = image.size ? ossa_scene_add_image(scene, &image) : OSSA_NONE;
    ossa_gltf_arena(job->writer)->failed |= arena.failed;
    ossa_arena_release(&arena);
    job->made[job->made_count++] = (struct made){*plan, index};
    return index;
}

static bool lie_alike(const ossa_texture *a, const ossa_texture *b) {
    return a->image == OSSA_NONE || b->image == OSSA_NONE ||
           memcmp(&a->mapping, &b->mapping, offsetof(ossa_texture_mapping, magnify)) == 0;
}

// Puts the packed image in the place of two textures, of which one may have no image.
static void replace(packer *job, ossa_material *material, const ossa_texture pair[2],
                    const packing *plan, ossa_texture_role role) {
    ossa_scene *scene = job->writer->scene;
    ossa_texture packed = pair[pair[0].image == OSSA_NONE];
    if (packed.image == OSSA_NONE || !lie_alike(&pair[0], &pair[1])) {
        return;
    }
    packed.image = pack(job, plan, scene->images[packed.image].name);
    packed.role = role;
    if (packed.image == OSSA_NONE) {
        return;
    }
    for (size_t t = 0; t < 2; t++) {
        ossa_texture none = ossa_texture_make(pair[t].role, OSSA_NONE);
        ossa_scene_set_texture(scene, material, &none);
    }
    ossa_scene_set_texture(scene, material, &packed);
}

static void pack_opacity(packer *job, ossa_material *material) {
    const ossa_texture pair[] = {ossa_material_texture(material, OSSA_TEXTURE_BASE_COLOR),
                                 ossa_material_texture(material, OSSA_TEXTURE_OPACITY)};
    packing plan = {{pair[0].image, pair[1].image, OSSA_NONE}, {0, ALPHA, 0}, false};
    if (pair[1].image != OSSA_NONE) {
        replace(job, material, pair, &plan, OSSA_TEXTURE_BASE_COLOR);
    }
}

static void pack_metal(packer *job, ossa_material *material) {
    ossa_texture rough = ossa_material_texture(material, OSSA_TEXTURE_ROUGHNESS);
    bool glossy = rough.image == OSSA_NONE;
    const ossa_texture pair[] = {glossy ? ossa_material_texture(material, OSSA_TEXTURE_GLOSSINESS)
                                        : rough,
                                 ossa_material_texture(material, OSSA_TEXTURE_METALLIC)};
    packing plan = {{OSSA_NONE, pair[0].image, pair[1].image}, {0, GREEN, BLUE}, glossy};
    if (ossa_material_texture(material, OSSA_TEXTURE_METALLIC_ROUGHNESS).image == OSSA_NONE) {
        replace(job, material, pair, &plan, OSSA_TEXTURE_METALLIC_ROUGHNESS);
    }
}

void ossa_gltf_pack_textures(ossa_gltf_writer *writer) {
    ossa_scene *scene = writer->scene;
    packer job = {.writer = writer};
    job.made = ossa_gltf_scratch(writer, scene->material_count, 2 * sizeof *job.made);
    for (uint32_t m = 0; job.made && m < scene->material_count; m++) {
        pack_opacity(&job, &scene->materials[m]);
        pack_metal(&job, &scene->materials[m]);
    }
}
