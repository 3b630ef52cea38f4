/* One prepared fabric: its shape, and the latency and goodput of the routes through it. */
#ifndef FC_TOPOLOGIES_FABRIC_H
#define FC_TOPOLOGIES_FABRIC_H

#include "topologies/spec.h"

/* What a fabric joins. A host is a node on a network and a GPU on a scale-up fabric. */
typedef struct {
    const char *section; /* "scale_up" or "network" */
    int64_t gpus;
    int64_t hosts;
    int64_t gpus_per_host;
    int64_t endpoints_per_host;
    int64_t gpus_per_domain; /* that reach each other without this fabric */
} fc_site;

/* One tier of one plane of a tree. A subtree is all that lies under one set of these switches. */
typedef struct {
    int64_t switches;
    int64_t subtrees;
    int64_t children;       /* subtrees of the tier below, or endpoints, in the fullest subtree */
    int64_t uplinks;        /* of each subtree; 0 at the top */
    double working_uplinks; /* of the worst-hit subtree */
    int64_t switch_links;   /* at the fullest switch */
    double endpoints;       /* in the fullest subtree */
    double span_gpus;       /* consecutive GPUs whose rails stay inside one subtree */
    double widening;        /* endpoints over those of a non-blocking subtree; at least 1 */
    bool can_fill;          /* its uplinks can be the fullest links of a route */
} fc_tree_tier;

typedef struct {
    int64_t planes;
    int64_t switches; /* in all planes, which may share them */
    int64_t tiers;
    int64_t rails;          /* in each plane; 1 where leaves take endpoints in order */
    int64_t rail_endpoints; /* on each rail of a plane */
    int64_t rails_per_leaf;
    double cross_rail_share; /* of rail-changing traffic, the share that leaves its leaf */
    bool rails_meet;         /* any two GPUs share a plane */
    fc_tree_tier tier[FC_MAX_TIERS];
} fc_tree;

enum { FC_MAX_AXES = 24 };

/* Routers joined directly. A full mesh has one axis. */
typedef struct {
    int64_t routers;
    int64_t gpus_per_router;
    int64_t degree;
    int64_t diameter;
    int64_t axes;
    int32_t extent[FC_MAX_AXES];
    bool wraps;
    double router_ports;
    double link_ports; /* ports' worth of bandwidth in each link */
} fc_grid;

typedef struct {
    int64_t endpoints; /* in each plane */
    int64_t planes;
    int64_t endpoints_per_switch;
    int64_t switches_per_group;
    int64_t local_ports;  /* of each switch; a lone, small group bundles several for each pair */
    int64_t global_ports; /* of each switch */
    int64_t groups;
    double gpus_per_endpoint;
    double working_local_links;  /* of the worst-hit switch */
    double working_global_links; /* of the worst-hit group */
    bool rails_meet;
} fc_dragonfly;

/* A layer of cables and the switches at their far end. */
typedef struct {
    const char *name;       /* "leaf" */
    const char *cable_name; /* "node-leaf" */
    int64_t switches;
    int64_t links;
    int64_t cables; /* one for each link, or for each port that it bundles */
    double cable_length_m;
} fc_layer;

/* What one port gets along a route. */
typedef struct {
    double latency_s;
    double bytes_per_s;
} fc_route_quality;

typedef struct {
    fc_topology_kind kind; /* never auto */
    const char *title;     /* its topology's */
    bool is_built;         /* false if nothing needs it: one GPU, or one domain and no topology */
    fc_site site;
    double ports_per_gpu;
    double cable_lanes;   /* the share of a port's lanes that one cable has */
    double working_ports; /* the share that the worst-hit endpoint or router keeps */
    bool alternates;      /* optical switches turn its ports to one fabric at a time */
    bool can_congest;     /* false where no traffic can fill a link between switches */
    int64_t levels;       /* of nested subtrees, below the whole fabric */
    double level_gpus[FC_MAX_TIERS - 1]; /* consecutive GPUs in one subtree of each */
    fc_link link;
    union {
        fc_tree tree;
        fc_grid grid;
        fc_dragonfly dragonfly;
    } shape;
    fc_route_quality route[FC_MAX_TIERS]; /* from the nearest; each topology says which they are */
} fc_fabric;

/* One port's latency and goodput through this many switches or forwarding routers. */
fc_route_quality fc_fabric_route(const fc_fabric_spec *spec, const fc_fabric *fabric,
                                 double switches, double trunk_m);

/* The planes that a host's ports are dealt to, and whether any two GPUs then share one. */
fc_status fc_fabric_planes(const fc_topology_spec *spec, const fc_site *site, int64_t *planes,
                           bool *rails_meet, fc_error *error);

#endif
