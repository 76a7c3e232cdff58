// Motion matching in a character: steering it, keeping it near its capsule, and locking its feet.
#include "character/character.h"

#include "base/options.h"

void ossa_character_steer(ossa_character *character, const ossa_steering *given) {
    ossa_steering steering = ossa_steering_defaults();
    if (ossa_read_options(given, &steering, sizeof steering, NULL) != OSSA_OK) {
        return;
    }
    ossa_character_controls *controls = character->controls;
    ossa_animator_steer(character->archetype->graph, character->animator,
                        &controls->placement.transform, &steering);
    controls->is_tethered = steering.capsule != NULL;
    controls->capsule = steering.capsule ? *steering.capsule : (ossa_vec3){0};
    controls->reach = steering.reach;
}

static bool is_in_leg(const ossa_model *model, const ossa_leg *leg, uint32_t joint) {
    while (joint != OSSA_NONE && joint != leg->limb.root &&
           !(leg->has_foot && joint == leg->foot)) {
        joint = ossa_model_parents(model)[joint];
    }
    return joint != OSSA_NONE;
}

void ossa_pair_matched_feet(ossa_archetype *a) {
    for (uint32_t foot = 0; foot < ossa_graph_match_foot_count(a->graph); foot++) {
        for (uint32_t leg = 0; leg < a->legs.count; leg++) {
            if (is_in_leg(a->model, &a->legs.legs[leg], ossa_graph_match_foot(a->graph, foot))) {
                a->legs_of_matched_feet[foot] = 1U << leg;
            }
        }
    }
}

uint32_t ossa_matched_contacts(const ossa_character *c) {
    uint32_t contacts = 0, planted = ossa_animator_planted_feet(c->archetype->graph, c->animator);
    for (uint32_t foot = 0; foot < OSSA_MAX_MATCH_FEET && planted >> foot != 0; foot++) {
        contacts |= planted >> foot & 1 ? c->archetype->legs_of_matched_feet[foot] : 0;
    }
    return contacts;
}
