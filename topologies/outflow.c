/* Symbols, all in GPUs but m: a group has m members s apart, so that it and the groups interleaved
 * with it reach over R = m s. The job has J, a subtree spans S, and the fabric N. Traffic is
 * counted in GPUs' worth. The formulas are counts of pairs; tests/sharing_simulation_test.c checks
 * them against jobs placed node by node. */
#include "topologies/outflow.h"

#include <math.h>

/* The offsets of groups in subtrees soon repeat, so the first few subtrees hold about the worst. */
enum { SUBTREES_TRIED = 8 };

/* The GPUs of a group and of those interleaved with it. */
static double reach_of(const fc_members *group) {
    return group->members * group->step_gpus;
}

static bool divides(double part, double whole) {
    return part <= whole && whole / part == (double)(int64_t)(whole / part);
}

/* Whether some group leaves its block, where the job is cut in order into blocks of this size. */
static bool leaves_in_order(const fc_members *group, double block_gpus) {
    return group->job_gpus > block_gpus && !divides(reach_of(group), block_gpus);
}

/* What leaves x consecutive GPUs of one reach. A ring leaves once if it has members on both sides.
 * With y = x / s members inside, an all-to-all sends y (m - y) / (m - 1); where y has a fraction f,
 * the interleaved groups have its floor or its ceiling, which takes f (1 - f) off y (m - y). */
static fc_leaving leaving_piece(const fc_members *group, double gpus) {
    const double step = group->step_gpus;
    const double inside = gpus / step;
    const double fraction = inside - (double)(int64_t)inside;
    const double pairs = inside * (group->members - inside) - fraction * (1 - fraction);
    return (fc_leaving){fc_max(fc_min(fc_min(gpus, step), reach_of(group) - gpus), 0),
                        fc_max(step * pairs / (group->members - 1), 0)};
}

/* The mean shares that leave a window of x GPUs at a random offset, which a hop over d GPUs leaves
 * with chance min(d / x, 1). A ring has m - 1 hops over s and one back over R - s. An all-to-all
 * has 2 (m - k) hops over k s, which sum to 1 - (y - 1) (3m - y - 1) / (3m (m - 1)) for y = x / s
 * up to m, and to (m + 1) / 3y from there. */
static fc_leaving leaving_window(const fc_members *group, double gpus) {
    const double members = group->members;
    const double inside = fc_max(gpus / group->step_gpus, 1);
    const double back = fc_min((members - 1) / inside, 1);
    const double exchange = inside >= members ? (members + 1) / (3 * inside)
                                              : 1 - (inside - 1) * (3 * members - inside - 1) /
                                                        (3 * members * (members - 1));
    return (fc_leaving){((members - 1) / inside + back) / members, exchange};
}

/* Whether no window of this size that starts at a multiple of it holds the ends of two reaches. */
static bool lies_in_one_reach(const fc_members *group, double gpus) {
    return reach_of(group) >= group->job_gpus || divides(gpus, reach_of(group));
}

static fc_leaving shares_of(fc_leaving traffic, double gpus) {
    return (fc_leaving){traffic.ring / gpus, traffic.exchange / gpus};
}

/* Consecutive subtrees of a packed job hold the end of one reach and the start of another. */
static fc_leaving worst_straddle(const fc_members *group, double span_gpus) {
    const double reach = reach_of(group);
    const double shift = span_gpus - reach * floor(span_gpus / reach);
    fc_leaving worst = {0};
    double offset = 0;
    for (int i = 0; i < SUBTREES_TRIED && i * span_gpus < group->job_gpus; i++) {
        const bool is_last = (i + 1) * span_gpus >= group->job_gpus;
        const bool has_one_piece = offset + span_gpus <= reach;
        fc_leaving sum = leaving_piece(group, has_one_piece ? span_gpus : reach - offset);
        offset += offset + shift < reach ? shift : shift - reach;
        if (!has_one_piece && !is_last) {
            const fc_leaving start = leaving_piece(group, offset);
            sum = (fc_leaving){sum.ring + start.ring, sum.exchange + start.exchange};
        }
        worst = (fc_leaving){fc_max(worst.ring, sum.ring), fc_max(worst.exchange, sum.exchange)};
    }
    return worst;
}

