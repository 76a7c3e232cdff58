// Spring bones from VRM 0.x (VRM.secondaryAnimation) and VRM 1.0 (VRMC_springBone).
#include "author/scene.h"
#include "io/gltf/extensions.h"
#include <ossa/springs.h>

enum { MAX_OBSTACLES = 1 << 20 }; // of all springs together

// Metres from the last joint of a VRM 0.x chain to the tail that it is given.
#define VRM0_TAIL_LENGTH 0.07f

typedef struct index_list {
    uint32_t *items;
    uint32_t count;
    size_t capacity;
} index_list;

typedef struct spring_reader {
    ossa_scene *scene;
    ossa_arena arena;
    ossa_matrix *worlds;     // of each node, at rest
    uint32_t *order, *place; // the nodes depth first, and each one's place among them
    uint32_t *subtree_size;
    bool *sprung;
    ossa_spring_bone *bones;
    ossa_spring_collider *colliders;
    uint32_t bone_count, collider_count;
    size_t collider_capacity;
    index_list kinds;   // of each collider
    index_list *groups; // of colliders
    uint32_t group_count;
    index_list obstacles;
} spring_reader;

// Fails on a cycle, which validation will refuse with a better message.
static bool survey_nodes(spring_reader *reader) {
    const ossa_scene *scene = reader->scene;
    reader->worlds = OSSA_ARENA_NEW(&reader->arena, ossa_matrix, scene->node_count);
    reader->order = OSSA_ARENA_NEW(&reader->arena, uint32_t, scene->node_count);
    reader->place = OSSA_ARENA_NEW(&reader->arena, uint32_t, scene->node_count);
    reader->subtree_size = OSSA_ARENA_NEW(&reader->arena, uint32_t, scene->node_count);
    reader->sprung = OSSA_ARENA_NEW(&reader->arena, bool, scene->node_count);
    reader->bones = OSSA_ARENA_NEW(&reader->arena, ossa_spring_bone, scene->node_count);
    if (reader->arena.failed) {
        return false;
    }
    ossa_result result = ossa_scene_sort_nodes(scene, reader->order, NULL);
    result = result == OSSA_OK ? ossa_scene_compose(scene, NULL, reader->worlds, NULL) : result;
    reader->arena.failed = result == OSSA_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = scene->node_count; result == OSSA_OK && i-- > 0;) {
        uint32_t node = reader->order[i], parent = scene->nodes[node].parent;
        reader->place[node] = i;
        reader->subtree_size[node]++;
        if (parent != OSSA_NONE) {
            reader->subtree_size[parent] += reader->subtree_size[node];
        }
    }
    return result == OSSA_OK;
}

// Exporters write -1 for what was deleted, or never set.
static uint32_t read_index(const ossa_json_cursor *at, const char *key, uint32_t count) {
    return ossa_json_float(at, key, -1) < 0 ? OSSA_NONE : ossa_json_index(at, key, count);
}

static uint32_t read_node(const spring_reader *reader, const ossa_json_cursor *at,
                          const char *key) {
    return read_index(at, key, reader->scene->node_count);
}

static void append(spring_reader *reader, index_list *list, uint32_t index) {
    uint32_t *items =
        ossa_arena_grow(&reader->arena, list->items, list->count, &list->capacity, sizeof *items);
    if (items) {
        list->items = items;
        items[list->count++] = index;
    }
}

// Returns OSSA_NONE for a collider without a node.
static uint32_t add_collider(spring_reader *reader, ossa_spring_collider collider,
                             ossa_collider_kind kind) {
    ossa_spring_collider *grown =
        ossa_arena_grow(&reader->arena, reader->colliders, reader->collider_count,
                        &reader->collider_capacity, sizeof collider);
    reader->colliders = grown ? grown : reader->colliders;
    if (!grown || collider.node == OSSA_NONE) {
        return OSSA_NONE;
    }
    collider.radius = fabsf(collider.radius);
    grown[reader->collider_count] = collider;
    append(reader, &reader->kinds, kind);
    return reader->collider_count++;
}

static void make_groups(spring_reader *reader, uint32_t count) {
    reader->groups = OSSA_ARENA_NEW(&reader->arena, index_list, count);
    reader->group_count = reader->groups ? count : 0;
}

