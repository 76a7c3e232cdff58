// The built-in character's state machine: examples/graphs/demo.json, written in C.
#ifndef DEMO_GRAPH_H
#define DEMO_GRAPH_H

#include <ossa/graph_source.h>

OSSA_BEGIN_DECLARATIONS

// It idles, walks and runs by the float "speed", in metres a second, and the trigger "wave" waves
// with the upper body. The caller releases the program.
ossa_result demo_compile_graph(ossa_bytes *program, ossa_report *report);

OSSA_END_DECLARATIONS

#endif
