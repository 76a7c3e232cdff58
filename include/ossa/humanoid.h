// Which joints of a model are its hips, limbs, head and fingers.
#ifndef OSSA_HUMANOID_H
#define OSSA_HUMANOID_H

#include <ossa/model.h>

OSSA_BEGIN_DECLARATIONS

// Each field is a joint somewhere below the one before it in its limb: twist bones may lie between.
typedef struct ossa_humanoid_side {
    uint32_t shoulder; // the collar bone; optional
    uint32_t upper_arm, lower_arm, hand;
    uint32_t upper_leg, lower_leg, foot;
    uint32_t toes;          // optional
    uint32_t fingers[5][3]; // from the thumb to the little finger, and from the hand out; optional
} ossa_humanoid_side;

// An optional joint that the model lacks is OSSA_NONE. The spine is whatever lies between the hips
// and the chest.
typedef struct ossa_humanoid {
    uint32_t hips;
    uint32_t chest;              // the last joint of the spine; optional
    uint32_t neck, head;         // optional
    ossa_humanoid_side sides[2]; // the character's left, and its right
} ossa_humanoid;

// The attachment that holds a VRM file's own table: an ossa_humanoid of node indices, version 1.
#define OSSA_HUMANOID_TAG OSSA_TAG('H', 'U', 'M', 'N')

// A humanoid whose every joint is OSSA_NONE.
OSSA_DEFAULTS(ossa_humanoid, ossa_humanoid_defaults, ossa_humanoid_fill_defaults);

// Takes the model's attachment if it has one. Otherwise it goes by the usual names (Mixamo, Rigify,
// Unreal, VRM, CMU, 3ds Max, Daz) and the hierarchy, and failing that by the shape of an upright
// rest pose. Fails with OSSA_ERROR_UNSUPPORTED when the model has no two arms and two legs.
// `allocator` is for working memory, and may be NULL.
OSSA_API ossa_result ossa_find_humanoid(const ossa_model *model, const ossa_allocator *allocator,
                                        ossa_humanoid *humanoid, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
