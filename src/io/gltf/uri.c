// The bytes behind a URI: base64 in the URI itself, or a file beside the glTF.
#include "io/common/base64.h"
#include "io/gltf/document.h"

#include <string.h>

static int hex_digit(char c) {
    return c >= '0' && c <= '9'   ? c - '0'
           : c >= 'a' && c <= 'f' ? c - 'a' + 10
           : c >= 'A' && c <= 'F' ? c - 'A' + 10
                                  : -1;
}

// Takes one character or one %XX from the text. Any other percent sign stands for itself.
static char take_unescaped(const char **text) {
    const char *at = (*text)++;
    int high = at[0] == '%' ? hex_digit(at[1]) : -1, low = high >= 0 ? hex_digit(at[2]) : -1;
    if (low < 0 || high + low == 0) {
        return at[0];
    }
    *text += 2;
    return (char)(high * 16 + low);
}

static const char *unescape(ossa_gltf_document *document, const ossa_json_cursor *uri,
                            const char *text) {
    if (!strchr(text, '%')) {
        return text;
    }
    char *plain = ossa_gltf_allocate(&document->arena, uri, strlen(text) + 1, 1);
    for (char *end = plain; plain && *text; end++) {
        *end = take_unescaped(&text);
    }
    return plain ? plain : "";
}

static ossa_gltf_bytes read_embedded(ossa_gltf_document *document, const ossa_json_cursor *uri,
                                     const char *text) {
    static const char marker[] = ";base64,";
    text = strstr(text, marker);
    if (!text) {
        ossa_json_fail(uri, NULL, OSSA_ERROR_MALFORMED, "a data URI must be in base64");
        return (ossa_gltf_bytes){0};
    }
    ossa_text digits = ossa_text_of(unescape(document, uri, text + strlen(marker)));
    uint8_t *data = ossa_gltf_add_bytes(document, uri, digits.length / 4 * 3 + 2);
    size_t size = data ? ossa_decode_base64(digits, data) : 0;
    if (size == SIZE_MAX) {
        ossa_json_fail(uri, NULL, OSSA_ERROR_MALFORMED, "it has a character that is not base64");
        return (ossa_gltf_bytes){0};
    }
    return (ossa_gltf_bytes){.data = data, .size = (uint32_t)size};
}

// Some exporters do not escape names, so "50%25.bin" may be that file or "50%.bin".
static ossa_gltf_bytes read_external(ossa_gltf_document *document, const ossa_json_cursor *uri,
                                     const char *text, const ossa_input *input) {
    const char *name = unescape(document, uri, text);
    ossa_bytes file;
    ossa_report failure = {0};
    ossa_result result = ossa_input_read_beside(input, name, &file, &failure);
    if (result == OSSA_ERROR_FILE && strcmp(name, text) != 0) {
        result = ossa_input_read_beside(input, text, &file, NULL);
    }
    if (result != OSSA_OK) {
        ossa_json_fail(uri, NULL, result, "%s", failure.message);
        return (ossa_gltf_bytes){0};
    }
    uint8_t *data = ossa_gltf_add_bytes(document, uri, file.size);
    ossa_gltf_bytes bytes = {0};
    if (data) {
        bytes = (ossa_gltf_bytes){memcpy(data, file.data, file.size), (uint32_t)file.size, 0};
    }
    ossa_bytes_release(&file);
    return bytes;
}

ossa_gltf_bytes ossa_gltf_read_uri(ossa_gltf_document *document, const ossa_json_cursor *object,
                                   const ossa_input *input) {
    ossa_json_cursor uri = ossa_json_member(object, "uri");
    const char *text = ossa_json_text(&uri, NULL, "");
    return strncmp(text, "data:", strlen("data:")) == 0
               ? read_embedded(document, &uri, text)
               : read_external(document, &uri, text, input);
}
