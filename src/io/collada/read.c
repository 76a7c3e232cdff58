// COLLADA 1.4 and 1.5: XML, then the document's references, then a scene.
#include "io/collada/reader.h"
#include "io/formats.h"

static void read_space(ossa_collada_reader *reader) {
    static const ossa_matrix x_up = {{{0, -1, 0, 0}, {1, 0, 0, 0}, {0, 0, 1, 0}}};
    static const ossa_matrix y_up = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    static const ossa_matrix z_up = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    const ossa_xml *asset = ossa_xml_child(reader->document.root, "asset");
    const ossa_xml *unit = ossa_xml_child(asset, "unit");
    const char *up = ossa_xml_text(ossa_xml_child(asset, "up_axis"));
    ossa_add_root(reader->import, strcmp(up, "Z_UP") == 0   ? &z_up
                                  : strcmp(up, "X_UP") == 0 ? &x_up
                                                            : &y_up);
    reader->unit = ossa_to_float(
        ossa_collada_number(unit, "meter", ossa_xml_attribute(unit, "meter")[0] ? 0 : 1));
    if (unit && (!(reader->unit > 0) || isinf(reader->unit))) {
        ossa_collada_fail(&reader->document, unit, "its meter is not a positive number");
    }
}

static bool differs(const ossa_xml *own, const ossa_xml *whole) {
    const ossa_xml *unit = ossa_xml_child(own, "unit"), *up = ossa_xml_child(own, "up_axis");
    const char *whole_up = ossa_xml_text(ossa_xml_child(whole, "up_axis"));
    return (unit && ossa_collada_number(unit, "meter", 1) !=
                        ossa_collada_number(ossa_xml_child(whole, "unit"), "meter", 1)) ||
           (up && strcmp(ossa_xml_text(up), whole_up[0] ? whole_up : "Y_UP") != 0);
}

static void note_own_spaces(ossa_collada_reader *reader) {
    const ossa_xml *root = reader->document.root, *whole = ossa_xml_child(root, "asset");
    for (const ossa_xml *element = root; element; element = ossa_xml_following(element, root)) {
        if (ossa_xml_is(element, "asset") && differs(element, whole)) {
            ossa_import_leave_out(reader->import,
                                  "units and up axes that are not the whole file's");
        }
    }
}

static void note_libraries(ossa_collada_reader *reader) {
    const ossa_xml *root = reader->document.root;
    OSSA_XML_EACH(model, ossa_xml_child(root, "library_physics_models"), "physics_model") {
        ossa_import_leave_out(reader->import, "physics models");
    }
    OSSA_XML_EACH(model, ossa_xml_child(root, "library_kinematics_models"), "kinematics_model") {
        ossa_import_leave_out(reader->import, "kinematics models");
    }
}

static void read_file(ossa_import *import) {
    static void (*const stages[])(ossa_collada_reader *) = {read_space,
                                                            ossa_collada_list_nodes,
                                                            ossa_collada_list_clips,
                                                            ossa_collada_add_nodes,
                                                            ossa_collada_add_meshes,
                                                            ossa_collada_add_clips,
                                                            note_own_spaces,
                                                            note_libraries};
    ossa_collada_reader reader = {.import = import, .document = ossa_collada_open(import)};
    for (size_t s = 0; s < OSSA_COUNT_OF(stages) && ossa_import_ok(import); s++) {
        stages[s](&reader);
    }
}

ossa_result ossa_read_collada(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    return ossa_import_run(input, scene, report, read_file);
}
