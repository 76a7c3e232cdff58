// A <mesh>: its points, and each list of faces with the inputs that its corners index.
#include "io/collada/reader.h"

typedef struct part_reader {
    const ossa_collada_document *document;
    ossa_collada_polygons polygons;
    OSSA_LIST(ossa_layer) layers;
} part_reader;

static uint32_t *indices_at(const part_reader *part, uint32_t offset) {
    const ossa_collada_polygons *polygons = &part->polygons;
    ossa_import *import = part->document->import;
    uint32_t *indices = ossa_import_spend(import, polygons->corners.count)
                            ? OSSA_SCRATCH_NEW(import, uint32_t, polygons->corners.count)
                            : NULL;
    for (uint32_t c = 0; indices && c < polygons->corners.count; c++) {
        indices[c] = polygons->numbers
                         .items[(size_t)polygons->corners.items[c] * polygons->tuple_size + offset];
    }
    return indices;
}

static void read_layer(part_reader *part, const ossa_xml *input, uint32_t offset) {
    const char *semantic = ossa_xml_attribute(input, "semantic");
    ossa_layer layer = {0};
    if (strcmp(semantic, "NORMAL") == 0) {
        layer.kind = OSSA_LAYER_NORMAL;
    } else if (strcmp(semantic, "TEXCOORD") == 0) {
        layer.kind = OSSA_LAYER_UV;
    } else if (strcmp(semantic, "COLOR") == 0) {
        layer.kind = OSSA_LAYER_COLOR;
    } else {
        return;
    }
    const ossa_xml *source = ossa_collada_follow(part->document, input, "source", "source");
    ossa_collada_values values = ossa_collada_read_source(part->document, source, layer.kind,
                                                          layer.kind == OSSA_LAYER_COLOR ? 1 : 0);
    layer.values = values.numbers;
    layer.value_count = values.count;
    layer.indices = indices_at(part, offset);
    OSSA_LIST_ADD(&part->document->import->scratch, part->layers, layer);
}

// The inputs of <vertices> share the index of the VERTEX input.
static ossa_faces read_part(const ossa_collada_document *document, const ossa_xml *element,
                            ossa_collada_values points, uint32_t first_point) {
    uint32_t point_offset = ossa_collada_count(ossa_collada_input(element, "VERTEX"), "offset", 0);
    part_reader part = {.document = document,
                        .polygons =
                            ossa_collada_read_faces(document, element, points, point_offset)};
    uint32_t *corner_points = indices_at(&part, point_offset);
    for (uint32_t c = 0; corner_points && c < part.polygons.corners.count; c++) {
        if (corner_points[c] >= points.count) {
            ossa_collada_fail(document, element, "it uses vertex %d, but there are %u",
                              (int32_t)corner_points[c], points.count);
            break;
        }
        corner_points[c] += first_point;
    }
    OSSA_XML_EACH(input, element, "input") {
        read_layer(&part, input, ossa_collada_count(input, "offset", 0));
    }
    OSSA_XML_EACH(input, ossa_xml_child(element->parent, "vertices"), "input") {
        read_layer(&part, input, point_offset);
    }
    return (ossa_faces){.count =
                            ossa_import_ok(document->import) ? part.polygons.starts.count - 1 : 0,
                        .starts = part.polygons.starts.items,
                        .points = corner_points,
                        .layer_count = part.layers.count,
                        .layers = part.layers.items};
}

void ossa_collada_read_geometry(ossa_collada_reader *reader, const ossa_xml *geometry,
                                const ossa_xml *instance, ossa_collada_geometry *read) {
    const ossa_collada_document *document = &reader->document;
    ossa_import *import = reader->import;
    const ossa_xml *mesh = ossa_xml_child(geometry, "mesh");
    if (!mesh) {
        ossa_import_leave_out(import, "splines, hulls and solids");
        return;
    }
    const ossa_xml *positions = ossa_collada_input(ossa_xml_child(mesh, "vertices"), "POSITION");
    ossa_collada_values points =
        ossa_collada_read_source(document, ossa_collada_source_of(document, positions), 3, 0);
    uint32_t first_point = read->points.count;
    for (uint32_t p = 0; p < points.count; p++) {
        OSSA_LIST_ADD(&import->scratch, read->points, ((const ossa_vec3 *)points.numbers)[p]);
    }
    for (const ossa_xml *child = mesh->children; child && ossa_import_spend(import, 64);
         child = child->next) {
        if (ossa_collada_holds_faces(child)) {
            ossa_faces faces = read_part(document, child, points, first_point);
            faces.material = instance && faces.count > 0
                                 ? ossa_collada_material(reader, instance, child)
                                 : OSSA_NONE;
            OSSA_LIST_ADD(&import->scratch, read->parts, faces);
        }
    }
}