// What the bones of one spring share: its centre and its obstacles.
static ossa_spring_bone read_spring(spring_reader *reader, const ossa_json_cursor *spring) {
    ossa_spring_bone bone = ossa_spring_bone_defaults();
    bone.center = read_node(reader, spring, "center");
    bone.first_obstacle = reader->obstacles.count;
    ossa_json_cursor groups = ossa_json_array(spring, "colliderGroups");
    for (uint32_t g = 0; g < groups.count; g++) {
        ossa_json_cursor item = ossa_json_item(&groups, g);
        uint32_t index = read_index(&item, NULL, reader->group_count);
        index_list group = index == OSSA_NONE ? (index_list){0} : reader->groups[index];
        if (group.count > OSSA_MAX_SPRING_OBSTACLES - bone.obstacle_count ||
            reader->obstacles.count > MAX_OBSTACLES) {
            ossa_json_fail(&groups, NULL, OSSA_ERROR_LIMIT,
                           "is past the limit of %d colliders for a spring, or %d for all",
                           OSSA_MAX_SPRING_OBSTACLES, MAX_OBSTACLES);
            break;
        }
        for (uint32_t c = 0; c < group.count; c++) {
            append(reader, &reader->obstacles, group.items[c]);
        }
        bone.obstacle_count += group.count;
    }
    return bone;
}

static void read_dynamics(const ossa_json_cursor *at, const char *stiffness_key,
                          ossa_vec3 gravity_direction, ossa_spring_bone *bone) {
    bone->radius = ossa_clamp(ossa_json_float(at, "hitRadius", 0), 0, 1e6f);
    bone->stiffness = ossa_clamp(ossa_json_float(at, stiffness_key, 1), 0, 1e6f);
    bone->drag = ossa_clamp(ossa_json_float(at, "dragForce", 0.5f), 0, 1);
    bone->gravity = ossa_vec3_scale(gravity_direction, ossa_json_float(at, "gravityPower", 0));
}

// `tail` is in world space. A node that two springs name keeps the first.
static void add_bone(spring_reader *reader, ossa_spring_bone bone, uint32_t node, ossa_vec3 tail) {
    ossa_matrix into_node;
    if (!reader->sprung[node] && ossa_matrix_invert(&reader->worlds[node], &into_node)) {
        bone.node = node;
        bone.tail = ossa_matrix_apply_point(&into_node, tail);
        reader->bones[reader->bone_count++] = bone;
    }
    reader->sprung[node] = true;
}

static ossa_vec3 position_of(const spring_reader *reader, uint32_t node) {
    return node == OSSA_NONE ? (ossa_vec3){0, 0, 0} : ossa_matrix_column(&reader->worlds[node], 3);
}

ossa_vec3 ossa_gltf_read_unity_vector(const ossa_json_cursor *at, const char *key,
                                      ossa_vec3 fallback) {
    ossa_json_cursor v = ossa_json_member(at, key);
    return v.value ? (ossa_vec3){ossa_json_float(&v, "x", 0), ossa_json_float(&v, "y", 0),
                                 -ossa_json_float(&v, "z", 0)}
                   : fallback;
}

// A node's first child, or else a point beyond it.
static ossa_vec3 vrm0_tail(const spring_reader *reader, const ossa_json_cursor *root,
                           uint32_t node) {
    ossa_json_cursor nodes = ossa_json_array(root, "nodes"), object = ossa_json_item(&nodes, node);
    ossa_json_cursor children = ossa_json_array(&object, "children");
    if (children.count > 0) {
        ossa_json_cursor first = ossa_json_item(&children, 0);
        return position_of(reader, read_node(reader, &first, NULL));
    }
    ossa_vec3 own = position_of(reader, node);
    ossa_vec3 onward = ossa_vec3_sub(own, position_of(reader, reader->scene->nodes[node].parent));
    return ossa_vec3_add_scaled(own, ossa_vec3_normalize(onward, (ossa_vec3){0, -1, 0}),
                                VRM0_TAIL_LENGTH);
}

