/* Sizes a folded Clos for any number of endpoints (Al-Fares et al., SIGCOMM 2008). Below the top,
 * a switch splits its ports between down and up; the top tier faces all of its ports down. */
#include "topologies/kinds/tree.h"

#include <math.h>

#include "topologies/routing.h"

fc_status fc_tree_plan_in_order(const fc_topology_spec *spec, const fc_site *site,
                                fc_tree_plan *plan, fc_error *error) {
    *plan = (fc_tree_plan){
        .rails = 1, .tiers = spec->tiers, .planes_share_switch = spec->planes == FC_AUTO};
    FC_TRY(fc_fabric_planes(spec, site, &plan->planes, &plan->rails_meet, error));
    plan->rail_endpoints = site->hosts * (site->endpoints_per_host * spec->ports / plan->planes);
    return FC_OK;
}

int64_t fc_tree_rails(const fc_site *site, int64_t host_ports) {
    if (site->gpus_per_domain >= site->gpus_per_host) {
        return host_ports;
    }
    const int64_t host_domains = site->gpus_per_host / site->gpus_per_domain;
    return host_ports % host_domains == 0 ? host_ports / host_domains : 1;
}

/* down / up = taper and down + up <= radix. */
static int64_t down_ports(int64_t radix, double taper) {
    return (int64_t)((double)radix * taper / (1 + taper));
}

/* A non-blocking tier cables every uplink; a tapered one, only what its ratio calls for. */
static int64_t up_ports(int64_t radix, int64_t children, double taper) {
    return taper > 1 ? (int64_t)ceil((double)children / taper) : radix / 2;
}

/* Every switch below needs the same number of links to each top switch, so their count is raised
 * until it divides the uplinks, as in NVIDIA's SuperPOD designs. */
static int64_t top_switches(int64_t children, int64_t uplinks, int64_t radix) {
    uint32_t links_each = (uint32_t)fc_min_count(uplinks, (uint32_t)radix / (uint32_t)children);
    while ((uint32_t)uplinks % links_each != 0) {
        links_each--;
    }
    return (uint32_t)uplinks / links_each;
}

typedef struct {
    int64_t count;
    int64_t rails; /* on each */
    int64_t endpoints;
    int64_t uplinks;
} leaves;

/* Each rail has leaves of its own, filled in order, unless several whole rails fit under one. */
static leaves deal_leaves(const fc_tree *tree, int64_t room, int64_t uplinks) {
    if (room >= 2 * tree->rail_endpoints) {
        const int64_t count = fc_ceil_div(tree->rails, room / tree->rail_endpoints);
        const int64_t rails = fc_ceil_div(tree->rails, count);
        return (leaves){count, rails, rails * tree->rail_endpoints, uplinks};
    }
    return (leaves){tree->rails * fc_ceil_div(tree->rail_endpoints, room), 1,
                    fc_min_count(room, tree->rail_endpoints), uplinks};
}

/* The fewest uplinks from `least` to `most` that divide among the fewest top switches. */
static int64_t dividing_uplinks(int64_t least, int64_t most, int64_t leaf_count, int64_t radix) {
    int64_t switches = fc_ceil_div(least, radix / leaf_count);
    while (switches * fc_ceil_div(least, switches) > most) {
        switches++;
    }
    return switches * fc_ceil_div(least, switches);
}

/* A tapered leaf takes the split of its ports that needs the fewest switches on two tiers: 40 down
 * and 20 up divide among spines better than 42 and 21, and 74 down are better served by 39 up than
 * by 37. Every split is open to a smaller cluster too, so the count never falls as the size grows.
 */
