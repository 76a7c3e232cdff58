// The character's meshes and the worn ones, as one list to draw.
#include "character/character.h"

#include "base/check.h"
#include <string.h>

uint32_t ossa_character_mesh_count(const ossa_character *character) {
    return character->archetype->mesh_count;
}

ossa_character_mesh_info ossa_character_mesh(const ossa_character *character, uint32_t mesh) {
    const ossa_archetype *a = character->archetype;
    OSSA_CHECK_INDEX("mesh", mesh, a->mesh_count);
    if (mesh >= a->mesh_count) {
        return (ossa_character_mesh_info){0};
    }
    const ossa_outfit_part *part = &a->parts[a->meshes[mesh].part];
    return (ossa_character_mesh_info){part->model, character->shown.palette + part->first_slot,
                                      character->shown.curves + part->first_curve,
                                      a->meshes[mesh].mesh, character->hidden[mesh]};
}

ossa_mesh_names ossa_name_mesh(const ossa_character *character, uint32_t mesh) {
    ossa_character_mesh_info own = ossa_character_mesh(character, mesh);
    ossa_mesh_info info = ossa_model_mesh(own.model, own.mesh);
    return (ossa_mesh_names){info.name, ossa_model_joint(own.model, info.joint).name};
}

bool ossa_hide_mesh(ossa_character *character, ossa_mesh_names names) {
    bool found = false;
    for (uint32_t m = 0; m < character->archetype->mesh_count; m++) {
        ossa_mesh_names own = ossa_name_mesh(character, m);
        if (strcmp(own.mesh, names.mesh) == 0 && strcmp(own.node, names.node) == 0) {
            character->hidden[m] = found = true;
        }
    }
    return found;
}

bool ossa_character_show(ossa_character *character, const char *name, bool shown) {
    bool found = false;
    for (uint32_t m = 0; *name && m < character->archetype->mesh_count; m++) {
        ossa_mesh_names own = ossa_name_mesh(character, m);
        if (strcmp(own.mesh, name) == 0 || strcmp(own.node, name) == 0) {
            character->hidden[m] = !shown;
            found = true;
        }
    }
    return found;
}

ossa_skinned_mesh ossa_character_skin(ossa_character *character, uint32_t mesh) {
    ossa_character_mesh_info own = ossa_character_mesh(character, mesh);
    if (!own.model || own.hidden) {
        return (ossa_skinned_mesh){0};
    }
    ossa_archetype *a = character->archetype;
    ossa_mesh_info info = ossa_model_mesh(own.model, own.mesh);
    ossa_deform_job job = ossa_deform_defaults();
    job.mesh = own.mesh;
    job.palette = own.palette;
    job.curves = own.curves;
    job.positions.data = a->vertices;
    job.normals.data = a->vertices + info.vertex_count;
    ossa_deform(&a->context, own.model, &job, a->scratch);
    return (ossa_skinned_mesh){job.positions.data, job.normals.data,  info.uvs,
                               info.indices,       info.vertex_count, info.triangle_count};
}
