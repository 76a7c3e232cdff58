// Checking the keys of the files that people write by hand: graphs and joint maps.
#ifndef OSSA_IO_JSON_KEYS_H
#define OSSA_IO_JSON_KEYS_H

#include "io/json/cursor.h"

// Whether the key is plainly the user's own: "comment", "extras", or one that starts with _ or $.
bool ossa_json_is_own_key(const char *key);

// Fails on a known key that is repeated, and on a near miss of one, which the message suggests.
// Warns of a known key that is null, and of any other key that is not plainly the user's own.
// `known` lists the keys with spaces between them.
void ossa_json_check_keys(const ossa_json_cursor *at, const char *known);

// Fails on any repeated key that is not the user's own, for an object whose keys are names.
void ossa_json_refuse_repeats(const ossa_json_cursor *at);

#endif
