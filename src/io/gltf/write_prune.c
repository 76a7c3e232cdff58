// Drops the accessors and buffer views that the source used and the new file does not. Later items
// move into the gaps. One that something unknown may refer to keeps its number, and a gap before it
// holds a stub.
#include "io/gltf/write.h"

typedef enum item_state {
    UNSEEN, // the source has it, and no part of glTF that ossa knows refers to it
    DROPPED,
    USED
} item_state;

typedef struct pruning {
    ossa_gltf_writer *writer;
    size_t count, pinned_count; // the first so many keep their numbers, as the unseen do
    item_state *states;
    uint32_t *places;
    item_state mark; // what a walk gives the items that it meets; UNSEEN renumbers instead
} pruning;

typedef void reference_walk(pruning *job, const ossa_json *root);

static void visit(pruning *job, ossa_json *object, const char *key) {
    uint32_t index = ossa_gltf_get_index(object, key);
    if (index >= job->count) {
        return;
    }
    if (job->mark != UNSEEN) {
        job->states[index] = job->mark;
    } else if (job->places[index] != index) {
        ossa_gltf_set_index(job->writer, object, key, job->places[index]);
    }
}

static void visit_members(pruning *job, ossa_json *object) {
    for (const char *key = NULL; (key = ossa_json_next_key(object, key));) {
        visit(job, object, key);
    }
}

static void walk_accessor_references(pruning *job, const ossa_json *root) {
    OSSA_GLTF_EACH (mesh, root, "meshes") {
        OSSA_GLTF_EACH (primitive, mesh, "primitives") {
            visit(job, primitive, "indices");
            visit_members(job, ossa_json_member_of(primitive, "attributes"));
            OSSA_GLTF_EACH (target, primitive, "targets") {
                visit_members(job, target);
            }
        }
    }
    OSSA_GLTF_EACH (animation, root, "animations") {
        OSSA_GLTF_EACH (sampler, animation, "samplers") {
            visit(job, sampler, "input");
            visit(job, sampler, "output");
        }
    }
    OSSA_GLTF_EACH (skin, root, "skins") {
        visit(job, skin, "inverseBindMatrices");
    }
}

static void walk_view_references(pruning *job, const ossa_json *root) {
    OSSA_GLTF_EACH (accessor, root, "accessors") {
        const ossa_json *sparse = ossa_json_member_of(accessor, "sparse");
        visit(job, accessor, "bufferView");
        visit(job, ossa_json_member_of(sparse, "indices"), "bufferView");
        visit(job, ossa_json_member_of(sparse, "values"), "bufferView");
    }
    OSSA_GLTF_EACH (mesh, root, "meshes") {
        OSSA_GLTF_EACH (primitive, mesh, "primitives") {
            visit(job, ossa_gltf_find_extension(primitive, "KHR_draco_mesh_compression"),
                  "bufferView");
        }
    }
    OSSA_GLTF_EACH (image, root, "images") {
        visit(job, image, "bufferView");
    }
}

// Whether the source has an extension that may hold the number of an accessor or a view.
static bool has_unknown_references(const ossa_json *root) {
    static const char *const harmless[] = {"KHR_materials_",
                                           "KHR_texture_",
                                           "EXT_texture_",
                                           "MSFT_texture_",
                                           "KHR_lights_",
                                           "KHR_mesh_quantization",
                                           "KHR_animation_pointer",
                                           "KHR_node_",
                                           "KHR_xmp",
                                           "KHR_draco_",
                                           "KHR_meshopt_",
                                           "EXT_meshopt_",
                                           "VRM",
                                           "GODOT_single_root",
                                           NULL};
    OSSA_GLTF_EACH (item, root, "extensionsUsed") {
        if (!ossa_gltf_has_prefix(ossa_json_string_of(item), harmless)) {
            return true;
        }
    }
    return false;
}

// Moves the last items into the gaps for as long as they may move. Returns the new count.
static size_t fill_gaps(pruning *job, ossa_json *list) {
    size_t count = job->count;
    for (size_t gap = 0; gap < count; gap++) {
        while (count > gap && job->states[count - 1] == DROPPED) {
            count--;
        }
        if (gap < count && job->states[gap] == DROPPED && count > job->pinned_count &&
            job->states[count - 1] == USED) {
            ossa_json_replace(list, gap, ossa_json_element_of(list, --count));
            job->places[count] = (uint32_t)gap;
            job->states[gap] = USED;
        }
    }
    return count;
}

static pruning survey(ossa_gltf_writer *writer, const char *key, size_t source_count,
                      reference_walk *walk) {
    pruning job = {.writer = writer,
                   .count = ossa_json_length_of(ossa_json_member_of(writer->json, key)),
                   .pinned_count = has_unknown_references(writer->source->json) ? source_count : 0};
    job.states = ossa_gltf_scratch(writer, job.count, sizeof *job.states);
    job.places = ossa_gltf_scratch(writer, job.count, sizeof *job.places);
    job.count = job.places ? job.count : 0;
    for (uint32_t i = 0; i < job.count; i++) {
        job.states[i] = i < source_count ? UNSEEN : DROPPED;
        job.places[i] = i;
    }
    job.mark = DROPPED;
    walk(&job, writer->source->json);
    job.mark = USED;
    walk(&job, writer->json);
    return job;
}

static void prune(pruning *job, const char *key, reference_walk *walk, const ossa_json *stub) {
    ossa_json *list = ossa_json_member_of(job->writer->json, key);
    size_t count = fill_gaps(job, list);
    for (size_t i = 0; i < count; i++) {
        if (job->states[i] == DROPPED) {
            ossa_json_replace(list, i, ossa_gltf_copy(job->writer, stub));
        }
    }
    ossa_gltf_trim(job->writer->json, key, count);
    job->mark = UNSEEN;
    walk(job, job->writer->json);
}

static void prune_accessors(ossa_gltf_writer *writer) {
    pruning job =
        survey(writer, "accessors", writer->source->accessor_count, walk_accessor_references);
    bool *dropped = ossa_gltf_scratch(writer, job.count, sizeof *dropped);
    if (!dropped) {
        return;
    }
    for (size_t a = 0; a < job.count; a++) {
        dropped[a] = job.states[a] == DROPPED;
    }
    ossa_gltf_repack_views(writer, dropped);
    prune(&job, "accessors", walk_accessor_references,
          ossa_gltf_make_accessor(writer, OSSA_GLTF_SCALAR, OSSA_GLTF_UINT8, 1));
}

void ossa_gltf_drop_replaced_data(ossa_gltf_writer *writer) {
    static const uint8_t zeros[4] = {0};
    prune_accessors(writer);
    pruning job = survey(writer, "bufferViews", writer->source->view_count, walk_view_references);
    prune(&job, "bufferViews", walk_view_references, NULL);
    for (size_t v = 0; v < job.count; v++) {
        if (job.states[v] == DROPPED) {
            writer->views[v] = (ossa_gltf_view){zeros, sizeof zeros, OSSA_NONE};
        } else {
            writer->views[job.places[v]] = writer->views[v];
        }
    }
    writer->view_count = ossa_json_length_of(ossa_json_member_of(writer->json, "bufferViews"));
}
