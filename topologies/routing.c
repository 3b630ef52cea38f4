/* Adaptive and sprayed routing balance packets over all working links. ECMP hashes each flow onto
 * one link at every step up and down the tree. Deterministic routing fixes one path for each
 * destination without knowing the traffic, so its flows collide on the way up only. */
#include "topologies/routing.h"

#include <math.h>

const char *const fc_routing_names[] = {"deterministic", "ecmp", "adaptive", "sprayed", NULL};

/* The largest of h standard normal variables, for h = 1 to 6 and, nearly enough, beyond (David and
 * Nagaraja, Order Statistics). */
static const struct {
    double mean;
    double variance;
} largest_normal[] = {{0, 1},           {0.5642, 0.6817}, {0.8463, 0.5595},
                      {1.0294, 0.4917}, {1.1630, 0.4475}, {1.2672, 0.4159}};

double fc_routing_flows(const fc_topology_spec *spec) {
    return spec->routing == FC_ROUTING_ECMP ? (double)spec->flows : 1;
}

/* Each of the other F - 1 flows picks a given one of U uplinks with probability 1/U. */
double fc_routing_collisions(const fc_topology_spec *spec, fc_crossing crossing) {
    if (!fc_routing_pins_flows(spec->routing)) {
        return 0;
    }
    const double flows = crossing.senders * crossing.peers * fc_routing_flows(spec);
    return fc_max(flows - 1, 0) / fc_max(crossing.uplinks, 1);
}

/* A link carries q flows at full rate, and a flow gets an equal share of its most crowded link:
 *   stretch = E[max(q, M)] / q,  M the largest of h copies of 1 + Binomial(F - 1, 1/U).
 * With v the binomial's variance, M exceeds one copy's mean by (h - 1) v for small v and by
 * a_h sqrt(v) for large v; a / sqrt(1/v + a^2/((h - 1) v)^2) joins the two. For a normal M of mean
 * m and variance s^2, E[max(q, M)] is close to (q + m + sqrt((m - q)^2 + 2 s^2/pi)) / 2; the spread
 * is scaled by 1 - 1/q because M is never below 1. */
static double pinned_stretch(const fc_topology_spec *spec, fc_crossing crossing) {
    const double full_rate_flows = crossing.peers * fc_routing_flows(spec);
    const double choices = spec->routing == FC_ROUTING_ECMP ? 2 * crossing.tier : crossing.tier;
    const size_t row = (size_t)fc_min(choices, (double)FC_COUNT_OF(largest_normal)) - 1;
    const double others = fc_routing_collisions(spec, crossing);
    const double variance = others * (1 - 1 / fc_max(crossing.uplinks, 1));
    double crowd = 1 + others;
    if (row > 0) {
        const double sparse = choices - 1;
        const double dense = largest_normal[row].mean;
        crowd += sparse * dense * variance / sqrt(dense * dense + sparse * sparse * variance);
    }
    const double excess = crowd - full_rate_flows;
    const double per_flow = 1 / full_rate_flows;
    const double spread = M_2_PI * largest_normal[row].variance * variance * (1 - per_flow);
    return 1 + (excess + sqrt(excess * excess + spread)) * per_flow / 2;
}

double fc_routing_stretch(const fc_topology_spec *spec, fc_crossing crossing) {
    const double balanced = fc_max(1, crossing.senders / crossing.uplinks);
    if (!fc_routing_pins_flows(spec->routing) || crossing.senders <= 1) {
        return balanced;
    }
    return fc_max(balanced, pinned_stretch(spec, crossing));
}
