// Turns an editable scene into the immutable model that the runtime plays. Link ossa::author.
#ifndef OSSA_BAKE_H
#define OSSA_BAKE_H

#include <ossa/scene.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_bake_options {
    uint32_t size;
    ossa_allocator allocator; // for the model, and for working memory
    // Metres that compression may move the skin. 0 scales it with what each clip moves, and is
    // never looser than the clip's own tolerance.
    float tolerance;
    bool clips_only;         // leaves out meshes, skins and materials
    bool generate_tangents;  // for the primitives that have none
    bool no_meshes;          // leaves out meshes and materials, as for a server
    size_t expansion_budget; // bytes; see model.h. It changes nothing in the file.
} ossa_bake_options;

OSSA_DEFAULTS(ossa_bake_options, ossa_bake_defaults, ossa_bake_fill_defaults);

// Validates and repairs the scene, and then bakes it. The model does not refer to the scene, and
// ossa_model_bytes gives it as a .ossa file. The same scene and options give the same bytes.
OSSA_API ossa_result ossa_bake_model(ossa_scene *scene, const ossa_bake_options *options,
                                     ossa_model **model, ossa_report *report);

// The way back: a validated scene that plays like the model and does not refer to it. Nodes and
// vertices are in their first order again, and values are as baking rounded them. A clip that
// is left unchanged bakes to the same bytes again. `allocator` may be NULL.
OSSA_API ossa_result ossa_scene_from_model(const ossa_model *model, const ossa_allocator *allocator,
                                           ossa_scene **scene, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
