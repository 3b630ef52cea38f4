#include "workloads/costs.h"

#include <math.h>

static const double watts_per_kw = 1000;
static const double metres_per_km = 1000;
static const double seconds_per_month = FC_SECONDS_PER_YEAR / 12;

static bool server_holds_scale_up(const fc_cost_spec *spec, const fc_system *system) {
    const int64_t included_domain = spec->included_domain != FC_AUTO
                                        ? spec->included_domain
                                        : fc_max_count(spec->server_gpus, system->gpus_per_node);
    return system->spec.scale_up.link.preset == spec->included_scale_up &&
           !spec->scale_up_is_faster && system->scale_up_domain <= included_domain;
}

/* A server's own fabric holds whole domains: an NVL72 rack used as a domain of 64 idles 8 GPUs. */
static int64_t count_servers(const fc_cost_spec *spec, const fc_system *system, int64_t idle_gpus) {
    const uint32_t slots = (uint32_t)spec->server_gpus;
    const uint32_t domain = (uint32_t)system->scale_up_domain;
    const uint32_t used = domain - (uint32_t)idle_gpus;
    const uint32_t gpus = (uint32_t)system->gpus;
    const uint32_t domains = (gpus + used - 1) / used;
    if (domain <= slots && server_holds_scale_up(spec, system)) {
        const uint32_t per_server = slots / domain;
        return (domains + per_server - 1) / per_server;
    }
    return fc_ceil_div(idle_gpus == 0 ? system->gpus : (int64_t)domains * domain, slots);
}

static double node_gpus(const fc_system *system) {
    return (double)(system->nodes * system->gpus_per_node);
}

/* A cluster without a network keeps the NICs that its servers come with. */
static double extra_nics_usd(const fc_cost_spec *spec, const fc_system *system,
                             const fc_parts *network) {
    if (network->nics == 0 || fc_is_absent(network->nic_cost_usd)) {
        return network->nic_cost_usd;
    }
    return network->nic_cost_usd - node_gpus(system) * spec->included_nic_usd;
}

static double extra_nics_watts(const fc_cost_spec *spec, const fc_system *system,
                               const fc_parts *network) {
    return network->nics > 0
               ? network->nic_power_watts - node_gpus(system) * spec->included_nic_watts
               : 0;
}

/* GPUs that are bought without the scale-up fabric that their price includes. */
static double replaced_gpus(const fc_system *system, const fc_costs *costs) {
    return costs->has_own_scale_up || system->alternates ? (double)costs->paid_gpus : 0;
}

/* lease = pairs x km x price x months. Two sites have one route between them, and a ring has one
 * for each site; each route leases whole pairs. */
static double fibre_lease_usd(const fc_cost_spec *spec, const fc_system *system) {
    const int64_t links = system->network_parts.leased_links;
    if (links == 0) {
        return 0;
    }
    const int64_t routes = system->sites.count == 2 ? 1 : system->sites.count;
    const int64_t pairs = routes * fc_ceil_div(fc_ceil_div(links, routes), spec->links_per_fibre);
    return (double)pairs * system->spec.sites.distance_m / metres_per_km *
           spec->fibre_usd_per_km_month * spec->service_life_s / seconds_per_month;
}

/* Nodes under repair are a Poisson number with mean m = nodes x failure rate x repair time, for any
 * spread of that time (Palm's theorem). Spares cover m + margin x sqrt(m) of them. */
static double count_spares(const fc_cost_spec *spec, double nodes, double failures_per_s) {
    if (spec->spares != FC_UNSET) {
        return spec->spares * nodes;
    }
    const double in_repair = nodes * failures_per_s * spec->repair_s;
    return floor(in_repair + spec->spare_margin * sqrt(in_repair));
}

/* A spare takes over at once, so it has its share of the fabric. Returns the price of all that,
 * with the hardware in use; FC_ABSENT if a part has none. */
static double price_hardware(const fc_cost_spec *spec, const fc_system *system, double spare_share,
                             fc_costs *costs) {
    const double network_usd = system->network_parts.cost_usd;
    const double scale_up_usd = costs->has_own_scale_up ? system->scale_up_parts.cost_usd : 0;
    const bool fabric_is_priced = !fc_is_absent(network_usd) && !fc_is_absent(scale_up_usd);
    costs->nics_usd = extra_nics_usd(spec, system, &system->network_parts);
    costs->servers_usd =
        spec->server_usd > 0 ? (double)costs->servers * spec->server_usd : FC_ABSENT;
    costs->fabric_usd = fabric_is_priced ? network_usd + scale_up_usd : FC_ABSENT;
    costs->scale_up_credit_usd = replaced_gpus(system, costs) * spec->included_scale_up_usd;
    if (spec->server_usd == 0 || !fabric_is_priced || fc_is_absent(costs->nics_usd)) {
        costs->spares_usd = FC_ABSENT;
        return FC_ABSENT;
    }
    const double in_use_usd =
        fc_max(costs->servers_usd + costs->nics_usd - costs->scale_up_credit_usd, 0) +
        costs->fabric_usd;
    costs->spares_usd = spare_share * in_use_usd;
    return in_use_usd + costs->spares_usd;
}

