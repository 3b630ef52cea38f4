/* How much of a set of parallel links a routing method puts to use. */
#ifndef FC_TOPOLOGIES_ROUTING_H
#define FC_TOPOLOGIES_ROUTING_H

#include "topologies/spec.h"

/* Traffic that leaves one subtree through its uplinks. */
typedef struct {
    double senders; /* ports' worth of traffic */
    double peers;   /* connections that each sender's traffic is divided among */
    double uplinks; /* that work */
    double tier;    /* 1 for the uplinks of a leaf */
} fc_crossing;

/* Whether each flow is pinned to one path, so that flows can collide. */
static inline bool fc_routing_pins_flows(fc_routing routing) {
    return routing == FC_ROUTING_DETERMINISTIC || routing == FC_ROUTING_ECMP;
}

/* Of `places` that each have `links`, the share of them that the worst hit expects to keep. */
double fc_worst_working_share(const fc_topology_spec *spec, int64_t links, int64_t places);

/* The flows that one connection is split into. */
double fc_routing_flows(const fc_topology_spec *spec);

/* The other flows that one flow expects to meet on its uplink; 0 where packets are spread. */
double fc_routing_collisions(const fc_topology_spec *spec, fc_crossing crossing);

/* The mean time of a pinned flow, as a multiple of its time on an idle fabric. */
double fc_routing_pinned_stretch(const fc_topology_spec *spec, fc_crossing crossing);

/* The same under any routing: at least 1, and at least senders / uplinks. */
static inline double fc_routing_stretch(const fc_topology_spec *spec, fc_crossing crossing) {
    const double balanced =
        crossing.senders > crossing.uplinks ? crossing.senders / crossing.uplinks : 1;
    if (!fc_routing_pins_flows(spec->routing) || crossing.senders <= 1) {
        return balanced;
    }
    return fc_max(balanced, fc_routing_pinned_stretch(spec, crossing));
}

#endif
