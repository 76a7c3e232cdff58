// The hierarchy, in metres with +Y up, and with FBX's helper nodes folded into their owners.
#include "io/assimp/import.h"

#include <string.h>

static const char helper_tag[] = "_$AssimpFbx$_";
static const char *const factor_names[OSSA_FBX_WHOLE] = {
    "Translation",  "RotationOffset", "RotationPivot",        "PreRotation",
    "Rotation",     "PostRotation",   "RotationPivotInverse", "ScalingOffset",
    "ScalingPivot", "Scaling",        "ScalingPivotInverse"};

typedef struct pending_node {
    const struct aiNode *source;
    uint32_t parent;
} pending_node;

ossa_matrix ossa_assimp_matrix(const struct aiMatrix4x4 *matrix, float unit) {
    return (ossa_matrix){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4 * unit},
                          {matrix->b1, matrix->b2, matrix->b3, matrix->b4 * unit},
                          {matrix->c1, matrix->c2, matrix->c3, matrix->c4 * unit}}};
}

double ossa_assimp_number(const struct aiMetadata *metadata, const char *key, double fallback) {
    for (unsigned m = 0; metadata && m < metadata->mNumProperties; m++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[m];
        if (strcmp(metadata->mKeys[m].data, key) == 0 && entry->mData) {
            return entry->mType == AI_BOOL     ? *(const bool *)entry->mData
                   : entry->mType == AI_INT32  ? *(const int32_t *)entry->mData
                   : entry->mType == AI_FLOAT  ? (double)*(const float *)entry->mData
                   : entry->mType == AI_DOUBLE ? *(const double *)entry->mData
                                               : fallback;
        }
    }
    return fallback;
}

static ossa_fbx_factor factor_of(const ossa_assimp_import *import, const char *name) {
    const char *tag = import->format == OSSA_ASSIMP_FBX ? strstr(name, helper_tag) : NULL;
    if (!tag) {
        return OSSA_FBX_WHOLE;
    }
    const char *suffix = tag + strlen(helper_tag);
    for (int factor = 0; factor < OSSA_FBX_WHOLE; factor++) {
        if (strcmp(suffix, factor_names[factor]) == 0) {
            return (ossa_fbx_factor)factor;
        }
    }
    return strstr(suffix, "Inverse") ? OSSA_FBX_GEOMETRIC_INVERSE : OSSA_FBX_GEOMETRIC;
}

uint32_t ossa_assimp_find_node(const ossa_assimp_import *import, const struct aiString *name,
                               ossa_fbx_factor *factor) {
    struct aiString owner = *name;
    ossa_fbx_factor found = factor_of(import, owner.data);
    char *tag = strstr(owner.data, helper_tag);
    if (tag && found != OSSA_FBX_WHOLE) {
        *tag = 0;
    }
    if (factor) {
        *factor = found;
    }
    uint32_t index = ossa_find_name(import->names, import->node_count, owner.data);
    return index == OSSA_NONE ? OSSA_NONE : index % import->node_count;
}

// No rotation follows the scaling, so the product has no shear and keeps the scale's signs.
ossa_transform ossa_assimp_fold(const ossa_assimp_import *import, const ossa_transform *factors) {
    ossa_transform product = ossa_transform_identity();
    for (int f = 0; f < OSSA_FBX_FACTOR_COUNT; f++) {
        ossa_vec3 step = ossa_vec3_mul(product.scale, factors[f].translation);
        product.translation =
            ossa_vec3_add(product.translation, ossa_quat_rotate(product.rotation, step));
        product.rotation = ossa_quat_mul(product.rotation, factors[f].rotation);
        product.scale = ossa_vec3_mul(product.scale, factors[f].scale);
    }
    product.translation = ossa_vec3_scale(product.translation, import->unit);
    product.rotation = ossa_quat_normalize(product.rotation);
    return product;
}

static ossa_transform factor_transform(const ossa_matrix *matrix, ossa_fbx_factor factor) {
    if (factor != OSSA_FBX_SCALING) {
        return ossa_matrix_to_transform(matrix);
    }
    ossa_transform scaling = ossa_transform_identity();
    scaling.scale = ossa_vec3_make(matrix->m[0][0], matrix->m[1][1], matrix->m[2][2]);
    return scaling;
}

// Walks down a chain of helpers to the node that they belong to.
static ossa_assimp_node gather_factors(const ossa_assimp_import *import,
                                       const struct aiNode *source) {
    ossa_assimp_node node = {.geometric = ossa_matrix_identity()};
    for (int f = 0; f < OSSA_FBX_FACTOR_COUNT; f++) {
        node.factors[f] = ossa_transform_identity();
    }
    for (;; source = source->mChildren[0]) {
        ossa_matrix matrix = ossa_assimp_matrix(&source->mTransformation, 1);
        ossa_fbx_factor factor =
            source->mNumChildren == 1 ? factor_of(import, source->mName.data) : OSSA_FBX_WHOLE;
        if (factor < OSSA_FBX_FACTOR_COUNT) {
            node.factors[factor] = factor_transform(&matrix, factor);
        } else {
            node.geometric = ossa_matrix_mul(&node.geometric, &matrix);
        }
        if (factor == OSSA_FBX_WHOLE) {
            node.source = source;
            return node;
        }
    }
}

