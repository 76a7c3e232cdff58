// Choosing, collecting and printing the rows.
#include "bench.h"

#include <jansson.h>
#include <string.h>

bool bench_wants(const bench *b, const char *name) {
    for (const char *word = b->only; word && *word;) {
        size_t length = strcspn(word, ",");
        if (length == strlen(name) && memcmp(word, name, length) == 0) {
            return true;
        }
        word += length + (word[length] == ',');
    }
    return !b->only;
}

static json_t *figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

void bench_add(bench *b, const char *name, const char *unit, double ossa, double peer,
               const char *peer_name) {
    json_array_append_new(b->rows, json_pack("{s:s,s:o,s:o,s:s,s:o,s:s?}", "name", name, "ossa",
                                             figure(ossa), "peer", figure(peer), "unit", unit,
                                             "ratio", figure(peer / ossa), "peer_name",
                                             isfinite(peer) ? peer_name : NULL));
}

void bench_check(bench *b, const char *name, double difference, double limit) {
    if (!(difference <= limit)) {
        fprintf(stderr, "%s: the two sides differ by %g, and may differ by %g\n", name, difference,
                limit);
        b->failed = true;
    }
}

void bench_print_rows(const bench *b, bool as_json) {
    if (as_json) {
        json_dumpf(b->rows, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
        putchar('\n');
        return;
    }
    printf("%-24s %10s %-14s %10s %7s  (%s kernels%s)\n", "row", "ossa", "", "peer", "ratio",
           ossa_isa_name(b->context.isa), b->context.deterministic ? ", deterministic" : "");
    for (size_t i = 0; i < json_array_size(b->rows); i++) {
        const json_t *row = json_array_get(b->rows, i), *peer = json_object_get(row, "peer");
        printf("%-24s %10.4g %-14s", json_string_value(json_object_get(row, "name")),
               json_real_value(json_object_get(row, "ossa")),
               json_string_value(json_object_get(row, "unit")));
        if (json_is_real(peer)) {
            const char *peer_name = json_string_value(json_object_get(row, "peer_name"));
            printf(" %10.4g %7.2f  %s", json_real_value(peer),
                   json_real_value(json_object_get(row, "ratio")), peer_name ? peer_name : "");
        }
        putchar('\n');
    }
}
