// Plays clips with all that the model itself derives from a pose: its face and its constraints.
// This is for tools and crowds that have no state. ossa_character does the same, and more.
#ifndef OSSA_DRIVERS_H
#define OSSA_DRIVERS_H

#include <ossa/constraints.h>
#include <ossa/face.h>

OSSA_BEGIN_DECLARATIONS

// Each is NULL when the model has none.
typedef struct ossa_drivers {
    ossa_face *face;
    ossa_constraints *constraints;
} ossa_drivers;

// Creates the model's own. Release them even after a failure. `allocator` may be NULL.
OSSA_API ossa_result ossa_drivers_create(const ossa_model *model, const ossa_allocator *allocator,
                                         ossa_drivers *drivers, ossa_report *report);
OSSA_API void ossa_drivers_release(ossa_drivers *drivers);

// ossa_animate, with the drivers applied to each character. Without any it is just that call.
OSSA_API size_t ossa_drivers_scratch_size(const ossa_model *model);
OSSA_API void ossa_drivers_animate(const ossa_context *context, const ossa_model *model,
                                   const ossa_drivers *drivers, const ossa_batch *batch,
                                   uint32_t first, uint32_t count, void *scratch);

OSSA_END_DECLARATIONS

#endif
