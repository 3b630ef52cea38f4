#include "studies/quote/audit.h"

#include <math.h>

#include "scenario/quote/contents.h"
#include "studies/quote/cluster.h"
#include "topologies/parts_prices.h"

/* Optics beyond this share of the need are no longer spares. */
static const double most_spare_optics = 0.1;

typedef struct {
    double host_links, trunk_links, switches, leaves;
} network_need;

/* The parts list cables every uplink and adds spines until each leaf has the same links to each. A
 * vendor need not, so a tree is held to the fewest parts that keep its bisection:
 *   uplinks = downlinks / oversubscription, switches = (downlinks + uplinks) / radix. */
static network_need need_of(const fc_system *system) {
    const fc_parts *parts = &system->network_parts;
    const fc_topology_spec *spec = &system->spec.network.topology;
    const fc_topology_kind kind = system->network.kind;
    network_need need = {.switches = (double)parts->switches};
    need.host_links = parts->switches > 0 ? (double)parts->layer[0].cables : 0;
    need.trunk_links = (double)parts->cables - need.host_links;
    if (parts->layer_count < 2 || system->sites.count > 1 ||
        (kind != FC_TOPOLOGY_FAT_TREE && kind != FC_TOPOLOGY_RAIL_OPTIMIZED)) {
        return need;
    }
    need.switches = need.trunk_links = 0;
    double down = need.host_links;
    for (size_t tier = 0; tier < parts->layer_count; tier++) {
        const double taper = tier == 0   ? spec->oversubscription
                             : tier == 1 ? spec->spine_oversubscription
                                         : 1;
        const double up = tier + 1 < parts->layer_count
                              ? fc_min(ceil(down / taper), (double)parts->layer[tier + 1].cables)
                              : 0;
        need.switches +=
            fc_min(ceil((down + up) / (double)spec->radix), (double)parts->layer[tier].switches);
        need.leaves = tier == 0 ? need.switches : need.leaves;
        need.trunk_links += up;
        down = up;
    }
    return need;
}

static void audit_servers(const fc_quote_contents *has, const fc_case *cluster,
                          const fc_costs *costs, fc_quote_audit *audit) {
    const fc_cost_spec *spec = &cluster->scenario.costs;
    const fc_system *system = &cluster->system;
    const double priced_share = has->gpus > 0 ? 1 - has->unpriced_gpus / has->gpus : 0;
    audit->of[FC_NEED_SERVERS] =
        (fc_supply){(double)costs->servers, round(priced_share * (double)costs->servers),
                    fc_known_usd(spec->server_usd)};
    if (costs->has_own_scale_up) {
        const double usd = system->scale_up_parts.cost_usd;
        audit->of[FC_NEED_SCALE_UP] =
            (fc_supply){1, has->of[FC_LINE_SCALE_UP].quantity > 0,
                        fc_is_absent(usd) ? usd : fc_max(usd - costs->scale_up_credit_usd, 0)};
    }
    const fc_part *nic = &system->network_parts.part[FC_PART_NIC];
    const double nics = fc_quote_nics(has);
    audit->of[FC_NEED_NICS] = (fc_supply){
        (double)nic->count, fc_is_absent(nics) ? (double)nic->count : nics, nic->unit_usd};
}

static double first_price(const fc_quote_contents *has, const fc_line_kind *kinds, size_t count) {
    double usd = 0;
    for (size_t i = 0; i < count && usd == 0; i++) {
        usd = fc_quote_unit_usd(&has->of[kinds[i]]);
    }
    return usd;
}

/* The links of each side that take fibres and modules. */
typedef struct {
    double host, trunk;
} fibre_links;

/* Splitters and cables of one link go to the hosts first, and the others between switches. Links
 * for which the quote has no cable, fibre or module are taken to want the cable that their side
 * has. */
