/* A collective waits for its last flow, which ends when the fullest link has carried its bytes.
 * Adaptive and sprayed routing balance packets over all working links. ECMP hashes each flow onto
 * one link at every step up and down the tree (Hopps, RFC 2992). Deterministic routing is OpenSM's
 * for fat trees: consecutive destinations take consecutive uplinks, and have a way down each
 * (Zahavi, Johnson, Kerbyson and Lang, Concurrency and Computation 22, 2010). */
#include "topologies/routing.h"

#include <math.h>

const char *const fc_routing_names[] = {"deterministic", "ecmp", "adaptive", "sprayed", NULL};

/* Links fail independently, so a place loses Binomial(n, f) of them, and the worst of B lies as far
 * above the mean as the largest of B normal variables. A place is never taken to be cut off: that
 * is a failure of its nodes. */
double fc_worst_working_share(const fc_topology_spec *spec, int64_t links, int64_t places) {
    const double failed = spec->failed_links;
    if (failed <= 0 || links == 0) {
        return 1;
    }
    const double deviations = fc_largest_normal((double)places);
    const double share = 1 - failed - deviations * sqrt(failed * (1 - failed) / (double)links);
    return fc_max(share, fc_min(1 / (double)links, 1 - failed));
}

double fc_senders_fullest(const fc_senders *senders, double least) {
    if (senders->each <= 0) {
        return fc_max(senders->sure, least);
    }
    const double least_count = fc_max(least - senders->sure, 0) / senders->each;
    return senders->sure +
           senders->each * fc_largest_count(senders->count, senders->draws, least_count);
}

double fc_routing_flows(const fc_topology_spec *spec) {
    return spec->routing == FC_ROUTING_ECMP ? (double)spec->flows : 1;
}

/* Each of the other F - 1 flows picks a given one of U uplinks with probability 1/U. */
double fc_routing_collisions(const fc_topology_spec *spec, const fc_crossing *crossing) {
    if (!fc_routing_pins_flows(spec->routing)) {
        return 0;
    }
    const double flows =
        fc_senders_mean(&crossing->senders) * crossing->peers * fc_routing_flows(spec);
    return fc_max(flows - 1, 0) / fc_max(crossing->uplinks, 1);
}

/* The senders' worth on the fullest link, if that is above `least`. Each of the 2 U links up and
 * down from every subtree holds Binomial(F, 1/U) of its F flows. */
static double fullest_hashed(const fc_topology_spec *spec, const fc_crossing *crossing,
                             double senders, double least) {
    const double flows_each = crossing->peers * (double)spec->flows;
    const fc_binomial crowd = {senders * flows_each, 1 / crossing->uplinks};
    const double links = 2 * crossing->uplinks * crossing->subtrees;
    return fc_largest_count(crowd, links, least * flows_each) / flows_each;
}

/* All flows to one destination share an uplink. D destinations that are drawn without replacement
 * from those elsewhere vary by 1 - addressed as much as hashed flows do, and consecutive ones put
 * at most ceil(D / U) on a link. Rails repeat each other's pattern. */
static double fullest_fixed(const fc_crossing *crossing, double senders, double least) {
    const double flows = senders * crossing->peers;
    const double destinations =
        crossing->outside > 0
            ? fc_clamp((1 + crossing->other_jobs) * crossing->addressed * crossing->outside, 1,
                       flows)
            : flows;
    const double even = destinations / crossing->uplinks;
    double crowd = fc_max(even, ceil(round(destinations) / round(crossing->uplinks)));
    if (crossing->addressed < 1) {
        const fc_binomial hashed = {destinations, 1 / crossing->uplinks};
        const double links = crossing->uplinks * fc_max(crossing->senders.draws, 1);
        const double excess = fc_largest_count(hashed, links, 0) - even;
        crowd = fc_max(crowd, even + excess * sqrt(1 - crossing->addressed));
    }
    return fc_max(crowd * senders / destinations, least);
}

static double fullest_pinned(const fc_topology_spec *spec, const fc_crossing *crossing,
                             double senders, double least) {
    return spec->routing == FC_ROUTING_ECMP ? fullest_hashed(spec, crossing, senders, least)
                                            : fullest_fixed(crossing, senders, least);
}

/* Routes put every subtree's fullest link above its mean. How far, and how many senders it has,
 * vary independently from one subtree to the next, so what those two add adds in quadrature. The
 * excess of the fullest link grows as the root of the senders. */
double fc_routing_stretch(const fc_topology_spec *spec, const fc_crossing *crossing) {
    const double uplinks = crossing->uplinks;
    const fc_senders *senders = &crossing->senders;
    const double most = senders->sure + senders->each * senders->count.trials;
    if (!fc_routing_pins_flows(spec->routing) || most <= 1 || uplinks <= 1) {
        return most <= uplinks ? 1 : fc_senders_fullest(senders, uplinks) / uplinks;
    }
    const double mean = fc_senders_mean(senders);
    const double even = mean / uplinks;
    if (senders->each <= 0) {
        return fc_clamp(fullest_pinned(spec, crossing, mean, 1), even, most);
    }
    fc_crossing one = *crossing;
    one.subtrees = one.senders.draws = 1;
    const double in_one = fullest_pinned(spec, &one, mean, even);
    const double by_count = (fc_senders_fullest(senders, 0) / mean - 1) * (even + in_one) / 2;
    const double by_route = fullest_pinned(spec, crossing, mean, even) - in_one;
    return fc_clamp(in_one + sqrt(by_count * by_count + by_route * by_route), 1, most);
}
