// What the steps of attaching another scene's clips share.
#ifndef OSSA_AUTHOR_ATTACH_H
#define OSSA_AUTHOR_ATTACH_H

#include "author/attach/names.h"
#include <ossa/attach.h>

// How one of the scene's nodes follows the source. Its world matrix is its match's, with the
// translation times the attachment's size_ratio and the axes times axis_ratio.
typedef struct ossa_node_match {
    uint32_t source; // or OSSA_NONE
    bool direct;     // its parent matches its match's parent, so that keys can be copied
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
    ossa_matrix *rest_worlds; // of the scene
    float size_ratio;         // the scene's bone lengths over the source's
} ossa_attacher;

// Fills in everything after `copier`, and warns of what does not match.
ossa_result ossa_match_nodes(ossa_attacher *attacher);

#endif
