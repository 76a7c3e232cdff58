#include "rig/retarget/joint_name.h"

#include "base/names.h"
#include <string.h>

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// "LHipJoint" starts with "L", "IKFoot" with "IK" and "upperArm" with "upper".
static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_upper(text[length])) {
        length++;
    }
    if (length > 1 && is_lower(text[length])) {
        return length - 1;
    }
    while (is_lower(text[length])) {
        length++;
    }
    return length;
}

static bool is_among(const char *word, size_t length, const char *words) {
    while (*words) {
        size_t other = strcspn(words, " ");
        if (other == length && ossa_compare_names(word, words, length) == 0) {
            return true;
        }
        words += other + (words[other] == ' ');
    }
    return false;
}

// How many of the word's letters name a side, which may run into the rest: "lefthand", "rfoot".
static size_t side_length(const char *word, size_t length, const char *side) {
    size_t whole = strlen(side);
    if (length >= whole && ossa_compare_names(word, side, whole) == 0) {
        return whole;
    }
    bool has_initial = ossa_lower_case(word[0]) == side[0];
    return has_initial && (length == 1 || is_among(word + 1, length - 1, "hand wrist foot ankle"));
}

static void add_word(ossa_joint_name *name, const char *word, size_t length) {
    static const char *const sides[] = {"left", "right"};
    for (uint8_t side = 0; side < 2 && length > 0; side++) {
        size_t taken = side_length(word, length, sides[side]);
        name->side = taken > 0 ? side : name->side;
        word += taken;
        length -= taken;
    }
    size_t used = strlen(name->words);
    if (length > 0 && used + length + 1 < sizeof name->words) {
        name->words[used++] = ' ';
        for (size_t i = 0; i < length; i++) {
            name->words[used + i] = ossa_lower_case(word[i]);
        }
    }
}

ossa_joint_name ossa_parse_joint_name(const char *name) {
    ossa_joint_name parsed = {.side = OSSA_NO_SIDE};
    const char *start = ossa_without_namespace(name);
    for (const char *at = start; *at;) {
        size_t length = word_length(at);
        add_word(&parsed, at, length);
        if (is_digit(*at) && (at == start || !is_digit(at[-1]))) {
            parsed.first_digit = *at;
        }
        at += length > 0 ? length : 1;
    }
    return parsed;
}

bool ossa_name_has(const ossa_joint_name *name, const char *words) {
    for (const char *word = name->words; *word;) {
        size_t length = strcspn(++word, " ");
        if (is_among(word, length, words)) {
            return true;
        }
        word += length;
    }
    return false;
}

bool ossa_name_is_helper(const ossa_joint_name *name) {
    return ossa_name_has(name, "ik pole target control ctrl mch tweak twist roll share helper "
                               "end leaf nub tip site");
}
