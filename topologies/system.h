/* A cluster's hardware, prepared so that placing a group of ranks costs a few operations. */
#ifndef FC_TOPOLOGIES_SYSTEM_H
#define FC_TOPOLOGIES_SYSTEM_H

#include "model/gpu.h"
#include "model/optical.h"
#include "model/path.h"
#include "topologies/parts_list.h"
#include "topologies/sites.h"
#include "topologies/tenancy.h"

enum { FC_MAX_GPUS = 1 << 24, FC_MAX_DOMAIN = 1 << 16 };

typedef struct {
    fc_gpu_spec gpu;
    int64_t gpus;
    int64_t gpus_per_node;
    int64_t nodes_per_rack;
    int64_t scale_up_domain; /* GPUs */
    int64_t nics_per_node;
    fc_fabric_spec scale_up;
    fc_fabric_spec network;
    fc_sites_spec sites;
    fc_optical_spec optical; /* fc_system_prepare compares up to here */
    fc_library_spec library;
    const char *network_file; /* these reach the fabric as network.topology.survey */
    const char *network_file_columns;
} fc_hardware_spec;

/* It holds no pointers into itself and may be copied. */
typedef struct {
    fc_hardware_spec spec; /* as given */
    bool prepared;
    bool alternates; /* optically: `scale_up` is then the mesh phase and `network` the rail phase */
    int64_t gpus;    /* of the cluster, not of a job; these four have `auto` resolved */
    int64_t gpus_per_node;
    int64_t scale_up_domain;
    int64_t nics_per_node;
    int64_t nodes;
    int64_t domains;
    double nics_per_gpu;
    double host_bytes_per_s; /* the most that one GPU can feed its share of the NICs */
    fc_fabric scale_up;      /* of one domain */
    fc_fabric network;       /* of one site */
    fc_sites sites;
    fc_parts scale_up_parts; /* of all the domains */
    fc_parts network_parts;  /* none inside one domain, unless network.topology asks for it */
    fc_tenancy last_tenancy; /* of the last job given a part of it; run_gpus is 0 if none was */
} fc_system;

/* Brings a zeroed or earlier prepared system up to date, redoing only what `spec` changes. */
fc_status fc_system_prepare(const fc_hardware_spec *spec, fc_system *system, fc_error *error);

/* The GPUs of one scale-up domain and of the cluster, with `auto` resolved. */
fc_status fc_system_count_gpus(const fc_hardware_spec *spec, int64_t *domain, int64_t *gpus,
                               fc_error *error);

/* Of what a GPU's NICs carry, the share that its host link can feed; 1 where there is no network.
 */
double fc_system_nic_use(const fc_system *system);

/* Whether the design pays for NICs that are faster than the host link. */
static inline bool fc_system_wastes_nics(const fc_system *system) {
    return fc_system_nic_use(system) < 1;
}

/* The section that the scale-up fabric is built from. */
static inline const fc_fabric_spec *fc_system_scale_up_spec(const fc_system *system) {
    return system->alternates ? &system->spec.network : &system->spec.scale_up;
}

#endif
