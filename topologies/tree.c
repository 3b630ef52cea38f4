/* Sizes a folded Clos for any number of endpoints (Al-Fares et al., SIGCOMM 2008). Below the top,
 * a switch splits its ports between down and up; the top tier faces all of its ports down. */
#include "topologies/tree.h"

#include <math.h>

fc_status fc_tree_plan_in_order(const fc_topology_spec *spec, const fc_site *site,
                                fc_tree_plan *plan, fc_error *error) {
    *plan = (fc_tree_plan){
        .rails = 1, .tiers = spec->tiers, .planes_share_switch = spec->planes == FC_AUTO};
    FC_TRY(fc_fabric_planes(spec, site, &plan->planes, &plan->rails_meet, error));
    plan->rail_endpoints = site->hosts * (site->endpoints_per_host * spec->ports / plan->planes);
    return FC_OK;
}

static double taper_of(const fc_topology_spec *spec, int64_t tier) {
    const double tapers[] = {spec->oversubscription, spec->spine_oversubscription};
    return tier < (int64_t)FC_COUNT_OF(tapers) ? tapers[tier] : 1;
}

/* down / up = taper and down + up <= radix. */
static int64_t down_ports(int64_t radix, double taper) {
    return (int64_t)((double)radix * taper / (1 + taper));
}

/* A non-blocking tier cables every uplink; a tapered one, only what its ratio calls for. */
static int64_t up_ports(int64_t radix, int64_t children, double taper) {
    return taper > 1 ? (int64_t)ceil((double)children / taper) : radix / 2;
}

/* A non-blocking tier fills its subtrees in order; a tapered one levels them, so that the ratio is
 * the same in each. */
static void group_children(fc_tree_tier *tier, int64_t children, int64_t radix, double taper) {
    const int64_t room = down_ports(radix, taper);
    tier->subtrees = fc_ceil_div(children, room);
    tier->children =
        taper > 1 ? fc_ceil_div(children, tier->subtrees) : fc_min_count(children, room);
}

/* Each rail has leaves of its own, unless several whole rails fit under one leaf. Returns the
 * uplinks of a leaf. */
static int64_t size_leaves(const fc_topology_spec *spec, double gpus_per_endpoint, fc_tree *tree) {
    fc_tree_tier *leaf = &tree->tier[0];
    const double taper = spec->oversubscription;
    const int64_t whole_rails = down_ports(spec->radix, taper) / tree->rail_endpoints;
    if (whole_rails > 1) {
        leaf->subtrees = fc_ceil_div(tree->rails, whole_rails);
        tree->rails_per_leaf = fc_ceil_div(tree->rails, leaf->subtrees);
        leaf->children = tree->rails_per_leaf * tree->rail_endpoints;
        leaf->span_gpus = (double)tree->rail_endpoints * gpus_per_endpoint;
    } else {
        tree->rails_per_leaf = 1;
        group_children(leaf, tree->rail_endpoints, spec->radix, taper);
        leaf->subtrees *= tree->rails;
        leaf->span_gpus = (double)leaf->children * gpus_per_endpoint;
    }
    leaf->switches = leaf->subtrees;
    leaf->endpoints = (double)leaf->children;
    leaf->uplinks = up_ports(spec->radix, leaf->children, taper);
    leaf->switch_links = leaf->children + leaf->uplinks;
    return leaf->uplinks;
}

/* A non-blocking tier needs the same number of links from each switch below to each of its own, so
 * their count is raised until it divides the uplinks, as in NVIDIA's SuperPOD designs. */
static int64_t top_switches(int64_t children, int64_t uplinks, int64_t radix, double taper) {
    int64_t switches = fc_ceil_div(children * uplinks, radix);
    if (taper > 1) {
        return switches;
    }
    int64_t links_each = uplinks / switches;
    while (uplinks % links_each != 0) {
        links_each--;
    }
    return uplinks / links_each;
}

