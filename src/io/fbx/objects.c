// An object's values are its id, its name and its subclass. Version 6 has no ids, and refers to
// objects by their names.
#include "io/fbx/objects.h"

// The first row that fits decides. A subclass of NULL fits all.
static const struct object_class {
    const char *class, *subclass;
    ossa_fbx_kind kind;
    const char *left_out;
} classes[] = {
    {"AnimationCurve", NULL, OSSA_FBX_CURVE, NULL},
    {"AnimationCurveNode", NULL, OSSA_FBX_CURVE_NODE, NULL},
    {"AnimationLayer", NULL, OSSA_FBX_LAYER, NULL},
    {"AnimationStack", NULL, OSSA_FBX_STACK, NULL},
    {"Model", NULL, OSSA_FBX_MODEL, NULL},
    {"Geometry", "Mesh", OSSA_FBX_MESH, NULL},
    {"Geometry", "Shape", OSSA_FBX_SHAPE, NULL},
    {"Geometry", NULL, OSSA_FBX_OTHER, "NURBS, patches and lines"},
    {"Deformer", "Skin", OSSA_FBX_SKIN, NULL},
    {"Deformer", "Cluster", OSSA_FBX_CLUSTER, NULL},
    {"Deformer", "BlendShape", OSSA_FBX_BLEND_SHAPE, NULL},
    {"Deformer", "BlendShapeChannel", OSSA_FBX_BLEND_CHANNEL, NULL},
    {"Deformer", "VertexCacheDeformer", OSSA_FBX_OTHER, "vertex caches"},
    {"Pose", "BindPose", OSSA_FBX_BIND_POSE, NULL},
    {"Material", NULL, OSSA_FBX_MATERIAL, NULL},
    {"Texture", NULL, OSSA_FBX_TEXTURE, NULL},
    {"LayeredTexture", NULL, OSSA_FBX_TEXTURE, NULL},
    {"Video", NULL, OSSA_FBX_VIDEO, NULL},
    {"Constraint", NULL, OSSA_FBX_OTHER, "constraints"},
    {"Audio", NULL, OSSA_FBX_OTHER, "sounds"},
};

typedef struct object_reader {
    ossa_fbx_file *file;
    ossa_import *import;
    ossa_fbx_properties *templates; // by class
} object_reader;

static uint64_t id_of(ossa_fbx_value value) {
    return value.kind == OSSA_FBX_STRING ? ossa_key_of_text(value.text)
                                         : (uint64_t)value.number.integer;
}

ossa_fbx_object *ossa_fbx_take_object(const ossa_fbx_file *file, ossa_fbx_values *values) {
    ossa_fbx_value value = ossa_fbx_take(values);
    uint32_t index = ossa_lookup_find(&file->by_id, id_of(value));
    return value.kind == OSSA_FBX_END || index == OSSA_NONE ? NULL : &file->objects[index];
}

// The binary form writes "name\0\1Class", and the text form "Class::name".
static ossa_text without_class(const ossa_fbx_document *document, ossa_text name) {
    for (size_t at = 0; at + 1 < name.length; at++) {
        if (document->binary && name.start[at] == 0) {
            return (ossa_text){name.start, at};
        }
        if (!document->binary && name.start[at] == ':' && name.start[at + 1] == ':') {
            return (ossa_text){name.start + at + 2, name.length - at - 2};
        }
    }
    return name;
}

static void classify(const object_reader *reader, ossa_fbx_object *object) {
    for (size_t c = 0; c < OSSA_COUNT_OF(classes); c++) {
        if (ossa_text_is(ossa_fbx_name(object->record), classes[c].class) &&
            (!classes[c].subclass || ossa_text_is(object->subclass, classes[c].subclass))) {
            object->kind = classes[c].kind;
            object->properties.defaults = reader->templates[c].owner ? &reader->templates[c] : NULL;
            if (classes[c].left_out) {
                ossa_import_leave_out(reader->import, classes[c].left_out);
            }
            return;
        }
    }
}

static void read_object(const object_reader *reader, const ossa_fbx_record *record) {
    ossa_fbx_file *file = reader->file;
    ossa_fbx_values values = ossa_fbx_values_of(&file->document, record);
    ossa_fbx_value id = ossa_fbx_take(&values);
    ossa_text name = id.kind == OSSA_FBX_STRING ? id.text : ossa_fbx_take(&values).text;
    ossa_fbx_object object = {.record = record,
                              .subclass = ossa_fbx_take(&values).text,
                              .properties = {.owner = record},
                              .index = OSSA_NONE};
    classify(reader, &object);
    if (object.kind == OSSA_FBX_OTHER || id.kind == OSSA_FBX_END) {
        return;
    }
    object.name = ossa_fbx_copy_string(&file->document, without_class(&file->document, name));
    if (ossa_lookup_find(&file->by_id, id_of(id)) != OSSA_NONE) {
        OSSA_IMPORT_WARN(reader->import,
                         "%.*s \"%s\" has the id of an earlier object, and is left out",
                         OSSA_TEXT_SHOWN(ossa_fbx_name(record)), object.name);
        return;
    }
    ossa_lookup_add(&file->by_id, &reader->import->arena, id_of(id), file->object_count);
    file->objects[file->object_count++] = object;
}

