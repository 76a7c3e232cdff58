// Drops the accessors and buffer views that the source used and the new file does not. An unknown
// extension may refer to any of the others, so they keep their numbers: added items move into the
// gaps, and a gap that remains holds a stub.
#include "io/gltf/write.h"

typedef struct pruning {
    ossa_gltf_writer *writer;
    size_t count;
    bool *unused;
    uint32_t *places;
    enum { MARK_UNUSED, MARK_USED, RENUMBER } pass;
} pruning;

typedef void reference_walk(pruning *job, json_t *root);

static void visit(pruning *job, json_t *object, const char *key) {
    uint32_t index = ossa_gltf_get_index(object, key);
    if (index >= job->count) {
        return;
    }
    if (job->pass != RENUMBER) {
        job->unused[index] = job->pass == MARK_UNUSED;
    } else if (job->places[index] != index) {
        ossa_gltf_set_index(job->writer, object, key, job->places[index]);
    }
}

static void visit_members(pruning *job, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        visit(job, object, key);
    }
}

static void visit_items(pruning *job, json_t *object, const char *list, const char *key) {
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(object, list), i, item) {
        if (key) {
            visit(job, item, key);
        } else {
            visit_members(job, item);
        }
    }
}

static void walk_accessor_references(pruning *job, json_t *root) {
    size_t i, p;
    json_t *item, *primitive;
    json_array_foreach (json_object_get(root, "meshes"), i, item) {
        json_array_foreach (json_object_get(item, "primitives"), p, primitive) {
            visit(job, primitive, "indices");
            visit_members(job, json_object_get(primitive, "attributes"));
            visit_items(job, primitive, "targets", NULL);
        }
    }
    json_array_foreach (json_object_get(root, "animations"), i, item) {
        visit_items(job, item, "samplers", "input");
        visit_items(job, item, "samplers", "output");
    }
    visit_items(job, root, "skins", "inverseBindMatrices");
}

static void walk_view_references(pruning *job, json_t *root) {
    size_t i, p;
    json_t *item, *primitive;
    json_array_foreach (json_object_get(root, "accessors"), i, item) {
        json_t *sparse = json_object_get(item, "sparse");
        visit(job, item, "bufferView");
        visit(job, json_object_get(sparse, "indices"), "bufferView");
        visit(job, json_object_get(sparse, "values"), "bufferView");
    }
    json_array_foreach (json_object_get(root, "meshes"), i, item) {
        json_array_foreach (json_object_get(item, "primitives"), p, primitive) {
            json_t *extensions = json_object_get(primitive, "extensions");
            visit(job, json_object_get(extensions, "KHR_draco_mesh_compression"), "bufferView");
        }
    }
    visit_items(job, root, "images", "bufferView");
}

// Moves the last items into the gaps while they are added ones. Returns the new count.
static size_t fill_gaps(pruning *job, json_t *list, size_t source_count) {
    size_t count = job->count;
    for (size_t gap = 0; gap < count; gap++) {
        while (count > gap && job->unused[count - 1]) {
            count--;
        }
        if (gap < count && job->unused[gap] && count > source_count) {
            json_array_set(list, gap, json_array_get(list, --count));
            job->places[count] = (uint32_t)gap;
            job->unused[gap] = false;
        }
    }
    return count;
}

static pruning prune(ossa_gltf_writer *writer, const char *key, size_t source_count,
                     reference_walk *walk, json_t *stub) {
    json_t *list = json_object_get(writer->json, key);
    pruning job = {.writer = writer, .count = json_array_size(list)};
    job.unused = ossa_gltf_scratch(writer, job.count, sizeof *job.unused);
    job.places = ossa_gltf_scratch(writer, job.count, sizeof *job.places);
    if (!job.places || !stub) {
        ossa_gltf_out_of_memory(&writer->root);
        json_decref(stub);
        return (pruning){0};
    }
    for (uint32_t i = 0; i < job.count; i++) {
        job.unused[i] = i >= source_count;
        job.places[i] = i;
    }
    walk(&job, (json_t *)writer->source->json);
    job.pass = MARK_USED;
    walk(&job, writer->json);
    size_t count = fill_gaps(&job, list, source_count);
    for (size_t i = 0; i < count; i++) {
        if (job.unused[i]) {
            json_array_set(list, i, stub);
        }
    }
    json_decref(stub);
    ossa_gltf_trim(writer->json, key, count);
    job.pass = RENUMBER;
    walk(&job, writer->json);
    return job;
}

void ossa_gltf_drop_replaced_data(ossa_gltf_writer *writer) {
    static const uint8_t zeros[4] = {0};
    prune(writer, "accessors", writer->source->accessor_count, walk_accessor_references,
          json_pack("{sssisi}", "type", "SCALAR", "componentType", OSSA_GLTF_UINT8, "count", 1));
    pruning views = prune(writer, "bufferViews", writer->source->view_count, walk_view_references,
                          json_null()); // Packing makes an object of it.
    for (size_t v = 0; v < views.count; v++) {
        if (views.unused[v]) {
            writer->views[v] = (ossa_gltf_view){zeros, sizeof zeros, OSSA_NONE};
        } else {
            writer->views[views.places[v]] = writer->views[v];
        }
    }
    writer->view_count = json_array_size(json_object_get(writer->json, "bufferViews"));
}