static void read_vrm0_colliders(spring_reader *reader, const ossa_json_cursor *extension) {
    ossa_json_cursor groups = ossa_json_array(extension, "colliderGroups");
    make_groups(reader, groups.count);
    for (uint32_t g = 0; g < reader->group_count; g++) {
        ossa_json_cursor group = ossa_json_item(&groups, g);
        ossa_json_cursor spheres = ossa_json_array(&group, "colliders");
        uint32_t node = read_node(reader, &group, "node");
        for (uint32_t s = 0; s < spheres.count && node != OSSA_NONE; s++) {
            ossa_json_cursor sphere = ossa_json_item(&spheres, s);
            ossa_vec3 center = ossa_gltf_read_unity_vector(&sphere, "offset", (ossa_vec3){0, 0, 0});
            ossa_spring_collider ball = {node, center, center,
                                         ossa_json_float(&sphere, "radius", 0)};
            append(reader, &reader->groups[g], add_collider(reader, ball, OSSA_COLLIDER_SOLID));
        }
    }
}

// Each listed node swings, with all that is below it.
static void read_vrm0(spring_reader *reader, const ossa_json_cursor *root,
                      const ossa_json_cursor *extension) {
    read_vrm0_colliders(reader, extension);
    ossa_json_cursor springs = ossa_json_array(extension, "boneGroups");
    for (uint32_t s = 0; s < springs.count; s++) {
        ossa_json_cursor spring = ossa_json_item(&springs, s);
        ossa_json_cursor tops = ossa_json_array(&spring, "bones");
        ossa_spring_bone bone = read_spring(reader, &spring);
        read_dynamics(&spring, "stiffiness", // as VRM 0.x spells it
                      ossa_gltf_read_unity_vector(&spring, "gravityDir", (ossa_vec3){0, -1, 0}),
                      &bone);
        for (uint32_t t = 0; t < tops.count; t++) {
            ossa_json_cursor item = ossa_json_item(&tops, t);
            uint32_t top = read_node(reader, &item, NULL);
            for (uint32_t i = 0; top != OSSA_NONE && i < reader->subtree_size[top];) {
                uint32_t node = reader->order[reader->place[top] + i];
                i += reader->sprung[node] ? reader->subtree_size[node] : 1;
                add_bone(reader, bone, node, vrm0_tail(reader, root, node));
            }
        }
    }
}

// An extended shape replaces the plain one, which only stands in for it.
static uint32_t read_vrm1_collider(spring_reader *reader, const ossa_json_cursor *object) {
    ossa_json_cursor extensions = ossa_json_member(object, "extensions");
    ossa_json_cursor extended = ossa_json_member(&extensions, OSSA_GLTF_EXTENDED_COLLIDER);
    bool is_extended = ossa_json_has(&extended, "shape");
    ossa_json_cursor shapes = ossa_json_member(is_extended ? &extended : object, "shape");
    bool is_plane = ossa_json_has(&shapes, "plane"), is_capsule = ossa_json_has(&shapes, "capsule");
    ossa_json_cursor shape = ossa_json_member(&shapes, is_plane     ? "plane"
                                                       : is_capsule ? "capsule"
                                                                    : "sphere");
    ossa_spring_collider collider = {.node = read_node(reader, object, "node")};
    ossa_json_floats(&shape, "offset", 3, &collider.start);
    if (is_plane) {
        ossa_json_floats(&shape, "normal", 3, &collider.end);
        collider.end = ossa_vec3_normalize(collider.end, (ossa_vec3){0, 0, 1});
        return add_collider(reader, collider, OSSA_COLLIDER_PLANE);
    }
    collider.radius = ossa_json_float(&shape, "radius", 0);
    ossa_json_floats(&shape, is_capsule ? "tail" : "offset", 3, &collider.end);
    bool inside = is_extended && ossa_json_bool(&shape, "inside", false);
    return shape.value
               ? add_collider(reader, collider, inside ? OSSA_COLLIDER_HOLLOW : OSSA_COLLIDER_SOLID)
               : OSSA_NONE;
}

