#include "topologies/sites.h"

#include <math.h>

#include "topologies/topology.h"

fc_status fc_sites_divide(const fc_sites_spec *spec, int64_t gpus, int64_t domain_gpus,
                          fc_sites *sites, fc_error *error) {
    const int64_t domains = fc_ceil_div(gpus, domain_gpus);
    const int64_t each = fc_ceil_div(domains, spec->count);
    if (domains < spec->count) {
        return FC_REFUSE(error,
                         "sites.count = %lld needs a scale-up domain for each site, and "
                         "cluster.gpus = %lld makes %lld; lower the count or raise cluster.gpus to "
                         "%lld",
                         (long long)spec->count, (long long)gpus, (long long)domains,
                         (long long)(spec->count * domain_gpus));
    }
    *sites = (fc_sites){
        .count = spec->count, .domains = each, .gpus = fc_min_count(each * domain_gpus, gpus)};
    return FC_OK;
}

/* The network's own link with the buffer of a long-haul port. A link that pauses has its headroom
 * in the routers that a long haul needs anyway. */
static fc_status prepare_long_link(const fc_sites_spec *spec, fc_link *link, fc_error *error) {
    fc_credit_spec *credits = &link->spec.credits;
    const bool needs_credits =
        spec->link == FC_LONG_LINK_NETWORK && credits->kind == FC_FLOW_CREDITS;
    credits->window_bytes =
        needs_credits ? fc_max(spec->credit_window_bytes, credits->window_bytes) : 0;
    FC_TRY_AT(fc_credits_prepare(credits, link->spec.framing.payload_bytes, link->packet_s,
                                 &link->credits, error),
              error, "sites");
    return FC_OK;
}

/* A site's rate is carried by whole ports, each held to window / round trip by its credits. A GPU's
 * connections are held likewise by their own window (Jacobson and Braden, RFC 1072). Traffic to
 * another site climbs to the top of the network, through every taper, and descends again. */
fc_status fc_sites_join(const fc_sites_spec *spec, const fc_fabric_spec *network_spec,
                        const fc_fabric *network, fc_sites *sites, fc_error *error) {
    if (sites->count == 1) {
        return FC_OK;
    }
    const fc_topology *topology = fc_topologies[network->kind];
    if (!topology->has_switches) {
        return FC_REFUSE(error,
                         "sites.count = %lld needs switches for the long links, and "
                         "network.topology = %s has none; choose a tree or a dragonfly",
                         (long long)sites->count, fc_topology_names[network->kind]);
    }
    fc_link link = network->link;
    FC_TRY(prepare_long_link(spec, &link, error));
    fc_graph_measures inside = {0};
    topology->measure(&network_spec->topology, network, &inside);

    const fc_route route = {2, link.spec.cable_length_m, spec->distance_m};
    const fc_route one_switch = {1, link.spec.cable_length_m, spec->distance_m};
    const fc_goodput goodput = fc_link_goodput(&link, route);
    const double filled_ports = spec->rate_bits_per_s / link.spec.rate_bits_per_s;
    const double ports = ceil(filled_ports);
    const double unthrottled = fc_min(goodput.packet_rate, goodput.crossbar);
    sites->links = fc_ceil_div(sites->count * (int64_t)ports, 2);
    sites->latency_s = inside.farthest.latency_s + fc_link_latency_s(&link, route) -
                       fc_link_latency_s(&link, one_switch);
    sites->credit_share = fc_min(goodput.credits * ports / filled_ports, 1);
    sites->full_window_bytes =
        fc_credits_full_window_bytes(&link.credits, fc_link_round_trip_s(&link, route));
    sites->bytes_per_s =
        goodput.bytes_per_s * fc_min(ports, filled_ports * unthrottled / goodput.ceiling);
    sites->gpu_bytes_per_s =
        fc_min(spec->window_bytes / (2 * sites->latency_s),
               network->ports_per_gpu * inside.farthest.bytes_per_s * inside.all_to_all_share);
    return FC_OK;
}

/* On a ring of k sites, half of a site's links face each way, or all of them where k is 2. Another
 * site is floor(k^2 / 4) / (k - 1) links away on average (Dally and Towles, Principles and
 * Practices of Interconnection Networks, chapter 5). Fewer than all the sites form a line, which
 * has half the ring's capacity for traffic that goes round. */
void fc_sites_place(const fc_sites *sites, double groups, double injection_bytes_per_s,
                    fc_site_path *path) {
    const double members = (double)path->members;
    const double each_way = sites->count > 2 ? 0.5 : 1;
    const double link_bytes_per_s = sites->bytes_per_s / groups;
    const double round_bytes_per_s = link_bytes_per_s * (path->members == sites->count ? 1 : 0.5);
    const double mean_hops = floor(members * members / 4) / (members - 1);
    const double gpu_bytes_per_s = fc_min(sites->gpu_bytes_per_s, injection_bytes_per_s);
    const double all_bytes_per_s = gpu_bytes_per_s * (double)path->ranks;
    path->latency_s = sites->latency_s;
    path->send_bytes_per_s = fc_min(link_bytes_per_s * each_way, gpu_bytes_per_s);
    path->ring_bytes_per_s = fc_min(round_bytes_per_s, all_bytes_per_s);
    path->exchange_bytes_per_s = fc_min(round_bytes_per_s / mean_hops, all_bytes_per_s);
}
