// Validates and reads the skins section.
#include "asset/skeleton.h"
#include "base/check.h"

// Every slot is its joint's first, or else is the next of the others.
static bool lists_every_slot(const ossa_model *model, ossa_section section) {
    const ossa_baked_skins *root = (const ossa_baked_skins *)section.data;
    if (root->first_slots.count != ossa_model_joint_count(model) ||
        !OSSA_SPAN_FITS(section, uint32_t, root->first_slots) ||
        !OSSA_SPAN_FITS(section, uint32_t, root->other_slots)) {
        return false;
    }
    const uint32_t *joints = OSSA_SPAN_DATA(root, uint32_t, root->joints);
    const uint32_t *firsts = OSSA_SPAN_DATA(root, uint32_t, root->first_slots);
    const uint32_t *others = OSSA_SPAN_DATA(root, uint32_t, root->other_slots);
    bool valid = true;
    for (uint32_t j = 0; j < root->first_slots.count; j++) {
        valid = valid && (firsts[j] == OSSA_NONE ||
                          (firsts[j] < root->joints.count && joints[firsts[j]] == j));
    }
    uint32_t listed = 0;
    for (uint32_t slot = 0; slot < root->joints.count; slot++) {
        valid = valid && (firsts[joints[slot]] == slot ||
                          (listed < root->other_slots.count && others[listed++] == slot));
    }
    return valid && listed == root->other_slots.count;
}

ossa_result ossa_open_skins(ossa_model *model, ossa_section section, ossa_report *report) {
    const ossa_baked_skins *root = (const ossa_baked_skins *)section.data;
    if (section.size < sizeof *root || root->joints.count != root->inverse_binds.count ||
        !OSSA_SPAN_FITS(section, ossa_baked_skin, root->skins) ||
        !OSSA_SPAN_FITS(section, uint32_t, root->joints) ||
        !OSSA_SPAN_FITS(section, ossa_matrix, root->inverse_binds)) {
        return OSSA_CORRUPT(report, "the skins' arrays do not fit their section");
    }
    const ossa_baked_skin *skins = OSSA_SPAN_DATA(root, ossa_baked_skin, root->skins);
    uint32_t next_slot = 0;
    for (uint32_t s = 0; s < root->skins.count; s++) {
        if (!ossa_text_fits(section, skins[s].name) || skins[s].first_slot != next_slot ||
            skins[s].slot_count == 0 || skins[s].slot_count > OSSA_MAX_SKIN_SLOTS ||
            skins[s].slot_count > root->joints.count - next_slot) {
            return OSSA_CORRUPT(report, "skin %u has a bad name or range of slots", s);
        }
        next_slot += skins[s].slot_count;
    }
    const uint32_t *joints = OSSA_SPAN_DATA(root, uint32_t, root->joints);
    for (uint32_t slot = 0; slot < root->joints.count; slot++) {
        if (slot >= next_slot || joints[slot] >= ossa_model_joint_count(model)) {
            return OSSA_CORRUPT(report, "slot %u has no skin or no joint", slot);
        }
    }
    if (!lists_every_slot(model, section)) {
        return OSSA_CORRUPT(report, "the joints' slots do not match the slots' joints");
    }
    model->skins = root;
    return OSSA_OK;
}

uint32_t ossa_model_skin_count(const ossa_model *model) {
    return model->skins->skins.count;
}

ossa_skin_info ossa_model_skin(const ossa_model *model, uint32_t skin) {
    const ossa_baked_skins *root = model->skins;
    OSSA_CHECK_INDEX("skin", skin, root->skins.count);
    if (skin >= root->skins.count) {
        return (ossa_skin_info){0};
    }
    const ossa_baked_skin *baked = OSSA_SPAN_DATA(root, ossa_baked_skin, root->skins) + skin;
    return (ossa_skin_info){
        .name = OSSA_SPAN_DATA(root, char, baked->name),
        .first_slot = baked->first_slot,
        .slot_count = baked->slot_count,
        .joints = OSSA_SPAN_DATA(root, uint32_t, root->joints) + baked->first_slot,
        .inverse_binds =
            OSSA_SPAN_DATA(root, ossa_matrix, root->inverse_binds) + baked->first_slot};
}

uint32_t ossa_model_slot_count(const ossa_model *model) {
    return model->skins->joints.count;
}
