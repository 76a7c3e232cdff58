// A skeleton as solids.
#include "render/shapes.h"

#include <stdlib.h>

enum { JOINT_COLOR = 0xF7B733, FEWEST_SHOWN = 4, MOST_BALLS = 4096 };

typedef struct joint_facts {
    bool has_children;
    uint32_t branch_count; // children that have children
    bool hidden;
} joint_facts;

// A holder rests at the origin, under nothing but holders, and is not where limbs branch off. A
// stray, such as a camera or a light, has no children and hangs on nothing but holders.
static void hide_holders_and_strays(const ossa_model *model, joint_facts *facts) {
    uint32_t count = ossa_model_joint_count(model);
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t joint = count; joint-- > 0;) {
        if (parents[joint] != OSSA_NONE) {
            facts[parents[joint]].has_children = true;
            facts[parents[joint]].branch_count += facts[joint].has_children;
        }
    }
    uint32_t shown_count = 0;
    for (uint32_t joint = 0; joint < count; joint++) {
        bool at_origin = ossa_vec3_length(ossa_model_joint(model, joint).rest.translation) == 0;
        facts[joint].hidden =
            (parents[joint] == OSSA_NONE || facts[parents[joint]].hidden) &&
            (!facts[joint].has_children || (at_origin && facts[joint].branch_count < 2));
        shown_count += !facts[joint].hidden;
    }
    for (uint32_t joint = 0; shown_count < FEWEST_SHOWN && joint < count; joint++) {
        facts[joint].hidden = false;
    }
}

// Two pyramids that share a base near the parent. `twist` is any axis of the parent's.
static void add_bone(render_shapes *shapes, ossa_vec3 from, ossa_vec3 to, ossa_vec3 twist,
                     float width, uint32_t color) {
    ossa_vec3 along = ossa_vec3_normalize(ossa_vec3_sub(to, from), ossa_vec3_make(0, 1, 0));
    ossa_vec3 spoke =
        ossa_vec3_normalize(ossa_vec3_cross(along, twist), ossa_vec3_perpendicular(along));
    ossa_vec3 base = ossa_vec3_lerp(from, to, 0.2f);
    for (int i = 0; i < 4; i++) {
        ossa_vec3 corner = ossa_vec3_add_scaled(base, spoke, width);
        spoke = ossa_vec3_cross(along, spoke);
        ossa_vec3 next = ossa_vec3_add_scaled(base, spoke, width);
        render_add_triangle(shapes, from, next, corner, color);
        render_add_triangle(shapes, to, corner, next, color);
    }
}

// The length of all bones together, which no pose changes much.
static float total_length(const ossa_model *model, const ossa_matrix *joints,
                          const joint_facts *facts) {
    const uint32_t *parents = ossa_model_parents(model);
    float length = 0;
    for (uint32_t joint = 0; joint < ossa_model_joint_count(model); joint++) {
        if (parents[joint] != OSSA_NONE && !facts[parents[joint]].hidden) {
            length += ossa_vec3_distance(ossa_matrix_column(&joints[joint], 3),
                                         ossa_matrix_column(&joints[parents[joint]], 3));
        }
    }
    return length;
}

void render_add_skeleton(render_shapes *shapes, const ossa_model *model, const ossa_matrix *joints,
                         uint32_t color) {
    uint32_t count = ossa_model_joint_count(model);
    joint_facts *facts = calloc((size_t)count + 1, sizeof *facts);
    if (!facts) {
        shapes->failed = true;
        return;
    }
    hide_holders_and_strays(model, facts);
    float length = total_length(model, joints, facts);
    float largest_ball = length > 0 ? 0.021f * length / sqrtf((float)count) : 0.05f;
    const uint32_t *parents = ossa_model_parents(model);
    for (uint32_t joint = 0; joint < count; joint++) {
        ossa_vec3 to = ossa_matrix_column(&joints[joint], 3);
        float ball = largest_ball;
        if (parents[joint] != OSSA_NONE && !facts[parents[joint]].hidden) {
            const ossa_matrix *parent = &joints[parents[joint]];
            ossa_vec3 from = ossa_matrix_column(parent, 3);
            float span = ossa_vec3_distance(from, to);
            ossa_vec3 twist = ossa_matrix_apply_vector(parent, ossa_vec3_make(0.8f, 0.1f, 0.6f));
            add_bone(shapes, from, to, twist, fminf(0.14f * span, 2 * largest_ball), color);
            ball = fminf(ball, 0.2f * span);
        }
        if (!facts[joint].hidden && count <= MOST_BALLS) {
            render_add_sphere(shapes, to, ball, JOINT_COLOR);
        }
    }
    free(facts);
}
