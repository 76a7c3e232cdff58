// From a model back to an editable scene, so that a baked file is as good an input as any.
#include "author/unbake/unbake.h"

#include "author/unbake/originals.h"
#include <ossa/bake.h>

static uint32_t node_of(const ossa_model *model, uint32_t joint) {
    return joint == OSSA_NONE ? OSSA_NONE : ossa_model_joint(model, joint).node;
}

static void add_nodes(const ossa_model *model, ossa_scene *scene) {
    for (uint32_t n = 0; n < ossa_model_joint_count(model); n++) {
        ossa_joint_info joint = ossa_model_joint(model, ossa_model_joint_of_node(model, n));
        ossa_scene_node node = ossa_scene_node_defaults();
        node.name = joint.name;
        node.parent = node_of(model, joint.parent);
        node.rest = joint.rest;
        node.extras =
            ossa_model_extras(model, OSSA_EXTRAS_OF_JOINT, ossa_model_joint_of_node(model, n));
        ossa_scene_add_node(scene, &node);
    }
}

// The skins of rigid meshes come last, and baking makes them anew.
static void add_skins(const ossa_model *model, ossa_scene *scene, ossa_arena *arena) {
    uint32_t first_rigid = ossa_model_skin_count(model), used = 0;
    for (uint32_t m = 0; m < ossa_model_mesh_count(model); m++) {
        ossa_mesh_info mesh = ossa_model_mesh(model, m);
        first_rigid = mesh.rigid ? ossa_min_u32(first_rigid, mesh.skin) : first_rigid;
        used = mesh.rigid ? used : ossa_max_u32(used, mesh.skin + 1);
    }
    for (uint32_t s = 0; s < ossa_max_u32(first_rigid, used); s++) {
        ossa_skin_info skin = ossa_model_skin(model, s);
        uint32_t *nodes = OSSA_ARENA_NEW(arena, uint32_t, skin.slot_count);
        for (uint32_t slot = 0; nodes && slot < skin.slot_count; slot++) {
            nodes[slot] = node_of(model, skin.joints[slot]);
        }
        ossa_scene_add_skin(
            scene, &(ossa_scene_skin){skin.name, skin.slot_count, nodes, skin.inverse_binds});
    }
}

static void add_materials_and_attachments(const ossa_model *model, ossa_scene *scene) {
    for (uint32_t i = 0; i < ossa_model_image_count(model); i++) {
        ossa_image image = ossa_model_image(model, i);
        ossa_scene_add_image(scene, &image);
    }
    for (uint32_t m = 0; m < ossa_model_material_count(model); m++) {
        ossa_material material = ossa_model_material(model, m);
        ossa_scene_add_material(scene, &material);
    }
    for (uint32_t a = 0; a < ossa_model_attachment_count(model); a++) {
        ossa_attachment attachment = ossa_model_attachment(model, a);
        ossa_scene_set_attachment(scene, &attachment);
    }
}

// The runs of the model's meshes and curves that one joint has.
typedef struct holdings {
    uint32_t first_mesh, mesh_count;
    uint32_t first_curve, curve_count;
} holdings;

// A clip-only file has morphs but no geometry, and so gives a mesh without primitives.
static void add_mesh(const ossa_model *model, uint32_t joint, holdings held, ossa_scene *scene,
                     ossa_arena *arena) {
    const char **names = OSSA_ARENA_NEW(arena, const char *, held.curve_count);
    float *weights = OSSA_ARENA_NEW(arena, float, held.curve_count);
    ossa_scene_mesh mesh = {.name = ossa_model_mesh(model, held.first_mesh).name,
                            .primitive_count = held.mesh_count,
                            .primitives =
                                OSSA_ARENA_NEW(arena, ossa_scene_primitive, held.mesh_count),
                            .morph_count = held.curve_count,
                            .morph_names = names,
                            .morph_weights = weights};
    mesh.extras =
        held.mesh_count ? ossa_model_extras(model, OSSA_EXTRAS_OF_MESH, held.first_mesh) : NULL;
    ossa_scene_node *node = &scene->nodes[node_of(model, joint)];
    for (uint32_t c = 0; c < held.curve_count && !arena->failed; c++) {
        names[c] = ossa_model_curve(model, held.first_curve + c).name;
        weights[c] = ossa_model_curve(model, held.first_curve + c).rest;
    }
    for (uint32_t m = 0; m < held.mesh_count && !arena->failed; m++) {
        ossa_mesh_info info = ossa_model_mesh(model, held.first_mesh + m);
        mesh.primitives[m] = ossa_unbake_primitive(model, held.first_mesh + m, arena);
        node->skin = info.rigid ? node->skin : info.skin;
    }
    node->mesh = arena->failed ? OSSA_NONE : ossa_scene_add_mesh(scene, &mesh);
}

