// A scene's springs as VRMC_springBone. There a bone's tail is the next joint of its chain; one
// that is at no child goes in the joint's extras, so that the skeleton gains no node.
#include "io/gltf/extensions.h"
#include "io/gltf/write.h"
#include <ossa/springs.h>

static const float zeros[3] = {0};

typedef struct spring_writer {
    ossa_gltf_writer *writer;
    ossa_spring_setup setup;
    ossa_json *extension;
    struct link {
        const ossa_spring_bone *bone; // or NULL
        uint32_t tail;                // the child at its tail, counted from 1; or 0
        bool is_tail;
    } * links; // for each node
} spring_writer;

static uint32_t checked(const spring_writer *job, uint32_t node) {
    return ossa_gltf_check_node(job->writer, node, "a spring");
}

static void write_shape(ossa_gltf_writer *writer, ossa_json *owner,
                        const ossa_spring_collider *collider, uint32_t kind) {
    bool is_plane = kind == OSSA_COLLIDER_PLANE;
    bool is_sphere =
        !is_plane && ossa_vec3_length(ossa_vec3_sub(collider->start, collider->end)) == 0;
    ossa_json *shape = ossa_gltf_object(writer, ossa_gltf_object(writer, owner, "shape"),
                                        is_plane    ? "plane"
                                        : is_sphere ? "sphere"
                                                    : "capsule");
    ossa_gltf_set_floats(writer, shape, "offset", 3, &collider->start, zeros);
    ossa_gltf_set_float(writer, shape, "radius", is_plane ? 0 : collider->radius, 0);
    ossa_gltf_set_floats(writer, shape, is_plane ? "normal" : "tail", 3,
                         is_sphere ? NULL : &collider->end, NULL);
    ossa_gltf_set_bool(writer, shape, "inside", kind == OSSA_COLLIDER_HOLLOW, false);
}

// Programs without the extended shapes get one that nothing reaches.
static void write_collider(const spring_writer *job, uint32_t c) {
    static const ossa_spring_collider far = {.start = {0, -1e4f, 0}, .end = {0, -1e4f, 0}};
    ossa_gltf_writer *writer = job->writer;
    const ossa_spring_collider *collider = &job->setup.colliders[c];
    uint32_t kind = job->setup.collider_kinds ? job->setup.collider_kinds[c] : OSSA_COLLIDER_SOLID;
    ossa_json *object =
        ossa_gltf_item(writer, ossa_gltf_list(writer, job->extension, "colliders"), c);
    ossa_gltf_set_index(writer, object, "node", checked(job, collider->node));
    write_shape(writer, object, kind == OSSA_COLLIDER_SOLID ? collider : &far, OSSA_COLLIDER_SOLID);
    if (kind != OSSA_COLLIDER_SOLID) {
        ossa_json *extended = ossa_gltf_extension(writer, object, OSSA_GLTF_EXTENDED_COLLIDER);
        ossa_gltf_set_text(writer, extended, "specVersion", "1.0");
        write_shape(writer, extended, collider, kind);
    }
}

static bool share_a_spring(const ossa_spring_bone *a, const ossa_spring_bone *b) {
    return a->center == b->center && a->obstacle_count == b->obstacle_count &&
           (a->obstacle_count == 0 || a->first_obstacle == b->first_obstacle);
}

static void link_chains(const spring_writer *job) {
    const ossa_scene *scene = job->writer->scene;
    for (uint32_t b = 0; b < job->setup.bone_count; b++) {
        const ossa_spring_bone *bone = &job->setup.bones[b];
        if (checked(job, bone->node) != OSSA_NONE) {
            job->links[bone->node].bone = bone;
        }
    }
    for (uint32_t n = 0; n < scene->node_count; n++) {
        const ossa_scene_node *node = &scene->nodes[n];
        struct link *head = node->parent == OSSA_NONE ? NULL : &job->links[node->parent];
        if (head && head->bone && !head->tail &&
            ossa_vec3_length(ossa_vec3_sub(head->bone->tail, node->rest.translation)) <=
                1e-4f * ossa_vec3_length(head->bone->tail) &&
            (!job->links[n].bone || share_a_spring(head->bone, job->links[n].bone))) {
            head->tail = n + 1;
            job->links[n].is_tail = true;
        }
    }
}