/* purchase = hardware + site items
 * ownership = purchase + energy + hosting + support + leases + capital, over the service life.
 * The purchase is written off in a straight line, so on average half of it bears interest. */
static void add_totals(const fc_cost_spec *spec, const fc_system *system, double hardware_usd,
                       fc_costs *costs) {
    const double life_s = spec->service_life_s;
    const double years = life_s / FC_SECONDS_PER_YEAR;
    costs->energy_usd = costs->facility_watts / watts_per_kw * spec->power_draw *
                        spec->usd_per_kwh * life_s / FC_SECONDS_PER_HOUR;
    costs->hosting_usd =
        costs->it_watts / watts_per_kw * spec->usd_per_kw_month * life_s / seconds_per_month;
    costs->fibre_lease_usd = fibre_lease_usd(spec, system);
    if (fc_is_absent(hardware_usd)) {
        costs->purchase_usd = costs->support_usd = costs->capital_usd = FC_ABSENT;
        costs->ownership_usd = costs->ownership_usd_per_day = FC_ABSENT;
        return;
    }
    costs->purchase_usd = hardware_usd + costs->site.usd;
    costs->support_usd = (hardware_usd + costs->site.hardware_usd) * spec->yearly_support * years;
    costs->capital_usd =
        spec->bill == FC_BILL_WHOLE ? costs->purchase_usd / 2 * spec->capital_rate * years : 0;
    costs->ownership_usd = costs->purchase_usd + costs->energy_usd + costs->hosting_usd +
                           costs->support_usd + costs->fibre_lease_usd + costs->capital_usd;
    costs->ownership_usd_per_day = costs->ownership_usd * FC_SECONDS_PER_DAY / life_s;
}

static fc_site_costs site_costs(const fc_cost_spec *spec, const fc_system *system,
                                const fc_cost_needs *needs, double gpus, double hardware_usd) {
    if (spec->bill == FC_BILL_HARDWARE) {
        return (fc_site_costs){0};
    }
    const fc_site_needs site = {.gpus = gpus,
                                .racks = fc_node_racks(system) + system->network_parts.switch_racks,
                                .hardware_usd = fc_is_absent(hardware_usd) ? 0 : hardware_usd,
                                .checkpoint_bytes = needs->checkpoint_bytes,
                                .write_bytes_per_s = gpus * needs->write_bytes_per_s,
                                .years = spec->service_life_s / FC_SECONDS_PER_YEAR};
    return fc_site_costs_of(&spec->site, &site);
}

/* Spare nodes are powered; a share of spares that the user gives lies on a shelf. */
void fc_costs_evaluate(const fc_cost_spec *spec, const fc_system *system,
                       const fc_cost_needs *needs, fc_costs *costs) {
    costs->servers = count_servers(spec, system, needs->idle_gpus);
    costs->paid_gpus = costs->servers * spec->server_gpus;
    costs->has_own_scale_up = system->scale_up.is_built && !server_holds_scale_up(spec, system);
    costs->fabric_watts = system->network_parts.power_watts +
                          (costs->has_own_scale_up ? system->scale_up_parts.power_watts : 0);
    const double paid_gpus = (double)costs->paid_gpus;
    const double hosts_watts = paid_gpus * spec->host_watts +
                               extra_nics_watts(spec, system, &system->network_parts) -
                               replaced_gpus(system, costs) * spec->included_scale_up_watts;
    const double nodes = paid_gpus / (double)system->gpus_per_node;
    costs->spare_nodes = count_spares(spec, nodes, needs->node_failures_per_s);
    const double spare_share = costs->spare_nodes / nodes;
    const double hardware_usd = price_hardware(spec, system, spare_share, costs);
    costs->site = site_costs(spec, system, needs, paid_gpus, hardware_usd);
    const double in_use_watts =
        paid_gpus * system->spec.gpu.power_watts + fc_max(hosts_watts, 0) + costs->fabric_watts;
    costs->it_watts =
        in_use_watts * (spec->spares == FC_UNSET ? 1 + spare_share : 1) + costs->site.watts;
    costs->facility_watts = costs->it_watts * spec->pue;
    costs->rental_usd_per_day =
        spec->usd_per_gpu_hour > 0
            ? paid_gpus * spec->usd_per_gpu_hour * (FC_SECONDS_PER_DAY / FC_SECONDS_PER_HOUR)
            : FC_ABSENT;
    add_totals(spec, system, hardware_usd, costs);
}
