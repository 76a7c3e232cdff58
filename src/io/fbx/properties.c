// A property is its name, its type, in version 7 a label, its flags, and then its values.
#include "io/fbx/objects.h"

ossa_fbx_values ossa_fbx_open_property(const ossa_fbx_property *property, ossa_text *flags) {
    ossa_fbx_values values = property->fields;
    for (int field = 0; field < (property->labelled ? 3 : 2); field++) {
        ossa_text text = ossa_fbx_take(&values).text;
        if (flags) {
            *flags = text;
        }
    }
    return values;
}

ossa_fbx_properties *ossa_fbx_list(const ossa_fbx_file *file, ossa_fbx_properties *properties) {
    if (properties->listed) {
        return properties;
    }
    properties->listed = true;
    const ossa_fbx_record *labelled = ossa_fbx_child(properties->owner, "Properties70");
    const ossa_fbx_record *list =
        labelled ? labelled : ossa_fbx_child(properties->owner, "Properties60");
    const ossa_fbx_record *first = list ? list->children : NULL;
    size_t count = 0;
    for (const ossa_fbx_record *record = first; record; record = record->next) {
        count++;
    }
    properties->items = OSSA_IMPORT_NEW(file->document.import, ossa_fbx_property, count);
    for (const ossa_fbx_record *record = first; record && properties->items;
         record = record->next) {
        ossa_fbx_property *property = &properties->items[properties->count++];
        property->fields = ossa_fbx_values_of(&file->document, record);
        property->name = ossa_fbx_take(&property->fields).text;
        property->labelled = labelled != NULL;
    }
    return properties;
}

const ossa_fbx_property *ossa_fbx_find_property(const ossa_fbx_file *file,
                                                ossa_fbx_properties *properties, ossa_text name) {
    for (; properties; properties = properties->defaults) {
        if (!ossa_import_spend(file->document.import, ossa_fbx_list(file, properties)->count / 8)) {
            return NULL;
        }
        for (uint32_t p = 0; p < properties->count; p++) {
            if (ossa_text_equals(properties->items[p].name, name)) {
                return &properties->items[p];
            }
        }
    }
    return NULL;
}

ossa_fbx_values ossa_fbx_property_values(const ossa_fbx_file *file, ossa_fbx_properties *properties,
                                         const char *name) {
    const ossa_fbx_property *property =
        ossa_fbx_find_property(file, properties, ossa_text_of(name));
    return property ? ossa_fbx_open_property(property, NULL)
                    : ossa_fbx_values_of(&file->document, NULL);
}

double ossa_fbx_property_number(const ossa_fbx_file *file, ossa_fbx_properties *properties,
                                const char *name, double fallback) {
    ossa_fbx_values values = ossa_fbx_property_values(file, properties, name);
    return ossa_fbx_take_number(&values, fallback);
}

ossa_vec3 ossa_fbx_property_vector(const ossa_fbx_file *file, ossa_fbx_properties *properties,
                                   const char *name, float fallback) {
    ossa_fbx_values values = ossa_fbx_property_values(file, properties, name);
    ossa_vec3 vector;
    vector.x = ossa_to_float(ossa_fbx_take_number(&values, fallback));
    vector.y = ossa_to_float(ossa_fbx_take_number(&values, fallback));
    vector.z = ossa_to_float(ossa_fbx_take_number(&values, fallback));
    return vector;
}
