// A model's joints and curves, as matching by name takes them.
#ifndef OSSA_ASSET_RIG_NAMES_H
#define OSSA_ASSET_RIG_NAMES_H

#include "base/memory.h"
#include "base/name_match.h"
#include <ossa/model.h>

// The lists live in the arena, whose failure the caller checks, and borrow the model's names.
ossa_rig_names ossa_model_names(const ossa_model *model, ossa_arena *arena);

#endif