// The rows are the file's axes that point right, up and to the front.
static ossa_matrix fbx_axes(const ossa_assimp_import *import) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    ossa_matrix axes = {{{0}}};
    for (int row = 0; row < 3; row++) {
        double axis = ossa_assimp_number(import->source->mMetaData, keys[row][0], row);
        double sign = ossa_assimp_number(import->source->mMetaData, keys[row][1], 1);
        axes.m[row][(int)ossa_clamp((float)axis, 0, 2)] = sign < 0 ? -1.0f : 1.0f;
    }
    if (ossa_matrix_determinant(&axes) == 0) {
        ossa_warn(import->report, "GlobalSettings: the axes repeat one another, and are ignored");
        return ossa_matrix_identity();
    }
    return axes;
}

// The root keeps the turn to +Y up. The unit goes into every length, so that no scale is left.
static ossa_result convert_space(ossa_assimp_import *import, ossa_transform *root) {
    import->unit = import->input->options.scale;
    if (import->format == OSSA_ASSIMP_FBX) {
        const struct aiMetadata *settings = import->source->mMetaData;
        import->unit = (float)(ossa_assimp_number(settings, "UnitScaleFactor", 1) / 100);
        ossa_matrix axes = fbx_axes(import);
        *root = ossa_matrix_to_transform(&axes);
    } else if (import->format == OSSA_ASSIMP_COLLADA) {
        import->unit = root->scale.y;
        root->scale = ossa_vec3_make(1, 1, 1);
    } else if (ossa_input_has_extension(import->input, ".smd")) {
        ossa_quat z_to_y = ossa_quat_from_axis_angle(ossa_vec3_make(1, 0, 0), -OSSA_PI / 2);
        root->rotation = ossa_quat_mul(z_to_y, root->rotation);
        root->translation = ossa_quat_rotate(z_to_y, root->translation);
    }
    if (!(import->unit > 0) || isinf(import->unit)) {
        return OSSA_FAIL(import->report, OSSA_ERROR_MALFORMED,
                         "the file's unit of length is not a positive number");
    }
    return OSSA_OK;
}

static ossa_result add_node(ossa_assimp_import *import, pending_node pending, size_t *capacity) {
    ossa_assimp_node node = gather_factors(import, pending.source);
    ossa_scene_node added = ossa_scene_node_defaults();
    added.name = node.source->mName.data;
    if (pending.parent == OSSA_NONE) {
        OSSA_TRY(convert_space(import, &node.factors[OSSA_FBX_WHOLE]));
        added.name = import->format == OSSA_ASSIMP_LEGACY ? added.name : "RootNode";
    }
    added.parent = pending.parent;
    added.rest = ossa_assimp_fold(import, node.factors);
    node.mesh_holder = ossa_scene_add_node(import->scene, &added);
    import->nodes =
        ossa_arena_grow(&import->arena, import->nodes, import->node_count, capacity, sizeof node);
    if (!import->nodes) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    import->nodes[import->node_count++] = node;
    return ossa_scene_status(import->scene, import->report);
}

static ossa_result add_tree(ossa_assimp_import *import) {
    pending_node root = {import->source->mRootNode, OSSA_NONE}, *stack = &root;
    size_t depth = 1, stack_capacity = 1, node_capacity = 0;
    import->node_count = 0;
    while (depth > 0) {
        OSSA_TRY(add_node(import, stack[--depth], &node_capacity));
        const struct aiNode *owner = import->nodes[import->node_count - 1].source;
        while (owner->mNumChildren == 1 &&
               factor_of(import, owner->mChildren[0]->mName.data) == OSSA_FBX_GEOMETRIC_INVERSE) {
            owner = owner->mChildren[0];
        }
        for (unsigned c = owner->mNumChildren; c-- > 0;) {
            stack = ossa_arena_grow(&import->arena, stack, depth, &stack_capacity, sizeof *stack);
            if (!stack) {
                return OSSA_OUT_OF_MEMORY(import->report);
            }
            stack[depth++] = (pending_node){owner->mChildren[c], import->node_count - 1};
        }
    }
    return OSSA_OK;
}

// Of two nodes with one name, the one without a mesh is the likelier bone, and sorts first.
static ossa_result index_names(ossa_assimp_import *import) {
    uint32_t count = import->node_count;
    ossa_named *names = import->names = OSSA_ARENA_NEW(&import->arena, ossa_named, count);
    if (!names) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    for (uint32_t n = 0; n < count; n++) {
        const struct aiNode *source = import->nodes[n].source;
        names[n] =
            (ossa_named){n > 0 || import->format == OSSA_ASSIMP_LEGACY ? source->mName.data : "",
                         source->mNumMeshes ? count + n : n};
    }
    ossa_sort_names(names, count);
    for (uint32_t n = 1; n < count; n++) {
        if (names[n].name[0] && strcmp(names[n].name, names[n - 1].name) == 0) {
            import->nodes[names[n - 1].index % count].shares_name = true;
        }
    }
    return OSSA_OK;
}

ossa_result ossa_assimp_read_nodes(ossa_assimp_import *import) {
    OSSA_TRY(add_tree(import));
    return index_names(import);
}
