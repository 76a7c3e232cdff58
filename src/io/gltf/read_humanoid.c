// The table of a humanoid's bones, from VRM 0.x (VRM.humanoid) and VRM 1.0 (VRMC_vrm.humanoid).
#include "io/gltf/extensions.h"
#include <ossa/humanoid.h>
#include <stdio.h>
#include <string.h>

typedef struct bone_table {
    ossa_json_cursor bones; // a list in VRM 0.x, and an object in 1.0
    uint32_t node_count;
} bone_table;

// Exporters write -1 for a bone that the model lacks.
static uint32_t node_of(const bone_table *table, const ossa_json_cursor *bone) {
    bool absent = ossa_json_float(bone, "node", -1) < 0;
    return absent ? OSSA_NONE : ossa_json_index(bone, "node", table->node_count);
}

static uint32_t find_bone(const bone_table *table, const char *side, const char *part,
                          const char *piece) {
    char name[32];
    snprintf(name, sizeof name, "%s%s%s", side, part, piece);
    if (ossa_json_type_of(table->bones.value) != OSSA_JSON_ARRAY) {
        ossa_json_cursor bone = ossa_json_member(&table->bones, name);
        return node_of(table, &bone);
    }
    for (uint32_t b = 0; b < table->bones.count; b++) {
        ossa_json_cursor bone = ossa_json_item(&table->bones, b);
        if (strcmp(ossa_json_text(&bone, "bone", ""), name) == 0) {
            return node_of(table, &bone);
        }
    }
    return OSSA_NONE;
}

static ossa_humanoid_side read_side(const bone_table *table, const char *name, bool version_1) {
    static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    static const char *const pieces[] = {"Proximal", "Intermediate", "Distal"};
    static const char *const thumb_pieces[] = {"Metacarpal", "Proximal", "Distal"};
    ossa_humanoid_side side = {.shoulder = find_bone(table, name, "Shoulder", ""),
                               .upper_arm = find_bone(table, name, "UpperArm", ""),
                               .lower_arm = find_bone(table, name, "LowerArm", ""),
                               .hand = find_bone(table, name, "Hand", ""),
                               .upper_leg = find_bone(table, name, "UpperLeg", ""),
                               .lower_leg = find_bone(table, name, "LowerLeg", ""),
                               .foot = find_bone(table, name, "Foot", ""),
                               .toes = find_bone(table, name, "Toes", "")};
    for (size_t f = 0; f < 5; f++) {
        for (size_t p = 0; p < 3; p++) {
            const char *piece = f == 0 && version_1 ? thumb_pieces[p] : pieces[p];
            side.fingers[f][p] = find_bone(table, name, fingers[f], piece);
        }
    }
    return side;
}

void ossa_gltf_read_humanoid(const ossa_json_cursor *root, ossa_scene *scene) {
    static const char *const spine[] = {"upperChest", "chest", "spine"};
    ossa_json_cursor extensions = ossa_json_member(root, "extensions");
    bool version_1 = ossa_json_has(&extensions, "VRMC_vrm");
    ossa_json_cursor vrm = ossa_json_member(&extensions, version_1 ? "VRMC_vrm" : "VRM");
    ossa_json_cursor description = ossa_json_member(&vrm, "humanoid");
    if (!ossa_json_has(&description, "humanBones")) {
        return;
    }
    bone_table table = {version_1 ? ossa_json_member(&description, "humanBones")
                                  : ossa_json_array(&description, "humanBones"),
                        scene->node_count};
    ossa_humanoid humanoid = {
        .hips = find_bone(&table, "", "hips", ""),
        .chest = OSSA_NONE,
        .neck = find_bone(&table, "", "neck", ""),
        .head = find_bone(&table, "", "head", ""),
        .sides = {read_side(&table, "left", version_1), read_side(&table, "right", version_1)}};
    for (size_t s = 0; s < OSSA_COUNT_OF(spine) && humanoid.chest == OSSA_NONE; s++) {
        humanoid.chest = find_bone(&table, "", spine[s], "");
    }
    if (root->status->result == OSSA_OK) {
        ossa_scene_set_attachment(
            scene, &(ossa_attachment){OSSA_HUMANOID_TAG, 1, &humanoid, sizeof humanoid});
    }
}
