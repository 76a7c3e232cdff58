#include "io/formats.h"

static const ossa_format formats[] = {
    {{"glTF", "{"}, {".gltf", ".glb", ".vrm"}, ossa_read_gltf},
    {{"HIERARCHY"}, {".bvh"}, ossa_read_bvh},
    {{"Kaydara FBX", "; FBX"}, {".fbx"}, ossa_read_fbx},
    {{"<COLLADA"}, {".dae"}, ossa_read_collada},
    {{NULL}, {".zae"}, ossa_read_zae},
    {{NULL}, {".obj"}, ossa_read_obj},
    {{NULL},
     {".x", ".md5mesh", ".md5anim", ".smd", ".mdl", ".ms3d", ".b3d", ".iqm", ".ase", ".csm"},
     ossa_read_legacy},
};

static bool any_matches(const ossa_input *input, const char *const *words, size_t capacity,
                        bool (*matches)(const ossa_input *, const char *)) {
    for (size_t w = 0; w < capacity && words[w]; w++) {
        if (matches(input, words[w])) {
            return true;
        }
    }
    return false;
}

ossa_result ossa_find_format(const ossa_input *input, const ossa_format **format,
                             ossa_report *report) {
    if (input->size == 0) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "the file is empty");
    }
    if (ossa_input_starts_with(input, "version https://git-lfs")) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED,
                         "this is a Git LFS pointer, not the file itself: run git lfs pull");
    }
    *format = NULL;
    for (const ossa_format *row = formats; row < formats + OSSA_COUNT_OF(formats); row++) {
        if (any_matches(input, row->signatures, OSSA_COUNT_OF(row->signatures),
                        ossa_input_starts_with)) {
            *format = row;
            break;
        }
        if (any_matches(input, row->extensions, OSSA_COUNT_OF(row->extensions),
                        ossa_input_has_extension)) {
            *format = row;
        }
    }
    if (!*format) {
        return OSSA_FAIL(report, OSSA_ERROR_UNSUPPORTED,
                         "neither the content nor the extension is of a format that ossa reads");
    }
    return OSSA_OK;
}

bool ossa_input_is_baked(const ossa_input *input) {
    return ossa_input_starts_with(input, "OSSA") || ossa_input_has_extension(input, ".ossa");
}
