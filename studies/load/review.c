#include "studies/load/review.h"

#include "studies/load/jobs.h"
#include "studies/serve/study.h"

static fc_forecast_kind forecast_kind(bool serves) {
    return serves ? FC_FORECAST_SERVING : FC_FORECAST_TRAINING;
}

bool fc_largest_job_case(const fc_case *cluster, fc_forecast_kind kind, fc_case *own) {
    if (!fc_scenario_is_load(&cluster->scenario)) {
        *own = *cluster;
        return kind == forecast_kind(fc_serving_plannable.applies(&cluster->scenario));
    }
    const fc_shares *shares = &cluster->scenario.load.shares;
    int64_t most_gpus = -1;
    fc_jobs jobs;
    const bool is_open = fc_jobs_open(cluster, &jobs, NULL) == FC_OK;
    for (size_t job = 0; is_open && job < jobs.load.count; job++) {
        const fc_load_job *terms = &jobs.load.jobs[job];
        const int64_t gpus = terms->given_gpus > 0
                                 ? terms->given_gpus
                                 : fc_max_count(shares->sizes[job], shares->off_peak[job]);
        if (kind == forecast_kind(terms->kind == FC_JOB_SERVICE) && gpus > most_gpus) {
            most_gpus = gpus;
            *own = jobs.cases[job].own;
            own->inputs = cluster->inputs;
            own->scenario.job.gpus = gpus;
            own->scenario.hardware.gpus = cluster->system.gpus;
        }
    }
    fc_jobs_close(&jobs);
    return most_gpus >= 0 && fc_case_refresh(own, NULL) == FC_OK;
}
