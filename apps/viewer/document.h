// What the viewer has open: a model, and all that is worked out from it once.
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "render/survey.h"
#include "viewer/watch.h"

#include <ossa/crowd.h>
#include <ossa/io.h>
#include <ossa/ragdoll.h>

enum { VIEWER_PATH_CAPACITY = 4096, VIEWER_LOG_LENGTH = 4 };

typedef enum viewer_weights {
    VIEWER_WEIGHTS_OWN,
    VIEWER_WEIGHTS_HEAT, // these three bind afresh
    VIEWER_WEIGHTS_NEAREST,
    VIEWER_WEIGHTS_VOXEL
} viewer_weights;

// All that it takes to open a document again.
typedef struct viewer_source {
    char path[VIEWER_PATH_CAPACITY];       // empty for the built-in character
    char graph_path[VIEWER_PATH_CAPACITY]; // empty for the model's own graph, if it has one
    const char *const *clip_paths;         // borrowed
    uint32_t clip_path_count;
    float scale;      // as in ossa_load_options; 0 for its default
    const char *root; // likewise, and borrowed; or NULL
    viewer_weights weights;
    bool matches; // over all its clips, unless it has a database already
} viewer_source;

typedef struct viewer_document {
    viewer_source source;
    ossa_model *model;
    ossa_archetype *archetype;
    bool has_graph;
    ossa_taken_transition log[VIEWER_LOG_LENGTH]; // the latest first
    ossa_spring_setup spring_setup;               // of no bones, unless the model has some
    ossa_ragdoll *ragdoll;                        // NULL until viewer_document_fit_ragdoll
    uint32_t vertex_count, triangle_count;
    ossa_matrix
        *bind_joints;       // the pose in which the skins were bound, standing where the model does
    render_survey *surveys; // for each clip and then the rest pose, once it has been asked for

    uint32_t warning_count;
    char warnings[2048]; // the first few, one a line
} viewer_document;

// The files that it reads go into the watch. A failure's message names the file at fault.
ossa_result viewer_document_open(const viewer_source *source, viewer_watch *watch,
                                 viewer_document **document, ossa_report *report);

// Accepts NULL.
void viewer_document_close(viewer_document *document);

// A report whose warnings go to the document.
ossa_report viewer_document_report(viewer_document *document);

// The file's name without its folders.
const char *viewer_document_name(const viewer_document *document);

// OSSA_NONE is the rest pose.
const render_survey *viewer_document_survey(const viewer_document *document, uint32_t clip);

// Does nothing when there is one already.
ossa_result viewer_document_fit_ragdoll(viewer_document *document, ossa_report *report);

#endif
