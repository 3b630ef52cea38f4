#include "topologies/system.h"

#include <math.h>

#include "topologies/files/survey.h"
#include "topologies/parts.h"

#define SAME(left, right) fc_same_bytes(&(left), &(right), sizeof(left))

static bool alternates(fc_topology_kind kind) {
    return kind != FC_TOPOLOGY_AUTO && fc_topologies[kind]->alternate != NULL;
}

static bool is_grid(fc_topology_kind kind) {
    return kind != FC_TOPOLOGY_AUTO && !fc_topologies[kind]->has_switches;
}

/* A count left on auto is the size of the fabric's grid if it has one, and `otherwise` if not. */
static fc_status resolve_count(int64_t given, const fc_topology_spec *topology, const char *section,
                               int64_t otherwise, int64_t most, int64_t *count, fc_error *error) {
    *count = given == FC_AUTO ? otherwise : given;
    if (given == FC_AUTO && is_grid(topology->kind) && topology->dims.extent[0] != FC_AUTO) {
        const double places = fc_dims_product(topology->dims);
        if (places > (double)most) {
            return FC_REFUSE(error, "%s.dims makes %.15g places; at most %lld are allowed", section,
                             places, (long long)most);
        }
        *count = (int64_t)places;
    }
    return FC_OK;
}

fc_status fc_system_count_gpus(const fc_hardware_spec *spec, int64_t *domain, int64_t *gpus,
                               fc_error *error) {
    FC_TRY(resolve_count(spec->scale_up_domain, &spec->scale_up.topology, "scale_up",
                         spec->gpus_per_node, FC_MAX_DOMAIN, domain, error));
    FC_TRY(resolve_count(spec->gpus, &spec->network.topology, "network", *domain, FC_MAX_GPUS, gpus,
                         error));
    const fc_topology_spec *network = &spec->network.topology;
    if (spec->gpus == FC_AUTO && network->survey != NULL) {
        const int64_t nics =
            spec->nics_per_node == FC_AUTO ? spec->gpus_per_node : spec->nics_per_node;
        *gpus =
            fc_survey_gpus(network->survey, spec->gpus_per_node, nics * network->ports, *domain);
    }
    if (spec->gpus == FC_AUTO) {
        *gpus = fc_min_count(*gpus * spec->sites.count, FC_MAX_GPUS);
    }
    return FC_OK;
}

static fc_status resolve_sizes(const fc_hardware_spec *spec, fc_system *system, fc_error *error) {
    const int64_t node = spec->gpus_per_node;
    FC_TRY(fc_system_count_gpus(spec, &system->scale_up_domain, &system->gpus, error));
    const int64_t domain = system->scale_up_domain;
    if (domain % node != 0 && node % domain != 0) {
        return FC_REFUSE(error,
                         "scale_up.domain = %lld must be a multiple or a divisor of "
                         "cluster.gpus_per_node = %lld",
                         (long long)domain, (long long)node);
    }
    system->gpus_per_node = node;
    system->nics_per_node = spec->nics_per_node == FC_AUTO ? node : spec->nics_per_node;
    system->nodes = fc_ceil_div(system->gpus, node);
    system->domains = fc_ceil_div(system->gpus, domain);
    system->nics_per_gpu = (double)system->nics_per_node / (double)node;
    system->alternates = alternates(spec->network.topology.kind);
    return fc_sites_divide(&spec->sites, system->gpus, domain, &system->sites, error);
}

/* A GPU reaches its NICs over one host link, and each NIC has a slot of the same kind. Ports with
 * memory semantics, and the transceivers of optical alternation, are the GPU's own. */
static double host_bytes_per_s(const fc_hardware_spec *spec, const fc_system *system) {
    if (system->alternates || spec->network.link.memory.is_native) {
        return INFINITY;
    }
    return fc_gpu_host_goodput(&spec->gpu) * fc_min(system->nics_per_gpu, 1);
}

double fc_system_nic_use(const fc_system *system) {
    const fc_fabric *network = &system->network;
    const double nic_bytes_per_s = network->ports_per_gpu * network->route[0].bytes_per_s;
    return network->is_built ? fc_min(system->host_bytes_per_s / nic_bytes_per_s, 1) : 1;
}

/* `before` is the spec that the fabric was last prepared from, or NULL. */
static fc_status prepare_fabric(const fc_fabric_spec *spec, const fc_fabric_spec *before,
                                fc_topology_kind kind, const fc_site *site, fc_fabric *fabric,
                                fc_error *error) {
    const bool same_link = before != NULL && SAME(spec->link, before->link);
    if (!same_link) {
        FC_TRY_AT(before != NULL ? fc_link_update(&spec->link, &fabric->link, error)
                                 : fc_link_prepare(&spec->link, &fabric->link, error),
                  error, "%s", site->section);
    }
    if (same_link && kind == fabric->kind && SAME(*site, fabric->site) &&
        fc_same_bytes(&spec->topology, &before->topology, offsetof(fc_topology_spec, parts))) {
        return FC_OK;
    }
    fabric->site = *site;
    return fc_fabric_build(spec, kind, fabric, error);
}

