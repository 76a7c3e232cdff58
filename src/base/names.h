// Finding things by name without a scan for each, and the names of joints across files.
#ifndef OSSA_BASE_NAMES_H
#define OSSA_BASE_NAMES_H

#include "base/report.h"

typedef struct ossa_named {
    const char *name; // borrowed
    uint32_t index;
} ossa_named;

// Of ASCII letters, whatever the locale.
static inline char ossa_lower_case(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

// Like strncmp, but blind to the case of ASCII letters.
int ossa_compare_names(const char *a, const char *b, size_t length);

// Sorts by name, whatever its case, and then by index.
void ossa_sort_names(ossa_named *names, uint32_t count);

// The lowest index of that name in a sorted list, or OSSA_NONE. Case matters only between names
// that differ in nothing else. "" is never found.
uint32_t ossa_find_name(const ossa_named *names, uint32_t count, const char *name);

// What follows the last colon or bar.
const char *ossa_without_namespace(const char *name);

// Drops what exporters put before joint names: a namespace ("mixamorig:", "Armature|"), and a
// first word that most of the list shares ("DEF-", "Bip01 ", "mixamorig_").
void ossa_strip_name_prefixes(ossa_named *names, uint32_t count);

#endif
