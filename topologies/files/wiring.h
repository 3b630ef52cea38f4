/* The port-to-port wiring of each kind of design, with just the cables that its layers count. */
#ifndef FC_TOPOLOGIES_FILES_WIRING_H
#define FC_TOPOLOGIES_FILES_WIRING_H

#include "topologies/files/listing.h"
#include "topologies/topology.h"

/* After a failure, which stays in `status`, the functions below do nothing. */
typedef struct fc_wiring_job {
    const fc_fabric_spec *spec;
    const fc_fabric *fabric;
    const fc_layer *layers; /* as the descriptor gives them */
    size_t layer_count;
    fc_listing *listing;
    fc_status status;
    fc_error *error;
} fc_wiring_job;

/* The `wire` members of the descriptors. */
void fc_tree_wire(fc_wiring_job *job);
void fc_rail_only_wire(fc_wiring_job *job);
void fc_dragonfly_wire(fc_wiring_job *job);
void fc_grid_wire_ports(fc_wiring_job *job);
void fc_full_mesh_wire(fc_wiring_job *job);
void fc_optical_alternating_wire(fc_wiring_job *job);

/* Adds `count` devices, named by the stem and a number from 1, and returns the first. */
uint32_t fc_wire_devices(fc_wiring_job *job, fc_device_kind kind, const char *stem, int64_t count);

/* "plane2-leaf", or just "leaf" where there is one plane. */
const char *fc_wire_stem(fc_wiring_job *job, int64_t plane, int64_t planes, const char *name);

/* Joins the next free ports of two devices, by a cable of this layer. */
void fc_wire_trunk(fc_wiring_job *job, const fc_layer *layer, int64_t from, int64_t to);

/* Joins a node's port, counted over all its NICs, to the next free port of a switch. */
void fc_wire_nic(fc_wiring_job *job, int64_t node, int64_t port, int64_t leaf);

#endif
