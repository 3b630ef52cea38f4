/* A cluster's hardware, prepared so that placing a group of ranks costs a few operations. */
#ifndef FC_TOPOLOGIES_SYSTEM_H
#define FC_TOPOLOGIES_SYSTEM_H

#include "model/link.h"
#include "model/optical.h"
#include "model/path.h"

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
    FC_TOPOLOGY_OPTICAL_ALTERNATING
} fc_topology_kind;

typedef struct {
    fc_topology_kind kind;
    double oversubscription;
} fc_topology_spec;

/* The `scale_up` or the `network` section. */
typedef struct {
    fc_link_spec link;
    fc_topology_spec topology;
    fc_reduction_spec reduction;
    fc_transport_spec transport;
} fc_fabric_spec;

typedef struct {
    fc_gpu_spec gpu;
    int64_t gpus;
    int64_t gpus_per_node;
    int64_t scale_up_domain; /* GPUs */
    int64_t nics_per_node;
    fc_fabric_spec scale_up;
    fc_fabric_spec network;
    fc_optical_spec optical;
    fc_library_spec library;
} fc_hardware_spec;

typedef struct {
    fc_hardware_spec spec; /* as given */
    bool prepared;
    int64_t gpus; /* these three have `auto` resolved */
    int64_t gpus_per_node;
    int64_t scale_up_domain;
} fc_system;

/* Brings a zeroed or earlier prepared system up to date, redoing only what `spec` changes. */
fc_status fc_system_prepare(const fc_hardware_spec *spec, fc_system *system, fc_error *error);

/* Ranks 0, stride, 2 x stride, ...; GPUs are numbered node by node and domain by domain. */
typedef struct {
    int64_t ranks;
    int64_t stride;
} fc_group;

/* The path borrows from `system`. */
void fc_system_place(const fc_system *system, fc_group group, fc_group_path *path);

#endif
