/* How a fabric is wired and what its parts cost, as the user gives it. */
#ifndef FC_TOPOLOGIES_SPEC_H
#define FC_TOPOLOGIES_SPEC_H

#include "model/library.h"
#include "model/link.h"
#include "model/reduction.h"
#include "topologies/parts_spec.h"

typedef enum {
    FC_TOPOLOGY_AUTO,
    FC_TOPOLOGY_FAT_TREE,
    FC_TOPOLOGY_RAIL_OPTIMIZED,
    FC_TOPOLOGY_RAIL_ONLY,
    FC_TOPOLOGY_DRAGONFLY,
    FC_TOPOLOGY_TORUS,
    FC_TOPOLOGY_MESH,
    FC_TOPOLOGY_HYPERCUBE,
    FC_TOPOLOGY_RING,
    FC_TOPOLOGY_FULL_MESH,
    FC_TOPOLOGY_SWITCH,
    FC_TOPOLOGY_OPTICAL_ALTERNATING,
    FC_TOPOLOGY_MEASURED
} fc_topology_kind;

typedef enum {
    FC_ROUTING_DETERMINISTIC,
    FC_ROUTING_ECMP,
    FC_ROUTING_ADAPTIVE,
    FC_ROUTING_SPRAYED
} fc_routing;

extern const char *const fc_topology_names[];
extern const char *const fc_routing_names[];

enum { FC_MAX_TIERS = 8 };

/* An endpoint is a GPU on a scale-up fabric and a NIC on a network. */
typedef struct {
    fc_topology_kind kind;
    fc_routing routing;
    int64_t flows; /* hashed flows in each connection */
    int64_t ports; /* of each endpoint */
    int64_t ports_per_link;
    int64_t radix;
    int64_t tiers;
    int64_t planes;
    int64_t min_switches;
    fc_dims dims;
    double oversubscription;
    double spine_oversubscription;
    double failed_links;
    double trunk_length_m;
    const struct fc_survey *survey;      /* of network.file, or NULL; borrowed from the inputs */
    const struct fc_node_set *job_nodes; /* of job.nodes, likewise */
    fc_parts_spec parts;
} fc_topology_spec;

static inline double fc_dims_product(fc_dims dims) {
    double product = 1;
    for (int axis = 0; axis < FC_MAX_DIMENSIONS && dims.extent[axis] != 0; axis++) {
        product *= dims.extent[axis];
    }
    return product;
}

/* The `scale_up` or the `network` section. */
typedef struct {
    fc_link_spec link;
    fc_topology_spec topology;
    fc_reduction_spec reduction;
    fc_transport_spec transport;
} fc_fabric_spec;

#endif
