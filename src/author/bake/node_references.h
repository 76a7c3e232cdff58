// The places where ossa's own attachments name nodes, for what renumbers a scene's nodes.
#ifndef OSSA_AUTHOR_BAKE_NODE_REFERENCES_H
#define OSSA_AUTHOR_BAKE_NODE_REFERENCES_H

#include "base/memory.h"
#include <ossa/model.h>

typedef struct ossa_node_reference {
    uint32_t *node; // may hold OSSA_NONE, or be out of range
    bool optional;  // it may become OSSA_NONE, as a humanoid's finger may
    struct ossa_node_reference *next;
} ossa_node_reference;

// Points the attachment at a copy of its data in the arena, and adds the references in that copy to
// the list. Returns false for a kind or version that it does not know. Check the arena for failure.
bool ossa_list_node_references(ossa_attachment *attachment, ossa_arena *arena,
                               ossa_node_reference **list);

#endif