/* A job in order that holds `held_gpus` of each subtree. */
static void fill_in_order(const fc_members *group, double held_gpus, fc_leaving shares,
                          fc_level_outflow *outflow) {
    const double reach = fc_min(reach_of(group), group->job_gpus);
    outflow->subtrees = group->job_gpus / held_gpus;
    outflow->ring = (fc_outflow){{.sure = shares.ring}, .targets = 1, .addressed = 1};
    outflow->exchange =
        (fc_outflow){{.sure = shares.exchange},
                     .targets = fc_max(reach / fc_max(held_gpus, group->step_gpus) - 1, 1),
                     .addressed = 1};
}

/* The job's first subtree is all its own, and no other is fuller, so neighbours add nothing. */
static void packed(const fc_members *group, double span_gpus, fc_level_outflow *outflow) {
    const fc_leaving traffic = lies_in_one_reach(group, span_gpus)
                                   ? leaving_piece(group, span_gpus)
                                   : worst_straddle(group, span_gpus);
    fill_in_order(group, span_gpus, shares_of(traffic, span_gpus), outflow);
}

/* Each of the `jobs` that send from a subtree has as many destinations as flows, until they are all
 * the `reached_gpus` of its groups there. What leaves one subtree enters another, so B subtrees
 * make B - 1 independent draws. */
static void address(const fc_fabric *fabric, double span_gpus, const fc_members *group, double jobs,
                    double reached_gpus, fc_level_outflow *outflow) {
    const double gpus = (double)fabric->site.gpus;
    const double others = jobs * (gpus / span_gpus - 1);
    const double most = fc_min(reached_gpus, group->job_gpus) / gpus;
    fc_outflow *ring = &outflow->ring;
    fc_outflow *exchange = &outflow->exchange;
    ring->senders.draws = exchange->senders.draws = outflow->subtrees * (1 - span_gpus / gpus);
    ring->other_jobs = exchange->other_jobs = jobs - 1;
    ring->addressed = fc_min(fc_senders_mean(&ring->senders) / others, most);
    exchange->addressed =
        fc_min(fc_senders_mean(&exchange->senders) * (group->members - 1) / others, most);
}

static fc_leaving leaving_holding(const fc_members *group, double gpus) {
    return reach_of(group) >= group->job_gpus ? shares_of(leaving_piece(group, gpus), gpus)
                                              : leaving_window(group, gpus);
}

/* Groups that follow each other are cut at random by the ends of a holding, and worst when both
 * ends halve one. The worst of k holdings lies (k - 1) / (k + 1) of the way from the mean to that,
 * as the largest of k uniform variables does. */
static fc_leaving leaving_worst_holding(const fc_members *group, fc_holding held) {
    const fc_leaving largest = leaving_holding(group, held.most_gpus);
    const fc_leaving mean = {largest.ring * held.most_gpus, largest.exchange * held.most_gpus};
    if (reach_of(group) >= group->job_gpus) {
        return mean;
    }
    const fc_leaving half = leaving_piece(group, fc_min(held.most_gpus, reach_of(group)) / 2);
    const double holdings = group->job_gpus / held.mean_gpus;
    const double way = (holdings - 1) / (holdings + 1);
    return (fc_leaving){mean.ring + way * fc_max(2 * half.ring - mean.ring, 0),
                        mean.exchange + way * fc_max(2 * half.exchange - mean.exchange, 0)};
}

/* The job takes every idle node of its subtrees, so the rest are busy. They send out the share that
 * the job does from its mean subtree. The fullest subtree is that one or the job's largest. */
