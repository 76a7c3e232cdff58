// Names what a glTF file has and a baked model lacks.
#include "io/gltf/read.h"

#include <string.h>

static void report_count(ossa_report *report, const char *place, size_t count, const char *what) {
    if (count > 0) {
        ossa_warn(report, "%s: %zu %s left out of the baked file", place, count, what);
    }
}

static void report_extensions(const ossa_json *root, ossa_report *report) {
    static const char *const kept[] = {
        "KHR_materials_",   "KHR_texture_",          "EXT_texture_webp",      "EXT_texture_avif",
        "MSFT_texture_dds", "KHR_mesh_quantization", "KHR_animation_pointer", "KHR_node_visibility",
        "KHR_draco_",       "KHR_meshopt_",          "EXT_meshopt_",          "VRMC_materials_",
        "VRMC_springBone",  "VRMC_node_constraint",  "GODOT_single_root",     NULL};
    static const char *const looked_into[] = {"VRMC_vrm", NULL};
    OSSA_GLTF_EACH (item, root, "extensionsUsed") {
        const char *name = ossa_json_string_of(item);
        bool is_vrm = name && (strcmp(name, "VRM") == 0 || ossa_gltf_has_prefix(name, looked_into));
        if (name && !is_vrm &&
            (!ossa_gltf_has_prefix(name, kept) || strcmp(name, "KHR_materials_variants") == 0)) {
            ossa_warn(report, "extensionsUsed: %.100s is left out of the baked file", name);
        }
    }
}

static void report_vrm(const ossa_json *root, const char *name, ossa_report *report) {
    static const char *const kept[] = {"specVersion",
                                       "exporterVersion",
                                       "humanoid",
                                       "secondaryAnimation",
                                       "materialProperties",
                                       "blendShapeMaster",
                                       "expressions",
                                       "lookAt",
                                       NULL};
    const ossa_json *vrm = ossa_gltf_find_extension(root, name);
    for (const char *key = NULL; (key = ossa_json_next_key(vrm, key));) {
        if (!ossa_gltf_has_prefix(key, kept)) {
            ossa_warn(report, "extensions.%s.%.64s: is left out of the baked file", name, key);
        }
    }
}

static size_t count_extras(const ossa_json *owner, const char *list) {
    size_t count = 0;
    OSSA_GLTF_EACH (item, owner, list) {
        const ossa_json *extras = ossa_json_member_of(item, "extras");
        count += ossa_json_key_count(extras) > (ossa_json_member_of(extras, "targetNames") != NULL);
    }
    return count;
}

static void report_meshes(const ossa_scene *scene, const ossa_json *root, ossa_report *report) {
    size_t hidden = 0, lines = 0,
           extras = count_extras(root, "scenes") + count_extras(root, "skins");
    for (uint32_t n = 0; n < scene->node_count; n++) {
        hidden += scene->nodes[n].hidden && scene->nodes[n].mesh != OSSA_NONE;
    }
    OSSA_GLTF_EACH (mesh, root, "meshes") {
        extras += count_extras(mesh, "primitives");
        OSSA_GLTF_EACH (primitive, mesh, "primitives") {
            uint32_t mode = ossa_gltf_get_index(primitive, "mode");
            lines += mode > OSSA_GLTF_POINTS && mode < OSSA_GLTF_TRIANGLES;
        }
    }
    report_count(report, "nodes", hidden, "with a hidden mesh have it");
    report_count(report, "meshes", lines, "primitives keep their points, but have their lines");
    report_count(report, "extras", extras, "of scenes, skins or primitives are");
}

void ossa_scene_report_unbaked(ossa_scene *scene, ossa_report *report) {
    const ossa_gltf_document *document = ossa_gltf_document_of(scene);
    if (!document) {
        return;
    }
    const ossa_json *root = document->json;
    size_t cameras = ossa_json_length_of(ossa_json_member_of(root, "cameras"));
    report_count(report, "cameras", cameras, cameras == 1 ? "is" : "are");
    report_meshes(scene, root, report);
    report_extensions(root, report);
    report_vrm(root, "VRM", report);
    report_vrm(root, "VRMC_vrm", report);
    report_vrm(root, "VRMC_vrm_animation", report);
}
