/* Components fail independently at constant rates, and any failure stops the whole job until a
 * spare takes over. */
#include "workloads/training/goodput.h"

#include <math.h>

/* Past this many failures for each checkpoint the job never ends; the cap keeps results finite. */
static const double hopeless_failures = 50;

/* The copper of a scale-up fabric is left to the GPUs' rate, which was measured with NVLink's. */
fc_hazards fc_hazards_of(const fc_reliability_spec *spec, const fc_system *system,
                         const fc_costs *costs, double parameters) {
    static const fc_parts no_parts;
    const fc_parts *network = &system->network_parts;
    const fc_parts *scale_up = costs->has_own_scale_up ? &system->scale_up_parts : &no_parts;
    const double gpus = (double)system->gpus;
    const double components[FC_FAILURE_CAUSES] = {
        [FC_FAILURE_GPU] = gpus,
        [FC_FAILURE_HOST] = gpus / (double)system->gpus_per_node,
        [FC_FAILURE_SOFTWARE] = gpus,
        [FC_FAILURE_NIC] = (double)network->nics,
        [FC_FAILURE_CABLE] = (double)(network->cables + scale_up->part[FC_PART_FIBRE].count),
        [FC_FAILURE_SWITCH] = (double)(network->switches + scale_up->switches),
    };
    fc_hazards hazards = {.spec = spec,
                          .gpus_per_host = (double)system->gpus_per_node,
                          .checkpoint_bytes = parameters * spec->checkpoint_bytes};
    for (size_t cause = 0; cause < FC_FAILURE_CAUSES; cause++) {
        hazards.failures_per_gpu_s[cause] = components[cause] / (gpus * spec->mtbf_s[cause]);
    }
    return hazards;
}

/* A job on part of a node still needs the whole host. */
static double add_failure_rates(const fc_hazards *hazards, double gpus, double *failures_per_s) {
    double total_per_s = 0;
    for (size_t cause = 0; cause < FC_FAILURE_CAUSES; cause++) {
        failures_per_s[cause] =
            hazards->failures_per_gpu_s[cause] *
            (cause == FC_FAILURE_HOST ? fc_max(gpus, hazards->gpus_per_host) : gpus);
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
void fc_job_goodput_evaluate(const fc_hazards *hazards, int64_t gpus, fc_job_goodput *goodput) {
    const fc_reliability_spec *spec = hazards->spec;
    if (!spec->failures) {
        *goodput = (fc_job_goodput){
            .mtbf_s = FC_ABSENT, .checkpoint_s = FC_ABSENT, .interval_s = FC_ABSENT, .useful = 1};
        return;
    }
    const double rate_per_s = add_failure_rates(hazards, (double)gpus, goodput->failures_per_s);
    const double mtbf_s = 1 / rate_per_s;
    const double checkpoint_s =
        spec->checkpoint_pause_s +
        hazards->checkpoint_bytes / ((double)gpus * spec->storage_bytes_per_s);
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
