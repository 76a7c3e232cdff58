// Materials. Each is compared with what its JSON reads as, and only what differs is written.
#include "io/gltf/materials.h"
#include "io/gltf/write.h"

#include <string.h>

typedef struct material_writer {
    ossa_gltf_writer *writer;
    ossa_json *object;
    const ossa_material *material;
    ossa_material old;
} material_writer;

static ossa_json *find_holder(const ossa_json *object, const ossa_gltf_slot *slot) {
    object = ossa_gltf_is_extension(slot) ? ossa_json_member_of(object, "extensions") : object;
    return slot->holder ? ossa_json_member_of(object, slot->holder) : (ossa_json *)object;
}

static void write_slot(const material_writer *job, const ossa_gltf_slot *slot,
                       ossa_texture_role role) {
    ossa_gltf_writer *writer = job->writer;
    ossa_texture texture = ossa_material_texture(job->material, role);
    ossa_texture old = ossa_material_texture(&job->old, role);
    if (texture.image == old.image &&
        (texture.image == OSSA_NONE || memcmp(&texture, &old, sizeof old) == 0)) {
        return;
    }
    if (ossa_gltf_place_of_image(writer, texture.image) == OSSA_NONE) {
        ossa_json_remove(find_holder(job->object, slot), slot->key);
        return;
    }
    ossa_json *holder = ossa_gltf_is_extension(slot)
                            ? ossa_gltf_extension(writer, job->object, slot->holder)
                        : slot->holder ? ossa_gltf_object(writer, job->object, slot->holder)
                                       : job->object;
    ossa_gltf_write_texture(writer, ossa_gltf_object(writer, holder, slot->key), &texture, &old);
}

// Those that glTF has no place for.
static void write_own_textures(const material_writer *job) {
    ossa_gltf_writer *writer = job->writer;
    ossa_json *own = ossa_json_member_of(ossa_json_member_of(job->object, "extras"), "ossa");
    ossa_json_remove(own, "textures");
    for (uint32_t t = 0; t < job->material->texture_count; t++) {
        const ossa_texture *texture = &job->material->textures[t];
        if (texture->role >= OSSA_GLTF_FIRST_OWN_ROLE &&
            writer->image_places[texture->image] != OSSA_NONE) {
            ossa_json *list =
                ossa_gltf_list(writer, ossa_gltf_own(writer, job->object), "textures");
            ossa_json *reference = ossa_gltf_item(writer, list, SIZE_MAX);
            ossa_gltf_set_text(writer, reference, "role",
                               ossa_gltf_own_role_names[texture->role - OSSA_GLTF_FIRST_OWN_ROLE]);
            ossa_gltf_write_texture(writer, reference, texture, NULL);
        }
    }
}

static float to_factor(float value) {
    return ossa_clamp(value, 0, 1);
}

// A new material of the specular workflow also gets the other, for the programs that lack it.
static void write_surface(const material_writer *job, bool is_new) {
    static const float white[] = {1, 1, 1, 1};
    static const ossa_gltf_slot diffuse = {OSSA_GLTF_SPECULAR_GLOSSINESS, "diffuseTexture", NULL};
    ossa_gltf_writer *writer = job->writer;
    const ossa_material *material = job->material;
    const ossa_vec4 *given = &material->base_color;
    const float color[] = {to_factor(given->x), to_factor(given->y), to_factor(given->z),
                           to_factor(given->w)};
    ossa_json *specular = find_holder(job->object, &diffuse);
    if (specular) {
        ossa_gltf_set_floats(writer, specular, "diffuseFactor", 4, color, white);
        if (material->roughness != job->old.roughness) {
            ossa_gltf_set_float(writer, specular, "glossinessFactor",
                                to_factor(1 - material->roughness), 1);
        }
        write_slot(job, &diffuse, OSSA_TEXTURE_BASE_COLOR);
    }
    if (specular && !is_new) {
        return;
    }
    bool was_there = ossa_json_member_of(job->object, OSSA_GLTF_METALLIC_ROUGHNESS) != NULL;
    ossa_json *metal = ossa_gltf_object(writer, job->object, OSSA_GLTF_METALLIC_ROUGHNESS);
    ossa_gltf_set_floats(writer, metal, "baseColorFactor", 4, color, white);
    ossa_gltf_set_float(writer, metal, "metallicFactor", to_factor(material->metallic), 1);
    ossa_gltf_set_float(writer, metal, "roughnessFactor", to_factor(material->roughness), 1);
    write_slot(job, &ossa_gltf_slots[OSSA_TEXTURE_BASE_COLOR], OSSA_TEXTURE_BASE_COLOR);
    if (!was_there) {
        ossa_gltf_trim(job->object, OSSA_GLTF_METALLIC_ROUGHNESS, SIZE_MAX);
    }
}

static void write_emission(const material_writer *job) {
    static const float black[] = {0, 0, 0};
    ossa_vec3 light = job->material->emissive;
    if (memcmp(&light, &job->old.emissive, sizeof light) == 0) {
        return;
    }
    float strength = fmaxf(fmaxf(light.x, light.y), fmaxf(light.z, 1));
    const float color[] = {to_factor(light.x / strength), to_factor(light.y / strength),
                           to_factor(light.z / strength)};
    ossa_gltf_set_floats(job->writer, job->object, "emissiveFactor", 3, color, black);
    ossa_gltf_remove_extension(job->object, OSSA_GLTF_EMISSIVE_STRENGTH);
    if (strength > 1) {
        ossa_gltf_set_float(
            job->writer, ossa_gltf_extension(job->writer, job->object, OSSA_GLTF_EMISSIVE_STRENGTH),
            "emissiveStrength", strength, 1);
    }
}

