// json.h for WebAssembly. The host parses with JSON.parse and keeps the tree, and an ossa_json is
// its handle for a value. It provides the rest of json.h itself, under the same names.
#include "io/json/json.h"

// Returns NULL, and writes why, when the text is not JSON.
__attribute__((import_name("ossa_json_host_parse"))) ossa_json *
ossa_json_host_parse(const void *text, size_t size, char *reason, size_t capacity);

ossa_result ossa_json_parse(const void *text, size_t size, ossa_json **root, ossa_report *report) {
    char reason[OSSA_MESSAGE_CAPACITY] = "";
    *root = ossa_json_host_parse(text, size, reason, sizeof reason);
    if (!*root) {
        return OSSA_FAIL(report, OSSA_ERROR_MALFORMED, "JSON: %s", reason);
    }
    return OSSA_OK;
}
