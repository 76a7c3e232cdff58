#include "cli/fall_skin.h"

#include "cli/output.h"
#include <ossa/deform.h>
#include <stdlib.h>

static void add_to_prop(cli_prop *prop, ossa_vec3 point) {
    for (int d = 0; d < CLI_PROP_DIRECTIONS; d++) {
        int cell = d + (d >= 13); // of 3 by 3 by 3, without the middle one
        int x = cell % 3 - 1, y = cell / 3 % 3 - 1, z = cell / 9 - 1;
        ossa_vec3 outward = {(float)x, (float)y, (float)z};
        if (prop->count == 0 ||
            ossa_vec3_dot(ossa_vec3_sub(point, prop->corners[d]), outward) > 0) {
            prop->corners[d] = point;
        }
    }
    prop->count = CLI_PROP_DIRECTIONS;
}

static void drop_repeats(cli_prop *prop) {
    uint32_t kept = 0;
    for (uint32_t c = 0; c < prop->count; c++) {
        uint32_t twin = 0;
        while (twin < kept && ossa_vec3_distance(prop->corners[twin], prop->corners[c]) > 0) {
            twin++;
        }
        if (twin == kept) {
            prop->corners[kept++] = prop->corners[c];
        }
    }
    prop->count = kept;
}

static float height_of(ossa_bounds bounds) {
    return bounds.max.y - bounds.min.y;
}

void cli_survey_skin(const ossa_model *model, const ossa_ragdoll *ragdoll, const ossa_pose *pose,
                     const ossa_matrix *joints, cli_fall_skin *skin) {
    const ossa_context same_everywhere = {.isa = OSSA_ISA_SCALAR};
    ossa_matrix *palette = cli_allocate(ossa_model_slot_count(model), sizeof *palette);
    void *scratch = cli_allocate(ossa_deform_scratch_size(model), 1);
    ossa_write_palette(&same_everywhere, model, joints, palette);
    ossa_deform_job job = ossa_deform_defaults();
    job.palette = palette;
    job.curves = ossa_pose_curves(pose);

    *skin = (cli_fall_skin){.bounds = ossa_bounds_empty()};
    ossa_bounds carried = ossa_bounds_empty();
    for (job.mesh = 0; job.mesh < ossa_model_mesh_count(model); job.mesh++) {
        ossa_mesh_info mesh = ossa_model_mesh(model, job.mesh);
        uint32_t carrier = ossa_ragdoll_body_of_joint(ragdoll, mesh.joint);
        ossa_vec3 *positions = cli_allocate(mesh.vertex_count, sizeof *positions);
        job.positions.data = positions;
        ossa_deform(&same_everywhere, model, &job, scratch);
        for (uint32_t v = 0; v < mesh.vertex_count; v++) {
            if (!mesh.rigid) {
                skin->bounds = ossa_bounds_add_point(skin->bounds, positions[v]);
            } else if (carrier != OSSA_NONE) {
                carried = ossa_bounds_add_point(carried, positions[v]);
                add_to_prop(&skin->props[carrier], positions[v]);
            }
        }
        free(positions);
    }
    free(scratch);
    free(palette);
    for (uint32_t b = 0; b < OSSA_MAX_BODIES; b++) {
        drop_repeats(&skin->props[b]);
    }

    // Rigid meshes that make up most of the height are the character itself, and have bodies.
    ossa_bounds whole = ossa_bounds_union(skin->bounds, carried);
    if (height_of(skin->bounds) < height_of(whole) / 2) {
        *skin = (cli_fall_skin){.bounds = whole};
    }
    bool bare = ossa_bounds_is_empty(whole);
    for (uint32_t joint = 0; bare && joint < ossa_model_joint_count(model); joint++) {
        if (ossa_ragdoll_body_of_joint(ragdoll, joint) != OSSA_NONE) {
            skin->bounds =
                ossa_bounds_add_point(skin->bounds, ossa_matrix_column(&joints[joint], 3));
        }
    }
}
