// Warns of each feature in the file that assimp drops or gets wrong, so that no pose is silently
// wrong.
#include "io/assimp/import.h"

// The values of an FBX node's InheritType.
enum { INHERIT_SCALE_AFTER_ROTATION = 0, INHERIT_WHOLE_MATRIX = 1, INHERIT_NO_SCALE = 2 };

// The first of several nodes with one fault stands for them all.
typedef struct finding {
    const char *name;
    uint32_t count;
} finding;

static void note(finding *found, const char *name) {
    found->name = found->count++ == 0 ? name : found->name;
}

static void warn_of(const ossa_assimp_import *import, finding found, const char *message) {
    if (found.count == 1) {
        ossa_warn(import->report, "node \"%.100s\": %s", found.name, message);
    } else if (found.count > 1) {
        ossa_warn(import->report, "node \"%.100s\" and %u more: %s", found.name, found.count - 1,
                  message);
    }
}

// How a node's scale ever departs from 1, at rest or in a clip.
typedef struct scaling {
    bool any, uneven;
} scaling;

static void note_scale(scaling *seen, float x, float y, float z) {
    seen->uneven |= fabsf(x - y) + fabsf(x - z) > 1e-3f * fabsf(x);
    seen->any |= seen->uneven || fabsf(x - 1) > 1e-3f;
}

static void find_scalings(const ossa_scene *scene, scaling *scalings) {
    for (uint32_t n = 0; n < scene->node_count; n++) {
        ossa_vec3 rest = scene->nodes[n].rest.scale;
        note_scale(&scalings[n], rest.x, rest.y, rest.z);
    }
    for (const ossa_scene_clip *clip = scene->clips; clip < scene->clips + scene->clip_count;
         clip++) {
        for (uint32_t c = 0; c < clip->channel_count; c++) {
            const ossa_scene_channel *channel = &clip->channels[c];
            for (size_t k = 0; channel->path == OSSA_PATH_SCALE && k < channel->key_count; k++) {
                const float *scale = channel->values + 3 * k;
                note_scale(&scalings[channel->target], scale[0], scale[1], scale[2]);
            }
        }
    }
}

// The other ways to inherit scale agree with the plain one until a parent is scaled.
static ossa_result warn_of_inheritance(ossa_assimp_import *import) {
    const ossa_scene *scene = import->scene;
    scaling *scalings = OSSA_ARENA_NEW(&import->arena, scaling, scene->node_count);
    if (!scalings) {
        return OSSA_OUT_OF_MEMORY(import->report);
    }
    find_scalings(scene, scalings);
    finding found = {0};
    for (uint32_t n = 1; n < import->node_count; n++) {
        const struct aiMetadata *properties = import->nodes[n].source->mMetaData;
        double mode = ossa_assimp_number(properties, "InheritType", INHERIT_SCALE_AFTER_ROTATION);
        scaling parent = scalings[scene->nodes[n].parent];
        if (mode != INHERIT_WHOLE_MATRIX &&
            (parent.uneven || (mode == INHERIT_NO_SCALE && parent.any))) {
            note(&found, scene->nodes[n].name);
        }
        scalings[n].uneven |= parent.uneven && mode == INHERIT_WHOLE_MATRIX;
    }
    warn_of(import, found,
            "its scale inheritance mode (InheritType, Maya's segment scale compensate) is not "
            "supported, so its scaled parent deforms it");
    return OSSA_OK;
}

// Whether the channel changes over a gap of more than a frame, where the curve's shape shows.
static bool has_gaps(const ossa_scene_channel *channel, float frame) {
    size_t width = channel->float_count / channel->key_count;
    for (size_t k = 1; k < channel->key_count; k++) {
        float change = 0;
        for (size_t i = k * width; i < (k + 1) * width; i++) {
            change += fabsf(channel->values[i] - channel->values[i - width]);
        }
        if (channel->times[k] - channel->times[k - 1] > 1.5f * frame && change > 1e-2f) {
            return true;
        }
    }
    return false;
}