static void read_vrm1_colliders(spring_reader *reader, const ossa_json_cursor *extension) {
    ossa_json_cursor colliders = ossa_json_array(extension, "colliders");
    index_list kept = {0};
    for (uint32_t c = 0; c < colliders.count; c++) {
        ossa_json_cursor object = ossa_json_item(&colliders, c);
        append(reader, &kept, read_vrm1_collider(reader, &object));
    }
    ossa_json_cursor groups = ossa_json_array(extension, "colliderGroups");
    make_groups(reader, groups.count);
    for (uint32_t g = 0; g < reader->group_count; g++) {
        ossa_json_cursor group = ossa_json_item(&groups, g);
        ossa_json_cursor members = ossa_json_array(&group, "colliders");
        for (uint32_t m = 0; m < members.count; m++) {
            ossa_json_cursor item = ossa_json_item(&members, m);
            uint32_t index = read_index(&item, NULL, kept.count);
            if (index < kept.count && kept.items[index] != OSSA_NONE) {
                append(reader, &reader->groups[g], kept.items[index]);
            }
        }
    }
}

// Each listed node swings after the next, so the last is only a tail, unless ossa gave it one.
static void read_vrm1(spring_reader *reader, const ossa_json_cursor *extension) {
    read_vrm1_colliders(reader, extension);
    ossa_json_cursor springs = ossa_json_array(extension, "springs");
    for (uint32_t s = 0; s < springs.count; s++) {
        ossa_json_cursor spring = ossa_json_item(&springs, s);
        ossa_json_cursor joints = ossa_json_array(&spring, "joints");
        ossa_spring_bone bone = read_spring(reader, &spring);
        uint32_t head = OSSA_NONE;
        for (uint32_t j = 0; j < joints.count; j++) {
            ossa_json_cursor joint = ossa_json_item(&joints, j);
            uint32_t node = read_node(reader, &joint, "node");
            if (node == OSSA_NONE) {
                continue;
            }
            if (head != OSSA_NONE) {
                add_bone(reader, bone, head, position_of(reader, node));
            }
            ossa_vec3 down = {0, -1, 0};
            ossa_json_floats(&joint, "gravityDir", 3, &down);
            read_dynamics(&joint, "stiffness", down, &bone);
            head = node;
            ossa_json_cursor own = ossa_gltf_own_extras(&joint);
            if (ossa_json_floats(&own, "tail", 3, &bone.tail) && !reader->sprung[node]) {
                reader->sprung[node] = true;
                bone.node = node;
                reader->bones[reader->bone_count++] = bone;
            }
        }
    }
}

static void attach(spring_reader *reader, const ossa_json_cursor *extension) {
    ossa_spring_setup setup = {.bone_count = reader->bone_count,
                               .collider_count = reader->collider_count,
                               .obstacle_count = reader->obstacles.count,
                               .bones = reader->bones,
                               .colliders = reader->colliders,
                               .obstacles = reader->obstacles.items,
                               .collider_kinds = reader->kinds.items};
    ossa_bytes storage;
    ossa_attachment attachment;
    extension->status->result = ossa_spring_setup_pack(&setup, &reader->arena.allocator, &storage,
                                                       &attachment, extension->status->report);
    if (extension->status->result == OSSA_OK) {
        ossa_scene_set_attachment(reader->scene, &attachment);
    }
    ossa_bytes_release(&storage);
}

void ossa_gltf_read_springs(const ossa_json_cursor *root, ossa_scene *scene) {
    ossa_json_cursor extensions = ossa_json_member(root, "extensions");
    ossa_json_cursor vrm = ossa_json_member(&extensions, "VRM");
    ossa_json_cursor vrm0 = ossa_json_member(&vrm, "secondaryAnimation");
    ossa_json_cursor vrm1 = ossa_json_member(&extensions, "VRMC_springBone");
    spring_reader reader = {.scene = scene, .arena.allocator = ossa_scene_allocator(scene)};
    if ((vrm0.value || vrm1.value) && survey_nodes(&reader)) {
        if (vrm1.value) {
            read_vrm1(&reader, &vrm1);
        } else {
            read_vrm0(&reader, root, &vrm0);
        }
    }
    if (reader.arena.failed) {
        // This outranks the faults that it led to, such as an index into a list that fell short.
        root->status->result = OSSA_OUT_OF_MEMORY(root->status->report);
    }
    if (root->status->result == OSSA_OK && reader.bone_count > 0) {
        attach(&reader, root);
    }
    ossa_arena_release(&reader.arena);
}