static leaves choose_leaves(const fc_topology_spec *spec, const fc_tree *tree) {
    const int64_t radix = spec->radix;
    const double taper = spec->oversubscription;
    const int64_t room = down_ports(radix, taper);
    leaves best = deal_leaves(tree, room, 0);
    best.uplinks = up_ports(radix, best.endpoints, taper);
    if (taper <= 1) {
        return best;
    }
    const double least_spines =
        (double)(tree->rails * tree->rail_endpoints) / taper / (double)radix;
    double fewest_switches = INFINITY;
    leaves next = best;
    while (next.count <= radix && (double)next.count + least_spines <= fewest_switches) {
        const int64_t even = next.rails > 1
                                 ? next.endpoints
                                 : fc_ceil_div(tree->rail_endpoints, next.count / tree->rails);
        const int64_t uplinks = dividing_uplinks(
            up_ports(radix, even, taper), fc_max_count(radix - even, up_ports(radix, even, taper)),
            next.count, radix);
        const double switches = (double)(next.count + top_switches(next.count, uplinks, radix));
        if (switches < fewest_switches) {
            const int64_t served =
                fc_min_count(radix - uplinks, (int64_t)((double)uplinks * taper));
            fewest_switches = switches;
            best = deal_leaves(tree, fc_max_count(fc_min_count(served, next.endpoints), even),
                               uplinks);
        }
        if (even == 1) {
            break;
        }
        next = deal_leaves(tree, even - 1, 0);
    }
    return best;
}

static void size_leaves(const fc_topology_spec *spec, double gpus_per_endpoint, fc_tree *tree) {
    const leaves chosen = choose_leaves(spec, tree);
    tree->rails_per_leaf = chosen.rails;
    tree->tier[0] =
        (fc_tree_tier){.switches = chosen.count,
                       .subtrees = chosen.count,
                       .children = chosen.endpoints,
                       .uplinks = chosen.uplinks,
                       .switch_links = chosen.endpoints + chosen.uplinks,
                       .endpoints = (double)chosen.endpoints,
                       .span_gpus = (double)fc_min_count(chosen.endpoints, tree->rail_endpoints) *
                                    gpus_per_endpoint};
}

/* Adds tiers above the leaves until one can be the top. */
static fc_status size_upper_tiers(const fc_topology_spec *spec, int64_t asked, fc_fabric *fabric,
                                  fc_error *error) {
    fc_tree *tree = &fabric->shape.tree;
    const char *section = fabric->site.section;
    const int64_t most = asked == FC_AUTO ? FC_MAX_TIERS : asked;
    int64_t switch_uplinks = tree->tier[0].uplinks;
    for (int64_t t = 1; t < most; t++) {
        const fc_tree_tier *below = &tree->tier[t - 1];
        fc_tree_tier *tier = &tree->tier[t];
        if (below->subtrees <= spec->radix && t + 1 >= asked) {
            const int64_t columns = below->uplinks / switch_uplinks;
            *tier = (fc_tree_tier){.subtrees = 1, .children = below->subtrees};
            tier->switches = columns * top_switches(below->subtrees, switch_uplinks, spec->radix);
            tier->switch_links = fc_ceil_div(below->subtrees * below->uplinks, tier->switches);
            tree->tiers = t + 1;
            return FC_OK;
        }
        if (below->subtrees == 1) {
            return FC_REFUSE(
                error,
                "%s.tiers = %lld is more than so few endpoints can use; at most %lld are allowed",
                section, (long long)asked, (long long)t + 1);
        }
        const double taper = t == 1 ? spec->spine_oversubscription : 1;
        tier->children = fc_min_count(down_ports(spec->radix, taper), below->subtrees);
        tier->subtrees = fc_ceil_div(below->subtrees, tier->children);
        switch_uplinks = up_ports(spec->radix, tier->children, taper);
        tier->switches = tier->subtrees * below->uplinks;
        tier->switch_links = tier->children + switch_uplinks;
        tier->uplinks = below->uplinks * switch_uplinks;
        tier->endpoints = fc_min(below->endpoints * (double)tier->children,
                                 (double)(tree->rails * tree->rail_endpoints));
        const double whole_rows = tier->endpoints / (double)tree->rails / tree->tier[0].endpoints *
                                  (double)tree->rails_per_leaf;
        tier->span_gpus = tree->tier[0].span_gpus * fc_max(whole_rows, 1);
    }
    return FC_REFUSE(error,
                     "%lld endpoints do not fit on %lld tier%s of switches with %s.radix = %lld; "
                     "raise the radix, or %s",
                     (long long)(tree->rails * tree->rail_endpoints), (long long)most,
                     most == 1 ? "" : "s", section, (long long)spec->radix,
                     fabric->kind == FC_TOPOLOGY_SWITCH ? "choose the fat-tree topology"
                                                        : "add tiers or planes");
}

