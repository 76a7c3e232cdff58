// Warns of each feature in the file that assimp drops or gets wrong, so that no pose is silently
// wrong. Most leave no trace in what it returns, and are found by their keywords in the file.
#include "io/assimp/import.h"

#include <string.h>
#include <zlib.h>

// The values of an FBX node's InheritType.
enum { INHERIT_SCALE_AFTER_ROTATION = 0, INHERIT_WHOLE_MATRIX = 1, INHERIT_NO_SCALE = 2 };

// Binary FBX writes an object's class after its name, and the text form before it.
#define COUNT_OBJECTS(import, class)                                                               \
    (OSSA_ASSIMP_COUNT(import, "\0\1" class "S") + OSSA_ASSIMP_COUNT(import, ", \"" class "::"))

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

static void warn_if(const ossa_assimp_import *import, bool present, const char *message) {
    if (present) {
        ossa_warn(import->report, "%s", message);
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

static bool was_made_by(const ossa_assimp_import *import, const char *program) {
    const struct aiMetadata *metadata = import->source->mMetaData;
    for (unsigned m = 0; metadata && m < metadata->mNumProperties; m++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[m];
        if (entry->mType == AI_AISTRING &&
            strstr(((struct aiString *)entry->mData)->data, program)) {
            return true;
        }
    }
    return false;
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
    if (!was_made_by(import, "Blender")) { // which writes only straight lines, on every axis
        warn_of(import, unbaked,
                "its keys are more than a frame apart, and cubic or stepped curves between them "
                "are read as straight lines; bake the animation when exporting");
        warn_of(import, pivoted,
                "it is animated with pivots, where assimp reads an axis that has no curve as "
                "zero; bake the animation when exporting if it is misplaced");
    }
}

static bool has_default_shape_weight(const ossa_input *input) {
    static const char binary[] = "\x0D"
                                 "DeformPercentD",
                      text[] = "DeformPercent: ";
    enum { LENGTH = sizeof text - 1 };
    for (size_t at = 0; at + LENGTH + sizeof(double) <= input->size; at++) {
        const uint8_t *value = input->data + at + LENGTH;
        if ((memcmp(input->data + at, binary, LENGTH) == 0 && (value[7] & 0x7F) != 0) ||
            (memcmp(input->data + at, text, LENGTH) == 0 && (value[0] != '0' || value[1] == '.'))) {
            return true;
        }
    }
    return false;
}

// Whether the first numbers of a binary array of doubles, whose header is at `at`, are all 100.
static bool starts_with_full_weights(const ossa_input *input, size_t at) {
    struct {
        uint32_t count, deflated, size;
    } header;
    double weights[4096];
    memcpy(&header, input->data + at, sizeof header);
    at += sizeof header;
    uLong available = (uLong)(header.size < input->size - at ? header.size : input->size - at);
    uLongf size = sizeof weights;
    if (header.deflated) {
        uncompress((Bytef *)weights, &size, input->data + at, available); // as much as fits
    } else {
        size = available < size ? available : size;
        memcpy(weights, input->data + at, size);
    }
    for (size_t w = 0; w < size / sizeof *weights; w++) {
        if (weights[w] != 100) {
            return false;
        }
    }
    return true;
}

// Blender keeps a shape key's vertex group in FullWeights, one for each vertex.
static bool has_masked_shapes(const ossa_input *input) {
    static const char key[] = "\013FullWeightsd";
    enum { LENGTH = sizeof key - 1 };
    for (size_t at = 0; at + LENGTH + 3 * sizeof(uint32_t) <= input->size; at++) {
        if (memcmp(input->data + at, key, LENGTH) == 0 &&
            !starts_with_full_weights(input, at + LENGTH)) {
            return true;
        }
    }
    return false;
}

static bool has_in_between_shapes(const ossa_assimp_import *import) {
    size_t shapes = OSSA_ASSIMP_COUNT(import, "\0\1GeometryS\5\0\0\0Shape") +
                    OSSA_ASSIMP_COUNT(import, ", \"Shape\" {");
    size_t channels = OSSA_ASSIMP_COUNT(import, "BlendShapeChannel");
    return shapes > channels;
}

static ossa_result warn_of_fbx(ossa_assimp_import *import) {
    warn_of_curves(import);
    warn_if(import, COUNT_OBJECTS(import, "AnimLayer") > COUNT_OBJECTS(import, "AnimStack"),
            "animation layers are not blended: merge them before exporting");
    warn_if(import, COUNT_OBJECTS(import, "Constraint") > 0,
            "constraints are not evaluated: bake the animation when exporting");
    warn_if(
        import,
        OSSA_ASSIMP_COUNT(import, "DualQuaternion") + OSSA_ASSIMP_COUNT(import, "BlendWeights") > 0,
        "a skin asks for dual-quaternion or blended skinning, which is a choice made when "
        "deforming, and is linear by default");
    warn_if(import, has_default_shape_weight(import->input),
            "blend shapes' default weights (DeformPercent) are not read: they are 0 where no clip "
            "sets them");
    warn_if(import, has_in_between_shapes(import),
            "in-between blend shapes are read as separate shapes, and their animation goes to the "
            "wrong ones");
    warn_if(import, was_made_by(import, "Blender") && has_masked_shapes(import->input),
            "blend shapes' per-vertex weights (FullWeights, a shape key's vertex group) are not "
            "read, so all their vertices move fully: apply the group before exporting");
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
    warn_if(import, curved > 0,
            "BEZIER, HERMITE and STEP curves are read as straight lines: sample the animation when "
            "exporting");
    warn_if(import, OSSA_ASSIMP_COUNT(import, "<morph") > 0,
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