static fibre_links audit_cables(const fc_quote_contents *has, const fc_system *system,
                                network_need need, fc_quote_audit *audit) {
    static const fc_line_kind cheapest_first[] = {FC_LINE_COPPER_CABLE, FC_LINE_ACTIVE_CABLE,
                                                  FC_LINE_OPTICAL_CABLE};
    static const fc_line_kind longest_first[] = {FC_LINE_OPTICAL_CABLE, FC_LINE_ACTIVE_CABLE,
                                                 FC_LINE_COPPER_CABLE};
    const fc_parts *parts = &system->network_parts;
    const double fixed = has->host_cable_links + has->trunk_cable_links;
    const double host_fixed =
        fc_min(need.host_links,
               has->host_cable_links + fc_max(has->trunk_cable_links - need.trunk_links, 0));
    const double trunk_fixed = fc_min(need.trunk_links, fixed - host_fixed);
    fibre_links open = {need.host_links - host_fixed, need.trunk_links - trunk_fixed};
    const double fibres = has->of[FC_LINE_FIBRE].units;
    const double optical = fc_max(fibres, ceil((has->single_ends + has->twin_ends) / 2));
    const double bare = fc_max(open.host + open.trunk - optical, 0);
    const bool list_is_copper = parts->fibres == 0;
    const bool has_long_cables = has->of[FC_LINE_OPTICAL_CABLE].units > 0;
    const double more_host =
        host_fixed > 0 || list_is_copper || has_long_cables ? fc_min(bare, open.host) : 0;
    const double more_trunk = trunk_fixed > 0 || list_is_copper || has_long_cables
                                  ? fc_min(bare - more_host, open.trunk)
                                  : 0;
    const double more = more_host + more_trunk;
    double usd = more > 0
                     ? (more_host * first_price(has, cheapest_first, FC_COUNT_OF(cheapest_first)) +
                        more_trunk * first_price(has, longest_first, FC_COUNT_OF(longest_first))) /
                           more
                     : 0;
    if (usd == 0) {
        usd = parts
                  ->part[parts->part[FC_PART_ACTIVE_CABLE].count > 0 ? FC_PART_ACTIVE_CABLE
                                                                     : FC_PART_COPPER_CABLE]
                  .unit_usd;
    }
    audit->of[FC_NEED_CABLES] = (fc_supply){host_fixed + trunk_fixed + more, fixed, usd};
    audit->has_much_copper =
        has->of[FC_LINE_COPPER_CABLE].units > need.host_links && parts->fibres > 0;
    open = (fibre_links){open.host - more_host, open.trunk - more_trunk};
    audit->of[FC_NEED_FIBRES] =
        (fc_supply){open.host + open.trunk, fibres,
                    fc_known_usd(system->spec.network.topology.parts.fibre_usd)};
    return open;
}

/* Each fibre has a module at both ends. A NIC has one cage of one port, so twin-port modules serve
 * only switches, except in servers that pair their NICs behind one cage. */
static void audit_optics(const fc_quote_contents *has, const fc_parts_spec *prices,
                         fibre_links links, fc_quote_audit *audit) {
    const double switch_ends = links.host + 2 * links.trunk;
    const double host_singles = fc_min(has->single_ends, links.host);
    const double host_twins =
        has->twins_fit_hosts ? fc_clamp(has->twin_ends - switch_ends, 0, links.host - host_singles)
                             : 0;
    const double at_switches = has->twin_ends - host_twins + has->single_ends - host_singles;
    const double switch_usd = prices->switch_transceiver_usd > 0 ? prices->switch_transceiver_usd
                                                                 : prices->transceiver_usd;
    audit->of[FC_NEED_NIC_OPTICS] =
        (fc_supply){links.host, host_singles + host_twins, fc_known_usd(prices->transceiver_usd)};
    audit->of[FC_NEED_SWITCH_OPTICS] =
        (fc_supply){switch_ends, at_switches, fc_known_usd(switch_usd)};
    const double surplus = at_switches - switch_ends;
    audit->surplus_ends = surplus > most_spare_optics * switch_ends ? surplus : 0;
    const double misplaced = fc_min(has->single_ends - host_singles, switch_ends - has->twin_ends);
    audit->misplaced_ends = has->has_twin_cages ? fc_max(misplaced, 0) : 0;
}

double fc_supply_missing_usd(const fc_supply *supply) {
    const double count = fc_supply_short(supply);
    return count == 0 ? 0 : fc_is_absent(supply->unit_usd) ? FC_ABSENT : count * supply->unit_usd;
}

fc_quote_audit fc_quote_audit_of(const fc_quote_contents *contents, const fc_case *cluster,
                                 const fc_costs *costs) {
    const fc_system *system = &cluster->system;
    const fc_topology_spec *spec = &system->spec.network.topology;
    const network_need need = need_of(system);
    fc_quote_audit audit = {.leaves = need.leaves, .host_links = need.host_links};
    audit_servers(contents, cluster, costs, &audit);
    const double switches = floor(contents->of[FC_LINE_SWITCH].units / (double)spec->radix);
    audit.of[FC_NEED_SWITCHES] =
        (fc_supply){need.switches, switches, system->network_parts.part[FC_PART_SWITCH].unit_usd};
    audit.spine_links =
        system->network_parts.layer_count == 2 ? (switches - need.leaves) * (double)spec->radix : 0;
    audit_optics(contents, &spec->parts, audit_cables(contents, system, need, &audit), &audit);
    for (size_t part = 0; part < FC_NEEDS && !fc_is_absent(audit.missing_usd); part++) {
        const double usd = fc_supply_missing_usd(&audit.of[part]);
        audit.missing_usd = fc_is_absent(usd) ? FC_ABSENT : audit.missing_usd + usd;
    }
    return audit;
}

int64_t fc_audit_finding_count(const fc_quote_audit *audit) {
    int64_t count =
        (audit->surplus_ends > 0) + (audit->misplaced_ends > 0) + audit->has_much_copper;
    for (size_t part = 0; part < FC_NEEDS; part++) {
        count += fc_supply_short(&audit->of[part]) > 0;
    }
    return count;
}
