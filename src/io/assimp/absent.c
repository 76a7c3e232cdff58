// In a build without assimp its formats are still recognised, so that the message names the cause.
#include "io/formats.h"

ossa_result ossa_read_legacy(const ossa_input *input, ossa_scene *scene, ossa_report *report) {
    (void)input, (void)scene;
    return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                     "this format needs a build of ossa with OSSA_ASSIMP turned on");
}
