#include "rig/retarget/joint_name.h"

#include <string.h>

static void add_word(ossa_joint_name *name, ossa_token word) {
    size_t used = strlen(name->words);
    if (used + word.length + 1 < sizeof name->words) {
        name->words[used++] = ' ';
        for (size_t i = 0; i < word.length; i++) {
            name->words[used + i] = ossa_lower_case(word.text[i]);
        }
    }
}

ossa_joint_name ossa_parse_joint_name(const char *name) {
    ossa_joint_name parsed = {.side = OSSA_NO_SIDE};
    for (ossa_token token = ossa_first_token(ossa_without_namespace(name)); token.length > 0;
         token = ossa_next_token(token)) {
        if (token.is_number) {
            parsed.first_digit = token.text[0];
        } else if (token.side != OSSA_NO_SIDE) {
            parsed.side = token.side;
        } else {
            add_word(&parsed, token);
        }
    }
    return parsed;
}

bool ossa_name_has(const ossa_joint_name *name, const char *words) {
    return ossa_name_has_word(name->words, words);
}

bool ossa_name_is_helper(const ossa_joint_name *name) {
    return ossa_name_has(name, "ik pole target control ctrl mch tweak twist roll share helper "
                               "end leaf nub tip site");
}
