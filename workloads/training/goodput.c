/* Components fail independently at constant rates, and any failure stops the whole job until a
 * spare takes over. */
#include "workloads/training/goodput.h"

#include <math.h>

/* Past this many failures for each checkpoint the job never ends; the cap keeps results finite. */
static const double hopeless_failures = 50;

/* The copper of a scale-up fabric is left to the GPUs' rate, which was measured with NVLink's. */
static double add_failure_rates(const fc_reliability_spec *spec, const fc_system *system,
                                const fc_allocation *allocation, const fc_costs *costs,
                                double *failures_per_s) {
    static const fc_parts no_parts;
    const fc_parts *network = &system->network_parts;
    const fc_parts *scale_up = costs->has_own_scale_up ? &system->scale_up_parts : &no_parts;
    const double gpus = (double)allocation->gpus;
    const double share = allocation->cluster_share;
    const double components[FC_FAILURE_CAUSES] = {
        [FC_FAILURE_GPU] = gpus,
        [FC_FAILURE_HOST] = fc_max(gpus / (double)system->gpus_per_node, 1),
        [FC_FAILURE_SOFTWARE] = gpus,
        [FC_FAILURE_NIC] = share * (double)network->nics,
        [FC_FAILURE_CABLE] = share * (double)(network->cables + scale_up->fibres),
        [FC_FAILURE_SWITCH] = share * (double)(network->switches + scale_up->switches),
    };
    double total_per_s = 0;
    for (size_t cause = 0; cause < FC_FAILURE_CAUSES; cause++) {
        failures_per_s[cause] = components[cause] / spec->mtbf_s[cause];
        total_per_s += failures_per_s[cause];
    }
    return total_per_s;
}

/* With x = sqrt(C / 2M), the best interval is 2Mx (1 + x/3 + x^2/9) - C while C < 2M, and M after
 * that: the estimate of Daly, Future Generation Computer Systems 22 (2006). */
static double best_interval_s(double checkpoint_s, double mtbf_s) {
    const double x = sqrt(checkpoint_s / (2 * mtbf_s));
    return x < 1 ? 2 * mtbf_s * x * (1 + x / 3 + x * x / 9) - checkpoint_s : mtbf_s;
}

/* An interval T and its checkpoint C must pass without a failure. With M between failures that
 * takes exp((T + C) / M) - 1 failures on average, and each stands for M of running and a restart R:
 *   useful = T / ((M + R) (exp((T + C) / M) - 1)) */
void fc_job_goodput_evaluate(const fc_reliability_spec *spec, const fc_system *system,
                             const fc_allocation *allocation, const fc_costs *costs,
                             double parameters, fc_job_goodput *goodput) {
    if (!spec->failures) {
        *goodput = (fc_job_goodput){
            .mtbf_s = FC_ABSENT, .checkpoint_s = FC_ABSENT, .interval_s = FC_ABSENT, .useful = 1};
        return;
    }
    const double rate_per_s =
        add_failure_rates(spec, system, allocation, costs, goodput->failures_per_s);
    const double mtbf_s = 1 / rate_per_s;
    const double checkpoint_s =
        spec->checkpoint_pause_s + parameters * spec->checkpoint_bytes /
                                       ((double)allocation->gpus * spec->storage_bytes_per_s);
    const double interval_s =
        spec->interval_s != FC_AUTO ? spec->interval_s : best_interval_s(checkpoint_s, mtbf_s);
    const double failures =
        expm1(fc_min((interval_s + checkpoint_s) * rate_per_s, hopeless_failures));
    const double per_wall_s = 1 / ((mtbf_s + spec->restart_s) * failures);
    goodput->mtbf_s = mtbf_s;
    goodput->checkpoint_s = checkpoint_s;
    goodput->interval_s = interval_s;
    goodput->useful = interval_s * per_wall_s;
    goodput->checkpointing = checkpoint_s * per_wall_s;
    goodput->restarting = spec->restart_s * failures * per_wall_s;
    goodput->redoing =
        fc_max(1 - goodput->useful - goodput->checkpointing - goodput->restarting, 0);
}
