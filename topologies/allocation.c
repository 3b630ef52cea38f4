#include "topologies/allocation.h"

#include <math.h>

#include "core/counts.h"
#include "topologies/files/node_set.h"

enum { MOST_SETTLING_ROUNDS = 12 };
static const double settled_duty = 1e-3;

static int64_t blocks_of(int64_t count, int64_t block) {
    return fc_quotient(count + block - 1, block);
}

static void size(const fc_system *system, int64_t gpus, int64_t idle_gpus,
                 fc_allocation *allocation) {
    const int64_t domain_gpus = system->scale_up_domain - idle_gpus;
    const int64_t domains = blocks_of(gpus, domain_gpus);
    const int64_t reach_gpus = gpus + (domains - 1) * idle_gpus;
    allocation->gpus = gpus;
    allocation->nodes = blocks_of(reach_gpus, system->gpus_per_node);
    allocation->domains = domains;
    allocation->domain_gpus = domain_gpus;
    allocation->cluster_share = (double)gpus / (double)system->gpus;
    allocation->sites = 1;
    allocation->site_gpus = gpus;
    if (system->sites.count > 1 && domains > system->sites.domains) {
        allocation->sites = fc_min_count(
            fc_ceil_div(domains * system->sites.count, system->domains), system->sites.count);
        allocation->site_gpus = blocks_of(domains, allocation->sites) * domain_gpus;
    }
}

fc_allocation fc_allocation_spaced(const fc_system *system, const fc_allocation *allocation,
                                   int64_t gpus, int64_t idle_gpus) {
    if (gpus == allocation->gpus &&
        system->scale_up_domain - idle_gpus == allocation->domain_gpus) {
        return *allocation;
    }
    fc_allocation part = *allocation;
    size(system, gpus, idle_gpus, &part);
    return part;
}

fc_allocation fc_whole_cluster(const fc_system *system) {
    fc_allocation whole = {.size_key = "cluster.gpus", .tenancy = fc_sole_tenancy};
    size(system, system->gpus, 0, &whole);
    return whole;
}

static fc_status prepare_cluster(const fc_hardware_spec *hardware, int64_t job_gpus,
                                 fc_system *system, fc_error *error) {
    if (hardware->gpus == FC_AUTO && job_gpus != FC_AUTO) {
        int64_t domain = 0;
        int64_t gpus = 0;
        FC_TRY(fc_system_count_gpus(hardware, &domain, &gpus, error));
        if (gpus == domain * hardware->sites.count && job_gpus > gpus) {
            fc_hardware_spec grown = *hardware;
            grown.gpus = job_gpus;
            return fc_system_prepare(&grown, system, error);
        }
    }
    return fc_system_prepare(hardware, system, error);
}

/* A scheduler gives out whole scale-up domains (Slurm's topology/block); chance need not. */
static double run_gpus_of(const fc_system *system, const fc_allocation_spec *job,
                          fc_placement placement) {
    const int64_t block_gpus = job->block_nodes * system->gpus_per_node;
    const int64_t unit_gpus = fc_max_count(system->gpus_per_node, system->scale_up_domain);
    const bool splits_domains = job->block_nodes != FC_AUTO && placement == FC_PLACEMENT_SCATTERED;
    return (double)(splits_domains ? block_gpus : fc_max_count(block_gpus, unit_gpus));
}

/* Where a scheduler puts a job is part of the prepared fabric: it is redone when either changes. */
static void prepare_tenancy(fc_system *system, fc_tenancy *tenancy) {
    const fc_tenancy *last = &system->last_tenancy;
    if (tenancy->placement == last->placement && tenancy->run_gpus == last->run_gpus &&
        tenancy->job_share == last->job_share && tenancy->occupancy == last->occupancy) {
        *tenancy = *last;
    } else {
        fc_tenancy_prepare(&system->network, tenancy);
        system->last_tenancy = *tenancy;
    }
}

static void lay_out(fc_system *system, const fc_allocation_spec *job, fc_allocation *allocation) {
    const bool fills_cluster = allocation->nodes == system->nodes;
    fc_tenancy *tenancy = &allocation->tenancy;
    tenancy->placement = job->placement != FC_PLACEMENT_AUTO ? job->placement
                         : job->nodes != NULL                ? FC_PLACEMENT_LISTED
                         : fills_cluster                     ? FC_PLACEMENT_PACKED
                                                             : FC_PLACEMENT_SCHEDULED;
    tenancy->run_gpus = run_gpus_of(system, job, tenancy->placement);
    if (!fills_cluster) {
        tenancy->job_share = (double)allocation->site_gpus / (double)system->sites.gpus;
        tenancy->occupancy = job->occupancy;
    }
    allocation->has_neighbours =
        job->neighbours == FC_NEIGHBOURS_ALIKE && tenancy->occupancy > 0 && tenancy->job_share < 1;
    allocation->neighbour_duty = allocation->has_neighbours ? 1 : 0;
    if (!fills_cluster || tenancy->placement != FC_PLACEMENT_PACKED) {
        prepare_tenancy(system, tenancy);
    }
}

static fc_status size_by_nodes(const fc_system *system, const fc_allocation_spec *job,
                               fc_allocation *allocation, fc_error *error) {
    const fc_node_set *nodes = system->spec.network.topology.job_nodes;
    if (nodes == NULL) {
        return job->placement != FC_PLACEMENT_LISTED
                   ? FC_OK
                   : FC_REFUSE(error, "job.placement = listed needs job.nodes");
    }
    const int64_t gpus = nodes->count * system->gpus_per_node;
    if (job->gpus > gpus || gpus > system->sites.gpus) {
        return FC_REFUSE(error, "job.nodes has %lld GPUs, which is %s; leave that on auto",
                         (long long)gpus,
                         job->gpus > gpus ? "fewer than job.gpus" : "more than cluster.gpus");
    }
    size(system, gpus, 0, allocation);
    allocation->size_key = "job.nodes";
    return FC_OK;
}

fc_status fc_allocate(const fc_hardware_spec *hardware, const fc_allocation_spec *job,
                      fc_system *system, fc_allocation *allocation, fc_error *error) {
    FC_TRY(prepare_cluster(hardware, job->gpus, system, error));
    *allocation = fc_whole_cluster(system);
    FC_TRY(size_by_nodes(system, job, allocation, error));
    if (job->gpus > system->gpus) {
        return FC_REFUSE(error,
                         "job.gpus = %lld is more than the cluster's %lld GPUs; lower it or raise "
                         "cluster.gpus",
                         (long long)job->gpus, (long long)system->gpus);
    }
    if (job->gpus != FC_AUTO) {
        size(system, job->gpus, 0, allocation);
        allocation->size_key = "job.gpus";
    }
    lay_out(system, job, allocation);
    return FC_OK;
}

/* The duty d solves d = busy(d). Slower links keep the job sending for longer, so busy rises with
 * d, and iterating from 0 climbs to the least solution. */
fc_status fc_allocation_settle(const fc_system *system, fc_allocation *allocation,
                               fc_busy_share_fn evaluate, void *context, fc_error *error) {
    if (!allocation->has_neighbours || allocation->domains == 1 || !system->network.can_congest) {
        return FC_OK;
    }
    double busy_share = 0;
    for (int round = 0; round < MOST_SETTLING_ROUNDS; round++) {
        allocation->neighbour_duty = fc_min(busy_share, 1);
        FC_TRY(evaluate(allocation, context, &busy_share, error));
        if (fabs(fc_min(busy_share, 1) - allocation->neighbour_duty) <= settled_duty) {
            break;
        }
    }
    return FC_OK;
}