static void read_templates(const object_reader *reader) {
    const ossa_fbx_document *document = &reader->file->document;
    OSSA_FBX_EACH(type, ossa_fbx_child(&document->root, "Definitions"), "ObjectType") {
        ossa_fbx_values values = ossa_fbx_values_of(document, type);
        ossa_text class = ossa_fbx_take(&values).text;
        for (size_t c = 0; c < OSSA_COUNT_OF(classes); c++) {
            if (ossa_text_is(class, classes[c].class)) {
                reader->templates[c].owner = ossa_fbx_child(type, "PropertyTemplate");
            }
        }
    }
}

// Version 6 calls the root "Model::Scene".
static void add_root(const object_reader *reader) {
    static const char binary_name[] = "Scene\0\1Model";
    ossa_fbx_file *file = reader->file;
    ossa_text name = file->document.binary ? (ossa_text){binary_name, sizeof binary_name - 1}
                                           : ossa_text_of("Model::Scene");
    file->objects[file->object_count++] = (ossa_fbx_object){.name = "", .index = OSSA_NONE};
    ossa_lookup_add(&file->by_id, &reader->import->arena, 0, 0);
    ossa_lookup_add(&file->by_id, &reader->import->arena, ossa_key_of_text(name), 0);
}

// The type says which ends are properties, such as "OP" for an object to a property.
static void read_connection(const object_reader *reader, const ossa_fbx_record *record) {
    ossa_fbx_values values = ossa_fbx_values_of(&reader->file->document, record);
    ossa_text type = ossa_fbx_take(&values).text;
    if (!ossa_text_is(type, "OO") && !ossa_text_is(type, "OP")) {
        return;
    }
    ossa_fbx_object *source = ossa_fbx_take_object(reader->file, &values);
    ossa_fbx_object *destination = ossa_fbx_take_object(reader->file, &values);
    ossa_text property = ossa_text_is(type, "OP") ? ossa_fbx_take(&values).text : (ossa_text){0};
    ossa_fbx_link *links =
        source && destination ? OSSA_IMPORT_NEW(reader->import, ossa_fbx_link, 2) : NULL;
    if (links) {
        links[0] = (ossa_fbx_link){source, property, destination->sources};
        links[1] = (ossa_fbx_link){destination, property, source->destinations};
        destination->sources = &links[0];
        source->destinations = &links[1];
    }
}

static ossa_fbx_link *reversed(ossa_fbx_link *link) {
    ossa_fbx_link *first = NULL;
    while (link) {
        ossa_fbx_link *next = link->next;
        link->next = first;
        first = link;
        link = next;
    }
    return first;
}

static const ossa_fbx_record *find_section(const ossa_fbx_document *document, const char *name) {
    const ossa_fbx_record *section = ossa_fbx_child(&document->root, name);
    if (!section) {
        ossa_import_fail(document->import, OSSA_ERROR_MALFORMED,
                         "there is no %s section: the file is cut short, or is not FBX", name);
    }
    return section;
}

void ossa_fbx_read_objects(ossa_fbx_file *file) {
    object_reader reader = {file, file->document.import, NULL};
    const ossa_fbx_record *objects = find_section(&file->document, "Objects");
    const ossa_fbx_record *connections = find_section(&file->document, "Connections");
    size_t count = 1;
    for (const ossa_fbx_record *record = objects ? objects->children : NULL; record;
         record = record->next) {
        count++;
    }
    file->objects = OSSA_IMPORT_NEW(reader.import, ossa_fbx_object, count);
    reader.templates = OSSA_IMPORT_NEW(reader.import, ossa_fbx_properties, OSSA_COUNT_OF(classes));
    if (!objects || !connections || !ossa_import_ok(reader.import)) {
        return;
    }
    const ossa_fbx_record *settings = ossa_fbx_child(&file->document.root, "GlobalSettings");
    file->settings.owner = settings ? settings : ossa_fbx_child(objects, "GlobalSettings");
    read_templates(&reader);
    add_root(&reader);
    for (const ossa_fbx_record *record = objects->children; record; record = record->next) {
        read_object(&reader, record);
    }
    for (const ossa_fbx_record *record = connections->children; record; record = record->next) {
        read_connection(&reader, record);
    }
    for (uint32_t o = 0; o < file->object_count; o++) {
        file->objects[o].sources = reversed(file->objects[o].sources);
        file->objects[o].destinations = reversed(file->objects[o].destinations);
    }
}

// Connections may repeat, so that nested walks multiply. A failure ends them all.
const ossa_fbx_link *ossa_fbx_find_link(const ossa_fbx_file *file, const ossa_fbx_link *link,
                                        ossa_fbx_kind kind) {
    uint64_t steps = 32;
    for (; link && link->object->kind != kind; link = link->next) {
        steps++;
    }
    return ossa_import_spend(file->document.import, steps) ? link : NULL;
}

ossa_fbx_object *ossa_fbx_first_source(const ossa_fbx_file *file, const ossa_fbx_object *object,
                                       ossa_fbx_kind kind) {
    const ossa_fbx_link *link = ossa_fbx_find_link(file, object->sources, kind);
    return link ? link->object : NULL;
}