static void extend_run(uint32_t *first, uint32_t *count, uint32_t index) {
    *first = *count == 0 ? index : *first;
    *count += index == *first + *count;
}

static void add_meshes_and_curves(const ossa_model *model, ossa_scene *scene, ossa_arena *arena) {
    holdings *held = OSSA_ARENA_NEW(arena, holdings, scene->node_count);
    for (uint32_t m = 0; held && m < ossa_model_mesh_count(model); m++) {
        holdings *own = &held[ossa_model_mesh(model, m).joint];
        extend_run(&own->first_mesh, &own->mesh_count, m);
    }
    for (uint32_t c = 0; held && c < ossa_model_curve_count(model); c++) {
        ossa_curve_info curve = ossa_model_curve(model, c);
        if (curve.joint == OSSA_NONE) {
            ossa_scene_add_curve(scene, &(ossa_scene_curve){curve.name, curve.rest});
        } else {
            extend_run(&held[curve.joint].first_curve, &held[curve.joint].curve_count, c);
        }
    }
    for (uint32_t n = 0; held && n < scene->node_count && !arena->failed; n++) {
        uint32_t joint = ossa_model_joint_of_node(model, n);
        ossa_arena working = {.allocator = arena->allocator};
        if (held[joint].mesh_count + held[joint].curve_count > 0) {
            add_mesh(model, joint, held[joint], scene, &working);
        }
        arena->failed = working.failed;
        ossa_arena_release(&working);
    }
}

static const char *copy_extras(const ossa_model *model, ossa_extras_owner owner, uint32_t index,
                               ossa_scene *scene) {
    const char *text = ossa_model_extras(model, owner, index);
    return text ? ossa_scene_copy_text(scene, text) : NULL;
}

static ossa_result fill(const ossa_model *model, ossa_scene *scene, ossa_arena *arena,
                        ossa_report *report) {
    add_nodes(model, scene);
    OSSA_TRY(ossa_scene_status(scene, report));
    add_skins(model, scene, arena);
    add_materials_and_attachments(model, scene);
    add_meshes_and_curves(model, scene, arena);
    if (arena->failed) {
        return OSSA_OUT_OF_MEMORY(report);
    }
    OSSA_TRY(ossa_scene_status(scene, report));
    OSSA_TRY(ossa_unbake_clips(model, scene, report));
    scene->extras = copy_extras(model, OSSA_EXTRAS_OF_MODEL, 0, scene);
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        scene->clips[c].extras = copy_extras(model, OSSA_EXTRAS_OF_CLIP, c, scene);
    }
    OSSA_TRY(ossa_scene_validate(scene, report));
    ossa_keep_originals(scene, model);
    return ossa_scene_status(scene, report);
}

ossa_result ossa_scene_from_model(const ossa_model *model, const ossa_allocator *allocator,
                                  ossa_scene **scene, ossa_report *report) {
    OSSA_TRY(ossa_scene_create(allocator, scene, report));
    ossa_arena arena = {.allocator = ossa_scene_allocator(*scene)};
    ossa_result result = fill(model, *scene, &arena, report);
    ossa_arena_release(&arena);
    if (result != OSSA_OK) {
        ossa_scene_destroy(*scene);
        *scene = NULL;
    }
    return result;
}
