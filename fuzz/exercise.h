// Does with whatever a parser accepted all that a game would, so that the sanitizers can watch.
// Every buffer has exactly the size that the API asks for. A broken promise aborts.
#ifndef FUZZ_EXERCISE_H
#define FUZZ_EXERCISE_H

#include <ossa/graph.h>
#include <ossa/io.h>

// Refuses large blocks, to keep each run quick, and leaves no slack after the others.
ossa_allocator exercise_allocator(void);

// Reads only from memory, with that allocator, and finds no other file.
ossa_load_options exercise_options(const void *data, size_t size);

// Ordinary and absurd times and weights: NaN, infinities, negative and huge ones.
enum { EXERCISE_NUMBER_COUNT = 8 };
float exercise_number(uint32_t index);

// Memory for free(), never NULL.
void *exercise_memory(size_t count, size_t element_size);

// Aborts with the message unless the promise holds.
void exercise_expect(bool promise, const char *message);

// Reads, poses and skins the model.
void exercise_model(const ossa_model *model);

// Checks that the scene can be written as glTF and read again.
void exercise_writing(ossa_scene *scene);

// If the file loads, bakes it and does both of the above. `name` gives the format. No other file
// is opened.
void exercise_file(const char *name, const void *data, size_t size);

// The same for a large reader. Every file that the input refers to has the input's own bytes, and
// only one input in sixteen is baked, so that the reader gets the time.
void exercise_reader(const char *name, const void *data, size_t size);

// Binds the program, or for NULL the model's own, and plays it if that succeeds.
void exercise_graph(const ossa_model *model, const ossa_bytes *program);

// libFuzzer's entry point, which each target defines.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
