/* Adaptive and sprayed routing balance packets over all working links. ECMP hashes each flow onto
 * one link at every step up and down the tree. Deterministic routing fixes one path for each
 * destination without knowing the traffic, so its flows collide on the way up only. */
#include "topologies/routing.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

const char *const fc_routing_names[] = {"deterministic", "ecmp", "adaptive", "sprayed", NULL};

/* The largest of h standard normal variables, for h = 1 to 6 and, nearly enough, beyond: its mean,
 * its variance, and (E[z^2] - 1) / 6, which a binomial's skew adds to the mean (Cornish-Fisher). */
static const struct {
    double mean;
    double variance;
    double skew;
} largest_normal[] = {{0, 1, 0},
                      {0.5642, 0.6817, 0},
                      {0.8463, 0.5595, 0.0459},
                      {1.0294, 0.4917, 0.0919},
                      {1.1630, 0.4475, 0.1333},
                      {1.2672, 0.4159, 0.1703}};

/* A link whose mean crowd is this many standard deviations short of full slows no flow. */
enum { SAFE_DEVIATIONS = 5 };

/* Links fail independently, so a place loses Binomial(n, f) of them. The worst of B lies z standard
 * deviations above the mean, z = Phi^-1((B - 3/8) / (B + 1/4)) (Blom 1958). A place is never taken
 * to be cut off: that is a failure of its nodes. */
double fc_worst_working_share(const fc_topology_spec *spec, int64_t links, int64_t places) {
    const double failed = spec->failed_links;
    if (failed <= 0 || links == 0) {
        return 1;
    }
    const double count = (double)places;
    const double deviations = gsl_cdf_ugaussian_Pinv((count - 3.0 / 8) / (count + 1.0 / 4));
    const double share = 1 - failed - deviations * sqrt(failed * (1 - failed) / (double)links);
    return fc_max(share, fc_min(1 / (double)links, 1 - failed));
}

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
 * With v the binomial's variance, M exceeds one copy's mean by (h - 1) v when flows are sparse and
 * by the normal figure when they are dense; x y / sqrt(x^2 + y^2) joins the two. For M of mean m
 * and variance s^2, E[max(q, M)] is close to (q + m + sqrt((m - q)^2 + 2 s^2 / pi)) / 2, and is m
 * if q = 1. */
double fc_routing_pinned_stretch(const fc_topology_spec *spec, fc_crossing crossing) {
    const double full_rate_flows = crossing.peers * fc_routing_flows(spec);

    const double others = fc_routing_collisions(spec, crossing);
    const double headroom = full_rate_flows - 1 - others;
    if (headroom > 0 && headroom * headroom > SAFE_DEVIATIONS * SAFE_DEVIATIONS * others) {
        return 1;
    }
    const double choices = spec->routing == FC_ROUTING_ECMP ? 2 * crossing.tier : crossing.tier;
    const int row = (int)fc_min_count((int64_t)choices, FC_COUNT_OF(largest_normal)) - 1;
    const double variance = others * (1 - 1 / fc_max(crossing.uplinks, 1));
    const double sparse = (choices - 1) * variance;
    double crowd = 1 + others;
    if (sparse > 0) {
        const double dense = largest_normal[row].mean * sqrt(variance) + largest_normal[row].skew;
        crowd += sparse * dense / sqrt(sparse * sparse + dense * dense);
    }
    const double excess = crowd - full_rate_flows;
    const double spread =
        full_rate_flows > 1 ? M_2_PI * largest_normal[row].variance * variance : 0;
    const double stretch = 1 + (excess + sqrt(excess * excess + spread)) / (2 * full_rate_flows);
    return fc_min(stretch, crossing.senders);
}
