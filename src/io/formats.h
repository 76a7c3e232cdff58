// The formats that ossa reads. To add one, write its reader and give it a row in formats.c.
#ifndef OSSA_IO_FORMATS_H
#define OSSA_IO_FORMATS_H

#include "io/input.h"

typedef struct ossa_format {
    const char *signatures[4];  // how a file of the format may begin
    const char *extensions[12]; // decide when no format's signature matches

    // Fills an empty scene, which must not point into the input. The caller validates it.
    ossa_result (*read)(const ossa_input *input, ossa_scene *scene, ossa_report *report);
} ossa_format;

ossa_result ossa_find_format(const ossa_input *input, const ossa_format **format,
                             ossa_report *report);

// Whether the input is a .ossa file, which becomes a model without passing through a scene.
bool ossa_input_is_baked(const ossa_input *input);

ossa_result ossa_read_gltf(const ossa_input *input, ossa_scene *scene, ossa_report *report);
ossa_result ossa_read_bvh(const ossa_input *input, ossa_scene *scene, ossa_report *report);
ossa_result ossa_read_fbx(const ossa_input *input, ossa_scene *scene, ossa_report *report);
ossa_result ossa_read_collada(const ossa_input *input, ossa_scene *scene, ossa_report *report);
ossa_result ossa_read_zae(const ossa_input *input, ossa_scene *scene, ossa_report *report);
ossa_result ossa_read_obj(const ossa_input *input, ossa_scene *scene, ossa_report *report);
ossa_result ossa_read_legacy(const ossa_input *input, ossa_scene *scene, ossa_report *report);

#endif