static void warn_of_curves(const ossa_assimp_import *import) {
    const ossa_scene *scene = import->scene;
    finding unbaked = {0}, pivoted = {0};
    for (uint32_t c = 0; c < scene->clip_count; c++) {
        const struct aiAnimation *take = import->source->mAnimations[c];
        float frame = 1 / ossa_clamp((float)take->mTicksPerSecond, 12, 30);
        for (uint32_t i = 0; i < scene->clips[c].channel_count; i++) {
            const ossa_scene_channel *channel = &scene->clips[c].channels[i];
            if (unbaked.count == 0 && has_gaps(channel, frame)) {
                note(&unbaked, scene->nodes[channel->target].name);
            }
        }
        for (unsigned i = 0; i < take->mNumChannels; i++) {
            ossa_fbx_factor factor;
            uint32_t node = ossa_assimp_find_node(import, &take->mChannels[i]->mNodeName, &factor);
            if (pivoted.count == 0 && node != OSSA_NONE && factor != OSSA_FBX_WHOLE) {
                note(&pivoted, scene->nodes[node].name);
            }
        }
    }
    if (!ossa_assimp_is_from_blender(import)) { // which writes only straight lines, on every axis
        warn_of(import, unbaked,
                "its keys are more than a frame apart, and cubic or stepped curves between them "
                "are read as straight lines; bake the animation when exporting");
        warn_of(import, pivoted,
                "it is animated with pivots, where assimp reads an axis that has no curve as "
                "zero; bake the animation when exporting if it is misplaced");
    }
}

static bool is_turned(ossa_quat rotation) {
    return fabsf(rotation.w) < 0.99999f;
}

static void warn_of_inactive_rotations(const ossa_assimp_import *import) {
    finding found = {0};
    for (uint32_t n = 1; n < import->node_count; n++) {
        const ossa_assimp_node *node = &import->nodes[n];
        if (ossa_assimp_number(node->source->mMetaData, "RotationActive", 0) == 0 &&
            (is_turned(node->factors[OSSA_FBX_PRE_ROTATION].rotation) ||
             is_turned(node->factors[OSSA_FBX_POST_ROTATION].rotation))) {
            note(&found, import->scene->nodes[n].name);
        }
    }
    warn_of(import, found, "its pre- or post-rotation is applied, although RotationActive is off");
}

static ossa_result warn_of_fbx(ossa_assimp_import *import) {
    warn_of_curves(import);
    warn_of_inactive_rotations(import);
    ossa_assimp_warn_of_fbx_keywords(import);
    return warn_of_inheritance(import);
}

static bool has_shear(const struct aiNode *node) {
    ossa_matrix matrix = ossa_assimp_matrix(&node->mTransformation, 0);
    for (int a = 0; a < 3; a++) {
        ossa_vec3 one = ossa_matrix_column(&matrix, a);
        ossa_vec3 other = ossa_matrix_column(&matrix, (a + 1) % 3);
        if (fabsf(ossa_vec3_dot(one, other)) >
            1e-3f * ossa_vec3_length(one) * ossa_vec3_length(other)) {
            return true;
        }
    }
    return false;
}

static void warn_of_collada(const ossa_assimp_import *import) {
    size_t curved = OSSA_ASSIMP_COUNT(import, "BEZIER") + OSSA_ASSIMP_COUNT(import, "HERMITE") +
                    OSSA_ASSIMP_COUNT(import, ">STEP") + OSSA_ASSIMP_COUNT(import, " STEP");
    ossa_assimp_warn_if(
        import, curved > 0,
        "BEZIER, HERMITE and STEP curves are read as straight lines: sample the animation when "
        "exporting");
    ossa_assimp_warn_if(
        import, OSSA_ASSIMP_COUNT(import, "<morph") > 0,
        "assimp loses morph controllers' default weights and most of their animation: use FBX "
        "or glTF for blend shapes");
    finding sheared = {0};
    for (uint32_t n = 0; n < import->node_count; n++) {
        if (has_shear(import->nodes[n].source)) {
            note(&sheared, import->scene->nodes[n].name);
        }
    }
    warn_of(import, sheared, "the shear in its matrix is dropped");
}

// Assimp ties bones and channels to nodes by name alone.
static void warn_of_shared_names(const ossa_assimp_import *import) {
    const ossa_scene *scene = import->scene;
    finding found = {0};
    for (uint32_t n = 0; scene->clip_count + scene->skin_count > 0 && n < import->node_count; n++) {
        if (import->nodes[n].shares_name) {
            note(&found, scene->nodes[n].name);
        }
    }
    warn_of(import, found,
            "another node has the same name, so their weights and keys may be mixed up");
}

ossa_result ossa_assimp_warn_of_misreads(ossa_assimp_import *import) {
    warn_of_shared_names(import);
    if (import->format == OSSA_ASSIMP_COLLADA) {
        warn_of_collada(import);
    }
    return import->format == OSSA_ASSIMP_FBX ? warn_of_fbx(import) : OSSA_OK;
}
