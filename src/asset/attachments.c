// Validates and reads the attachments section. What an attachment holds is its reader's business.
#include "asset/attachments.h"
#include "base/check.h"

ossa_result ossa_open_attachments(ossa_model *model, ossa_section section, ossa_report *report) {
    const ossa_baked_attachments *root = (const ossa_baked_attachments *)section.data;
    if (section.size < sizeof *root ||
        !OSSA_SPAN_FITS(section, ossa_baked_attachment, root->attachments)) {
        return OSSA_CORRUPT(report, "the list of attachments does not fit its section");
    }
    const ossa_baked_attachment *list =
        OSSA_SPAN_DATA(root, ossa_baked_attachment, root->attachments);
    for (uint32_t a = 0; a < root->attachments.count; a++) {
        if (!ossa_span_fits(section, list[a].data, 1, OSSA_ATTACHMENT_ALIGNMENT)) {
            return OSSA_CORRUPT(report, "attachment %u does not fit its section", a);
        }
    }
    model->attachments = root;
    return OSSA_OK;
}

uint32_t ossa_model_attachment_count(const ossa_model *model) {
    return model->attachments->attachments.count;
}

ossa_attachment ossa_model_attachment(const ossa_model *model, uint32_t attachment) {
    const ossa_baked_attachments *root = model->attachments;
    OSSA_CHECK_INDEX("attachment", attachment, root->attachments.count);
    if (attachment >= root->attachments.count) {
        return (ossa_attachment){0};
    }
    const ossa_baked_attachment *baked =
        OSSA_SPAN_DATA(root, ossa_baked_attachment, root->attachments) + attachment;
    return (ossa_attachment){baked->tag, baked->version, ossa_span_data(root, baked->data),
                             baked->data.count};
}

uint32_t ossa_model_find_attachment(const ossa_model *model, uint32_t tag) {
    for (uint32_t a = 0; a < ossa_model_attachment_count(model); a++) {
        if (ossa_model_attachment(model, a).tag == tag) {
            return a;
        }
    }
    return OSSA_NONE;
}