/* Adds tiers above the leaves until one can be the top; false if none up to `most` can. */
static bool size_upper_tiers(const fc_topology_spec *spec, int64_t least, int64_t most,
                             int64_t switch_uplinks, fc_tree *tree) {
    for (int64_t t = 1; t < most; t++) {
        const fc_tree_tier *below = &tree->tier[t - 1];
        fc_tree_tier *tier = &tree->tier[t];
        if (below->subtrees <= spec->radix && t + 1 >= least) {
            const int64_t columns = below->uplinks / switch_uplinks;
            *tier = (fc_tree_tier){.subtrees = 1, .children = below->subtrees};
            tier->switches = columns * top_switches(below->subtrees, switch_uplinks, spec->radix,
                                                    taper_of(spec, t - 1));
            tier->switch_links = fc_ceil_div(below->subtrees * below->uplinks, tier->switches);
            tree->tiers = t + 1;
            return true;
        }
        group_children(tier, below->subtrees, spec->radix, taper_of(spec, t));
        switch_uplinks = up_ports(spec->radix, tier->children, taper_of(spec, t));
        tier->switches = tier->subtrees * below->uplinks;
        tier->switch_links = tier->children + switch_uplinks;
        tier->uplinks = below->uplinks * switch_uplinks;
        tier->endpoints = fc_min(below->endpoints * (double)tier->children,
                                 (double)(tree->rails * tree->rail_endpoints));
        const double whole_rows = tier->endpoints / (double)tree->rails / tree->tier[0].endpoints *
                                  (double)tree->rails_per_leaf;
        tier->span_gpus = tree->tier[0].span_gpus * fc_max(whole_rows, 1);
    }
    return false;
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
    const int64_t most = plan->tiers == FC_AUTO ? FC_MAX_TIERS : plan->tiers;
    const double gpus_per_endpoint = (double)(plan->planes * plan->rails) / fabric->ports_per_gpu;
    const int64_t leaf_uplinks = size_leaves(spec, gpus_per_endpoint, tree);
    if (!size_upper_tiers(spec, plan->tiers, most, leaf_uplinks, tree)) {
        const char *section = fabric->site.section;
        return FC_REFUSE(error,
                         "%lld endpoints do not fit on %lld tier%s of switches with %s.radix = "
                         "%lld; raise the radix, or allow more tiers with %s",
                         (long long)endpoints, (long long)most, most == 1 ? "" : "s", section,
                         (long long)spec->radix,
                         fabric->kind == FC_TOPOLOGY_SWITCH ? "the fat-tree topology"
                                                            : "`tiers` or more `planes`");
    }
    tree->switches = 0;
    for (int64_t t = 0; t < tree->tiers; t++) {
        tree->switches += tree->planes * tree->tier[t].switches;
    }
    return FC_OK;
}

fc_status fc_tree_build(const fc_fabric_spec *spec, const fc_tree_plan *plan, fc_fabric *fabric,
                        fc_error *error) {
    fc_tree *tree = &fabric->shape.tree;
    tree->planes = plan->planes;
    tree->rails = plan->rails;
    tree->rail_endpoints = plan->rail_endpoints;
    tree->rails_meet = plan->rails_meet;
    FC_TRY(size_tiers(&spec->topology, plan, fabric, error));
    tree->cross_rail_share =
        tree->rails > 1 ? fc_share_leaving((double)tree->rails, (double)tree->rails_per_leaf) : 0;
    fc_tree_tier *top = &tree->tier[tree->tiers - 1];
    top->endpoints = (double)(tree->rails * tree->rail_endpoints);
    top->span_gpus = (double)fabric->site.gpus;
    for (int64_t t = 0; t < tree->tiers; t++) {
        tree->tier[t].inverse_span_gpus = 1 / tree->tier[t].span_gpus;
        fabric->route[t] =
            fc_fabric_route(spec, fabric, (double)(2 * t + 1), spec->topology.trunk_length_m);
    }
    return FC_OK;
}
