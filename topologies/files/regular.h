/* Recognises the regular graphs that are no trees, with their switches in the order of their names,
 * so that forecasts on them use their own formulas. A few cables may be missing or slow. */
#ifndef FC_TOPOLOGIES_FILES_REGULAR_H
#define FC_TOPOLOGIES_FILES_REGULAR_H

#include "topologies/fabric.h"
#include "topologies/files/roles.h"

typedef struct {
    uint32_t axes;
    uint32_t extent[FC_MAX_AXES];
    bool wraps;
} fc_found_axes;

/* Capacities are in units of the usual rate. */
typedef struct {
    fc_topology_kind kind;  /* auto if it is none of them */
    fc_dims dims;           /* as network.dims takes them */
    fc_found_axes axes;     /* of a grid; a full mesh has none */
    fc_device_kind router;  /* what each router of a direct network serves */
    uint32_t domain_gpus;   /* in each mesh, under optical alternation */
    double link_capacity;   /* between two neighbours of a grid */
    double working_share;   /* of the links of a grid's worst router */
    uint32_t local_cables;  /* of a dragonfly's fullest switch */
    double local_capacity;  /* of its worst switch */
    double global_capacity; /* of its worst group */
} fc_regular;

fc_status fc_regular_recognise(const fc_graph *graph, const fc_roles *roles, fc_regular *regular,
                               fc_error *error);

#endif
