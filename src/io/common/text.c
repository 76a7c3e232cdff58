#include "io/common/text.h"

#include "base/names.h"

ossa_text ossa_text_of_file(const void *data, size_t size) {
    size_t mark = size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return (ossa_text){(const char *)data + mark, size - mark};
}

bool ossa_text_is_utf16(ossa_text text) {
    return text.length >= 4 && memchr(text.start, 0, 4);
}

bool ossa_text_starts_with(ossa_text text, const char *prefix) {
    size_t length = strlen(prefix);
    return text.length >= length && ossa_text_is((ossa_text){text.start, length}, prefix);
}

bool ossa_text_contains(ossa_text text, const char *part) {
    for (; text.length > 0; text.start++, text.length--) {
        if (ossa_text_starts_with(text, part)) {
            return true;
        }
    }
    return false;
}

static ossa_text skip_spaces(ossa_text text) {
    while (text.length > 0 && ossa_is_space(*text.start)) {
        text.start++;
        text.length--;
    }
    return text;
}

ossa_text ossa_text_trim(ossa_text text) {
    while (text.length > 0 && ossa_is_space(text.start[text.length - 1])) {
        text.length--;
    }
    return skip_spaces(text);
}

ossa_text ossa_text_take_word(ossa_text *rest) {
    *rest = skip_spaces(*rest);
    ossa_text word = {rest->start, 0};
    for (; rest->length > 0 && !ossa_is_space(*rest->start); rest->start++, rest->length--) {
        word.length++;
    }
    return word;
}

const char *ossa_text_copy(ossa_arena *arena, ossa_text text) {
    char *copy = text.length > 0 ? OSSA_ARENA_NEW(arena, char, text.length + 1) : NULL;
    return copy ? memcpy(copy, text.start, text.length) : "";
}

// A number as digits times a power of ten. Digits past the nineteenth only add to the power.
typedef struct decimal {
    uint64_t digits;
    int64_t power;
} decimal;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline const char *take_digits(const char *start, const char *end, bool fraction,
                                      decimal *number) {
    const char *at = start;
    uint64_t digits = number->digits;
    for (; at < end && is_digit(*at) && digits < UINT64_MAX / 10 - 9; at++) {
        digits = digits * 10 + (uint64_t)(*at - '0');
    }
    number->digits = digits;
    number->power -= fraction ? at - start : 0;
    for (; at < end && is_digit(*at); at++) {
        number->power += !fraction;
    }
    return at;
}

static const char *take_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

static const char *take_exponent(const char *start, const char *end, decimal *number) {
    if (start == end || ossa_lower_case(*start) != 'e') {
        return start;
    }
    bool negative;
    decimal exponent = {0};
    const char *first = take_sign(start + 1, end, &negative);
    const char *at = take_digits(first, end, false, &exponent);
    int64_t size = exponent.digits < INT32_MAX ? (int64_t)exponent.digits : INT32_MAX;
    number->power += negative ? -size : size;
    return at == first ? start : at;
}

static double value_of(decimal number) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int64_t most = OSSA_COUNT_OF(exact) - 1;
    double value = (double)number.digits;
    for (; number.power < -most && value > 0; number.power += most) {
        value /= exact[most];
    }
    for (; number.power > most && value > 0 && isfinite(value); number.power -= most) {
        value *= exact[most];
    }
    if (number.power < -most || number.power > most) {
        return value;
    }
    return number.power < 0 ? value / exact[-number.power] : value * exact[number.power];
}

static bool spells(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) >= strlen(word) && ossa_compare_names(at, word, strlen(word)) == 0;
}

// Such as "inf", "nan(ind)" or "#QNAN0".
static const char *take_non_finite(const char *at, const char *end, bool negative,
                                   ossa_number *number) {
    bool infinite = spells(at, end, "inf") || spells(at, end, "#inf");
    number->real = !infinite ? NAN : negative ? -INFINITY : INFINITY;
    while (at < end && (is_digit(*at) || *at == '#' || *at == '(' || *at == ')' ||
                        (ossa_lower_case(*at) >= 'a' && ossa_lower_case(*at) <= 'z'))) {
        at++;
    }
    return at;
}

// Not strtod, which follows the program's locale, needs a terminator and is slow.
const char *ossa_parse_number(const char *start, const char *end, ossa_number *number) {
    *number = (ossa_number){0};
    bool negative;
    decimal value = {0};
    const char *first = take_sign(start, end, &negative);
    const char *point = take_digits(first, end, false, &value), *at = point;
    if (at < end && *at == '.') {
        at = take_digits(at + 1, end, true, &value);
    }
    if (point == first && at <= first + 1) {
        bool named = spells(first, end, "inf") || spells(first, end, "nan");
        return named ? take_non_finite(first, end, negative, number) : start;
    }
    if (at == point + 1 &&
        (spells(at, end, "#in") || spells(at, end, "#qnan") || spells(at, end, "#snan"))) {
        return take_non_finite(at, end, negative, number);
    }
    at = take_exponent(at, end, &value);
    number->real = negative ? -value_of(value) : value_of(value);
    number->is_integer = at == point && value.power == 0;
    if (number->is_integer) {
        number->integer = (int64_t)(negative ? 0 - value.digits : value.digits);
    }
    return at;
}

bool ossa_text_to_number(ossa_text text, double *number) {
    if (text.length == 0) {
        return false;
    }
    ossa_number parsed;
    const char *end = text.start + text.length;
    const char *stop = ossa_parse_number(text.start, end, &parsed);
    char pointed[64];
    if (end - stop > 1 && *stop == ',' && parsed.is_integer && text.length <= sizeof pointed) {
        memcpy(pointed, text.start, text.length);
        pointed[stop - text.start] = '.';
        end = pointed + text.length;
        stop = ossa_parse_number(pointed, end, &parsed);
    }
    *number = stop == end ? parsed.real : *number;
    return stop == end;
}