static fc_status prepare_scale_up(const fc_hardware_spec *spec, const fc_hardware_spec *before,
                                  fc_system *system, fc_error *error) {
    const fc_topology_spec *topology = &spec->scale_up.topology;
    const int64_t domain = system->scale_up_domain;
    const fc_site site = {"scale_up", domain, domain, 1, 1, 1};
    fc_topology_kind kind = topology->kind;
    if (alternates(kind)) {
        return FC_REFUSE(error,
                         "scale_up.topology = %s is not allowed; set it as network.topology, where "
                         "it replaces both fabrics",
                         fc_topology_names[kind]);
    }
    if (kind == FC_TOPOLOGY_AUTO) {
        const bool fits_one_stage = domain <= topology->radix && topology->tiers == FC_AUTO &&
                                    topology->oversubscription <= 1;
        kind = fits_one_stage ? FC_TOPOLOGY_SWITCH : FC_TOPOLOGY_FAT_TREE;
    }
    system->scale_up.is_built = domain > 1;
    return prepare_fabric(&spec->scale_up, before != NULL ? &before->scale_up : NULL, kind, &site,
                          &system->scale_up, error);
}

static fc_status prepare_network(const fc_hardware_spec *spec, const fc_hardware_spec *before,
                                 fc_system *system, fc_error *error) {
    const fc_topology_kind asked =
        spec->network.topology.survey != NULL ? FC_TOPOLOGY_MEASURED : spec->network.topology.kind;
    const fc_site site = {.section = "network",
                          .gpus = system->sites.gpus,
                          .hosts = fc_ceil_div(system->sites.gpus, system->gpus_per_node),
                          .gpus_per_host = system->gpus_per_node,
                          .endpoints_per_host = system->nics_per_node,
                          .gpus_per_domain = system->scale_up_domain};
    system->network.is_built = asked == FC_TOPOLOGY_AUTO ? system->domains > 1 : system->gpus > 1;
    return prepare_fabric(&spec->network, before != NULL ? &before->network : NULL,
                          asked == FC_TOPOLOGY_AUTO ? FC_TOPOLOGY_RAIL_OPTIMIZED : asked, &site,
                          &system->network, error);
}

static fc_status check_reduction(const fc_hardware_spec *spec, const fc_system *system,
                                 fc_error *error) {
    FC_TRY(fc_reduction_check(&spec->scale_up.reduction,
                              fc_topologies[system->scale_up.kind]->has_switches, "scale_up",
                              "nvls", error));
    return fc_reduction_check(&spec->network.reduction,
                              fc_topologies[system->network.kind]->has_switches, "network", "sharp",
                              error);
}

/* No fabric or part depends on the library, on an outage, or on the optical study's traffic. */
static bool builds_the_same(const fc_hardware_spec *spec, const fc_system *system) {
    const fc_optical_spec *optical = &system->spec.optical;
    return system->prepared &&
           fc_same_bytes(spec, &system->spec, offsetof(fc_hardware_spec, optical)) &&
           spec->optical.transfer_overhead_s == optical->transfer_overhead_s &&
           spec->optical.switch_usd == optical->switch_usd &&
           spec->optical.switch_watts == optical->switch_watts;
}

fc_status fc_system_prepare(const fc_hardware_spec *spec, fc_system *system, fc_error *error) {
    if (builds_the_same(spec, system)) {
        system->spec.optical = spec->optical;
        system->spec.library = spec->library;
        return FC_OK;
    }
    const fc_hardware_spec *before = system->prepared ? &system->spec : NULL;
    const bool alternated = system->alternates;
    system->prepared = false;
    system->last_tenancy.run_gpus = 0;
    FC_TRY(resolve_sizes(spec, system, error));
    FC_TRY(prepare_network(spec, before, system, error));
    FC_TRY(system->alternates
               ? fc_topologies[system->network.kind]->alternate(
                     &spec->network, &spec->optical, &system->network, &system->scale_up, error)
               : prepare_scale_up(spec, alternated ? NULL : before, system, error));
    FC_TRY(check_reduction(spec, system, error));
    FC_TRY(fc_sites_join(&spec->sites, &spec->network, &system->network, &system->sites, error));
    system->host_bytes_per_s = host_bytes_per_s(spec, system);
    system->spec = *spec;
    fc_parts_prepare(system);
    system->prepared = true;
    return FC_OK;
}
