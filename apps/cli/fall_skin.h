// What a fall needs to know of the posed meshes: where the feet are, and what sticks out.
#ifndef CLI_FALL_SKIN_H
#define CLI_FALL_SKIN_H

#include <ossa/ragdoll.h>

// Toward the faces, edges and corners of a cube.
enum { CLI_PROP_DIRECTIONS = 26 };

// The outermost vertices of the rigid meshes that one body carries.
typedef struct cli_prop {
    uint32_t count;
    ossa_vec3 corners[CLI_PROP_DIRECTIONS];
} cli_prop;

typedef struct cli_fall_skin {
    ossa_bounds bounds; // of the character without its props, or of a bare skeleton's joints
    cli_prop props[OSSA_MAX_BODIES];
} cli_fall_skin;

void cli_survey_skin(const ossa_model *model, const ossa_ragdoll *ragdoll, const ossa_pose *pose,
                     const ossa_matrix *joints, cli_fall_skin *skin);

#endif
