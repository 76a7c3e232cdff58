#include "io/bvh/words.h"

#include "base/names.h"
#include <float.h>
#include <math.h>
#include <string.h>

static bool is_brace(char c) {
    return c == '{' || c == '}';
}

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && ossa_is_space(*at)) {
        at++;
    }
    return at;
}

// A name's bytes are opaque: in Shift-JIS, the second byte of a character may be that of a brace.
// So a brace within the name's line opens the joint only if OFFSET, CHANNELS or a child follows.
static bool opens_joint(const char *at, const char *end) {
    static const char *const keywords[] = {"OFFSET", "CHANNELS", "JOINT", "End", "}"};
    const char *next = *at == '{' ? skip_spaces(at + 1, end) : end;
    for (size_t k = 0; k < OSSA_COUNT_OF(keywords); k++) {
        size_t length = strlen(keywords[k]);
        if ((size_t)(end - next) > length && ossa_is_space(next[length]) &&
            ossa_compare_names(next, keywords[k], length) == 0) {
            return true;
        }
    }
    return false;
}

ossa_text ossa_bvh_take_name(ossa_bvh_words *words) {
    const char *start = words->word, *at = start;
    if (words->starts_line) {
        return (ossa_text){start, 0};
    }
    while (at < words->end && *at != '\n' && *at != '\r' && !opens_joint(at, words->end) &&
           !(*at == '{' && (at == start || ossa_is_space(at[-1])))) {
        at++;
    }
    words->length = (size_t)(at - start);
    ossa_bvh_next_word(words);
    return ossa_text_trim(ossa_text_between(start, at));
}

ossa_bvh_words ossa_bvh_first_word(const void *text, size_t size, ossa_report *report) {
    ossa_bvh_words words = {.word = text, .line = 1, .report = report};
    words.end = words.word + size;
    words.length = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    ossa_bvh_next_word(&words);
    return words;
}

void ossa_bvh_next_word(ossa_bvh_words *words) {
    const char *at = words->word + words->length;
    uint32_t line = words->line;
    for (; at < words->end && ossa_is_space(*at); at++) {
        bool before_line_feed = at + 1 < words->end && at[1] == '\n';
        words->line += *at == '\n' || (*at == '\r' && !before_line_feed);
    }
    words->word = at;
    words->starts_line = words->line != line || at == words->end;
    if (at < words->end && !is_brace(*at++)) {
        while (at < words->end && !ossa_is_space(*at) && !is_brace(*at) && at[-1] != ':') {
            at++;
        }
    }
    words->length = (size_t)(at - words->word);
}

ossa_result ossa_bvh_unexpected(const ossa_bvh_words *words, const char *expected) {
    if (words->length == 0) {
        return OSSA_FAIL(words->report, OSSA_ERROR_MALFORMED,
                         "line %u: expected %s, but the file ends", words->line, expected);
    }
    return OSSA_FAIL(words->report, OSSA_ERROR_MALFORMED, "line %u: expected %s, not \"%.*s\"",
                     words->line, expected, words->length < 40 ? (int)words->length : 40,
                     words->word);
}

bool ossa_bvh_accept(ossa_bvh_words *words, const char *keyword) {
    bool matches = words->length == strlen(keyword) &&
                   ossa_compare_names(words->word, keyword, words->length) == 0;
    if (matches) {
        ossa_bvh_next_word(words);
    }
    return matches;
}

ossa_result ossa_bvh_expect(ossa_bvh_words *words, const char *keyword) {
    return ossa_bvh_accept(words, keyword) ? OSSA_OK : ossa_bvh_unexpected(words, keyword);
}

ossa_result ossa_bvh_number(ossa_bvh_words *words, double *number) {
    const char *end = words->word + words->length;
    ossa_number parsed;
    bool whole = words->length > 0 && ossa_parse_number(words->word, end, &parsed) == end;
    if (!whole || !(fabs(parsed.real) <= FLT_MAX)) {
        return ossa_bvh_unexpected(words, "a number");
    }
    *number = parsed.real;
    ossa_bvh_next_word(words);
    return OSSA_OK;
}
