// Where each part of the interface stands, and the notices that float over the picture.
#include "viewer/controls.h"

#include <stdio.h>

const char *viewer_label(const char *name, const char *kind, uint32_t index,
                         char buffer[VIEWER_LABEL_CAPACITY]) {
    snprintf(buffer, VIEWER_LABEL_CAPACITY, "%s %u", kind, index);
    return name && name[0] ? name : buffer;
}

void viewer_show_file(viewer_session *session) {
    const viewer_document *document = session->document;
    ui_title(viewer_document_name(document));
    ui_text(UI_DIM, "%u joints \u00B7 %u triangles", ossa_model_joint_count(document->model),
            document->triangle_count);
    if (!document->source.path[0]) {
        ui_text(UI_DIM, "Drop a file here to open it.");
    }
    if (document->warning_count > 0) {
        ui_text(UI_WARNING, "%u warning%s", document->warning_count,
                document->warning_count > 1 ? "s" : "");
        ui_tip(document->warnings);
    }
}

static void show_notices(viewer_session *session, const viewer_controls *controls, ui_rect area) {
    if (!session->must_load && !session->error[0] && !controls->shows_help) {
        return;
    }
    float em = ui_em();
    float width = fminf(area.width - 2 * em, (session->error[0] ? 34.0f : 24.0f) * em);
    ui_begin_panel("notice", (ui_rect){area.x + (area.width - width) / 2, area.y + em, width, 0});
    if (session->must_load) {
        ui_text(UI_TEXT,
                session->wanted.weights == VIEWER_WEIGHTS_OWN ? "Opening\u2026" : "Binding\u2026");
    } else if (session->error[0]) {
        ui_text(UI_ERROR, "%s", session->error);
        if (ui_button("Dismiss", 6 * em)) {
            session->error[0] = '\0';
        }
    } else {
        viewer_show_help();
    }
    ui_end_panel();
}

ui_rect viewer_show_panels(viewer_session *session, viewer_controls *controls) {
    ossa_vec2 size = ui_window_size();
    float em = ui_em();
    float side = roundf(ossa_clamp(0.22f * size.x, 15.5f * em, 18.5f * em));
    float top = roundf(2.9f * em);
    float bottom = roundf(6.2f * em);
    ui_rect area = {side, top, fmaxf(size.x - 2 * side, 1), fmaxf(size.y - top - bottom, 1)};

    // The bars stand between the side panels where there is room, and otherwise span the window.
    bool wide = area.width >= 43 * em;
    ui_rect bar = wide ? area : (ui_rect){.width = size.x};
    ui_rect column = wide ? (ui_rect){.height = size.y} : area;

    ui_begin_panel("left", (ui_rect){0, column.y, side, column.height});
    viewer_show_file(session);
    viewer_show_animation(session, controls);
    viewer_show_morphs(session);
    viewer_show_crowd(session);
    ui_end_panel();

    ui_begin_panel("right", (ui_rect){size.x - side, column.y, side, column.height});
    viewer_show_joints(session, controls);
    viewer_show_overlays(session);
    viewer_show_weights(session);
    ui_end_panel();

    ui_begin_panel("top", (ui_rect){bar.x, 0, bar.width, top});
    viewer_show_switches(session, controls);
    ui_end_panel();

    ui_begin_panel("bottom", (ui_rect){bar.x, top + area.height, bar.width, bottom});
    viewer_show_timeline(session);
    ui_end_panel();

    show_notices(session, controls, area);
    return area;
}
