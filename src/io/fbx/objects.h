// The second stage: the file's objects, their properties, and the connections between them.
#ifndef OSSA_IO_FBX_OBJECTS_H
#define OSSA_IO_FBX_OBJECTS_H

#include "io/common/lookup.h"
#include "io/fbx/syntax.h"

typedef enum ossa_fbx_kind {
    OSSA_FBX_OTHER,
    OSSA_FBX_MODEL, // a node
    OSSA_FBX_MESH,
    OSSA_FBX_SKIN,
    OSSA_FBX_CLUSTER, // one joint of a skin
    OSSA_FBX_BLEND_SHAPE,
    OSSA_FBX_BLEND_CHANNEL, // one weight of a blend shape
    OSSA_FBX_SHAPE,
    OSSA_FBX_BIND_POSE,
    OSSA_FBX_MATERIAL,
    OSSA_FBX_TEXTURE,
    OSSA_FBX_VIDEO, // an image
    OSSA_FBX_STACK, // a take
    OSSA_FBX_LAYER,
    OSSA_FBX_CURVE_NODE, // up to four curves of one property
    OSSA_FBX_CURVE
} ossa_fbx_kind;

typedef struct ossa_fbx_property {
    ossa_text name;
    ossa_fbx_values fields; // those after its name
    bool labelled;
} ossa_fbx_property;

// Its values. `flags` may be NULL.
ossa_fbx_values ossa_fbx_open_property(const ossa_fbx_property *property, ossa_text *flags);

typedef struct ossa_fbx_properties {
    const ossa_fbx_record *owner;
    struct ossa_fbx_properties *defaults; // the template of its class, or NULL
    bool listed;                          // they are listed when first asked for
    uint32_t count;
    ossa_fbx_property *items;
} ossa_fbx_properties;

typedef struct ossa_fbx_link {
    struct ossa_fbx_object *object; // at the other end
    ossa_text property;             // of the destination; empty for the object itself
    struct ossa_fbx_link *next;     // in the file's order
} ossa_fbx_link;

typedef struct ossa_fbx_object {
    ossa_fbx_kind kind;
    const ossa_fbx_record *record;
    const char *name;
    ossa_text subclass;
    ossa_fbx_properties properties;
    ossa_fbx_link *sources, *destinations; // what is connected to it, and what it is connected to
    uint32_t index; // what it became: a model's node, or a material; OSSA_NONE until then
    struct ossa_fbx_binding *bindings; // what animates it in the selected take
} ossa_fbx_object;

typedef struct ossa_fbx_file {
    ossa_fbx_document document;
    ossa_fbx_properties settings;
    uint32_t object_count;
    ossa_fbx_object *objects; // the first is the scene's root
    ossa_lookup by_id;
} ossa_fbx_file;

// Fills in a file whose document has been parsed.
void ossa_fbx_read_objects(ossa_fbx_file *file);

// The object that the next value refers to, or NULL.
ossa_fbx_object *ossa_fbx_take_object(const ossa_fbx_file *file, ossa_fbx_values *values);

// The first link from this one on whose object is of that kind, or NULL.
const ossa_fbx_link *ossa_fbx_find_link(const ossa_fbx_file *file, const ossa_fbx_link *link,
                                        ossa_fbx_kind kind);

#define OSSA_FBX_EACH_SOURCE(link, file, object, kind)                                             \
    for (const ossa_fbx_link *(link) = ossa_fbx_find_link(file, (object)->sources, kind); (link);  \
         (link) = ossa_fbx_find_link(file, (link)->next, kind))

ossa_fbx_object *ossa_fbx_first_source(const ossa_fbx_file *file, const ossa_fbx_object *object,
                                       ossa_fbx_kind kind);

// Lists them, if that has not been done.
ossa_fbx_properties *ossa_fbx_list(const ossa_fbx_file *file, ossa_fbx_properties *properties);

// The object's own property, or else its template's, or else NULL.
const ossa_fbx_property *ossa_fbx_find_property(const ossa_fbx_file *file,
                                                ossa_fbx_properties *properties, ossa_text name);

// No values when there is no such property.
ossa_fbx_values ossa_fbx_property_values(const ossa_fbx_file *file, ossa_fbx_properties *properties,
                                         const char *name);
double ossa_fbx_property_number(const ossa_fbx_file *file, ossa_fbx_properties *properties,
                                const char *name, double fallback);
ossa_vec3 ossa_fbx_property_vector(const ossa_fbx_file *file, ossa_fbx_properties *properties,
                                   const char *name, float fallback);

#endif
