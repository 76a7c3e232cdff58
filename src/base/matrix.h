// Matrix functions that only the runtime itself needs.
#ifndef OSSA_BASE_MATRIX_H
#define OSSA_BASE_MATRIX_H

#include <ossa/math.h>

// The rotation that has these columns. Other axes still give some rotation.
ossa_quat ossa_rotation_of_axes(ossa_vec3 x, ossa_vec3 y, ossa_vec3 z);

#endif
