// Images. Those that glTF cannot hold become PNG.
#include "author/scene.h"
#include "io/gltf/materials.h"
#include "io/gltf/write.h"
#include "io/image/image.h"

const char *ossa_gltf_image_extension(const ossa_image *image) {
    const struct ossa_gltf_image_extension *row = ossa_gltf_image_extensions;
    while (row->name && !ossa_image_is(image, row->type)) {
        row++;
    }
    return row->name;
}

uint32_t ossa_gltf_place_of_image(const ossa_gltf_writer *writer, uint32_t image) {
    return image == OSSA_NONE ? OSSA_NONE : writer->image_places[image];
}

// Leaves the image empty, with a warning, when it cannot be decoded.
static void convert_to_png(ossa_gltf_writer *writer, uint32_t index) {
    ossa_image *image = &writer->scene->images[index];
    ossa_bitmap bitmap;
    const char *problem = ossa_decode_image(image, &writer->scratch, &bitmap);
    ossa_image png = problem ? (ossa_image){0} : ossa_encode_png(&bitmap, &writer->scratch);
    if (writer->scratch.failed) {
        ossa_gltf_out_of_memory(&writer->root);
    } else if (problem) {
        ossa_warn(writer->status.report,
                  "images[%u]: \"%.100s\" %s, and is left out; save it again as PNG or JPEG", index,
                  image->name, problem);
    }
    image->data = ossa_scene_copy(writer->scene, png.data, png.size, 1);
    image->size = image->data ? png.size : 0;
    ossa_arena_release(&writer->scratch);
}

static void embed(ossa_gltf_writer *writer, ossa_json *object, const ossa_image *image) {
    uint32_t view = ossa_gltf_get_index(object, "bufferView");
    if (view >= writer->source->view_count || writer->views[view].data != image->data ||
        writer->views[view].size != image->size) {
        view = ossa_gltf_add_view(writer, image->data, image->size, OSSA_GLTF_BYTES);
    }
    ossa_json_remove(object, "uri");
    ossa_gltf_set_index(writer, object, "bufferView", view);
    ossa_gltf_set_text(writer, object, "mimeType", ossa_image_type(image->data, image->size));
}

static void mark_used(const ossa_scene *scene, bool *marks, bool mark) {
    for (uint32_t m = 0; m < scene->material_count; m++) {
        const ossa_material *material = &scene->materials[m];
        if (material->image != OSSA_NONE) {
            marks[material->image] = mark;
        }
        for (uint32_t t = 0; t < material->texture_count; t++) {
            marks[material->textures[t].image] = mark;
        }
    }
}

static uint32_t write_image(ossa_gltf_writer *writer, ossa_json *list, uint32_t index,
                            bool from_source) {
    const ossa_image *image = &writer->scene->images[index];
    const char *extension = ossa_gltf_image_extension(image);
    if (image->size > 0 && !extension && !ossa_image_is(image, "image/png") &&
        !ossa_image_is(image, "image/jpeg")) {
        convert_to_png(writer, index);
    }
    if (image->size == 0 && !from_source) {
        return OSSA_NONE;
    }
    uint32_t place = from_source ? index : (uint32_t)ossa_json_length_of(list);
    ossa_json *object = ossa_gltf_item(writer, list, place);
    ossa_gltf_set_text(writer, object, "name", image->name);
    if (image->size > 0) {
        embed(writer, object, image);
    }
    if (extension && !from_source) {
        ossa_gltf_declare(writer, "extensionsUsed", extension, true);
    }
    return place;
}

// The source's images all stay, since any texture may use them; a missing one keeps its URI.
void ossa_gltf_write_images(ossa_gltf_writer *writer) {
    const ossa_scene *scene = writer->scene;
    ossa_json *list = ossa_gltf_list(writer, writer->json, "images");
    uint32_t source_count = ossa_min_u32(writer->source->image_count, writer->given->image_count);
    writer->image_places = ossa_gltf_lasting(writer, scene->image_count, sizeof(uint32_t));
    bool *packed_away = ossa_gltf_lasting(writer, scene->image_count, sizeof *packed_away);
    if (!packed_away) {
        return;
    }
    mark_used(writer->given, packed_away, true);
    mark_used(scene, packed_away, false);
    for (uint32_t i = 0; i < scene->image_count && ossa_gltf_writing(writer); i++) {
        writer->image_places[i] = packed_away[i] && i >= source_count
                                      ? OSSA_NONE
                                      : write_image(writer, list, i, i < source_count);
    }
}
