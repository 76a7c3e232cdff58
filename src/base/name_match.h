// Which joints, morphs and curves of two rigs are the same, by their names. Attaching clips,
// binding a baked library and retargeting all go by these rules, in time n log n.
#ifndef OSSA_BASE_NAME_MATCH_H
#define OSSA_BASE_NAME_MATCH_H

#include "base/report.h"

typedef struct ossa_name_entry {
    const char *name;
    uint32_t owner; // a joint's parent, or the joint of a morph's mesh; or OSSA_NONE
    bool secondary; // a joint that only holds a mesh, and gives way to a bone of its name
} ossa_name_entry;

typedef struct ossa_rig_names {
    const ossa_name_entry *joints, *curves;
    uint32_t joint_count, curve_count;
} ossa_rig_names;

// Writes, for each of the target's joints, the source's or OSSA_NONE. No joint is used twice.
//
// The closest spelling wins: the same bytes, then any case, any separators, any prefix
// ("mixamorig:", "mixamorig1", "DEF-"), and last any suffix (".001") where that leaves no doubt.
// Joints of one name, or of none, pair by their parents' names and then in order.
ossa_result ossa_match_joints(const ossa_rig_names *source, const ossa_rig_names *target,
                              const ossa_allocator *allocator, uint32_t *source_of_joint,
                              ossa_report *report);

// Writes, for each of the target's curves, the source's or OSSA_NONE.
//
// Morphs pair first within meshes whose joints match, by the closest spelling, and in order where
// names repeat. Those left take a morph of that name from any mesh, so that separate meshes drive a
// merged head, and one morph may drive several meshes. A placeholder such as "Key 1" passes between
// meshes only when each rig has just one. `animated`, by source curve, settles ties; it may be
// NULL.
ossa_result ossa_match_curves(const ossa_rig_names *source, const ossa_rig_names *target,
                              const uint32_t *source_of_joint, const bool *animated,
                              const ossa_allocator *allocator, uint32_t *source_of_curve,
                              ossa_report *report);

// Warns of the entries that are flagged, in as many messages as that takes.
void ossa_warn_of_names(ossa_report *report, const char *heading, const ossa_name_entry *entries,
                        const bool *flags, uint32_t count);

#endif
