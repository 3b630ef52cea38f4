/* The nodes that a job was given, in the order of its ranks, and what their traffic puts on the
 * fullest uplinks. It is counted once for each way that a layout may divide the nodes. */
#ifndef FC_TOPOLOGIES_FILES_NODE_SET_H
#define FC_TOPOLOGIES_FILES_NODE_SET_H

#include "topologies/files/node_traffic.h"

/* How some nodes lie in one tier. */
typedef struct {
    uint32_t subtrees;
    uint32_t whole_subtrees; /* that hold no other node */
    uint32_t most_nodes;
} fc_tier_spread;

enum { FC_MAX_NODE_STRIDES = 48 };

typedef struct fc_node_set {
    const fc_survey *survey;
    uint32_t count;
    uint32_t *hosts;
    fc_weakest weakest;
    fc_tier_spread spread[FC_MAX_FILE_TIERS];
    uint32_t stride_count;
    uint32_t strides[FC_MAX_NODE_STRIDES]; /* ascending; the last is `count` */
    fc_group_traffic *traffic;             /* [step][reach], by their places among the strides */
    const char *better_order;              /* a hostlist; NULL if the order is already that one */
    fc_group_traffic better_ring;          /* of all the nodes, in that order */
} fc_node_set;

/* Finds the nodes of a hostlist and fills `count`, `hosts` and `spread`. If `skips_unknown`, names
 * that are not nodes of the fabric are passed over, and otherwise refused. */
fc_status fc_node_set_locate(const fc_survey *survey, const char *hostlist, bool skips_unknown,
                             fc_arena *arena, fc_node_set *set, fc_error *error);

/* Fills the rest. */
fc_status fc_node_set_weigh(fc_node_set *set, fc_arena *arena, fc_error *error);

/* The counted traffic that is nearest to these groups. */
const fc_group_traffic *fc_node_set_traffic(const fc_node_set *set, double step_nodes,
                                            double reach_nodes);

#endif
