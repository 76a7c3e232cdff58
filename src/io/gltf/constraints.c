// VRMC_node_constraint, in both directions.
#include "io/gltf/extensions.h"
#include "io/gltf/write.h"
#include <ossa/constraints.h>

static const char extension_name[] = "VRMC_node_constraint";
static const char *const kind_names[] = {"roll", "aim", "rotation"}; // by ossa_constraint_kind
static const char *const roll_axes[] = {"X", "Y", "Z", NULL};
static const char *const aim_axes[] = {"PositiveX", "PositiveY", "PositiveZ", "NegativeX",
                                       "NegativeY", "NegativeZ", NULL};

static ossa_vec3 axis_of(uint32_t choice) {
    float parts[3] = {0};
    parts[choice % 3] = choice < 3 ? 1 : -1;
    return (ossa_vec3){parts[0], parts[1], parts[2]};
}

// Returns false when the node has none.
static bool read_constraint(const ossa_json_cursor *node, uint32_t node_count,
                            ossa_constraint *constraint) {
    ossa_json_cursor extensions = ossa_json_member(node, "extensions");
    ossa_json_cursor extension = ossa_json_member(&extensions, extension_name);
    ossa_json_cursor kinds = ossa_json_member(&extension, "constraint");
    uint32_t kind = 0;
    while (kind < OSSA_CONSTRAINT_ROTATION && !ossa_json_has(&kinds, kind_names[kind])) {
        kind++;
    }
    ossa_json_cursor object = ossa_json_member(&kinds, kind_names[kind]);
    if (!extension.value || !ossa_json_require(&object, NULL)) {
        return false;
    }
    ossa_json_require(&object, "source");
    *constraint =
        (ossa_constraint){.node = node->index,
                          .source = ossa_json_index(&object, "source", node_count),
                          .kind = kind,
                          .weight = ossa_clamp(ossa_json_float(&object, "weight", 1), 0, 1)};
    if (constraint->source == constraint->node) {
        ossa_json_fail(&object, "source", OSSA_ERROR_MALFORMED, "is the node itself");
    }
    if (kind != OSSA_CONSTRAINT_ROTATION) {
        bool rolls = kind == OSSA_CONSTRAINT_ROLL;
        const char *key = rolls ? "rollAxis" : "aimAxis";
        ossa_json_require(&object, key);
        constraint->axis = axis_of(ossa_json_choice(&object, key, rolls ? roll_axes : aim_axes, 0));
    }
    return true;
}

void ossa_gltf_read_constraints(const ossa_json_cursor *root, ossa_scene *scene) {
    ossa_json_cursor nodes = ossa_json_array(root, "nodes");
    ossa_arena arena = {.allocator = ossa_scene_allocator(scene)};
    ossa_constraint *list = ossa_gltf_allocate(&arena, root, nodes.count, sizeof *list);
    ossa_constraint_setup setup = {0, list};
    for (uint32_t n = 0; list && n < nodes.count; n++) {
        ossa_json_attempt attempt;
        ossa_json_cursor node = ossa_json_try(&attempt, ossa_json_item(&nodes, n));
        bool found = read_constraint(&node, nodes.count, &list[setup.count]);
        setup.count += ossa_json_forgive(&attempt, "the constraint is left out") && found;
    }
    if (setup.count > 0) {
        ossa_attachment attachment = ossa_constraint_setup_pack(&setup);
        ossa_scene_set_attachment(scene, &attachment);
    }
    ossa_arena_release(&arena);
}

static void write_axis(ossa_gltf_writer *writer, ossa_json *object,
                       const ossa_constraint *constraint) {
    ossa_vec3 axis = ossa_vec3_normalize(constraint->axis, axis_of(0));
    uint32_t nearest = 0;
    for (uint32_t choice = 1; aim_axes[choice]; choice++) {
        if (ossa_vec3_dot(axis, axis_of(choice)) > ossa_vec3_dot(axis, axis_of(nearest))) {
            nearest = choice;
        }
    }
    if (ossa_vec3_dot(axis, axis_of(nearest)) < 0.999999f) {
        ossa_warn(writer->status.report,
                  "nodes[%u]: VRM constrains only about X, Y or Z; the nearest is written",
                  constraint->node);
    }
    bool rolls = constraint->kind == OSSA_CONSTRAINT_ROLL;
    ossa_gltf_set_text(writer, object, rolls ? "rollAxis" : "aimAxis",
                       rolls ? roll_axes[nearest % 3] : aim_axes[nearest]);
}

void ossa_gltf_write_constraints(ossa_gltf_writer *writer, const ossa_attachment *attachment) {
    ossa_constraint_setup setup = {0};
    writer->status.result = ossa_constraint_setup_unpack(attachment, &setup, writer->status.report);
    OSSA_GLTF_EACH (node, writer->json, "nodes") {
        ossa_gltf_remove_extension(node, extension_name);
    }
    for (uint32_t c = 0; c < setup.count && ossa_gltf_writing(writer); c++) {
        const ossa_constraint *constraint = &setup.constraints[c];
        ossa_json *node =
            ossa_json_element_of(ossa_json_member_of(writer->json, "nodes"),
                                 ossa_gltf_check_node(writer, constraint->node, "a constraint"));
        ossa_json *extension = ossa_gltf_extension(writer, node, extension_name);
        ossa_gltf_set_text(writer, extension, "specVersion", "1.0");
        ossa_json *object =
            ossa_gltf_object(writer, ossa_gltf_object(writer, extension, "constraint"),
                             kind_names[constraint->kind]);
        ossa_gltf_set_index(writer, object, "source",
                            ossa_gltf_check_node(writer, constraint->source, "a constraint"));
        if (constraint->kind != OSSA_CONSTRAINT_ROTATION) {
            write_axis(writer, object, constraint);
        }
        ossa_gltf_set_float(writer, object, "weight", constraint->weight, 1);
    }
}
