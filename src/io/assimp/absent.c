// In a build without assimp its formats are still recognised, so that the message names the cause.
#include "io/formats.h"

static ossa_result refuse(const char *format, ossa_report *report) {
    return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                     "%s needs a build of ossa with OSSA_ASSIMP turned on", format);
}

ossa_result ossa_read_fbx(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    (void)input, (void)scene;
    return refuse("FBX", report);
}

ossa_result ossa_read_collada(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    (void)input, (void)scene;
    return refuse("COLLADA", report);
}

ossa_result ossa_read_obj(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    (void)input, (void)scene;
    return refuse("OBJ", report);
}

ossa_result ossa_read_legacy(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    (void)input, (void)scene;
    return refuse("this format", report);
}
