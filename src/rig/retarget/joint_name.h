// What a joint's name says about it, however the rig spells it.
#ifndef OSSA_RIG_RETARGET_JOINT_NAME_H
#define OSSA_RIG_RETARGET_JOINT_NAME_H

#include "base/names.h"

typedef struct ossa_joint_name {
    char words[62]; // in lower case, with a space before each; no side, numbers or namespace
    uint8_t side;
    char first_digit; // of the name's last number; 0 when it has none
} ossa_joint_name;

// "mixamorig:LeftHandIndex1" has the words " hand index", and "DEF-f_index.01.L" " def f index".
ossa_joint_name ossa_parse_joint_name(const char *name);

// Whether it has any of `words`, which are separated by spaces.
bool ossa_name_has(const ossa_joint_name *name, const char *words);

// Controls, twist bones, end markers and the like, which are never a bone of the body.
bool ossa_name_is_helper(const ossa_joint_name *name);

#endif
