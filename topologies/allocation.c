#include "topologies/allocation.h"

fc_allocation fc_allocation_part(const fc_system *system, const fc_allocation *allocation,
                                 int64_t gpus) {
    fc_allocation part = *allocation;
    part.gpus = gpus;
    part.nodes = fc_ceil_div(gpus, system->gpus_per_node);
    part.domains = fc_ceil_div(gpus, system->scale_up_domain);
    part.cluster_share = (double)gpus / (double)system->gpus;
    return part;
}

fc_allocation fc_whole_cluster(const fc_system *system) {
    return (fc_allocation){.gpus = system->gpus,
                           .nodes = system->nodes,
                           .domains = system->domains,
                           .cluster_share = 1,
                           .size_key = "cluster.gpus"};
}

static fc_status prepare_cluster(const fc_hardware_spec *hardware, int64_t job_gpus,
                                 fc_system *system, fc_error *error) {
    if (hardware->gpus == FC_AUTO && job_gpus != FC_AUTO) {
        int64_t domain = 0;
        int64_t gpus = 0;
        FC_TRY(fc_system_count_gpus(hardware, &domain, &gpus, error));
        if (gpus == domain && job_gpus > gpus) {
            fc_hardware_spec grown = *hardware;
            grown.gpus = job_gpus;
            return fc_system_prepare(&grown, system, error);
        }
    }
    return fc_system_prepare(hardware, system, error);
}

fc_status fc_allocate(const fc_hardware_spec *hardware, const fc_allocation_spec *job,
                      fc_system *system, fc_allocation *allocation, fc_error *error) {
    FC_TRY(prepare_cluster(hardware, job->gpus, system, error));
    *allocation = fc_whole_cluster(system);
    if (job->gpus == FC_AUTO) {
        return FC_OK;
    }
    if (job->gpus > system->gpus) {
        return FC_REFUSE(error,
                         "job.gpus = %lld is more than the cluster's %lld GPUs; lower it or raise "
                         "cluster.gpus",
                         (long long)job->gpus, (long long)system->gpus);
    }
    *allocation = fc_allocation_part(system, allocation, job->gpus);
    allocation->size_key = "job.gpus";
    return FC_OK;
}
