/* How much of a set of parallel links a routing method puts to use. */
#ifndef FC_TOPOLOGIES_ROUTING_H
#define FC_TOPOLOGIES_ROUTING_H

#include "topologies/extremes.h"
#include "topologies/spec.h"

/* Traffic that may differ by chance from one subtree to the next: sure + each x count. */
typedef struct {
    double sure;
    double each;
    fc_binomial count;
    double draws; /* subtrees that draw a count of their own */
} fc_senders;

static inline double fc_senders_mean(const fc_senders *senders) {
    return senders->sure + senders->each * fc_binomial_mean(senders->count);
}

/* The mean of the larger of `least` and the traffic of the fullest subtree. */
double fc_senders_fullest(const fc_senders *senders, double least);

/* Traffic that leaves each of several subtrees through its uplinks. */
typedef struct {
    fc_senders senders; /* ports' worth of traffic */
    double peers;       /* connections that each sender's traffic is divided among */
    double uplinks;     /* that work */
    double subtrees;    /* that the job waits for, on all rails and planes */
    double addressed;   /* of the endpoints elsewhere, the share that one job sends to; 1 also
                           where they are consecutive */
    double outside;     /* the number of those endpoints; 0 if it sets no limit */
    double other_jobs;  /* among the senders, which each address as many */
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
double fc_routing_collisions(const fc_topology_spec *spec, const fc_crossing *crossing);

/* When the last flow ends, as a multiple of its time on an idle fabric: at least 1, and at least
 * senders / uplinks. */
double fc_routing_stretch(const fc_topology_spec *spec, const fc_crossing *crossing);

#endif
