/* What a fabric is built from, with its cost and power. */
#ifndef FC_TOPOLOGIES_PARTS_H
#define FC_TOPOLOGIES_PARTS_H

#include "topologies/system.h"

typedef struct {
    int64_t switches;
    int64_t nics;
    int64_t cables;
    int64_t transceivers;
    double cost_usd; /* FC_ABSENT if a part has no price */
    double power_watts;
} fc_parts;

void fc_network_parts(const fc_system *system, fc_parts *parts);
void fc_scale_up_parts(const fc_system *system, fc_parts *parts);

#endif
