#include "bind/field.h"

#include <string.h>

ossa_result ossa_field_create(ossa_bind_job *job, uint32_t vertex_count, ossa_field *field) {
    field->width = job->options.max_influences + OSSA_SPARE_INFLUENCES;
    field->rows =
        ossa_arena_allocate(&job->arena, vertex_count, field->width * sizeof *field->rows);
    return field->rows ? OSSA_OK : OSSA_OUT_OF_MEMORY(job->report);
}

void ossa_row_clear(ossa_influence *row, uint32_t width) {
    memset(row, 0, width * sizeof *row);
}

void ossa_row_add(ossa_influence *row, uint32_t width, uint32_t slot, float weight) {
    if (!(weight > 0)) {
        return;
    }
    uint32_t place = 0;
    while (place < width - 1 && row[place].weight > 0 && row[place].slot != slot) {
        place++;
    }
    if (row[place].slot == slot) {
        weight += row[place].weight;
    } else if (weight <= row[place].weight) {
        return;
    }
    for (; place > 0 && row[place - 1].weight < weight; place--) {
        row[place] = row[place - 1];
    }
    row[place] = (ossa_influence){slot, weight};
}

void ossa_row_mix(ossa_influence *row, uint32_t width, const ossa_influence *other, float factor) {
    for (uint32_t i = 0; i < width; i++) {
        ossa_row_add(row, width, other[i].slot, other[i].weight * factor);
    }
}

void ossa_row_normalize(ossa_influence *row, uint32_t width) {
    double total = 0;
    for (uint32_t i = 0; i < width; i++) {
        total += row[i].weight;
    }
    for (uint32_t i = 0; i < width && total > 0; i++) {
        row[i].weight = (float)(row[i].weight / total);
    }
}

void ossa_row_lower(ossa_influence *row, uint32_t width, float amount) {
    if (row[0].weight > amount) {
        for (uint32_t i = 0; i < width; i++) {
            row[i].weight -= amount;
            if (row[i].weight <= 0) {
                row[i] = (ossa_influence){0};
            }
        }
    }
    ossa_row_normalize(row, width);
}

void ossa_row_prune(ossa_influence *row, uint32_t width, uint32_t limit) {
    float next = row[limit].weight;
    ossa_row_clear(row + limit, width - limit);
    ossa_row_lower(row, limit, next);
}

void ossa_field_sample(const ossa_field *field, const ossa_surface *surface,
                       ossa_surface_point point, ossa_influence *row) {
    ossa_row_clear(row, field->width);
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t vertex = surface->indices[point.triangle * 3 + corner];
        ossa_row_mix(row, field->width, ossa_field_row(field, vertex), point.shares[corner]);
    }
    ossa_row_normalize(row, field->width);
}

ossa_result ossa_field_read(ossa_bind_job *job, const ossa_surface *surface, uint32_t source_count,
                            const ossa_bind_weights *weights, const bool *chosen,
                            const ossa_field *field) {
    for (uint32_t v = 0; v < source_count; v++) {
        if (chosen && !chosen[v]) {
            continue;
        }
        ossa_influence *row = ossa_field_row(field, surface->welded[v]);
        ossa_row_clear(row, field->width);
        bool usable = true;
        for (uint32_t i = 0; i < weights->influence_count; i++) {
            size_t place = (size_t)v * weights->influence_count + i;
            usable = usable && weights->weights[place] >= 0;
            ossa_row_add(row, field->width, weights->slots[place], weights->weights[place]);
        }
        if (!usable || ossa_row_is_empty(row) || isinf(row[0].weight)) {
            return OSSA_FAIL(job->report, OSSA_ERROR_ARGUMENT,
                             "%s vertex %u: its weights are negative, not finite or all zero",
                             chosen ? "locked" : "body", v);
        }
        ossa_row_normalize(row, field->width);
    }
    return OSSA_OK;
}
