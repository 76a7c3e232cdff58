// FBX features that leave no trace in what assimp returns, found by their keywords in the file.
#include "io/assimp/import.h"

#include <string.h>
#include <zlib.h>

// Binary FBX writes an object's class after its name, and the text form before it.
#define COUNT_OBJECTS(import, class)                                                               \
    (OSSA_ASSIMP_COUNT(import, "\0\1" class "S") + OSSA_ASSIMP_COUNT(import, ", \"" class "::"))

bool ossa_assimp_is_from_blender(const ossa_assimp_import *import) {
    const struct aiMetadata *metadata = import->source->mMetaData;
    for (unsigned m = 0; metadata && m < metadata->mNumProperties; m++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[m];
        if (entry->mType == AI_AISTRING &&
            strstr(((struct aiString *)entry->mData)->data, "Blender")) {
            return true;
        }
    }
    return false;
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

// Whether `text` comes after `at`, and before the end of that node's properties.
static bool follows_in_node(const ossa_input *input, size_t at, const char *text) {
    size_t end = at + 4096 < input->size ? at + 4096 : input->size, length = strlen(text);
    for (; at + length <= end && memcmp(input->data + at, "Shading", 7) != 0; at++) {
        if (memcmp(input->data + at, text, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_misread_rotation_order(const ossa_input *input) {
    static const char binary[] = "RotationOrderS\4\0\0\0enumS\0\0\0\0S\0\0\0\0I";
    static const char text[] = "RotationOrder\", \"enum\", \"\", \"\",";
    for (size_t at = 0; at + sizeof binary <= input->size; at++) {
        const uint8_t *here = input->data + at;
        bool reorders =
            (memcmp(here, binary, sizeof binary - 1) == 0 && here[sizeof binary - 1] != 0) ||
            (memcmp(here, text, sizeof text - 1) == 0 && here[sizeof text - 1] != '0');
        if (reorders && (follows_in_node(input, at, "GeometricRotation") ||
                         !follows_in_node(input, at, "RotationActive"))) {
            return true;
        }
    }
    return false;
}

void ossa_assimp_warn_of_fbx_keywords(const ossa_assimp_import *import) {
    ossa_assimp_warn_if(import,
                        COUNT_OBJECTS(import, "AnimLayer") > COUNT_OBJECTS(import, "AnimStack"),
                        "animation layers are not blended: merge them before exporting");
    ossa_assimp_warn_if(import, COUNT_OBJECTS(import, "Constraint") > 0,
                        "constraints are not evaluated: bake the animation when exporting");
    ossa_assimp_warn_if(
        import,
        OSSA_ASSIMP_COUNT(import, "DualQuaternion") + OSSA_ASSIMP_COUNT(import, "BlendWeights") > 0,
        "a skin asks for dual-quaternion or blended skinning, which is a choice made when "
        "deforming, and is linear by default");
    ossa_assimp_warn_if(
        import, has_default_shape_weight(import->input),
        "blend shapes' default weights (DeformPercent) are not read: they are 0 where no clip "
        "sets them");
    ossa_assimp_warn_if(
        import, has_in_between_shapes(import),
        "in-between blend shapes are read as separate shapes, and their animation goes to the "
        "wrong ones");
    ossa_assimp_warn_if(
        import, ossa_assimp_is_from_blender(import) && has_masked_shapes(import->input),
        "blend shapes' per-vertex weights (FullWeights, a shape key's vertex group) are not "
        "read, so all their vertices move fully: apply the group before exporting");
    ossa_assimp_warn_if(import, OSSA_ASSIMP_COUNT(import, "VertexCacheDeformer") > 0,
                        "vertex caches are not played");
    ossa_assimp_warn_if(import, has_misread_rotation_order(import->input),
                        "a RotationOrder is applied where FBX ignores it: to a geometric rotation, "
                        "or with RotationActive off");
}
