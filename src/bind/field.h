// Weights while they are worked on: each vertex's heaviest few, in a row of fixed width.
#ifndef OSSA_BIND_FIELD_H
#define OSSA_BIND_FIELD_H

#include "bind/rays.h"
#include <ossa/mesh.h>

// Rows are this much wider than the result, so that pruning happens once, at the end.
enum { OSSA_SPARE_INFLUENCES = 4, OSSA_MAX_ROW = OSSA_BIND_MAX_INFLUENCES + OSSA_SPARE_INFLUENCES };

typedef struct ossa_field {
    uint32_t width;
    ossa_influence *rows; // heaviest first, and zeros after the last
} ossa_field;

ossa_result ossa_field_create(ossa_bind_job *job, uint32_t vertex_count, ossa_field *field);

static inline ossa_influence *ossa_field_row(const ossa_field *field, uint32_t vertex) {
    return &field->rows[(size_t)vertex * field->width];
}

static inline bool ossa_row_is_empty(const ossa_influence *row) {
    return !(row[0].weight > 0);
}

void ossa_row_clear(ossa_influence *row, uint32_t width);

// Adds to a slot's weight. When the row is full, the lightest drops out.
void ossa_row_add(ossa_influence *row, uint32_t width, uint32_t slot, float weight);

// Adds another row of the same width, times a factor.
void ossa_row_mix(ossa_influence *row, uint32_t width, const ossa_influence *other, float factor);

// Makes the weights sum to one, unless the row is empty.
void ossa_row_normalize(ossa_influence *row, uint32_t width);

// Takes `amount` off every weight, and normalises. Unlike dropping the light ones, this leaves no
// step where one disappears. A row that would lose everything stays as it is.
void ossa_row_lower(ossa_influence *row, uint32_t width, float amount);

// Leaves at most `limit` weights, by lowering the row until the next one is zero.
void ossa_row_prune(ossa_influence *row, uint32_t width, uint32_t limit);

// Replaces `row` by the field's value at a point of its surface.
void ossa_field_sample(const ossa_field *field, const ossa_surface *surface,
                       ossa_surface_point point, ossa_influence *row);

// Reads the caller's weights of the chosen vertices (NULL for all) into the welded vertices' rows.
// Refuses weights that are negative, not finite or all zero.
ossa_result ossa_field_read(ossa_bind_job *job, const ossa_surface *surface, uint32_t source_count,
                            const ossa_bind_weights *weights, const bool *chosen,
                            const ossa_field *field);

#endif
