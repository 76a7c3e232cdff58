// The attachments section.
#ifndef OSSA_ASSET_ATTACHMENTS_H
#define OSSA_ASSET_ATTACHMENTS_H

#include "asset/model.h"

enum { OSSA_ATTACHMENT_ALIGNMENT = 16 };

typedef struct ossa_baked_attachment {
    uint32_t tag, version;
    ossa_span data;
} ossa_baked_attachment;

typedef struct ossa_baked_attachments {
    ossa_span attachments; // ossa_baked_attachment
} ossa_baked_attachments;

#endif
