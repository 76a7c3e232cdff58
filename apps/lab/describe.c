// Tells the host what a model holds, a call for each thing, so that it knows no struct's layout.
#include "lab/character.h"

LAB_IMPORT(void, on_model, const void *bytes, size_t size, const ossa_bounds *rest_bounds);
LAB_IMPORT(void, on_joint, const char *name, uint32_t parent);
LAB_IMPORT(void, on_slot, uint32_t joint);
LAB_IMPORT(void, on_curve, const char *name, uint32_t joint);
LAB_IMPORT(void, on_clip, const char *name, float duration);
LAB_IMPORT(void, on_image, const char *type, const uint8_t *data, size_t size);
LAB_IMPORT(void, on_material, const ossa_vec4 *color, uint32_t image, ossa_texture_wrap wrap_u,
           ossa_texture_wrap wrap_v, ossa_alpha_mode alpha_mode, float alpha_cutoff, float metallic,
           float roughness, bool double_sided);

// Its material is the one told last.
LAB_IMPORT(void, on_mesh, const char *name, uint32_t vertex_count, uint32_t triangle_count,
           uint32_t max_influences, const uint32_t *indices, const uint32_t *source_vertices,
           const ossa_vec2 *uvs, const uint8_t *colors, const ossa_vec3 *positions,
           const ossa_vec3 *normals);

static void describe_meshes(const lab_character *c) {
    for (uint32_t m = 0; m < ossa_model_mesh_count(c->model); m++) {
        ossa_mesh_info mesh = ossa_model_mesh(c->model, m);
        ossa_material look = ossa_model_material(c->model, mesh.material);
        lab_on_material(&look.base_color, look.image, look.wrap_u, look.wrap_v, look.alpha_mode,
                        look.alpha_cutoff, look.metallic, look.roughness, look.double_sided);
        lab_on_mesh(mesh.name, mesh.vertex_count, mesh.triangle_count, mesh.max_influences,
                    mesh.indices, mesh.source_vertices, mesh.uvs, mesh.colors,
                    c->positions + mesh.vertex_offset, c->normals + mesh.vertex_offset);
        ossa_skin_info skin = ossa_model_skin(c->model, mesh.skin);
        for (uint32_t slot = 0; !mesh.rigid && slot < skin.slot_count; slot++) {
            lab_on_slot(skin.joints[slot]);
        }
    }
}

LAB_EXPORT(void, describe, const lab_character *c) {
    const ossa_model *model = c->model;
    size_t size;
    const void *bytes = ossa_model_bytes(model, &size);
    ossa_bounds bounds = ossa_model_rest_bounds(model);
    lab_on_model(bytes, size, &bounds);
    for (uint32_t j = 0; j < ossa_model_joint_count(model); j++) {
        ossa_joint_info joint = ossa_model_joint(model, j);
        lab_on_joint(joint.name, joint.parent);
    }
    for (uint32_t i = 0; i < ossa_model_curve_count(model); i++) {
        ossa_curve_info curve = ossa_model_curve(model, i);
        lab_on_curve(curve.name, curve.joint);
    }
    for (uint32_t i = 0; i < ossa_model_clip_count(model); i++) {
        ossa_clip_info clip = ossa_clip_describe(ossa_model_clip(model, i));
        lab_on_clip(clip.name, clip.duration);
    }
    for (uint32_t i = 0; i < ossa_model_image_count(model); i++) {
        ossa_image image = ossa_model_image(model, i);
        lab_on_image(image.mime_type, image.data, image.size);
    }
    describe_meshes(c);
}

// Writes max_influences for each vertex, with joints in place of slots.
LAB_EXPORT(void, read_influences, const lab_character *c, uint32_t index, ossa_influence *rows) {
    ossa_mesh_info mesh = ossa_model_mesh(c->model, index);
    const uint32_t *joints = ossa_model_skin(c->model, mesh.skin).joints;
    for (uint32_t v = 0; v < mesh.vertex_count; v++, rows += mesh.max_influences) {
        ossa_mesh_read_influences(c->model, index, v, rows, mesh.max_influences);
        for (uint32_t i = 0; i < mesh.max_influences; i++) {
            rows[i].slot = joints[rows[i].slot];
        }
    }
}
