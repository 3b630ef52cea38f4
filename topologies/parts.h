/* The parts of a prepared system. */
#ifndef FC_TOPOLOGIES_PARTS_H
#define FC_TOPOLOGIES_PARTS_H

#include "topologies/system.h"

/* The last step of fc_system_prepare. */
void fc_parts_prepare(fc_system *system);

int64_t fc_node_racks(const fc_system *system);

#endif
