// Clips that live in other files than their character. Link ossa::author.
#ifndef OSSA_ATTACH_H
#define OSSA_ATTACH_H

#include <ossa/retarget.h>
#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

// Copies every clip of `source` into `scene`. Both must be validated.
//
// Joints, morphs and curves are matched by name, whatever its case and without prefixes such as
// "mixamorig:". The two may differ in units, in up axis and in the nodes around the skeleton. Where
// the skeletons differ in their names, proportions or joint axes, the clips are retargeted with the
// default options. A clip keeps its name, unless that is empty or taken: then it is named for
// `label`, which may be NULL. Warnings list what did not match, and say when it retargets.
//
// Fails, and adds nothing, when the source has no clips or nothing that they animate matches.
OSSA_API ossa_result ossa_scene_attach_clips(ossa_scene *scene, const ossa_scene *source,
                                             const char *label, ossa_report *report);

// Bakes a validated scene quickly for ossa_retargeter_create: in place of its clips the model has
// only the poses that a retargeter looks at.
OSSA_API ossa_result ossa_bake_for_retargeting(const ossa_scene *scene, ossa_model **model,
                                               ossa_report *report);

// Adds `count` of the source's clips after the scene's own, with their events and the morphs and
// curves that match. `clips` lists them, or is NULL for the first ones. The retargeter's models
// must have been baked from the two scenes. A name that is taken gets a number, as in "walk.2".
//
// Between humanoids it does more than ossa_retarget can in one frame: it keeps the soles of the
// mesh on the floor, and the hands on what they touch and out of the body.
OSSA_API ossa_result ossa_scene_retarget_clips(ossa_scene *scene, const ossa_scene *source,
                                               const uint32_t *clips, uint32_t count,
                                               const ossa_retargeter *retargeter,
                                               ossa_report *report);

// The same for one clip.
OSSA_API ossa_result ossa_scene_retarget_clip(ossa_scene *scene, const ossa_scene *source,
                                              uint32_t clip, const ossa_retargeter *retargeter,
                                              ossa_report *report);

OSSA_END_DECLARATIONS

#endif