static void scheduled(const fc_fabric *fabric, int64_t level, const fc_members *group,
                      fc_level_outflow *outflow) {
    const double span_gpus = fabric->level_gpus[level];
    const fc_holding held = group->tenancy->holding[level];
    const fc_leaving usual = leaving_holding(group, held.mean_gpus);
    const fc_leaving largest = leaving_worst_holding(group, held);
    const double duty = group->neighbour_duty;
    const double beside_usual = held.mean_gpus + (span_gpus - held.mean_gpus) * duty;
    const double beside_largest = (span_gpus - held.most_gpus) * duty;
    const fc_leaving traffic = {
        fc_max(beside_usual * usual.ring, largest.ring + beside_largest * usual.ring),
        fc_max(beside_usual * usual.exchange, largest.exchange + beside_largest * usual.exchange)};
    fill_in_order(group, held.mean_gpus, shares_of(traffic, span_gpus), outflow);
    const double jobs = beside_usual / held.mean_gpus;
    address(fabric, span_gpus, group, jobs, reach_of(group) + held.mean_gpus, outflow);
}

fc_leaving fc_leaving_runs(const fc_members *group) {
    if (group->tenancy->placement != FC_PLACEMENT_SCATTERED) {
        return (fc_leaving){0};
    }
    const double run_gpus = group->tenancy->run_gpus;
    if (!leaves_in_order(group, run_gpus)) {
        return (fc_leaving){0};
    }
    return lies_in_one_reach(group, run_gpus) ? shares_of(leaving_piece(group, run_gpus), run_gpus)
                                              : leaving_window(group, run_gpus);
}

/* One of a subtree's C runs is the job's, and each of the other C - 1 sends with `chance`. A run's
 * partner lies elsewhere with chance p; with g partners, its traffic varies g times less. */
static fc_outflow scattered_outflow(double runs, double chance, double share, double elsewhere,
                                    double partners) {
    const double leaves = 1 - (1 - elsewhere) / partners;
    const double each = share * elsewhere / leaves / runs;
    const bool is_full = chance >= 1;
    const fc_senders senders = {.sure = is_full ? 0 : each * leaves,
                                .each = each,
                                .count = {is_full ? runs : runs - 1, fc_min(chance, 1) * leaves}};
    return (fc_outflow){senders, .targets = (1 + (runs - 1) * chance) * partners};
}

/* Another run lies outside a given run's subtree with chance (N - S) / (N - run). */
static double chance_elsewhere(const fc_fabric *fabric, int64_t level, const fc_tenancy *tenancy) {
    const double gpus = (double)fabric->site.gpus;
    return (gpus - fabric->level_gpus[level]) / (gpus - tenancy->run_gpus);
}

/* Each run is the job's with chance f = J / N, so a share P = 1 - (1 - f)^C of the subtrees hold
 * some, f C / P on average. Any other run is a neighbour's that is sending with chance occupancy x
 * duty. */
static void scattered(const fc_fabric *fabric, int64_t level, const fc_members *group,
                      fc_level_outflow *outflow) {
    const fc_tenancy *tenancy = group->tenancy;
    const double span_gpus = fabric->level_gpus[level];
    const double run_gpus = tenancy->run_gpus;
    const fc_leaving shares = fc_leaving_runs(group);
    const double gpus = (double)fabric->site.gpus;
    const double runs = span_gpus / run_gpus;
    const double job_share = fc_min(group->job_gpus / gpus, 1);
    const double used = job_share < 1 ? 1 - pow(1 - job_share, runs) : 1;
    const double own = job_share < 1 ? fc_max(job_share * runs / used - 1, 0) / (runs - 1) : 1;
    const double chance = own + (1 - own) * tenancy->occupancy * group->neighbour_duty;
    const double elsewhere = chance_elsewhere(fabric, level, tenancy);
    const double reach = fc_min(reach_of(group), group->job_gpus);
    const double partners = fc_max(reach / fc_max(run_gpus, group->step_gpus) - 1, 1);
    outflow->subtrees = used * gpus / span_gpus;
    outflow->ring = scattered_outflow(runs, chance, shares.ring, elsewhere, 1);
    outflow->exchange = scattered_outflow(runs, chance, shares.exchange, elsewhere, partners);
    const double own_runs = 1 + (runs - 1) * own;
    const double jobs = (1 + (runs - 1) * chance) / own_runs;
    address(fabric, span_gpus, group, jobs, own_runs * reach, outflow);
}

