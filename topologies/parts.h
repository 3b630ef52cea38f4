/* The parts of a prepared system. */
#ifndef FC_TOPOLOGIES_PARTS_H
#define FC_TOPOLOGIES_PARTS_H

#include "topologies/system.h"

/* The last step of fc_system_prepare. */
void fc_parts_prepare(fc_system *system);

/* A job inside one scale-up domain has no network, unless network.topology asks for one. */
static inline void fc_network_parts(const fc_system *system, fc_parts *parts) {
    *parts = system->network_parts;
}

/* Of all the domains together. */
static inline void fc_scale_up_parts(const fc_system *system, fc_parts *parts) {
    *parts = system->scale_up_parts;
}

int64_t fc_node_racks(const fc_system *system);

#endif