static void size_single_tier(const fc_topology_spec *spec, const fc_tree_plan *plan,
                             fc_tree *tree) {
    const int64_t endpoints = tree->rails * tree->rail_endpoints;
    const int64_t planes_per_switch = plan->planes_share_switch ? spec->radix / endpoints : 1;
    tree->tiers = 1;
    tree->rails_per_leaf = tree->rails;
    tree->tier[0] = (fc_tree_tier){.switches = 1, .subtrees = 1, .children = endpoints};
    tree->switches = fc_max_count(fc_ceil_div(tree->planes, planes_per_switch),
                                  fc_min_count(spec->min_switches, tree->planes));
}

static fc_status size_tiers(const fc_topology_spec *spec, const fc_tree_plan *plan,
                            fc_fabric *fabric, fc_error *error) {
    fc_tree *tree = &fabric->shape.tree;
    const int64_t endpoints = plan->rails * plan->rail_endpoints;
    if (endpoints <= spec->radix && plan->tiers <= 1) {
        size_single_tier(spec, plan, tree);
        return FC_OK;
    }

    const double gpus_per_endpoint = (double)(plan->planes * plan->rails) / fabric->ports_per_gpu;
    size_leaves(spec, gpus_per_endpoint, tree);
    FC_TRY(size_upper_tiers(spec, plan->tiers, fabric, error));
    tree->switches = 0;
    for (int64_t t = 0; t < tree->tiers; t++) {
        tree->switches += tree->planes * tree->tier[t].switches;
    }
    return FC_OK;
}

/* What leaves a subtree has left one below it, so only a tier that tapers further can be fuller. */
void fc_tree_finish(const fc_fabric_spec *spec, fc_fabric *fabric) {
    fc_tree *tree = &fabric->shape.tree;
    tree->cross_rail_share =
        tree->rails > 1 ? fc_share_leaving((double)tree->rails, (double)tree->rails_per_leaf) : 0;
    fc_tree_tier *top = &tree->tier[tree->tiers - 1];
    top->endpoints = (double)(tree->rails * tree->rail_endpoints);
    top->span_gpus = (double)fabric->site.gpus;
    const int64_t half_radix = spec->topology.radix / 2;
    double non_blocking_endpoints = 1;
    fabric->levels = tree->tiers - 1;
    fabric->can_congest = false;
    double narrowest = fc_routing_pins_flows(spec->topology.routing) ? 0 : 1;
    for (int64_t t = 0; t < tree->tiers; t++) {
        non_blocking_endpoints *= (double)half_radix;
        fc_tree_tier *tier = &tree->tier[t];
        tier->widening = fc_max(tier->endpoints / non_blocking_endpoints, 1);
        tier->can_fill = false;
        fabric->route[t] =
            fc_fabric_route(spec, fabric, (double)(2 * t + 1), spec->topology.trunk_length_m);
        if (tier != top) {
            fabric->level_gpus[t] = tier->span_gpus;
            const double taper = tier->endpoints / tier->working_uplinks;
            tier->can_fill = taper > narrowest;
            narrowest = fc_max(narrowest, taper);
            fabric->can_congest = fabric->can_congest || tier->can_fill;
        }
    }
}

fc_status fc_tree_build(const fc_fabric_spec *spec, const fc_tree_plan *plan, fc_fabric *fabric,
                        fc_error *error) {
    fc_tree *tree = &fabric->shape.tree;
    tree->planes = plan->planes;
    tree->rails = plan->rails;
    tree->rail_endpoints = plan->rail_endpoints;
    tree->rails_meet = plan->rails_meet;
    FC_TRY(size_tiers(&spec->topology, plan, fabric, error));
    for (int64_t t = 0; t < tree->tiers; t++) {
        fc_tree_tier *tier = &tree->tier[t];
        tier->working_uplinks =
            (double)tier->uplinks *
            fc_worst_working_share(&spec->topology, tier->uplinks, tree->planes * tier->subtrees);
    }
    fc_tree_finish(spec, fabric);
    return FC_OK;
}
