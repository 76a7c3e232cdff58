// Many exporters put all their accessors in a few buffer views. A view that loses one is built
// again from the elements of those that stay, so that nothing of a dropped clip is left in it.
#include "io/gltf/write.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 4 };

// The elements that an accessor, or a part of a sparse one, has in a view.
typedef struct range {
    uint32_t view;
    uint32_t start, count, stride, element_size; // all but the count in bytes
    ossa_json *owner;                            // holds its "byteOffset"
} range;

typedef struct repacker {
    ossa_gltf_writer *writer;
    bool *stale; // for each of the source's views
    range *ranges;
    size_t range_count;
} repacker;

static void note(repacker *job, range found, bool dropped) {
    found.view = ossa_gltf_get_index(found.owner, "bufferView");
    if (found.view >= job->writer->source->view_count || found.count == 0) {
        return;
    }
    uint32_t start = ossa_gltf_get_index(found.owner, "byteOffset");
    found.start = start == OSSA_NONE ? 0 : start;
    job->stale[found.view] |= dropped;
    if (!dropped) {
        job->ranges[job->range_count++] = found;
    }
}

// The columns of a matrix of small components are padded to four bytes.
static uint32_t padded_element_size(const ossa_gltf_accessor *accessor) {
    uint32_t component = ossa_gltf_component_size(accessor->component);
    uint32_t columns = accessor->type - OSSA_GLTF_MAT2 + 2;
    return accessor->type < OSSA_GLTF_MAT2
               ? ossa_gltf_type_width(accessor->type) * component
               : columns * (uint32_t)ossa_round_up(columns * component, ALIGNMENT);
}

static void note_accessor(repacker *job, ossa_json *object, const ossa_gltf_accessor *accessor,
                          bool dropped) {
    const ossa_json *sparse = ossa_json_member_of(object, "sparse");
    uint32_t size = padded_element_size(accessor), count = accessor->sparse_count;
    uint32_t index_size = ossa_gltf_component_size(accessor->sparse_component);
    uint32_t stride = ossa_max_u32(accessor->stride, size);
    note(job, (range){0, 0, accessor->count, stride, size, object}, dropped);
    note(job, (range){0, 0, count, index_size, index_size, ossa_json_member_of(sparse, "indices")},
         dropped);
    note(job, (range){0, 0, count, size, size, ossa_json_member_of(sparse, "values")}, dropped);
}

static int compare_ranges(const void *left, const void *right) {
    const range *a = left, *b = right;
    return a->view != b->view ? (a->view > b->view) - (a->view < b->view)
                              : (a->start > b->start) - (a->start < b->start);
}

// Closes the gaps between ranges, and leaves zeros between interleaved elements.
static void rebuild(ossa_gltf_writer *writer, const range *ranges, size_t count) {
    ossa_gltf_view *view = &writer->views[ranges[0].view];
    uint8_t *data = ossa_gltf_lasting(writer, view->size, 1);
    size_t end = 0, removed = 0; // of the old bytes
    for (const range *at = ranges; data && at < ranges + count; at++) {
        removed += at->start > end ? (at->start - end) / ALIGNMENT * ALIGNMENT : 0;
        for (size_t e = 0, from = at->start; e < at->count && from < view->size; e++) {
            size_t size = ossa_min_u32(at->element_size, (uint32_t)(view->size - from));
            memcpy(data + from - removed, view->data + from, size);
            end = end > from + size ? end : from + size;
            from += at->stride;
        }
        if (removed > 0) {
            ossa_gltf_set_index(writer, at->owner, "byteOffset", (uint32_t)(at->start - removed));
        }
    }
    // Some programs take the last element of a strided view to be as long as the others.
    bool strided = writer->source->views[ranges[0].view].stride > 0;
    size_t padded = end + (strided ? ranges[count - 1].stride - ranges[count - 1].element_size : 0);
    *view =
        (ossa_gltf_view){data, (padded < view->size ? padded : view->size) - removed, OSSA_NONE};
}

void ossa_gltf_repack_views(ossa_gltf_writer *writer, const bool *dropped) {
    const ossa_gltf_document *source = writer->source;
    repacker job = {.writer = writer};
    job.stale = ossa_gltf_scratch(writer, source->view_count, sizeof *job.stale);
    job.ranges = ossa_gltf_scratch(writer, source->accessor_count, 3 * sizeof *job.ranges);
    if (!job.ranges) {
        return;
    }
    const ossa_json *list = ossa_json_member_of(writer->json, "accessors");
    for (uint32_t a = 0; a < source->accessor_count; a++) {
        note_accessor(&job, ossa_json_element_of(list, a), &source->accessors[a], dropped[a]);
    }
    OSSA_GLTF_EACH (image, writer->json, "images") {
        uint32_t view = ossa_gltf_get_index(image, "bufferView");
        if (view < source->view_count) {
            job.stale[view] = false;
        }
    }
    qsort(job.ranges, job.range_count, sizeof *job.ranges, compare_ranges);
    for (size_t first = 0, next = 0; first < job.range_count; first = next) {
        while (next < job.range_count && job.ranges[next].view == job.ranges[first].view) {
            next++;
        }
        if (job.stale[job.ranges[first].view]) {
            rebuild(writer, job.ranges + first, next - first);
        }
    }
}
