// The statements of an OBJ or MTL file: a keyword, and the rest of its line.
#ifndef OSSA_IO_OBJ_LINES_H
#define OSSA_IO_OBJ_LINES_H

#include "io/common/import.h"

typedef struct ossa_obj_lines {
    ossa_import *import;
    ossa_text unread;
    uint32_t line; // on which the statement ends, from 1
    ossa_text keyword;
    ossa_text rest; // trimmed, and without a comment
} ossa_obj_lines;

// Moves to the next statement. False at the end of the text, or after a failure.
bool ossa_obj_next(ossa_obj_lines *lines);

// Takes the numbers at the start of `rest`, up to `most`, and returns how many there were.
uint32_t ossa_obj_take_numbers(ossa_text *rest, float *numbers, uint32_t most);

#endif
