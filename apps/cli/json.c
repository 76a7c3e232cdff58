// What the commands' --json has in common.
#include "cli/output.h"

#include <stdlib.h>
#include <string.h>

json_t *cli_json_text(const char *name) {
    json_t *text = json_string(name);
    if (!text) {
        size_t size = strlen(name) + 1;
        char *copy = memcpy(cli_allocate(size, 1), name, size);
        ossa_make_printable(copy);
        text = json_string(copy);
        free(copy);
    }
    return text;
}

json_t *cli_json_float(float value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *cli_json_index(uint32_t index) {
    return index == OSSA_NONE ? json_null() : json_integer(index);
}

json_t *cli_json_vec3(ossa_vec3 v) {
    return json_pack("[o,o,o]", cli_json_float(v.x), cli_json_float(v.y), cli_json_float(v.z));
}

json_t *cli_describe_event(ossa_event event) {
    return json_pack("{s:o,s:f,s:f,s:b}", "name", cli_json_text(event.name), "time", event.time,
                     "duration", event.duration, "marker", event.kind == OSSA_EVENT_MARKER);
}

json_t *cli_describe_clip(const ossa_model *model, uint32_t index) {
    const ossa_clip *clip = ossa_model_clip(model, index);
    ossa_clip_info info = ossa_clip_describe(clip);
    json_t *events = json_array();
    for (uint32_t e = 0; e < info.event_count; e++) {
        json_array_append_new(events, cli_describe_event(ossa_clip_event(clip, e)));
    }
    return json_pack("{s:o,s:f,s:I,s:o,s:o,s:o}", "name", cli_json_text(info.name), "duration",
                     info.duration, "bytes", (json_int_t)info.bytes, "error",
                     cli_json_float(info.error), "tolerance", cli_json_float(info.tolerance),
                     "events", events);
}

int cli_print_json(json_t *document) {
    // Nine digits give back any float.
    int failed = json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(document);
    putchar('\n');
    return failed ? cli_fail("could not write the JSON") : CLI_DONE;
}
