// What the measures of a review share.
#ifndef OSSA_AUTHOR_REVIEW_REVIEW_H
#define OSSA_AUTHOR_REVIEW_REVIEW_H

#include "author/edit/take.h"
#include <ossa/review.h>

typedef struct ossa_review {
    ossa_review_options options;
    ossa_body body;
    ossa_standing standing;
    ossa_report *report;
} ossa_review;

// Hands the finding over with its message. One in a clip gets its place, and the clip's name.
void ossa_review_report(const ossa_review *review, ossa_finding finding, const char *format, ...)
    OSSA_PRINTF(3, 4);

ossa_result ossa_review_feet(const ossa_review *review, ossa_take *take);
ossa_result ossa_review_loop(const ossa_review *review, ossa_take *take);
ossa_result ossa_review_skins(const ossa_review *review);

#endif
