// A level of detail in joints: a model without the small ones, such as fingers. Link ossa::author.
//
// The reduced model has the full one's palette, meshes, curves and clips, in their order. So either
// model's palette skins either's mesh, and a character can change between them in any frame. A
// joint that is left out stays at rest on its parent. The others keep their names, but not their
// indices.
#ifndef OSSA_REDUCE_H
#define OSSA_REDUCE_H

#include <ossa/bake.h>

OSSA_BEGIN_DECLARATIONS

typedef struct ossa_reduce_options {
    uint32_t size;
    // Metres. A joint is left out when all the skin and joints below it, and its own travel in any
    // clip, reach less far than this. 0 scales it with the figure, and takes a human's fingers.
    float reach;
    const char *const
        *kept; // names of joints to keep anyway: sockets, and those in a graph's masks
    uint32_t kept_count;
    const ossa_bake_options *bake; // NULL for the defaults
} ossa_reduce_options;

OSSA_DEFAULTS(ossa_reduce_options, ossa_reduce_defaults, ossa_reduce_fill_defaults);

// Like ossa_bake_model. Roots and the nodes of meshes are always kept, and so are the joints of
// springs, constraints and bodies, and a humanoid table's but for fingers and toes. An engine's own
// attachments are left out, with a warning. Fails on a kept name that the scene lacks.
OSSA_API ossa_result ossa_bake_reduced(ossa_scene *scene, const ossa_reduce_options *options,
                                       ossa_model **model, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
