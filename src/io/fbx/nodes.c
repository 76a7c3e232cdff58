// The hierarchy, in metres, below a root that holds the turn to ossa's axes.
#include "io/fbx/reader.h"

#include <stdio.h>

// The rows are the file's axes that point right, up and to the front.
static ossa_matrix read_axes(ossa_fbx_reader *reader) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    ossa_fbx_file *file = &reader->file;
    ossa_matrix axes = {{{0}}};
    for (int row = 0; row < 3; row++) {
        double axis = ossa_fbx_property_number(file, &file->settings, names[row][0], row);
        double sign = ossa_fbx_property_number(file, &file->settings, names[row][1], 1);
        axes.m[row][axis == 1 ? 1 : axis == 2 ? 2 : 0] = sign < 0 ? -1.0f : 1.0f;
    }
    if (ossa_matrix_determinant(&axes) == 0) {
        OSSA_IMPORT_WARN(reader->import,
                         "GlobalSettings: the axes repeat one another, and are ignored");
        return ossa_matrix_identity();
    }
    return axes;
}

static void read_unit(ossa_fbx_reader *reader) {
    ossa_fbx_file *file = &reader->file;
    double centimetres = ossa_fbx_property_number(file, &file->settings, "UnitScaleFactor", 1);
    reader->unit = ossa_to_float(centimetres / 100);
    if (!(reader->unit > 0) || isinf(reader->unit)) {
        ossa_import_fail(reader->import, OSSA_ERROR_MALFORMED,
                         "GlobalSettings: the UnitScaleFactor is not a positive number");
    }
}

static bool is_camera(const ossa_fbx_object *model) {
    return ossa_text_starts_with(model->subclass, "Camera");
}

// The first model that it is connected to, or the root, or NULL.
static const ossa_fbx_object *parent_of(const ossa_fbx_file *file, const ossa_fbx_object *model) {
    const ossa_fbx_object *root = NULL;
    for (const ossa_fbx_link *link = model->destinations; link; link = link->next) {
        if (link->property.length == 0 && link->object->kind == OSSA_FBX_MODEL) {
            return link->object;
        }
        root = link->object == file->objects ? file->objects : root;
    }
    return root;
}

static ossa_fbx_node *add_node(ossa_fbx_reader *reader, ossa_fbx_object *model,
                               ossa_fbx_node *parent) {
    model->index = reader->node_count;
    ossa_fbx_node *node = &reader->nodes[reader->node_count++];
    *node = (ossa_fbx_node){.model = model, .parent = parent};
    ossa_fbx_read_transform(reader, node);
    if (ossa_text_is(model->subclass, "Camera") || ossa_text_is(model->subclass, "Light")) {
        ossa_import_leave_out(reader->import, is_camera(model) ? "cameras" : "lights");
    }
    return node;
}

// Depth first. `pending` holds, by node, the link to its next child.
static void add_tree(ossa_fbx_reader *reader, ossa_fbx_object *top, const ossa_fbx_object **parents,
                     const ossa_fbx_link **pending) {
    ossa_fbx_node *node = add_node(reader, top, NULL);
    pending[top->index] = top->sources;
    while (node) {
        const ossa_fbx_link *link =
            ossa_fbx_find_link(&reader->file, pending[node->model->index], OSSA_FBX_MODEL);
        if (!link) {
            node = node->parent;
            continue;
        }
        pending[node->model->index] = link->next;
        ossa_fbx_object *child = link->object;
        if (child->index == OSSA_NONE && parents[child - reader->file.objects] == node->model) {
            node = add_node(reader, child, node);
            pending[child->index] = child->sources;
        }
    }
}

// A model that is connected to nothing joins the root, unless it is one of the cameras that
// MotionBuilder and old Blenders write for their own viewports.
static void list_nodes(ossa_fbx_reader *reader) {
    ossa_fbx_file *file = &reader->file;
    ossa_import *import = reader->import;
    const ossa_fbx_object **parents =
        OSSA_SCRATCH_NEW(import, const ossa_fbx_object *, file->object_count);
    size_t model_count = 0;
    for (uint32_t o = 0; parents && o < file->object_count; o++) {
        if (file->objects[o].kind == OSSA_FBX_MODEL) {
            parents[o] = parent_of(file, &file->objects[o]);
            model_count++;
        }
    }
    const ossa_fbx_link **pending = OSSA_SCRATCH_NEW(import, const ossa_fbx_link *, model_count);
    reader->nodes = OSSA_IMPORT_NEW(import, ossa_fbx_node, model_count);
    OSSA_FBX_EACH_SOURCE(link, file, file->objects, OSSA_FBX_MODEL) {
        if (link->object->index == OSSA_NONE &&
            parents[link->object - file->objects] == file->objects) {
            add_tree(reader, link->object, parents, pending);
        }
    }
    for (uint32_t o = 0; o < file->object_count && ossa_import_ok(import); o++) {
        ossa_fbx_object *model = &file->objects[o];
        if (model->kind == OSSA_FBX_MODEL && !parents[o] &&
            (!is_camera(model) || ossa_fbx_first_source(file, model, OSSA_FBX_MODEL))) {
            add_tree(reader, model, parents, pending);
        }
    }
    for (uint32_t o = 0; o < file->object_count && ossa_import_ok(import); o++) {
        const ossa_fbx_object *model = &file->objects[o];
        if (parents[o] && model->index == OSSA_NONE) {
            ossa_fbx_fail(&file->document, model->record->name,
                          "the parents of \"%s\" go round in a circle", model->name);
        }
    }
    ossa_import_clear_scratch(import);
}

static uint32_t add_to_scene(ossa_fbx_reader *reader, const ossa_fbx_node *node, bool holder,
                             uint32_t parent) {
    char holder_name[256];
    snprintf(holder_name, sizeof holder_name, "%.240s_scale", holder ? node->model->name : "");
    ossa_scene_node added = ossa_scene_node_defaults();
    added.name = holder ? holder_name : node->model->name;
    added.parent = parent;
    ossa_signal motion = ossa_fbx_motion(reader, node, holder, true);
    if (motion.evaluate) {
        motion.evaluate(motion.user, 0, &added.rest);
    }
    ossa_import_clear_scratch(reader->import);
    return ossa_scene_add_node(reader->import->scene, &added);
}

void ossa_fbx_add_nodes(ossa_fbx_reader *reader) {
    ossa_matrix axes = read_axes(reader);
    ossa_add_root(reader->import, &axes);
    read_unit(reader);
    list_nodes(reader);
    ossa_fbx_plan_inheritance(reader);
    for (uint32_t n = 0; n < reader->node_count && ossa_import_ok(reader->import); n++) {
        ossa_fbx_node *node = &reader->nodes[n];
        uint32_t parent = !node->parent                                 ? 0
                          : node->inheritance == OSSA_FBX_INHERIT_WHOLE ? node->parent->holder
                                                                        : node->parent->joint;
        node->joint = add_to_scene(reader, node, false, parent);
        node->holder = node->split ? add_to_scene(reader, node, true, node->joint) : node->joint;
    }
}
