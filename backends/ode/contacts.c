// What a character's bodies touch: each other, the world, and rays.
#include "character.h"

enum { MAX_CONTACTS = 4 };

uint32_t ossa_ode_body_of_geom(const ossa_ode_character *character, dGeomID geom) {
    for (uint32_t b = 0; b < character->count; b++) {
        if (character->limbs[b].geom == geom) {
            return b;
        }
    }
    return OSSA_NONE;
}

static bool overlap(const ossa_ode_character *character, uint32_t a, uint32_t b) {
    dContactGeom contact;
    return dCollide(character->limbs[a].geom, character->limbs[b].geom, 1, &contact,
                    sizeof contact) > 0;
}

// Animation pays no heed to shapes. Those that it left inside each other would fly apart.
void ossa_ode_find_tangles(ossa_ode_character *character) {
    for (uint32_t a = 0; a < character->count; a++) {
        character->limbs[a].tangled = 0;
        for (uint32_t b = 0; b < a; b++) {
            if (ossa_ragdoll_collides(character->ragdoll, a, b) && overlap(character, a, b)) {
                character->limbs[a].tangled |= ossa_body_bit(b);
            }
        }
    }
}

void ossa_ode_clear_tangles(ossa_ode_character *character) {
    for (uint32_t a = 0; a < character->count; a++) {
        uint64_t *tangled = &character->limbs[a].tangled;
        for (uint32_t b = 0; b < a && *tangled; b++) {
            if (*tangled & ossa_body_bit(b) && !overlap(character, a, b)) {
                *tangled &= ~ossa_body_bit(b);
            }
        }
    }
}

bool ossa_ode_allows_contact(const ossa_ode_character *character, dGeomID a, dGeomID b) {
    uint32_t first = ossa_ode_body_of_geom(character, a);
    uint32_t second = first == OSSA_NONE ? OSSA_NONE : ossa_ode_body_of_geom(character, b);
    if (second == OSSA_NONE) {
        return true;
    }
    // Two bodies that both follow the animation go where it says, through each other if need be.
    const ossa_ode_limb *later = &character->limbs[ossa_max_u32(first, second)];
    return ossa_ragdoll_collides(character->ragdoll, first, second) &&
           (ossa_ode_is_limp(&character->limbs[first]) ||
            ossa_ode_is_limp(&character->limbs[second])) &&
           !(later->tangled & ossa_body_bit(ossa_min_u32(first, second)));
}

typedef struct contact_search {
    dWorldID world;
    dJointGroupID contacts;
    ossa_ode_character *const *characters;
    uint32_t character_count;
    float friction;
} contact_search;

static bool is_dynamic(dBodyID body) {
    return body && !dBodyIsKinematic(body);
}

static bool is_awake(dBodyID body) {
    return body && dBodyIsEnabled(body);
}

static void add_pair(void *user, dGeomID a, dGeomID b) {
    const contact_search *search = user;
    if (dGeomIsSpace(a) || dGeomIsSpace(b)) {
        dSpaceCollide2(a, b, user, add_pair);
        return;
    }
    // A sleeper keeps its contacts with the ground, in case something wakes it in this step.
    dBodyID first = dGeomGetBody(a), second = dGeomGetBody(b);
    bool both_asleep = first && second && !is_awake(first) && !is_awake(second);
    if ((!is_dynamic(first) && !is_dynamic(second)) || both_asleep) {
        return;
    }
    for (uint32_t i = 0; i < search->character_count; i++) {
        if (!ossa_ode_allows_contact(search->characters[i], a, b)) {
            return;
        }
    }
    dContactGeom points[MAX_CONTACTS];
    int count = dCollide(a, b, MAX_CONTACTS, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = search->friction},
                            .geom = points[i]};
        dJointAttach(dJointCreateContact(search->world, search->contacts, &contact), first, second);
    }
}

// ODE pairs a space's own members, and takes a space among them as one thing.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the caller nests its spaces
static void add_pairs_within(dSpaceID space, contact_search *search) {
    dSpaceCollide(space, search, add_pair);
    if (dSpaceGetClass(space) == dQuadTreeSpaceClass) {
        return; // its members cannot be listed
    }
    for (int i = 0; i < dSpaceGetNumGeoms(space); i++) {
        dGeomID member = dSpaceGetGeom(space, i);
        if (dGeomIsSpace(member) && dGeomIsEnabled(member)) {
            add_pairs_within((dSpaceID)member, search);
        }
    }
}

void ossa_ode_add_contacts(dWorldID world, dSpaceID space, dJointGroupID contacts,
                           ossa_ode_character *const *characters, uint32_t character_count,
                           float friction) {
    contact_search search = {world, contacts, characters, character_count, ossa_max(friction, 0)};
    add_pairs_within(space, &search);
}

bool ossa_ode_cast_ray(const ossa_ode_character *character, ossa_vec3 origin, ossa_vec3 direction,
                       float length, ossa_body_hit *hit) {
    direction = ossa_vec3_normalize(direction, (ossa_vec3){0, 0, 0});
    if (ossa_is_zero(direction) || !ossa_vec3_is_finite(origin) || !(length > 0)) {
        return false;
    }
    dGeomRaySet(character->ray, OSSA_XYZ(origin), OSSA_XYZ(direction));
    dGeomRaySetLength(character->ray, ossa_min(length, 1e9f));
    bool found = false;
    for (uint32_t b = 0; b < character->count; b++) {
        const ossa_ode_limb *limb = &character->limbs[b];
        dContactGeom contact;
        if (dCollide(character->ray, limb->geom, 1, &contact, sizeof contact) > 0 &&
            (!found || contact.depth < hit->distance)) {
            *hit = (ossa_body_hit){.body = b,
                                   .joint = limb->info.joint,
                                   .name = limb->info.name,
                                   .point = ossa_from_ode(contact.pos),
                                   .normal = ossa_from_ode(contact.normal),
                                   .distance = (float)contact.depth};
            found = true;
        }
    }
    return found;
}
