// The words and numbers of a BVH file, with the line that each is on.
#ifndef OSSA_IO_BVH_WORDS_H
#define OSSA_IO_BVH_WORDS_H

#include "io/common/text.h"

typedef struct ossa_bvh_words {
    const char *word; // the current one, without a terminator
    size_t length;    // 0 at the end of the file
    uint32_t line;    // of the current word, from 1
    bool starts_line; // also true at the end of the file
    const char *end;
    ossa_report *report;
} ossa_bvh_words;

ossa_bvh_words ossa_bvh_first_word(const void *text, size_t size, ossa_report *report);
void ossa_bvh_next_word(ossa_bvh_words *words);

// Each moves past the current word when it is what is asked for. Keywords match in any case.
bool ossa_bvh_accept(ossa_bvh_words *words, const char *keyword);
ossa_result ossa_bvh_expect(ossa_bvh_words *words, const char *keyword);
ossa_result ossa_bvh_number(ossa_bvh_words *words, double *number);

// Takes the rest of the line as far as a joint's brace. It may hold spaces, and be empty.
ossa_text ossa_bvh_take_name(ossa_bvh_words *words);

// Fails with the line, what was expected and what is there.
ossa_result ossa_bvh_unexpected(const ossa_bvh_words *words, const char *expected);

#endif