static void write_joint(const spring_writer *job, ossa_json *joint, uint32_t node) {
    ossa_gltf_writer *writer = job->writer;
    const ossa_spring_bone *bone = job->links[node].bone;
    ossa_gltf_set_index(writer, joint, "node", node);
    if (!bone) {
        return;
    }
    ossa_vec3 down = {0, -1, 0}, direction = ossa_vec3_normalize(bone->gravity, down);
    ossa_gltf_set_float(writer, joint, "hitRadius", bone->radius, 0);
    ossa_gltf_set_float(writer, joint, "stiffness", bone->stiffness, 1);
    ossa_gltf_set_float(writer, joint, "dragForce", bone->drag, 0.5f);
    ossa_gltf_set_float(writer, joint, "gravityPower", ossa_vec3_length(bone->gravity), 0);
    ossa_gltf_set_floats(writer, joint, "gravityDir", 3, &direction, &down);
    if (!job->links[node].tail) {
        ossa_gltf_set_floats(writer, ossa_gltf_own(writer, joint), "tail", 3, &bone->tail, NULL);
    }
}

static void write_obstacles(const spring_writer *job, ossa_json *spring,
                            const ossa_spring_bone *bone) {
    ossa_gltf_writer *writer = job->writer;
    ossa_json *group = ossa_gltf_make(writer, OSSA_JSON_OBJECT);
    for (uint32_t o = 0; o < bone->obstacle_count; o++) {
        ossa_gltf_append(writer, ossa_gltf_list(writer, group, "colliders"),
                         ossa_gltf_number(writer, job->setup.obstacles[bone->first_obstacle + o]));
    }
    uint32_t index = ossa_gltf_find_or_add(
        writer, ossa_gltf_list(writer, job->extension, "colliderGroups"), group);
    ossa_gltf_append(writer, ossa_gltf_list(writer, spring, "colliderGroups"),
                     ossa_gltf_number(writer, index));
}

static void write_chain(const spring_writer *job, const ossa_spring_bone *first) {
    ossa_gltf_writer *writer = job->writer;
    ossa_json *spring =
        ossa_gltf_item(writer, ossa_gltf_list(writer, job->extension, "springs"), SIZE_MAX);
    ossa_json *joints = ossa_gltf_list(writer, spring, "joints");
    for (uint32_t next = first->node + 1; next; next = job->links[next - 1].tail) {
        write_joint(job, ossa_gltf_item(writer, joints, SIZE_MAX), next - 1);
    }
    if (first->center != OSSA_NONE) {
        ossa_gltf_set_index(writer, spring, "center", checked(job, first->center));
    }
    if (first->obstacle_count > 0) {
        write_obstacles(job, spring, first);
    }
}

void ossa_gltf_write_springs(ossa_gltf_writer *writer, const ossa_attachment *attachment) {
    spring_writer job = {.writer = writer};
    writer->status.result = ossa_spring_setup_unpack(attachment, &job.setup, writer->status.report);
    job.links = ossa_gltf_scratch(writer, writer->scene->node_count, sizeof *job.links);
    if (!job.links) {
        return;
    }
    job.extension = ossa_gltf_extension(writer, writer->json, "VRMC_springBone");
    ossa_json_truncate(job.extension, 0);
    ossa_gltf_set_text(writer, job.extension, "specVersion", "1.0");
    for (uint32_t c = 0; c < job.setup.collider_count; c++) {
        write_collider(&job, c);
    }
    link_chains(&job);
    for (uint32_t b = 0; b < job.setup.bone_count && ossa_gltf_writing(writer); b++) {
        if (!job.links[job.setup.bones[b].node].is_tail) {
            write_chain(&job, &job.setup.bones[b]);
        }
    }
}
