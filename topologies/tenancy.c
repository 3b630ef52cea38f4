/* Before a job starts, the idle runs of nodes lie at random: on Leonardo, 1,183 idle nodes lay on
 * 345 leaves, and no leaf was wholly idle (a public `sinfo` listing). A topology-aware scheduler
 * takes the subtrees with the most idle nodes first, from the top of the tree down, and numbers the
 * ranks in the order of the switches (Slurm's topology guide, topology/tree). */
#include "topologies/tenancy.h"

#include <math.h>

#include "topologies/extremes.h"

const char *const fc_placement_names[] = {"auto",      "packed", "scheduled",
                                          "scattered", "listed", NULL};

const fc_tenancy fc_sole_tenancy = {.placement = FC_PLACEMENT_PACKED, .job_share = 1};

/* Each round shrinks the error of the mean at least fivefold. */
enum { SEARCH_ROUNDS = 3 };

/* Each of B candidates has Binomial(C, a) idle runs. The job's J runs fill the best k of them,
 * whose mean x solves x = the mean of the largest J / (x B). Those without an idle run are never
 * taken. */
static fc_holding best_subtrees(fc_binomial idle, double candidates, double job_runs) {
    const double any_idle = 1 - pow(1 - idle.chance, idle.trials);
    const double least = fc_binomial_mean(idle) / any_idle;
    const double most = fc_max(fc_largest_count(idle, candidates, 1), least);
    double mean = most;
    for (int round = 0; round < SEARCH_ROUNDS && job_runs > most; round++) {
        mean = fc_clamp(fc_mean_of_largest(idle, job_runs / (mean * candidates)), least, most);
    }
    return (fc_holding){mean, most};
}

static void schedule(const fc_fabric *network, fc_tenancy *tenancy) {
    const double run_gpus = tenancy->run_gpus;
    const double job_gpus = tenancy->job_share * (double)network->site.gpus;
    double idle_share = 1 - tenancy->occupancy * (1 - tenancy->job_share);
    double open_gpus = (double)network->site.gpus;
    for (int64_t level = network->levels - 1; level >= 0; level--) {
        const double span_gpus = network->level_gpus[level];
        fc_holding *holding = &tenancy->holding[level];
        *holding = (fc_holding){span_gpus, span_gpus};
        if (span_gpus > run_gpus && idle_share < 1) {
            const fc_holding runs = best_subtrees((fc_binomial){span_gpus / run_gpus, idle_share},
                                                  open_gpus / span_gpus, job_gpus / run_gpus);
            *holding = (fc_holding){fc_min(runs.mean_gpus * run_gpus, span_gpus),
                                    fc_min(runs.most_gpus * run_gpus, span_gpus)};
            idle_share = holding->mean_gpus / span_gpus;
            open_gpus = fc_min(open_gpus, span_gpus * ceil(job_gpus / holding->mean_gpus));
        }
    }
}

/* Each neighbour holds as much of a first switch as this job does. Scattered, each of the C - 1
 * other runs there belongs to a given neighbour with the chance that it has of being this job's. */
static double count_neighbours(const fc_fabric *network, const fc_tenancy *tenancy) {
    const double gpus = (double)network->site.gpus;
    const double share = tenancy->job_share;
    const double span_gpus = network->levels > 0 ? network->level_gpus[0] : gpus;
    const double all = tenancy->occupancy * (1 - share) / share;
    if (network->levels == 0 || all == 0) {
        return all;
    }
    if (tenancy->placement == FC_PLACEMENT_SCATTERED || tenancy->placement == FC_PLACEMENT_LISTED) {
        return all * (1 - pow(1 - share, fc_max(span_gpus / tenancy->run_gpus - 1, 0)));
    }
    if (tenancy->placement == FC_PLACEMENT_SCHEDULED) {
        const double idle_gpus = tenancy->holding[0].mean_gpus;
        return fc_min(all, (span_gpus - idle_gpus) / fc_min(idle_gpus, share * gpus));
    }
    return tenancy->occupancy * fc_max(span_gpus / (share * gpus) - 1, 0);
}

void fc_tenancy_prepare(const fc_fabric *network, fc_tenancy *tenancy) {
    if (tenancy->placement == FC_PLACEMENT_SCHEDULED) {
        schedule(network, tenancy);
    }
    tenancy->neighbour_jobs = count_neighbours(network, tenancy);
}
