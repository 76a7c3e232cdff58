// The one tokeniser of joint and morph names.
#include "base/names.h"

#include <string.h>

// Each spelling of left, with its right. The last two are 左 and 右, in UTF-8 and in Shift-JIS.
static const char *const side_spellings[][2] = {{"Left", "Right"},
                                                {"left", "right"},
                                                {"LEFT", "RIGHT"},
                                                {"L", "R"},
                                                {"l", "r"},
                                                {"\xE5\xB7\xA6", "\xE5\x8F\xB3"},
                                                {"\x8D\xB6", "\x89\x45"}};
enum { WHOLE_WORDS = 3, UTF8_SIGNS = 5, SHIFT_JIS_SIGNS = 6 };

// What a side's initial may run into, as in CMU's "lfemur". "Leg" and "roll" have no side.
static const char *const limbs[] = {"ankle",    "arm",     "calf",   "clavicle", "collar", "elbow",
                                    "eye",      "femur",   "finger", "foot",     "fore",   "hand",
                                    "hip",      "humerus", "knee",   "leg",      "radius", "shin",
                                    "shoulder", "thigh",   "thumb",  "tibia",    "toe",    "wrist"};

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_foreign(char c) {
    return (uint8_t)c >= 0x80;
}

// The side that the text starts with in one spelling, or a token of no length.
static ossa_token side_in(const char *text, size_t spelling) {
    for (uint8_t side = 0; side < 2; side++) {
        const char *word = side_spellings[spelling][side];
        if (text[0] == word[0] && strncmp(text, word, strlen(word)) == 0) {
            return (ossa_token){text, strlen(word), false, side};
        }
    }
    return (ossa_token){text, 0, false, OSSA_NO_SIDE};
}

// A side that is one wherever it stands in a word.
static ossa_token plain_side(const char *text) {
    ossa_token side = side_in(text, UTF8_SIGNS);
    for (size_t spelling = 0; side.length == 0 && spelling < WHOLE_WORDS; spelling++) {
        side = side_in(text, spelling);
    }
    return side;
}

// A run of capitals leaves its last to the word that follows: "IKFoot".
static bool continues_word(const char *word, size_t length) {
    const char *at = word + length;
    if (plain_side(at).length > 0) {
        return false;
    }
    if (is_foreign(*word)) {
        return is_foreign(*at);
    }
    return is_upper(*at) ? is_upper(at[-1]) && !is_lower(at[1]) : is_lower(*at);
}

static bool starts_with_limb(const char *text, size_t length) {
    for (size_t l = 0; l < OSSA_COUNT_OF(limbs); l++) {
        if (strlen(limbs[l]) <= length &&
            ossa_compare_names(text, limbs[l], strlen(limbs[l])) == 0) {
            return true;
        }
    }
    return false;
}

static ossa_token read_word(const char *text) {
    ossa_token word = plain_side(text);
    word = word.length > 0 ? word : side_in(text, SHIFT_JIS_SIGNS);
    if (word.length > 0) {
        return word;
    }
    do {
        word.length++;
    } while (continues_word(text, word.length));
    char initial = ossa_lower_case(*text);
    if ((initial == 'l' || initial == 'r') &&
        (word.length == 1 || starts_with_limb(text + 1, word.length - 1))) {
        return (ossa_token){text, 1, false, initial == 'l' ? OSSA_LEFT : OSSA_RIGHT};
    }
    return word;
}

ossa_token ossa_first_token(const char *name) {
    while (*name && !is_upper(*name) && !is_lower(*name) && !is_digit(*name) &&
           !is_foreign(*name)) {
        name++;
    }
    if (*name && !is_digit(*name)) {
        return read_word(name);
    }
    return (ossa_token){name, strspn(name, "0123456789"), *name != 0, OSSA_NO_SIDE};
}

ossa_token ossa_next_token(ossa_token token) {
    return ossa_first_token(token.text + token.length);
}

bool ossa_token_is(ossa_token token, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == token.length && ossa_compare_names(token.text, words, length) == 0) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

bool ossa_name_has_word(const char *name, const char *words) {
    ossa_token token = ossa_first_token(name);
    while (token.length > 0 && !ossa_token_is(token, words)) {
        token = ossa_next_token(token);
    }
    return token.length > 0;
}

// Capitals throughout do not show where a word ends, so a marker's "LFWD" may have a side.
static ossa_token find_side(ossa_token token, bool by_initial) {
    bool has_initial = by_initial && token.length > 1 && is_upper(token.text[1]) &&
                       (token.text[0] == 'L' || token.text[0] == 'R');
    return has_initial ? (ossa_token){token.text, 1, false, token.text[0] == 'R'} : token;
}

static const char *other_side(ossa_token side) {
    size_t spelling = 0;
    while (side_in(side.text, spelling).length != side.length) {
        spelling++;
    }
    return side_spellings[spelling][1 - side.side];
}

static bool append(char *text, size_t capacity, size_t *length, const char *piece, size_t size) {
    if (*length + size >= capacity) {
        return false;
    }
    memcpy(text + *length, piece, size);
    *length += size;
    text[*length] = 0;
    return true;
}

static uint8_t swap(const char *name, bool by_initial, char *swapped, size_t capacity) {
    uint8_t last_side = OSSA_NO_SIDE;
    size_t length = 0;
    bool fits = true;
    for (ossa_token token = ossa_first_token(name); token.length > 0;
         token = ossa_next_token(token)) {
        ossa_token side = find_side(token, by_initial);
        if (side.side != OSSA_NO_SIDE) {
            const char *other = other_side(side);
            fits = fits && append(swapped, capacity, &length, name, (size_t)(side.text - name)) &&
                   append(swapped, capacity, &length, other, strlen(other));
            name = side.text + side.length;
            last_side = side.side;
        }
    }
    return fits && append(swapped, capacity, &length, name, strlen(name)) ? last_side
                                                                          : OSSA_NO_SIDE;
}

uint8_t ossa_swap_sides(const char *name, char *swapped, size_t capacity) {
    uint8_t side = swap(name, false, swapped, capacity);
    return side != OSSA_NO_SIDE ? side : swap(name, true, swapped, capacity);
}
