// A file on its way in, and access to the files beside it.
#ifndef OSSA_IO_INPUT_H
#define OSSA_IO_INPUT_H

#include "base/memory.h"
#include <ossa/io.h>

typedef struct ossa_input {
    const char *path;    // "" for nameless data
    const uint8_t *data; // the whole file, with no terminator
    size_t size;
    ossa_load_options options; // with the defaults filled in
    ossa_bytes owned;          // zeroed when the data is the caller's
} ossa_input;

// Takes the data from the options, or else reads the file. Close it only after success.
ossa_result ossa_input_open(const char *path, const ossa_load_options *options, ossa_input *input,
                            ossa_report *report);
void ossa_input_close(ossa_input *input);

// Reads a file that the input refers to, by a path from its own folder, with either kind of
// slash. URLs, absolute paths, and whatever leads outside that folder and the options' root are
// refused with OSSA_ERROR_FILE.
ossa_result ossa_input_read_beside(const ossa_input *input, const char *name, ossa_bytes *bytes,
                                   ossa_report *report);

// What follows the last slash of either kind.
const char *ossa_file_name(const char *path);

// The file's name without its folder and extension, cut short to fit.
#define OSSA_STEM_CAPACITY 256
void ossa_input_stem(const ossa_input *input, char stem[OSSA_STEM_CAPACITY]);

// `extension` is in lower case, with its dot; the path's may be in any case.
bool ossa_input_has_extension(const ossa_input *input, const char *extension);

// Whether the text begins with `word`, after any byte-order mark and white space.
bool ossa_input_starts_with(const ossa_input *input, const char *word);

#endif
