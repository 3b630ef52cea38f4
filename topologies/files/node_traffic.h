/* Counts, NIC by NIC, the traffic that leaves each subtree when a job's groups send. */
#ifndef FC_TOPOLOGIES_FILES_NODE_TRAFFIC_H
#define FC_TOPOLOGIES_FILES_NODE_TRAFFIC_H

#include "topologies/files/survey.h"

typedef enum { FC_PATTERN_RING, FC_PATTERN_EXCHANGE, FC_PATTERNS } fc_pattern;

/* What leaves a subtree over its effective uplinks, at the subtree where that is most. */
typedef struct {
    float alone;
    float among_busy; /* while every other NIC there sends out the same share as the job's do */
} fc_uplink_load;

typedef struct {
    float hop_share; /* of the hops between consecutive members, those that leave a subtree */
    fc_uplink_load load[FC_PATTERNS][FC_SPREADS];
} fc_tier_traffic;

/* Of groups whose members lie `step` nodes apart, interleaved over `reach` nodes. */
typedef struct {
    uint32_t crossed; /* tiers, from the lowest, whose subtrees some group leaves */
    fc_tier_traffic tier[FC_MAX_FILE_TIERS - 1];
} fc_group_traffic;

typedef struct fc_traffic_counter fc_traffic_counter;

/* For a job of this many nodes; NULL if memory ran out. */
fc_traffic_counter *fc_traffic_counter_new(const fc_survey *survey, uint32_t nodes,
                                           fc_arena *arena);

/* `hosts` are the job's, in the order of its ranks. */
void fc_traffic_count(fc_traffic_counter *counter, const uint32_t *hosts, uint32_t step,
                      uint32_t reach, fc_group_traffic *traffic);

#endif
