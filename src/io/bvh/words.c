#include "io/bvh/words.h"

#include "base/names.h"
#include <float.h>
#include <math.h>
#include <string.h>

static bool is_space(char c) {
    return (uint8_t)c <= ' ';
}

static bool is_brace(char c) {
    return c == '{' || c == '}';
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
    for (; at < words->end && is_space(*at); at++) {
        bool before_line_feed = at + 1 < words->end && at[1] == '\n';
        words->line += *at == '\n' || (*at == '\r' && !before_line_feed);
    }
    words->word = at;
    words->starts_line = words->line != line || at == words->end;
    if (at < words->end && !is_brace(*at++)) {
        while (at < words->end && !is_space(*at) && !is_brace(*at) && at[-1] != ':') {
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

static double take_sign(const char **at, const char *end) {
    bool present = *at < end && (**at == '-' || **at == '+');
    return present && *(*at)++ == '-' ? -1 : 1;
}

// Appends decimal digits to `value`, and returns how many there were.
static double take_digits(const char **at, const char *end, double *value) {
    const char *first = *at;
    for (; *at < end && **at >= '0' && **at <= '9'; ++*at) {
        *value = *value * 10 + (**at - '0');
    }
    return (double)(*at - first);
}

// Not strtod, which follows the program's locale and needs a terminator.
ossa_result ossa_bvh_number(ossa_bvh_words *words, double *number) {
    const char *at = words->word, *end = at + words->length;
    double sign = take_sign(&at, end), digits = 0, decimals = 0, exponent = 0;
    double whole = take_digits(&at, end, &digits);
    if (at < end && *at == '.') {
        at++;
        decimals = take_digits(&at, end, &digits);
    }
    bool valid = whole + decimals > 0;
    if (at < end && ossa_lower_case(*at) == 'e') {
        at++;
        double exponent_sign = take_sign(&at, end);
        valid &= take_digits(&at, end, &exponent) > 0;
        exponent *= exponent_sign;
    }
    *number = sign * digits / pow(10, decimals - exponent);
    if (!valid || at != end || !(fabs(*number) <= FLT_MAX)) {
        return ossa_bvh_unexpected(words, "a number");
    }
    ossa_bvh_next_word(words);
    return OSSA_OK;
}
