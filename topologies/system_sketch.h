/* The schematic of a whole cluster. */
#ifndef FC_TOPOLOGIES_SYSTEM_SKETCH_H
#define FC_TOPOLOGIES_SYSTEM_SKETCH_H

#include "topologies/system.h"

/* The sketch borrows from `system`, and keeps its text in `arena`. */
void fc_system_sketch(const fc_system *system, fc_arena *arena, fc_sketch *sketch);

#endif
