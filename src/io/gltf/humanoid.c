// The table of a humanoid's bones. It is read from VRM 0.x, VRM 1.0, a VRM animation, or ossa's own
// extras. It is written to the last, since VRM's own extension needs a licence and an author.
#include "io/gltf/extensions.h"
#include "io/gltf/write.h"
#include <ossa/humanoid.h>
#include <stdio.h>
#include <string.h>

enum { NAME_CAPACITY = 32, BONE_COUNT = 4 + 2 * (8 + 5 * 3) };

// Each of a humanoid's fields, with VRM's name for it.
typedef struct bone_list {
    struct bone {
        char name[NAME_CAPACITY];
        uint32_t *node;
    } bones[BONE_COUNT];
    size_t count;
} bone_list;

static void add(bone_list *list, uint32_t *node, const char *side, const char *part,
                const char *piece) {
    struct bone *bone = &list->bones[list->count++];
    snprintf(bone->name, sizeof bone->name, "%s%s%s", side, part, piece);
    bone->node = node;
}

static void list_side(bone_list *list, ossa_humanoid_side *side, const char *name, bool version_0) {
    static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    static const char *const pieces[] = {"Proximal", "Intermediate", "Distal"};
    static const char *const thumb_pieces[] = {"Metacarpal", "Proximal", "Distal"};
    add(list, &side->shoulder, name, "Shoulder", "");
    add(list, &side->upper_arm, name, "UpperArm", "");
    add(list, &side->lower_arm, name, "LowerArm", "");
    add(list, &side->hand, name, "Hand", "");
    add(list, &side->upper_leg, name, "UpperLeg", "");
    add(list, &side->lower_leg, name, "LowerLeg", "");
    add(list, &side->foot, name, "Foot", "");
    add(list, &side->toes, name, "Toes", "");
    for (size_t f = 0; f < 5; f++) {
        for (size_t p = 0; p < 3; p++) {
            add(list, &side->fingers[f][p], name, fingers[f],
                f == 0 && !version_0 ? thumb_pieces[p] : pieces[p]);
        }
    }
}

static void list_bones(bone_list *list, ossa_humanoid *humanoid, bool version_0) {
    list->count = 0;
    add(list, &humanoid->hips, "", "hips", "");
    add(list, &humanoid->chest, "", "upperChest", "");
    add(list, &humanoid->neck, "", "neck", "");
    add(list, &humanoid->head, "", "head", "");
    list_side(list, &humanoid->sides[0], "left", version_0);
    list_side(list, &humanoid->sides[1], "right", version_0);
}

// Exporters write -1 for a bone that the model lacks.
static uint32_t node_of(const ossa_json_cursor *bone, const ossa_scene *scene) {
    const ossa_json *node = ossa_json_member(bone, "node").value;
    return !node || ossa_json_number_of(node) < 0 ? OSSA_NONE : ossa_gltf_read_node(bone, scene);
}

// The table is a list in VRM 0.x, and otherwise an object.
static uint32_t find_bone(const ossa_json_cursor *table, const ossa_scene *scene,
                          const char *name) {
    if (ossa_json_type_of(table->value) != OSSA_JSON_ARRAY) {
        ossa_json_cursor bone = ossa_json_member(table, name);
        return node_of(&bone, scene);
    }
    for (uint32_t b = 0; b < table->count; b++) {
        ossa_json_cursor bone = ossa_json_item(table, b);
        if (strcmp(ossa_json_text(&bone, "bone", ""), name) == 0) {
            return node_of(&bone, scene);
        }
    }
    return OSSA_NONE;
}

uint32_t ossa_gltf_find_bone(const ossa_json_cursor *vrm, const ossa_scene *scene,
                             const char *name) {
    ossa_json_cursor description = ossa_json_member(vrm, "humanoid");
    ossa_json_cursor table = ossa_json_member(&description, "humanBones");
    return find_bone(&table, scene, name);
}

static void read_table(const ossa_json_cursor *table, ossa_scene *scene, bool version_0) {
    static const char *const lower_spine[] = {"chest", "spine"};
    ossa_humanoid humanoid = ossa_humanoid_defaults();
    bone_list list;
    list_bones(&list, &humanoid, version_0);
    for (size_t b = 0; b < list.count; b++) {
        *list.bones[b].node = find_bone(table, scene, list.bones[b].name);
    }
    for (size_t s = 0; s < OSSA_COUNT_OF(lower_spine) && humanoid.chest == OSSA_NONE; s++) {
        humanoid.chest = find_bone(table, scene, lower_spine[s]);
    }
    if (ossa_gltf_ok(table)) {
        ossa_scene_set_attachment(
            scene, &(ossa_attachment){OSSA_HUMANOID_TAG, 1, &humanoid, sizeof humanoid});
    }
}

void ossa_gltf_read_humanoid(const ossa_json_cursor *root, ossa_scene *scene) {
    ossa_json_cursor extensions = ossa_json_member(root, "extensions");
    const ossa_json_cursor owners[] = {ossa_gltf_own_extras(root),
                                       ossa_json_member(&extensions, "VRMC_vrm"),
                                       ossa_json_member(&extensions, OSSA_GLTF_VRM_ANIMATION),
                                       ossa_json_member(&extensions, "VRM")};
    for (size_t o = 0; o < OSSA_COUNT_OF(owners); o++) {
        ossa_json_cursor description = ossa_json_member(&owners[o], "humanoid");
        ossa_json_cursor table = ossa_json_member(&description, "humanBones");
        if (table.value) {
            read_table(&table, scene, o + 1 == OSSA_COUNT_OF(owners));
            return;
        }
    }
}

void ossa_gltf_write_humanoid(ossa_gltf_writer *writer, const ossa_attachment *attachment) {
    ossa_humanoid humanoid;
    if (attachment->version != 1 || attachment->size != sizeof humanoid) {
        ossa_gltf_write_opaque_attachment(writer, attachment);
        return;
    }
    memcpy(&humanoid, attachment->data, sizeof humanoid);
    bone_list list;
    list_bones(&list, &humanoid, false);
    ossa_json *description =
        ossa_gltf_object(writer, ossa_gltf_own(writer, writer->json), "humanoid");
    ossa_json *table =
        ossa_gltf_set(writer, description, "humanBones", ossa_gltf_make(writer, OSSA_JSON_OBJECT));
    for (const struct bone *bone = list.bones; bone < list.bones + list.count; bone++) {
        if (*bone->node != OSSA_NONE) {
            ossa_gltf_write_node(writer, ossa_gltf_object(writer, table, bone->name), *bone->node,
                                 "the humanoid");
        }
    }
}
