#include "studies/load/spread.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <math.h>

#include "analysis/sampling.h"
#include "workloads/serving/job.h"

/* It has no factor in common with the samples, so stepping by it pairs them evenly. */
enum { STRIDE = 77 };

/* A service on a cluster k times as slow has k times the span that it would with targets k times as
 * tight. It would be deployed afresh there, so its layout is sought again. Returns that second
 * factor. */
static double growth_for_targets(const fc_job_case *job, double span_days, double slowdown) {
    fc_case slower = job->own;
    fc_latency_targets *targets = &slower.scenario.serving.targets;
    if (!fc_has_targets(targets)) {
        return 1;
    }
    targets->ttft_s /= slowdown;
    targets->tpot_s /= slowdown;
    targets->latency_s /= slowdown;
    fc_workload_fit fit;
    return job->workload->fit(&slower, FLT_MAX, &fit, NULL) == FC_OK
               ? fc_max(fit.span_days / span_days, 1)
               : FC_HOPELESS_GROWTH;
}

/* Takes the range on the job's rate out of the inputs, since it moves the need and not the speed.
 */
static bool take_rate_range(const fc_case *own, const double *rate, fc_inputs *inputs,
                            fc_input_range *range) {
    const fc_key key = fc_scenario_key_of(&own->scenario, rate);
    size_t kept = 0;
    for (size_t i = 0; i < inputs->range_count; i++) {
        *(fc_key_equal(inputs->ranges[i].key, key) ? range : &inputs->ranges[kept++]) =
            inputs->ranges[i];
    }
    const bool is_found = kept < inputs->range_count;
    inputs->range_count = kept;
    return is_found && *rate > 0;
}

void fc_job_spread(const fc_job_case *job, fc_job_kind kind, double span_days, const void *answer,
                   fc_spread *spread) {
    const fc_scenario *scenario = &job->own.scenario;
    const double *rate = kind == FC_JOB_SERVICE ? &scenario->serving.request_rate
                                                : &scenario->demand.arrivals_per_day;
    fc_inputs inputs = job->inputs;
    fc_input_range rates = {0};
    const bool rate_varies = take_rate_range(&job->own, rate, &inputs, &rates);
    fc_case untimed = job->own;
    untimed.inputs = &inputs;
    untimed.scenario.serving.targets = (fc_latency_targets){0};
    fc_spread speed;
    job->workload->spread(&untimed, answer, &speed);
    const double slowdown = fc_spread_quantile(&speed, 0.9);
    const double power = kind == FC_JOB_SERVICE && slowdown > 1
                             ? 1 + log(growth_for_targets(job, span_days, slowdown)) / log(slowdown)
                             : 1;
    *spread = (fc_spread){.is_sampled = true};
    for (size_t i = 0; i < FC_SPREAD_SAMPLES; i++) {
        const double factor = fc_spread_quantile(&speed, fc_stratum_middle(i, FC_SPREAD_SAMPLES));
        const double deviate = gsl_cdf_ugaussian_Pinv(
            fc_stratum_middle(i * STRIDE % FC_SPREAD_SAMPLES, FC_SPREAD_SAMPLES));
        spread->factors[i] = fc_min(fc_max(factor, pow(factor, power)), FC_HOPELESS_GROWTH) *
                             (rate_varies ? fc_input_range_at(&rates, deviate) / *rate : 1);
    }
    gsl_sort(spread->factors, 1, FC_SPREAD_SAMPLES);
}