static void write_mtoon(const material_writer *job) {
    ossa_gltf_writer *writer = job->writer;
    const ossa_mtoon *mtoon = job->material->mtoon;
    if (!mtoon) {
        ossa_gltf_remove_extension(job->object, OSSA_GLTF_MTOON);
    }
    if (!mtoon || (job->old.mtoon && memcmp(mtoon, job->old.mtoon, sizeof *mtoon) == 0)) {
        return;
    }
    ossa_json *object = ossa_gltf_extension(writer, job->object, OSSA_GLTF_MTOON);
    ossa_gltf_set_text(writer, object, "specVersion", "1.0");
    for (const struct ossa_gltf_mtoon_factor *row = ossa_gltf_mtoon_factors; row->key; row++) {
        float values[3];
        memcpy(values, (const uint8_t *)mtoon + row->offset, row->count * sizeof *values);
        if (row->count == 1) {
            ossa_gltf_set_float(writer, object, row->key, values[0], NAN);
        } else {
            ossa_gltf_set_floats(writer, object, row->key, row->count, values, NULL);
        }
    }
    ossa_gltf_set_text(writer, object, "outlineWidthMode",
                       ossa_gltf_outline_names[mtoon->outline_mode]);
    ossa_gltf_set_float(writer, object, "renderQueueOffsetNumber",
                        (float)mtoon->render_queue_offset, 0);
    ossa_gltf_set_bool(writer, object, "transparentWithZWrite", mtoon->transparent_with_z_write,
                       false);
}

static void write_modes(const material_writer *job) {
    ossa_gltf_writer *writer = job->writer;
    const ossa_material *material = job->material;
    if (material->alpha_mode != job->old.alpha_mode) {
        ossa_gltf_set_text(writer, job->object, "alphaMode",
                           ossa_gltf_alpha_names[material->alpha_mode]);
    }
    if (material->alpha_mode == OSSA_ALPHA_MASK) {
        ossa_gltf_set_float(writer, job->object, "alphaCutoff", fmaxf(material->alpha_cutoff, 0),
                            0.5f);
    }
    ossa_gltf_set_bool(writer, job->object, "doubleSided", material->double_sided, false);
    if (material->unlit) {
        ossa_gltf_extension(writer, job->object, OSSA_GLTF_UNLIT);
    } else {
        ossa_gltf_remove_extension(job->object, OSSA_GLTF_UNLIT);
    }
}

static ossa_material read_again(ossa_gltf_writer *writer, const ossa_json *object, uint32_t m) {
    ossa_json_status unheard = {0}; // Loading has given these warnings already.
    ossa_json_cursor root = ossa_json_root(writer->json, &unheard);
    ossa_json_cursor cursor = ossa_json_root(object, &unheard);
    cursor.index = m;
    return ossa_gltf_read_material(&root, &cursor, writer->scene);
}

// New text replaces all the extensions. The parts that have fields are then written again.
static void write_other_extensions(material_writer *job, uint32_t m) {
    const char *text = job->material->extensions;
    if (!text || (job->old.extensions && strcmp(text, job->old.extensions) == 0)) {
        return;
    }
    ossa_json *extensions = ossa_gltf_parse(job->writer, text, "a material's extensions");
    ossa_json_remove(job->object, "extensions");
    for (const char *name = NULL; (name = ossa_json_next_key(extensions, name));) {
        ossa_gltf_extension(job->writer, job->object, name);
        ossa_gltf_set(job->writer, ossa_json_member_of(job->object, "extensions"), name,
                      ossa_json_member_of(extensions, name));
    }
    job->old = read_again(job->writer, job->object, m);
}

static void write_material(ossa_gltf_writer *writer, ossa_json *object, uint32_t m) {
    bool is_new = ossa_json_key_count(object) == 0;
    material_writer job = {writer, object, &writer->scene->materials[m],
                           read_again(writer, object, m)};
    ossa_gltf_set_text(writer, object, "name", job.material->name);
    ossa_gltf_write_extras(writer, object, job.material->extras);
    write_other_extensions(&job, m);
    for (int role = OSSA_TEXTURE_BASE_COLOR + 1; role < OSSA_GLTF_FIRST_OWN_ROLE; role++) {
        write_slot(&job, &ossa_gltf_slots[role], (ossa_texture_role)role);
    }
    write_own_textures(&job);
    write_surface(&job, is_new);
    write_emission(&job);
    write_mtoon(&job);
    write_modes(&job);
}

void ossa_gltf_write_materials(ossa_gltf_writer *writer) {
    ossa_gltf_trim(writer->json, "materials", writer->scene->material_count);
    ossa_json *list = ossa_gltf_list(writer, writer->json, "materials");
    for (uint32_t m = 0; m < writer->scene->material_count && ossa_gltf_writing(writer); m++) {
        write_material(writer, ossa_gltf_item(writer, list, m), m);
    }
}