fc_outflow fc_busy_outflow(const fc_fabric *fabric, const fc_members *group, double share) {
    const fc_tenancy *tenancy = group->tenancy;
    double own = 1;
    double beside = 0;
    if (tenancy->placement == FC_PLACEMENT_SCHEDULED) {
        own = fc_min(tenancy->holding[0].most_gpus, group->job_gpus) / fabric->level_gpus[0];
        beside = (1 - tenancy->holding[0].most_gpus / fabric->level_gpus[0]);
    } else if (tenancy->placement == FC_PLACEMENT_SCATTERED &&
               tenancy->run_gpus < fabric->level_gpus[0]) {
        const double runs = fabric->level_gpus[0] / tenancy->run_gpus;
        const double chance = fc_busy_share(group);
        const fc_senders senders = {share / runs,
                                    share / runs,
                                    {runs - 1, chance},
                                    fc_min(group->job_gpus, (double)fabric->site.gpus / runs) /
                                        tenancy->run_gpus};
        return (fc_outflow){senders, .addressed = tenancy->job_share,
                            .other_jobs = chance / tenancy->job_share - 1};
    } else if (group->job_gpus < fabric->level_gpus[0]) {
        own = group->job_gpus / fabric->level_gpus[0];
        beside = (1 - own) * tenancy->occupancy;
    }
    return (fc_outflow){{.sure = share * (own + beside * group->neighbour_duty)}, .addressed = 1};
}

/* Subtrees that the job gets whole hold it as if it were packed. */
static fc_placement placement_at(const fc_fabric *fabric, int64_t level,
                                 const fc_tenancy *tenancy) {
    const double span_gpus = fabric->level_gpus[level];
    const double held_gpus = tenancy->placement == FC_PLACEMENT_SCHEDULED
                                 ? tenancy->holding[level].mean_gpus
                                 : tenancy->run_gpus;
    return held_gpus >= span_gpus || span_gpus >= (double)fabric->site.gpus ? FC_PLACEMENT_PACKED
                                                                            : tenancy->placement;
}

/* A group that only straddles two blocks has two hops between them. */
static double hop_share_in_order(const fc_members *group, double block_gpus) {
    const bool straddles = reach_of(group) <= block_gpus;
    return fc_min(straddles ? 2 / group->members : group->step_gpus / block_gpus, 1);
}

double fc_level_hop_share(const fc_fabric *fabric, int64_t level, const fc_members *group) {
    const fc_tenancy *tenancy = group->tenancy;
    const fc_placement placement = placement_at(fabric, level, tenancy);
    if (placement == FC_PLACEMENT_PACKED) {
        const double span_gpus = fabric->level_gpus[level];
        return leaves_in_order(group, span_gpus) ? hop_share_in_order(group, span_gpus) : 0;
    }
    if (placement == FC_PLACEMENT_SCHEDULED) {
        const fc_holding held = tenancy->holding[level];
        return group->job_gpus > held.most_gpus ? hop_share_in_order(group, held.mean_gpus) : 0;
    }
    return fc_leaving_runs(group).ring * chance_elsewhere(fabric, level, tenancy);
}

void fc_level_outflow_of(const fc_fabric *fabric, int64_t level, const fc_members *group,
                         fc_level_outflow *outflow) {
    const fc_placement placement = placement_at(fabric, level, group->tenancy);
    if (placement == FC_PLACEMENT_PACKED) {
        packed(group, fabric->level_gpus[level], outflow);
    } else if (placement == FC_PLACEMENT_SCHEDULED) {
        scheduled(fabric, level, group, outflow);
    } else {
        scattered(fabric, level, group, outflow);
    }
}
