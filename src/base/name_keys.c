#include "base/name_keys.h"

#include <string.h>

// Fowler, Noll and Vo's hash, which takes a byte at a time.
#define EMPTY_KEY 0xCBF29CE484222325U

static uint64_t add_byte(uint64_t key, char byte) {
    return (key ^ (uint8_t)byte) * 0x100000001B3U;
}

static uint64_t add_text(uint64_t key, const char *text, size_t length, bool any_case) {
    for (size_t i = 0; i < length; i++) {
        key = add_byte(key, (char)(any_case ? ossa_lower_case(text[i]) : text[i]));
    }
    return key;
}

// The dot of "blink.L" or "smile.001" ends no prefix.
static const char *without_owner(const char *name, bool deformers_only) {
    const char *dot = strchr(name, '.');
    ossa_token rest = ossa_first_token(dot ? dot : "");
    if (rest.length == 0 || rest.is_number ||
        (rest.side != OSSA_NO_SIDE && ossa_next_token(rest).length == 0)) {
        return name;
    }
    bool known = !deformers_only;
    for (ossa_token word = ossa_first_token(name); word.text < dot; word = ossa_next_token(word)) {
        known |= ossa_token_is(word, "blendshape blendshapes shape shapes bs morpher");
    }
    return known ? rest.text : name;
}

static bool is_suffix(ossa_token token, const char *name, unsigned overlooked) {
    if (!token.is_number || token.text == name || token.text[token.length] != 0) {
        return false;
    }
    return ((overlooked & OSSA_ANY_COPY_NUMBER) && token.text[-1] == '.' && token.length == 3) ||
           ((overlooked & OSSA_ANY_LAST_NUMBER) && strchr("._ ", token.text[-1]));
}

uint64_t ossa_name_key(const char *name, unsigned overlooked) {
    if (overlooked <= OSSA_ANY_CASE) {
        return add_text(EMPTY_KEY, name, strlen(name), overlooked == OSSA_ANY_CASE);
    }
    name = overlooked & OSSA_ANY_NAMESPACE ? ossa_without_namespace(name) : name;
    if (overlooked & (OSSA_ANY_DEFORMER | OSSA_ANY_OWNER)) {
        name = without_owner(name, !(overlooked & OSSA_ANY_OWNER));
    }
    uint64_t key = EMPTY_KEY;
    for (ossa_token token = ossa_first_token(name);
         token.length > 0 && !is_suffix(token, name, overlooked); token = ossa_next_token(token)) {
        bool is_side = (overlooked & OSSA_ANY_SIDE_WORD) && token.side != OSSA_NO_SIDE;
        key = is_side ? add_byte(key, (char)(1 + token.side))
                      : add_text(key, token.text, token.length, true);
        key = token.is_number ? add_byte(key, ' ') : key; // "1_1" is not "11"
    }
    // Maya's "browY+" and "browY-" are two shapes.
    const char *last = name[0] ? name + strlen(name) - 1 : name;
    return *last == '+' || *last == '-' ? add_byte(key, *last) : key;
}

bool ossa_name_is_placeholder(const char *name) {
    ossa_token token = ossa_first_token(name);
    while (token.is_number ||
           ossa_token_is(token, "key shape shapekey blend blendshape morph target morphtarget "
                                "basis channel")) {
        token = ossa_next_token(token);
    }
    return token.length == 0;
}
