/* What each topology provides. To add one, write its descriptor in a file of its own and add it to
 * fc_topology_kind and to the two tables in topology.c. */
#ifndef FC_TOPOLOGIES_TOPOLOGY_H
#define FC_TOPOLOGIES_TOPOLOGY_H

#include "model/optical.h"
#include "model/path.h"
#include "topologies/outflow.h"
#include "topologies/sketch.h"

/* Hops are links, from endpoint to endpoint. Throughputs are shares of an endpoint's rate. */
typedef struct {
    int64_t endpoints;
    int64_t diameter_hops;
    double mean_hops; /* over all pairs of different endpoints */
    int64_t degree;   /* links at the fullest switch or router */
    int64_t bisection_links;
    double link_ports; /* ports' worth of bandwidth in each link */
    int64_t virtual_channels;
    double oversubscription; /* of the fullest leaf; 0 where there is none with uplinks */
    double all_to_all_share;
    double permutation_share; /* each endpoint sends to one other, drawn at random */
    double collisions;        /* other flows that a flow of that permutation meets on an uplink */
    double working_share;     /* of the links in the bisection */
    int64_t separate_planes;  /* 0 where any two GPUs share a plane */
    fc_route_quality farthest;
} fc_graph_measures;

/* Settings that only some topologies read; the others refuse them. */
typedef enum {
    FC_READS_DIMS = 1 << 0,
    FC_READS_TAPER = 1 << 1,
    FC_READS_TIERS = 1 << 2,
    FC_READS_PLANES = 1 << 3
} fc_topology_setting;

/* How the figures come about, in words for --explain. */
typedef struct {
    const char *switches;
    const char *diameter;
    const char *mean_hops;
    const char *bisection;
    const char *all_to_all;
} fc_topology_formulas;

struct fc_wiring_job;

typedef struct {
    const char *title; /* with its article: "a fat tree" */
    const fc_topology_formulas *formulas;
    bool has_switches;
    unsigned reads;
    fc_peering peering; /* without switches, how a diagram joins its routers */

    /* Fills the shape and the routes from the fabric's site and link. */
    fc_status (*build)(const fc_fabric_spec *spec, fc_fabric *fabric, fc_error *error);

    /* Optional: for a network whose ports serve as the scale-up fabric too, one at a time. Builds
     * that fabric from the network. */
    fc_status (*alternate)(const fc_fabric_spec *spec, const fc_optical_spec *optical,
                           fc_fabric *network, fc_fabric *scale_up, fc_error *error);

    /* Fills the latencies, bandwidths and levels for two or more members. */
    void (*place)(const fc_topology_spec *spec, const fc_fabric *fabric, const fc_members *group,
                  fc_fabric_path *path);

    void (*measure)(const fc_topology_spec *spec, const fc_fabric *fabric,
                    fc_graph_measures *measures);

    /* Writes at most FC_MAX_TIERS layers and returns how many. */
    size_t (*layers)(const fc_fabric_spec *spec, const fc_fabric *fabric, fc_layer *layers);

    /* Adds the GPUs and the rows above them to a diagram of the network, which has layers. */
    void (*sketch)(const fc_topology_spec *spec, const fc_fabric *fabric, fc_sketch *sketch);

    /* Lists a design's cables port by port; see topologies/files/wiring.h. */
    void (*wire)(struct fc_wiring_job *job);
} fc_topology;

extern const fc_topology fc_fat_tree_topology, fc_rail_optimized_topology, fc_rail_only_topology,
    fc_dragonfly_topology, fc_torus_topology, fc_mesh_topology, fc_hypercube_topology,
    fc_ring_topology, fc_full_mesh_topology, fc_single_stage_topology,
    fc_optical_alternating_topology, fc_measured_topology;

/* Indexed by kind; auto has no entry. */
extern const fc_topology *const fc_topologies[];

/* Builds the fabric as `kind`. Its site and link must be filled. */
fc_status fc_fabric_build(const fc_fabric_spec *spec, fc_topology_kind kind, fc_fabric *fabric,
                          fc_error *error);

#endif
