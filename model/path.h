/* What a group of ranks gets from the fabrics. topologies/ fills it in; collectives read it. */
#ifndef FC_MODEL_PATH_H
#define FC_MODEL_PATH_H

#include "model/library.h"
#include "model/reduction.h"

/* Bandwidths are goodput for each GPU in one direction, while every GPU of the job sends at once.
 */
typedef struct {
    int64_t members;               /* 1 if the group does not cross this fabric */
    double latency_s;              /* one way, between the farthest members */
    double neighbour_latency_s;    /* one way, averaged over consecutive members */
    double injection_bytes_per_s;  /* what the GPU's ports carry */
    double neighbour_bytes_per_s;  /* rings and trees, after routing, taper and failed links */
    double neighbour_stretch;      /* how many times slower shared uplinks make that */
    double exchange_bytes_per_s;   /* all-to-all between members on the same rail */
    double cross_rail_bytes_per_s; /* all-to-all that changes rail; 0 where rails do not meet */
    double axis_hops;      /* of a ring along each axis of a grid, one after another; else 0 */
    int64_t switch_levels; /* tiers up to the group's common root; 0 without switches */
    double
        neighbour_jobs; /* other jobs under the same switches, which want their SHARP trees too */
    bool is_host_bound; /* the GPU's host link, and not the fabric, sets neighbour_bytes_per_s */
    bool is_full_mesh; /* one link for each pair: the bandwidths count the members - 1 links used */
    const fc_reduction_spec *reduction;
    const fc_transport_spec *transport;
} fc_fabric_path;

/* Bandwidths are goodput out of one site, for the whole group, while the job's other groups send
 * too. With one member, only the counts are filled. */
typedef struct {
    int64_t members;             /* sites that the group spans */
    int64_t ranks;               /* of the group, in the fullest of them */
    int64_t domains;             /* that those ranks span */
    double latency_s;            /* one way, to the next site */
    double ring_bytes_per_s;     /* from all its ranks there to the next site */
    double exchange_bytes_per_s; /* from all of them to all the other sites */
    double send_bytes_per_s;     /* from one rank to the next site */
} fc_site_path;

typedef struct {
    int64_t ranks;
    int64_t fewest_ranks;   /* of this group, in its emptiest scale-up domain */
    int64_t ranks_per_node; /* of this group, in its fullest node */
    int64_t gpus_per_node;  /* of the job, whose groups share the node's NICs */
    double nics_per_gpu;
    bool alternates;         /* optical switches give the GPU one fabric at a time */
    double outage_s;         /* of one such switching */
    fc_fabric_path scale_up; /* members: the group's ranks in its fullest scale-up domain */
    fc_fabric_path network;  /* members: the scale-up domains that the group spans */
    fc_site_path sites; /* across sites, `network` has the latencies and bandwidths inside one */
    const fc_library_spec *library;
} fc_group_path;

/* The part of a group that lies in its fullest site. */
static inline fc_group_path fc_path_in_site(const fc_group_path *path) {
    fc_group_path part = *path;
    part.ranks = path->sites.ranks;
    part.network.members = path->sites.domains;
    part.sites.members = 1;
    return part;
}

static inline bool fc_fabric_multicasts(const fc_fabric_path *fabric) {
    return fabric->switch_levels > 0 && fabric->reduction->multicast;
}

/* Whether each rank can send straight to each other one, without a change of rail in its node. */
static inline bool fc_path_joins_all(const fc_group_path *path) {
    return path->network.members == 1 || path->ranks_per_node == 1 ||
           path->network.cross_rail_bytes_per_s > 0;
}

/* Whether the group needs both fabrics and can have only one at a time. */
static inline bool fc_path_takes_turns(const fc_group_path *path) {
    return path->alternates && path->scale_up.members > 1 && path->network.members > 1;
}

static inline bool fc_path_has_ll128(const fc_group_path *path) {
    return path->scale_up.transport->has_ll128 &&
           (path->network.members == 1 || path->network.transport->has_ll128);
}

#endif
