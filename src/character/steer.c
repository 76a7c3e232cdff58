// Motion matching in a character: steering it, keeping it near its capsule, and locking its feet.
#include "character/character.h"

#include "base/options.h"
#include "play/root_motion.h"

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

static ossa_vec3 rest_place(const ossa_model *model, uint32_t joint) {
    ossa_matrix rest = ossa_sample_joint_matrix(model, NULL, 0, joint);
    return ossa_matrix_column(&rest, 3);
}

// A retargeted biped has other names, but each foot is on the same side.
static void pair_by_side(ossa_archetype *a) {
    ossa_vec3 feet = ossa_vec3_sub(ossa_graph_match_foot_place(a->graph, 0),
                                   ossa_graph_match_foot_place(a->graph, 1));
    ossa_vec3 across = ossa_vec3_sub(rest_place(a->model, a->legs.legs[0].limb.root),
                                     rest_place(a->model, a->legs.legs[1].limb.root));
    float agreement = ossa_vec3_dot(feet, across);
    a->legs_of_matched_feet[0] = agreement > 0 ? 1 : 2;
    a->legs_of_matched_feet[1] = agreement > 0 ? 2 : 1;
}

void ossa_pair_matched_feet(ossa_archetype *a) {
    if (a->legs.count == 2 && ossa_graph_match_foot_count(a->graph) == 2 &&
        ossa_graph_match_foot(a->graph, 0) == OSSA_NONE) {
        pair_by_side(a);
    }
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
