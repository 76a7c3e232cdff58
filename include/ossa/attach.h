// Clips that live in other files than their character. Link ossa::author.
#ifndef OSSA_ATTACH_H
#define OSSA_ATTACH_H

#include <ossa/retarget.h>
#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

// Copies every clip of `source` into `scene`, which has the same skeleton. Both must be validated.
// For a different skeleton, see ossa_scene_retarget_clip.
//
// Joints, morphs and curves are matched by name, whatever its case and without prefixes such as
// "mixamorig:". The two may differ in units, in up axis and in the nodes around the skeleton. A
// clip keeps its name, unless that is empty or taken: then it is named for `label`, which may be
// NULL. Warnings list what did not match, and say when the skeletons seem to differ.
//
// Fails, and adds nothing, when the source has no clips or nothing that they animate matches.
OSSA_API ossa_result ossa_scene_attach_clips(ossa_scene *scene, const ossa_scene *source,
                                             const char *label, ossa_report *report);

// Adds one of the source's clips as the scene's last, sampled at its keys and at least 30 times a
// second, with its events and the morphs and curves that match. The retargeter's models must have
// been baked from the two scenes. A name that is taken gets a number, as in "walk.2".
OSSA_API ossa_result ossa_scene_retarget_clip(ossa_scene *scene, const ossa_scene *source,
                                              uint32_t clip, const ossa_retargeter *retargeter,
                                              ossa_report *report);

OSSA_END_DECLARATIONS

#endif
