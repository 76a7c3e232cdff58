// The seven elements that list faces, as one list of polygons.
#include "io/collada/reader.h"

typedef struct face_reader {
    const ossa_collada_document *document;
    ossa_arena *scratch;
    ossa_collada_values points;
    uint32_t point_offset;
    ossa_collada_polygons read;
} face_reader;

// The tuples of one <p> or <h>.
typedef struct run {
    uint32_t first, count;
} run;

bool ossa_collada_holds_faces(const ossa_xml *element) {
    static const char *const names[] = {"triangles", "polylist", "polygons",  "tristrips",
                                        "trifans",   "lines",    "linestrips"};
    for (size_t n = 0; n < OSSA_COUNT_OF(names); n++) {
        if (ossa_xml_is(element, names[n])) {
            return true;
        }
    }
    return false;
}

static run read_run(face_reader *faces, const ossa_xml *list) {
    ossa_collada_indices *numbers = &faces->read.numbers;
    uint32_t size = faces->read.tuple_size, first = numbers->count / size;
    ossa_collada_read_indices(faces->document, list, numbers);
    if (numbers->count % size != 0) {
        ossa_collada_fail(faces->document, list,
                          "its indices do not come in groups of %u, one for each input", size);
    }
    return (run){first, numbers->count / size - first};
}

static void add_corner(face_reader *faces, uint32_t tuple) {
    OSSA_LIST_ADD(faces->scratch, faces->read.corners, tuple);
}

static void end_face(face_reader *faces) {
    OSSA_LIST_ADD(faces->scratch, faces->read.starts, faces->read.corners.count);
}

static void add_corners(face_reader *faces, uint32_t first, uint32_t count) {
    for (uint32_t c = 0; c < count; c++) {
        add_corner(faces, first + c);
    }
}

static void add_face(face_reader *faces, uint32_t first, uint32_t count) {
    add_corners(faces, first, count);
    end_face(faces);
}

static void read_polylist(face_reader *faces, const ossa_xml *element, run all) {
    ossa_collada_indices sizes = {0};
    ossa_collada_read_indices(faces->document, ossa_xml_child(element, "vcount"), &sizes);
    for (uint32_t f = 0; f < sizes.count; f++) {
        if (sizes.items[f] > all.count) {
            ossa_collada_fail(faces->document, element, "its indices end within face %u", f);
            return;
        }
        add_face(faces, all.first, sizes.items[f]);
        all = (run){all.first + sizes.items[f], all.count - sizes.items[f]};
    }
}

// Lines keep their vertices, as faces of one corner.
static void read_list(face_reader *faces, const ossa_xml *element, run all) {
    bool strip = ossa_xml_is(element, "tristrips");
    if (ossa_xml_is(element, "polylist")) {
        read_polylist(faces, element, all);
    } else if (ossa_xml_is(element, "polygons")) {
        add_face(faces, all.first, all.count);
    } else if (strip || ossa_xml_is(element, "trifans")) {
        for (uint32_t c = 2; c < all.count; c++) {
            uint32_t swap = strip ? c % 2 : 0;
            add_corner(faces, strip ? all.first + c - 2 + swap : all.first);
            add_corner(faces, all.first + c - 1 - swap);
            add_face(faces, all.first + c, 1);
        }
    } else {
        uint32_t size = ossa_xml_is(element, "triangles") ? 3 : 1;
        for (uint32_t c = 0; c + size <= all.count; c += size) {
            add_face(faces, all.first + c, size);
        }
    }
}

static ossa_vec3 point_of(const face_reader *faces, uint32_t tuple) {
    uint32_t point =
        faces->read.numbers.items[(size_t)tuple * faces->read.tuple_size + faces->point_offset];
    return point < faces->points.count ? ((const ossa_vec3 *)faces->points.numbers)[point]
                                       : ossa_vec3_make(0, 0, 0);
}

static ossa_vec3 normal_of(const face_reader *faces, run ring) {
    ossa_vec3 sum = {0, 0, 0}, origin = point_of(faces, ring.first);
    for (uint32_t c = ring.first + 2; c < ring.first + ring.count; c++) {
        sum = ossa_vec3_add(sum, ossa_vec3_cross(ossa_vec3_sub(point_of(faces, c - 1), origin),
                                                 ossa_vec3_sub(point_of(faces, c), origin)));
    }
    return sum;
}

// The face that starts at corner `start` takes a detour round the hole, against its own sense,
// from where the two are nearest.
static void join_hole(face_reader *faces, uint32_t start, run outline, run hole) {
    ossa_collada_indices *corners = &faces->read.corners;
    uint32_t end = corners->count, from = start, to = 0;
    if (!ossa_import_spend(faces->document->import, (uint64_t)(end - start) * hole.count * 2)) {
        return;
    }
    float nearest = INFINITY;
    for (uint32_t c = start; c < end; c++) {
        for (uint32_t h = 0; h < hole.count; h++) {
            float distance = ossa_vec3_distance(point_of(faces, corners->items[c]),
                                                point_of(faces, hole.first + h));
            if (distance < nearest) {
                nearest = distance, from = c, to = h;
            }
        }
    }
    add_corners(faces, 0, hole.count + 2);
    if (faces->scratch->failed) {
        return;
    }
    bool reverse = ossa_vec3_dot(normal_of(faces, outline), normal_of(faces, hole)) > 0;
    memmove(corners->items + from + hole.count + 2, corners->items + from,
            (end - from) * sizeof *corners->items);
    for (uint32_t h = 0; h <= hole.count; h++) {
        corners->items[from + 1 + h] =
            hole.first + (reverse ? to + hole.count - h : to + h) % hole.count;
    }
}

static void read_holed_face(face_reader *faces, const ossa_xml *holed) {
    uint32_t start = faces->read.corners.count;
    run outline = read_run(faces, ossa_xml_child(holed, "p"));
    add_corners(faces, outline.first, outline.count);
    OSSA_XML_EACH(list, holed, "h") {
        run hole = read_run(faces, list);
        if (outline.count >= 3 && hole.count >= 3) {
            join_hole(faces, start, outline, hole);
        }
    }
    end_face(faces);
}

ossa_collada_polygons ossa_collada_read_faces(const ossa_collada_document *document,
                                              const ossa_xml *element, ossa_collada_values points,
                                              uint32_t point_offset) {
    face_reader faces = {
        document, &document->import->scratch, points, point_offset, {.tuple_size = 1}};
    OSSA_XML_EACH(input, element, "input") {
        faces.read.tuple_size =
            ossa_max_u32(faces.read.tuple_size, ossa_collada_count(input, "offset", 0) + 1);
    }
    end_face(&faces);
    for (const ossa_xml *child = element->children; child && ossa_import_ok(document->import);
         child = child->next) {
        if (ossa_xml_is(child, "p")) {
            read_list(&faces, element, read_run(&faces, child));
        } else if (ossa_xml_is(child, "ph")) {
            read_holed_face(&faces, child);
        }
    }
    return faces.read;
}
