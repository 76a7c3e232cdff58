// What the steps of attaching another scene's clips share.
#ifndef OSSA_AUTHOR_ATTACH_H
#define OSSA_AUTHOR_ATTACH_H

#include "author/attach/names.h"
#include <ossa/attach.h>

// How one of the scene's nodes follows the source. Its world matrix is its match's, with the
// translation times the attachment's size_ratio and the axes times axis_ratio.
typedef struct ossa_node_match {
    uint32_t source; // or OSSA_NONE
    bool direct;     // its parent is where its match's parent is, so that keys can be copied
    uint8_t keyed;   // in the clip at hand: a bit for each path
    float axis_ratio;
} ossa_node_match;

typedef struct ossa_attacher {
    ossa_scene *scene;
    const ossa_scene *source;
    ossa_report *report;
    ossa_arena arena;
    ossa_clip_copier copier;
    uint32_t *order;          // of the scene's nodes, parents first
    ossa_node_match *matches; // by the scene's node
    uint32_t *node_of_source; // the reverse
    bool *moves_match;        // by the source's node: it matches, or is above one that does
    ossa_matrix *rest_worlds, *source_worlds;
    float size_ratio; // the scene's bone lengths over the source's
    bool *animated;   // by the source's node
    bool *skinned;    // by the scene's node

    uint32_t *displaced; // the direct nodes whose match rests otherwise than they do
    uint32_t *placed;    // the matched nodes that are not direct
    uint32_t displaced_count, placed_count;
} ossa_attacher;

// Fills in the fields from `order` to `skinned`, but for `size_ratio`.
ossa_result ossa_match_nodes(ossa_attacher *attacher);

typedef enum ossa_difference {
    OSSA_SAME_SKELETON,
    OSSA_OTHER_NAMES,
    OSSA_OTHER_PROPORTIONS,
    OSSA_OTHER_AXES
} ossa_difference;

// Also sets `size_ratio`.
ossa_result ossa_compare_skeletons(ossa_attacher *attacher, ossa_difference *difference);

void ossa_warn_of_unmatched(ossa_attacher *attacher);

static inline float ossa_even_scale(const ossa_matrix *world) {
    return cbrtf(fabsf(ossa_matrix_determinant(world)));
}

#endif
