/* A listing as a graph: switches joined by trunks, and hosts whose NICs hang on them. Where hosts
 * are cabled only to each other, each is also a switch. Switches, hosts and each host's NICs stand
 * in the order of their names, so that the order of the file does not count. */
#ifndef FC_TOPOLOGIES_FILES_GRAPH_H
#define FC_TOPOLOGIES_FILES_GRAPH_H

#include "topologies/files/listing.h"

/* The working cables from one switch to another. Capacities are in units of the usual rate. */
typedef struct {
    uint32_t to;
    uint32_t cables;
    double capacity;
    double slowest; /* of its cables */
} fc_trunk;

typedef struct {
    const char *name;
    uint32_t device;
    fc_trunk *trunks; /* in the order of `to` */
    uint32_t trunk_count;
    uint32_t trunk_cables;
    double trunk_capacity;
    double loop_capacity; /* at the ends of cables back to itself, which carry nothing */
    uint32_t nics;
    uint32_t node_nics; /* those of the nodes that forecasts use */
    double nic_capacity;
    uint32_t part;  /* switches that no trunks join lie in different parts */
    uint32_t level; /* trunks from the nearest leaf */
    bool is_leaf;
    bool is_on_route; /* a shortest one between two leaves */
} fc_switch;

typedef struct {
    const char *name;
    uint32_t host;
    uint32_t at; /* its switch */
    uint32_t cable;
    double capacity; /* 0 if it is inactive, or its switch is cut off from the fabric */
} fc_nic;

typedef struct {
    const char *name;
    uint32_t device;
    fc_nic *nics;
    uint32_t nic_count;
    bool is_unnamed; /* one NIC, whose host is not known */
    bool is_node;    /* it has most of the usual NICs, and reaches the other nodes */
} fc_host;

typedef struct {
    const fc_listing *listing;
    double usual_bits_per_s; /* of a NIC's cable; 0 if the file gives no rates */
    uint32_t usual_cable;    /* one that has that rate, or FC_NOWHERE */
    bool is_direct;
    fc_switch *switches;
    uint32_t switch_count;
    fc_trunk *trunks; /* of all the switches, once from each end */
    uint32_t trunk_count;
    fc_host *hosts;
    uint32_t host_count;
    fc_nic *nics;
    uint32_t nic_count;
    uint32_t part_count;
    uint32_t *switch_of; /* for each device, or FC_NOWHERE */
    fc_name_index host_names;
} fc_graph;

/* Leaves levels, leaves and nodes to topologies/files/roles.h. */
fc_status fc_graph_build(const fc_listing *listing, fc_graph *graph, fc_error *error);

/* A cable's rate over the usual one; 1 where either is unknown, and 0 if it is inactive. */
double fc_cable_capacity(const fc_graph *graph, const fc_cable *cable);

/* Whether the cable joins two different switches. */
bool fc_cable_is_trunk(const fc_graph *graph, const fc_cable *cable);

/* Whether it joins two ports of one switch. */
bool fc_cable_is_loop(const fc_graph *graph, const fc_cable *cable);

/* NULL if no working cable joins the two. */
const fc_trunk *fc_trunk_between(const fc_graph *graph, uint32_t from, uint32_t to);

/* A breadth-first search from the first `sources` switches of `order`. It appends the others that
 * they reach, nearest first, and returns the count. `distance` is FC_NOWHERE for the rest. */
uint32_t fc_graph_search(const fc_graph *graph, uint32_t sources, uint32_t *order,
                         uint32_t *distance);

/* Disjoint sets, in an array that starts with parent[i] = i. A set's root is its least member. */
uint32_t fc_set_root(uint32_t *parent, uint32_t member);
void fc_set_join(uint32_t *parent, uint32_t one, uint32_t other);
uint32_t *fc_sets_new(fc_arena *arena, uint32_t count); /* NULL if memory ran out */

/* Sorts the values, and gives the upper of the middle ones; 0 if there are none. */
double fc_upper_median(double *values, size_t count);

#endif
