// Finds the joint or curve that stands on the other side of the body.
#ifndef OSSA_PLAY_SIDES_H
#define OSSA_PLAY_SIDES_H

#include "base/report.h"
#include <ossa/mirror.h>

// Writes a partner for each joint, and then for each curve. A partner's partner is the first again.
// `rests` are the joints' matrices in the rest pose.
ossa_result ossa_pair_sides(const ossa_model *model, const ossa_matrix *rests,
                            const ossa_mirror_options *options, uint32_t *joint_partners,
                            uint32_t *curve_partners, ossa_report *report);

// Sets the flags of the joints of skins, or of all joints when nothing is skinned. They start
// false.
void ossa_mark_bones(const ossa_model *model, bool *bones);

#endif
